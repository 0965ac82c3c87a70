//! Playing a game back by itself.

use std::time::Duration;

use bevy_egui::egui::{self, Ui};

use super::game_view::GameView;
use super::panel::PanelContext;
use super::theme;

/// How long a move is shown whose real time is not known, and the usual pace.
const DEFAULT_SECONDS: f64 = 2.0;
/// The shortest wait: moves that were read from one picture have no time between them.
const MIN_SECONDS: f64 = 0.25;

#[derive(Clone, Copy)]
enum Pace {
    /// A multiple of the speed at which the game was played.
    Real(f64),
    /// Seconds per move.
    Even(f64),
}

/// From the slowest.
const PACES: [(Pace, &str); 6] = [
    (Pace::Real(1.0), "Real pace"),
    (Pace::Real(10.0), "Real pace × 10"),
    (Pace::Even(5.0), "5 s a move"),
    (Pace::Even(DEFAULT_SECONDS), "2 s a move"),
    (Pace::Even(1.0), "1 s a move"),
    (Pace::Even(0.5), "½ s a move"),
];
const DEFAULT_PACE: usize = 3;

pub(super) struct Autoplay {
    /// An index into [`PACES`].
    pace: usize,
    /// While it plays, when the position was reached, in seconds on any steady clock.
    since: Option<f64>,
}

impl Default for Autoplay {
    fn default() -> Self {
        Self {
            pace: DEFAULT_PACE,
            since: None,
        }
    }
}

impl Autoplay {
    pub fn stop(&mut self) {
        self.since = None;
    }

    pub fn change_pace(&mut self, by: isize) {
        self.pace = self.pace.saturating_add_signed(by).min(PACES.len() - 1);
    }
}

impl GameView<'_> {
    /// At the end of a line, it starts from the beginning.
    pub fn toggle_playback(&mut self, now: f64) {
        if self.memory.playback.since.take().is_none() {
            if self.next().is_none() {
                self.go_to_ply(0);
            }
            self.memory.playback.since = Some(now);
        }
    }

    /// Makes the moves that are due, and returns how long it is until the next.
    pub fn play_back(&mut self, now: f64) -> Option<Duration> {
        loop {
            let since = self.memory.playback.since.take()?;
            let next = self.next()?;
            let seconds = match PACES[self.memory.playback.pace].0 {
                Pace::Even(seconds) => seconds,
                Pace::Real(speed) => {
                    let spent = self.place.game.seconds_spent().get(next - 1).copied();
                    spent
                        .flatten()
                        .map_or(DEFAULT_SECONDS, |spent| spent / speed)
                }
            };
            let due = since + seconds.max(MIN_SECONDS);
            if now < due {
                self.memory.playback.since = Some(since);
                return Duration::try_from_secs_f64(due - now).ok();
            }
            self.step(true);
            // Count from when the move was due, so that late frames do not slow the playback. Limit
            // the catching up, so that a change of pace skips no moves.
            self.memory.playback.since = Some(due.max(now - MIN_SECONDS));
        }
    }
}

pub(super) fn advance_playback(mut context: PanelContext) {
    if let Some(mut panel) = context.panel()
        && let Some(wait) = panel.view.play_back(panel.ui.input(|input| input.time))
    {
        panel.queries.alarm.within(wait);
    }
}

pub(super) fn play_button_ui(ui: &mut Ui, view: &mut GameView) {
    let is_playing = view.memory.playback.since.is_some();
    let name = if is_playing { "⏸" } else { "Play" };
    let may = view.place.end() > 0 || view.next().is_some();
    if theme::wide_button(ui, may, name, "Play the game back, or pause (A)").clicked() {
        view.toggle_playback(ui.input(|input| input.time));
    }
}

pub(super) fn pace_ui(ui: &mut Ui, playback: &mut Autoplay) {
    let menu = egui::ComboBox::from_id_salt("pace").width(ui.available_width());
    let menu = menu.truncate().height(f32::INFINITY);
    menu.show_index(ui, &mut playback.pace, PACES.len(), |pace| PACES[pace].1)
        .on_hover_text("The pace of the playback (+ and −)");
}
