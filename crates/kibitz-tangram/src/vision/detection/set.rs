//! Chooses, from everything that looks like a piece, the faces that belong to one set.

use glam::{Mat2, Vec2, Vec3, vec2};

use super::face::{PieceFace, inradius};
use super::working_image::{WorkingImage, is_same_paint, median_colour};
use crate::vision::piece::{Piece, Shape, lacking};
use crate::vision::polygon::{Polygon, least_by, outward, sides};
use crate::vision::transform::Similarity;

/// The widths of rim that are tried, in units.
const RIMS: [f32; 3] = [0.0, 0.04, 0.08];

/// How far a face's size may be off, as a logarithm: half the step from a triangle to the next.
const SIZE_TOLERANCE: f32 = 0.17;

/// How far the stretches of two faces of one set differ at most. A card differs by more.
const STRETCH_TOLERANCE: f32 = 0.12;

/// The ratio by which the shade of the pieces may dim the table between them.
pub(super) const SHADE: f32 = 1.6;

/// The most faces that are tried. A patterned cloth may show thousands.
const MAX_FACES: usize = 40;

/// Faces of one size and no more of a kind than a tangram has.
pub(super) struct FaceSet {
    pub faces: Vec<(Shape, PieceFace)>,
    /// Maps units on the table to working pixels, including the foreshortening of a tilted camera.
    pub pixels_from_units: Mat2,
    /// The width of the border that is no part of a face, in units.
    pub rim: f32,
    /// The table's colour round the pieces.
    pub ground: Vec3,
}

impl FaceSet {
    /// The best set. `usual_unit` is the size that the pieces had before, in working pixels.
    pub fn among(
        mut faces: Vec<&PieceFace>,
        image: &WorkingImage,
        usual_unit: Option<f32>,
    ) -> Option<Self> {
        faces.sort_by(|a, b| inradius(&b.corners).total_cmp(&inradius(&a.corners)));
        faces.truncate(MAX_FACES);
        let ground = ground_round(&choose(&faces, usual_unit)?, image)?;
        let all = faces.clone();
        faces.retain(|face| !is_same_paint(face.colour, ground, SHADE) || !is_enclosed(face, &all));
        let chosen = choose(&faces, usual_unit)?;
        let (unit, rim) = measure(&chosen);
        Some(Self {
            pixels_from_units: squeeze(&chosen) * unit,
            rim,
            ground,
            faces: chosen.into_iter().map(|(s, f)| (s, f.clone())).collect(),
        })
    }

    /// The side of the square, in working pixels.
    pub fn unit(&self) -> f32 {
        self.pixels_from_units.determinant().sqrt()
    }

    pub fn lacks(&self, shape: Shape) -> usize {
        lacking(shape, self.faces.iter().map(|(shape, _)| *shape))
    }

    /// The whole piece under a face, in units.
    pub fn piece(&self, (shape, face): &(Shape, PieceFace)) -> Piece {
        let units_from_pixels = self.pixels_from_units.inverse();
        let corners = face.corners.map(|c| units_from_pixels * c).grown(self.rim);
        let model = Piece {
            shape: *shape,
            colour: [2, 1, 0].map(|channel| face.colour[channel] as u8),
            ..face.model
        };
        let ideal = model.corners();
        let pairs = ideal.iter().copied().zip(corners.iter().copied());
        model.moved(&Similarity::fitting(pairs, (1.0, 1.0)))
    }
}

type ChosenFaces<'a> = Vec<(Shape, &'a PieceFace)>;

fn ideal_inradii() -> [f32; 5] {
    Shape::ALL.map(|shape| {
        shape
            .faces()
            .map(|p| inradius(&p.corners()))
            .fold(0.0, f32::max)
    })
}

