//! Makes guesses at single squares from unconnected junctions.

use glam::{DMat3, DVec2};

use super::pyramid::{Bgr, Level};

/// The most junctions that are kept of a level: enough for a hall's boards.
const MAX_JUNCTIONS: usize = 600;
/// Pixels within which two junctions are the same one.
const SAME_JUNCTION: f64 = 4.0;
/// How many of the nearest junctions may share an edge with one. Low views need more than four.
const NEIGHBOURS: usize = 12;
/// How far to each side of an edge its colours are read, in pixels.
const EDGE_REACH: f64 = 2.5;
/// The share of a junction's contrast that an edge from it keeps all along.
const EDGE_CONTRAST: f32 = 0.5;
/// The sine of the sharpest corner that perspective gives a square.
const MIN_CORNER_SINE: f64 = 0.3;

/// A place where four squares seem to meet.
#[derive(Debug, Clone, Copy)]
pub(super) struct Junction {
    pub pixel: DVec2,
    /// The distance between the two colours.
    pub contrast: f32,
}

/// An edge between two colours, from one junction to another.
struct JunctionEdge {
    to: usize,
    span: DVec2,
    /// The colour on one side minus that on the other.
    step: Bgr,
}

/// Affine maps from the unit square to likely squares of a board, the likeliest first.
///
/// Their second axis lies anticlockwise of the first as the picture is viewed.
pub(super) fn squares(level: &Level, junctions: Vec<Junction>) -> Vec<DMat3> {
    let junctions = strongest(junctions, SAME_JUNCTION * level.scale);
    let links: Vec<_> = (0..junctions.len())
        .map(|from| links(level, &junctions, from))
        .collect();
    let mut squares = Vec::new();
    for (junction, own) in junctions.iter().zip(&links) {
        let pairs = own.iter().flat_map(|a| own.iter().map(move |b| (a, b)));
        let corners = pairs.filter(|(a, b)| {
            let sine = b.span.normalize().perp_dot(a.span.normalize());
            sine > MIN_CORNER_SINE && a.step.dot(b.step) < 0.0
        });
        let support = |(a, b): &(&JunctionEdge, &JunctionEdge)| {
            let closed = links[a.to].iter().any(|x| {
                links[b.to]
                    .iter()
                    .any(|y| x.to == y.to && x.span.distance(b.span) < b.span.length() / 2.0)
            });
            (
                closed,
                own.len().min(4) + links[a.to].len().min(4) + links[b.to].len().min(4),
            )
        };
        if let Some(best @ (a, b)) = corners.max_by_key(support) {
            let square = DMat3::from_cols(
                a.span.extend(0.0),
                b.span.extend(0.0),
                junction.pixel.extend(1.0),
            );
            squares.push((support(&best), square));
        }
    }
    squares.sort_by_key(|&(support, _)| std::cmp::Reverse(support));
    squares.into_iter().map(|(_, square)| square).collect()
}

fn strongest(mut junctions: Vec<Junction>, apart: f64) -> Vec<Junction> {
    junctions.sort_by(|a, b| b.contrast.total_cmp(&a.contrast));
    let mut kept: Vec<Junction> = Vec::new();
    for junction in junctions {
        if kept
            .iter()
            .all(|other| other.pixel.distance_squared(junction.pixel) > apart * apart)
        {
            kept.push(junction);
        }
        if kept.len() == MAX_JUNCTIONS {
            break;
        }
    }
    kept
}

/// The edges that lead from a junction to its neighbours, the shortest in each direction.
fn links(level: &Level, junctions: &[Junction], from: usize) -> Vec<JunctionEdge> {
    let start = junctions[from];
    let alike = |to: usize| (0.4..2.5).contains(&(junctions[to].contrast / start.contrast));
    let mut nearest: Vec<(f64, usize)> = (0..junctions.len())
        .filter(|&to| to != from && alike(to))
        .map(|to| (junctions[to].pixel.distance_squared(start.pixel), to))
        .collect();
    if nearest.len() > NEIGHBOURS {
        nearest.select_nth_unstable_by(NEIGHBOURS, |a, b| a.0.total_cmp(&b.0));
        nearest.truncate(NEIGHBOURS);
    }
    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut links: Vec<JunctionEdge> = Vec::new();
    for (_, to) in nearest {
        let span = junctions[to].pixel - start.pixel;
        let repeats = |link: &JunctionEdge| link.span.angle_to(span).abs() < MIN_CORNER_SINE;
        if !links.iter().any(repeats) {
            links.extend(steady_step(level, start, span).map(|step| JunctionEdge {
                to,
                span,
                step,
            }));
        }
    }
    links
}

/// The step in colour across a stretch, if it is the same all along.
fn steady_step(level: &Level, start: Junction, span: DVec2) -> Option<Bgr> {
    let across = span.perp().normalize() * EDGE_REACH * level.scale;
    let step = |share: f64| {
        let pixel = start.pixel + span * share;
        Some(level.colour(pixel + across)? - level.colour(pixel - across)?)
    };
    let middle = step(0.5)?;
    let direction = middle.try_normalize()?;
    for share in [0.25, 0.75, 0.375, 0.625, 0.5] {
        if step(share)?.dot(direction) < EDGE_CONTRAST * start.contrast {
            return None;
        }
    }
    Some(middle)
}
