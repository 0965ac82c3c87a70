//! The rounds before this one: keeping them, correcting them, and what they tell of the players.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use super::{Arbiter, AssignedGame, Effect, Seat};
use crate::hall::RoundStage;
use crate::hall::error::RoundError;
use crate::hall::pairings::{PLAYER_TAGS, RoundPairings, Tags, name_key, value};
use kibitz_game::{Game, GameResult};

impl Arbiter {
    /// The pairings of all rounds, oldest first.
    pub fn all_seats(&self) -> impl DoubleEndedIterator<Item = &Seat> {
        let earlier = self.earlier.iter().flat_map(|round| &round.seats);
        earlier.chain(&self.seats)
    }

    /// Brings the pairings' games in all rounds up to date with those that `find` has, by id.
    pub fn update_games<'a>(&mut self, find: impl Fn(&str) -> Option<&'a Game>) {
        let update = |seats: &mut [Seat]| {
            for held in seats.iter_mut().flat_map(Seat::all_held_mut) {
                held.follow(&find);
            }
        };
        update(&mut self.seats);
        for round in &mut self.earlier {
            let is_stale = |held: &AssignedGame| find(&held.id).is_some_and(|it| *it != *held.game);
            if round.seats.iter().flat_map(Seat::all_held).any(is_stale) {
                update(&mut Arc::make_mut(round).seats);
            }
        }
    }

    pub(super) fn correct_result(
        &mut self,
        name: &str,
        board: usize,
        result: Option<GameResult>,
    ) -> Result<Option<Effect>, RoundError> {
        let name = crate::hall::pairings::round_name(name);
        match self.earlier.iter_mut().find(|round| round.name == name) {
            Some(round) => Arc::make_mut(round).set_result(board, result),
            None if name == self.name => self.set_result(board, result),
            None => Err(RoundError::NoSuchRound(name)),
        }
    }

    /// Keeps this round, if it has been played.
    pub(super) fn archive(&mut self, seats: Vec<Seat>) {
        let round = Self {
            name: self.name.clone(),
            stage: self.stage,
            byes: mem::take(&mut self.byes),
            seats,
            ..Self::default()
        };
        let is_played = round.stage == RoundStage::Closed;
        self.earlier.extend(is_played.then(|| Arc::new(round)));
    }

    /// The round of this name that has been played, if there is one.
    pub(super) fn played_round(&self, name: &str) -> Option<&Self> {
        let mut rounds = self.earlier.iter().map(Arc::as_ref).chain([self]);
        rounds.find(|round| round.name == name && round.stage == RoundStage::Closed)
    }

    /// Takes the results that a file has for earlier rounds, where there are none here.
    pub(super) fn import(&mut self, sheets: &[RoundPairings]) {
        for sheet in sheets.iter().filter(|sheet| sheet.has_results()) {
            if sheet.name == self.name && self.stage != RoundStage::Free {
                continue;
            }
            if self.played_round(&sheet.name).is_none() {
                let mut round = Self {
                    name: sheet.name.clone(),
                    stage: RoundStage::Closed,
                    byes: sheet.byes.clone(),
                    ..Self::default()
                };
                round.seats = sheet.pairs.iter().map(|it| round.new_seat(it)).collect();
                self.earlier.push(Arc::new(round));
            }
            let rounds = self.earlier.iter_mut();
            for round in rounds.filter(|round| round.name == sheet.name) {
                Arc::make_mut(round).fill_in_results(sheet);
            }
        }
        self.earlier
            .sort_by(|a, b| natord::compare(&a.name, &b.name));
    }

    fn fill_in_results(&mut self, sheet: &RoundPairings) {
        for pair in &sheet.pairs {
            let seat = self.seats.iter_mut().find(|seat| seat.has(pair, false));
            let Some(seat) = seat else { continue };
            match (seat.played().ending, pair.result) {
                (None, _) if pair.absent.is_some() => seat.forfeit(pair.absent),
                (None, result) => seat.result = result,
                (Some(own), Some(theirs)) if own.result != theirs => {
                    let (round, board, own) = (&self.name, seat.board, own.result);
                    tracing::warn!(
                        "round {round}, board {board}: the file has {theirs}, and {own} is kept; to \
                         change that, say `kibitz round result {board} {theirs} --round {round}`"
                    );
                }
                _ => {}
            }
        }
    }

    /// Gives this round's pairings the event, and its players the ratings and other tags, that
    /// earlier rounds have and they lack.
    pub(super) fn carry_tags_over(&mut self) {
        let earlier = self.earlier.iter().flat_map(|round| {
            let byes = round.byes.iter().map(|bye| (&bye.tags, [&*bye.player, ""]));
            byes.chain(round.seats.iter().map(|seat| (&seat.tags, seat.players())))
        });
        let (mut event, mut known) = ("", HashMap::new());
        for (tags, players) in earlier {
            event = Some(value(tags, "Event"))
                .filter(|it| !it.is_empty())
                .unwrap_or(event);
            for (side, key) in ["White", "Black"].into_iter().zip(players.map(name_key)) {
                for suffix in PLAYER_TAGS.iter().filter(|_| !key.is_empty()) {
                    let tag = value(tags, &format!("{side}{suffix}"));
                    if !tag.is_empty() {
                        known.insert((key.clone(), suffix), tag);
                    }
                }
            }
        }
        for Seat { tags, .. } in &mut self.seats {
            add_if_missing(tags, "Event".to_owned(), event);
            for side in ["White", "Black"] {
                let key = name_key(value(tags, side));
                for suffix in &PLAYER_TAGS {
                    let tag = known.get(&(key.clone(), suffix)).unwrap_or(&"");
                    add_if_missing(tags, format!("{side}{suffix}"), tag);
                }
            }
        }
    }
}

fn add_if_missing(tags: &mut Tags, name: String, known: &str) {
    if !known.is_empty() && tags.iter().all(|tag| tag.0 != name) {
        tags.push((name, known.to_owned()));
    }
}
