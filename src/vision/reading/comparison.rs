//! What each cell of a picture says for or against a piece having come or gone.

use std::sync::Arc;

use shakmaty::Board;

use super::evidence::{Difference, Evidence, STEPS_AN_ODD};
use super::plane::{Colour, Mean, lane_sum};

use super::silhouettes::{Cover, Silhouettes};
use super::view::{GROUNDS, Ground};

/// The score of a square's area of cells that each give odds of e to 1. Cells err together, since
/// outlines are rough, so a piece counts as a few observations however many pixels it has.
const WORTH_OF_A_SQUARE: f32 = 20.0;
/// What a cell off the board counts for: anything may stand or move there.
const OFF_BOARD: f32 = 0.4;
/// What the colour of an unchanged cell counts for in choosing among lines. It is no news, and a
/// piece that is hard to see would otherwise be argued away picture by picture.
const OLD_NEWS: f32 = 0.05;
/// What it counts for in judging a move.
const STILL_TRUE: f32 = 0.6;

/// One side's scores at each cell, for a cell that is wholly covered.
pub(super) struct Scores {
    /// For a piece that stood here in the earlier picture.
    pub stood: Vec<f32>,
    /// On top of that, for one that has come.
    pub came: Vec<f32>,
    /// On top of that, for one that has gone.
    pub went: Vec<f32>,
}

/// A picture, set against an earlier one or taken alone.
pub(crate) struct Comparison {
    pub(super) silhouettes: Arc<Silhouettes>,
    pub(super) sides: [Scores; 2],
    /// How surely each cell has changed; empty for a picture taken alone.
    pub(super) changes: Vec<f32>,
}

impl Comparison {
    /// Judges by colour alone.
    pub fn alone(now: &Evidence) -> Self {
        Self {
            silhouettes: now.silhouettes.clone(),
            sides: [0, 1].map(|side| scores(now, None, side, |_| None)),
            changes: Vec::new(),
        }
    }

    /// Judges by colour and by change since `before`, which showed about `placement`.
    pub fn since(before: &Evidence, now: &Evidence, placement: &Board) -> Self {
        let view = now.view();
        let difference = now.difference_from(before);
        let cover = now.silhouettes.cover(placement);
        let kind = |index: usize| match view.cells[index].ground {
            _ if !cover.is_bare(index) => 0,
            Ground::Off => 1,
            _ => 2,
        };
        // Most pieces have not moved, so what changes anyway shows how far change can be trusted:
        // fully on a tripod, hardly at all on the pieces of a hand-held picture.
        let mut restless = [Mean::default(); 3];
        for index in (0..view.len()).filter(|&index| difference.usable[index]) {
            restless[kind(index)].add(difference.changes[index], view.cells[index].area);
        }
        let restless = restless.map(|mean| mean.with_prior(0.0, 2.0).clamp(0.03, 0.9));
        let sides = [0, 1].map(|side| {
            let odds = contrasts(now, &difference, &cover, side)
                .map(|contrast| restless.map(|anyway| change_odds(contrast, anyway)));
            scores(now, Some(before), side, |index| {
                let odds = odds[view.cells[index].ground as usize][kind(index)];
                // What glare hid is news once the glare has gone.
                let is_unveiled = before.glare.covers(index) && !now.glare.covers(index);
                (difference.usable[index] && !is_unveiled)
                    .then_some((difference.changes[index], odds))
            })
        });
        Self {
            silhouettes: now.silhouettes.clone(),
            sides,
            changes: difference.changes,
        }
    }

    /// How well what a placement covers fits, if nothing has moved.
    pub(super) fn fit_of_cover(&self, cover: &Cover) -> f32 {
        ([&cover.white, &cover.black].into_iter().zip(&self.sides))
            .map(|(cover, scores)| lane_sum(cover.len(), |i| cover[i] * scores.stood[i]))
            .sum()
    }
}

/// One side's scores. `change` gives how surely a cell has changed, and its [`change_odds`].
fn scores(
    now: &Evidence,
    before: Option<&Evidence>,
    side: usize,
    change: impl Fn(usize) -> Option<(f32, (f32, f32))>,
) -> Scores {
    // The odds of an outline here, which the piece fills only in part.
    let outlines = now.fill[side].map(|fill| -> [f32; 256] {
        std::array::from_fn(|steps| {
            (fill * (f32::from(steps as u8 as i8) / STEPS_AN_ODD).exp() + 1.0 - fill).ln()
        })
    });
    let cells = &now.view().cells;
    let [mut stood, mut came, mut went] = [(); 3].map(|()| vec![0.0; cells.len()]);
    for (index, cell) in cells.iter().enumerate() {
        let steps = now.odds[index][side];
        let outline = outlines[cell.ground as usize][usize::from(steps as u8)];
        let change = change(index);
        // Glare that has not changed makes no cell change.
        let is_steady = before.is_some_and(|before| before.glare.covers(index));
        let clarity = match change {
            Some((changed, _)) if is_steady => now.glare.worth(index).max(changed),
            _ => now.glare.worth(index),
        };
        let (standing, colour, altered) = match change {
            None => (outline, outline, 0.0),
            Some((changed, (if_changed, if_not))) => {
                let mix = |fresh: f32, stale: f32| stale + (fresh - stale) * changed;
                let piece = f32::from(steps) / STEPS_AN_ODD;
                (
                    mix(outline, OLD_NEWS * outline),
                    mix(0.5 * (piece + outline), STILL_TRUE * outline),
                    mix(if_changed, if_not),
                )
            }
        };
        let trust = if cell.ground == Ground::Off {
            OFF_BOARD
        } else {
            1.0
        };
        let weight = WORTH_OF_A_SQUARE * cell.area * trust * clarity;
        stood[index] = weight * standing;
        came[index] = weight * (altered + colour);
        went[index] = weight * (altered - colour);
    }
    Scores { stood, came, went }
}

/// For each ground, the share of a side's outlines that would stand out from it above this pair of
/// pictures' noise. Black on black hardly does, so there no change proves nothing.
fn contrasts(
    now: &Evidence,
    difference: &Difference,
    cover: &Cover,
    side: usize,
) -> [f32; GROUNDS] {
    let mut contrasts = [Mean::default(); 3];
    for index in (0..difference.usable.len()).step_by(3) {
        let is_piece =
            cover.sides(index)[side] > 0.7 && now.odds[index][side] > -(STEPS_AN_ODD as i8);
        if is_piece && difference.usable[index] {
            for (contrast, ground) in contrasts.iter_mut().zip(now.grounds) {
                contrast.add(
                    difference
                        .noise
                        .tells_apart(difference.colours[index], ground, Colour::ZERO),
                    1.0,
                );
            }
        }
    }
    let [even, odd, beside] = contrasts.map(|contrast| contrast.with_prior(0.5, 5.0));
    let contrasts = [even, odd, (even + odd) / 2.0, beside];
    std::array::from_fn(|ground| contrasts[ground] * now.fill[side][ground])
}

/// The log odds that a piece came or went, from a cell that changed and from one that did not.
fn change_odds(contrast: f32, anyway: f32) -> (f32, f32) {
    let with_move = anyway + (1.0 - anyway) * 0.8 * contrast;
    // A shadow changes cells too, and only their colour tells it from a piece.
    (
        0.5 * (with_move / anyway).ln(),
        ((1.0 - with_move) / (1.0 - anyway)).ln(),
    )
}
