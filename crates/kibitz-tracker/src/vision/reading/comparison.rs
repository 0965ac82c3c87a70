//! What each cell of a picture says for or against a piece having come or gone.

use std::sync::Arc;

use shakmaty::Board;

use super::cell::{GROUNDS, Ground, Grounds};
use super::evidence::{Difference, Evidence, LOG_ODDS_SCALE};
use super::plane::{Colour, Means};
use super::silhouettes::{Cover, Silhouettes};
use super::tones::Block;
use crate::vision::lanes::*;

/// The score of a square's area of cells that each give odds of e to 1. Cells err together, since
/// outlines are rough, so a piece counts as a few observations however many pixels it has.
const WORTH_OF_A_SQUARE: f32 = 20.0;
/// What a cell off the board counts for: anything may stand or move there.
const OFF_BOARD: f32 = 0.4;
/// What the colour of an unchanged cell counts for in choosing among lines. It is no news, and a
/// piece that is hard to see would otherwise be argued away picture by picture.
const UNCHANGED_CELL_WEIGHT: f32 = 0.05;
/// What it counts for in judging a move.
const UNCHANGED_CELL_WEIGHT_IN_MOVE: f32 = 0.6;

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
            sides: [0, 1].map(|side| scores(now, None, side)),
            changes: Vec::new(),
        }
    }

    /// Judges by colour and by change since `before`, which showed about `placement`.
    pub fn since(before: &Evidence, now: &Evidence, placement: &Board) -> Self {
        let difference = now.difference_from(before);
        let cover = now.silhouettes.cover(placement);
        let [on_pieces, beside, on_board] = restlessness(now, &difference, &cover);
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

    /// How well what a placement covers fits, if nothing has moved.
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
    /// From the shares of cells that a piece changes, and that change anyway.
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

fn scores(now: &Evidence, earlier: Option<&Earlier>, side: usize) -> Scores {
    let view = now.view();
    let [mut stood, mut came, mut went] = [(); 3].map(|()| vec![0.0; view.len()]);
    let worths = [1.0, 1.0, 1.0, OFF_BOARD].map(|trust| WORTH_OF_A_SQUARE * trust);
    vectorised!(|simd| for at in blocks(view.len()) {
        let grounds = view.grounds_at(simd, at);
        let piece = load_steps(simd, &now.odds[side], at) * LOG_ODDS_SCALE.recip();
        // The odds of an outline here, which the piece fills only in part.
        let fill = grounds.choose(now.fill[side]);
        let outline = ln(fill * (exp(piece) - 1.0) + 1.0);
        let (mut clarity, is_in_glare) = now.glare.at(simd, view, at);
        let (mut standing, mut colour, mut altered) = (outline, outline, splat(simd, 0.0));
        if let Some(earlier) = earlier {
            let was_in_glare = earlier.evidence.glare.at(simd, view, at).1;
            // What glare hid is news once the glare has gone.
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
        store(weight * (altered + colour), &mut came, at);
        store(weight * (altered - colour), &mut went, at);
    });
    Scores { stood, came, went }
}

/// The shares that have changed of the pieces, of what lies beside the board, and of the bare board.
///
/// Most pieces have not moved, so what changes anyway shows how far change can be trusted: fully on
/// a tripod, hardly at all on the pieces of a hand-held picture.
fn restlessness(now: &Evidence, difference: &Difference, cover: &Cover) -> [f32; 3] {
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

/// For each ground, the share of a side's outlines that would stand out from it above this pair of
/// pictures' noise. Black on black hardly does, so there no change proves nothing.
fn contrasts(
    now: &Evidence,
    difference: &Difference,
    cover: &Cover,
    side: usize,
) -> [f32; GROUNDS] {
    let shares = [&cover.white, &cover.black][side];
    let means = vectorised!(|simd| {
        let mut means = [Means::new(simd); 3];
        let flat = Block::splat(simd, Colour::ZERO);
        for at in blocks(shares.len()) {
            let is_covered = load(simd, shares, at).simd_gt(0.7);
            if is_covered.all_false() {
                continue;
            }
            let is_piece = is_covered
                & load_steps(simd, &now.odds[side], at).simd_gt(-LOG_ODDS_SCALE)
                & load_flags(simd, &difference.usable, at);
            let colours = difference.colours.load(simd, at);
            for (mean, ground) in means.iter_mut().zip(now.grounds) {
                let stands_out =
                    difference
                        .noise
                        .tells_apart(colours, Block::splat(simd, ground), flat);
                mean.add(stands_out, only(is_piece, splat(simd, 1.0)));
            }
        }
        [means[0].total(), means[1].total(), means[2].total()]
    });
    let [even, odd, beside] = means.map(|mean| mean.with_prior(0.5, 15.0));
    let contrasts = [even, odd, (even + odd) / 2.0, beside];
    std::array::from_fn(|ground| contrasts[ground] * now.fill[side][ground])
}
