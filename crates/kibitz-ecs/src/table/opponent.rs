//! A table without a camera at which an engine plays the user, or itself.

mod search;

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use shakmaty::uci::UciMove;
use shakmaty::{Color, Position};

pub(super) use self::search::MoveSearch;
use super::app_actions::run_app_actions;
use super::update::TableEvent;
use super::{
    Advice, EngineNotice, GameState, JournalWriter, KeepsNotes, KibitzSet, PlayedOnScreen, Refusal,
    ReplayCursor, SelectTable, Table, TableUpdate, Waker,
};
use crate::settings::{EngineSettings, Settings};
use kibitz_engine::{Level, Limit};
use kibitz_game::{Ending, Game, Start};
use kibitz_tracker::tracking::{CommandError, Correction, Status, TrackerEvent};

/// Without a pause, a move from the book would come before the user has seen the previous move.
const PAUSE: Duration = Duration::from_millis(300);

/// Begins a game with an engine at a table of its own, and selects that table. The user's moves
/// are [`GameCommand`](super::GameCommand)s with [`Correction::Play`].
#[derive(Message, Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayEngine {
    /// The user's side. With none, the engine plays itself.
    pub user: Option<Color>,
    /// The first position.
    pub start: Start,
    /// The engine, in place of the built-in one.
    pub engine: Option<EngineSettings>,
    /// How strongly it plays.
    pub level: Level,
}

/// Marks the table at which an engine plays. There is one at most.
#[derive(Component)]
#[require(Table { board: 0 }, PlayedOnScreen, KeepsNotes)]
pub struct Opponent {
    user: Option<Color>,
    level: Level,
    limit: Limit,
    search: MoveSearch,
}

impl Opponent {
    /// The user's side, unless the engine plays itself.
    pub fn user(&self) -> Option<Color> {
        self.user
    }

    fn new_game(&self, start: Start, state: &mut GameState) {
        let (mut game, now) = (Game::new(start), jiff::Zoned::now());
        game.set_tag("Date", now.strftime("%Y.%m.%d").to_string());
        if let Some(side) = self.user {
            game.set_tag(name_tag(side), "Player");
        }
        let id = format!(
            "{}-engine-{:04x}",
            now.strftime("%F-%H%M%S"),
            fastrand::u16(..)
        );
        let (game, id) = (
            mem::replace(&mut state.game, game),
            mem::replace(&mut state.id, id),
        );
        if !game.plies.is_empty() {
            state.earlier.push(Arc::new(game));
            state.earlier_ids.push(id);
        }
    }

    /// Applies the user's move or correction to the game with this number.
    pub(super) fn correct(
        &self,
        mut state: GameState,
        number: usize,
        correction: &Correction,
    ) -> Result<TableUpdate, Refusal> {
        if number != state.number() {
            return Err(Refusal::NotCurrentGame);
        }
        let game = &mut state.game;
        match correction {
            Correction::Play(_) if game.ending.is_some() => return Err(Refusal::GameOver),
            Correction::Play(_) if self.user != Some(game.position().turn()) => {
                return Err(Refusal::EnginesTurn);
            }
            Correction::Play(uci) => {
                game.play(*uci).map_err(CommandError::Illegal)?;
                return Ok(Self::update(state, Some(*uci)));
            }
            Correction::TakeBack => {
                // The engine would only play its reply again.
                let with_reply = self.user == Some(game.position().turn());
                let kept = game.plies.len().checked_sub(1 + usize::from(with_reply));
                let kept = kept.ok_or(CommandError::NoSuchPly)?;
                game.plies.truncate(kept);
                game.variations.retain(|line| line.after <= kept);
                game.ending = None;
            }
            Correction::SetResult(result) => {
                let entered = result.map(Ending::entered);
                game.ending = entered.or_else(|| Ending::by_the_laws(&game.positions()));
            }
            Correction::End(ending) => game.ending = Some(*ending),
            Correction::SetPosition(start) => self.new_game(start.clone(), &mut state),
            Correction::NewGame => self.new_game(Start::default(), &mut state),
            _ => return Err(Refusal::EngineHasReplied),
        }
        Ok(Self::update(state, None))
    }

