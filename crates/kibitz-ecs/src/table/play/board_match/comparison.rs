//! Compares the board with the match's line.

use shakmaty::{Chess, Position};

use super::BoardMatch;
use crate::table::GameState;
use crate::table::exhibit::{IllegalReason, RestorePlan};
use crate::table::play::prompt::{is_answered, may_begin_castling};
use crate::table::play::{MatchLine, MendCause, Prompt, Question};
use kibitz_game::{Game, Ply, Standing, Status};
use kibitz_tracker::tracking::{Correction, Rest, Settled};

/// The plies of a move and its reply. The board may be so far behind and still be told move by move.
const EXCHANGE: usize = 2;

fn settled(rest: &Rest) -> Option<&Settled> {
    match rest {
        Rest::Settled(settled) => Some(settled),
        _ => None,
    }
}

fn shows(standing: &Standing, position: &Chess) -> bool {
    standing.sides == Standing::of(position.board()).sides
}

impl BoardMatch {
    /// Sets the prompt, and returns what the record needs, if anything.
    pub(super) fn compare(
        &mut self,
        state: &GameState,
        rest: &Rest,
        offset: usize,
    ) -> Option<Correction> {
        let game = &state.game;
        let seen = self.line.cut(offset).followed_by(game);
        let is_declared = game.ending.is_some_and(|end| !end.reason.is_automatic());
        if is_declared && self.is_online {
            // Only the opponent's site can end the game.
            return Some(Correction::SetResult(None));
        }
        if !self.is_online && !self.must_undo {
            if is_declared || (game.ending.is_some() && seen == self.line) {
                self.prompt = Prompt::Over;
                return None;
            }
            self.follow_changes(&seen, state, rest);
        }
        let shared = seen.shared_with(&self.line);
        self.must_undo &= shared < seen.plies();
        let next = seen.get(shared).filter(|_| shared == self.line.plies());
        if self.wanted.is_none() && next.is_none() {
            (self.approved, self.caution) = (None, None);
        }
        if let Some(prompt) = self.next_prompt(state, rest, &seen, offset) {
            self.prompt = prompt;
        }
        self.repair(game, settled(rest)?, &seen, offset)
    }

    /// Lets an engine's line follow the moves that have been taken back or read again.
    fn follow_changes(&mut self, seen: &MatchLine, state: &GameState, rest: &Rest) {
        let (shared, known) = (seen.shared_with(&self.line), self.line.plies());
        let wound_back = settled(rest)
            .filter(|_| state.status == Status::InVariation)
            .and_then(|it| {
                let mut positions = self.line.positions().iter();
                positions.rposition(|position| shows(&it.standing, position))
            });
        if let Some(plies) = wound_back {
            self.set_line(self.line.cut(plies));
        } else if shared < seen.plies() && shared + EXCHANGE < known {
            // An earlier move was misread, and the play since then stands.
            self.line = seen.cut(known);
        } else if shared < known {
            // The engine keeps to its reply to a move that still stands.
            let is_reply = self.line.mover(shared) != self.user;
            self.line = self.line.cut(shared + usize::from(is_reply));
        }
    }

    /// `None` leaves the prompt as it is, until the board is left alone.
    fn next_prompt(
        &mut self,
        state: &GameState,
        rest: &Rest,
        seen: &MatchLine,
        offset: usize,
    ) -> Option<Prompt> {
        let (shared, known) = (seen.shared_with(&self.line), self.line.plies());
        let is_users_turn = self.line.mover(known) == self.user;
        let astray = settled(rest).filter(|it| !it.shows_game);
        if shared == known && shared < seen.plies() && is_users_turn && !self.must_undo {
            return match astray.filter(|_| state.is_out_of_step()) {
                Some(it) => Some(self.mend(MendCause::OtherPosition, it, seen.end())),
                None => self.take_move(state, rest, seen, offset),
            };
        }
        if shared < seen.plies() {
            let cause = match self.line.mover(shared) == self.user {
                _ if self.must_undo => MendCause::Takeback,
                true => MendCause::MoveWasSent,
                // The engine is still thinking, and may well choose this very move.
                false if shared == known && !self.is_online => return Some(Prompt::Waiting),
                false if shared == known => MendCause::OtherPosition,
                false => MendCause::WrongReply,
            };
            return Some(self.mend(cause, settled(rest)?, self.line.end()));
        }
        let is_mending = matches!(self.prompt, Prompt::Mend(..)) && settled(rest).is_none();
        if is_mending && (shared < known || state.is_out_of_step()) {
            return None;
        }
        Some(match (known - shared, astray) {
            (0, Some(it)) if state.is_out_of_step() || state.status == Status::InVariation => {
                let plan = RestorePlan::to_restore(&it.standing, self.line.end().board());
                let reason = IllegalReason::of(self.line.end(), &plan);
                let cause = reason.map_or(MendCause::OtherPosition, MendCause::Illegal);
                Prompt::Mend(cause, plan)
            }
            (0, _) if state.game.ending.is_some() => Prompt::Over,
            (0, _) if is_users_turn => Prompt::YourMove,
            (0, _) => Prompt::Waiting,
            (1, Some(it)) => {
                // Half of a move leaves nothing on a square that the move does not touch.
                let (before, after) = (seen.end().board(), self.line.end().board());
                let known = Standing::of(before)
                    .sides
                    .into_iter()
                    .zip(Standing::of(after).sides);
                let is_half = known.zip(it.standing.sides).all(|((old, new), now)| {
                    now.is_subset(old | new) && ((old & new) & !now).is_empty()
                });
                let cause = if is_half {
                    MendCause::HalfMadeReply
                } else {
                    MendCause::WrongReply
                };
                self.mend(cause, it, self.line.end())
            }
            (1..=EXCHANGE, None) => Prompt::Reply(seen.end().clone(), self.line.get(shared)?),
            _ => self.mend(MendCause::OtherPosition, settled(rest)?, self.line.end()),
        })
    }

