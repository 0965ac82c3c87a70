//! How much advice the window shows while people are playing.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use kibitz_ecs::feed::{CameraFeed, FeedState};
use kibitz_ecs::table::{
    Advice, BoardMatch, EngineOpponent, EngineRole, GameState, Opponent, PlayEngine, ReplayCursor,
    SeenBy, SelectedTable, Setup, Table, ToggleAdvice,
};

/// Shows the next part of the advice, or hides all of it once all is shown. The key H sends it.
#[derive(Message)]
pub(super) struct StepAdvice;

/// Shows the best move in the position on the board, until a move is made.
#[derive(Message)]
pub(in crate::ui) struct AskForHint;

/// The id of the live game whose best moves the user has asked for. The next game starts without.
#[derive(Resource, Default)]
pub(super) struct RevealedGame(Option<String>);

type LiveGameData = (
    &'static Table,
    &'static GameState,
    &'static ReplayCursor,
    Option<&'static SeenBy>,
);

#[derive(SystemParam)]
pub(super) struct LiveGames<'w, 's> {
    tables: Query<'w, 's, LiveGameData, With<Setup>>,
    feeds: Query<'w, 's, &'static CameraFeed>,
}

impl LiveGames<'_, '_> {
    /// The id of the game that a table shows, if people are still playing it at a board.
    fn shown_on(&self, entity: Entity) -> Option<&str> {
        let (table, state, cursor, seen_by) = self.tables.get(entity).ok()?;
        // A table on another machine is its own source.
        let feed = self.feeds.get(seen_by.map_or(entity, |by| by.0)).ok()?;
        let is_watched = table.board > 0 && !feed.is_demo && feed.state != FeedState::Ended;
        let shows_earlier = cursor
            .game
            .is_some_and(|game| game != state.number() && state.numbered(game).is_some());
        (is_watched && !shows_earlier && state.game.ending.is_none()).then_some(&state.id)
    }

    fn withheld_on(&self, table: Entity, revealed: &RevealedGame) -> Option<&str> {
        self.shown_on(table)
            .filter(|id| revealed.0.as_deref() != Some(id))
    }
}

#[derive(SystemParam)]
pub(super) struct AdviceVisibility<'w, 's> {
    advice: Res<'w, Advice>,
    revealed: Res<'w, RevealedGame>,
    live: LiveGames<'w, 's>,
}

impl AdviceVisibility<'_, '_> {
    pub fn shows_scores(&self) -> bool {
        self.advice.is_shown && !self.advice.is_forbidden
    }

    /// Whether the arrow and the lines are shown too.
    pub fn shows_moves(&self, table: Entity) -> bool {
        self.shows_scores() && self.live.withheld_on(table, &self.revealed).is_none()
    }
}

pub(super) fn step_advice(
    mut steps: MessageReader<StepAdvice>,
    (advice, selected): (Res<Advice>, Res<SelectedTable>),
    (live, mut revealed): (LiveGames, ResMut<RevealedGame>),
    mut toggles: MessageWriter<ToggleAdvice>,
) {
    let mut is_shown = advice.is_shown;
    for _ in steps.read() {
        let withheld = selected.0.and_then(|t| live.withheld_on(t, &revealed));
        revealed.0 = withheld.filter(|_| is_shown).map(str::to_owned);
        if revealed.0.is_none() {
            toggles.write(ToggleAdvice);
            is_shown = !is_shown;
        }
    }
}

type Opponents<'a> = (
    &'a GameState,
    Option<&'a Opponent>,
    Option<&'a EngineOpponent>,
);

