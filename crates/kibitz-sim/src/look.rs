//! The appearance of the set, the room and the camera.

use fastrand::Rng;
use glam::{Vec2, Vec3};
use shakmaty::ByColor;

use super::draw::PinholeCamera;
use super::materials::{self, SetColours, rgb};
use super::random::RngExt;

/// The shortest side of a square, in pixels, at which a person still reads the board with ease.
const MIN_SQUARE_PIXELS: f32 = 14.0;

/// A player's arm.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct ArmColours {
    pub skin: Vec3,
    pub sleeve: Vec3,
}

/// A set, a room and a camera. The default is an easy one, and the presets each make one thing
/// hard, so they combine: `Look::random(7).wood_on_wood().low_view()`.
#[derive(Debug, Clone, PartialEq)]
pub struct Look {
    /// Columns of a frame.
    pub width: usize,
    /// Rows of a frame.
    pub height: usize,
    /// The sensor's noise, as a standard deviation in grey levels.
    pub noise: f32,
    /// Degrees round the board: 0 is behind White, 90 beside the h-file, 180 behind Black.
    pub azimuth: f32,
    /// Degrees above the table.
    pub elevation: f32,
    /// Squares from the camera to the middle of the board.
    pub distance: f32,
    /// Degrees by which the camera leans.
    pub roll: f32,
    /// The share of the frame's width or height that the board and its pieces span.
    pub fill: f32,
    /// Barrel distortion: the share by which the frame's corners are drawn in.
    pub barrel: f32,
    pub(super) mirrored: bool,
    pub(super) a1_light: bool,
    pub(super) second_board: bool,
    pub(super) set: SetColours,
    /// The width of the board's border, in squares.
    pub(super) border: f32,
    /// The width of the pieces, where 1 is a club set.
    pub(super) girth: f32,
    pub(super) table: Vec3,
    /// How far a shadow falls for each square of height.
    pub(super) shadow_fall: Vec2,
    /// The share of the light that a shadow removes.
    pub(super) shadow_depth: f32,
    /// The gain of red, green and blue.
    pub(super) tint: Vec3,
    pub(super) outfits: ByColor<ArmColours>,
    pub(super) seed: u64,
}

impl Default for Look {
    fn default() -> Self {
        let arm_colours = |skin: usize, sleeve: usize| ArmColours {
            skin: rgb(materials::SKINS[skin]),
            sleeve: rgb(materials::SLEEVES[sleeve]),
        };
        Self {
            width: 480,
            height: 360,
            noise: 2.0,
            azimuth: 84.0,
            elevation: 55.0,
            distance: 18.0,
            roll: 0.0,
            fill: 0.9,
            barrel: 0.0,
            mirrored: false,
            a1_light: false,
            second_board: false,
            set: materials::WALNUT,
            border: 0.45,
            girth: 1.0,
            table: rgb(materials::TABLES[3]),
            shadow_fall: Vec2::new(-0.3, 0.42),
            shadow_depth: 0.28,
            tint: Vec3::ONE,
            outfits: ByColor {
                white: arm_colours(1, 0),
                black: arm_colours(3, 1),
            },
            seed: 0,
        }
    }
}

impl Look {
    /// A tenth of the light, and the noise of a cheap sensor.
    pub fn very_dark(self) -> Self {
        Self {
            tint: self.tint * 0.12,
            noise: 4.0,
            ..self
        }
    }

