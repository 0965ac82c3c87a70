//! What the operator changes about one pairing.

use std::mem;

use super::{Arbiter, AssignedGame, BoardView, Effect};
use crate::hall::Points;
use crate::hall::RoundStage::{Closed, Free, Playing};
use crate::hall::error::RoundError;
use crate::hall::pairings::{Bye, PairedPlayers, RoundPairings, value};
use kibitz_game::{GameResult, Start};
use kibitz_tracker::tracking::Correction;

fn seen<'a>(number: usize, boards: &'a [BoardView<'a>]) -> Result<&'a BoardView<'a>, RoundError> {
    let board = boards.iter().find(|board| board.number == number);
    board.ok_or(RoundError::UntrackedBoard(number))
}

fn typed_name(name: &str) -> String {
    name.replace(char::is_control, " ").trim().to_owned()
}

impl Arbiter {
    pub(super) fn seat(
        &mut self,
        board: usize,
        names: [&String; 2],
        boards: &[BoardView],
    ) -> Result<(), RoundError> {
        if board == 0 {
            return Err(RoundError::BoardZero);
        }
        if self.stage == Free {
            self.begin(RoundPairings::default());
        }
        if self.index_at(board).is_err() {
            // Its own number may be that of a pair that has been moved away.
            let is_unused = |number: &usize| self.seats.iter().all(|seat| seat.number != *number);
            let number = (board..=usize::MAX).find(is_unused).unwrap_or(board);
            let mut seat = self.new_seat(&PairedPlayers {
                board: number,
                ..PairedPlayers::default()
            });
            seat.board = board;
            let shared = self.seats.iter().take(1).flat_map(|other| &other.tags);
            let shared = shared.filter(|tag| tag.0 == "Event" || tag.0 == "Site");
            seat.tags = shared.cloned().collect();
            self.seats.push(seat);
            self.seats.sort_by_key(|seat| seat.number);
            self.arrive(board, boards);
        }
        let names = names.map(|name| typed_name(name));
        self.byes.retain(|bye| !names.contains(&bye.player));
        let seat = self.seat_at(board)?;
        for (side, name) in ["White", "Black"].into_iter().zip(names) {
            // Another player has another rating, but a name that is only corrected keeps its own.
            let old = value(&seat.tags, side).to_lowercase();
            let is_word = |word: &&str| word.chars().count() > 1;
            let mut words = old.split([' ', ',']).filter(is_word);
            let is_same_player = words.any(|word| name.to_lowercase().contains(word));
            seat.tags
                .retain(|tag| !tag.0.starts_with(side) || (is_same_player && tag.0 != side));
            seat.tags
                .extend((!name.is_empty()).then(|| (side.to_owned(), name)));
        }
        self.carry_tags_over();
        Ok(())
    }

    /// A pair has come to a board. Of the games played there, only the one in progress can be
    /// theirs.
    fn arrive(&mut self, board: usize, boards: &[BoardView]) {
        if let Ok(board) = seen(board, boards) {
            self.mark_as_warm_ups(board, true);
        }
    }

    pub(super) fn move_pair(
        &mut self,
        board: usize,
        to: usize,
        boards: &[BoardView],
    ) -> Result<(), RoundError> {
        let mover = self.index_at(board)?;
        if to == 0 {
            return Err(RoundError::BoardZero);
        }
        let mut left = mem::take(&mut self.seats[mover].held);
        if let Ok(other) = self.index_at(to) {
            let other = &mut self.seats[other];
            other.board = board;
            // A pair that has not begun may take the board of one that has finished.
            if left.is_some() || !other.is_finished() {
                mem::swap(&mut left, &mut other.held);
            }
            self.seats[mover].held = left;
        }
        self.seats[mover].board = to;
        self.arrive(to, boards);
        Ok(())
    }

    pub(super) fn carry(
        &mut self,
        board: usize,
        to: usize,
        boards: &[BoardView],
    ) -> Result<Effect, RoundError> {
        self.expect(&[Playing], "only a game in play can be carried")?;
        let (mover, target) = (self.index_at(board)?, seen(to, boards)?);
        let game = self.seats[mover].played();
        if game.plies.is_empty() || game.ending.is_some() {
            return Err(RoundError::NothingToCarry(board));
        }
        if let Some(other) = self.index_at(to).ok().filter(|other| *other != mover) {
            let other = &mut self.seats[other];
            if other.held.is_some() && !other.is_finished() {
                return Err(RoundError::BoardInUse(to));
            }
            other.board = board;
        }
        self.mark_as_warm_ups(target, false);
        let seat = &mut self.seats[mover];
        seat.held.iter_mut().for_each(AssignedGame::cut);
        seat.carried.extend(seat.held.take());
        seat.board = to;
        Ok(Effect::Correct(
            to,
            Correction::SetPosition(Start::new(game.position())),
        ))
    }

    pub(super) fn bye(&mut self, player: &str, points: Option<Points>) -> Result<(), RoundError> {
        let player = typed_name(player);
        let is_player = |name: &str| name.to_lowercase() == player.to_lowercase();
        if player.is_empty()
            || (points.is_none() && !self.byes.iter().any(|bye| is_player(&bye.player)))
        {
            return Err(RoundError::NoBye(player));
        }
        let seated = self
            .seats
            .iter()
            .position(|seat| seat.players().into_iter().any(is_player));
        if let Some(seat) = seated
            .map(|index| &self.seats[index])
            .filter(|seat| seat.absent.is_none())
        {
            let board = seat.board;
            return Err(RoundError::AlreadyPaired { player, board });
        }
        if self.stage == Free {
            self.begin(RoundPairings::default());
        }
        self.byes.retain(|bye| !is_player(&bye.player));
        self.byes.extend(points.map(|points| Bye {
            player,
            points,
            tags: Vec::new(),
        }));
        Ok(())
    }

    pub(super) fn set_result(
        &mut self,
        board: usize,
        result: Option<GameResult>,
    ) -> Result<Option<Effect>, RoundError> {
        self.expect(&[Playing, Closed], "start it first")?;
        let seat = self.seat_at(board)?;
        (seat.absent, seat.result) = (None, result.filter(|_| seat.held.is_none()));
        Ok(seat
            .held
            .as_ref()
            .map(|held| Effect::SetResult(held.id.clone(), result)))
    }

    pub(super) fn hold(
        &mut self,
        board: usize,
        game: Option<usize>,
        boards: &[BoardView],
    ) -> Result<(), RoundError> {
        self.expect(&[Playing, Closed], "start it first")?;
        let (index, table) = (self.index_at(board)?, seen(board, boards)?);
        let chosen = game.map(|number| {
            let found = table.games().find(|game| game.0 == number);
            let (_, id, game) = found.ok_or(RoundError::NoSuchGame { board, number })?;
            match self.holder(id).filter(|holder| holder.board != board) {
                Some(holder) => Err(RoundError::GameTaken(holder.board)),
                None => Ok(AssignedGame {
                    is_chosen: true,
                    ..AssignedGame::new(id, game)
                }),
            }
        });
        let seat = &mut self.seats[index];
        let dropped = mem::replace(&mut seat.held, chosen.transpose()?);
        (seat.absent, seat.result, seat.carried) = (None, None, Vec::new());
        self.passed.extend(dropped.map(|held| held.id));
        self.mark_as_warm_ups(table, false);
        Ok(())
    }
}
