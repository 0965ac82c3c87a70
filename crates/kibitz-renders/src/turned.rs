//! Turned pieces in the Staunton manner and its relatives. Each style is drawn at random.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec3};
use shakmaty::Role;

use crate::knight;
use crate::mesh::Mesh;
use crate::random::RngExt;

const SIDES: usize = 18;

/// What the pieces of one set have in common. Lengths are in radii of a piece's base.
pub struct Style {
    /// From the floor up to where the stem starts.
    base: Vec<Vec2>,
    neck: f32,
    /// How sharply the stem narrows. A cone has 1.
    concavity: f32,
    collar: f32,
    collar_thickness: f32,
    rings: usize,
    /// Plain balls and spikes stand for crosses and crowns, as in many East European sets.
    is_plain: bool,
}

/// Adds the part of an ellipse between two latitudes, in half turns from its lowest point.
fn arc(profile: &mut Vec<Vec2>, centre: Vec2, radii: Vec2, (from, to): (f32, f32), steps: usize) {
    profile.extend((0..=steps).map(|step| {
        let (sin, cos) = ((from + (to - from) * step as f32 / steps as f32) * PI).sin_cos();
        centre + radii * Vec2::new(sin, -cos)
    }));
}

fn ball(height: f32, radius: f32) -> Mesh {
    Mesh::blob(Vec3::Z * height, Vec3::splat(radius), 1.0)
}

impl Style {
    pub fn random(rng: &mut Rng) -> Self {
        let (mut base, mut at) = (vec![Vec2::X], Vec2::X);
        for _ in 0..rng.usize(1..=3) {
            let half = rng.between(0.05, 0.18);
            let bulge = Vec2::new(half * rng.between(0.2, 1.2), half);
            let centre = at + Vec2::new(-bulge.x, half);
            arc(&mut base, centre, bulge, (0.2, 1.0), 4);
            at = centre + Vec2::new(-rng.between(-0.08, 0.12), half);
        }
        base.push(Vec2::new(at.x.min(0.85) - rng.between(0.0, 0.12), at.y));
        Self {
            base,
            neck: rng.between(0.22, 0.42),
            concavity: rng.between(1.2, 4.5),
            collar: rng.between(0.52, 0.78),
            collar_thickness: rng.between(0.05, 0.11),
            rings: rng.usize(0..=2),
            is_plain: rng.happens(0.14),
        }
    }

    /// A piece whose base has a radius of 1, about `height` tall.
    pub fn piece(&self, role: Role, height: f32, rng: &mut Rng) -> Mesh {
        match role {
            Role::Pawn => self.pawn(height, rng),
            Role::Knight => self.knight(height, rng),
            Role::Bishop => self.bishop(height, rng),
            Role::Rook => self.rook(height, rng),
            Role::Queen => self.queen(height, rng),
            Role::King => self.king(height, rng),
        }
    }

    /// The base, and a stem up to a height at which it has a radius.
    fn stem(&self, top: Vec2) -> Vec<Vec2> {
        let mut profile = self.base.clone();
        let foot = profile[profile.len() - 1];
        profile.extend((1..=7).map(|step| {
            let along = (step as f32 / 7.0).powf(1.4);
            let radius = top.x + (foot.x - top.x) * (1.0 - along).powf(self.concavity);
            Vec2::new(radius, foot.y + (top.y - foot.y).max(0.1) * along)
        }));
        profile
    }

    /// A stem with its collar and rings, which end at a height.
    fn body(&self, height: f32, rings: usize, collar_scale: f32) -> Vec<Vec2> {
        let half = self.collar_thickness;
        let mut level = height - half * (2.0 + 1.7 * rings as f32);
        let mut profile = self.stem(Vec2::new(self.neck, level));
        for ring in 0..=rings {
            let (radius, half) = match ring {
                0 => (self.collar * collar_scale, half),
                _ => (self.neck + 0.2 - 0.04 * ring as f32, half * 0.85),
            };
            let centre = Vec2::new(self.neck, level + half);
            let radii = Vec2::new(radius - self.neck, half);
            arc(&mut profile, centre, radii, (0.0, 1.0), 4);
            level += 2.0 * half;
        }
        profile
    }

