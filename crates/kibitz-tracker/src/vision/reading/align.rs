//! Follows small movements of the board or the camera.
//!
//! The picture is aligned with the learnt empty board, using one patch around each point where
//! squares meet. Each patch has its own brightness and contrast, and one that does not match is
//! ignored, so neither light nor an arm biases the fit.

use glam::{DMat3, DVec2, Vec2};
use opencv::core::{DECOMP_CHOLESKY, Mat, solve};
use opencv::prelude::*;

use super::appearance::Appearance;
use super::nodes::NODES;
use super::plane::{Fit, Fits, LogColour, ramp};
use super::sample::Sample;
use super::silhouettes::Cover;
use super::view::{View, centre_of};
use crate::vision::geometry::project;
use crate::vision::lanes::*;

/// The fewest cells that make a patch.
const MIN_CELLS: f32 = 12.0;
/// The correlation from which a patch counts as found.
const MIN_CORRELATION: f32 = 0.7;
/// The fewest patches that fix a homography well.
const MIN_PATCHES: usize = 8;
/// The fit has converged when a step is under this many cells.
const CONVERGED_STEP: f64 = 0.02;
/// If the first step is under this many cells, the board has not moved and the fit ends.
const MIN_FIRST_STEP: f64 = 0.1;
const MAX_STEPS: usize = 14;

/// Where the board was found in a sample.
pub(super) struct Alignment {
    /// Takes each place on the board to where the sample's grid has it.
    pub warp: DMat3,
    /// The furthest that a corner of the board has moved, in cells.
    pub shift: f64,
    /// How well the chequer around each node matches, or `None` where pieces cover it.
    pub matches: Vec<Option<f32>>,
}

impl Alignment {
    /// The share of the patches that were found.
    pub fn quality(&self) -> f32 {
        self.found() as f32 / self.matches.iter().flatten().count().max(1) as f32
    }

    /// Whether enough of the board is visible to trust the fit.
    pub fn is_reliable(&self) -> bool {
        self.found() >= MIN_PATCHES && self.quality() > 0.35
    }

    fn found(&self) -> usize {
        self.matches
            .iter()
            .flatten()
            .filter(|m| **m > MIN_CORRELATION)
            .count()
    }
}

/// Eight learnt cells at the seams around one node. Unused lanes lie outside the view.
#[derive(Clone)]
struct Batch {
    xs: [f32; LANES],
    ys: [f32; LANES],
    greys: [f32; LANES],
    x_slopes: [f32; LANES],
    y_slopes: [f32; LANES],
}

/// The seams of the bare board.
#[derive(Clone, Default)]
pub(super) struct Landmarks {
    /// Those of each node.
    patches: Vec<Vec<Batch>>,
    /// The mix of channels in which the two kinds of square differ most.
    axis: LogColour,
}

impl Landmarks {
    pub fn new(view: &View, appearance: &Appearance, cover: &Cover) -> Self {
        let axis = (appearance.squares[0] - appearance.squares[1]).normalize_or(LogColour::X);
        let grey = |index: usize| appearance.bare.at(index).dot(axis);
        let width = view.width;
        let batch_of = |cells: &[usize]| {
            let lanes = |spare: f32, of: &dyn Fn(usize) -> f32| {
                std::array::from_fn(|lane| cells.get(lane).map_or(spare, |index| of(*index)))
            };
            Batch {
                xs: lanes(-1e4, &|index| centre_of(index, width).x as f32),
                ys: lanes(0.0, &|index| centre_of(index, width).y as f32),
                greys: lanes(0.0, &grey),
                x_slopes: lanes(0.0, &|index| (grey(index + 1) - grey(index - 1)) / 2.0),
                y_slopes: lanes(0.0, &|index| {
                    (grey(index + width) - grey(index - width)) / 2.0
                }),
            }
        };
        let patches = view.patches.iter().map(|patch| {
            let bare: Vec<usize> = patch
                .seams
                .iter()
                .copied()
                .filter(|index| cover.is_bare(*index))
                .collect();
            bare.chunks(LANES).map(batch_of).collect()
        });
        Self {
            patches: patches.collect(),
            axis,
        }
    }

