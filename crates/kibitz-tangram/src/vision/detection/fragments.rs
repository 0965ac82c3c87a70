//! Finds pieces that no region shows whole: under a finger, across a shadow, or beside one of the
//! same colour. Once the size is known, one corner gives the places of the other sides.

use glam::{Vec2, Vec3, vec2};
use opencv::core::{Mat, Point, Vector};
use opencv::imgproc;

use super::face::PieceFace;
use super::regions::Region;
use super::set::{FaceSet, SHADE};
use super::sides::{PROBES, first_edge, probe_share, straight_edge};
use super::working_image::{WorkingImage, contrast, is_same_paint, median_colour};
use crate::vision::piece::{PIECES, Shape};
use crate::vision::polygon::{Polygon, area, crossing, least_by, outward, perimeter, sides};
use crate::vision::transform::{Similarity, flip};

/// The areas of the regions that are tried, in square units, up to both large triangles together.
const AREAS: std::ops::Range<f32> = 0.1..4.5;

/// A fragment further from every piece than this, in units, is part of something else.
const MAX_DISTANCE: f32 = 3.5;

/// How many regions are tried on a side, which bounds the time that clutter costs.
const MAX_FRAGMENTS: usize = 8;

/// The ratio by which a hard shadow may dim a part of a piece.
const SHADOW: f32 = 2.5;

/// The cosine of the most by which a corner's angle may be off: 10°.
const SAME_ANGLE: f32 = 0.985;

/// The least share of its outline on which a piece must show an edge.
const MIN_SUPPORT: f32 = 0.6;

/// A place where a missing piece may lie.
struct PieceCandidate {
    shape: Shape,
    face: PieceFace,
    /// The share of the outline that has an edge.
    support: f32,
    /// Whether every side has some edge, so that the size is certain.
    is_closed: bool,
    /// Whether the inside is all of one colour.
    is_plain: bool,
}

/// Adds those of the set's missing pieces that can be found. Edges count from `faintest` grey
/// levels.
pub(super) fn complete(
    set: &mut FaceSet,
    regions: &[&Region],
    image: &WorkingImage,
    faintest: f32,
) {
    let unit = set.unit();
    let distance = |region: &Region| {
        let depths = set
            .faces
            .iter()
            .map(|(_, f)| -f.corners.depth_of(region.centre));
        depths.fold(f32::INFINITY, f32::min)
    };
    let sized = regions
        .iter()
        .filter(|region| AREAS.contains(&(region.area / (unit * unit))));
    let mut near: Vec<(f32, &Region)> = sized.map(|r| (distance(r), *r)).collect();
    near.retain(|(distance, _)| (0.0..MAX_DISTANCE * unit).contains(distance));
    // Distances are rounded, so that the versions of one region are tried largest first.
    near.sort_by_key(|(distance, r)| ((distance / unit / 1.5) as u32, -r.area as i32));
    let mut tries = 0;
    for (distance, region) in near {
        if set.faces.len() == PIECES || tries == MAX_FRAGMENTS {
            return;
        }
        let colour = median_colour(region.samples().map(|p| image.colour(p))).unwrap_or_default();
        let is_taken = |(_, face): &(Shape, PieceFace)| face.corners.depth_of(region.centre) > 0.0;
        // If the set has one colour, a region of another colour is not a piece.
        let is_alike = |(_, face): &(Shape, PieceFace)| {
            is_same_paint(face.colour, set.faces[0].1.colour, SHADOW)
        };
        let is_foreign = set.faces.len() > 2
            && set.faces.iter().all(is_alike)
            && !is_same_paint(colour, set.faces[0].1.colour, SHADOW);
        if is_foreign || is_same_paint(colour, set.ground, SHADE) || set.faces.iter().any(is_taken)
        {
            continue;
        }
        tries += 1;
        let outline = contour(region).unwrap_or_default();
        let places = corners_of(&outline, image, unit).into_iter();
        let candidates: Vec<PieceCandidate> = places
            .flat_map(|corner| fitting(corner, set, colour))
            .filter_map(|(shape, face)| weigh(shape, face, set, image, faintest))
            .collect();
        // Edges take about a pixel off a region all round.
        let whole = region.area + 1.2 * perimeter(&outline);
        // Far from the rest, two pieces that touch are less likely than a slip of paper.
        let pair = pair_among(&candidates, set, whole).filter(|_| distance < 2.0 * unit);
        let closed = candidates
            .iter()
            .filter(|g| g.is_closed && g.support >= MIN_SUPPORT);
        let found = pair.map_or_else(
            || Vec::from_iter(least_by(closed, |g| -g.support)),
            Vec::from,
        );
        set.faces
            .extend(found.iter().map(|g| (g.shape, g.face.clone())));
    }
}