    fn pawn(&self, height: f32, rng: &mut Rng) -> Mesh {
        let radius = rng.between(0.43, 0.63);
        let collar_scale = if rng.happens(0.15) { 0.6 } else { 0.95 };
        let mut profile = self.body(height - 1.8 * radius, 0, collar_scale);
        let centre = Vec2::Y * (height - radius);
        arc(&mut profile, centre, Vec2::splat(radius), (0.17, 1.0), 9);
        Mesh::turned(&profile, SIDES)
    }

    fn knight(&self, height: f32, rng: &mut Rng) -> Mesh {
        let mut profile = self.base.clone();
        let foot = profile[profile.len() - 1];
        profile.extend([foot + Vec2::new(0.04, 0.12), Vec2::Y * (foot.y + 0.14)]);
        let mut mesh = Mesh::turned(&profile, SIDES);
        let width = rng.between(1.9, 2.45);
        let scale = Vec3::new(width, width, (height - foot.y) / 1.05);
        let place = Affine3A::from_translation(Vec3::Z * foot.y) * Affine3A::from_scale(scale);
        mesh.add(knight::head(rng).transformed(place));
        mesh
    }

    fn bishop(&self, height: f32, rng: &mut Rng) -> Mesh {
        let (radius, length) = (rng.between(0.42, 0.6), rng.between(1.15, 1.6));
        let (finial, point) = (rng.between(0.1, 0.2), rng.between(0.15, 0.55));
        let bottom = height - length - finial * 1.3;
        let mut profile = self.body(bottom + 0.08, self.rings, 1.0);
        profile.extend((1..=10).map(|step| {
            let along = 0.5 - 0.5 * (step as f32 / 10.0 * PI).cos();
            let egg = (4.0 * along * (1.0 - along)).sqrt() * (1.0 + point * (1.0 - 2.0 * along));
            Vec2::new(radius * egg * 0.95, bottom + length * along)
        }));
        let mut mesh = Mesh::turned(&profile, SIDES);
        mesh.add(ball(height - finial, finial));
        mesh
    }

    fn rook(&self, height: f32, rng: &mut Rng) -> Mesh {
        let (radius, turret) = (rng.between(0.66, 0.88), rng.between(0.5, 0.9));
        let waist = Vec2::new(radius * rng.between(0.62, 0.88), height - turret - 0.15);
        let mut profile = self.stem(waist);
        let gap_depth = if rng.happens(0.13) {
            0.0
        } else {
            rng.between(0.15, 0.35)
        };
        let (inner, well) = (radius * rng.between(0.55, 0.78), rng.between(0.15, 0.45));
        let flare = radius * rng.between(0.85, 1.0);
        profile.extend(
            [
                (flare, turret),
                (flare, turret - 0.04),
                (radius, 0.03),
                (radius - 0.02, 0.0),
                (inner + 0.02, 0.0),
                (inner, 0.03),
                (inner - 0.02, well),
                (inner - 0.06, well + 0.01),
                (0.0, well),
            ]
            .map(|(radius, depth)| Vec2::new(radius, height - depth)),
        );
        let (merlons, gap_sides) = (rng.usize(4..=6), rng.usize(2..=3));
        Mesh::tube(profile.len(), merlons * 8, |ring, angle| {
            let side = (angle / PI * 4.0 * merlons as f32).round() as usize;
            let top = height - if side % 8 < gap_sides { gap_depth } else { 0.0 };
            (Vec2::from_angle(angle) * profile[ring].x).extend(profile[ring].y.min(top))
        })
    }

