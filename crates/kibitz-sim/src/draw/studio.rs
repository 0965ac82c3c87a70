//! Draws any moment of a script, redrawing only what has changed since the last.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use glam::{Affine2, Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use shakmaty::{Board, Piece};

use super::camera::{CORNERS, PinholeCamera};
use super::canvas::{DepthCanvas, KeyLight, Rod, ShadowMap};
use super::sensor::{self, Sensor, SoftPatch};
use super::sprite::PieceSprite;
use super::{arm, ground, shapes};
use crate::Look;
use crate::script::{PiecePose, SceneState, height, middle_of};
use kibitz_capture::Picture;

/// The state, other than the pieces, for which the still scene was drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
struct StillState {
    camera_knock: Vec3,
    board_shift: Vec3,
}

impl StillState {
    fn of(moment: &SceneState) -> Self {
        Self {
            camera_knock: moment.camera_knock,
            board_shift: moment.board_shift,
        }
    }

    fn table_from_board(self) -> Affine3A {
        let shift = self.board_shift;
        Affine3A::from_rotation_translation(Quat::from_rotation_z(shift.z), shift.with_z(0.0))
    }
}

#[derive(Debug)]
pub(crate) struct SceneRenderer {
    look: Look,
    /// Pixels drawn beyond each side of the frame, for a hand-held camera to sway into.
    margin: usize,
    sensor: Sensor,
    setting: Option<StillState>,
    camera: PinholeCamera,
    lamp: KeyLight,
    shadows: ShadowMap,
    ground: DepthCanvas,
    /// The pieces that stand still, from far to near.
    standing: Vec<(PiecePose, PieceSprite)>,
    /// The ground with those pieces, unless it is out of date.
    still: DepthCanvas,
    still_is_stale: bool,
    scratch: DepthCanvas,
}

impl SceneRenderer {
    pub fn new(look: &Look, hand_held: bool) -> Self {
        let mut look = look.clone();
        (look.width, look.height) = (look.width.max(2), look.height.max(2));
        Self {
            margin: if hand_held {
                look.width.max(look.height) / 20
            } else {
                0
            },
            sensor: Sensor::new(&look),
            setting: None,
            camera: PinholeCamera::new(&look),
            lamp: KeyLight {
                fall: look.shadow_fall,
                depth: look.shadow_depth,
            },
            shadows: ShadowMap::default(),
            ground: DepthCanvas::default(),
            standing: Vec::new(),
            still: DepthCanvas::default(),
            still_is_stale: true,
            scratch: DepthCanvas::default(),
            look,
        }
    }

    /// The outer corners of a1, h1, h8 and a8, with the middle of the first pixel at zero.
    pub fn corners(&self, moment: &SceneState) -> [[f32; 2]; 4] {
        let camera = self.camera_for(StillState::of(moment));
        let frame_from_canvas = self.shake(moment).unwrap_or_default().inverse();
        CORNERS.map(|corner| {
            let pixel = camera.project((corner * 4.0).extend(0.0)).xy();
            (frame_from_canvas.transform_point2(pixel) - 0.5).to_array()
        })
    }

    pub fn picture(&mut self, moment: &SceneState, rng: &mut Rng) -> Option<Picture> {
        self.prepare(moment);
        let soft_patches = self.soft_patches(moment);
        let is_still =
            moment.moving.is_empty() && moment.hands.is_empty() && soft_patches.is_empty();
        if !is_still {
            self.scratch.copy(&self.still);
            self.draw_action(moment);
            soft_patches
                .iter()
                .for_each(|soft_patch| soft_patch.draw(&mut self.scratch));
        }
        let canvas = if is_still { &self.still } else { &self.scratch };
        let shaken = self
            .shake(moment)
            .map(|shake| sensor::resample(canvas, shake, &self.look));
        let pixels = shaken.as_ref().unwrap_or(&canvas.pixels);
        let slope = self.camera.direction(self.lamp.direction()).xy() * 0.1;
        let bytes = self
            .sensor
            .expose(pixels, self.look.tint * moment.gain, slope, rng);
        Picture::from_bgr(self.look.width, self.look.height, bytes)
    }

    fn shake(&self, moment: &SceneState) -> Option<Affine2> {
        (self.margin > 0).then(|| sensor::shake(&self.look, moment.time, self.margin))
    }

    fn camera_for(&self, setting: StillState) -> PinholeCamera {
        PinholeCamera::new(&self.look)
            .widened(self.margin)
            .knocked(setting.camera_knock)
            .transformed(setting.table_from_board().inverse())
    }

