//! How the board is looked at, and how to ask for another view.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use shakmaty::Square;

use kibitz_ecs::settings::{Settings, View};

/// The closest zoom keeps the camera outside the pieces.
pub(super) const ZOOMS: RangeInclusive<f32> = 0.6..=2.5;
/// No side of the picture is longer, in pixels; every renderer can make a texture this large.
pub(super) const MAX_SIDE: u32 = 4096;

/// Asks for another view of the board. A request that changes nothing causes no redraw.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum ChangeView {
    /// Draws the picture at this size, in pixels.
    Resize(UVec2),
    /// Adds these degrees to the azimuth and the elevation.
    Orbit(Vec2),
    /// Magnifies by this factor.
    Zoom(f32),
    /// Looks from the other player's side.
    Flip,
    /// Looks from this player's side.
    Face(shakmaty::Color),
    /// Returns to the stage's own viewpoint, on the same player's side.
    Reset,
    /// Shows the 3D or the 2D board.
    Show(View),
    /// Shows the other of the two.
    Switch,
    /// Moves the camera smoothly.
    Direct(Shot),
    /// Lets the camera sway gently, unless motion is reduced or there is no GPU.
    Drift(bool),
    /// Changes the stage.
    Stage(StageName),
}

/// A place for the camera, relative to the stage's viewpoint. The default is that viewpoint.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Degrees added to the azimuth; more is to the viewer's right.
    pub azimuth: f32,
    /// Degrees added to the elevation.
    pub elevation: f32,
    /// How much it magnifies, from 0.6 to 2.5.
    pub zoom: f32,
    /// The square that it closes in on, if not the board's centre.
    pub focus: Option<Square>,
    /// How long the camera takes to get there.
    pub seconds: f32,
}

impl Default for Shot {
    fn default() -> Self {
        Self {
            azimuth: 0.0,
            elevation: 0.0,
            zoom: 1.0,
            focus: None,
            seconds: 1.6,
        }
    }
}

impl Shot {
    /// Lower and closer, for a big moment on this square.
    pub fn close_on(square: Square) -> Self {
        Self {
            azimuth: 12.0_f32.copysign(super::centre(square).x),
            elevation: -7.0,
            zoom: 1.6,
            focus: Some(square),
            ..default()
        }
    }
}

/// One of the stages in `scenes/`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum StageName {
    /// Evenly lit and seen from high up, so that every square can be read and clicked.
    #[default]
    Review,
    /// Lower, and lit for effect.
    Exhibition,
}

/// How the board is looked at. [`ChangeView`] changes it.
#[derive(Resource, Debug, Clone, Copy, PartialEq)]
pub struct Viewing {
    /// Whether the board is the 3D or the 2D one.
    pub view: View,
    /// Whether it is seen from Black's side.
    pub flipped: bool,
    pub(super) size: UVec2,
    pub(super) stage: StageName,
    /// What the pointer has added: degrees of azimuth and elevation, and a zoom.
    pub(super) orbit: Vec2,
    pub(super) zoom: f32,
    pub(super) shot: Shot,
    pub(super) drifts: bool,
}

impl FromWorld for Viewing {
    fn from_world(world: &mut World) -> Self {
        Self {
            view: world.get_resource_or_init::<Settings>().view,
            flipped: false,
            size: UVec2::ONE,
            stage: StageName::default(),
            orbit: Vec2::ZERO,
            zoom: 1.0,
            shot: Shot::default(),
            drifts: false,
        }
    }
}

impl Viewing {
    pub(super) fn changed(mut self, change: ChangeView) -> Self {
        match change {
            ChangeView::Resize(size) => {
                let excess = (size.max_element() as f32 / MAX_SIDE as f32).max(1.0);
                self.size = (size.as_vec2() / excess).as_uvec2().max(UVec2::ONE);
            }
            // The 2D board stays square to its panel.
            ChangeView::Orbit(_) | ChangeView::Zoom(_) if self.view == View::Flat => {}
            ChangeView::Orbit(by) => self.orbit += by,
            ChangeView::Zoom(by) => {
                self.zoom = (self.zoom * by).clamp(*ZOOMS.start(), *ZOOMS.end());
            }
            ChangeView::Flip => self.flipped ^= true,
            ChangeView::Face(side) => self.flipped = side.is_black(),
            ChangeView::Reset => (self.orbit, self.zoom, self.shot) = (Vec2::ZERO, 1.0, default()),
            ChangeView::Show(view) => self.view = view,
            ChangeView::Switch if self.view == View::Flat => self.view = View::Solid,
            ChangeView::Switch => self.view = View::Flat,
            ChangeView::Direct(shot) => self.shot = shot,
            ChangeView::Drift(drifts) => self.drifts = drifts,
            ChangeView::Stage(stage) => self.stage = stage,
        }
        self
    }
}
