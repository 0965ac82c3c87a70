//! What a screen says of one side: its name, its time and its points.

use std::time::Duration;

use shakmaty::Color;

use crate::ui::clock_panel::face_text;
use kibitz_ecs::settings::Languages;
use kibitz_ecs::table::GameClock;
use kibitz_game::Game;
use kibitz_language::say;

/// With fewer seconds left, a clock is shown in the warning colour.
const SHORT_OF_TIME: f64 = 30.0;

/// A tag, unless it is empty or PGN's mark for the unknown.
pub(in crate::ui) fn known<'a>(game: &'a Game, tag: &str) -> Option<&'a str> {
    let value = game.tag(tag)?.trim();
    (!matches!(value, "" | "?" | "-")).then_some(value)
}

/// A player's name as it is spoken: `Réti, Richard` is Richard Réti.
pub(in crate::ui) fn name(game: &Game, side: Color, languages: &Languages) -> String {
    let Some(name) = known(game, side.fold_wb("White", "Black")) else {
        return languages
            .each(|it| say!(it, "side", side = side.to_string()))
            .to_string();
    };
    match name.split_once(',') {
        Some((family, given)) if !given.contains(',') => format!("{} {family}", given.trim()),
        _ => name.to_owned(),
    }
}

/// The family name, where the tag tells which it is.
pub(super) fn short_name(game: &Game, side: Color, languages: &Languages) -> String {
    let family =
        known(game, side.fold_wb("White", "Black")).and_then(|name| name.split(',').next());
    family.map_or_else(
        || say!(languages.first, "side", side = side.to_string()),
        String::from,
    )
}

/// A side's share of the result.
pub(in crate::ui) fn points(game: &Game, side: Color) -> Option<&'static str> {
    Some(match game.ending?.result.half_points(side) {
        0 => "0",
        1 => "½",
        _ => "1",
    })
}

/// One side's clock at this moment.
pub(in crate::ui) struct ClockFace {
    pub time: String,
    /// Whether it shows the time used, because there is no time control.
    pub counts_up: bool,
    pub is_short: bool,
    pub is_paused: bool,
    /// How soon it shows something else, if it runs.
    pub changes_in: Option<Duration>,
}

impl ClockFace {
    pub fn of(clock: &GameClock, side: Color) -> Option<Self> {
        let (reading, counts_up) = (clock.reading()?, clock.state()?.control().is_none());
        let seconds = reading.left[side];
        let time = face_text(seconds, counts_up);
        let wait = if counts_up {
            1.0 - seconds.fract()
        } else if time.contains('.') {
            0.1
        } else {
            seconds.fract() + reading.delay_left
        };
        // Wake a little late, so that the next frame is sure to show the next second.
        let wait = Duration::try_from_secs_f64(wait + 0.01).ok();
        Some(Self {
            time,
            counts_up,
            is_short: !counts_up && seconds < SHORT_OF_TIME,
            is_paused: reading.is_paused,
            changes_in: wait.filter(|_| reading.running == Some(side)),
        })
    }
}

/// The seconds of the side whose time is running out, until a flag falls.
pub(in crate::ui) fn time_left(clock: &GameClock) -> Option<f64> {
    let reading = clock.state()?.control().and(clock.reading())?;
    reading
        .flag
        .is_none()
        .then_some(reading.left[reading.running?])
}
