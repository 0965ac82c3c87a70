//! The top of a piece: a region with straight sides and a tangram's angles.

use glam::{Mat2, Vec2, Vec3};

use super::regions::Region;
use super::sides::straight_edge;
use super::working_image::{WorkingImage, median_colour};
use crate::vision::piece::{Piece, Shape};
use crate::vision::polygon::{Polygon, area, crossing, least_by, perimeter, sides};
use crate::vision::transform::Similarity;

/// The least share of its hull that a face fills. Noise makes its edges ragged.
const MIN_CONVEXITY: f32 = 0.8;

/// How much larger than its hull a face's polygon may be, since edge pixels round off the corners.
const MAX_AREA_RATIO: f32 = 1.35;

/// How far the corners may be from a piece's, as a share of their distance from the centre. A
/// camera tilted by 40° gives this much, and a playing card more.
const MAX_MISFIT: f32 = 0.14;

/// Something that has the shape of a piece, of whatever size.
#[derive(Debug, Clone)]
pub(super) struct PieceFace {
    /// In working pixels, in the order of the model's.
    pub corners: Polygon,
    /// The kind that it looks like, lying round the origin. Every triangle is `Small` here.
    pub model: Piece,
    /// Its stretch relative to the model: the direction is half this vector's angle, and the amount
    /// its length.
    pub stretch: Vec2,
    pub colour: Vec3,
}

impl PieceFace {
    pub fn of(region: &Region, image: &WorkingImage) -> Option<Self> {
        let outline = region.row_ends();
        let mut corners = hull(&outline);
        let hull_area = area(&corners);
        if area(&outline) < MIN_CONVEXITY * hull_area || region.area < hull_area / 2.0 {
            return None;
        }
        let mut rough = None;
        for count in [4, 3] {
            while corners.len() > count && drop_a_side(&mut corners).is_some() {}
            if corners.len() == count && area(&corners) < MAX_AREA_RATIO * hull_area {
                rough = Some(corners.iter().copied().collect::<Polygon>());
            }
        }
        let rough = rough.filter(|rough| best_model(rough).2 < 2.0 * MAX_MISFIT)?;
        let lines = sides(&rough).map(|side| straight_edge(image, side));
        let lines = lines.collect::<Option<Vec<_>>>()?;
        let corner = |at: usize| crossing(lines[at], lines[(at + 1) % lines.len()]);
        let exact = (0..lines.len()).map(corner).collect::<Option<Polygon>>()?;
        let (model, corners, misfit) = best_model(&exact);
        let colour = median_colour(region.samples().map(|point| image.colour(point)))?;
        (misfit < MAX_MISFIT && area(&corners) > region.area).then_some(Self {
            corners,
            model,
            stretch: stretch(&model.corners(), &corners),
            colour,
        })
    }

    pub fn may_be(&self, shape: Shape) -> bool {
        shape == self.model.shape || (shape.is_triangle() && self.model.shape.is_triangle())
    }

    /// Whether either's centre lies within the other.
    pub fn covers(&self, other: &Self) -> bool {
        self.corners.depth_of(other.corners.centre()) > 0.0
            || other.corners.depth_of(self.corners.centre()) > 0.0
    }
}

/// Twice the area divided by the perimeter. A rim reduces this by its own width, whatever the
/// shape.
pub(super) fn inradius(corners: &Polygon) -> f32 {
    2.0 * area(corners) / perimeter(corners)
}

fn stretch(ideal: &Polygon, corners: &Polygon) -> Vec2 {
    let outer = |a: Vec2, b: Vec2| Mat2::from_cols(a * b.x, a * b.y);
    let (pairs, centre) = (ideal.iter().zip(corners.iter()), corners.centre());
    let map = pairs.map(|(&m, &c)| outer(c - centre, m)).sum::<Mat2>()
        * ideal.iter().map(|&m| outer(m, m)).sum::<Mat2>().inverse();
    // A linear map is the sum of a rotation and a reflection, and their ratio is its stretch.
    let (turn, mirrored) = (
        map.x_axis - map.y_axis.perp(),
        map.x_axis + map.y_axis.perp(),
    );
    mirrored.rotate(turn) / turn.length_squared()
}

/// The piece that a polygon is most like, the corners in that piece's order, and the misfit.
fn best_model(corners: &Polygon) -> (Piece, Polygon, f32) {
    let shapes: &[Shape] = match corners.len() {
        3 => &[Shape::Small],
        _ => &[Shape::Square, Shape::Parallelogram],
    };
    let centre = corners.centre();
    let spread: f32 = corners.iter().map(|c| c.distance_squared(centre)).sum();
    let fit = |model: Piece, corners: Polygon| {
        let ideal = model.corners();
        let pairs = ideal.iter().copied().zip(corners.iter().copied());
        let transform = Similarity::fitting(pairs.clone(), (0.0, f32::MAX));
        let error: f32 = pairs
            .map(|(a, b)| transform.apply(a).distance_squared(b))
            .sum();
        (model, corners, (error / spread.max(f32::EPSILON)).sqrt())
    };
    let models = shapes.iter().flat_map(|shape| shape.faces());
    let fits = models.flat_map(|m| (0..3).map(move |by| fit(m, corners.shifted(by))));
    least_by(fits, |fit| fit.2).expect("there is a model for every polygon")
}

/// The convex hull of a clockwise outline that runs down once and up once.
fn hull(outline: &[Vec2]) -> Vec<Vec2> {
    let mut hull: Vec<Vec2> = Vec::new();
    for chain in outline.chunks(outline.len() / 2) {
        let start = hull.len();
        for &point in chain {
            while let [.., a, b] = hull[start..]
                && (b - a).perp_dot(point - b) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
    }
    hull
}

/// Removes the side whose neighbours, extended until they meet, add the least area.
fn drop_a_side(corners: &mut Vec<Vec2>) -> Option<()> {
    let count = corners.len();
    let replacement = |at: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| corners[(at + step) % count]);
        let meeting = crossing((a, b), (c, d)).filter(|_| (b - a).perp_dot(d - c) > 0.0)?;
        Some((at, meeting, (meeting - b).perp_dot(c - b).abs()))
    };
    let (at, meeting, _) = least_by((0..count).filter_map(replacement), |choice| choice.2)?;
    corners[(at + 1) % count] = meeting;
    corners.remove((at + 2) % count);
    Some(())
}
