//! Which of the boards that a search has found is which.
//!
//! A bump moves all boards alike, so the motion is chosen that takes most of them to a board that
//! looks as they did. Nearness alone would hand each number to its neighbour.

use glam::{DMat3, DVec2};

use super::likeness::Look;
use super::{Place, side};
use crate::vision::Grid;
use kibitz_capture::Picture;

/// How far from where a motion takes it a board may be found, in sides: less than half way to a
/// board that touches it.
const REACH: f64 = 0.45;
/// How far a board may be pushed by itself and still be known by its place, in sides.
const FURTHEST_PUSH: f64 = 1.0;
/// The likeness of its pieces by which a board is known anywhere.
const SAME_PIECES: f32 = 0.7;
/// The most that a bump enlarges or shrinks a board.
const MAX_ZOOM: f64 = 1.6;
/// What speaks against any motion, against each side's length of it and against each radian, where
/// a board that is found counts 1 and the sameness of its pieces up to 1 more.
const COST_OF_MOVING: f64 = 0.15;
const COST_A_SIDE: f64 = 0.02;
const COST_A_RADIAN: f64 = 0.2;

/// What has become of a place's board.
pub(super) enum Fate {
    /// It is here, turned as it was.
    Found(Grid),
    /// It was not found, but the camera's motion takes it here.
    Carried(Grid),
    Unseen,
}

pub(super) struct Matched {
    /// One for each place.
    pub fates: Vec<Fate>,
    /// The boards that are new, in the order in which they were found.
    pub strangers: Vec<Grid>,
}

/// A turn, a zoom and a shift of the whole picture.
#[derive(Clone, Copy)]
struct Motion {
    /// As a complex number.
    turn: DVec2,
    shift: DVec2,
}

impl Motion {
    const NONE: Self = Self {
        turn: DVec2::X,
        shift: DVec2::ZERO,
    };

    /// The one that best takes the corners of one board to those of another.
    fn between(from: &Grid, to: &Grid) -> Self {
        let [from, to] = [from, to].map(Grid::outline);
        let [old, new] = [from, to].map(|corners| corners.iter().sum::<DVec2>() / 4.0);
        let arms = from.map(|corner| corner - old);
        let pulls = arms.iter().zip(to.map(|corner| corner - new));
        let sum: DVec2 = pulls
            .map(|(a, b)| DVec2::new(a.dot(b), a.perp_dot(b)))
            .sum();
        let turn = sum / arms.iter().map(|arm| arm.length_squared()).sum::<f64>();
        Self {
            turn,
            shift: new - turn.rotate(old),
        }
    }

    fn carry(&self, grid: &Grid) -> Grid {
        let columns = [self.turn, self.turn.perp()].map(|axis| axis.extend(0.0));
        let map = DMat3::from_cols(columns[0], columns[1], self.shift.extend(1.0));
        let mut carried = *grid;
        carried.straight_from_board = map * grid.straight_from_board;
        carried.lens.centre = map.transform_point2(grid.lens.centre);
        carried.lens.bend /= self.turn.length_squared();
        carried
    }
}

/// A place, the board found for it, and that board turned as the place's was.
type Pair = (usize, usize, Grid);

