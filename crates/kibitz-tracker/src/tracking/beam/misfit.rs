//! What a picture's disagreements with a placement amount to.

use shakmaty::{Board, ByColor};

use crate::tracking::costs;
use crate::vision::Fault;

/// How much some faults count against a placement.
///
/// Pieces do not come from nowhere. Something that looks like one, when none of its side is missing
/// elsewhere, is glare, a finger or a shadow, and counts for little.
pub(super) fn weight_of(faults: &[Fault], board: &Board, before: &Board) -> f32 {
    const SHARE_OF_AN_APPARITION: f32 = 0.3;
    let mut missing = ByColor::new_with(|side| {
        faults
            .iter()
            .filter(|fault| board.color_at(fault.square) == Some(side))
            .count()
    });
    let (mut real, mut apparent) = (0.0, 0.0);
    for fault in faults {
        let was_empty = !(board.occupied() | before.occupied()).contains(fault.square);
        match fault.seen.filter(|_| was_empty) {
            Some(side) if missing[side] == 0 => apparent += fault.weight,
            Some(side) => {
                missing[side] -= 1;
                real += fault.weight;
            }
            None => real += fault.weight,
        }
    }
    real + (SHARE_OF_AN_APPARITION * apparent).min(costs::TAKEBACK)
}
