//! From one stage of a round to the next, and from one round to the next.

use std::mem;

use super::{Arbiter, AssignedGame, BoardView, Seat};
use crate::hall::RoundStage::{Closed, Free, Playing, Waiting};
use crate::hall::error::RoundError;
use crate::hall::pairings::{PairedPlayers, RoundPairings};
use crate::hall::{Pairings, RoundStage};

impl Arbiter {
    pub(super) fn pair(&mut self, pairings: &Pairings) -> Result<(), RoundError> {
        let sheets = &pairings.sheets;
        let named = |name: &str| sheets.iter().position(|sheet| sheet.name == name);
        let current = named(&self.name).filter(|_| self.stage != Free);
        let following = current
            .map(|index| index + 1)
            .filter(|next| self.stage == Closed && *next < sheets.len());
        let index = pairings
            .chosen
            .as_deref()
            .and_then(named)
            .or(following)
            .or(current)
            .or(sheets.iter().position(|sheet| !sheet.is_played))
            .unwrap_or(0);
        let sheet = sheets.get(index).ok_or(RoundError::NoPairings)?;
        if self.stage != Free && self.is_corrected_by(sheet) {
            self.correct(sheet);
        } else if self.stage == Playing {
            let name = &self.name;
            return Err(RoundError::OtherPairings(name.clone()));
        } else {
            let namesake = self.played_round(&sheet.name);
            if namesake.is_some_and(|round| round.is_corrected_by(sheet)) {
                return Err(RoundError::PlayedAlready(sheet.name.clone()));
            }
            let is_new_event = namesake.is_some();
            self.begin(sheet.clone());
            if is_new_event {
                tracing::info!("round {} begins a new event, with new standings", self.name);
                self.earlier.clear();
                self.seats = sheet.pairs.iter().map(|pair| self.new_seat(pair)).collect();
            }
        }
        self.import(&sheets[..index]);
        self.carry_tags_over();
        self.later = sheets[index + 1..].to_vec();
        Ok(())
    }

    /// Whether a sheet corrects this round's pairings, instead of being the next round's.
    fn is_corrected_by(&self, sheet: &RoundPairings) -> bool {
        let is_unnamed = self.seats.iter().all(|seat| seat.players() == ["", ""]);
        // After a closed round, the same pairs with the colours changed are the return games.
        let is_seated = |pair: &&PairedPlayers| {
            self.seats
                .iter()
                .any(|seat| seat.has(pair, self.stage != Closed))
        };
        let is_alike = 2 * sheet.pairs.iter().filter(is_seated).count() >= sheet.pairs.len();
        match self.stage {
            Playing if is_unnamed => true,
            _ if !sheet.name.is_empty() && sheet.name != self.name => false,
            Playing => is_alike || !sheet.name.is_empty(),
            _ => is_alike,
        }
    }

    /// Takes a sheet's names. A pair that is in both stays as the operator left it.
    fn correct(&mut self, sheet: &RoundPairings) {
        if !sheet.name.is_empty() {
            self.name.clone_from(&sheet.name);
        }
        let mut old = mem::take(&mut self.seats);
        let mut take =
            |is_it: &dyn Fn(&Seat) -> bool| Some(old.remove(old.iter().position(is_it)?));
        let kept: Vec<_> = sheet
            .pairs
            .iter()
            .map(|pair| take(&|seat| seat.number == pair.board && seat.has(pair, true)))
            .collect();
        for (pair, kept) in sheet.pairs.iter().zip(kept) {
            let is_swapped = kept.as_ref().is_some_and(|seat| !seat.has(pair, false));
            let known = kept.or_else(|| take(&|seat| seat.number == pair.board));
            let mut seat = known.unwrap_or_else(|| self.new_seat(pair));
            let absent = seat.absent;
            (seat.tags, seat.absent) = (pair.tags.clone(), pair.absent);
            if is_swapped {
                seat.swap_colours();
            }
            seat.forfeit(seat.absent.or(absent));
            self.seats.push(seat);
        }
        // A new pairing may have the board to which another had been moved.
        if self.seats.iter().any(|a| {
            self.seats
                .iter()
                .any(|b| a.board == b.board && a.number != b.number)
        }) {
            self.seats
                .iter_mut()
                .for_each(|seat| seat.board = seat.number);
        }
        self.byes
            .retain(|bye| sheet.byes.iter().all(|new| new.player != bye.player));
        self.byes.extend(sheet.byes.iter().cloned());
        let seats = &self.seats;
        self.byes.retain(|bye| {
            seats
                .iter()
                .all(|seat| !seat.players().contains(&&*bye.player))
        });
    }

