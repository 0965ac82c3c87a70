//! A position that is being explored: nobody played it, so its main line may change too.

use super::{Annotation, AnnotationError};
use crate::{Ending, Game, Variation};

/// The `Event` of a study.
const EVENT: &str = "Analysis";

impl Game {
    /// A study of a position.
    #[doc(hidden)]
    pub fn study(start: crate::Start) -> Self {
        let mut game = Self::new(start);
        game.set_tag("Event", EVENT);
        game
    }

    #[doc(hidden)]
    pub fn is_study(&self) -> bool {
        self.tag("Event") == Some(EVENT) && self.tag("Result").is_none()
    }

    /// Like [`Self::annotate`], but the main line is only the first of the variations.
    #[doc(hidden)]
    pub fn explore(&mut self, annotation: &Annotation) -> Result<(), AnnotationError> {
        let mut loose = self.clone();
        loose.variations = vec![Variation {
            after: 0,
            plies: std::mem::take(&mut loose.plies),
            variations: std::mem::take(&mut loose.variations),
        }];
        loose.annotate(annotation)?;
        if !loose.variations.is_empty() {
            let main = loose.variations.remove(0);
            loose.plies = main.plies;
            loose.variations.extend(main.variations);
        }
        loose.ending = Ending::by_the_laws(&loose.positions());
        *self = loose;
        Ok(())
    }
}
