//! What happens in front of the camera, and when.

mod between_games;
mod hands;
mod moves;
mod room;
mod stage;
mod truth;
mod visitors;

use glam::Vec3;
use shakmaty::{Chess, Position};

pub use moves::Manner;
use room::Room;
use stage::Choreography;
pub(super) use stage::{HandPose, PiecePose, height, middle_of};
pub use truth::{Seen, Slip, TrueGame, TruePly};

use kibitz_game::Start;

/// Seconds for which the board is left alone before the first move.
const OPENING_SECONDS: f64 = 2.0;
/// Seconds for which the board is left alone after each action.
const CALM_SECONDS: f64 = 0.8;

/// Everything that the camera needs to know of one instant.
#[derive(Debug)]
pub(super) struct SceneState {
    pub time: f64,
    pub standing: Vec<PiecePose>,
    pub moving: Vec<PiecePose>,
    pub hands: Vec<HandPose>,
    /// Of red, green and blue.
    pub gain: Vec3,
    /// Radians by which the shadows have turned.
    pub lamp_turn: f32,
    /// The place of a passing shadow, with its strength as z.
    pub shadow: Vec3,
    /// The place of a patch of glare, with its strength as z.
    pub glare: Vec3,
    /// How far the lens is covered, from 0 to 1.
    pub blocked: f32,
    /// Pan, tilt and roll in radians.
    pub camera_knock: Vec3,
    /// Squares along x and y, and radians.
    pub board_shift: Vec3,
}

/// What happens at a board, built up a step at a time. Moves are given as UCI.
///
/// ```
/// use kibitz_game::Start;
/// use kibitz_sim::{Footage, Look, Script};
///
/// let script = Script::new(&Start::default()).play("e2e4").hover(1.0).play("e7e5");
/// assert_eq!(Footage::new(&script, &Look::default()).photos().len(), 3);
/// ```
///
/// # Panics
///
/// A step panics on a move that cannot be made: that is a mistake in the test that wrote it.
#[derive(Debug, Clone)]
pub struct Script {
    stage: Choreography,
    room: Room,
    position: Chess,
    /// Never empty.
    games: Vec<TrueGame>,
    /// A time at which each new position stood with no hand in view.
    calm_times: Vec<f64>,
}

impl Script {
    /// Begins with the pieces standing ready.
    pub fn new(start: &Start) -> Self {
        Self::seeded(start, 0)
    }

    /// The same, with another seed for the random details, such as where on its square a piece
    /// lands.
    pub fn seeded(start: &Start, seed: u64) -> Self {
        Self::begin(start, true, seed)
            .settle()
            .think(OPENING_SECONDS - CALM_SECONDS)
    }

    /// Leaves the board alone.
    pub fn think(mut self, seconds: f64) -> Self {
        self.stage.now += seconds;
        self
    }

    /// The length so far.
    pub fn seconds(&self) -> f64 {
        self.stage.now
    }

    /// The position from which the next move is played.
    pub fn position(&self) -> &Chess {
        &self.position
    }

    /// The games shown, in order.
    pub fn truth(&self) -> &[TrueGame] {
        &self.games
    }

    pub(super) fn calm_times(&self) -> &[f64] {
        &self.calm_times
    }

    fn begin(start: &Start, on_board: bool, seed: u64) -> Self {
        Self {
            stage: Choreography::new(start.position().board(), on_board, seed),
            room: Room::default(),
            position: start.position().clone(),
            games: vec![TrueGame {
                start: start.clone(),
                ..TrueGame::default()
            }],
            calm_times: Vec::new(),
        }
    }

    fn game(&mut self) -> &mut TrueGame {
        let last = self.games.len() - 1;
        &mut self.games[last]
    }

    /// The stage, with the hand of the side to move at work.
    fn mover(&mut self) -> &mut Choreography {
        self.stage.player = self.position.turn();
        &mut self.stage
    }

    /// Lets a new position stand for a moment.
    fn settle(mut self) -> Self {
        self.calm_times.push(self.stage.now + CALM_SECONDS / 2.0);
        self.think(CALM_SECONDS)
    }

    /// Takes the hand away from a new position.
    fn let_go(mut self) -> Self {
        self.stage.withdraw();
        self.settle()
    }
}
