//! Builds the public [`Round`] and the games' tags from the arbiter's state.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bevy::prelude::*;

use super::arbiter::{Arbiter, BoardView, Seat, cleared_tags, has_begun};
use super::pairings::{Bye, Tags, value};
use super::{Absent, PairingKind, Points, Round, RoundGame, RoundStage};
use kibitz_game::GameResult;

/// `tables` are the entities of `boards`.
pub(super) fn round(arbiter: &Arbiter, boards: &[BoardView], tables: &[Entity]) -> Round {
    let events = || arbiter.seats.iter().map(|seat| value(&seat.tags, "Event"));
    let event = events()
        .next()
        .filter(|first| events().all(|other| other == *first));
    let event = event.unwrap_or_default();
    let pairing = |seat: &Seat| {
        let place = boards.iter().position(|board| board.number == seat.board);
        RoundGame {
            table: place.map(|place| tables[place]),
            ..pairing(arbiter, seat, place.map(|place| &boards[place]))
        }
    };
    let byes = arbiter
        .byes
        .iter()
        .map(|one| bye(one, event, &arbiter.name));
    // A forfeit or a bye has no table, so it takes the event from the boards if the pairings name
    // none.
    let of_the_boards = boards
        .first()
        .map_or("", |board| value(&board.tags, "Event"));
    let with_event = |mut one: RoundGame| {
        if one.kind != PairingKind::Game && one.game.tag("Event").is_none() {
            Arc::make_mut(&mut one.game).set_tags(&[("Event".into(), of_the_boards.into())]);
        }
        one
    };
    let games = arbiter.seats.iter().map(pairing).chain(byes);
    Round {
        event: if event.is_empty() {
            of_the_boards
        } else {
            event
        }
        .to_owned(),
        earlier: Vec::new(),
        name: arbiter.name.clone(),
        stage: arbiter.stage,
        games: games.map(with_event).collect(),
    }
}

/// The earlier rounds, each with its summary, which is made again only when it has changed.
#[derive(Default)]
pub(super) struct EarlierRounds(Vec<(Arc<Arbiter>, Arc<Round>)>);

impl EarlierRounds {
    pub fn of(&mut self, arbiter: &Arbiter) -> Vec<Arc<Round>> {
        let summarised = |earlier: &Arc<Arbiter>| {
            let known = self.0.iter().find(|(old, _)| Arc::ptr_eq(old, earlier));
            let new = || (earlier.clone(), Arc::new(round(earlier, &[], &[])));
            known.cloned().unwrap_or_else(new)
        };
        self.0 = arbiter.earlier.iter().map(summarised).collect();
        self.0.iter().map(|(_, round)| round.clone()).collect()
    }
}

fn pairing(arbiter: &Arbiter, seat: &Seat, board: Option<&BoardView>) -> RoundGame {
    let mut game = seat.played();
    let state = board.map(|board| board.state);
    let is_awaited = awaits_a_game(arbiter, seat);
    let fresh = state.filter(|state| is_awaited && !has_begun(&state.game));
    if let Some(state) = fresh.filter(|_| seat.carried.is_empty()) {
        game.start = state.game.start.clone();
        game.tags.clone_from(&state.game.tags);
        if arbiter.stage == RoundStage::Playing {
            game.lost.clone_from(&state.game.lost);
        }
    }
    game.set_tags(&seat.all_tags(&arbiter.name));
    if let Some(absent) = seat.absent {
        let is_double = absent == Absent::Both;
        game.set_tag(
            "Termination",
            if is_double {
                "double forfeit"
            } else {
                "forfeit"
            },
        );
    }
    let held = seat.held.as_ref();
    let number = state
        .zip(held)
        .and_then(|(state, held)| state.number_of(&held.id));
    let is_current = state.is_some_and(|state| number == Some(state.number()));
    let other = board
        .and_then(BoardView::in_progress)
        .filter(|id| arbiter.holder(id).is_none());
    RoundGame {
        id: seat.id.clone(),
        board: seat.board,
        kind: seat.absent.map_or(PairingKind::Game, PairingKind::Forfeit),
        game: Arc::new(game),
        table: None,
        is_unseen: board.is_none(),
        number,
        is_on_board: fresh.is_some()
            || (is_current && held.is_some_and(|held| held.plies.is_none())),
        other_game: state.zip(other).and_then(|(state, id)| state.number_of(id)),
    }
}