    /// While the board already stands right, its record is about to be repaired.
    fn mend(&self, cause: MendCause, board: &Settled, target: &Chess) -> Prompt {
        let plan = RestorePlan::to_restore(&board.standing, target.board());
        if plan.list.is_empty() {
            return Prompt::Settling;
        }
        Prompt::Mend(cause, plan)
    }

    /// Decides about the user's new move, which is the first of `seen` after the line.
    fn take_move(
        &mut self,
        state: &GameState,
        rest: &Rest,
        seen: &MatchLine,
        offset: usize,
    ) -> Option<Prompt> {
        let (known, before) = (self.line.plies(), self.line.end().clone());
        let (read, plies) = (seen.get(known)?, &state.game.plies);
        let (ply, later) = plies.get(known.checked_sub(offset)?..)?.split_first()?;
        if self.approved == Some(read) {
            return Some(Prompt::Sending(read));
        }
        let at_rest = settled(rest).filter(|it| it.shows_game);
        let is_complete = is_answered(ply, later.first());
        if at_rest.is_none() && *rest != Rest::Restless && !is_complete {
            let is_asked = matches!(&self.prompt, Prompt::Confirm(it) if it.read == read);
            return (!is_asked).then_some(Prompt::Settling);
        }
        let may_go_on = !is_complete && may_begin_castling(&before, read);
        if !self.is_online {
            if may_go_on && at_rest.is_some_and(|it| !it.is_long) {
                return Some(Prompt::Settling);
            }
            self.line = seen.cut(known + 1);
            return self.next_prompt(state, rest, seen, offset);
        }
        let reason = match &ply.doubt {
            _ if may_go_on => Some("it may be the first half of castling"),
            Some(doubt) => Some(&*doubt.reason),
            None => (!is_complete && at_rest.is_none()).then_some("a hand is still near the piece"),
        };
        Some(match reason.or(self.caution.as_deref()) {
            Some(reason) => Prompt::Confirm(Question::new(&before, read, ply, reason.to_owned())),
            None => {
                self.approved = Some(read);
                Prompt::Sending(read)
            }
        })
    }

    /// What the opponent knows is better evidence than the pictures, where they are unsure.
    fn repair(
        &self,
        game: &Game,
        board: &Settled,
        seen: &MatchLine,
        offset: usize,
    ) -> Option<Correction> {
        let (shared, target) = (seen.shared_with(&self.line), self.line.end());
        // In Chess960, castling may only swap two pieces of one side.
        let is_invisible = seen.plies() != self.line.plies() && shows(&board.standing, seen.end());
        if *seen != self.line && shows(&board.standing, target) && !is_invisible {
            return Some(Correction::SetMoves(self.line.ucis_from(offset)));
        }
        let is_certain = |index: usize| self.is_online || self.line.mover(index) != self.user;
        let vouch = |(index, ply): (usize, &Ply)| {
            let (doubt, known) = (ply.doubt.as_ref()?, self.line.uci(self.line.get(index)?));
            let is_reading = doubt.readings.iter().any(|it| it.first() == Some(&known));
            let fits = index < shared || (index == shared && is_reading);
            (fits && is_certain(index) && board.shows_game).then(|| Correction::Replace {
                ply: index + 1 - offset,
                moves: vec![known],
            })
        };
        (offset..).zip(&game.plies).find_map(vouch)
    }
}
