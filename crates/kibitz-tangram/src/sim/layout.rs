//! Arrangements of one team's pieces.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use fastrand::Rng;
use glam::{Affine2, Vec2, vec2};
use serde::Deserialize;

use super::tile::{SET, SimulatedPiece, TileShape, distance_outside, half_planes};
use super::{between, random_step};

/// The pieces of one set that are on the table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layout(pub(super) Vec<SimulatedPiece>);

#[derive(Deserialize)]
struct LayoutFile {
    pieces: Vec<LayoutPiece>,
}

#[derive(Deserialize)]
struct LayoutPiece {
    shape: TileShape,
    at: (f32, f32),
    turn: f32,
    #[serde(default)]
    flipped: bool,
}

impl Layout {
    /// The figure in a file, round the origin.
    pub fn read(text: &str) -> Option<Self> {
        let mut entries = ron::from_str::<LayoutFile>(text).ok()?.pieces;
        entries.sort_by_key(|entry| entry.shape);
        let tile = |(number, entry): (usize, &LayoutPiece)| SimulatedPiece {
            cut: entry.shape,
            number,
            pose: Affine2::from_scale_angle_translation(
                vec2(1.0, if entry.flipped { -1.0 } else { 1.0 }),
                entry.turn.to_radians(),
                entry.at.into(),
            ),
        };
        let is_a_set = entries.iter().map(|entry| entry.shape).eq(SET);
        is_a_set.then(|| Self(entries.iter().enumerate().map(tile).collect()).centred())
    }

    /// Pieces dropped anywhere within this reach of the origin.
    pub fn scatter(rng: &mut Rng, reach: Vec2) -> Self {
        Self::one_by_one(rng, |rng, tile, _| {
            let place = (vec2(rng.f32(), rng.f32()) * 2.0 - 1.0) * reach;
            tile.nudged(rng.f32() * TAU, place - tile.middle())
        })
    }

    /// Pieces laid side to side and corner to corner, with no figure in mind.
    pub fn heap(rng: &mut Rng) -> Self {
        let heap = Self::one_by_one(rng, |rng, tile, laid| {
            let Some(other) = rng.choice(laid) else {
                return tile;
            };
            let tile = tile.nudged(FRAC_PI_4 * f32::from(rng.u8(..8)), Vec2::ZERO);
            let [to, from] = [other, &tile].map(|t| rng.choice(t.corners()).unwrap_or_default());
            tile.nudged(0.0, to - from)
        });
        heap.centred()
    }

    fn one_by_one(
        rng: &mut Rng,
        place: impl Fn(&mut Rng, SimulatedPiece, &[SimulatedPiece]) -> SimulatedPiece,
    ) -> Self {
        let mut laid: Vec<SimulatedPiece> = Vec::new();
        for (number, cut) in SET.into_iter().enumerate() {
            let pose = Affine2::from_scale(vec2(1.0, if rng.bool() { 1.0 } else { -1.0 }));
            let tries =
                std::iter::repeat_with(|| place(rng, SimulatedPiece { cut, number, pose }, &laid));
            let is_free = |tile: &SimulatedPiece| {
                laid.iter()
                    .all(|t| tile.separation_from(t, -0.001).is_none())
            };
            let tile = tries.take(10_000).find(is_free);
            laid.extend(tile);
        }
        Self(laid)
    }

    fn centred(self) -> Self {
        let corners = || self.0.iter().flat_map(SimulatedPiece::corners);
        let middle = corners()
            .fold(Vec2::MAX, Vec2::min)
            .midpoint(corners().fold(Vec2::MIN, Vec2::max));
        self.moved(Affine2::from_translation(-middle))
    }

    /// The whole of it, moved.
    pub fn moved(&self, motion: Affine2) -> Self {
        Self(self.0.iter().map(|tile| tile.moved(motion)).collect())
    }

    /// The middle of each piece.
    pub fn middles(&self) -> Vec<Vec2> {
        self.0.iter().map(SimulatedPiece::middle).collect()
    }

