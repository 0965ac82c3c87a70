//! Simulated tangram tables.

use std::sync::Arc;

use glam::{Affine2, Vec2, vec2};
use kibitz_capture::{Frame, FrameKind, Picture};
use kibitz_tangram::sim::{Layout, TableLook, TableRenderer};
use kibitz_tangram::vision::{BUILT_IN, Field, Side};

/// The middles of the two sides of [`studio`]'s table.
pub const SIDES: [Vec2; 2] = [vec2(-5.5, 0.0), vec2(5.5, 0.0)];

pub fn both_sides() -> Field {
    Field::of(&[Side::Left, Side::Right])
}

pub fn number(name: &str) -> usize {
    BUILT_IN.iter().position(|file| file.0 == name).unwrap()
}

pub fn layout(figure: usize) -> Layout {
    Layout::read(BUILT_IN[figure].1).unwrap()
}

pub fn scatter() -> Layout {
    Layout::scatter(&mut fastrand::Rng::with_seed(1), Vec2::splat(3.0))
}

/// The first on the left and the second on the right.
pub fn apart(layouts: [Layout; 2]) -> [Layout; 2] {
    [0, 1].map(|side| layouts[side].moved(Affine2::from_translation(SIDES[side])))
}

/// A small plain table.
pub fn studio() -> TableRenderer {
    let mut look = TableLook::default();
    (look.size, look.unit) = ((560, 320), 25.0);
    TableRenderer::new(look, &[], fastrand::Rng::with_seed(1))
}

pub fn video_frame(picture: Picture, at: f64) -> Frame {
    Frame {
        picture: Arc::new(picture),
        at,
        kind: FrameKind::Video,
    }
}
