//! Matches the boards that a search has found to those that were known.
//!
//! A bump moves all boards alike, so this picks the motion that maps most of them onto a board that
//! looks the same. Matching by distance alone could give each board its neighbour's number.

use glam::{DMat3, DVec2};

use super::thumbnail::BoardThumbnail;
use super::{TrackedBoard, side};
use crate::vision::Grid;
use kibitz_capture::Picture;

/// How far a board may be from where a motion predicts it, in board sides: less than half way to an
/// adjacent board.
const REACH: f64 = 0.45;
/// How far a single board may be pushed and still be matched by position, in board sides.
const MAX_PUSH: f64 = 1.0;
/// At this similarity of its pieces, a board is matched wherever it is.
const SAME_PIECES: f32 = 0.7;
/// The most that a bump enlarges or shrinks a board.
const MAX_ZOOM: f64 = 1.6;
/// Penalties for any motion, for each board side of its length, and for each radian. For scale, a
/// matched board scores 1, and up to 1 more for similar pieces.
const COST_OF_MOVING: f64 = 0.15;
const COST_PER_SIDE: f64 = 0.02;
const COST_PER_RADIAN: f64 = 0.2;

/// The result of matching one known board.
pub(super) enum MatchResult {
    /// It is here, turned as it was.
    Found(Grid),
    /// It was not found, but the camera's motion takes it here.
    Predicted(Grid),
    Unseen,
}

pub(super) struct Matched {
    /// One for each place.
    pub results: Vec<MatchResult>,
    /// The boards that are new, in the order in which they were found.
    pub new_boards: Vec<Grid>,
}

/// A similarity transform of the whole picture: rotation, scale and translation.
#[derive(Clone, Copy)]
struct CameraMotion {
    /// As a complex number.
    turn: DVec2,
    shift: DVec2,
}

impl CameraMotion {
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
type MatchedPair = (usize, usize, Grid);

/// `is_anchored` says that some board has stayed in its place, so the camera has not moved.
pub(super) fn matched(
    picture: &Picture,
    places: &[TrackedBoard],
    found: &[Grid],
    is_anchored: bool,
) -> Matched {
    let similarity = |place: usize, grid: &Grid| {
        let thumbnails = places[place].thumbnails.as_ref()?;
        let look = BoardThumbnail::of(picture, grid);
        let each = thumbnails.iter().map(|old| look.similarity_of_pieces(old));
        each.reduce(f32::max)
    };
    let mut motions = vec![(CameraMotion::NONE, 0.0)];
    if !is_anchored {
        motions.extend(possible_motions(places, found));
    }
    let mut tried: Vec<_> = motions
        .into_iter()
        .map(|(motion, cost)| (motion, cost, pairs(places, found, motion)))
        .collect();
    // Comparing thumbnails is slow, and cannot outweigh matching only half as many boards.
    let most = tried.iter().map(|tried| tried.2.len()).max().unwrap_or(0);
    tried.retain(|tried| 2 * tried.2.len() >= most);
    let scored = tried.into_iter().map(|(motion, cost, pairs)| {
        let worth = |(place, _, grid): &MatchedPair| {
            1.0 + match_score(similarity(*place, grid).unwrap_or(0.0))
        };
        let score = f64::from(pairs.iter().map(worth).sum::<f32>()) - cost;
        (score, motion, pairs)
    });
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
    let (_, motion, mut pairs) = best.unwrap_or((0.0, CameraMotion::NONE, Vec::new()));

    // The remaining boards have been pushed individually.
    let mut pushes = Vec::new();
    for (index, place) in places.iter().enumerate() {
        let expected = motion.carry(&place.grid);
        for (board, grid) in found.iter().enumerate() {
            let grid = grid.facing_like(&expected);
            let push = grid.middle().distance(expected.middle()) / side(&expected);
            let is_known = || similarity(index, &grid).is_some_and(|alike| alike >= SAME_PIECES);
            let is_there = motion.shift == DVec2::ZERO && place.is_in_place;
            if !is_there && is_free(&pairs, index, board) && (push < MAX_PUSH || is_known()) {
                pushes.push((push, (index, board, grid)));
            }
        }
    }
    take_nearest(&mut pairs, pushes);

    let result = |(index, place): (usize, &TrackedBoard)| {
        let carried = motion.carry(&place.grid);
        match pairs.iter().find(|pair| pair.0 == index) {
            Some((.., grid)) => MatchResult::Found(*grid),
            None if motion.shift == DVec2::ZERO => MatchResult::Unseen,
            None => MatchResult::Predicted(carried),
        }
    };
    let is_new = |(board, _): &(usize, &Grid)| pairs.iter().all(|pair| pair.1 != *board);
    let new_boards = found.iter().enumerate().filter(is_new);
    Matched {
        results: places.iter().enumerate().map(result).collect(),
        new_boards: new_boards.map(|(_, grid)| *grid).collect(),
    }
}

/// Maps a similarity to a score from 0 to 1. Two games with the same set look very alike, so only
/// the last few hundredths tell them apart.
fn match_score(similarity: f32) -> f32 {
    /// How far noise alone lowers a board's similarity to itself.
    const MIN_DISSIMILARITY: f32 = 0.01;
    (1.0 - similarity)
        .clamp(MIN_DISSIMILARITY, 1.0)
        .log(MIN_DISSIMILARITY)
}

/// Each motion that takes a place to a board, with its cost.
fn possible_motions(places: &[TrackedBoard], found: &[Grid]) -> Vec<(CameraMotion, f64)> {
    let mut motions = Vec::new();
    for (place, grid) in places
        .iter()
        .flat_map(|p| found.iter().map(move |g| (p, g)))
    {
        let sides = place.grid.middle().distance(grid.middle()) / side(&place.grid);
        for quarters in 0..4 {
            let motion =
                CameraMotion::between(&place.grid, &grid.wound_like(&place.grid).turned(quarters));
            if (1.0 / MAX_ZOOM..MAX_ZOOM).contains(&motion.turn.length()) {
                let turning = COST_PER_RADIAN * motion.turn.to_angle().abs();
                motions.push((motion, COST_OF_MOVING + COST_PER_SIDE * sides + turning));
            }
        }
    }
    motions
}

/// The places that a motion takes to a board.
fn pairs(places: &[TrackedBoard], found: &[Grid], motion: CameraMotion) -> Vec<MatchedPair> {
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

fn is_free(pairs: &[MatchedPair], place: usize, board: usize) -> bool {
    pairs.iter().all(|pair| pair.0 != place && pair.1 != board)
}

fn take_nearest(pairs: &mut Vec<MatchedPair>, mut candidates: Vec<(f64, MatchedPair)>) {
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, pair) in candidates {
        if is_free(pairs, pair.0, pair.1) {
            pairs.push(pair);
        }
    }
}