    /// Keeps only `count` pieces, chosen at random.
    pub fn keeping(mut self, count: usize, rng: &mut Rng) -> Self {
        rng.shuffle(&mut self.0);
        self.0.truncate(count);
        self
    }

    /// As a person would lay it: each piece is shifted by up to `slop` and turned by about as much,
    /// with no overlaps.
    pub fn by_hand(mut self, slop: f32, rng: &mut Rng) -> Self {
        for tile in &mut self.0 {
            let push = random_step(rng, slop) * rng.f32();
            *tile = tile.nudged(between(rng, -slop, slop) * 0.7, push);
        }
        let count = self.0.len();
        let pairs = (0..count).flat_map(|one| (0..one).map(move |two| (one, two)));
        for (one, two) in pairs.cycle().take(300) {
            if let Some(push) = self.0[one].separation_from(&self.0[two], 0.0) {
                self.0[one].pose.translation += push / 2.0;
                self.0[two].pose.translation -= push / 2.0;
            }
        }
        self
    }

    /// With one piece turned and put down somewhere else, against the rest or near them.
    pub fn with_one_misplaced(mut self, rng: &mut Rng) -> Self {
        let taken = self.0.swap_remove(rng.usize(..self.0.len()));
        let tries = std::iter::repeat_with(|| {
            let distance = between(rng, 0.6, 3.0);
            taken.nudged(rng.f32() * TAU, random_step(rng, distance))
        });
        let is_free = |tile: &SimulatedPiece| {
            self.0
                .iter()
                .all(|t| tile.separation_from(t, 0.0).is_none())
        };
        let tile = tries.take(10_000).find(is_free);
        self.0.extend(tile);
        self
    }

    /// The same outline with the pieces arranged differently, if a symmetric part can be turned
    /// over.
    pub fn another_way(&self, rng: &mut Rng) -> Option<Self> {
        let mut layout = self.clone();
        for _ in 0..400 {
            let part = rng.u8(..128);
            let turn = Affine2::from_angle(FRAC_PI_4 * f32::from(rng.u8(..8)));
            let over = match rng.u8(..5) {
                0 => Affine2::from_angle(PI),
                _ => turn * Affine2::from_scale(vec2(1.0, -1.0)),
            };
            layout = layout.with_part_turned(part, over).unwrap_or(layout);
        }
        let has_stayed = |tile: &SimulatedPiece| {
            self.0
                .iter()
                .any(|t| t.cut == tile.cut && t.middle().distance(tile.middle()) < 0.1)
        };
        (!layout.0.iter().all(has_stayed)).then_some(layout)
    }

    /// Turns the pieces whose bits are set about their middle, if they then cover the same area.
    fn with_part_turned(&self, part: u8, turn: Affine2) -> Option<Self> {
        let is_in = |tile: &SimulatedPiece| part & (1 << tile.number) != 0;
        let members = || self.0.iter().filter(|tile| is_in(tile));
        let weight = |tile: &SimulatedPiece| [4.0, 2.0, 1.0, 2.0, 2.0][tile.cut as usize];
        let middle = members().map(|t| t.middle() * weight(t)).sum::<Vec2>()
            / members().map(weight).sum::<f32>();
        let motion = Affine2::from_translation(middle) * turn * Affine2::from_translation(-middle);
        let before: Vec<_> = members().map(|tile| half_planes(&tile.corners())).collect();
        let is_covered = |point: Vec2| {
            before
                .iter()
                .any(|tile| distance_outside(tile, point) < 0.001)
        };
        let stays_within = |tile: &SimulatedPiece| {
            let corners = tile.moved(motion).corners();
            corners
                .iter()
                .all(|a| corners.iter().all(|b| is_covered(a.lerp(*b, 0.3))))
        };
        let turned = |tile: &SimulatedPiece| {
            if is_in(tile) {
                tile.moved(motion)
            } else {
                *tile
            }
        };
        (members().all(stays_within)).then(|| Self(self.0.iter().map(turned).collect()))
    }
}