    /// Finds the board in a sample, up to about half a square from where its grid has it.
    pub fn align(&self, view: &View, sample: &Sample) -> Alignment {
        let mut greys = vec![0.0; view.len()];
        vectorised!(|simd| for at in blocks(view.len()) {
            let grey = sample.colours.load(simd, at).dot(self.axis);
            store(
                load_flags(simd, &sample.inside, at).select(grey, splat(simd, f32::NAN)),
                &mut greys,
                at,
            );
        });
        let near = self.descend(view, &greys, DMat3::IDENTITY);
        if near.quality() > 0.75 {
            return near;
        }
        let board_from_view = view.view_from_board.inverse();
        let total_match = |warp: &DMat3| -> f32 {
            let (_, patches) = self.look(view, &greys, warp);
            patches
                .iter()
                .map(|patch| patch.correlation().max(0.0).powi(2))
                .sum()
        };
        let start = (0..25)
            .map(|step| (DVec2::new(f64::from(step % 5), f64::from(step / 5)) - 2.0) * 0.22)
            .map(|shift| view.view_from_board * DMat3::from_translation(shift) * board_from_view)
            .map(|warp| (total_match(&warp), warp))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(DMat3::IDENTITY, |(_, warp)| warp);
        let far = self.descend(view, &greys, start);
        if far.found() > near.found() + 2 {
            far
        } else {
            near
        }
    }

    fn descend(&self, view: &View, greys: &[f32], mut warp: DMat3) -> Alignment {
        let (mut seen, mut patches) = self.look(view, greys, &warp);
        for taken in 0..MAX_STEPS {
            let Some(step) = self.step(view, &seen, &patches) else {
                break;
            };
            warp *= step;
            if taken == 0 && corner_shift(view, &step) < MIN_FIRST_STEP {
                break;
            }
            (seen, patches) = self.look(view, greys, &warp);
            if corner_shift(view, &step) < CONVERGED_STEP {
                break;
            }
        }
        Alignment {
            warp: view.view_from_board.inverse() * warp * view.view_from_board,
            shift: corner_shift(view, &warp),
            matches: patches
                .iter()
                .map(|patch| (patch.count >= MIN_CELLS).then(|| patch.correlation()))
                .collect(),
        }
    }

    /// The grey seen at each landmark under a warp, and each patch's regression on the learnt
    /// greys.
    fn look(&self, view: &View, greys: &[f32], warp: &DMat3) -> (Vec<[f32; LANES]>, Vec<Fit>) {
        let [a, b, c] = warp.as_mat3().to_cols_array_2d();
        let (mut seen, mut patches) = (Vec::new(), Vec::with_capacity(NODES));
        vectorised!(|simd| for batches in &self.patches {
            let mut fits = Fits::new(simd);
            for batch in batches {
                let (x, y) = (load(simd, &batch.xs, 0), load(simd, &batch.ys, 0));
                let depth = 1.0 / (x * a[2] + y * b[2] + c[2]);
                let warped = [
                    (x * a[0] + y * b[0] + c[0]) * depth - 0.5,
                    (x * a[1] + y * b[1] + c[1]) * depth - 0.5,
                ];
                let grey = x
                    .simd_gt(0.0)
                    .select(greys_at(view, greys, warped), splat(simd, f32::NAN));
                fits.add(!grey.is_nan(), load(simd, &batch.greys, 0), grey);
                seen.push(grey.to_array());
            }
            patches.push(fits.total());
        });
        (seen, patches)
    }