/// Two pieces of one colour that together fill the region.
fn pair_among<'a>(
    candidates: &'a [PieceCandidate],
    set: &FaceSet,
    region_area: f32,
) -> Option<[&'a PieceCandidate; 2]> {
    let plain = || candidates.iter().filter(|g| g.is_plain && g.support >= 0.4);
    let pairs = plain().flat_map(|one| plain().map(move |two| [one, two]));
    let pairs = pairs.filter(|[one, two]| {
        let filled = (area(&one.face.corners) + area(&two.face.corners)) / region_area;
        (one.shape < two.shape || (one.shape == two.shape && set.lacks(one.shape) == 2))
            && (0.85..1.15).contains(&filled)
            && one.face.corners.overlap(&two.face.corners) < 0.15 * set.unit()
    });
    least_by(pairs, |[one, two]| -one.support - two.support)
}

/// A region's outline in few straight steps, clockwise.
fn contour(region: &Region) -> Option<Vec<Vec2>> {
    let (top, bottom) = (region.runs.first()?.y, region.runs.last()?.y);
    let left = region.runs.iter().map(|run| run.start).min()?;
    let width = region.runs.iter().map(|run| run.end).max()? - left;
    let mut mask = vec![0_u8; (width * (bottom - top + 1)) as usize];
    for run in &region.runs {
        let start = (run.y - top) * width + run.start - left;
        mask[start as usize..][..(run.end - run.start) as usize].fill(1);
    }
    let mask = Mat::new_rows_cols_with_data((bottom - top + 1) as i32, width as i32, &mask).ok()?;
    let mut contours = Vector::<Vector<Point>>::new();
    let (outer, simple) = (imgproc::RETR_EXTERNAL, imgproc::CHAIN_APPROX_SIMPLE);
    let offset = Point::new(left as i32, top as i32);
    imgproc::find_contours(&mask, &mut contours, outer, simple, offset).ok()?;
    let mut steps = Vector::<Point>::new();
    imgproc::approx_poly_dp(&contours.get(0).ok()?, &mut steps, 1.5, true).ok()?;
    Some(
        steps
            .iter()
            .rev()
            .map(|p| vec2(p.x as f32, p.y as f32))
            .collect(),
    )
}

/// Each corner where two straight edges meet, with the vectors of the edge that arrives and the one
/// that leaves.
fn corners_of(outline: &[Vec2], image: &WorkingImage, unit: f32) -> Vec<[Vec2; 3]> {
    let long = sides(outline).filter(|(from, to)| from.distance(*to) > (0.25 * unit).max(4.0));
    let lines: Vec<_> = long.filter_map(|side| straight_edge(image, side)).collect();
    let pairs = lines
        .iter()
        .flat_map(|one| lines.iter().map(move |two| (*one, *two)));
    let corner = |(one, two): ((Vec2, Vec2), (Vec2, Vec2))| {
        let (arriving, leaving) = (one.1 - one.0, two.1 - two.0);
        let point = crossing(one, two).filter(|_| arriving.perp_dot(leaving) > 0.0)?;
        let gaps = [
            (point - one.1).dot(arriving.normalize()),
            (two.0 - point).dot(leaving.normalize()),
        ];
        let is_near = gaps.iter().all(|gap| (-0.2..1.2).contains(&(gap / unit)));
        is_near.then_some([point, arriving, leaving])
    };
    pairs.filter_map(corner).collect()
}

