//! The camera: it orbits the board, frames it, and draws into a picture that a panel shows.

use std::ops::RangeInclusive;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::Extent3d;
use shakmaty::{File, Rank, Square};

use super::centre;
use super::set::{HALF_BOARD, THICKNESS, dimensions};
use super::shown::Shown;
use super::stage::{BoardAnchor, Viewpoint};

/// From just above the table to straight down, in degrees.
pub(super) const ELEVATIONS: RangeInclusive<f32> = 10.0..=90.0;
/// The closest zoom keeps the camera outside the pieces.
const ZOOMS: RangeInclusive<f32> = 0.6..=2.5;
/// The share of the picture that the board fills at a zoom of 1.
const FILL: f32 = 0.95;
/// No side of the picture is longer, in pixels; every renderer can make a texture this large.
const LONGEST_SIDE: u32 = 4096;

/// The picture of the scene.
#[derive(Resource)]
pub(crate) struct BoardPicture(pub Handle<Image>);

/// Asks for another view of the board.
#[derive(Message, Debug, Clone, Copy)]
pub(crate) enum ChangeView {
    /// Draws the picture at this size, in pixels.
    Resize(UVec2),
    /// Adds these degrees to the azimuth and the elevation.
    Orbit(Vec2),
    /// Magnifies by this factor.
    Zoom(f32),
    /// Looks from the other player's side.
    Flip,
    /// Returns to the stage's own viewpoint.
    Reset,
}

/// Where the camera is.
#[derive(Component, Debug, Clone, Copy, PartialEq)]
pub(super) struct Orbit {
    home: Viewpoint,
    now: Viewpoint,
    zoom: f32,
    size: UVec2,
}

impl Orbit {
    pub fn new(home: Viewpoint) -> Self {
        Self {
            home,
            now: home,
            zoom: 1.0,
            size: UVec2::ONE,
        }
    }

    fn changed(mut self, change: &ChangeView) -> Self {
        match *change {
            ChangeView::Resize(size) => {
                self.size =
                    (size * LONGEST_SIDE / size.max_element().max(LONGEST_SIDE)).max(UVec2::ONE);
            }
            ChangeView::Orbit(by) => {
                self.now.azimuth = (self.now.azimuth + by.x) % 360.0;
                self.now.elevation =
                    (self.now.elevation + by.y).clamp(*ELEVATIONS.start(), *ELEVATIONS.end());
            }
            ChangeView::Zoom(by) => {
                self.zoom = (self.zoom * by).clamp(*ZOOMS.start(), *ZOOMS.end())
            }
            ChangeView::Flip => self.now.azimuth = (self.now.azimuth + 180.0) % 360.0,
            ChangeView::Reset => (self.now, self.zoom) = (self.home, 1.0),
        }
        self
    }

    /// The tangents of half the angles of view, across and up.
    fn slopes(&self) -> Vec2 {
        let up = (self.now.field_of_view.to_radians() / 2.0).tan();
        vec2(up * self.size.x as f32 / self.size.y as f32, up)
    }

    /// The nearest place from which the board and the tallest pieces are all in view.
    fn place(&self) -> Transform {
        let rotation = looking_from(self.now.azimuth, self.now.elevation);
        let king = dimensions(shakmaty::Role::King).1;
        let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)];
        let extremes = [(HALF_BOARD, -THICKNESS), (3.5, king)].map(|(half, y)| {
            corners.map(|(x, z)| rotation.inverse() * vec3(x * half, y, z * half))
        });
        let slopes = self.slopes() * FILL;
        // Each side of the view is pushed in until it touches a point.
        let touch = |sign: f32| {
            let reaches = extremes
                .as_flattened()
                .iter()
                .map(|point| sign * point.xy() + slopes * point.z);
            reaches.fold(Vec2::MIN, Vec2::max)
        };
        let (high, low) = (touch(1.0), touch(-1.0));
        let distance = ((high + low) / (2.0 * slopes)).max_element() / self.zoom;
        Transform::from_translation(rotation * ((high - low) / 2.0).extend(distance))
            .with_rotation(rotation)
    }

    /// The ray through a point of the picture, whose top left is (0, 0) and bottom right (1, 1).
    fn ray(&self, point: Vec2) -> (Vec3, Vec3) {
        let place = self.place();
        let sideways = (point * 2.0 - 1.0) * vec2(1.0, -1.0) * self.slopes();
        (place.translation, place.rotation * sideways.extend(-1.0))
    }
}

/// The rotation of a camera or lamp that looks at the origin from these degrees.
pub(super) fn looking_from(azimuth: f32, elevation: f32) -> Quat {
    Quat::from_euler(
        EulerRot::YXZ,
        azimuth.to_radians(),
        -elevation.to_radians(),
        0.0,
    )
}

