//! Each cell's evidence for or against a piece having arrived or left.

use std::sync::Arc;

use shakmaty::Board;

use super::cell::{GROUNDS, Ground, Grounds};
use super::colour_planes::Block;
use super::evidence::{Difference, Evidence, LOG_ODDS_SCALE};
use super::plane::{LogColour, Means};
use super::silhouettes::{Cover, Silhouettes};
use crate::vision::lanes::*;

/// The score of one square's area of cells with log odds of 1. Neighbouring cells have correlated
/// errors, so a piece counts as a few observations however many pixels it has.
const SCORE_PER_SQUARE: f32 = 20.0;
/// The weight of a cell off the board, where anything may stand or move.
const OFF_BOARD_WEIGHT: f32 = 0.4;
/// The weight of an unchanged cell's colour when lines are compared. It repeats old evidence, which
/// would otherwise add up against a piece that is hard to see.
const UNCHANGED_CELL_WEIGHT: f32 = 0.05;
/// The same weight when one move is scored.
const UNCHANGED_CELL_WEIGHT_IN_MOVE: f32 = 0.6;

/// One side's scores at each cell, for a cell that is wholly covered.
pub(super) struct CellScores {
    /// For a piece that stood here in the earlier picture.
    pub stood: Vec<f32>,
    /// Added to that for a piece that has arrived.
    pub arrived: Vec<f32>,
    /// Added to that for a piece that has left.
    pub departed: Vec<f32>,
}

/// A picture's cell scores, relative to an earlier picture or on its own.
pub(crate) struct Comparison {
    pub(super) silhouettes: Arc<Silhouettes>,
    pub(super) sides: [CellScores; 2],
    /// The confidence that each cell has changed. Empty if there is no earlier picture.
    pub(super) changes: Vec<f32>,
}

impl Comparison {
    /// Scores by colour alone.
    pub fn alone(now: &Evidence) -> Self {
        Self {
            silhouettes: now.silhouettes.clone(),
            sides: [0, 1].map(|side| scores(now, None, side)),
            changes: Vec::new(),
        }
    }

    /// Scores by colour and by change since `before`, which showed roughly `placement`.
    pub fn since(before: &Evidence, now: &Evidence, placement: &Board) -> Self {
        let difference = now.difference_from(before);
        let cover = now.silhouettes.cover(placement);
        let [on_pieces, beside, on_board] = background_change_rates(now, &difference, &cover);
        let sides = [0, 1].map(|side| {
            let contrasts = contrasts(now, &difference, &cover, side);
            let bare = [on_board, on_board, on_board, beside];
            let earlier = Earlier {
                evidence: before,
                difference: &difference,
                cover: &cover,
                where_bare: ChangeOdds::new(contrasts, bare),
                where_covered: ChangeOdds::new(contrasts, [on_pieces; GROUNDS]),
            };
            scores(now, Some(&earlier), side)
        });
        Self {
            silhouettes: now.silhouettes.clone(),
            sides,
            changes: difference.changes,
        }
    }

    /// The score of a placement's cover, assuming that nothing has moved.
    pub(super) fn fit_of_cover(&self, cover: &Cover) -> f32 {
        vectorised!(|simd| {
            let mut sum = splat(simd, 0.0);
            for at in blocks(cover.white.len()) {
                sum += load(simd, &cover.white, at) * load(simd, &self.sides[0].stood, at)
                    + load(simd, &cover.black, at) * load(simd, &self.sides[1].stood, at);
            }
            sum.reduce_sum()
        })
    }
}

/// What an earlier picture adds to one side's scores.
struct Earlier<'a> {
    evidence: &'a Evidence,
    difference: &'a Difference,
    /// What the pieces covered in it.
    cover: &'a Cover,
    where_bare: ChangeOdds,
    where_covered: ChangeOdds,
}

/// For each ground, the log odds that a piece came or went.
struct ChangeOdds {
    if_changed: [f32; GROUNDS],
    if_not: [f32; GROUNDS],
}

impl ChangeOdds {
    /// From the share of cells that a piece would change, and the share that changes anyway.
    fn new(contrasts: [f32; GROUNDS], anyway: [f32; GROUNDS]) -> Self {
        let with_move =
            |ground: usize| anyway[ground] + (1.0 - anyway[ground]) * 0.8 * contrasts[ground];
        Self {
            // A shadow changes cells too, and only their colour tells it from a piece.
            if_changed: std::array::from_fn(|ground| {
                0.5 * (with_move(ground) / anyway[ground]).ln()
            }),
            if_not: std::array::from_fn(|ground| {
                ((1.0 - with_move(ground)) / (1.0 - anyway[ground])).ln()
            }),
        }
    }

    #[inline(always)]
    fn at<S: Simd>(&self, grounds: Grounds<S>, changed: f32x8<S>) -> f32x8<S> {
        lerp(
            grounds.choose(self.if_not),
            grounds.choose(self.if_changed),
            changed,
        )
    }
}

