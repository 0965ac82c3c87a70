//! Following small movements of the board or the camera.
//!
//! The picture is fitted to the remembered bare board, one patch around each point where squares
//! meet. Each patch has its own brightness and contrast, and one that does not match has no say,
//! so neither light nor an arm pulls the fit.

use glam::{DMat3, DVec2, Vec2};
use opencv::core::{DECOMP_CHOLESKY, Mat, solve};
use opencv::prelude::*;

use super::appearance::Appearance;
use super::plane::{Colour, Fit, ramp};
use super::sampling::Sample;
use super::silhouettes::Cover;
use super::view::{Ground, NODES, View, centre_of};
use crate::vision::geometry::project;

/// The fewest cells that make a patch.
const FEWEST_CELLS: f32 = 12.0;
/// The correlation from which a patch counts as found.
const MATCH: f32 = 0.7;
/// The fewest patches that fix a homography well.
const FEWEST_PATCHES: usize = 8;
/// A step under this many cells is the last.
const SETTLED: f64 = 0.02;
const MOST_STEPS: usize = 14;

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

    /// Whether enough of the board shows to trust the fit.
    pub fn holds(&self) -> bool {
        self.found() >= FEWEST_PATCHES && self.quality() > 0.35
    }

    fn found(&self) -> usize {
        self.matches
            .iter()
            .flatten()
            .filter(|m| **m > MATCH)
            .count()
    }
}

/// A bare cell at a seam, as remembered.
struct Landmark {
    at: Vec2,
    node: usize,
    grey: f32,
    slope: Vec2,
}

/// The seams of the bare board.
pub(super) struct Landmarks {
    landmarks: Vec<Landmark>,
    /// The mix of channels in which the two kinds of square differ most.
    axis: Colour,
}

impl Landmarks {
    pub fn new(view: &View, appearance: &Appearance, cover: &Cover) -> Self {
        let axis = (appearance.squares[0] - appearance.squares[1]).normalize_or(Colour::X);
        let grey = |index: usize| appearance.bare[index].dot(axis);
        let width = view.width;
        let landmarks = (width..view.len() - width)
            .filter(|&index| {
                let around = [index, index - 1, index + 1, index - width, index + width];
                let grounds = around.map(|index| view.cells[index].ground);
                grounds.contains(&Ground::Seam)
                    && !grounds.contains(&Ground::Off)
                    && cover.is_bare(index)
            })
            .map(|index| Landmark {
                at: centre_of(index, width).as_vec2(),
                node: usize::from(view.cells[index].node),
                grey: grey(index),
                slope: Vec2::new(
                    grey(index + 1) - grey(index - 1),
                    grey(index + width) - grey(index - width),
                ) / 2.0,
            })
            .collect();
        Self { landmarks, axis }
    }

    /// Finds the board in a sample, up to about half a square from where its grid has it.
    pub fn align(&self, view: &View, sample: &Sample) -> Alignment {
        let greys: Vec<f32> = (sample.colours.iter().zip(&sample.inside))
            .map(|(colour, inside)| {
                if *inside {
                    colour.dot(self.axis)
                } else {
                    f32::NAN
                }
            })
            .collect();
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
        for _ in 0..MOST_STEPS {
            let Some(step) = self.step(view, &seen, &patches) else {
                break;
            };
            warp *= step;
            (seen, patches) = self.look(view, greys, &warp);
            if corner_shift(view, &step) < SETTLED {
                break;
            }
        }
        Alignment {
            warp: view.view_from_board.inverse() * warp * view.view_from_board,
            shift: corner_shift(view, &warp),
            matches: (patches.iter())
                .map(|patch| (patch.count >= FEWEST_CELLS).then(|| patch.correlation()))
                .collect(),
        }
    }

    /// The grey seen at each landmark under a warp, and each patch's fit to what is remembered.
    fn look(&self, view: &View, greys: &[f32], warp: &DMat3) -> (Vec<f32>, Vec<Fit>) {
        let warp = warp.as_mat3();
        let mut patches = vec![Fit::default(); NODES];
        let seen = (self.landmarks.iter())
            .map(|landmark| {
                let at = warp * landmark.at.extend(1.0);
                let grey = grey_at(view, greys, at.truncate() / at.z - 0.5);
                if grey.is_finite() {
                    patches[landmark.node].add(landmark.grey, grey);
                }
                grey
            })
            .collect();
        (seen, patches)
    }

    /// One Gauss-Newton step of the homography.
    fn step(&self, view: &View, seen: &[f32], patches: &[Fit]) -> Option<DMat3> {
        let size = Vec2::new(view.width as f32, view.height as f32);
        let (middle, reach) = (size / 2.0, size.max_element() / 2.0);
        let terms: Vec<_> = (patches.iter())
            .map(|patch| {
                let (spread, seen_spread) = patch.spreads();
                let trust = ramp(patch.correlation(), 0.2, 0.95).powi(3);
                let weight = if patch.count >= FEWEST_CELLS {
                    trust
                } else {
                    0.0
                };
                (patch.means(), spread / seen_spread, weight, spread)
            })
            .collect();
        let (mut normal, mut pull) = ([[0.0f32; 8]; 8], [0.0f32; 8]);
        for (landmark, &grey) in self.landmarks.iter().zip(seen) {
            let ((mean, seen_mean), gain, weight, spread) = terms[landmark.node];
            if weight == 0.0 || !grey.is_finite() {
                continue;
            }
            let error = (landmark.grey - mean - (grey - seen_mean) * gain) / spread;
            let weight = weight / (1.0 + error * error);
            let (Vec2 { x, y }, slope) = ((landmark.at - middle) / reach, landmark.slope / spread);
            let outward = -(slope.x * x + slope.y * y);
            let row = [
                slope.x * x,
                slope.x * y,
                slope.x,
                slope.y * x,
                slope.y * y,
                slope.y,
                outward * x,
                outward * y,
            ];
            for ((normal, pull), value) in normal.iter_mut().zip(&mut pull).zip(row) {
                *pull += weight * value * error;
                for (entry, other) in normal.iter_mut().zip(row) {
                    *entry += weight * value * other;
                }
            }
        }
        // Damping keeps the parts of the board that no patch holds where they are.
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

/// The grey between cells; not a number outside the view.
fn grey_at(view: &View, greys: &[f32], at: Vec2) -> f32 {
    let (x, y) = (at.x as usize, at.y as usize);
    if !(at.x >= 0.0 && at.y >= 0.0 && x < view.width - 1 && y < view.height - 1) {
        return f32::NAN;
    }
    let row = |start: usize| greys[start] + (greys[start + 1] - greys[start]) * (at.x - x as f32);
    let (upper, lower) = (row(y * view.width + x), row((y + 1) * view.width + x));
    upper + (lower - upper) * (at.y - y as f32)
}