    /// Brings the still scene up to date.
    fn prepare(&mut self, moment: &SceneState) {
        let setting = StillState::of(moment);
        let fall = Vec2::from_angle(moment.lamp_turn).rotate(self.look.shadow_fall);
        let moved = self.setting.replace(setting) != Some(setting);
        if moved {
            self.camera = self.camera_for(setting);
            let size = (
                self.look.width + 2 * self.margin,
                self.look.height + 2 * self.margin,
            );
            (self.ground, self.shadows.spots) =
                ground::paint(&self.look, &self.camera, setting.table_from_board(), size);
        }
        if moved || fall != self.lamp.fall {
            self.lamp.fall = fall;
            self.standing.clear();
            self.still_is_stale = true;
        }

        let mut wanted = moment.standing.clone();
        if self.look.second_board {
            wanted.extend(Board::new().into_iter().map(|(square, piece)| PiecePose {
                piece,
                at: (middle_of(square) + ground::SECOND_BOARD).extend(0.0),
                facing: piece.color.fold_wb(FRAC_PI_2, -FRAC_PI_2),
            }));
        }
        // What stands on the table stays behind when the board is pushed.
        let board_from_table = setting.table_from_board().inverse();
        for figure in wanted.iter_mut().filter(|figure| figure.at.x.abs() > 5.0) {
            figure.at = board_from_table.transform_point3(figure.at);
        }
        let before = self.standing.len();
        self.standing.retain(|(figure, _)| wanted.contains(figure));
        self.still_is_stale |= self.standing.len() != before || wanted.len() != before;
        if !std::mem::take(&mut self.still_is_stale) {
            return;
        }

        for figure in wanted {
            self.cast_shadow(figure);
            if !self.standing.iter().any(|(drawn, _)| *drawn == figure) {
                self.standing.push((figure, self.sprite(figure)));
            }
        }
        let distance = |figure: &PiecePose| figure.at.distance(self.camera.eye);
        self.standing
            .sort_by(|a, b| distance(&b.0).total_cmp(&distance(&a.0)));
        self.still.copy(&self.ground);
        self.shadows.lay(&mut self.still);
        for (_, sprite) in &self.standing {
            sprite.draw(&mut self.still);
        }
    }

    fn draw_action(&mut self, moment: &SceneState) {
        let limbs: Vec<arm::Limb> = moment
            .hands
            .iter()
            .flat_map(|hand| {
                arm::limbs(
                    hand.grip,
                    hand.seat.fold_wb(-1.0, 1.0),
                    self.look.outfits[hand.seat],
                )
            })
            .collect();
        for &figure in &moment.moving {
            self.cast_shadow(figure);
        }
        for limb in &limbs {
            self.shadows
                .cast(limb.rod, self.lamp, &self.camera, &self.ground);
        }
        self.shadows.lay(&mut self.scratch);
        for &figure in &moment.moving {
            self.sprite(figure).draw(&mut self.scratch);
        }
        for limb in &limbs {
            limb.draw(self.lamp, &self.camera, &mut self.scratch);
        }
    }

    fn sprite(&self, PiecePose { piece, at, facing }: PiecePose) -> PieceSprite {
        let Piece { color, role } = piece;
        let scale = Vec2::splat(self.look.girth).extend(1.0);
        let pose =
            Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_z(facing), at);
        let colour = color.fold_wb(self.look.set.white, self.look.set.black);
        PieceSprite::new(
            shapes::mesh(role),
            pose,
            colour,
            self.lamp,
            &self.camera,
            &self.ground,
        )
    }

    fn cast_shadow(&mut self, figure: PiecePose) {
        let role = figure.piece.role;
        let foot = shapes::foot_radius(role) * self.look.girth;
        // Shares of the piece's height, and radii: its foot, then its stem and head.
        for (heights, radii) in [
            ([0.0, 0.2], [foot + 0.03, foot * 0.7]),
            ([0.2, 0.88], [foot * 0.45, foot * 0.55]),
        ] {
            let ends = heights.map(|share| figure.at + Vec3::Z * height(role) * share);
            self.shadows
                .cast(Rod { ends, radii }, self.lamp, &self.camera, &self.ground);
        }
    }

    fn soft_patches(&self, moment: &SceneState) -> Vec<SoftPatch> {
        let on_board = |spot: Vec3, squares: f32, softness: f32, colour| {
            let seen = self.camera.project(spot.with_z(0.0));
            let radius = squares * self.camera.scale_at(seen.z);
            SoftPatch {
                middle: seen.xy(),
                radius,
                softness,
                colour,
                strength: spot.z,
            }
        };
        let size = Vec2::new(self.still.width as f32, self.still.height as f32);
        let thumb = SoftPatch {
            middle: size / 2.0
                + Vec2::new(0.8, 0.6) * size.length() * (1.5 - 1.26 * moment.blocked),
            radius: size.length(),
            softness: 0.25,
            colour: [20, 24, 46],
            strength: if moment.blocked > 0.0 { 1.0 } else { 0.0 },
        };
        let soft_patches = [
            on_board(moment.shadow, 5.0, 0.5, [4, 1, 0]),
            on_board(moment.glare, 2.8, 0.9, [250, 253, 255]),
            thumb,
        ];
        soft_patches
            .into_iter()
            .filter(|soft_patch| soft_patch.strength > 0.0)
            .collect()
    }
}
