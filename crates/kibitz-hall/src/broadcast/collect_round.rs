//! Collects what the round has and no table broadcasts: earlier rounds, byes, results without a
//! camera, and the pairings that are announced at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::Publicity;
use super::game::{BoardFault, BoardGames, BroadcastGame, NO_BOARD, now};
use super::relay::{Relay, RelayUpdate};
use super::scores::write_scores;
use super::snapshot::Snapshot;
use crate::hall::{PairingKind, Round, RoundGame};
use crate::is_same_list;
use kibitz_ecs::table::Table;
use kibitz_game::Game;

/// What was last sent to the relay.
#[derive(Default)]
pub(super) struct SentRound {
    boards: BTreeMap<usize, BoardGames>,
    pairings: BoardGames,
    earlier: EarlierGames,
}

/// The earlier rounds, as they are broadcast and as they are announced.
#[derive(Default)]
struct EarlierGames {
    rounds: Vec<Arc<Round>>,
    games: BoardGames,
    pairings: BoardGames,
}

impl EarlierGames {
    fn of(rounds: &[Arc<Round>], public: &Snapshot) -> Self {
        let all = || rounds.iter().flat_map(|round| &round.games);
        Self {
            rounds: rounds.to_vec(),
            games: all().map(|it| of_earlier_round(it, public)).collect(),
            // A round may be shorter than the delay.
            pairings: all().map(|it| announced(it, true)).collect(),
        }
    }
}

fn listed(pairing: &RoundGame) -> BroadcastGame {
    let game = Game::clone(&pairing.game);
    BroadcastGame {
        is_paired: true,
        ..BroadcastGame::new(&pairing.id, pairing.board, 1, game)
    }
}

/// A game keeps the scores that it had on its board.
fn of_earlier_round(pairing: &RoundGame, public: &Snapshot) -> Arc<BroadcastGame> {
    let mut listed = listed(pairing);
    let before = public.find(&pairing.id).map(|it| &it.source.game);
    write_scores(&mut listed.game, before, None);
    listed.is_earlier = true;
    Arc::new(listed)
}

/// A pairing without its moves and result. A bye has nothing to hide.
fn announced(pairing: &RoundGame, is_earlier: bool) -> Arc<BroadcastGame> {
    let mut listed = listed(pairing);
    if pairing.kind != PairingKind::Bye {
        listed.game = listed.tags_only();
        (listed.is_paired, listed.is_announced) = (false, true);
        let has_no_camera = pairing.table.is_none() && !is_earlier;
        listed.set_fault(has_no_camera.then_some(BoardFault::NoCamera));
        listed.is_earlier = is_earlier;
    }
    Arc::new(listed)
}

pub(super) fn collect_round(
    tables: Query<&Table>,
    (round, publicity): (Res<Round>, Res<Publicity>),
    mut relay: ResMut<Relay>,
    mut sent: Local<SentRound>,
) {
    if !round.is_changed() {
        return;
    }
    if !is_same_list(&sent.earlier.rounds, &round.earlier) {
        sent.earlier = EarlierGames::of(&round.earlier, &relay.snapshot());
    }
    let mut boards = BTreeMap::from([(NO_BOARD, sent.earlier.games.clone())]);
    let has_table = |board| board != NO_BOARD && tables.iter().any(|table| table.board == board);
    let decided = round.games.iter().filter(|one| one.game.ending.is_some());
    for pairing in decided.filter(|one| one.table.is_none() && !has_table(one.board)) {
        let games = boards.entry(pairing.board).or_default();
        games.push(Arc::new(listed(pairing)));
    }
    for board in sent.boards.keys().filter(|board| !has_table(**board)) {
        boards.entry(*board).or_default();
    }
    let mut changed = Vec::from_iter(boards.clone());
    changed.retain(|(board, games)| sent.boards.get(board).unwrap_or(&Vec::new()) != games);
    let mut pairings = sent.earlier.pairings.clone();
    pairings.extend(round.games.iter().map(|it| announced(it, false)));
    if !changed.is_empty() || pairings != sent.pairings {
        (sent.boards, sent.pairings) = (boards, pairings.clone());
        relay.send(RelayUpdate {
            rules: publicity.rules(),
            boards: changed,
            pairings: Some(pairings),
            at: now(),
        });
    }
}
