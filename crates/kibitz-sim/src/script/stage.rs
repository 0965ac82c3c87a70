//! Where every piece and hand is at every moment. It knows no rules.

mod grip;

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use glam::{Vec2, Vec3};
use shakmaty::{Board, ByColor, Color, Piece, Role, Square};

use crate::curve::Curve;
use crate::random::RngExt;

/// How far from the middle of a square a piece may be put down, in squares.
const OFF_CENTRE: f32 = 0.15;
/// How far a hand that is held still sways, in squares.
const TREMOR: f32 = 0.02;
/// Seconds that a hand takes from its player's lap to the board, or back.
const REACH_SECONDS: f64 = 0.5;

/// A piece's height in squares.
pub(crate) fn height(role: Role) -> f32 {
    match role {
        Role::Pawn => 0.9,
        Role::Rook => 1.02,
        Role::Knight => 1.15,
        Role::Bishop => 1.3,
        Role::Queen => 1.53,
        Role::King => 1.73,
    }
}

pub(crate) fn middle_of(square: Square) -> Vec2 {
    Vec2::new(square.file().to_u32() as f32, square.rank().to_u32() as f32) - 3.5
}

/// Where a hand is while it is out of the picture. A seat is named after the colour that first sat
/// there.
fn lap(seat: Color) -> Vec3 {
    Vec3::new(2.5, -14.0, 0.0) * seat.fold_wb(1.0, -1.0) + Vec3::Z * 2.2
}

/// A piece at one moment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct PiecePose {
    pub piece: Piece,
    /// The middle of its foot.
    pub at: Vec3,
    /// Radians from x.
    pub facing: f32,
}

/// A hand at one moment.
#[derive(Debug, Clone, Copy)]
pub(crate) struct HandPose {
    pub seat: Color,
    /// Where its fingertips meet.
    pub grip: Vec3,
}

#[derive(Debug, Clone)]
struct PieceTimeline {
    piece: Piece,
    facing: f32,
    path: Curve,
    /// When it was first brought out.
    since: f64,
}

/// The pieces and the two hands. Each action starts `now` and moves `now` to its end.
#[derive(Debug, Clone)]
pub(super) struct Choreography {
    pub now: f64,
    pub rng: Rng,
    /// Whose hand acts.
    pub player: Color,
    /// Whether the players have changed colours.
    pub swapped: bool,
    /// How long actions take; 1 is an unhurried move.
    pub pace: f64,
    actors: Vec<PieceTimeline>,
    squares: BTreeMap<Square, usize>,
    /// The places beside the board, by each seat.
    trays: ByColor<Vec<Option<usize>>>,
    hands: ByColor<Curve>,
}

impl Choreography {
    /// Pieces that stand ready, on their squares or all beside the board.
    pub fn new(board: &Board, on_board: bool, seed: u64) -> Self {
        let mut stage = Self {
            now: 0.0,
            rng: Rng::with_seed(seed),
            player: Color::White,
            swapped: false,
            pace: 1.0,
            actors: Vec::new(),
            squares: BTreeMap::new(),
            trays: ByColor::default(),
            hands: ByColor::new_with(|seat| Curve::new(lap(seat))),
        };
        for (square, piece) in board.clone() {
            stage.player = piece.color;
            let actor = stage.bring_out(piece);
            let at = stage.place(actor, on_board.then_some(square));
            stage.actors[actor].path = Curve::new(at);
        }
        stage
    }

    /// The pieces that stand still, and those on the move.
    pub fn figures(&self, time: f64) -> [Vec<PiecePose>; 2] {
        let mut figures = [Vec::new(), Vec::new()];
        for actor in self.actors.iter().filter(|actor| actor.since <= time) {
            let figure = PiecePose {
                piece: actor.piece,
                at: actor.path.at(time),
                facing: actor.facing,
            };
            figures[usize::from(actor.path.is_moving(time))].push(figure);
        }
        figures
    }

