//! Carrying out a person's corrections, and reading the later pictures again.

use std::sync::Arc;

use kibitz_game::{Ending, IllegalMove, Start};
use shakmaty::uci::UciMove;
use shakmaty::{Board, Chess, Move, Position};

use super::CommandError;
use super::follower::Follower;
use crate::decoder::{Activity, DOUBTFUL, Hypothesis, Limits, Line, Origin};
use crate::placement::differing;

/// The most moves that are made up to reach a position that a person has set.
const MAX_BRIDGE: usize = 4;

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
        self.go_on_with(self.revised(line));
        Ok(())
    }

    pub fn set_moves(&mut self, moves: &[UciMove]) -> Result<(), CommandError> {
        let written = self.written();
        let old = written.ucis_after(0);
        let kept = old.iter().zip(moves).take_while(|(a, b)| a == b).count();
        let origin = Origin {
            before: self.beam.best().settled.0,
            picture: self.archive.latest(),
            at: self.archive.get(self.archive.latest()).and_then(|it| it.at),
            ..Origin::default()
        };
        let line = vouched(written.cut(kept), &moves[kept..], origin)?;
        self.restored.truncate(kept);
        self.go_on_with(self.revised(line));
        Ok(())
    }

    /// Adds moves at the end. Pictures that made no sense may do so after them.
    pub fn append(&mut self, moves: &[UciMove]) -> Result<(), CommandError> {
        let (written, best) = (self.written(), self.beam.best());
        let last_read = written.last().map_or(0, |(_, origin)| origin.picture);
        let before = if written.len() == best.game().len() {
            best.settled.0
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
        // The pictures after a gap belong to the next part.
        if picture == before || best.played.is_some() || self.gap.is_some() {
            self.go_on_with(self.revised(line));
        } else {
            self.read_again(line, written.position().board(), before, picture, None);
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
        let (kept, (old_move, origin)) = old
            .parent()
            .zip(old.last())
            .filter(|_| old.len() == ply)
            .ok_or(CommandError::NoSuchPly)?;
        let line = vouched(kept, moves, origin)?;
        if replaces && self.choose_setup(ply, moves) {
            return Ok(());
        }
        let later = written.after(if replaces { ply } else { ply - 1 });
        let carried = later
            .iter()
            .try_fold(line.clone(), |line, (legal, origin)| {
                let legal = written.uci(*legal).to_move(line.position()).ok()?;
                Some(line.then(legal, *origin))
            });

        // A confirmation or another promoted piece changes nothing that the later pictures show.
        let squares = |uci: UciMove| (uci.from(), uci.to());
        let is_cosmetic =
            replaces && matches!(moves, [new] if squares(*new) == squares(written.uci(old_move)));
        // What a person has said of later moves stands too, as long as it is still legal.
        let last_vouched = carried.as_ref().map(Line::vouched_part);
        let line = last_vouched
            .filter(|longer| longer.len() > line.len())
            .cloned()
            .unwrap_or(line);
        let origin = line
            .last()
            .map(|last| last.1)
            .filter(|last| last.picture > origin.picture)
            .unwrap_or(origin);
        let has_evidence = self.archive.get(origin.before).is_some();
        match carried {
            Some(carried) if is_cosmetic => self.restate(carried),
            Some(carried) if !has_evidence => {
                self.restate(carried);
                self.go_on_with(Hypothesis {
                    loss: None,
                    ..self.beam.best().clone()
                });
            }
            None if !has_evidence => self.go_on_with(self.revised(line)),
            _ => {
                let is_earlier = |line: &&Line| {
                    line.last()
                        .is_none_or(|(_, it)| it.picture <= origin.before)
                };
                let shown = written
                    .ancestry()
                    .find(is_earlier)
                    .unwrap_or(kept)
                    .position()
                    .board();
                let denied = moves.is_empty().then_some(old_move);
                self.read_again(line, shown, origin.before, origin.picture, denied);
            }
        }
        Ok(())
    }

    /// Goes over to the setup in which a doubted ply is this move, if there is one.
    fn choose_setup(&mut self, ply: usize, moves: &[UciMove]) -> bool {
        let best = self.beam.best();
        let is_doubted = self.game().plies[ply - 1]
            .doubt
            .as_ref()
            .is_some_and(|doubt| doubt.readings.iter().any(|it| it == moves));
        let chosen = self
            .beam
            .setups()
            .iter()
            .filter(|it| is_doubted && !it.is(&best.setup))
            .find_map(|setup| {
                let line = setup.replay(best.game(), &best.setup)?;
                let (own, (legal, origin)) =
                    (best.game().cut(ply).last()?.0, line.cut(ply).last()?);
                let first = line.cut(ply - 1).then(
                    legal,
                    Origin {
                        vouched: true,
                        ..origin
                    },
                );
                let line = line
                    .after(ply)
                    .into_iter()
                    .fold(first, |line, (legal, origin)| line.then(legal, origin));
                (legal != own && moves == [line.uci(legal)])
                    .then(|| Hypothesis::new(setup, line, best.settled.0))
            });
        let declared = best.declared;
        chosen.is_some_and(|chosen| {
            let played = declared.map(|_| chosen.line.clone());
            self.go_on_with(Hypothesis {
                declared,
                played,
                ..chosen
            });
            true
        })
    }

    /// Goes on from a position, if a few legal moves lead there.
    pub fn bridge_to(&mut self, position: &Start) -> bool {
        let (written, target) = (self.written(), position.position());
        let origin = |together| Origin {
            before: self.beam.best().settled.0,
            picture: self.archive.latest(),
            together,
            ..Origin::default()
        };
        let bridge = (0..=MAX_BRIDGE).find_map(|plies| {
            written.ancestry().take(3).find_map(|from| {
                let moves = path(from.position(), target, plies)?.into_iter();
                Some(moves.fold(from.clone(), |line, legal| line.then(legal, origin(plies))))
            })
        });
        bridge
            .map(|line| self.go_on_with(self.revised(line)))
            .is_some()
    }

    /// Gives the game a result, or takes it away. The board is followed behind a result, so the moves
    /// that were made meanwhile come back with that.
    pub fn set_ending(&mut self, ending: Option<Ending>) {
        let mut next = self.beam.best().clone();
        next.alternatives = Arc::new(self.beam.alternatives().collect());
        next.declared = ending;
        match ending {
            Some(_) => next.played = Some(self.written()),
            None => next.resume_game(),
        }
        if let Activity::OffRules(excursion) = &mut next.activity
            && next.played.is_none()
        {
            Arc::make_mut(excursion).is_after_game = false;
        }
        self.go_on_with(next);
    }

    pub fn promote_variation(&mut self, index: usize) -> Result<(), CommandError> {
        let lines = self.beam.best().all_variations();
        let mut next = self.revised(
            lines
                .get(index)
                .ok_or(CommandError::NoSuchVariation)?
                .clone(),
        );
        next.keep_variation(self.written());
        self.go_on_with(next);
        Ok(())
    }

    fn go_on_with(&mut self, hypothesis: Hypothesis) {
        self.beam.reset(hypothesis);
        self.sync_with_beam();
    }

    /// Puts in the game's place a line that the pictures show as they did the old one.
    fn restate(&mut self, line: Line) {
        let (best, fork) = (self.beam.best(), line.vouched_part().len());
        let mut next = best.clone();
        let others = self
            .beam
            .alternatives()
            .filter(|it| it.line.shared_len(&line) + 1 != fork && !it.line.has_same_moves(&line));
        next.alternatives = Arc::new(others.collect());
        if best.played.is_some() {
            next.played = Some(line);
        } else if line.len() == best.line.len() {
            next.line = line;
        } else {
            // The moves that were not yet shown are read again from the next picture.
            let picture = line.last().map_or(0, |(_, origin)| origin.picture);
            let picture = if self.archive.get(picture).is_some() {
                picture
            } else {
                best.picture
            };
            next = Hypothesis {
                alternatives: next.alternatives,
                variations: next.variations,
                ..Hypothesis::new(&best.setup, line, picture)
            };
        }
        self.go_on_with(next);
    }

    /// The hypothesis that the newest picture shows the end of `line`. It keeps the variations, and
    /// the doubts of the moves that still stand.
    fn revised(&self, line: Line) -> Hypothesis {
        let best = self.beam.best();
        let standing = line.shared_len(best.game());
        let mut next = Hypothesis::new(&best.setup, line, self.archive.latest());
        next.variations = best.all_variations();
        for alternative in self
            .beam
            .alternatives()
            .filter(|it| it.line.shared_len(best.game()) < standing)
        {
            next.remember(alternative);
        }
        next
    }

    /// Makes a line the beginning of the game, and reads every picture after `before` again.
    ///
    /// The line's new moves belong to `picture`. They may explain it, or else the picture is taken to
    /// show their end whatever it seems to show. It always is if a move was `denied`.
    fn read_again(
        &mut self,
        line: Line,
        shown: &Board,
        before: usize,
        picture: usize,
        denied: Option<Move>,
    ) {
        let entered = self
            .beam
            .best()
            .declared
            .filter(|ending| ending.reason.is_entered());
        let limits = Limits {
            floor: line.len(),
            denied,
        };
        self.restored.truncate(line.len());
        let mut overruling = self.revised(line);
        let mut explaining = overruling.clone();
        overruling.anchor(picture, overruling.board.clone());
        explaining.anchor(before, shown.clone());
        self.beam.reset(if denied.is_some() {
            overruling.clone()
        } else {
            explaining
        });
        self.promotions = Default::default();
        for later in self
            .archive
            .after(self.beam.best().picture)
            .collect::<Vec<_>>()
        {
            self.read(later, limits);
            if later == picture {
                self.beam.admit(overruling.clone(), DOUBTFUL);
            }
        }
        self.sync_with_beam();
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
                is_held: false,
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