    /// An ordinary set from any side, with the whole board in view.
    pub fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed ^ 0x100c);
        let side = rng.pick(&[0.0, 90.0, 90.0, 180.0, 270.0, 270.0]);
        let askew = rng.pick(&[6.0, 15.0, 40.0]);
        let warmth = rng.within(0.1);
        let mut set = rng.pick(&materials::CLUB_SETS);
        for colour in [
            &mut set.light,
            &mut set.dark,
            &mut set.white,
            &mut set.black,
        ] {
            *colour *= Vec3::from_array([(); 3].map(|()| rng.between(0.95, 1.01)));
        }
        Self {
            noise: rng.between(1.0, 4.0),
            azimuth: side + rng.within(askew),
            elevation: rng.between(40.0, 78.0),
            distance: rng.between(14.0, 24.0),
            roll: rng.within(3.0),
            fill: rng.between(0.76, 0.92),
            set,
            border: rng.between(0.25, 0.65),
            girth: rng.between(0.88, 1.08),
            table: rgb(rng.pick(&materials::TABLES)),
            shadow_fall: rng.step(0.2, 0.9),
            shadow_depth: rng.between(0.15, 0.38),
            tint: Vec3::new(1.0 + warmth, 1.0, 1.0 - warmth) * rng.between(0.78, 1.02),
            outfits: ByColor::new_with(|_| ArmColours {
                skin: rgb(rng.pick(&materials::SKINS)),
                sleeve: rgb(rng.pick(&materials::SLEEVES)),
            }),
            seed,
            ..Self::default()
        }
        .legible()
    }

    /// Pieces of the same two woods as the squares.
    pub fn wood_on_wood(mut self) -> Self {
        self.set = materials::WOOD_ON_WOOD;
        self
    }

    /// Black pieces on black squares, and white on white.
    pub fn black_on_black(mut self) -> Self {
        self.set = materials::BLACK_ON_BLACK;
        self
    }

    /// Pieces in two bright paints.
    pub fn painted(mut self) -> Self {
        [self.set.white, self.set.black] = self.rng().pick(&materials::PAINTS).map(rgb);
        self
    }

    /// From low beside the a-file, where pieces hide each other.
    pub fn low_view(mut self) -> Self {
        let rng = &mut self.rng();
        (self.width, self.height) = (640, 360);
        self.azimuth = 270.0 + rng.within(10.0);
        self.elevation = rng.between(24.0, 30.0);
        self.distance = rng.between(14.0, 18.0);
        self.fill = 0.92;
        self
    }

    /// From straight above, where pieces are little more than discs.
    pub fn overhead(mut self) -> Self {
        self.elevation = self.rng().between(85.0, 90.0);
        self
    }

    /// Taller than wide.
    pub fn portrait(mut self) -> Self {
        (self.width, self.height) = (self.width.min(self.height), self.width.max(self.height));
        self.legible()
    }

    /// The board turned by a quarter, so that a1 is light.
    pub fn a1_light(mut self) -> Self {
        self.a1_light = true;
        self
    }

    /// Left and right swapped, as by a phone's front camera.
    pub fn mirrored(mut self) -> Self {
        self.mirrored = true;
        self
    }

    /// Another board with its pieces further along the table.
    pub fn second_board(mut self) -> Self {
        let rng = &mut self.rng();
        self.second_board = true;
        self.azimuth = 90.0 + rng.within(12.0);
        self.elevation = rng.between(36.0, 44.0);
        (self.width, self.height) = (self.width.max(480), self.height.max(480));
        self.legible()
    }

    /// A near, wide lens that bends straight lines.
    pub fn wide_lens(mut self) -> Self {
        let rng = &mut self.rng();
        self.barrel = rng.between(0.14, 0.26);
        self.distance = rng.between(11.0, 13.0);
        self.fill = 0.92;
        self.legible()
    }

    /// Whether left and right are swapped.
    pub fn is_mirrored(&self) -> bool {
        self.mirrored
    }

    pub(super) fn rng(&self) -> Rng {
        Rng::with_seed(self.seed)
    }

    /// From low enough that one kind of piece can be told from another by its outline.
    #[cfg(any(test, feature = "trials"))]
    pub(super) fn showing_outlines(mut self) -> Self {
        self.elevation = self.elevation.min(55.0);
        self.legible()
    }

    /// Raises the camera until the farthest squares can be read.
    fn legible(mut self) -> Self {
        while self.elevation < 85.0
            && PinholeCamera::new(&self).smallest_square() < MIN_SQUARE_PIXELS
        {
            self.elevation += 2.0;
        }
        self
    }
}
