//! What lies under the pointer, in either view. A point of the picture runs from (0, 0) at its top
//! left to (1, 1) at its bottom right.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use shakmaty::{Board, Square};

use super::geometry::square_at;
use super::motion::Carried;
use super::painter::FLAT_FILL;
use super::set::dimensions;
use super::shown::{MainBoard, Shown};
use super::stage::CameraRig;
use super::{Viewing, centre};
use kibitz_ecs::settings::View;

/// Makes the piece on a square follow a point of the picture. With `None` it returns to its square.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
pub struct HoldPiece(pub Option<(Square, Vec2)>);

#[derive(Resource, Default, PartialEq)]
pub(super) struct Held(pub Option<(Square, Vec2)>);

/// Tells what lies under the pointer.
#[derive(SystemParam)]
pub struct Picker<'w, 's> {
    rig: Query<'w, 's, &'static CameraRig>,
    viewing: Res<'w, Viewing>,
    shown: Single<'w, 's, &'static Shown, With<MainBoard>>,
}

impl Picker<'_, '_> {
    /// The squares of the pieces under a point, nearest first, and then the square under it.
    pub fn squares_under(&self, point: Vec2) -> Vec<Square> {
        let board = &self.shown.diagram.board;
        let pieces = self.rig().map(|rig| pieces_along(rig.ray(point), board));
        let pieces = pieces.into_iter().flatten();
        pieces.chain(self.square_at(point)).collect()
    }

    /// The square under a point, whatever stands in front of it.
    pub fn square_at(&self, point: Vec2) -> Option<Square> {
        square_at(self.ground(point)?)
    }

    /// Where a square's centre is in the picture.
    pub fn point_of(&self, square: Square) -> Vec2 {
        match self.rig() {
            Some(rig) => rig.point_of(centre(square)),
            None => centre(square).xz() / self.flat_span() + 0.5,
        }
    }

    /// The x and z of the board's plane under a point.
    fn ground(&self, point: Vec2) -> Option<Vec2> {
        match self.rig() {
            Some(rig) => Some(at_height(rig.ray(point), 0.0)?.xz()),
            None => Some((point - 0.5) * self.flat_span()),
        }
    }

    /// The camera, unless the board is the flat one.
    fn rig(&self) -> Option<&CameraRig> {
        self.rig
            .single()
            .ok()
            .filter(|_| self.viewing.view == View::Solid)
    }

    /// How many squares wide and high the picture of the flat board is; negative when flipped.
    fn flat_span(&self) -> Vec2 {
        let size = self.viewing.size.as_vec2();
        size / size.min_element() * 8.0 / FLAT_FILL * self.shown.diagram.facing()
    }
}

pub(super) fn carry_held_piece(picker: Picker, held: Res<Held>, mut carried: ResMut<Carried>) {
    /// A piece is carried no farther from the board's centre, in squares.
    const REACH: f32 = 4.5;
    let place = |(square, point)| {
        let ground = picker.ground(point).filter(|ground| ground.is_finite())?;
        Some((
            square,
            ground.clamp(Vec2::splat(-REACH), Vec2::splat(REACH)),
        ))
    };
    carried.set_if_neq(Carried(held.0.and_then(place)));
}

fn at_height(ray: Ray3d, height: f32) -> Option<Vec3> {
    ray.plane_intersection_point(Vec3::Y * height, InfinitePlane3d::new(Vec3::Y))
}

fn pieces_along(ray: Ray3d, board: &Board) -> Vec<Square> {
    /// A piece is approximated by this many discs, which narrow to half its foot's radius.
    const DISCS: usize = 16;
    let mut hits: Vec<(f32, Square)> = board
        .iter()
        .filter_map(|(square, piece)| {
            let (foot, height) = dimensions(piece.role);
            (0..DISCS).rev().find_map(|disc| {
                let share = disc as f32 / DISCS as f32;
                let hit = at_height(ray, share * height)?;
                let radius = foot * (1.0 - 2.0 * share).max(0.55);
                (hit.xz().distance(centre(square).xz()) < radius)
                    .then(|| (hit.distance(ray.origin), square))
            })
        })
        .collect();
    hits.sort_by(|a, b| a.0.total_cmp(&b.0));
    hits.into_iter().map(|(_, square)| square).collect()
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::super::aim::CameraAim;
    use super::super::stage::Stage;
    use super::super::{ChangeView, StageName};
    use super::*;

    fn rig(angles: Vec2, size: UVec2) -> CameraRig {
        let aim = CameraAim {
            angles,
            ..default()
        };
        CameraRig::new(&Stage::built_in(StageName::Review), &aim, size)
    }

    #[test]
    fn every_square_is_in_view_and_can_be_clicked_in_either_view_and_any_shape_of_window() {
        let sizes = [uvec2(700, 640), uvec2(300, 900), uvec2(4000, 400)];
        let angles = [Vec2::ZERO, vec2(45.0, -40.0), vec2(180.0, 40.0)];
        for (size, angles) in sizes.into_iter().flat_map(|s| angles.map(|a| (s, a))) {
            for view in [View::Solid, View::Flat] {
                let mut world = World::new();
                let changes = [ChangeView::Resize(size), ChangeView::Show(view)];
                let viewing = changes
                    .into_iter()
                    .fold(Viewing::from_world(&mut world), Viewing::changed);
                world.insert_resource(viewing);
                let mut shown = Shown::default();
                shown.diagram.flipped = angles.x > 90.0;
                world.spawn((MainBoard, shown));
                world.spawn(rig(angles, size));
                let click = move |picker: Picker| {
                    for square in Square::ALL {
                        let point = picker.point_of(square);
                        assert_eq!(point, point.clamp(Vec2::ZERO, Vec2::ONE));
                        assert_eq!(picker.squares_under(point), [square]);
                    }
                    let is_white_near =
                        picker.point_of(Square::E1).y > picker.point_of(Square::E8).y;
                    assert_eq!(is_white_near, angles.x < 90.0);
                };
                world.run_system_once(click).unwrap();
            }
        }
    }

    #[test]
    fn a_click_on_the_kings_head_means_the_king_and_not_the_square_behind() {
        let rig = rig(Vec2::ZERO, uvec2(700, 640));
        let ray = rig.ray(rig.point_of(centre(Square::E1).with_y(1.3)));
        assert_eq!(pieces_along(ray, &Board::new())[0], Square::E1);
    }
}
