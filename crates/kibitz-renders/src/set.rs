//! A set of pieces: its shapes and what they are made of.

use std::io;
use std::path::Path;

use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec3};
use shakmaty::{ByColor, ByRole, Color, Piece, Role};

use crate::mesh::Mesh;
use crate::random::{RngExt, noise};
use crate::surface::{Material, srgb};
use crate::turned::Style;

/// The share of scenes that use a modelled set, where there are any.
const MODELLED_SHARE: f32 = 0.3;
const LIGHT_COLOURS: [u32; 8] = [
    0xF2F0E8, 0xEFE6C8, 0xE8D9A8, 0xE2BE82, 0xD9A566, 0xC08848, 0xDADADA, 0xF0E8D0,
];
const DARK_COLOURS: [u32; 8] = [
    0x141414, 0x1C1C20, 0x26262A, 0x181616, 0x38241A, 0x54301E, 0x5E2620, 0x363638,
];

/// Reads `pawn.stl` to `king.stl` from a folder.
pub fn read_models(folder: &Path) -> io::Result<ByRole<Mesh>> {
    let mut models = ByRole::<Mesh>::default();
    for role in Role::ALL {
        let name = format!("{role:?}.stl").to_lowercase();
        *models.get_mut(role) = Mesh::from_stl(&folder.join(name))?;
    }
    Ok(models)
}

pub struct Set {
    pub shapes: ByRole<Mesh>,
    pub heights: ByRole<f32>,
    pub materials: ByColor<Material>,
    grain: f32,
    /// Half the width of the cut in a bishop's mitre. Zero if it has none.
    mitre_cut: f32,
    /// The tips of the tall pieces have the other side's colour.
    has_contrasting_tips: bool,
}

impl Set {
    pub fn random(models: &[ByRole<Mesh>], rng: &mut Rng) -> Self {
        let king_radius = rng.between(0.29, 0.43);
        let king_height = (king_radius * rng.between(3.9, 5.4)).min(2.0);
        let style = Style::random(rng);
        let model = rng.choice(models).filter(|_| rng.happens(MODELLED_SHARE));
        let shapes = ByRole::new_with(|role| {
            let (height, radius) = match role {
                Role::Pawn => (rng.between(0.46, 0.58), rng.between(0.7, 0.84)),
                Role::Knight => (rng.between(0.59, 0.74), rng.between(0.84, 0.95)),
                Role::Bishop => (rng.between(0.68, 0.82), rng.between(0.82, 0.93)),
                Role::Rook => (rng.between(0.52, 0.65), rng.between(0.82, 0.95)),
                Role::Queen => (rng.between(0.82, 0.93), rng.between(0.93, 1.0)),
                Role::King => (1.0, 1.0),
            };
            let (height, radius) = (height * king_height, radius * king_radius);
            let mesh = match model.filter(|_| rng.happens(0.85)) {
                Some(model) => model.get(role).clone(),
                None => style.piece(role, height / radius, rng),
            };
            let scale = Vec2::splat(radius / mesh.base_radius()).extend(height / mesh.height());
            mesh.transformed(Affine3A::from_scale(scale))
        });
        let (gloss, shine) = (rng.log_between(8.0, 250.0), rng.log_between(0.15, 1.6));
        Self {
            heights: ByRole::new_with(|role| shapes.get(role).height()),
            shapes,
            materials: colours(rng).map(|colour| Material {
                colour,
                gloss,
                shine,
            }),
            grain: rng.between(-0.3, 0.35).max(0.0),
            mitre_cut: rng.between(-0.008, 0.03).max(0.0) * f32::from(model.is_none()),
            has_contrasting_tips: rng.happens(0.1),
        }
    }

    /// What a piece is like at a point of its own frame.
    pub fn material(&self, piece: Piece, point: Vec3) -> Material {
        let depth = self.heights.get(piece.role) - point.z;
        let has_tip = matches!(piece.role, Role::Bishop | Role::Queen | Role::King);
        let is_tip = self.has_contrasting_tips && has_tip && depth < 0.1;
        let mut material = *self.materials.get(piece.color ^ is_tip);
        if self.grain > 0.0 {
            let along = Vec2::new((point.x + 0.4 * point.y) * 30.0, point.z * 4.0);
            material.colour *= 1.0 - self.grain * noise(along);
        }
        let from_cut = (point.x + 0.75 * (depth - 0.27)).abs();
        if piece.role == Role::Bishop && depth < 0.3 && from_cut < self.mitre_cut {
            material.colour *= 0.35;
            material.shine = 0.0;
        }
        material
    }
}

/// White's pieces are always the lighter ones.
fn colours(rng: &mut Rng) -> ByColor<Vec3> {
    let luminance = |colour: Vec3| colour.dot(Vec3::new(0.3, 0.6, 0.1));
    loop {
        let colours = ByColor::new_with(|side| {
            let (usual, brightest) = match side {
                Color::White => (LIGHT_COLOURS, 1.0),
                Color::Black => (DARK_COLOURS, 0.7),
            };
            if rng.happens(0.1) {
                let hue = rng.vector(0.0, 1.0);
                (hue / hue.max_element() * rng.between(0.6, 1.0) * brightest).powf(2.2)
            } else {
                srgb(usual[rng.usize(..usual.len())]) * rng.vector(0.85, 1.1)
            }
        });
        if luminance(colours.white) > 1.6 * luminance(colours.black) + 0.08 {
            return colours;
        }
    }
}