/// Tries each face's size in turn, and collects the faces that agree with it, nearest first.
fn choose<'a>(faces: &[&'a PieceFace], usual_unit: Option<f32>) -> Option<ChosenFaces<'a>> {
    let ideal = ideal_inradii();
    let log_girths = RIMS.map(|rim| ideal.map(|inradius| (inradius - rim).ln()));
    let mut tries: Vec<(f32, ChosenFaces)> = Vec::new();
    for seed in faces {
        let measured = |&face: &&'a PieceFace| {
            let distance = face.corners.centre().distance(seed.corners.centre());
            (face, inradius(&face.corners).ln(), distance)
        };
        let mut others: Vec<_> = faces.iter().map(measured).collect();
        others.sort_by(|a, b| a.2.total_cmp(&b.2));
        let kinds = Shape::ALL.into_iter().filter(|&shape| seed.may_be(shape));
        for (kind, expected) in kinds.flat_map(|kind| log_girths.map(|rim| (kind, rim))) {
            let log_unit = inradius(&seed.corners).ln() - expected[kind as usize];
            let unit = log_unit.exp();
            let (mut score, mut chosen) = (0.0, ChosenFaces::new());
            for &(face, log_girth, distance) in &others {
                let error =
                    |s: Shape| (log_girth - log_unit - expected[s as usize]) / SIZE_TOLERANCE;
                let fits = |&shape: &Shape| face.may_be(shape) && error(shape).abs() < 1.0;
                if let Some(shape) = Shape::ALL.into_iter().find(fits)
                    && lacking(shape, chosen.iter().map(|(shape, _)| *shape)) > 0
                    && !chosen.iter().any(|(_, other)| other.covers(face))
                {
                    let unlike = face.stretch.distance(seed.stretch) / STRETCH_TOLERANCE;
                    let doubt = error(shape).powi(2) + unlike.powi(2);
                    score += 1.0 - 0.4 * doubt.min(2.0) - 0.02 * distance / unit;
                    chosen.push((shape, face));
                }
            }
            let is_usual =
                usual_unit.is_some_and(|usual| (usual / unit).ln().abs() < SIZE_TOLERANCE);
            // Size counts, so that most of a set beats a whole one that is printed on a card.
            let weight = unit.cbrt() * if is_usual { 1.5 } else { 1.0 };
            tries.push((score * weight, chosen));
        }
    }
    least_by(tries, |(score, _)| -score).map(|(_, chosen)| chosen)
}

/// The unit in pixels and the rim in units, from a line fitted to the faces' inradii.
fn measure(chosen: &ChosenFaces) -> (f32, f32) {
    let ideal = ideal_inradii();
    let points = || {
        chosen
            .iter()
            .map(|(s, face)| vec2(ideal[*s as usize], inradius(&face.corners)))
    };
    let mean = points().sum::<Vec2>() / chosen.len() as f32;
    let moments: Vec2 = points().map(|p| (p - mean) * (p.x - mean.x)).sum();
    // Faces of a single size do not determine the rim, so a thin one is assumed.
    let (doubt, thin) = (0.004, mean.y / (mean.x - 0.02));
    let slope = (moments.y + doubt * thin) / (moments.x + doubt);
    let rim = (mean.x - mean.y / slope.max(f32::EPSILON)).clamp(0.0, 0.1);
    (mean.y / (mean.x - rim), rim)
}

/// The stretch that all the faces share. It keeps areas.
fn squeeze(chosen: &ChosenFaces) -> Mat2 {
    let weighted = |(_, face): &(Shape, &PieceFace)| {
        face.stretch.extend(1.0) * inradius(&face.corners).powi(2)
    };
    let sum: Vec3 = chosen.iter().map(weighted).sum();
    let stretch = sum.truncate() / sum.z;
    let map = Mat2::from_cols(Vec2::X + stretch, Vec2::Y - stretch.perp());
    map / map.determinant().sqrt()
}

/// Two points off each side, this many pixels out.
fn points_round(corners: &Polygon, distance: f32) -> impl Iterator<Item = Vec2> {
    sides(corners).flat_map(move |(from, to)| {
        [0.3, 0.7].map(|share| from.lerp(to, share) + outward(from, to) * distance)
    })
}

fn ground_round(chosen: &ChosenFaces, image: &WorkingImage) -> Option<Vec3> {
    let unit = measure(chosen).0;
    let points = chosen
        .iter()
        .flat_map(|(_, face)| points_round(&face.corners, unit));
    let is_clear = |&p: &Vec2| {
        chosen
            .iter()
            .all(|(_, f)| f.corners.depth_of(p) < -0.2 * unit)
    };
    median_colour(points.filter(is_clear).map(|point| image.colour(point)))
}

/// Whether other faces lie all round it, as they do round a gap where a piece is missing.
fn is_enclosed(face: &PieceFace, all: &[&PieceFace]) -> bool {
    let reach = 0.5 * inradius(&face.corners);
    let is_by_another = |&point: &Vec2| {
        let is_near =
            |other: &&PieceFace| other.corners.depth_of(point) > -reach && !other.covers(face);
        all.iter().any(is_near)
    };
    let bordered = points_round(&face.corners, reach).filter(is_by_another);
    bordered.count() > face.corners.len()
}