    pub(super) fn new_seat(&self, pair: &PairedPlayers) -> Seat {
        let key = format!("{}.{}", self.name, pair.board);
        Seat {
            absent: pair.absent,
            ..Seat::new(&key, pair.board, pair.tags.clone())
        }
    }

    /// Leaves this round for one that waits to be started.
    pub(super) fn begin(&mut self, sheet: RoundPairings) {
        let number_of = |round: &Self| round.name.parse::<usize>().unwrap_or(0);
        let last_earlier = self.earlier.iter().map(|round| number_of(round)).max();
        // A round that never started gives its number to the one that replaces it.
        let number = number_of(self)
            .saturating_add(usize::from(self.stage != Waiting))
            .max(last_earlier.unwrap_or(0).saturating_add(1));
        self.leave(Waiting);
        self.name = if sheet.name.is_empty() {
            number.to_string()
        } else {
            sheet.name
        };
        self.seats = sheet.pairs.iter().map(|pair| self.new_seat(pair)).collect();
        self.byes = sheet.byes;
        self.carry_tags_over();
    }

    fn leave(&mut self, stage: RoundStage) {
        let seats = mem::take(&mut self.seats);
        self.passed.extend(
            seats
                .iter()
                .flat_map(Seat::all_held)
                .map(|held| held.id.clone()),
        );
        self.archive(seats);
        self.stage = stage;
    }

    pub(super) fn next(&mut self, boards: &[BoardView]) -> Result<(), RoundError> {
        self.expect(&[Closed, Free], "close it first")?;
        let pair = |board: &BoardView| PairedPlayers {
            board: board.number,
            tags: board
                .tags
                .iter()
                .filter(|tag| !tag.1.is_empty())
                .cloned()
                .collect(),
            ..PairedPlayers::default()
        };
        let sheet = if self.later.is_empty() {
            RoundPairings {
                pairs: boards.iter().map(pair).collect(),
                ..RoundPairings::default()
            }
        } else {
            self.later.remove(0)
        };
        self.begin(sheet);
        Ok(())
    }

    pub(super) fn start(&mut self, is_late: bool, boards: &[BoardView]) -> Result<(), RoundError> {
        self.expect(
            &[Free, Waiting, Closed],
            "close it, or go back to the warm-up",
        )?;
        if self.stage != Waiting {
            self.next(boards)?;
        }
        boards
            .iter()
            .for_each(|board| self.mark_as_warm_ups(board, is_late));
        self.stage = Playing;
        Ok(())
    }

    pub(super) fn close(&mut self) -> Result<(), RoundError> {
        self.expect(&[Playing], "only a round in play can be closed")?;
        self.seats
            .iter_mut()
            .flat_map(|seat| &mut seat.held)
            .for_each(AssignedGame::close);
        self.stage = Closed;
        Ok(())
    }

    pub(super) fn reopen(&mut self) -> Result<(), RoundError> {
        self.expect(&[Closed], "only a closed round can be reopened")?;
        self.seats
            .iter_mut()
            .flat_map(|seat| &mut seat.held)
            .for_each(AssignedGame::reopen);
        self.stage = Playing;
        Ok(())
    }

    pub(super) fn warm_up(&mut self) -> Result<(), RoundError> {
        self.expect(
            &[Playing],
            "only a round in play can go back to its warm-up",
        )?;
        for seat in &mut self.seats {
            (seat.held, seat.carried, seat.result) = (None, Vec::new(), None);
        }
        self.stage = Waiting;
        Ok(())
    }

    pub(super) fn free(&mut self) -> Result<(), RoundError> {
        self.expect(&[Waiting, Closed, Free], "close it first")?;
        self.leave(Free);
        self.name.clear();
        self.later.clear();
        self.earlier.clear();
        Ok(())
    }

    pub(super) fn expect(
        &self,
        stages: &[RoundStage],
        way_out: &'static str,
    ) -> Result<(), RoundError> {
        let name = self.name.clone();
        Err(match self.stage {
            stage if stages.contains(&stage) => return Ok(()),
            Free => RoundError::NoRound(way_out),
            Waiting => RoundError::NotStarted(name, way_out),
            Playing => RoundError::InPlay(name, way_out),
            Closed => RoundError::Closed(name, way_out),
        })
    }
}
