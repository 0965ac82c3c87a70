//! Keeping people's notes on the games that the trackers write.

use std::sync::Arc;

use super::GameStore;
use crate::table::Refusal;
use kibitz_game::{Annotation, Overlay};
use kibitz_tracker::tracking::{CommandError, Correction};

impl GameStore {
    pub fn annotate(&mut self, game: usize, annotation: &Annotation) -> Result<(), Refusal> {
        let entry = self.entry_mut(game);
        let entry = entry.ok_or(CommandError::NoSuchGame(game))?;
        let notes = entry.notes.get_or_insert_with(|| Overlay::new(&entry.read));
        notes.annotate(annotation)?;
        // Not from what the tracker reads: a game that was reopened stays as it was saved.
        let game = Arc::make_mut(&mut entry.game);
        game.comments.clone_from(&entry.read.comments);
        for ply in &mut game.plies {
            (ply.glyphs, ply.comments_before, ply.comments) = Default::default();
        }
        entry.opening.note_in(game);
        game.variations.clone_from(&entry.read.variations);
        notes.lay_over(game);
        entry.saving.is_stale = true;
        Ok(())
    }

    /// Translates a correction for the tracker, which knows only the variations that it has seen.
    /// Any other is promoted by taking moves back and playing it; the old moves become a variation.
    pub fn to_tracker_steps(
        &self,
        game: usize,
        correction: &Correction,
    ) -> (Vec<Correction>, Option<Annotation>) {
        let entry = self.index_of(game).map(|index| &self.entries[index]);
        let (Some(entry), &Correction::PromoteVariation(index)) = (entry, correction) else {
            return (vec![correction.clone()], None);
        };
        let Some(shown) = entry.game.variations.get(index) else {
            return (vec![Correction::PromoteVariation(usize::MAX)], None);
        };
        let seen = entry
            .read
            .variations
            .iter()
            .position(|seen| seen.after == shown.after && seen.moves() == shown.moves());
        if let Some(index) = seen {
            return (vec![Correction::PromoteVariation(index)], None);
        }
        let played: Vec<_> = entry.game.plies.iter().map(|ply| ply.uci).collect();
        let steps = (shown.after..played.len()).map(|_| Correction::TakeBack);
        let steps = steps.chain(shown.moves().into_iter().map(Correction::Play));
        (steps.collect(), Some(Annotation::AddLine(played)))
    }
}
