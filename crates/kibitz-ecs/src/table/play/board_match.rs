//! Keeps a real board and an opponent in step. It is plain logic: it reads no clock, and only
//! returns what is to be done.

mod binding;
mod comparison;

use bevy::prelude::Component;
use shakmaty::uci::UciMove;
use shakmaty::{Color, Move, Position};

use self::binding::BoundRecord;
use super::{MatchLine, Prompt};
use crate::table::GameState;
use kibitz_game::{Ending, IllegalMove, Start, Status};
use kibitz_tracker::tracking::{Correction, Rest};

/// What a match asks of its table. A `usize` is a game's number.
#[derive(Debug, Clone, PartialEq)]
pub enum MatchAction {
    Correct(usize, Correction),
    SetTags(usize, Vec<(String, String)>),
    /// Look for this position on the board.
    AwaitStart(Start),
    /// Tell the opponent's move, which is to become this ply of a game.
    Announce(usize, usize, UciMove),
}

/// A game between the player at a table and an opponent who has no hands.
///
/// Against an engine the board is the truth, and the engine follows any change. Online a move that
/// has been sent is final, and the board has to follow.
#[derive(Component, Debug, Clone)]
pub struct BoardMatch {
    user: Color,
    is_online: bool,
    /// The moves as the opponent knows them.
    line: MatchLine,
    /// Whether an engine waits for the line's start, and takes no other.
    awaits_start: bool,
    tags: Vec<(String, String)>,
    record: Option<BoundRecord>,
    prompt: Prompt,
    /// Whether the board still has moves that have been taken back. They are no new moves.
    must_undo: bool,
    /// Why the next move is asked about, however well it is seen.
    caution: Option<String>,
    /// The move after the line that may be sent.
    approved: Option<Move>,
    /// A correction that the player has asked for.
    wanted: Option<Correction>,
    /// How an online game has ended. It has no result if it was aborted.
    end: Option<Option<Ending>>,
    is_done: bool,
    /// The index and the move of the last reply that was told.
    announced: Option<(usize, Move)>,
    /// The last actions. The table takes a moment to carry them out, and they are not repeated.
    requested: Vec<MatchAction>,
}

impl BoardMatch {
    /// Goes on from whatever game the board has, or waits for `start`.
    pub fn against_engine(user: Color, start: Option<&Start>) -> Self {
        Self {
            user,
            is_online: false,
            line: MatchLine::new(start.cloned().unwrap_or_default().position()),
            awaits_start: start.is_some(),
            tags: Vec::new(),
            record: None,
            prompt: Prompt::SetUp(None),
            must_undo: false,
            caution: None,
            approved: None,
            wanted: None,
            end: None,
            is_done: false,
            announced: None,
            requested: Vec::new(),
        }
    }

    /// The tags must have a `Site` that no other game has.
    pub fn online(user: Color, line: MatchLine, tags: Vec<(String, String)>) -> Self {
        Self {
            is_online: true,
            line,
            tags,
            ..Self::against_engine(user, None)
        }
    }

    pub fn user(&self) -> Color {
        self.user
    }

    pub fn is_online(&self) -> bool {
        self.is_online
    }

    pub fn line(&self) -> &MatchLine {
        &self.line
    }

    pub fn prompt(&self) -> &Prompt {
        &self.prompt
    }

    /// The id of the table's game that records it.
    pub fn record_id(&self) -> Option<&str> {
        Some(&self.record.as_ref()?.id)
    }

    /// Whether an online game has ended, and its record has been completed.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// The move to send online, after so many plies.
    pub fn outgoing(&self) -> Option<(usize, UciMove)> {
        match self.prompt {
            Prompt::Sending(legal) if self.approved == Some(legal) => {
                Some((self.line.plies(), self.line.uci(legal)))
            }
            _ => None,
        }
    }

    /// The tags that its record is to have. An empty value removes its tag. Returns whether they
    /// are new.
    pub fn set_tags(&mut self, tags: Vec<(String, String)>) -> bool {
        std::mem::replace(&mut self.tags, tags) != self.tags
    }

    /// Takes an engine's move.
    pub fn reply(&mut self, uci: UciMove) -> Result<(), IllegalMove> {
        self.line.push(uci)
    }

