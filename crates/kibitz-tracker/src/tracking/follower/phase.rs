//! How a game stands against the board as it was last seen.

use kibitz_game::{Doubt, Game, Standing};
use shakmaty::{Color, Position};

use super::{Follower, Outcome};
use crate::decoder::{Activity, Finality, Hypothesis, disagreement, firm_part, transcribe};
use crate::placement::differing_sides;
use crate::tracking::{Rest, Status};

/// Seconds for which a video has to differ from the game before that is said, or else so many
/// pictures. Half of a move may stand far longer.
const PATIENCE: f64 = 1.5;
const PATIENCE_IN_PICTURES: usize = 8;
const PATIENCE_IN_MID_MOVE: f64 = 60.0;

#[derive(Debug, Clone, PartialEq, Eq)]
enum GamePhase {
    AwaitingBoard,
    Playing,
    /// The players have wound the pieces back, and the game is kept as it was played.
    Analysing,
    /// The board differs from the game, for this reason.
    OutOfStep(String),
    Clearing,
    Over,
}

/// The end of a game whose board was joined again at a later position.
pub(in crate::tracking) struct Gap {
    /// Why moves are missing. A game that was over misses none.
    pub reason: Option<String>,
}

impl Gap {
    pub const REASON: &str = "some moves were not seen";
}

impl Follower {
    /// Whether the best hypothesis has the newest picture show one of its positions.
    pub fn is_in_step(&self) -> bool {
        self.beam.best().settled.0 >= self.archive.latest()
    }

    /// Whether the newest picture shows a position of the game, or a move that is being made.
    pub fn is_playing(&self) -> bool {
        let best = self.beam.best();
        self.is_in_step()
            || (best.picture == self.archive.latest()
                && matches!(best.activity, Activity::MidMove { has_hand: true }))
    }

    /// The hypothesis that accounts for every square of the newest picture, legal or not.
    pub fn account(&self) -> &Hypothesis {
        self.beam.most_recent()
    }

    pub(super) fn time_rest(&mut self, outcome: Outcome) {
        let best = self.beam.best();
        let landing = best.line.last().map(|(last, _)| last.to());
        let landing = landing.map(|square| best.setup.orientation.square(square));
        let is_disturbed = outcome == Outcome::NoBoard || self.observer.has_arm();
        let board = &self.beam.most_recent().board;
        self.rest_timer
            .note(self.timing.now.0, board, landing, is_disturbed);
    }

    pub fn rest(&self, standing: &Standing) -> Rest {
        if self.timing.unseen_since.is_some() {
            return Rest::Disturbed;
        }
        let best = self.beam.best();
        let shows_game = self.is_in_step()
            && best.line.has_same_moves(best.game())
            && firm_part(&self.beam).len() == best.line.len();
        self.rest_timer
            .rest(self.video_time(), standing, shows_game)
    }

    /// Why the board as last seen differs from the game, unless that is understood.
    fn difference(&self) -> Option<String> {
        let (best, account) = (self.beam.best(), self.account());
        let is_passed_over = account.picture > best.picture;
        if self.is_succeeded {
            return best
                .excursion()
                .filter(|it| it.is_loss())
                .map(|it| it.reason());
        }
        // A last picture that a hand spoils makes the last move unsure, and no more.
        let has_hand = self
            .archive
            .get(account.picture)
            .is_some_and(|it| it.hand.any());
        if is_passed_over && has_hand && self.archive.previous(account.picture) == best.picture {
            return best.out_of_step();
        }
        let is_unread =
            is_passed_over && account.is_at_rest() && !account.game().leads_to(best.game());
        let unread =
            || is_unread.then(|| disagreement(differing_sides(&account.board, &best.board)));
        best.out_of_step()
            .filter(|_| !account.is_cleared() || best.excursion().is_some())
            .or_else(|| account.out_of_step())
            .or_else(unread)
    }