fn bye(bye: &Bye, event: &str, round: &str) -> RoundGame {
    let tags = [("Event", event), ("White", &bye.player), ("Black", "Bye")];
    let tags = tags.map(|(name, value)| (name.to_owned(), value.to_owned()));
    let mut seat = Seat::new(&format!("{round} {}", bye.player), 0, tags.into());
    seat.result = Some(match bye.points {
        Points::Zero => GameResult::BlackWins,
        Points::Half => GameResult::Draw,
        Points::One => GameResult::WhiteWins,
    });
    let mut game = seat.played();
    game.set_tags(&seat.tags);
    game.set_tags(&bye.tags);
    for (name, value) in [
        ("Round", round),
        ("GameId", &seat.id),
        ("Termination", "bye"),
    ] {
        game.set_tag(name, value);
    }
    RoundGame {
        id: seat.id,
        board: 0,
        kind: PairingKind::Bye,
        game: Arc::new(game),
        table: None,
        is_unseen: false,
        number: None,
        is_on_board: false,
        other_game: None,
    }
}

fn awaits_a_game(arbiter: &Arbiter, seat: &Seat) -> bool {
    arbiter.stage != RoundStage::Closed
        && seat.held.is_none()
        && seat.absent.is_none()
        && seat.result.is_none()
}

/// The tags that each game on a table has been given, by its id.
#[derive(Default)]
pub(super) struct AppliedTags(HashMap<String, Tags>);

impl AppliedTags {
    /// Forgets the games that have left their tables.
    pub fn keep_to(&mut self, boards: &[BoardView]) {
        let games = boards.iter().flat_map(BoardView::games);
        let ids: HashSet<&str> = games.map(|(_, id, _)| id).collect();
        self.0.retain(|id, _| ids.contains(id.as_str()));
    }

    /// The tags that must be set on a board's games, each with its game's number.
    pub fn due(&mut self, arbiter: &Arbiter, board: &BoardView) -> Vec<(usize, Tags)> {
        let awaiting = arbiter
            .seats
            .iter()
            .find(|seat| seat.board == board.number && awaits_a_game(arbiter, seat));
        let mut due = Vec::new();
        for (number, id, game) in board.games() {
            let given = self.0.get(id);
            let claim = given.map_or(game.tag("GameId").unwrap_or_default(), |tags| {
                value(tags, "GameId")
            });
            let was_held = arbiter.seats.iter().any(|seat| seat.id == claim);
            let own = || [cleared_tags(), board.tags.clone()].concat();
            let continued = board.first_part(number).and_then(|id| arbiter.holder(id));
            let players = continued.or(awaiting.filter(|_| !has_begun(game)));
            let tags = match (arbiter.holder(id), players) {
                (Some(seat), _)
                    if seat
                        .all_held()
                        .any(|held| held.earlier.iter().any(|part| part.id == id)) =>
                {
                    let no_id = ("GameId".to_owned(), String::new());
                    [seat.all_tags(&arbiter.name), vec![no_id]].concat()
                }
                (Some(seat), _) => seat.all_tags(&arbiter.name),
                // The names show before the first move, and a warm-up keeps them. So does the play
                // that goes on after an illegal move.
                (None, Some(seat)) => [own(), seat.names()].concat(),
                (None, None) if was_held || (given.is_some() && !has_begun(game)) => own(),
                (None, None) => continue,
            };
            if given != Some(&tags) {
                self.0.insert(id.to_owned(), tags.clone());
                due.push((number, tags));
            }
        }
        due
    }
}
