//! Real arms, cut from the real clips. Their outlines are model-labelled.

use std::path::Path;

use glam::{Vec2, Vec3};
use kibitz_capture::{Address, Capture};

use super::image::Image;

/// An arm that points left in its frame.
pub struct Arm {
    frame: Image,
    /// The place that is held over a square, and the pixels along a square.
    grip: Vec2,
    scale: f32,
    /// Where the arm's own picture ends. Beyond that it is mirrored to and fro.
    sleeve: (f32, f32),
    /// For each pixel of the frame, how much of it is the arm.
    opacity: Vec<f32>,
}

/// The light that an arm's shadow leaves, as a real clip has it.
pub struct Shadow(Image);

/// Where it lies beside the arm, in squares. The rest of that frame has pieces that have moved.
const SHADOW_CORNER: Vec2 = Vec2::new(-1.5, -4.6);
const SHADOW_SIZE: Vec2 = Vec2::new(6.0, 4.6);
const SHADOW_CELLS_A_SQUARE: f32 = 5.0;

const BARE_GRIP: Vec2 = Vec2::new(540.0, 915.0);
const BARE_SCALE: f32 = 110.0;

fn frame(games: &Path, name: &str, number: usize) -> Image {
    let mut clip = Capture::open(&Address::new(games.join(name).join("game.mp4"))).unwrap();
    Image::of(&clip.nth(number).unwrap().picture)
}

impl Arm {
    /// A bare arm, and one in a dark sleeve with a white cuff.
    pub fn both(games: &Path) -> [Self; 2] {
        let bare = [
            (450, 1000),
            (462, 920),
            (550, 850),
            (602, 772),
            (690, 776),
            (835, 798),
            (960, 772),
            (1080, 745),
            (1080, 940),
            (940, 968),
            (795, 1016),
            (650, 1038),
            (525, 1025),
        ];
        let sleeved = [
            (788, 80),
            (814, 40),
            (870, 20),
            (940, 28),
            (1020, 72),
            (1076, 82),
            (1143, 62),
            (1213, 42),
            (1280, 38),
            (1280, 184),
            (1160, 183),
            (1081, 178),
            (985, 181),
            (914, 181),
            (846, 162),
            (825, 141),
            (850, 122),
            (802, 105),
        ];
        [
            Self::cut(
                frame(games, "wood-top-video", 17),
                &bare,
                BARE_GRIP,
                BARE_SCALE,
                (1000.0, 1078.0),
            ),
            Self::cut(
                frame(games, "blitz-handheld", 86),
                &sleeved,
                Vec2::new(885.0, 105.0),
                80.0,
                (1220.0, 1278.0),
            ),
        ]
    }

    fn cut(
        frame: Image,
        outline: &[(u16, u16)],
        grip: Vec2,
        scale: f32,
        sleeve: (f32, f32),
    ) -> Self {
        let corners: Vec<Vec2> = outline
            .iter()
            .map(|(x, y)| Vec2::new(f32::from(*x), f32::from(*y)))
            .collect();
        let is_inside = |at: Vec2| {
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let crossed = sides.filter(|(a, b)| {
                (a.y > at.y) != (b.y > at.y)
                    && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
            });
            crossed.count() % 2 == 1
        };
        let width = frame.width;
        let opacity = (0..width * frame.height).map(|index| {
            f32::from(is_inside(Vec2::new(
                (index % width) as f32,
                (index / width) as f32,
            )))
        });
        Self {
            opacity: opacity.collect(),
            frame,
            grip,
            scale,
            sleeve,
        }
    }

    /// The colour at a place, in squares from the grip towards the shoulder and across.
    pub fn at(&self, place: Vec2) -> Option<Vec3> {
        if place.x < -2.0 || place.y.abs() > 2.0 {
            return None;
        }
        let mut at = self.grip + place * self.scale;
        let (from, length) = (self.sleeve.0, self.sleeve.1 - self.sleeve.0);
        if at.x > from {
            at.x = from + length - ((at.x - from) % (2.0 * length) - length).abs();
        }
        let index = at.y as usize * self.frame.width + at.x as usize;
        (at.min_element() >= 0.0 && self.opacity.get(index).is_some_and(|share| *share > 0.5))
            .then(|| self.frame.nearest(at))
    }
}

impl Shadow {
    pub fn cut(games: &Path) -> Self {
        let [lit, shaded] = [0, 17].map(|number| frame(games, "wood-top-video", number));
        let size = (SHADOW_SIZE * SHADOW_CELLS_A_SQUARE).as_usizevec2();
        Self(Image::new(size.x, size.y, |cell| {
            let place = SHADOW_CORNER + cell / SHADOW_CELLS_A_SQUARE;
            let at = BARE_GRIP + Vec2::new(place.x, place.y.min(-1.6)) * BARE_SCALE;
            let light = |image: &Image| {
                image
                    .around(at, BARE_SCALE / SHADOW_CELLS_A_SQUARE)
                    .element_sum()
                    + 30.0
            };
            Vec3::splat((light(&shaded) / light(&lit)).clamp(0.45, 1.0))
        }))
    }

    /// The share of the light that is left at a place, measured as for [`Arm::at`].
    pub fn at(&self, place: Vec2) -> f32 {
        let within = place - SHADOW_CORNER;
        let is_inside = within.min_element() >= 0.0 && within.cmplt(SHADOW_SIZE).all();
        if is_inside {
            self.0.between(within * SHADOW_CELLS_A_SQUARE).x
        } else {
            1.0
        }
    }
}
