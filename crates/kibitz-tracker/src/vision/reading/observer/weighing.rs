//! From a picture with the board placed in it to evidence: the odds of pieces, hands and glare.

use super::{Observer, Placed};
use crate::vision::lanes::*;
use crate::vision::reading::align::Alignment;
use crate::vision::reading::appearance::Sight;
use crate::vision::reading::cell::Ground;
use crate::vision::reading::change::{Noise, changed, solid};
use crate::vision::reading::evidence::{Evidence, Seen};
use crate::vision::reading::fitting::Target;
use crate::vision::reading::glare::Glare;
use crate::vision::reading::hands::hidden_cells;
use crate::vision::reading::light::Relit;
use crate::vision::reading::pose::Pose;
use kibitz_capture::Picture;

/// The match from which the chequer shows through whatever has changed: light, and no arm.
const CHEQUER_SHOWS: f32 = 0.92;
/// A camera that has moved less than this, in squares of lean, changes no outline.
const MIN_LEAN: f64 = 0.05;

impl Observer {
    pub(super) fn read(
        &mut self,
        picture: &Picture,
        placed: &Placed,
        relit: Relit,
        moving: Option<&[bool]>,
        before: &Evidence,
    ) -> Evidence {
        let view = self.silhouettes.view.clone();
        let mut sight = Sight::new(&view, relit.colours, placed.sample.inside.clone());
        let foreign = self.foreign(&sight, &placed.alignment, before);
        let mut odds = self.appearance.odds(&view, &sight);
        let is_expected = |index: usize| {
            (0..2).any(|side| self.cover.sides(index)[side] > 0.3 && odds[side][index] > 1.0)
        };
        // OpenCV refuses only planes of the wrong shape; were it to, no square would be hidden.
        let hidden =
            hidden_cells(&view, &foreign, moving, &sight.visible, is_expected).unwrap_or_default();
        for (index, _) in hidden.iter().enumerate().filter(|(_, hidden)| **hidden) {
            (sight.visible[index], odds[0][index], odds[1][index]) = (false, 0.0, 0.0);
        }
        let mut evidence = Evidence::new(
            self.silhouettes.clone(),
            &sight,
            &odds,
            &self.appearance,
            Some(before),
        );

        evidence.glare = Glare::find(&relit.measured, &self.appearance);
        // Nothing is learnt from it.
        evidence.glare.leave_out(&view, &mut sight.visible);

        if moving.is_none() {
            self.follow_camera(picture, &mut evidence);
        }
        self.latest = Some((sight, odds));
        evidence
    }

    /// Fits the pieces' lean again if the camera has moved.
    fn follow_camera(&mut self, picture: &Picture, evidence: &mut Evidence) {
        let camera = Pose::of_camera(&self.grid, picture);
        if camera.lean.distance(self.camera.lean) <= MIN_LEAN {
            return;
        }
        let target = Target::of_evidence(evidence);
        let fit = |pose: &Pose| target.overlap(&self.placement, pose);
        let (old, followed) = (
            self.silhouettes.pose,
            self.silhouettes.pose.following(&self.camera, &camera),
        );
        // A picture that was shifted, with no camera moved, leans as before.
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
    fn foreign(&self, sight: &Sight, alignment: &Alignment, before: &Evidence) -> Vec<bool> {
        let view = self.view();
        let old = before.colours();
        let known: Vec<bool> = sight
            .visible
            .iter()
            .zip(&before.seen)
            .map(|(visible, seen)| visible & (*seen != Seen::Never))
            .collect();
        let noise = Noise::between(view, &old, &sight.colours, &known);
        let mut changes = noise.changes(view, &old, &sight.colours, &known);
        vectorised!(|simd| for at in blocks(view.len()) {
            let change = load(simd, &changes, at);
            if change.simd_gt(0.5).all_false() {
                continue;
            }
            let (colours, slopes) = (
                sight.colours.load(simd, at),
                sight.colours.slopes(simd, at, view.width),
            );
            let change =
                change.min(noise.tells_apart(colours, self.appearance.bare.load(simd, at), slopes));
            let unlike_ideal =
                noise.tells_apart(colours, self.appearance.ideal.load(simd, at), slopes);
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
