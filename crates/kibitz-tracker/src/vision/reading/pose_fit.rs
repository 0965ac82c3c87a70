//! Fitting the pieces' pose to a picture of a known placement.

use std::sync::Arc;

use glam::DVec2;
use shakmaty::Board;

use super::cell::Ground;
use super::evidence::{Evidence, LOG_ODDS_SCALE, Visibility};
use super::pose::Pose;
use super::silhouettes::Silhouettes;
use super::view::View;
use crate::vision::lanes::*;

/// The penalty for a lean that is one square from the expected one, in squares of overlap. Pieces
/// in a row cover each other whichever way they lean along it, so the fit needs a prior.
const LEAN_PENALTY: f32 = 0.5;

/// Where a picture shows pieces.
#[derive(Clone)]
pub(super) struct PoseTarget {
    view: Arc<View>,
    /// For White and Black, the confidence that each cell shows a piece of that side.
    pieces: [Vec<f32>; 2],
    weights: Vec<f32>,
}

impl PoseTarget {
    /// From the confidence that each cell is foreground, before the sides can be told apart.
    pub fn of_foreground(view: &Arc<View>, foreground: &[f32], visible: &[bool]) -> Self {
        let is_used = |index: usize| visible[index] && view.grounds[index] != Ground::Off;
        Self::new(view, [foreground.to_vec(), foreground.to_vec()], is_used)
    }

    pub fn of_evidence(evidence: &Evidence) -> Self {
        let pieces = evidence.odds.each_ref().map(|odds| {
            let mut chances = vec![0.0; odds.len()];
            vectorised!(|simd| for at in blocks(odds.len()) {
                store(
                    1.0 / (1.0 + exp(load_quantised(simd, odds, at) * -LOG_ODDS_SCALE.recip())),
                    &mut chances,
                    at,
                );
            });
            chances
        });
        let view = &evidence.silhouettes.view;
        Self::new(view, pieces, |index| {
            evidence.seen[index] == Visibility::Now && view.grounds[index] != Ground::Off
        })
    }

    fn new(view: &Arc<View>, pieces: [Vec<f32>; 2], is_used: impl Fn(usize) -> bool) -> Self {
        let weight = |index: usize| {
            if is_used(index) {
                view.areas[index]
            } else {
                0.0
            }
        };
        Self {
            view: view.clone(),
            pieces,
            weights: (0..view.len()).map(weight).collect(),
        }
    }

    /// How well the outlines of a placement match, in squares. It rises as their squared error
    /// falls.
    pub fn overlap(&self, placement: &Board, pose: &Pose) -> f32 {
        let cover = Silhouettes::new(self.view.clone(), *pose).cover(placement);
        vectorised!(|simd| {
            let mut sum = splat(simd, 0.0);
            for at in blocks(self.weights.len()) {
                let (white, black) = (load(simd, &cover.white, at), load(simd, &cover.black, at));
                let matched = white * (load(simd, &self.pieces[0], at) * 2.0 - white)
                    + black * (load(simd, &self.pieces[1], at) * 2.0 - black);
                sum += matched * load(simd, &self.weights, at);
            }
            sum.reduce_sum()
        })
    }

    /// Tries the expected pose, and poses that lean half a square differently, as in a cropped or
    /// warped picture. Returns the best, with its score.
    pub fn rough_pose(&self, placement: &Board, expected: &Pose) -> (Pose, f32) {
        let leans = (0..8)
            .map(|eighth| DVec2::from_angle(f64::from(eighth) * std::f64::consts::FRAC_PI_4) * 0.5);
        leans
            .chain([DVec2::ZERO])
            .map(|lean| Pose {
                lean: expected.lean + lean,
                ..*expected
            })
            .map(|pose| (pose, self.merit(placement, &pose, expected)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((*expected, 0.0))
    }

    /// The best pose near `start`, by steps of `step` squares that halve `halvings` times.
    pub fn refine(
        &self,
        placement: &Board,
        start: Pose,
        expected: &Pose,
        step: f64,
        halvings: i32,
    ) -> Pose {
        start.hill_climb(step, halvings, |pose| self.merit(placement, pose, expected))
    }

    fn merit(&self, placement: &Board, pose: &Pose, expected: &Pose) -> f32 {
        // A long lean is known less well than a short one, since sets differ in height.
        let lean = pose.lean.distance_squared(expected.lean)
            / (1.0 + 0.5 * expected.lean.length_squared());
        let deviation = lean
            + (4.0 * (pose.spread - expected.spread)).powi(2)
            + (2.0 * (pose.width_scale - 1.0)).powi(2);
        self.overlap(placement, pose) - LEAN_PENALTY * deviation as f32
    }
}
