//! The table, the pieces' paint, the light and the camera.

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};

use super::{between, random_step};

/// The colours that sets are sold in.
const PAINTS: [Vec3; 9] = [
    vec3(214.0, 48.0, 44.0),
    vec3(36.0, 96.0, 196.0),
    vec3(244.0, 200.0, 40.0),
    vec3(52.0, 160.0, 76.0),
    vec3(136.0, 68.0, 168.0),
    vec3(240.0, 128.0, 32.0),
    vec3(48.0, 184.0, 200.0),
    vec3(236.0, 116.0, 164.0),
    vec3(116.0, 72.0, 44.0),
];

/// White laminate, grey laminate, pale wood and dark felt, each with the depth of its grain.
const TABLES: [(Vec3, f32); 4] = [
    (vec3(222.0, 222.0, 218.0), 0.004),
    (vec3(176.0, 180.0, 182.0), 0.01),
    (vec3(212.0, 182.0, 140.0), 0.05),
    (vec3(40.0, 48.0, 52.0), 0.04),
];

/// Everything about a table except the pieces' places.
#[derive(Debug, Clone)]
pub struct TableLook {
    /// The picture's width and height.
    pub size: (usize, usize),
    /// The side of the square piece in the middle of the picture, in pixels.
    pub unit: f32,
    /// The direction in which the camera tilts. Its length is the angle in radians.
    pub(super) lean: Vec2,
    pub(super) table: (Vec3, f32),
    pub(super) paints: [Vec3; 7],
    /// The width of the pale border round each face.
    pub(super) rim: f32,
    /// Where the pieces' shadows fall.
    pub(super) shadow: Vec2,
    pub(super) light: Lighting,
    pub(super) blur: f32,
    /// In grey levels.
    pub(super) noise: f32,
    /// How many cards and other things lie about.
    pub(super) clutter: usize,
}

#[derive(Debug, Clone)]
pub(super) struct Lighting {
    pub colour: Vec3,
    /// The gradient of the brightness, as a share for each unit.
    pub slope: Vec2,
    /// A band of shade across the table: its normal, its place, and the share of light that it takes.
    pub shade: (Vec2, f32, f32),
    /// A lamp's spot, and by what share it is brighter.
    pub spot: (Vec2, f32),
}

impl Default for TableLook {
    /// Bright pieces on a white table, in good light.
    fn default() -> Self {
        Self {
            size: (1280, 720),
            unit: 52.0,
            lean: vec2(0.0, 0.1),
            table: TABLES[0],
            paints: std::array::from_fn(|number| PAINTS[number]),
            rim: 0.0,
            shadow: vec2(0.04, 0.05),
            light: Lighting {
                colour: Vec3::ONE,
                slope: vec2(0.002, -0.006),
                shade: (Vec2::X, 0.0, 0.0),
                spot: (Vec2::ZERO, 0.0),
            },
            blur: 0.08,
            noise: 1.5,
            clutter: 0,
        }
    }
}

impl TableLook {
    /// A 720p table in fair light, with black faces on pale rims or with bare coloured pieces.
    pub fn random(is_coloured: bool, rng: &mut Rng) -> Self {
        let mut paints = PAINTS;
        rng.shuffle(&mut paints);
        // One coloured set in five has the same colour for both pieces of a kind.
        if rng.u8(..5) == 0 {
            (paints[1], paints[4]) = (paints[0], paints[3]);
        }
        let black = Vec3::splat(between(rng, 14.0, 44.0));
        let mut spread =
            |low: f32, high: f32| low + vec3(rng.f32(), rng.f32(), rng.f32()) * (high - low);
        let paints = std::array::from_fn(|n| {
            if is_coloured {
                paints[n] * spread(0.85, 1.05)
            } else {
                black
            }
        });
        let colour = spread(0.9, 1.05);
        let [lean, shadow, slope] =
            [0.3, 0.1, 0.015].map(|most| random_step(rng, most) * rng.f32());
        Self {
            unit: between(rng, 32.0, 54.0),
            lean,
            table: TABLES[rng.usize(..if is_coloured { 4 } else { 3 })],
            paints,
            rim: if is_coloured {
                0.0
            } else {
                between(rng, 0.035, 0.07)
            },
            shadow,
            light: Lighting {
                colour: colour * between(rng, 0.75, 1.05),
                slope,
                ..Self::default().light
            },
            blur: between(rng, 0.02, 0.2),
            noise: between(rng, 1.0, 3.5),
            clutter: rng.usize(..6),
            ..Self::default()
        }
    }

    /// In a dim room, under a sharp shadow, or with a lamp that burns out a part of the table.
    pub fn in_bad_light(mut self, near: Vec2, rng: &mut Rng) -> Self {
        let light = &mut self.light;
        match rng.u8(..3) {
            0 => {
                light.colour *= vec3(1.0, 0.85, 0.65) * between(rng, 0.18, 0.35);
                self.noise = between(rng, 2.5, 5.0);
            }
            1 => {
                let normal = (Vec2::Y + random_step(rng, 0.25)).normalize();
                light.shade = (normal, normal.dot(near), between(rng, 0.4, 0.7));
            }
            _ => {
                light.spot = (near + random_step(rng, 1.5), between(rng, 0.8, 2.0));
                light.slope = random_step(rng, 0.04);
            }
        }
        self
    }

    /// How far the picture reaches from its middle, in units.
    pub fn reach(&self) -> Vec2 {
        vec2(self.size.0 as f32, self.size.1 as f32) / self.unit / 2.0
    }
}

impl Lighting {
    pub fn at(&self, place: Vec2) -> Vec3 {
        /// The half width of the band of shade, and the width of its edge.
        const BAND: (f32, f32) = (2.0, 0.08);
        let (normal, far, depth) = self.shade;
        let within = BAND.0 - (normal.dot(place) - far - BAND.0).abs();
        let shade = 1.0 - depth * (within / BAND.1).clamp(0.0, 1.0);
        let spot = 1.0 + self.spot.1 / (1.0 + place.distance_squared(self.spot.0) / 9.0);
        self.colour * (1.0 + self.slope.dot(place)).max(0.1) * shade * spot
    }
}
