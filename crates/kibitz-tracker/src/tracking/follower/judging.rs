//! Judging how a game stands: whether it is followed, lost, over or being put away.

use shakmaty::{Color, Position};

use super::{Follower, Outcome};
use crate::tracking::line::Line;
use crate::tracking::story::{LONGEST_TAKEBACK, Rival, Story};
use crate::tracking::transcript::{Stage, firm_part, transcribe};
use crate::tracking::trouble::Trouble;
use crate::tracking::{Status, costs};
use crate::vision::{Comparison, Fault, Judge, differing};
use kibitz_game::Game;

impl Follower {
    /// Brings all else into line with the beam.
    pub fn take_stock(&mut self) -> Outcome {
        self.observer.expect(&self.beam.best().shown);
        self.take_stock_at(self.archive.latest())
    }

    /// Notes whether the best story explains a picture, which is the last one that it has read.
    pub fn take_stock_at(&mut self, picture: usize) -> Outcome {
        self.beam.settle_result();
        self.mind_faint_last_move(picture);
        self.mind_long_takeback();
        let best = self.beam.best();
        if best.settled().0 == picture {
            match (&best.played, self.trouble.take()) {
                (None, _) => self.left_in_trouble = None,
                (Some(_), Some(trouble)) if !self.was_left && best.declared.is_none() => {
                    self.left_in_trouble = trouble.verdict_after_winding_back(best.line.len() == 0);
                }
                _ => {}
            }
            self.was_left = best.played.is_some();
            let is_clear =
                |other: &Story| other.cost >= costs::DOUBTFUL || other.ending() == best.ending();
            // What is done with the pieces after the end must not bring another game into the lead.
            if best.ending().is_some() && self.beam.stories().iter().all(is_clear) {
                self.beam.commit();
            }
            return Outcome::Explained;
        }
        let has_hand = self.archive.get(picture).is_some_and(|now| now.has_hand);
        let faults = self.faults(picture);
        let trouble = self.trouble.get_or_insert_with(|| Trouble::new(self.now.0));
        trouble.note(
            &faults,
            best.line.position(),
            self.start.position().board(),
            has_hand,
            self.now.0,
        );
        Outcome::Unexplained
    }

    /// A faint move is usually settled by the next one. If winding back comes first, nothing will
    /// settle it, so it becomes a rival.
    fn mind_faint_last_move(&mut self, picture: usize) {
        let best = self.beam.best();
        let follows = |longer: &Line, game: &Line| {
            longer
                .parent()
                .is_some_and(|parent| parent.has_same_moves(game))
        };
        if let Some(played) = &best.played {
            if let Some(line) = self
                .nearly_played
                .take()
                .filter(|line| follows(line, played))
            {
                self.beam.remember(&Rival {
                    line,
                    gap: costs::FIRM,
                });
            }
        } else if best.wound_from.is_none()
            && self.archive.get(picture).is_some_and(|now| !now.has_hand)
        {
            // The move may lead or trail: what counts is that its not being made is as likely.
            let near = || (self.beam.stories().iter()).filter(|other| other.cost < costs::DOUBTFUL);
            let close =
                near().find(|longer| near().any(|other| follows(&longer.line, &other.line)));
            if let Some(close) = close {
                self.nearly_played = Some(close.line.clone());
            }
        }
    }

    /// Winding back passes for a takeback if the story has meanwhile dropped the last move as never
    /// made. The game that was once believed then becomes a rival.
    fn mind_long_takeback(&mut self) {
        let best = self.beam.best();
        let shared = self.furthest.shared_len(&best.line);
        if shared == best.line.len() {
            return;
        }
        let line = std::mem::replace(&mut self.furthest, best.line.clone());
        let is_takeback = best.played.is_none() && best.replaced.is_some();
        if is_takeback && line.sure_part().len() > shared + LONGEST_TAKEBACK {
            self.beam.remember(&Rival {
                line,
                gap: costs::FIRM,
            });
        }
    }

    /// Where a picture disagrees with the best story's position.
    fn faults(&self, picture: usize) -> Vec<Fault> {
        let best = self.beam.best();
        if let Some(interim) = best.interim.as_ref().filter(|_| best.picture == picture) {
            let fault = |square| Fault {
                square,
                seen: interim.board.color_at(square),
                weight: costs::STRAINED,
            };
            let squares = differing(&best.line.placement(), &interim.board);
            return squares.into_iter().map(fault).collect();
        }
        let (Some(before), Some(now)) = (self.archive.get(best.picture), self.archive.get(picture))
        else {
            return Vec::new();
        };
        let comparison = Comparison::since(&before.evidence, &now.evidence, &best.shown);
        Judge::new(&comparison, &best.shown).faults(&best.line.placement())
    }

    pub fn game(&self) -> Game {
        let best = self.beam.best();
        let unseen = || {
            self.is_out_of_sight()
                .then(|| "the board went out of sight".to_owned())
        };
        let reason = match best.played {
            Some(_) => self.left_in_trouble.clone(),
            None if self.is_succeeded && self.trouble.is_some() => self
                .trouble
                .as_ref()
                .and_then(|trouble| trouble.verdict_after_winding_back(true)),
            None => self.trouble.as_ref().map_or_else(unseen, Trouble::verdict),
        };
        let is_put_away = self.is_succeeded
            || self.trouble.as_ref().is_some_and(Trouble::is_tidying)
            || (best.played.is_some() && best.line.len() == 0);
        let stage = match reason {
            _ if !self.is_closed => Stage::Playing,
            _ if best.ending().is_some() => Stage::Over,
            Some(reason) => Stage::Lost(reason),
            None if is_put_away => Stage::PutAway {
                rested: self.rested,
            },
            None => Stage::Over,
        };
        transcribe(&self.beam, &self.start, &stage)
    }

    pub fn status(&self) -> Status {
        let best = self.beam.best();
        let line = firm_part(&self.beam);
        let now = self.video_time().filter(|_| !self.is_closed);
        if let Some(ending) = best.declared.or_else(|| line.ending()) {
            Status::Ended(ending)
        } else if self.is_out_of_sight() {
            Status::LookingForBoard
        } else if best.played.as_ref().map_or(
            self.trouble.as_ref().is_some_and(Trouble::is_tidying),
            |_| best.line.len() == 0,
        ) {
            Status::AwaitingPieces
        } else if best.played.is_some() {
            Status::InVariation
        } else if let Some(squares) = self.trouble.as_ref().and_then(|trouble| trouble.alarm(now)) {
            Status::Lost { squares }
        } else if line.position().turn() == Color::White {
            Status::WhiteToMove
        } else {
            Status::BlackToMove
        }
    }
}