    /// A body with a cup that flares to a rim. The cup is the last five points.
    fn crowned(&self, rim: Vec2, rng: &mut Rng) -> Vec<Vec2> {
        let (length, flare) = (rng.between(0.6, 1.0), rng.between(0.9, 2.6));
        let mut profile = self.body(rim.y - length, self.rings.max(1), 1.0);
        profile.extend((1..=5).map(|step| {
            let along = step as f32 / 5.0;
            let radius = self.neck + (rim.x - self.neck) * along.powf(flare);
            Vec2::new(radius, rim.y - length * (1.0 - along))
        }));
        profile
    }

    fn queen(&self, height: f32, rng: &mut Rng) -> Mesh {
        let (finial, dome) = (rng.between(0.1, 0.2), rng.between(0.12, 0.4));
        let rim = Vec2::new(rng.between(0.55, 0.76), height - dome - 1.6 * finial);
        let mut profile = self.crowned(rim, rng);
        let lip = profile.len() - 1;
        profile.push(rim - Vec2::X * 0.07);
        let radii = Vec2::new(rim.x * rng.between(0.55, 0.78), dome + 0.1);
        arc(&mut profile, Vec2::Y * (rim.y - 0.1), radii, (0.5, 1.0), 4);
        let points = rng.usize(7..=12);
        let reach = if self.is_plain {
            0.0
        } else {
            rng.between(0.06, 0.26)
        };
        let mut mesh = Mesh::tube(profile.len(), points * 4, |ring, angle| {
            let mut point = profile[ring];
            if ring == lip || ring == lip + 1 {
                let scallop = (angle * points as f32 / 2.0).sin().abs();
                point += Vec2::new(0.5, 1.0) * reach * (0.6 - scallop);
            }
            (Vec2::from_angle(angle) * point.x).extend(point.y)
        });
        if !self.is_plain && rng.happens(0.2) {
            mesh.add(pearls(rim + Vec2::new(0.3, 0.6) * reach, points));
        }
        mesh.add(ball(height - finial, finial));
        mesh
    }

    fn king(&self, height: f32, rng: &mut Rng) -> Mesh {
        let (cross, dome) = (rng.between(0.55, 0.95), rng.between(0.08, 0.3));
        let rim = Vec2::new(rng.between(0.5, 0.7), height - cross - dome);
        let mut profile = self.crowned(rim, rng);
        profile.push(rim + Vec2::new(-0.03, 0.05));
        let radii = Vec2::new(rim.x * rng.between(0.5, 0.95), dome);
        arc(&mut profile, Vec2::Y * (rim.y + 0.05), radii, (0.5, 1.0), 4);
        let mut mesh = Mesh::turned(&profile, SIDES);
        let (bar, roundness) = (rng.between(0.08, 0.16), rng.between(0.2, 0.7));
        let centre = Vec3::Z * (height - cross / 2.0);
        if self.is_plain {
            mesh.add(ball(height - cross * 0.8, bar * 1.6));
            mesh.add(Mesh::blob(centre, Vec3::new(bar, bar, cross / 2.0), 1.0));
        } else {
            let depth = rng.between(0.06, 0.12);
            let upright = Vec3::new(bar, depth, cross * 0.55);
            let arms = Vec3::new(cross * rng.between(0.33, 0.5), depth, bar);
            mesh.add(Mesh::blob(centre, upright, roundness));
            mesh.add(Mesh::blob(centre + Vec3::Z * 0.06, arms, roundness));
        }
        mesh
    }
}

/// Small balls round a rim.
fn pearls(rim: Vec2, count: usize) -> Mesh {
    let mut mesh = Mesh::default();
    for index in 0..count {
        let place = Vec2::from_angle(index as f32 / count as f32 * 2.0 * PI) * rim.x;
        mesh.add(Mesh::blob(place.extend(rim.y), Vec3::splat(0.08), 1.0));
    }
    mesh
}