    /// Works out the result and the status of a changed game, which a tracker does at other tables.
    fn update(mut state: GameState, played: Option<UciMove>) -> TableUpdate {
        let (game, ply) = (state.number(), state.game.plies.len());
        let by_the_laws = || Ending::by_the_laws(&state.game.positions());
        let ending = state.game.ending.or_else(by_the_laws);
        let turn = state.game.position().turn();
        let to_move = turn.fold_wb(Status::WhiteToMove, Status::BlackToMove);
        (state.game.ending, state.status) = (ending, ending.map_or(to_move, Status::Ended));
        let mut update = TableUpdate::from(state);
        update.events.extend(played.map(|uci| TableEvent {
            game,
            event: TrackerEvent::Moved { game, ply, uci },
            at: 0.0,
            compute_ms: 0.0,
        }));
        update
    }
}

pub(super) fn name_tag(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

pub(super) fn plugin(app: &mut App) {
    let systems = (begin_games, play_engine_moves, judge_games, follow_games).chain();
    app.add_message::<PlayEngine>().add_systems(
        Update,
        systems.after(run_app_actions).in_set(KibitzSet::Record),
    );
}

fn begin_games(
    mut requests: MessageReader<PlayEngine>,
    earlier: Query<(Entity, &GameState), With<Opponent>>,
    (settings, waker): (Res<Settings>, Res<Waker>),
    mut selections: MessageWriter<SelectTable>,
    mut commands: Commands,
) {
    let Some(request) = requests.read().last() else {
        return;
    };
    let built_in = || settings.engine.built_in();
    let engine = request.engine.clone().unwrap_or_else(built_in);
    let pace = Duration::try_from_secs_f32(settings.move_seconds).unwrap_or_default() + PAUSE;
    let opponent = Opponent {
        user: request.user,
        level: request.level,
        limit: engine.play_limit(None),
        search: MoveSearch::start(engine, pace, waker.clone()),
    };
    let (table, mut state) = match earlier.iter().next() {
        Some((table, state)) => (table, state.clone()),
        None => (commands.spawn_empty().id(), GameState::default()),
    };
    opponent.new_game(request.start.clone(), &mut state);
    commands
        .entity(table)
        .insert((ReplayCursor::default(), opponent));
    Opponent::update(state, None).apply(table, &mut commands);
    selections.write(SelectTable(table));
    waker.wake();
}

fn play_engine_moves(
    mut tables: Query<(Entity, &mut Opponent, &GameState)>,
    mut notices: MessageWriter<EngineNotice>,
    mut commands: Commands,
) {
    for (table, mut opponent, state) in &mut tables {
        notices.write_batch(opponent.search.take_notices().map(EngineNotice::logged));
        let Some(chosen) = opponent.search.take_move(|| state.game.clone()) else {
            continue;
        };
        let (mut state, uci) = (state.clone(), chosen.uci);
        let engine = match opponent.level {
            Level::FULL => chosen.engine.to_string(),
            level => format!("{}, level {level}", chosen.engine),
        };
        if state.game.play(uci).is_ok() {
            for side in Color::ALL
                .into_iter()
                .filter(|side| opponent.user != Some(*side))
            {
                state.game.set_tag(name_tag(side), &*engine);
            }
            Opponent::update(state, Some(uci)).apply(table, &mut commands);
        }
    }
}

/// An app may have changed the game itself.
fn judge_games(tables: Query<(Entity, Ref<GameState>), With<Opponent>>, mut commands: Commands) {
    for (table, state) in tables.iter().filter(|(_, state)| state.is_changed()) {
        Opponent::update(GameState::clone(&state), None).apply(table, &mut commands);
    }
}

/// Saves each change, and starts the search if it is the engine's turn.
fn follow_games(
    mut tables: Query<(Ref<GameState>, &mut Opponent, &mut KeepsNotes)>,
    (writer, advice): (Res<JournalWriter>, Res<Advice>),
) {
    for (state, mut opponent, mut notes) in &mut tables {
        if !state.is_changed() && !advice.is_changed() {
            continue;
        }
        let (game, level, limit) = (&state.game, opponent.level, opponent.limit);
        let is_its_turn = game.ending.is_none() && opponent.user != Some(game.position().turn());
        let searched = (is_its_turn && !advice.is_forbidden).then_some(game);
        opponent.search.set_game(searched, level, limit);
        if state.is_changed() && !game.plies.is_empty() {
            notes.save(&writer, &state, state.number());
        }
    }
}