    /// The hands that are out of their laps.
    pub fn hands(&self, time: f64) -> Vec<HandPose> {
        let tremor = Vec3::from([2.3, 3.1, 1.7].map(|pace| (time * pace).sin() as f32)) * TREMOR;
        let hands = Color::ALL.map(|seat| HandPose {
            seat,
            grip: self.hands[seat].at(time),
        });
        hands
            .into_iter()
            .filter(|hand| hand.grip != lap(hand.seat))
            .map(|hand| HandPose {
                grip: hand.grip + tremor,
                ..hand
            })
            .collect()
    }

    /// What stands on the squares once every action is done.
    pub fn board(&self) -> Board {
        self.squares
            .iter()
            .map(|(&square, &actor)| (square, self.actors[actor].piece))
            .collect()
    }

    /// The middle of a square, as the players now sit.
    pub fn spot(&self, square: Square) -> Vec3 {
        (middle_of(square) * if self.swapped { -1.0 } else { 1.0 }).extend(0.0)
    }

    /// A point given as if the player sat on White's first side.
    pub fn before_player(&self, point: Vec3) -> Vec3 {
        (point * self.seat().fold_wb(1.0, -1.0)).with_z(point.z)
    }

    /// Moves the empty hand.
    pub fn reach(&mut self, to: Vec3, seconds: f64, arc: f32) {
        let (seat, seconds) = (self.seat(), seconds * self.pace);
        self.hands[seat].transition(self.now, seconds, to, arc);
        self.now += seconds;
    }

    /// Takes the hand away, and returns the time at which it was clear of the board.
    pub fn withdraw(&mut self) -> f64 {
        let (seat, from) = (self.seat(), self.now);
        self.reach(lap(seat), REACH_SECONDS, 0.8);
        let mut times = (0..50).map(|step| from + (self.now - from) * f64::from(step) / 50.0);
        times
            .find(|&time| self.hands[seat].at(time).y.abs() > 5.0)
            .unwrap_or(self.now)
    }

    /// Slides every piece on the board very slightly.
    pub fn jostle(&mut self, seconds: f64) {
        for &actor in self.squares.values() {
            let path = &mut self.actors[actor].path;
            path.transition(
                self.now,
                seconds,
                path.last() + self.rng.step(0.0, 0.04).extend(0.0),
                0.0,
            );
        }
    }

    /// Names the squares from the other seat from now on. Nothing moves.
    pub fn swap_colours(&mut self) {
        self.swapped = !self.swapped;
        self.squares = self
            .squares
            .iter()
            .map(|(square, &actor)| (square.rotate_180(), actor))
            .collect();
    }

    /// Puts the hand at a point from the very beginning.
    pub fn begin_with_hand(&mut self, at: Vec3) {
        let seat = self.seat();
        self.hands[seat] = Curve::new(at);
    }

    fn seat(&self) -> Color {
        self.player ^ self.swapped
    }

    fn bring_out(&mut self, piece: Piece) -> usize {
        let forward = (piece.color ^ self.swapped).fold_wb(FRAC_PI_2, -FRAC_PI_2);
        self.actors.push(PieceTimeline {
            piece,
            facing: forward + self.rng.within(1.2) * self.rng.f32(),
            path: Curve::new(lap(self.seat()).with_z(1.0)),
            since: self.now,
        });
        self.actors.len() - 1
    }

    /// Reserves a square, or a place beside the h-file, and returns where the piece will stand.
    fn place(&mut self, actor: usize, square: Option<Square>) -> Vec3 {
        let careless = self.rng.step(0.0, OFF_CENTRE).extend(0.0);
        if let Some(square) = square {
            self.squares.insert(square, actor);
            return self.spot(square) + careless;
        }
        let seat = self.seat();
        let tray = &mut self.trays[seat];
        let place = tray.iter().position(Option::is_none).unwrap_or(tray.len());
        tray.resize(tray.len().max(place + 1), None);
        tray[place] = Some(actor);
        let (column, row) = ((place / 5) as f32, (place % 5) as f32);
        Vec3::new(
            5.6 + 0.85 * column,
            (4.0 - 0.85 * row) * seat.fold_wb(-1.0, 1.0),
            0.0,
        ) + careless * 0.5
    }
}
