//! Tells arms from pieces in a motion sample, quickly and roughly. `hands` does it accurately in a
//! full reading.

use super::view::View;

/// The largest area of a piece with its shadow, in squares.
const MAX_PIECE_AREA: f32 = 1.5;
/// The largest area that a move changes, which is castling's.
const MAX_MOVE_AREA: f32 = 3.5;
/// Cells this far apart belong to one blob, as fingers do to their hand.
const REACH: usize = 2;

/// The `new` cells whose blob reaches in from outside the view, or continues an arm of the previous
/// frame.
pub(super) fn arm_cells(
    view: &View,
    new: &[bool],
    inside: &[bool],
    earlier: &[bool],
    moving: &[bool],
) -> Vec<bool> {
    let (width, height) = (view.width, view.height);
    let (mut open, mut arms, mut blob) = (new.to_vec(), vec![false; new.len()], Vec::new());
    for seed in 0..new.len() {
        if !std::mem::take(&mut open[seed]) {
            continue;
        }
        blob.clear();
        blob.push(seed);
        let (mut next, mut area, mut moved) = (0, 0.0, 0);
        let (mut is_at_rim, mut is_at_edge, mut was_arm) = (false, false, false);
        while let Some(&index) = blob.get(next) {
            let (x, y) = (index % width, index / width);
            (next, area) = (next + 1, area + view.areas[index]);
            is_at_rim |= x == 0 || y == 0 || x + 1 == width || y + 1 == height;
            (was_arm, moved) = (
                was_arm || earlier[index],
                moved + usize::from(moving[index]),
            );
            for row in y.saturating_sub(REACH)..height.min(y + REACH + 1) {
                for other in
                    row * width + x.saturating_sub(REACH)..row * width + width.min(x + REACH + 1)
                {
                    // In a tightly cropped picture, pieces touch its edge too.
                    is_at_edge |= !inside[other];
                    if std::mem::take(&mut open[other]) {
                        blob.push(other);
                    }
                }
            }
        }
        let moves_on = was_arm && area > MAX_MOVE_AREA && 4 * moved > blob.len();
        if is_at_rim || moves_on || (is_at_edge && area > MAX_PIECE_AREA) {
            blob.iter().for_each(|index| arms[*index] = true);
        }
    }
    arms
}
