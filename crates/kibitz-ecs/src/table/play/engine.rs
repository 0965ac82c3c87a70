//! An engine as the opponent on a real board.

use std::collections::HashMap;
use std::time::Duration;

use bevy::prelude::*;
use shakmaty::{Color, Position};

use super::{BoardMatch, MatchCommand, MatchLine, MatchRequest, Prompt};
use crate::settings::{EngineSettings, Settings};
use crate::table::opponent::{MoveSearch, name_tag};
use crate::table::{
    Advice, CommandRefused, EngineNotice, GameClock, GameState, Refusal, SeenBy, TableCommand,
    VisionTask, Waker,
};
use kibitz_engine::{BUILT_IN_NAME, Level, Score};
use kibitz_game::{Game, Start};
use kibitz_tracker::tracking::ClockInput;

/// With PGN's `WhiteType` or `BlackType`, this lets a saved game go on with the same opponent.
const LEVEL_TAG: &str = "EngineLevel";
const PROGRAM: &str = "program";
const ADAPTIVE: &str = "adaptive";
/// An adapting engine changes its level while a side leads by more centipawns than this.
const CLOSE_GAME: i32 = 150;
/// On a clock, the engine keeps time for so many more moves.
const MOVES_TO_GO: f64 = 40.0;

/// Makes an engine the opponent at a table that has a camera. It joins the game that the board has,
/// and stays for those that follow.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PlayOnBoard {
    /// The table.
    pub table: Entity,
    /// The side of the player at the board.
    pub user: Color,
    /// How strongly the engine plays. With none, it adapts to keep the game close.
    pub level: Option<Level>,
    /// The engine, in place of the built-in one.
    pub engine: Option<EngineSettings>,
    /// A position that is to be set up first.
    pub start: Option<Start>,
    #[doc(hidden)]
    pub role: EngineRole,
}

impl PlayOnBoard {
    /// Against the built-in engine at its full strength.
    pub fn new(table: Entity, user: Color) -> Self {
        Self {
            table,
            user,
            level: Some(Level::FULL),
            engine: None,
            start: None,
            role: EngineRole::Chosen,
        }
    }
}

/// How long an engine stays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EngineRole {
    /// Until it is sent away.
    Chosen,
    /// It has shown one move. Carrying that out accepts it, and any other move declines it.
    Offered,
    /// For this game, or until two people play on without it.
    Guest,
}

/// The engine that a table's [`BoardMatch`] is against.
#[derive(Component)]
pub struct EngineOpponent {
    role: EngineRole,
    level: Level,
    adapts: bool,
    /// As the engine gives it with its first move.
    name: Option<String>,
    settings: EngineSettings,
    search: MoveSearch,
    /// The game that a guest has come for, and how many plies it had.
    joined: (String, usize),
    has_paused_clock: bool,
}

impl EngineOpponent {
    pub fn role(&self) -> EngineRole {
        self.role
    }

    fn tags(&self, side: Color) -> Vec<(String, String)> {
        let (level, name) = match &self.name {
            name if self.adapts => (ADAPTIVE.to_owned(), name.clone()),
            name => {
                let with_level = |name| format!("{name}, level {}", self.level);
                (self.level.to_string(), name.as_ref().map(with_level))
            }
        };
        let mut tags = vec![
            (type_tag(side), PROGRAM.to_owned()),
            (LEVEL_TAG.to_owned(), level),
        ];
        tags.extend(name.map(|name| (name_tag(side).to_owned(), name)));
        tags
    }

    fn adapt(&mut self, score: Score, side: Color) {
        let lead = score.centipawns() * side.fold_wb(1, -1);
        if self.adapts && lead.abs() > CLOSE_GAME {
            self.level = self.level.shifted(if lead > 0 { -1 } else { 1 });
        }
    }