/// Each way that a missing piece fits into a corner.
fn fitting(
    [point, arriving, leaving]: [Vec2; 3],
    set: &FaceSet,
    colour: Vec3,
) -> Vec<(Shape, PieceFace)> {
    let units_from_pixels = set.pixels_from_units.inverse();
    let [point, arriving, leaving] = [point, arriving, leaving].map(|v| units_from_pixels * v);
    let mut found = Vec::new();
    let missing = Shape::ALL.into_iter().filter(|&shape| set.lacks(shape) > 0);
    for model in missing.flat_map(Shape::faces) {
        let top = model.corners().grown(-set.rim);
        for at in 0..top.len() / model.shape.symmetries().len() {
            let top_from_here = top.shifted(at);
            let (here, next, last) = (top[at], top_from_here[1], top_from_here[top.len() - 1]);
            // Each is as long as its edge, so that the longer counts for more.
            let by_first = flip((here - last).normalize()).rotate(arriving);
            let by_second = flip((next - here).normalize()).rotate(leaving);
            if by_first.normalize().dot(by_second.normalize()) > SAME_ANGLE {
                let transform = Similarity::about(here, (by_first + by_second).normalize(), point);
                let face = PieceFace {
                    corners: top.map(|corner| set.pixels_from_units * transform.apply(corner)),
                    model,
                    stretch: Vec2::ZERO,
                    colour,
                };
                found.push((model.shape, face));
            }
        }
    }
    found
}

/// Scores a candidate against the picture. `None` if the table or another piece shows there.
fn weigh(
    shape: Shape,
    face: PieceFace,
    set: &FaceSet,
    image: &WorkingImage,
    faintest: f32,
) -> Option<PieceCandidate> {
    let unit = set.unit();
    let collides =
        |(_, other): &(Shape, PieceFace)| other.corners.overlap(&face.corners) > 0.15 * unit;
    if set.faces.iter().any(collides) {
        return None;
    }
    let inside: Vec<Vec3> = inner_points(&face.corners)
        .map(|p| image.colour(p))
        .collect();
    let shows_table = |&colour: &Vec3| is_same_paint(colour, set.ground, 1.2);
    if inside.iter().any(shows_table) {
        return None;
    }
    let (mut supported, mut is_closed) = (0.0, true);
    for (from, to) in sides(&face.corners) {
        let normal = outward(from, to);
        let has_edge = |&probe: &usize| {
            let point = from.lerp(to, probe_share(probe));
            let (offset, rise) = first_edge(image, point, normal, -3.0);
            let colour = |step: Vec2| image.colour(point + normal * offset + step);
            offset.abs() < 1.0 + 0.05 * unit
                && rise > faintest
                && contrast(colour(normal.perp() * 0.6), colour(normal.perp() * -0.6)) < 0.4 * rise
                && is_same_paint(colour(normal * -2.0), face.colour, SHADOW)
        };
        // A side that a hand hides shows the hand's colour. If the face's own colour continues,
        // there is no side.
        let goes_on = |&probe: &usize| {
            let point = from.lerp(to, probe_share(probe));
            let colour = |offset: f32| image.colour(point + normal * offset);
            [-2.0, 0.0, 2.0]
                .iter()
                .all(|&at| is_same_paint(colour(at), face.colour, 1.25))
        };
        let (edges, others): (Vec<usize>, Vec<usize>) = (0..PROBES).partition(has_edge);
        let edges = edges.len();
        is_closed &= edges >= 2 && others.into_iter().filter(goes_on).count() <= 1;
        supported += from.distance(to) * edges as f32 / PROBES as f32;
    }
    Some(PieceCandidate {
        shape,
        support: supported / perimeter(&face.corners),
        is_closed,
        is_plain: inside.iter().all(|&c| is_same_paint(c, face.colour, 1.3)),
        face,
    })
}

/// The centre, and a point towards each corner and each side.
fn inner_points(corners: &Polygon) -> impl Iterator<Item = Vec2> {
    let centre = corners.centre();
    let outer = sides(corners).flat_map(|(from, to)| [from, from.midpoint(to)]);
    outer.map(move |p| centre.lerp(p, 0.55)).chain([centre])
}
