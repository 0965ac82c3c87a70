//! The fuzzer's targets for pairings, and for a kept round and the commands that change it.

use std::collections::HashSet;
use std::path::Path;

use bevy::prelude::Entity;

use super::arbiter::{Arbiter, BoardView};
use super::store::SavedHall;
use super::{Pairings, RoundCommand, summary};
use kibitz_ecs::table::GameState;
use kibitz_game as game;

/// The round can be shown, and each of its games written.
fn check(arbiter: &Arbiter, boards: &[BoardView]) {
    let mut round = summary::round(arbiter, boards, &vec![Entity::PLACEHOLDER; boards.len()]);
    round.earlier = summary::EarlierRounds::default().of(arbiter);
    let standings = round.standings();
    assert!(standings.to_csv().starts_with("Rank") && round.results_to_csv().starts_with("Round"));
    assert!(standings.to_trf(&round.event).ends_with('\n'));
    assert!(!round.to_string().is_empty());
    for pairing in &round.games {
        game::fuzz::check(&pairing.game);
    }
}

pub fn pairings(bytes: &[u8]) -> bool {
    let Ok(pairings) = Pairings::parse(bytes, Path::new("pairings")) else {
        return false;
    };
    for sheet in &pairings.sheets {
        let mut boards = HashSet::new();
        assert!(
            sheet
                .pairs
                .iter()
                .all(|pair| pair.board > 0 && boards.insert(pair.board))
        );
    }
    let mut arbiter = Arbiter::default();
    let _ = arbiter.apply(&RoundCommand::Pair(pairings), &[]);
    check(&arbiter, &[]);
    true
}

/// A kept round and then commands, as JSON. A command that is refused changes nothing.
pub fn round(bytes: &[u8]) -> bool {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter::<SavedHall>();
    let Some(Ok(SavedHall {
        round: mut arbiter, ..
    })) = values.next()
    else {
        return false;
    };
    let commands = serde_json::Deserializer::from_slice(&bytes[values.byte_offset()..]);
    let states = [&["e2e4", "e7e5", "g1f3"][..], &[]].map(|moves| {
        let mut game = game::Game::default();
        game.plies
            .extend(moves.iter().flat_map(|uci| uci.parse()).map(game::Ply::new));
        GameState::from_games([game])
    });
    let board = |(number, state)| BoardView {
        number,
        state,
        tags: Vec::new(),
    };
    let boards: Vec<BoardView> = (1..).zip(&states).map(board).collect();
    for command in commands.into_iter::<RoundCommand>().map_while(Result::ok) {
        arbiter.follow(&boards);
        let before = arbiter.clone();
        if arbiter.apply(&command, &boards).is_err() {
            assert!(
                arbiter == before,
                "a refusal has changed the round: {command:?}"
            );
        }
    }
    check(&arbiter, &boards);
    true
}