    /// Whether a difference has lasted too long to be a move that is being made.
    fn has_lasted(&self) -> bool {
        let Some((since, pictures)) = self.timing.differs_since.filter(|_| !self.is_closed) else {
            return true;
        };
        let is_mid_move = matches!(self.account().activity, Activity::MidMove { .. });
        match self.video_time() {
            Some(now) if is_mid_move => now - since >= PATIENCE_IN_MID_MOVE,
            Some(now) => now - since >= PATIENCE || pictures >= PATIENCE_IN_PICTURES,
            None => !is_mid_move,
        }
    }

    fn phase(&self) -> GamePhase {
        let best = self.beam.best();
        if let Some(reason) = self.difference().filter(|_| self.has_lasted()) {
            GamePhase::OutOfStep(reason)
        } else if best
            .declared
            .or_else(|| firm_part(&self.beam).ending())
            .is_some()
        {
            GamePhase::Over
        } else if self.is_out_of_sight() {
            GamePhase::AwaitingBoard
        } else if self.account().is_cleared() {
            GamePhase::Clearing
        } else if best.played.is_some() {
            GamePhase::Analysing
        } else {
            GamePhase::Playing
        }
    }

    /// Why moves are missing from the game, if any are.
    pub fn lost(&self) -> Option<String> {
        if let Some(gap) = &self.gap {
            return gap.reason.clone();
        }
        let best = self.beam.best();
        best.loss
            .as_deref()
            .map(str::to_owned)
            .or_else(|| match self.phase() {
                GamePhase::OutOfStep(reason) => Some(reason),
                GamePhase::AwaitingBoard
                    if self.is_closed && !self.is_succeeded && best.played.is_none() =>
                {
                    Some("the board went out of sight".to_owned())
                }
                _ => None,
            })
    }

    pub fn game(&self) -> Game {
        let best = self.beam.best();
        let finality = if self.is_closed {
            let is_behind = self.timing.spoilt > 0 || best.picture < self.archive.latest();
            Finality::Closed {
                has_passed_over: is_behind && !self.is_succeeded && !self.account().is_cleared(),
            }
        } else {
            Finality::Open
        };
        let mut game = transcribe(&self.beam, finality, self.lost());
        let moves = best.game().after(0);
        let restored = game.plies.iter_mut().zip(&self.restored).zip(moves);
        for ((ply, saved), (_, origin)) in
            restored.take_while(|((ply, saved), _)| ply.uci == saved.uci)
        {
            // A joined game's guesses change as it goes on.
            let is_stale = saved.doubt.as_ref().is_none_or(Doubt::is_about_the_start);
            let is_revised = self.is_joined() && !self.is_closed && is_stale;
            if is_revised {
                ply.doubt.take_if(|doubt| !doubt.is_about_the_start());
            } else if !origin.vouched {
                (ply.confidence, ply.doubt) = (saved.confidence, saved.doubt.clone());
            }
        }
        self.doubt_low_view(&mut game);
        game.set_part(self.joined.part);
        let is_open_ended =
            self.is_closed && self.may_have_gone_on() && (game.ending, &game.lost) == (None, &None);
        let is_vouched = best.game().last().is_some_and(|(_, origin)| origin.vouched);
        if let Some(last) = game
            .plies
            .last_mut()
            .filter(|_| is_open_ended && !is_vouched)
        {
            let reason = "the board was not seen for a while after it";
            last.doubt
                .get_or_insert_with(|| Doubt::new(reason, Vec::new()));
        }
        game
    }

    pub fn status(&self) -> Status {
        let line = firm_part(&self.beam);
        match (
            self.beam.best().declared.or_else(|| line.ending()),
            self.phase(),
        ) {
            (Some(ending), _) => Status::Ended(ending),
            (_, GamePhase::OutOfStep(_)) if self.is_out_of_sight() => Status::LookingForBoard,
            (_, GamePhase::OutOfStep(_)) => {
                let squares = differing_sides(
                    &self.account().board,
                    self.beam.best().line.position().board(),
                );
                Status::Lost {
                    squares: squares.into_iter().collect(),
                }
            }
            (_, GamePhase::AwaitingBoard) => Status::LookingForBoard,
            (_, GamePhase::Clearing) => Status::AwaitingPieces,
            (_, GamePhase::Analysing) => Status::InVariation,
            _ if line.position().turn() == Color::White => Status::WhiteToMove,
            _ => Status::BlackToMove,
        }
    }
}