/// Hides advice from a user who plays an engine, until the game is over or the user leaves.
pub(super) fn hide_advice_from_player(
    (mut games, tables): (MessageReader<PlayEngine>, Query<Opponents>),
    mut advice: ResMut<Advice>,
    mut was_shown: Local<Option<bool>>,
) {
    let is_playing = tables.iter().any(|(state, on_screen, on_board)| {
        let has_user = on_screen.is_some_and(|it| it.user().is_some())
            || on_board.is_some_and(|it| it.role() != EngineRole::Offered);
        has_user && state.game.ending.is_none()
    });
    let begins = games.read().last().is_some_and(|game| game.user.is_some());
    if begins || (is_playing && was_shown.is_none()) {
        was_shown.get_or_insert(advice.is_shown);
        advice.is_shown = false;
    } else if let Some(was_shown) = was_shown.take_if(|_| !is_playing) {
        advice.is_shown = was_shown;
    }
}

pub(super) fn give_hints(
    mut requests: MessageReader<AskForHint>,
    (selected, tables): (Res<SelectedTable>, Query<&GameState, With<BoardMatch>>),
    (mut advice, mut revealed): (ResMut<Advice>, ResMut<RevealedGame>),
    mut hinted_at: Local<Option<usize>>,
) {
    let state = selected.0.and_then(|table| tables.get(table).ok());
    let state = state.filter(|state| state.game.ending.is_none());
    let plies = state.map(|state| state.game.plies.len());
    if let Some(state) = state.filter(|_| requests.read().count() > 0) {
        (advice.is_shown, revealed.0, *hinted_at) = (true, Some(state.id.clone()), plies);
    } else if hinted_at.take_if(|at| Some(*at) != plies).is_some() && state.is_some() {
        (advice.is_shown, revealed.0) = (false, None);
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;
    use shakmaty::Color;

    use super::*;
    use kibitz_ecs::settings::Settings;
    use kibitz_ecs::table::{KibitzPlugins, KibitzSet};
    use kibitz_game::Ending;

    /// An app whose one table is a camera's.
    fn watching() -> (App, Entity) {
        let mut app = App::new();
        let mut settings = Settings::default();
        settings.engine = settings.engine.built_in();
        app.insert_resource(settings)
            .add_plugins((KibitzPlugins, MinimalPlugins))
            .init_resource::<RevealedGame>()
            .add_message::<StepAdvice>()
            .add_systems(
                Update,
                (step_advice, hide_advice_from_player).in_set(KibitzSet::Input),
            );
        let world = app.world_mut();
        world.resource_mut::<Advice>().is_shown = true;
        let parts = (Table { board: 1 }, Setup::default(), CameraFeed::default());
        let table = world.spawn(parts).id();
        app.update();
        (app, table)
    }

    /// Whether the score and the moves are shown.
    fn shown(app: &mut App, table: Entity) -> (bool, bool) {
        app.update();
        let look =
            move |advice: AdviceVisibility| (advice.shows_scores(), advice.shows_moves(table));
        app.world_mut().run_system_once(look).unwrap()
    }

    fn state(app: &mut App, table: Entity) -> Mut<'_, GameState> {
        app.world_mut().get_mut(table).unwrap()
    }

    #[test]
    fn a_live_game_has_its_score_and_its_best_moves_only_on_request() {
        let (mut app, table) = watching();
        assert_eq!(shown(&mut app, table), (true, false));
        for expected in [(true, true), (false, false), (true, false), (true, true)] {
            app.world_mut().write_message(StepAdvice);
            assert_eq!(shown(&mut app, table), expected);
        }
        state(&mut app, table).id = "the next game".to_owned();
        assert_eq!(shown(&mut app, table), (true, false));
        state(&mut app, table).game.ending = Some(Ending::AGREED_DRAW);
        assert_eq!(shown(&mut app, table), (true, true));
    }

    #[test]
    fn a_user_who_plays_the_engine_sees_no_advice_until_leaving() {
        let (mut app, camera) = watching();
        let mut request = PlayEngine::default();
        request.user = Some(Color::White);
        app.world_mut().write_message(request);
        assert_eq!(shown(&mut app, camera), (false, false));
        let world = app.world_mut();
        let mut opponents = world.query_filtered::<Entity, With<Opponent>>();
        let table = opponents.single(world).unwrap();
        world.despawn(table);
        assert_eq!(shown(&mut app, camera), (true, false));
    }
}
