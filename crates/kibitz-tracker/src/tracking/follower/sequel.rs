//! Play that goes on where a game's own record cannot, from a position that is known.

use super::Follower;
use crate::decoder::{Beam, Hypothesis, STRAINED, Setup};
use kibitz_capture::Frame;

/// The plies after an illegal move, or after a return to the start, that begin a record of their own.
const PLIES_OF_A_SEQUEL: usize = 2;

impl Follower {
    /// The game that has begun on the board with no picture of its start: the one that goes on after
    /// an illegal move, or after the pieces went back to their first squares. It ends this one.
    pub fn sequel(&mut self, frame: &Frame, is_last_frame: bool) -> Option<Self> {
        // A joined game's pieces are not sure enough to go on from.
        let best = Some(self.beam.best()).filter(|_| !self.is_joined())?;
        let line = match best.excursion() {
            Some(excursion) => excursion
                .resumed
                .as_ref()
                .filter(|_| !excursion.is_after_game)?,
            None => Some(&best.line).filter(|_| best.has_restarted && best.is_at_rest())?,
        };
        let is_contested = self.beam.hypotheses().iter().any(|other| {
            other.cost < STRAINED
                && (other.excursion().is_some(), other.has_restarted)
                    != (best.excursion().is_some(), best.has_restarted)
        });
        // A shadow can pass for two plies in one picture.
        let mut pictures = line.certain_part().after(0);
        pictures.dedup_by_key(|(_, origin)| origin.picture);
        let is_due = if is_last_frame {
            line.len() > usize::from(best.has_restarted)
        } else {
            pictures.len() >= PLIES_OF_A_SEQUEL && !is_contested
        };
        let latest = &self.archive.get(best.picture).filter(|_| is_due)?.evidence;
        let setup = Setup {
            orientation: best.setup.orientation,
            ..Setup::plain(line.cut(0).position())
        };
        let mut first = Hypothesis::new(&setup, line.clone(), best.picture);
        first.anchor(best.picture, best.shown.clone());
        let since = line
            .cut(1)
            .last()
            .map_or(best.picture, |(_, origin)| origin.picture);
        let archive = self.archive.since(self.archive.previous(since));
        let mut sequel = Self::with(
            self.observer.clone(),
            archive,
            Beam::new(first, [setup]),
            latest,
            frame,
        );
        sequel.add_thumbnail(frame);
        if let Some(reason) = best.excursion().map(|it| it.reason()) {
            self.beam.note_loss(&reason);
        }
        self.is_succeeded = true;
        Some(sequel)
    }
}