/// `is_anchored` says that some board has stayed in its place, so the camera has not moved.
pub(super) fn matched(
    picture: &Picture,
    places: &[Place],
    found: &[Grid],
    is_anchored: bool,
) -> Matched {
    let likeness = |place: usize, grid: &Grid| {
        let looks = places[place].looks.as_ref()?;
        let look = Look::of(picture, grid);
        let each = looks.iter().map(|old| look.likeness_of_pieces(old));
        each.reduce(f32::max)
    };
    let mut motions = vec![(Motion::NONE, 0.0)];
    if !is_anchored {
        motions.extend(possible_motions(places, found));
    }
    let mut tried: Vec<_> = motions
        .into_iter()
        .map(|(motion, cost)| (motion, cost, pairs(places, found, motion)))
        .collect();
    // Looks cost more than places, and cannot make up for half of the boards.
    let most = tried.iter().map(|tried| tried.2.len()).max().unwrap_or(0);
    tried.retain(|tried| 2 * tried.2.len() >= most);
    let scored = tried.into_iter().map(|(motion, cost, pairs)| {
        let worth = |(place, _, grid): &Pair| 1.0 + sameness(likeness(*place, grid).unwrap_or(0.0));
        let score = f64::from(pairs.iter().map(worth).sum::<f32>()) - cost;
        (score, motion, pairs)
    });
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
    let (_, motion, mut pairs) = best.unwrap_or((0.0, Motion::NONE, Vec::new()));

    // What is left has been pushed by itself.
    let mut pushes = Vec::new();
    for (index, place) in places.iter().enumerate() {
        let expected = motion.carry(&place.grid);
        for (board, grid) in found.iter().enumerate() {
            let grid = grid.facing_like(&expected);
            let push = grid.middle().distance(expected.middle()) / side(&expected);
            let is_known = || likeness(index, &grid).is_some_and(|alike| alike >= SAME_PIECES);
            let is_there = motion.shift == DVec2::ZERO && place.is_in_place;
            if !is_there && is_free(&pairs, index, board) && (push < FURTHEST_PUSH || is_known()) {
                pushes.push((push, (index, board, grid)));
            }
        }
    }
    take_nearest(&mut pairs, pushes);

    let fate = |(index, place): (usize, &Place)| {
        let carried = motion.carry(&place.grid);
        match pairs.iter().find(|pair| pair.0 == index) {
            Some((.., grid)) => Fate::Found(*grid),
            None if motion.shift == DVec2::ZERO => Fate::Unseen,
            None => Fate::Carried(carried),
        }
    };
    let is_new = |(board, _): &(usize, &Grid)| pairs.iter().all(|pair| pair.1 != *board);
    let strangers = found.iter().enumerate().filter(is_new);
    Matched {
        fates: places.iter().enumerate().map(fate).collect(),
        strangers: strangers.map(|(_, grid)| *grid).collect(),
    }
}

/// From 0 to 1. Two games of one set that are a few moves apart are very alike, so it is the last
/// few hundredths of a likeness that tell.
fn sameness(likeness: f32) -> f32 {
    /// What noise alone takes from the likeness of a board to itself.
    const MIN_UNLIKENESS: f32 = 0.01;
    (1.0 - likeness)
        .clamp(MIN_UNLIKENESS, 1.0)
        .log(MIN_UNLIKENESS)
}

/// Each motion that takes a place to a board, with its cost.
fn possible_motions(places: &[Place], found: &[Grid]) -> Vec<(Motion, f64)> {
    let mut motions = Vec::new();
    for (place, grid) in places
        .iter()
        .flat_map(|p| found.iter().map(move |g| (p, g)))
    {
        let sides = place.grid.middle().distance(grid.middle()) / side(&place.grid);
        for quarters in 0..4 {
            let motion =
                Motion::between(&place.grid, &grid.wound_like(&place.grid).turned(quarters));
            if (1.0 / MAX_ZOOM..MAX_ZOOM).contains(&motion.turn.length()) {
                let turning = COST_A_RADIAN * motion.turn.to_angle().abs();
                motions.push((motion, COST_OF_MOVING + COST_A_SIDE * sides + turning));
            }
        }
    }
    motions
}

/// The places that a motion takes to a board.
fn pairs(places: &[Place], found: &[Grid], motion: Motion) -> Vec<Pair> {
    let mut near = Vec::new();
    for (index, place) in places.iter().enumerate() {
        let expected = motion.carry(&place.grid);
        let (middle, side) = (expected.middle(), side(&expected));
        for (board, grid) in found.iter().enumerate() {
            let miss = grid.middle().distance(middle) / side;
            if miss < REACH {
                near.push((miss, (index, board, grid.facing_like(&expected))));
            }
        }
    }
    let mut pairs = Vec::new();
    take_nearest(&mut pairs, near);
    pairs
}

fn is_free(pairs: &[Pair], place: usize, board: usize) -> bool {
    pairs.iter().all(|pair| pair.0 != place && pair.1 != board)
}

fn take_nearest(pairs: &mut Vec<Pair>, mut candidates: Vec<(f64, Pair)>) {
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, pair) in candidates {
        if is_free(pairs, pair.0, pair.1) {
            pairs.push(pair);
        }
    }
}
