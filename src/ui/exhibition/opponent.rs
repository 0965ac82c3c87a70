//! The machine as a lone visitor's opponent: when it is offered, and what the screen says.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Rect, vec2};
use shakmaty::Position;

use super::public_table::{Exposure, LastExposure, PublicMatch};
use crate::ui::boards::painter::{Cut, ThemedPainter};
use kibitz_ecs::settings::{Bilingual, ExhibitOpponent, Languages, Settings};
use kibitz_ecs::table::exhibit::OfferTimer;
use kibitz_ecs::table::{
    BoardMatch, EngineRole, GameClock, GameState, PlayOnBoard, Prompt, SeenBy, Style,
};
use kibitz_language::say;
use kibitz_shell::{Alarm, font};

type OfferData<'a> = (
    Entity,
    &'a GameState,
    &'a GameClock,
    &'a LastExposure,
    Has<BoardMatch>,
);

/// An exhibit has one board. With more, it is a hall.
pub(super) fn offer_opponent(
    table: Single<OfferData, With<SeenBy>>,
    (settings, time, alarm): (Res<Settings>, Res<Time<Real>>, Res<Alarm>),
    mut timer: Local<OfferTimer>,
    mut requests: MessageWriter<PlayOnBoard>,
) {
    let (table, state, clock, exposure, has_match) = *table;
    let level = match settings.exhibition.opponent {
        ExhibitOpponent::Adaptive => None,
        ExhibitOpponent::Level(level) => Some(level),
        _ => return,
    };
    let is_timed = clock.state().is_some_and(|it| it.control().is_some());
    if is_timed || **exposure != Exposure::Open || state.game.forbids_advice() {
        return *timer = OfferTimer::default();
    }
    let now = time.elapsed_secs_f64();
    if timer.watch(now, state) && !has_match {
        let mut request = PlayOnBoard::new(table, state.game.start.position().turn());
        (request.level, request.role) = (level, EngineRole::Offered);
        requests.write(request);
        alarm.at(now, now);
    }
    alarm.at(timer.deadline(), now);
}

/// What takes the place of the moves: a title, what to do, and a way out.
pub(super) struct PromptCard {
    title: Bilingual,
    detail: Bilingual,
    footnote: Bilingual,
    is_urgent: bool,
}

/// How two people get rid of a machine that they have accepted by chance.
pub(super) fn way_out(public: &PublicMatch, languages: &Languages) -> Bilingual {
    match public.role {
        Some(EngineRole::Guest) => languages.text("offer-way-out"),
        _ => Bilingual::default(),
    }
}

impl PromptCard {
    /// `None` while the moves say all that is needed.
    pub fn of(public: &PublicMatch, languages: &Languages) -> Option<Self> {
        let wording = |language: &_| public.prompt.wording(Style::Written, language);
        let side = (!public.user).to_string();
        Some(match (&public.prompt, public.role) {
            (Prompt::Reply(before, reply), Some(EngineRole::Offered)) => Self {
                title: languages.text("offer-title"),
                detail: languages.each(|it| {
                    let described = Style::Written.describe(before, *reply, it);
                    say!(it, "offer-move", described = described)
                }),
                footnote: languages.text("offer-decline"),
                is_urgent: true,
            },
            (_, Some(EngineRole::Offered)) | (Prompt::Over | Prompt::SetUp(None), _) => {
                return None;
            }
            (prompt, _) => Self {
                title: languages.each(|it| match prompt {
                    Prompt::Reply(..) => say!(it, "offer-move-for", side = &*side),
                    _ => wording(it).title,
                }),
                detail: languages.each(|it| wording(it).detail),
                footnote: way_out(public, languages),
                is_urgent: prompt.needs_action(),
            },
        })
    }

    pub fn paint(&self, canvas: &ThemedPainter, rect: Rect) {
        let fill = if self.is_urgent {
            canvas.accent
        } else {
            canvas.panel
        };
        canvas.painter.rect_filled(rect, 14.0, fill);
        let (mut room, text) = (rect.shrink2(vec2(22.0, 14.0)), canvas.on(fill));
        let height = room.height();
        let footnote = room.cut_bottom(height * 0.2, 0.0);
        let title = room.cut_top(height * 0.34, 6.0);
        canvas.write_both(
            title,
            Align2::CENTER_BOTTOM,
            &self.title,
            font::title(42.0),
            text,
        );
        canvas.write_both(
            room,
            Align2::CENTER_TOP,
            &self.detail,
            font::strong(30.0),
            text,
        );
        canvas.write_both(
            footnote,
            Align2::CENTER_BOTTOM,
            &self.footnote,
            font::text(21.0),
            text,
        );
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use kibitz_ecs::table::ClockState;
    use kibitz_game::Game;

    fn is_offered(exposure: Exposure, control: &str, opponent: ExhibitOpponent) -> bool {
        let (mut app, mut settings, mut game) = (App::new(), Settings::default(), Game::default());
        settings.exhibition.opponent = opponent;
        game.play("e2e4".parse().unwrap()).unwrap();
        app.insert_resource(settings)
            .init_resource::<Time<Real>>()
            .add_plugins(kibitz_shell::alarm_plugin)
            .add_message::<PlayOnBoard>()
            .add_systems(Update, offer_opponent);
        let clock = ClockState::showing(control.parse().ok(), default(), None);
        let clock = GameClock::from_snapshot(clock.into(), 0.0, false);
        let table = (GameState::from_games([game]), clock, LastExposure(exposure));
        app.world_mut().spawn((table, SeenBy(Entity::PLACEHOLDER)));
        app.update();
        app.world_mut()
            .resource_mut::<Time<Real>>()
            .advance_by(Duration::from_secs(11));
        app.update();
        !app.world().resource::<Messages<PlayOnBoard>>().is_empty()
    }

    #[test]
    fn there_is_no_offer_in_a_round_under_a_delay_with_a_time_control_or_when_it_is_off() {
        assert!(is_offered(Exposure::Open, "", ExhibitOpponent::Adaptive));
        assert!(!is_offered(Exposure::Round, "", ExhibitOpponent::Adaptive));
        assert!(!is_offered(
            Exposure::Delayed,
            "",
            ExhibitOpponent::Adaptive
        ));
        assert!(!is_offered(
            Exposure::Open,
            "300",
            ExhibitOpponent::Adaptive
        ));
        assert!(!is_offered(Exposure::Open, "", ExhibitOpponent::Off));
    }
}
