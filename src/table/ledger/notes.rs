//! Keeping people's notes on the games that the trackers write.

use super::Ledger;
use crate::game::{Annotation, Overlay};
use crate::tracking::{CommandError, Correction};

impl Ledger {
    pub fn annotate(&mut self, game: usize, annotation: &Annotation) -> Result<(), String> {
        let entry = self.entries.get_mut(game.wrapping_sub(1));
        let entry = entry.ok_or_else(|| CommandError::NoSuchGame(game).to_string())?;
        let notes = entry.notes.get_or_insert_with(|| Overlay::new(&entry.read));
        (notes.annotate(annotation)).map_err(|error| error.to_string())?;
        entry.follow(&entry.read.clone());
        Ok(())
    }

    /// A correction in the tracker's terms, which knows only the variations that it has seen.
    pub fn as_tracked(&self, game: usize, correction: &Correction) -> Vec<Correction> {
        let entry = self.entries.get(game.wrapping_sub(1));
        let (Some(entry), &Correction::PromoteVariation(index)) = (entry, correction) else {
            return vec![correction.clone()];
        };
        let Some(shown) = entry.game.variations.get(index) else {
            return vec![Correction::PromoteVariation(usize::MAX)];
        };
        let seen = (entry.read.variations.iter())
            .position(|seen| seen.after == shown.after && seen.moves() == shown.moves());
        match seen {
            Some(index) => vec![Correction::PromoteVariation(index)],
            None => (shown.after..entry.game.plies.len())
                .map(|_| Correction::TakeBack)
                .chain(shown.moves().into_iter().map(Correction::Play))
                .collect(),
        }
    }
}