pub(super) fn move_camera(
    mut changes: MessageReader<ChangeView>,
    camera: Single<(&mut Orbit, &mut Transform)>,
    picture: Res<BoardPicture>,
    mut images: ResMut<Assets<Image>>,
) {
    let (mut orbit, mut transform) = camera.into_inner();
    let new = changes.read().fold(*orbit, Orbit::changed);
    if new.size != orbit.size
        && let Some(mut image) = images.get_mut(&picture.0)
    {
        image.resize(Extent3d {
            width: new.size.x,
            height: new.size.y,
            depth_or_array_layers: 1,
        });
    }
    if orbit.set_if_neq(new) {
        *transform = new.place();
    }
}

/// Tells what lies under the pointer.
#[derive(SystemParam)]
pub(crate) struct Picker<'w, 's> {
    orbit: Query<'w, 's, &'static Orbit>,
    anchor: Query<'w, 's, &'static GlobalTransform, With<BoardAnchor>>,
    shown: Res<'w, Shown>,
}

impl Picker<'_, '_> {
    /// The squares of the pieces under a point of the picture, nearest first, and then the square
    /// under it. The picture's top left is (0, 0) and its bottom right (1, 1).
    pub fn squares_under(&self, point: Vec2) -> Vec<Square> {
        let (Ok(orbit), Ok(anchor)) = (self.orbit.single(), self.anchor.single()) else {
            return Vec::new();
        };
        let (origin, direction) = orbit.ray(point);
        let board_from_world = anchor.affine().inverse();
        let origin = board_from_world.transform_point3(origin);
        squares_along(
            origin,
            board_from_world.transform_vector3(direction),
            &self.shown.board,
        )
    }
}

fn squares_along(origin: Vec3, direction: Vec3, board: &shakmaty::Board) -> Vec<Square> {
    /// A piece is taken for this many discs, which narrow to half its foot's radius.
    const DISCS: usize = 16;
    let at_height = |y: f32| origin + direction * (y - origin.y) / direction.y;
    let mut hits: Vec<(f32, Square)> = board
        .iter()
        .filter_map(|(square, piece)| {
            let (foot, height) = dimensions(piece.role);
            (0..DISCS).rev().find_map(|disc| {
                let share = disc as f32 / DISCS as f32;
                let hit = at_height(share * height);
                let radius = foot * (1.0 - 2.0 * share).max(0.55);
                (hit.xz().distance(centre(square).xz()) < radius)
                    .then(|| (hit.distance(origin), square))
            })
        })
        .collect();
    hits.sort_by(|a, b| a.0.total_cmp(&b.0));
    let ground = at_height(0.0);
    let file = File::try_from((4.0 + ground.x).floor() as i32).ok();
    let rank = Rank::try_from((4.0 - ground.z).floor() as i32).ok();
    let under = file
        .zip(rank)
        .map(|(file, rank)| Square::from_coords(file, rank));
    hits.into_iter()
        .map(|(_, square)| square)
        .chain(under)
        .collect()
}

#[cfg(test)]
mod tests {
    use shakmaty::Board;

    use super::*;

    fn orbit(azimuth: f32, elevation: f32, size: UVec2) -> Orbit {
        Orbit::new(Viewpoint {
            azimuth,
            elevation,
            field_of_view: 30.0,
        })
        .changed(&ChangeView::Resize(size))
    }

    /// Where Bevy's own projection puts a point, from (0, 0) to (1, 1).
    fn seen(orbit: &Orbit, point: Vec3) -> Vec2 {
        let aspect = orbit.size.x as f32 / orbit.size.y as f32;
        let projection = Mat4::perspective_infinite_reverse_rh(30_f32.to_radians(), aspect, 0.1);
        let clip = (projection * orbit.place().to_matrix().inverse()).project_point3(point);
        (clip.xy() * vec2(1.0, -1.0) + 1.0) / 2.0
    }

    #[test]
    fn every_square_is_in_view_and_can_be_clicked_in_any_shape_of_window() {
        for size in [uvec2(700, 640), uvec2(300, 900), uvec2(9000, 900)] {
            for (azimuth, elevation) in [(0.0, 48.0), (45.0, 15.0), (180.0, 90.0)] {
                let orbit = orbit(azimuth, elevation, size);
                for square in Square::ALL {
                    let point = seen(&orbit, centre(square));
                    assert_eq!(point, point.clamp(Vec2::ZERO, Vec2::ONE));
                    let (origin, direction) = orbit.ray(point);
                    assert_eq!(squares_along(origin, direction, &Board::empty()), [square]);
                }
            }
        }
    }

    #[test]
    fn a_click_on_the_kings_head_means_the_king_and_not_the_square_behind() {
        let orbit = orbit(0.0, 48.0, uvec2(700, 640));
        let (origin, direction) = orbit.ray(seen(&orbit, centre(Square::E1).with_y(1.3)));
        assert_eq!(
            squares_along(origin, direction, &Board::new())[0],
            Square::E1
        );
    }
}