    /// Takes all the moves, as the opponent now has them.
    pub fn set_line(&mut self, line: MatchLine) {
        if line != self.line {
            self.must_undo |= line.shared_with(&self.line) < self.line.plies();
            (self.line, self.approved, self.caution) = (line, None, None);
        }
    }

    /// The number of plies that are left once the user's last move is taken back, if there is one.
    pub fn before_own_move(&self) -> Option<usize> {
        (0..self.line.plies()).rfind(|index| self.line.mover(*index) == self.user)
    }

    /// Takes the user's last move back from an engine, with its reply.
    pub fn take_back(&mut self) {
        if let Some(plies) = self.before_own_move().filter(|_| !self.is_online) {
            self.set_line(self.line.cut(plies));
        }
    }

    /// Answers the question: with the move that was read, or with another.
    pub fn confirm(&mut self, other: Option<Move>) {
        let (Prompt::Confirm(question), Some(record)) = (&self.prompt, &self.record) else {
            return;
        };
        self.approved = Some(other.unwrap_or(question.read));
        self.wanted = other.map(|other| Correction::Replace {
            ply: self.line.plies() + 1 - record.offset.min(self.line.plies()),
            moves: vec![self.line.uci(other)],
        });
    }

    /// Takes the player's word that the board shows the match, whatever the camera makes of it.
    pub fn trust_board(&mut self) {
        let offset = self.record.as_ref().map(|record| record.offset);
        self.wanted = offset.map(|offset| Correction::SetMoves(self.line.ucis_from(offset)));
    }

    /// The opponent has not taken the move, so it is sent again only if the player confirms it.
    pub fn refuse(&mut self, reason: String) {
        (self.approved, self.caution) = (None, Some(reason));
    }

    /// Says that an online game is over.
    pub fn finish(&mut self, ending: Option<Ending>) {
        (self.end, self.approved) = (Some(ending), None);
    }

    /// Ends an online match now, with the result that it has, if any.
    pub fn abandon(&mut self) {
        (self.end, self.record) = (self.end.or(Some(None)), None);
    }

    /// Works out the prompt. Call it on each change of the table or of the match.
    pub fn follow(&mut self, state: &GameState, rest: &Rest) -> Vec<MatchAction> {
        let mut actions = Vec::new();
        if self.has_ended(state) {
            actions = self.complete_record(state);
            (self.prompt, self.is_done) = (Prompt::Over, true);
        } else if let Some(offset) = self.bind(state, rest, &mut actions) {
            let correction = self.compare(state, rest, offset);
            let correction = self.wanted.take().or(correction);
            actions.extend(correction.map(|it| MatchAction::Correct(state.number(), it)));
            actions.extend(self.missing_tags(state));
            actions.extend(self.announcement(state, offset));
        }
        let earlier = std::mem::replace(&mut self.requested, actions.clone());
        actions.retain(|action| !earlier.contains(action));
        actions
    }

    /// Whether the game is over, and no mating move is still to be carried out.
    fn has_ended(&self, state: &GameState) -> bool {
        let awaits_last_move = self.record.as_ref().is_some_and(|record| {
            record.id == state.id
                && state.game.ending.is_none()
                && state.status != Status::AwaitingPieces
                && self.line.end().turn() == self.user
                && self.line.end().is_game_over()
        });
        self.end.is_some() && !awaits_last_move
    }

    fn announcement(&mut self, state: &GameState, offset: usize) -> Option<MatchAction> {
        let index = self.line.plies().checked_sub(1)?;
        let reply = (index, self.line.get(index)?);
        let is_to_be_played = matches!(self.prompt, Prompt::Reply(..) | Prompt::Mend(..));
        if self.line.mover(index) == self.user {
            // After a takeback the same reply is news again.
            self.announced = None;
            return None;
        }
        let is_new = self.announced.replace(reply) != Some(reply);
        let ply = (index + 1).checked_sub(offset)?;
        let uci = self.line.uci(reply.1);
        (is_new && is_to_be_played && !self.must_undo)
            .then(|| MatchAction::Announce(state.number(), ply, uci))
    }
}