    /// One Gauss-Newton step of the homography.
    fn step(&self, view: &View, seen: &[[f32; LANES]], patches: &[Fit]) -> Option<DMat3> {
        let size = Vec2::new(view.width as f32, view.height as f32);
        let (middle, reach) = (size / 2.0, size.max_element() / 2.0);
        let (mut normal, mut pull) = ([[0.0f32; 8]; 8], [0.0f32; 8]);
        vectorised!(|simd| {
            let (mut normals, mut pulls) = ([[splat(simd, 0.0); 8]; 8], [splat(simd, 0.0); 8]);
            let mut seen = seen.iter();
            for (batches, patch) in self.patches.iter().zip(patches) {
                let ((mean, seen_mean), (spread, seen_spread)) = (patch.means(), patch.spreads());
                let trust = ramp(patch.correlation(), 0.2, 0.95).powi(3)
                    * f32::from(patch.count >= MIN_CELLS);
                for (batch, grey) in batches.iter().zip(&mut seen) {
                    let grey = load(simd, grey, 0);
                    let counts = !grey.is_nan();
                    let error = (load(simd, &batch.greys, 0) - mean) * spread.recip()
                        - (grey - seen_mean) * seen_spread.recip();
                    let error = only(counts, error);
                    let weight = only(counts, trust / (1.0 + error * error));
                    let x = (load(simd, &batch.xs, 0) - middle.x) * reach.recip();
                    let y = (load(simd, &batch.ys, 0) - middle.y) * reach.recip();
                    let across = load(simd, &batch.x_slopes, 0) * spread.recip();
                    let down = load(simd, &batch.y_slopes, 0) * spread.recip();
                    let outward = -(across * x + down * y);
                    let row = [
                        across * x,
                        across * y,
                        across,
                        down * x,
                        down * y,
                        down,
                        outward * x,
                        outward * y,
                    ];
                    for (index, value) in row.into_iter().enumerate() {
                        pulls[index] += weight * value * error;
                        for (entry, other) in normals[index][index..].iter_mut().zip(&row[index..])
                        {
                            *entry += weight * value * *other;
                        }
                    }
                }
            }
            for (index, entries) in normals.iter().enumerate() {
                pull[index] = pulls[index].reduce_sum();
                for (other, entry) in entries.iter().enumerate().skip(index) {
                    normal[index][other] = entry.reduce_sum();
                    normal[other][index] = normal[index][other];
                }
            }
        });
        // Damping keeps the parts of the board that no patch constrains where they are.
        for (index, row) in normal.iter_mut().enumerate() {
            row[index] += 0.3;
        }
        let mut solution = Mat::default();
        let (normal, pull) = (
            Mat::from_slice_2d(&normal).ok()?,
            Mat::new_rows_cols_with_data(8, 1, &pull).ok()?,
        );
        solve(&normal, &pull, &mut solution, DECOMP_CHOLESKY)
            .ok()?
            .then_some(())?;
        let p: [f32; 8] = solution.data_typed().ok()?.try_into().ok()?;
        let p = p.map(|value| f64::from(value / reach));
        let step = DMat3::from_cols_array(&[
            1.0 + p[0],
            p[3],
            p[6],
            p[1],
            1.0 + p[4],
            p[7],
            p[2],
            p[5],
            1.0,
        ]);
        let view_from_unit = DMat3::from_translation(middle.as_dvec2())
            * DMat3::from_scale(DVec2::splat(f64::from(reach)));
        Some(view_from_unit * step * view_from_unit.inverse()).filter(DMat3::is_finite)
    }
}

fn corner_shift(view: &View, warp: &DMat3) -> f64 {
    [(0.0, 0.0), (8.0, 0.0), (8.0, 8.0), (0.0, 8.0)]
        .map(|corner| project(&view.view_from_board, corner.into()))
        .map(|corner| project(warp, corner).distance(corner))
        .into_iter()
        .fold(0.0, f64::max)
}

/// Bilinear samples of the greys. NaN outside the view.
#[inline(always)]
fn greys_at<S: Simd>(view: &View, greys: &[f32], [x, y]: [f32x8<S>; 2]) -> f32x8<S> {
    let (simd, width) = (x.simd, view.width);
    let is_inside = x.simd_ge(0.0)
        & y.simd_ge(0.0)
        & x.simd_lt((width - 1) as f32)
        & y.simd_lt((view.height - 1) as f32);
    let (left, top) = (only(is_inside, x).floor(), only(is_inside, y).floor());
    let mut corners = [[0.0; LANES]; 4];
    for (lane, first) in whole(top * width as f32 + left)
        .to_array()
        .into_iter()
        .enumerate()
    {
        let block = &greys[first as usize..][..width + 2];
        for (corner, offset) in corners.iter_mut().zip([0, 1, width, width + 1]) {
            corner[lane] = block[offset];
        }
    }
    let upper = lerp(
        load(simd, &corners[0], 0),
        load(simd, &corners[1], 0),
        x - left,
    );
    let lower = lerp(
        load(simd, &corners[2], 0),
        load(simd, &corners[3], 0),
        x - left,
    );
    is_inside.select(lerp(upper, lower, y - top), splat(simd, f32::NAN))
}
