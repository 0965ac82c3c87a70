//! What each cell of a picture says for or against a piece having come or gone.

use std::sync::Arc;

use shakmaty::Board;

use super::evidence::{Evidence, STEPS_AN_ODD};
use super::plane::{Mean, lane_sum};

use super::silhouettes::{Cover, Silhouettes};
use super::view::Ground;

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
#[derive(Default)]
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
        Self::new(now, Vec::new(), |_| None)
    }

    /// Judges by colour and by change since `before`, which showed about `placement`.
    pub fn since(before: &Evidence, now: &Evidence, placement: &Board) -> Self {
        let view = now.view();
        let (changes, usable) = now.changes_since(before);

        // Most pieces have not moved, so what changes anyway shows how far change can be trusted:
        // fully on a tripod, hardly at all on the pieces of a hand-held picture.
        let cover = now.silhouettes.cover(placement);
        let mut restless = [Mean::default(); 3];
        let kind = |index: usize| match view.cells[index].ground {
            _ if !cover.is_bare(index) => 0,
            Ground::Off => 1,
            _ => 2,
        };
        for index in (0..view.len()).filter(|&index| usable[index]) {
            restless[kind(index)].add(changes[index], view.cells[index].area);
        }
        let restless = restless.map(|mean| mean.with_prior(0.0, 2.0).clamp(0.03, 0.9));
        let changed = changes.clone();
        Self::new(now, changes, |index| {
            usable[index].then(|| (changed[index], restless[kind(index)]))
        })
    }

    /// `change` gives how surely a cell has changed and how often such a cell changes anyway.
    fn new(
        now: &Evidence,
        changes: Vec<f32>,
        change: impl Fn(usize) -> Option<(f32, f32)>,
    ) -> Self {
        let view = now.view();
        let sides = [0, 1].map(|side| {
            // The odds of an outline here, which the piece fills only in part.
            let outlines = now.fill[side].map(|fill| -> [f32; 256] {
                std::array::from_fn(|steps| {
                    let odds = f32::from(steps as u8 as i8) / STEPS_AN_ODD;
                    (fill * odds.exp() + 1.0 - fill).ln()
                })
            });
            let mut scores = Scores::default();
            let mut last = (f32::NAN, f32::NAN, (0.0, 0.0));
            for (index, cell) in view.cells.iter().enumerate() {
                let steps = now.odds[index][side];
                let outline = outlines[cell.ground as usize][usize::from(steps as u8)];
                let (stood, colour, altered) = match change(index) {
                    None => (outline, outline, 0.0),
                    Some((changed, anyway)) => {
                        let fill = now.fill[side][cell.ground as usize];
                        if (last.0, last.1) != (fill, anyway) {
                            last = (fill, anyway, change_odds(fill, anyway));
                        }
                        let (if_changed, if_not) = last.2;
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
                let weight = WORTH_OF_A_SQUARE * cell.area * trust;
                scores.stood.push(weight * stood);
                scores.came.push(weight * (altered + colour));
                scores.went.push(weight * (altered - colour));
            }
            scores
        });
        Self {
            silhouettes: now.silhouettes.clone(),
            sides,
            changes,
        }
    }

    /// How well what a placement covers fits, if nothing has moved.
pub(super) fn fit_of_cover(&self, cover: &Cover) -> f32 {
        ([&cover.white, &cover.black].into_iter().zip(&self.sides))
            .map(|(cover, scores)| lane_sum(cover.len(), |i| cover[i] * scores.stood[i]))
            .sum()
    }
}

/// The log odds that a piece came or went, from a cell that changed and from one that did not.
fn change_odds(fill: f32, anyway: f32) -> (f32, f32) {
    let with_move = anyway + (1.0 - anyway) * 0.8 * fill;
    // A shadow changes cells too, and only their colour tells it from a piece.
    (
        0.5 * (with_move / anyway).ln(),
        ((1.0 - with_move) / (1.0 - anyway)).ln(),
    )
}
