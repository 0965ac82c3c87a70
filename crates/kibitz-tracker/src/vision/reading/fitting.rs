//! Fitting the pieces' pose to a picture of a known placement.

use std::sync::Arc;

use glam::DVec2;
use shakmaty::Board;

use super::cell::Ground;
use super::evidence::{Evidence, LOG_ODDS_SCALE, Seen};
use super::pose::Pose;
use super::silhouettes::Silhouettes;
use super::view::View;
use crate::vision::lanes::*;

/// What it costs a pose to lean a whole square otherwise than expected, in squares of overlap.
/// Pieces in a row cover each other whichever way they lean along it, so something has to decide.
const STIFFNESS: f32 = 0.5;

/// Where a picture shows pieces.
#[derive(Clone)]
pub(super) struct Target {
    view: Arc<View>,
    /// For White and Black, how surely each cell shows a piece of that side.
    pieces: [Vec<f32>; 2],
    weights: Vec<f32>,
}

impl Target {
    /// From how surely each cell is not the bare board, when the sides cannot be told yet.
    pub fn of_foreign(view: &Arc<View>, foreign: &[f32], visible: &[bool]) -> Self {
        let is_used = |index: usize| visible[index] && view.grounds[index] != Ground::Off;
        Self::new(view, [foreign.to_vec(), foreign.to_vec()], is_used)
    }

    pub fn of_evidence(evidence: &Evidence) -> Self {
        let pieces = evidence.odds.each_ref().map(|odds| {
            let mut chances = vec![0.0; odds.len()];
            vectorised!(|simd| for at in blocks(odds.len()) {
                store(
                    1.0 / (1.0 + exp(load_steps(simd, odds, at) * -LOG_ODDS_SCALE.recip())),
                    &mut chances,
                    at,
                );
            });
            chances
        });
        let view = &evidence.silhouettes.view;
        Self::new(view, pieces, |index| {
            evidence.seen[index] == Seen::Now && view.grounds[index] != Ground::Off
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

    /// How well the outlines of a placement match, in squares: the less their squared error, the more.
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

    /// The best of the expected pose and those that lean half a square otherwise, as the pieces
    /// do in a picture that was cropped or warped; and how well it fits.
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
        start.climb(step, halvings, |pose| self.merit(placement, pose, expected))
    }

    fn merit(&self, placement: &Board, pose: &Pose, expected: &Pose) -> f32 {
        // A long lean is known less well than a short one, since sets differ in height.
        let lean = pose.lean.distance_squared(expected.lean)
            / (1.0 + 0.5 * expected.lean.length_squared());
        let oddness = lean
            + (4.0 * (pose.spread - expected.spread)).powi(2)
            + (2.0 * (pose.girth - 1.0)).powi(2);
        self.overlap(placement, pose) - STIFFNESS * oddness as f32
    }
}