fn scores(now: &Evidence, earlier: Option<&Earlier>, side: usize) -> CellScores {
    let view = now.view();
    let [mut stood, mut arrived, mut departed] = [(); 3].map(|()| vec![0.0; view.len()]);
    let worths = [1.0, 1.0, 1.0, OFF_BOARD_WEIGHT].map(|trust| SCORE_PER_SQUARE * trust);
    vectorised!(|simd| for at in blocks(view.len()) {
        let grounds = view.grounds_at(simd, at);
        let piece = load_quantised(simd, &now.odds[side], at) * LOG_ODDS_SCALE.recip();
        // The odds of an outline here, which the piece fills only in part.
        let fill = grounds.choose(now.fill[side]);
        let outline = ln(fill * (exp(piece) - 1.0) + 1.0);
        let (mut clarity, is_in_glare) = now.glare.at(simd, view, at);
        let (mut standing, mut colour, mut altered) = (outline, outline, splat(simd, 0.0));
        if let Some(earlier) = earlier {
            let was_in_glare = earlier.evidence.glare.at(simd, view, at).1;
            // A cell that was in glare is new evidence once the glare has gone.
            let compares =
                load_flags(simd, &earlier.difference.usable, at) & (is_in_glare | !was_in_glare);
            let changed = load(simd, &earlier.difference.changes, at);
            // Glare that has not changed makes no cell change.
            clarity = clarity.max(only(compares & was_in_glare, changed));
            standing = compares.select(
                lerp(outline * UNCHANGED_CELL_WEIGHT, outline, changed),
                outline,
            );
            colour = compares.select(
                lerp(
                    outline * UNCHANGED_CELL_WEIGHT_IN_MOVE,
                    (piece + outline) * 0.5,
                    changed,
                ),
                outline,
            );
            let odds = earlier.cover.are_bare(simd, at).select(
                earlier.where_bare.at(grounds, changed),
                earlier.where_covered.at(grounds, changed),
            );
            altered = only(compares, odds);
        }
        let weight = grounds.choose(worths) * load(simd, &view.areas, at) * clarity;
        store(weight * standing, &mut stood, at);
        store(weight * (altered + colour), &mut arrived, at);
        store(weight * (altered - colour), &mut departed, at);
    });
    CellScores {
        stood,
        arrived,
        departed,
    }
}

/// The share of cells that have changed on the pieces, beside the board, and on the empty squares.
///
/// Most pieces have not moved, so this shows how far change can be trusted: fully on a tripod, and
/// hardly at all on the pieces in a hand-held picture.
fn background_change_rates(now: &Evidence, difference: &Difference, cover: &Cover) -> [f32; 3] {
    let view = now.view();
    let means = vectorised!(|simd| {
        let mut means = [Means::new(simd); 3];
        for at in blocks(view.len()) {
            let areas = only(
                load_flags(simd, &difference.usable, at),
                load(simd, &view.areas, at),
            );
            let (is_bare, is_off) = (
                cover.are_bare(simd, at),
                view.grounds_at(simd, at).are(Ground::Off),
            );
            for (mean, kind) in
                means
                    .iter_mut()
                    .zip([!is_bare, is_bare & is_off, is_bare & !is_off])
            {
                mean.add(load(simd, &difference.changes, at), only(kind, areas));
            }
        }
        [means[0].total(), means[1].total(), means[2].total()]
    });
    means.map(|mean| mean.with_prior(0.0, 2.0).clamp(0.03, 0.9))
}

/// For each ground, the share of a side's outlines that would differ from it by more than the
/// noise. It is low for black on black, where a lack of change then proves nothing.
fn contrasts(
    now: &Evidence,
    difference: &Difference,
    cover: &Cover,
    side: usize,
) -> [f32; GROUNDS] {
    let shares = [&cover.white, &cover.black][side];
    let means = vectorised!(|simd| {
        let mut means = [Means::new(simd); 3];
        let flat = Block::splat(simd, LogColour::ZERO);
        for at in blocks(shares.len()) {
            let is_covered = load(simd, shares, at).simd_gt(0.7);
            if is_covered.all_false() {
                continue;
            }
            let is_piece = is_covered
                & load_quantised(simd, &now.odds[side], at).simd_gt(-LOG_ODDS_SCALE)
                & load_flags(simd, &difference.usable, at);
            let colours = difference.colours.load(simd, at);
            for (mean, ground) in means.iter_mut().zip(now.grounds) {
                let stands_out =
                    difference
                        .noise
                        .change_confidence(colours, Block::splat(simd, ground), flat);
                mean.add(stands_out, only(is_piece, splat(simd, 1.0)));
            }
        }
        [means[0].total(), means[1].total(), means[2].total()]
    });
    let [even, odd, beside] = means.map(|mean| mean.with_prior(0.5, 15.0));
    let contrasts = [even, odd, (even + odd) / 2.0, beside];
    std::array::from_fn(|ground| contrasts[ground] * now.fill[side][ground])
}