    /// Whether an offered engine or a guest is no longer wanted.
    fn is_dismissed(&mut self, board_match: &BoardMatch, state: &GameState) -> bool {
        let (seen, line) = (MatchLine::of(&state.game), board_match.line());
        let shared = seen.shared_with(line);
        // The moves that the board has gone on with, beginning with one for the engine's side.
        let ignored =
            (seen.plies() - shared) * usize::from(line.mover(shared) != board_match.user());
        match self.role {
            EngineRole::Chosen => false,
            _ if state.id != self.joined.0 => true,
            EngineRole::Offered if shared > self.joined.1 => {
                self.role = EngineRole::Guest;
                false
            }
            EngineRole::Offered => seen.plies() != self.joined.1 || state.game.ending.is_some(),
            EngineRole::Guest => ignored > 1,
        }
    }

    /// The engine is not charged for the time that the player takes to carry its move out.
    fn operate_clock(&mut self, prompt: &Prompt, clock: &GameClock, task: &VisionTask) {
        let is_timed = clock.state().is_some_and(|it| it.control().is_some());
        let is_running = clock.reading().is_some_and(|it| it.running.is_some());
        let (pauses, input) = match prompt {
            Prompt::Reply(..) if is_timed && is_running => (true, ClockInput::Pause),
            Prompt::Reply(..) | Prompt::Mend(..) => return,
            _ => (false, ClockInput::Resume),
        };
        if std::mem::replace(&mut self.has_paused_clock, pauses) != pauses {
            task.send(TableCommand::Clock(input));
        }
    }
}

fn type_tag(side: Color) -> String {
    format!("{}Type", name_tag(side))
}

/// The side that a program has in a game, if one has.
pub fn programs_side(game: &Game) -> Option<Color> {
    let is_program = |side: &Color| game.tag(&type_tag(*side)) == Some(PROGRAM);
    Color::ALL.into_iter().find(is_program)
}

