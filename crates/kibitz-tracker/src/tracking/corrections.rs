//! Carrying out a person's corrections, and reading the later pictures again.

use std::sync::Arc;

use shakmaty::uci::UciMove;
use shakmaty::{Board, Chess, Move, Position};

use super::beam::{Beam, Reading};
use super::follower::Follower;
use super::line::{Line, Origin};
use super::story::Story;
use super::transcript::{firm_part, variation_lines};
use super::{CommandError, costs};
use crate::vision::differing;
use kibitz_game::{Ending, IllegalMove, Start};

/// The most moves that are made up to reach a position that a person has set.
const LONGEST_BRIDGE: usize = 4;

impl Follower {
    /// The moves that the person sees.
    fn written(&self) -> Line {
        self.beam.best().game().cut(self.game().plies.len()).clone()
    }

    pub fn take_back(&mut self) -> Result<(), CommandError> {
        let line = self
            .written()
            .parent()
            .ok_or(CommandError::NoSuchPly)?
            .clone();
        self.go_on_from(line, None);
        Ok(())
    }

    /// Adds moves at the end. Pictures that made no sense may do so after them.
    pub fn append(&mut self, moves: &[UciMove]) -> Result<(), CommandError> {
        let written = self.written();
        let last_read = written.last().map_or(0, |(_, origin)| origin.picture);
        let is_whole = written.len() == self.beam.best().game().len();
        let before = if is_whole {
            self.beam.best().settled().0
        } else {
            last_read
        };
        let picture = self.archive.after(before).next().unwrap_or(before);
        let line = vouched(
            &written,
            moves,
            Origin {
                before,
                picture,
                ..Origin::default()
            },
        )?;
        if picture == before || self.beam.best().played.is_some() {
            self.go_on_from(line, None);
        } else {
            self.read_again(line, written.position().board(), before, picture, true);
        }
        Ok(())
    }

    /// Puts moves in place of a ply, or before it.
    pub fn rewrite(
        &mut self,
        ply: usize,
        moves: &[UciMove],
        replaces: bool,
    ) -> Result<(), CommandError> {
        let written = self.written();
        if ply == written.len() + 1 {
            return self.append(moves);
        }
        let old = written.cut(ply);
        let (kept, (old_move, origin)) = (old.parent().zip(old.last()))
            .filter(|_| old.len() == ply)
            .ok_or(CommandError::NoSuchPly)?;
        let line = vouched(kept, moves, origin)?;
        let later = written.after(if replaces { ply } else { ply - 1 });
        let carried = (later.iter()).try_fold(line.clone(), |line, (legal, origin)| {
            let legal = written.uci(*legal).to_move(line.position()).ok()?;
            Some(line.then(legal, *origin))
        });

        // A confirmation or another promoted piece changes nothing that the later pictures show.
        let same_squares = |new: &UciMove| {
            (new.from(), new.to()) == (written.uci(old_move).from(), written.uci(old_move).to())
        };
        let is_cosmetic = replaces && moves.len() == 1 && same_squares(&moves[0]);
        // What a person has said of later moves stands too, as long as it is still legal.
        let last_vouched = |carried: &Line| {
            carried
                .ancestry()
                .find(|later| later.last().is_some_and(|(_, origin)| origin.vouched))
                .cloned()
        };
        let line = carried
            .as_ref()
            .and_then(last_vouched)
            .filter(|longer| longer.len() > line.len())
            .unwrap_or(line);
        let origin = line
            .last()
            .map(|last| last.1)
            .filter(|last| last.picture > origin.picture)
            .unwrap_or(origin);
        let has_evidence = self.archive.get(origin.before).is_some();
        match carried {
            Some(carried) if is_cosmetic || !has_evidence => self.restate(carried),
            None if !has_evidence => self.go_on_from(line, None),
            _ => {
                let first_of_picture =
                    |line: &&Line| line.last().is_none_or(|(_, o)| o.picture <= origin.before);
                let shown = written
                    .ancestry()
                    .find(first_of_picture)
                    .unwrap_or(kept)
                    .position()
                    .board()
                    .clone();
                self.read_again(
                    line,
                    &shown,
                    origin.before,
                    origin.picture,
                    !moves.is_empty(),
                );
            }
        }
        Ok(())
    }

    /// Goes on from a position, if a few legal moves lead there.
    pub fn bridge_to(&mut self, position: &Start) -> bool {
        let (written, target) = (self.written(), position.position());
        let latest = self.archive.latest();
        let origin = |together| Origin {
            before: self.beam.best().settled().0,
            picture: latest,
            together,
            ..Origin::default()
        };
        let bridge = (0..=LONGEST_BRIDGE).find_map(|plies| {
            written.ancestry().take(3).find_map(|from| {
                let moves = path(from.position(), target, plies)?;
                Some(
                    moves
                        .into_iter()
                        .fold(from.clone(), |line, legal| line.then(legal, origin(plies))),
                )
            })
        });
        bridge.map(|line| self.go_on_from(line, None)).is_some()
    }

