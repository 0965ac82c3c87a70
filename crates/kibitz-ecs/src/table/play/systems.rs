//! Runs each table's match, and carries its actions out.

use bevy::prelude::*;
use shakmaty::Move;
use shakmaty::uci::UciMove;

use super::{BoardMatch, MatchAction, Prompt, Style, engine};
use crate::feed::PluginSet;
use crate::settings::KeyAction;
use crate::table::{
    AppAction, ChangeSetup, GameState, JournalWriter, RunAppAction, Setup, Table, TableCommand,
    VisionTask, Waker,
};
use kibitz_tracker::tracking::Rest;

/// Whether a table's board is left alone. It belongs to the [`GameState`] of the same update.
#[derive(Component, Debug, Clone, Default, PartialEq)]
pub struct BoardRest(pub Rest);

/// The opponent has moved, and the player is to carry that out.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ReplyChosen {
    /// The table.
    pub table: Entity,
    /// The game.
    pub game: usize,
    /// The move's place in it, once it stands on the board.
    pub ply: usize,
    /// The move.
    pub uci: UciMove,
}

/// What the player asks of a table's match.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
pub struct MatchCommand(pub Entity, pub MatchRequest);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MatchRequest {
    /// The move was read right, or was this other one.
    Confirm(Option<Move>),
    /// The board shows the game, whatever the camera makes of it.
    TrustBoard,
    /// Takes a move back from an engine.
    TakeBack,
    /// Sends an engine away, or gives up an online game that can no longer be followed.
    Leave,
}

/// The steps of [`PluginSet::Matches`], in this order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum MatchSet {
    /// An online opponent's moves arrive.
    Receive,
    /// The prompts are worked out.
    Follow,
    /// The player's moves go to an online opponent.
    Send,
}

pub(in crate::table) fn plugin(app: &mut App) {
    let systems = (
        engine::resume_games,
        engine::begin_games,
        take_requests,
        engine::take_replies,
        follow_matches,
        engine::follow_games,
    );
    let steps = (MatchSet::Receive, MatchSet::Follow, MatchSet::Send).chain();
    app.add_message::<engine::PlayOnBoard>()
        .add_message::<MatchCommand>()
        .add_message::<ReplyChosen>()
        .configure_sets(Update, steps.in_set(PluginSet::Matches))
        .add_systems(Update, systems.chain().in_set(MatchSet::Follow));
}

fn take_requests(
    (mut requests, mut keys): (MessageReader<MatchCommand>, MessageReader<RunAppAction>),
    mut matches: Query<&mut BoardMatch>,
) {
    let confirmations = keys.read().filter_map(|RunAppAction(table, action)| {
        let is_yes = matches!(action, AppAction::Key(KeyAction::Confirm));
        is_yes.then_some(MatchCommand(*table, MatchRequest::Confirm(None)))
    });
    for MatchCommand(table, request) in requests.read().copied().chain(confirmations) {
        match (matches.get_mut(table), request) {
            (Ok(mut it), MatchRequest::Confirm(other)) => it.confirm(other),
            (Ok(mut it), MatchRequest::TrustBoard) => it.trust_board(),
            (Ok(mut it), MatchRequest::TakeBack) => it.take_back(),
            (Ok(mut it), MatchRequest::Leave) if it.is_online() => it.abandon(),
            _ => {}
        }
    }
}

type MatchData = (
    Entity,
    &'static Table,
    &'static mut BoardMatch,
    (Ref<'static, GameState>, Ref<'static, BoardRest>),
    (&'static VisionTask, &'static Setup),
);

fn follow_matches(
    mut tables: Query<MatchData>,
    (writer, waker): (Res<JournalWriter>, Res<Waker>),
    mut commands: Commands,
) {
    for (table, number, mut board_match, (state, rest), (task, setup)) in &mut tables {
        if !(board_match.is_changed() || state.is_changed() || rest.is_changed()) {
            continue;
        }
        let before = board_match.prompt().clone();
        for action in board_match.follow(&state, &rest.0) {
            match action {
                MatchAction::Correct(game, what) => task.send(TableCommand::Correct(game, what)),
                MatchAction::SetTags(game, tags) => {
                    task.send(TableCommand::SetTags(Some(game), tags))
                }
                MatchAction::AwaitStart(start) if start != setup.profile().start => {
                    let mut profile = setup.profile().clone();
                    profile.start = start;
                    commands.write_message(ChangeSetup { table, profile });
                    waker.wake();
                }
                MatchAction::AwaitStart(_) => {}
                MatchAction::Announce(game, ply, uci) => {
                    let reply = ReplyChosen {
                        table,
                        game,
                        ply,
                        uci,
                    };
                    writer.write_reply(number.board, &reply, task.stamp());
                    commands.write_message(reply);
                }
            }
        }
        let prompt = board_match.prompt();
        let is_first_move = *prompt == Prompt::YourMove && matches!(before, Prompt::SetUp(_));
        if *prompt != before && (prompt.needs_action() || is_first_move) {
            tracing::info!(
                "{}",
                prompt.wording(Style::Written, &Default::default()).line()
            );
        }
        task.set_online(board_match.is_online() && !board_match.is_done());
        if board_match.is_done() {
            commands.entity(table).remove::<BoardMatch>();
        }
    }
}

impl Prompt {
    /// Whether the player has to be told, also where there is no screen.
    pub fn needs_action(&self) -> bool {
        matches!(
            self,
            Self::SetUp(Some(_)) | Self::Confirm(_) | Self::Reply(..) | Self::Mend(..)
        )
    }
}
