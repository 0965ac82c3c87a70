//! Turns an aligned picture into evidence: the log odds of pieces, with occlusion and glare.

use super::{AlignedPicture, Observer};
use crate::vision::lanes::*;
use crate::vision::reading::align::Alignment;
use crate::vision::reading::appearance::Features;
use crate::vision::reading::cell::Ground;
use crate::vision::reading::change::{Noise, changed, solid};
use crate::vision::reading::evidence::{Evidence, Visibility};
use crate::vision::reading::glare::Glare;
use crate::vision::reading::hands::hidden_cells;
use crate::vision::reading::light::Normalised;
use crate::vision::reading::pose::Pose;
use crate::vision::reading::pose_fit::PoseTarget;
use kibitz_capture::Picture;

/// If a patch still matches the chequer this well, what has changed is the light and not an arm.
const CHEQUER_SHOWS: f32 = 0.92;
/// A camera that has moved less than this, in squares of lean, changes no outline.
const MIN_LEAN: f64 = 0.05;

impl Observer {
    pub(super) fn read(
        &mut self,
        picture: &Picture,
        placed: &AlignedPicture,
        normalised: Normalised,
        moving: Option<&[bool]>,
        before: &Evidence,
    ) -> Evidence {
        let view = self.silhouettes.view.clone();
        let mut features = Features::new(&view, normalised.colours, placed.sample.inside.clone());
        let foreground = self.foreground(&features, &placed.alignment, before);
        let mut odds = self.appearance.odds(&view, &features);
        let is_expected = |index: usize| {
            (0..2).any(|side| self.cover.sides(index)[side] > 0.3 && odds[side][index] > 1.0)
        };
        // OpenCV fails only on planes of the wrong shape. If it does, no square counts as occluded.
        let hidden = hidden_cells(&view, &foreground, moving, &features.visible, is_expected)
            .unwrap_or_default();
        for (index, _) in hidden.iter().enumerate().filter(|(_, hidden)| **hidden) {
            (features.visible[index], odds[0][index], odds[1][index]) = (false, 0.0, 0.0);
        }
        let mut evidence = Evidence::new(
            self.silhouettes.clone(),
            &features,
            &odds,
            &self.appearance,
            Some(before),
        );

        evidence.glare = Glare::find(&normalised.measured, &self.appearance);
        // Nothing is learnt from cells in glare.
        evidence.glare.leave_out(&view, &mut features.visible);

        if moving.is_none() {
            self.follow_camera(picture, &mut evidence);
        }
        self.latest = Some((features, odds));
        evidence
    }

    /// Fits the pieces' lean again if the camera has moved.
    fn follow_camera(&mut self, picture: &Picture, evidence: &mut Evidence) {
        let camera = Pose::of_camera(&self.grid, picture);
        if camera.lean.distance(self.camera.lean) <= MIN_LEAN {
            return;
        }
        let target = PoseTarget::of_evidence(evidence);
        let fit = |pose: &Pose| target.overlap(&self.placement, pose);
        let (old, followed) = (
            self.silhouettes.pose,
            self.silhouettes.pose.following(&self.camera, &camera),
        );
        // If the picture was only shifted and the camera did not move, the pieces lean as before.
        let start = if fit(&followed) > fit(&old) {
            followed
        } else {
            old
        };
        let pose = target.refine(&self.placement, start, &camera, 0.06, 0);
        self.camera = camera;
        self.adopt(pose);
        self.is_stale = true;
        evidence.silhouettes = self.silhouettes.clone();
    }

    /// The cells that neither the earlier picture nor the bare board explains.
    fn foreground(
        &self,
        features: &Features,
        alignment: &Alignment,
        before: &Evidence,
    ) -> Vec<bool> {
        let view = self.view();
        let old = before.colours();
        let known: Vec<bool> = features
            .visible
            .iter()
            .zip(&before.seen)
            .map(|(visible, seen)| visible & (*seen != Visibility::Never))
            .collect();
        let noise = Noise::between(view, &old, &features.colours, &known);
        let mut changes = noise.changes(view, &old, &features.colours, &known);
        vectorised!(|simd| for at in blocks(view.len()) {
            let change = load(simd, &changes, at);
            if change.simd_gt(0.5).all_false() {
                continue;
            }
            let (colours, slopes) = (
                features.colours.load(simd, at),
                features.colours.slopes(simd, at, view.width),
            );
            let change = change.min(noise.change_confidence(
                colours,
                self.appearance.bare.load(simd, at),
                slopes,
            ));
            let unlike_ideal =
                noise.change_confidence(colours, self.appearance.ideal.load(simd, at), slopes);
            let mut chequers = [0.0; LANES];
            for (chequer, cell) in chequers.iter_mut().zip(&view.cells[at..]) {
                *chequer = alignment.matches[usize::from(cell.node)].unwrap_or(0.0);
            }
            let on_board = only(
                load(simd, &chequers, 0).simd_le(CHEQUER_SHOWS),
                change.min(unlike_ideal),
            );
            store(
                view.grounds_at(simd, at)
                    .are(Ground::Off)
                    .select(change, on_board),
                &mut changes,
                at,
            );
        });
        solid(view, &changed(&changes))
    }
}