    pub fn set_ending(&mut self, declared: Option<Ending>) {
        let mut story = self.retold(self.written());
        let (picture, shown) = self.beam.best().settled();
        (story.picture, story.shown) = (picture, shown.clone());
        story.played = declared.map(|_| story.line.clone());
        story.declared = declared;
        self.beam = Beam::new(story);
        self.take_stock();
    }

    pub fn promote_variation(&mut self, index: usize) -> Result<(), CommandError> {
        let lines = variation_lines(self.beam.best());
        let line = lines
            .get(index)
            .ok_or(CommandError::NoSuchVariation)?
            .clone();
        let played = self.written();
        self.go_on_from(line, Some(played));
        Ok(())
    }

    /// Makes a line the game, and takes the newest picture to show its end.
    fn go_on_from(&mut self, line: Line, variation: Option<Line>) {
        let mut story = self.retold(line);
        if let Some(variation) = variation {
            story.keep_variation(variation);
        }
        self.beam = Beam::new(story);
        self.take_stock();
    }

    /// Puts in the game's place a line that the pictures show as they did the old one.
    fn restate(&mut self, line: Line) {
        let best = self.beam.best();
        let mut story = self.retold(line);
        story.rivals = Arc::new(self.beam.readings().collect());
        let vouched_len = |line: &Line| {
            line.ancestry()
                .find(|l| l.last().is_some_and(|(_, o)| o.vouched))
                .map_or(0, Line::len)
        };
        let game = story.game().clone();
        let fork = vouched_len(&game);
        Arc::make_mut(&mut story.rivals).retain(|rival| {
            rival.line.shared_len(&game) + 1 != fork && !rival.line.has_same_moves(&game)
        });
        (story.picture, story.declared) = (best.settled().0, best.declared);
        if best.played.is_some() {
            story.played = Some(std::mem::replace(&mut story.line, best.line.clone()));
            story.shown = best.settled().1.clone();
        } else if firm_part(&self.beam).len() < best.line.len() {
            story.picture = story.line.last().map_or(0, |(_, origin)| origin.picture);
        }
        self.beam = Beam::new(story);
        self.take_stock();
    }

    /// A story of `line` that keeps the variations, and the doubts of the moves that still stand.
    fn retold(&self, line: Line) -> Story {
        let best = self.beam.best();
        let standing = line.shared_len(best.game());
        let mut story = Story::new(line, self.archive.latest());
        story.variations = variation_lines(best);
        for rival in self.beam.readings() {
            if rival.line.shared_len(best.game()) < standing {
                story.remember(rival);
            }
        }
        story
    }

    /// Makes a line the beginning of the game, and reads every picture after `before` again.
    ///
    /// The line's new moves belong to `picture`. They may explain it, if `may_explain`, or else the
    /// picture is taken to show their end whatever it seems to show.
    fn read_again(
        &mut self,
        line: Line,
        shown: &Board,
        before: usize,
        picture: usize,
        may_explain: bool,
    ) {
        let entered = self
            .beam
            .best()
            .declared
            .filter(|ending| ending.reason.is_entered());
        let floor = line.len();
        let overruling = Story {
            picture,
            ..self.retold(line)
        };
        let explaining = Story {
            picture: before,
            shown: shown.clone(),
            ..overruling.clone()
        };
        self.beam = Beam::new(if may_explain {
            explaining
        } else {
            overruling.clone()
        });
        (self.trouble, self.promotions) = Default::default();
        for later in self
            .archive
            .after(self.beam.best().picture)
            .collect::<Vec<_>>()
        {
            self.beam = self.beam.advanced(Reading {
                floor,
                ..self.reading(later)
            });
            if later == picture {
                self.beam.admit(overruling.clone(), costs::DOUBTFUL);
            }
            self.take_stock_at(later);
        }
        self.take_stock();
        if entered.is_some() {
            self.set_ending(entered);
        }
    }
}

/// A line and moves that a person gave.
fn vouched(line: &Line, moves: &[UciMove], origin: Origin) -> Result<Line, IllegalMove> {
    moves.iter().try_fold(line.clone(), |line, uci| {
        let legal = uci
            .to_move(line.position())
            .map_err(|_| IllegalMove(*uci))?;
        Ok(line.then(
            legal,
            Origin {
                vouched: true,
                ..origin
            },
        ))
    })
}

/// Exactly that many legal moves from one position to another's placement and turn.
fn path(from: &Chess, to: &Chess, plies: usize) -> Option<Vec<Move>> {
    let apart = differing(from.board(), to.board()).count();
    if plies == 0 {
        return (apart == 0 && from.turn() == to.turn()).then(Vec::new);
    }
    // A move alters two squares, but for castling and en passant.
    if apart > 2 * plies + 2 {
        return None;
    }
    from.legal_moves().into_iter().find_map(|legal| {
        let mut next = from.clone();
        next.play_unchecked(legal);
        let mut rest = path(&next, to, plies - 1)?;
        rest.insert(0, legal);
        Some(rest)
    })
}
