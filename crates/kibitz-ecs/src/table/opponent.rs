//! A table without a camera at which an engine plays the user, or itself.

mod search;

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use search::MoveSearch;
use shakmaty::uci::UciMove;
use shakmaty::{Color, Position};

use super::app_actions::run_app_actions;
use super::journal_writer::JournalWriter;
use super::{
    CommandRefused, EngineNotice, GameCommand, GameState, KeepsNotes, KibitzSet, MovePlayed,
    PlayedOnScreen, ReplayCursor, SelectTable, Table, Waker,
};
use crate::settings::{EngineSettings, Settings};
use kibitz_game::{Ending, Game, Start};
use kibitz_tracker::tracking::{CommandError, Correction, Status};

/// A move from the book takes no thought, and would follow the last before that has been seen.
const PAUSE: Duration = Duration::from_millis(300);

/// Begins a game with an engine at a table of its own, and selects that table. The user's moves
/// are [`GameCommand`]s with [`Correction::Play`].
#[derive(Message, Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayEngine {
    /// The user's side. With none, the engine plays itself.
    pub user: Option<Color>,
    /// The first position.
    pub start: Start,
    /// The engine, in place of the built-in one.
    pub engine: Option<EngineSettings>,
}

/// Marks the table at which an engine plays. There is one at most.
#[derive(Component)]
#[require(Table { board: 0 }, PlayedOnScreen, KeepsNotes)]
pub struct Opponent {
    user: Option<Color>,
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

    /// Does what the user asks, or says why not.
    fn obey(&self, command: &GameCommand, state: &mut GameState) -> Result<(), String> {
        if command.game != state.number() {
            return Err("that game is over; go to the last one, or begin another".to_owned());
        }
        let game = &mut state.game;
        match &command.correction {
            Correction::Play(_) if game.ending.is_some() => {
                return Err("the game is over; take a move back, or begin another".to_owned());
            }
            Correction::Play(_) if self.user != Some(game.position().turn()) => {
                return Err("it is the engine's turn; wait for its move".to_owned());
            }
            Correction::Play(uci) => game.play(*uci).map_err(|error| error.to_string())?,
            Correction::TakeBack => {
                // The engine would only play its reply again.
                let with_reply = self.user == Some(game.position().turn());
                let kept = game.plies.len().checked_sub(1 + usize::from(with_reply));
                let kept = kept.ok_or_else(|| CommandError::NoSuchPly.to_string())?;
                game.plies.truncate(kept);
                game.variations.retain(|line| line.after <= kept);
                game.ending = None;
            }
            Correction::SetResult(result) => {
                let entered = result.map(Ending::entered);
                game.ending = entered.or_else(|| Ending::by_the_laws(&game.positions()));
            }
            Correction::End(ending) => game.ending = Some(*ending),
            Correction::SetPosition(start) => self.new_game(start.clone(), state),
            Correction::NewGame => self.new_game(Start::default(), state),
            _ => return Err("the engine has answered that move; take moves back".to_owned()),
        }
        Ok(())
    }
}

fn name_tag(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

pub(super) fn plugin(app: &mut App) {
    let systems = (begin_games, obey_user, play_moves, save_games).chain();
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
        search: MoveSearch::start(engine, pace, waker.clone()),
    };
    let (table, mut state) = match earlier.iter().next() {
        Some((table, state)) => (table, state.clone()),
        None => (commands.spawn_empty().id(), GameState::default()),
    };
    opponent.new_game(request.start.clone(), &mut state);
    let live = ReplayCursor::default();
    let parts = (state, live, opponent);
    commands.entity(table).insert(parts);
    selections.write(SelectTable(table));
    waker.wake();
}

fn obey_user(
    mut requests: MessageReader<GameCommand>,
    mut tables: Query<(&Opponent, &mut GameState)>,
    mut refusals: MessageWriter<CommandRefused>,
    mut moves: MessageWriter<MovePlayed>,
) {
    for command in requests.read() {
        let table = command.table;
        let Ok((opponent, mut state)) = tables.get_mut(table) else {
            continue;
        };
        match (opponent.obey(command, &mut state), &command.correction) {
            (Ok(()), Correction::Play(uci)) => drop(moves.write(played(table, &state, *uci))),
            (Ok(()), _) => {}
            (Err(reason), _) => drop(refusals.write(CommandRefused { table, reason })),
        }
    }
}

fn play_moves(
    mut tables: Query<(Entity, &mut Opponent, &mut GameState)>,
    mut moves: MessageWriter<MovePlayed>,
    mut notices: MessageWriter<EngineNotice>,
) {
    for (table, mut opponent, mut state) in &mut tables {
        let user = opponent.user;
        let search = &mut opponent.search;
        notices.write_batch(search.take_notices().map(EngineNotice::logged));
        if let Some((uci, engine)) = search.take_move(&state.game)
            && state.game.play(uci).is_ok()
        {
            for side in Color::ALL.into_iter().filter(|side| user != Some(*side)) {
                state.game.set_tag(name_tag(side), &*engine);
            }
            moves.write(played(table, &state, uci));
        }
        if state.is_changed() {
            let positions = state.game.positions();
            let turn = positions[positions.len() - 1].turn();
            let ending = state
                .game
                .ending
                .or_else(|| Ending::by_the_laws(&positions));
            let to_move = turn.fold_wb(Status::WhiteToMove, Status::BlackToMove);
            (state.game.ending, state.status) = (ending, ending.map_or(to_move, Status::Ended));
            search.think_about((ending.is_none() && user != Some(turn)).then_some(&state.game));
        }
    }
}

/// Each change is saved, as a tracked game's is.
fn save_games(
    mut tables: Query<(Ref<GameState>, &mut KeepsNotes), With<Opponent>>,
    writer: Res<JournalWriter>,
) {
    for (state, mut keeper) in &mut tables {
        if state.is_changed() && !state.game.plies.is_empty() {
            keeper.save(&writer, &state.id, &state.game);
        }
    }
}

fn played(table: Entity, state: &GameState, uci: UciMove) -> MovePlayed {
    MovePlayed {
        table,
        game: state.number(),
        ply: state.game.plies.len(),
        uci,
        at: 0.0,
    }
}
