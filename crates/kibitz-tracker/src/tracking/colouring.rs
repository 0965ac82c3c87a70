//! Which colour ranges, if any, give one game's masks.

use std::sync::Arc;

use super::TrackerOptions;
use super::follower::Follower;
use crate::vision::{ColourRange, Evidence, MaskMode, NotColoured, Palette};

#[derive(Default)]
pub(super) struct Colouring {
    /// The ranges that the game's own pieces gave, once colour mode has asked for them.
    found: Option<Result<[ColourRange; 2], NotColoured>>,
    /// `None` outside colour mode.
    palette: Option<Result<Palette, NotColoured>>,
}

impl Colouring {
    /// Gives a picture colour mode's masks, if that is in use.
    pub fn apply(&self, evidence: &mut Evidence) {
        if let Some(Ok(palette)) = &self.palette {
            evidence.paint(palette);
        }
    }

    pub fn ranges(&self) -> Option<Result<[ColourRange; 2], NotColoured>> {
        self.palette.map(|palette| palette.map(|p| p.ranges))
    }
}

impl Follower {
    /// Reads the pictures from now on with the masks that the options ask for.
    pub fn use_masks(&mut self, options: &TrackerOptions) {
        let best = self.beam.best();
        let (colouring, orientation) = (&mut self.colouring, best.setup.orientation);
        let Some(stored) = self.archive.get_mut(best.picture) else {
            return;
        };
        let palette = (options.masks == MaskMode::Colour).then(|| {
            let find = || stored.evidence.find_ranges(&orientation.board(&best.shown));
            options
                .colours
                .or(*colouring.found.get_or_insert_with(find))
        });
        if palette != colouring.palette {
            colouring.palette = palette;
            // The next picture is set against this one, so the two need the same ranges.
            colouring.apply(&mut stored.evidence);
            self.masks = Arc::new(stored.evidence.masks(orientation));
        }
    }
}