type NewGameData = (Entity, &'static GameState, Has<BoardMatch>);

/// Brings the engine back to a game that goes on after a restart.
pub(super) fn resume_games(
    tables: Query<NewGameData, (Changed<GameState>, With<SeenBy>)>,
    settings: Res<Settings>,
    mut last_ids: Local<HashMap<Entity, String>>,
    mut requests: MessageWriter<PlayOnBoard>,
) {
    for (table, GameState { id, game, .. }, has_match) in &tables {
        let is_new = last_ids.insert(table, id.clone()).as_ref() != Some(id);
        if let Some((side, level)) = programs_side(game).zip(game.tag(LEVEL_TAG))
            && (is_new && !has_match && game.ending.is_none())
        {
            let name = game.tag(name_tag(side)).unwrap_or(BUILT_IN_NAME);
            requests.write(PlayOnBoard {
                level: level.parse().ok(),
                engine: (!name.starts_with(BUILT_IN_NAME)).then(|| settings.engine.clone()),
                role: EngineRole::Guest,
                ..PlayOnBoard::new(table, !side)
            });
        }
    }
}

pub(super) fn begin_games(
    mut requests: MessageReader<PlayOnBoard>,
    tables: Query<(&GameState, &VisionTask, Option<&BoardMatch>), With<SeenBy>>,
    (settings, waker): (Res<Settings>, Res<Waker>),
    mut commands: Commands,
) {
    for request in requests.read() {
        let refusal = match tables.get(request.table) {
            Err(_) => Refusal::NoCamera,
            Ok((state, _, other))
                if state.game.forbids_advice() || other.is_some_and(BoardMatch::is_online) =>
            {
                Refusal::OnlineGame
            }
            Ok((state, task, _)) => {
                // The engine may be changing sides.
                if state.game.ending.is_none() {
                    remove_tags(state, task);
                }
                let built_in = || settings.engine.built_in();
                let engine = request.engine.clone().unwrap_or_else(built_in);
                let opponent = EngineOpponent {
                    role: request.role,
                    level: request.level.unwrap_or(Level::CASUAL.shifted(-1)),
                    adapts: request.level.is_none(),
                    name: None,
                    settings: engine.clone(),
                    search: MoveSearch::start(engine, Duration::ZERO, waker.clone()),
                    joined: (state.id.clone(), state.game.plies.len()),
                    has_paused_clock: false,
                };
                let board_match = BoardMatch::against_engine(request.user, request.start.as_ref());
                commands
                    .entity(request.table)
                    .insert((board_match, opponent));
                continue;
            }
        };
        commands.write_message(CommandRefused::new(request.table, refusal.to_string()));
    }
}

/// Makes the current game one between people again.
fn remove_tags(state: &GameState, task: &VisionTask) {
    if let Some(side) = programs_side(&state.game) {
        let names = [
            type_tag(side),
            LEVEL_TAG.to_owned(),
            name_tag(side).to_owned(),
        ];
        let tags = names.map(|name| (name, String::new()));
        task.send(TableCommand::SetTags(Some(state.number()), tags.into()));
    }
}

pub(super) fn take_replies(
    mut tables: Query<(&mut EngineOpponent, &mut BoardMatch)>,
    mut notices: MessageWriter<EngineNotice>,
) {
    for (mut opponent, mut board_match) in &mut tables {
        notices.write_batch(opponent.search.take_notices().map(EngineNotice::logged));
        let Some(chosen) = opponent.search.take_move(|| board_match.line().to_game()) else {
            continue;
        };
        if board_match.reply(chosen.uci).is_ok() {
            opponent.name = Some(chosen.engine.to_string());
            if let Some(score) = chosen.score {
                opponent.adapt(score, !board_match.user());
            }
        }
    }
}

type EngineData = (
    Entity,
    (&'static mut EngineOpponent, &'static mut BoardMatch),
    (&'static GameState, &'static GameClock, &'static VisionTask),
);

/// Starts the search when it is the engine's turn, and lets the engine go when it is not wanted.
pub(super) fn follow_games(
    mut tables: Query<EngineData>,
    mut requests: MessageReader<MatchCommand>,
    (advice, waker): (Res<Advice>, Res<Waker>),
    mut commands: Commands,
) {
    let requests = Vec::from_iter(requests.read().copied());
    for (table, (mut opponent, mut board_match), (state, clock, task)) in &mut tables {
        if board_match.is_online() {
            commands.entity(table).remove::<EngineOpponent>();
            continue;
        }
        let is_sent_away = requests.contains(&MatchCommand(table, MatchRequest::Leave));
        if !(is_sent_away || board_match.is_changed() || advice.is_changed()) {
            continue;
        }
        if is_sent_away || opponent.is_dismissed(&board_match, state) {
            opponent.operate_clock(&Prompt::Over, clock, task);
            if state.game.ending.is_none() {
                remove_tags(state, task);
            }
            commands
                .entity(table)
                .remove::<(EngineOpponent, BoardMatch)>();
            continue;
        }
        let side = !board_match.user();
        let tags = (opponent.role != EngineRole::Offered).then(|| opponent.tags(side));
        if tags.is_some_and(|tags| board_match.bypass_change_detection().set_tags(tags)) {
            board_match.set_changed();
            waker.wake();
        }
        opponent.operate_clock(board_match.prompt(), clock, task);
        let is_its_turn = *board_match.prompt() == Prompt::Waiting
            && board_match.line().end().turn() == side
            && !advice.is_forbidden;
        let timed = clock
            .reading()
            .filter(|_| clock.state().is_some_and(|it| it.control().is_some()));
        let share =
            timed.and_then(|it| Duration::try_from_secs_f64(it.left[side] / MOVES_TO_GO).ok());
        let game = is_its_turn.then(|| board_match.line().to_game());
        let (level, limit) = (opponent.level, opponent.settings.play_limit(share));
        opponent.search.set_game(game.as_ref(), level, limit);
    }
}
