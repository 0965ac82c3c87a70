//! The topics and the messages, which are JSON with a version.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::hall::{Round, RoundCommand};
use kibitz_ecs::settings::{KeyAction, Profile};
use kibitz_ecs::table::{AiredGame, GameState, OnAir};
use kibitz_game::Game;
use kibitz_tracker::tracking::{ClockInput, ClockState, Correction};
use kibitz_tracker::vision::Corners;

/// Increases only if a field changes its meaning. Readers ignore unknown fields.
const VERSION: u32 = 1;

/// Several times as long as [`new_name`] makes them.
const MAX_NAME: usize = 64;

/// Why a message is ignored.
#[derive(Debug, thiserror::Error)]
pub(super) enum MessageError {
    #[error("it cannot be read; give Kibitz topics of its own, as in mqtt://host/hall")]
    Unreadable,
    #[error("it is from a later release; update this Kibitz")]
    NewerVersion,
    #[error(transparent)]
    Picture(#[from] kibitz_capture::DecodeError),
}

/// The kinds of topic. Each is `PREFIX/KIND/NAME`.
pub(super) mod topic {
    /// A [`Heartbeat`](super::Heartbeat), by recorder. It is retained, and the recorder's will clears it.
    pub const RECORDER: &str = "recorder";
    /// A [`BoardMessage`](super::BoardMessage), by number. Retained.
    pub const BOARD: &str = "board";
    /// A recorder's [`History`](super::History), by its first board. Retained.
    pub const HISTORY: &str = "history";
    /// The pictures of doubtful moves, by board. Retained.
    pub const DOUBTS: &str = "doubts";
    /// The camera's picture, by board, while a display asks for it.
    pub const VIEW: &str = "view";
    /// A [`Request`](super::Request), by recorder.
    pub const COMMAND: &str = "command";
    /// An [`Acknowledgement`](super::Acknowledgement), by display.
    pub const ANSWER: &str = "answer";
}

/// A recorder's heartbeat.
#[derive(Serialize, Deserialize)]
pub(super) struct Heartbeat {
    /// The recorder's own time in seconds, so that no two machines need agree on it.
    pub now: f64,
}

/// The earlier rounds of the event, with the moves that one recorder saw.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct History {
    pub rounds: Vec<Arc<Round>>,
}

impl History {
    /// Cuts each game before its first illegal move.
    pub fn sanitised(mut self) -> Self {
        let rounds = self.rounds.iter_mut().map(Arc::make_mut);
        for pairing in rounds.flat_map(|round| &mut round.games) {
            let game = Arc::make_mut(&mut pairing.game);
            game.plies.truncate(game.legal_plies());
        }
        self
    }
}

/// A board's whole state.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct BoardMessage {
    /// Names one run of a recorder.
    pub recorder: String,
    /// Increases with each change in that run.
    pub sequence: u64,
    /// The recorder's time when the clock's `stamp` was read.
    pub now: f64,
    pub state: GameState,
    #[serde(default)]
    pub clock: Option<ClockMessage>,
    #[serde(default)]
    pub on_air: Option<OnAir>,
    /// The recorder's round, on its first board.
    #[serde(default)]
    pub round: Option<Round>,
    /// The games that the recorder broadcast before it was restarted.
    #[serde(default)]
    pub inherited: Vec<AiredGame>,
    /// The minimum delay of the public broadcast, in seconds.
    #[serde(default)]
    pub delay: f64,
    #[serde(default)]
    pub takes_commands: bool,
    #[serde(default)]
    pub profile: Profile,
    /// Where the board is seen now.
    #[serde(default)]
    pub corners: Option<Corners>,
    /// What is wrong with the camera, and with saving.
    #[serde(default)]
    pub camera_fault: Option<String>,
    #[serde(default)]
    pub saving_fault: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ClockMessage {
    pub state: Arc<ClockState>,
    /// The stamp at which it is to be read.
    pub stamp: f64,
    /// Whether stamps advance in real time.
    pub is_live: bool,
}

/// A display's request to a recorder. It is resent until it is answered, and applied only once.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Request {
    pub display: String,
    pub id: u64,
    pub board: usize,
    pub order: RemoteCommand,
}

/// Games are named by id, because a restart changes their numbers.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum RemoteCommand {
    Correct {
        game: String,
        correction: Correction,
    },
    SetTags {
        game: Option<String>,
        tags: Vec<(String, String)>,
    },
    /// Applies the difference in notes between two copies of a game.
    Annotate {
        game: String,
        before: Arc<Game>,
        after: Arc<Game>,
    },
    Round(Box<RoundCommand>),
    SetUp(Box<Profile>),
    Clock(ClockInput),
    Key(KeyAction),
    /// Asks for the camera's picture. The picture is the only answer.
    Look,
}

/// Says that a request has arrived. A second one may follow, with the table's refusal.
#[derive(Serialize, Deserialize)]
pub(super) struct Acknowledgement {
    pub id: u64,
    /// As in [`Request::subject`].
    pub board: Option<usize>,
    pub refusal: Option<String>,
}

impl BoardMessage {
    /// Cuts each game before its first illegal move, and caps the game number so that it cannot
    /// overflow.
    pub fn sanitised(mut self) -> Self {
        self.state.retired = self.state.retired.min(usize::MAX / 2);
        let aired = self.on_air.iter_mut().flat_map(|on_air| &mut on_air.0);
        let aired = aired.chain(&mut self.inherited).map(|one| &mut one.game);
        let paired = self.round.iter_mut().flat_map(|round| &mut round.games);
        let shared = aired
            .chain(paired.map(|one| &mut one.game))
            .chain(&mut self.state.earlier);
        for game in shared.map(Arc::make_mut).chain([&mut self.state.game]) {
            game.plies.truncate(game.legal_plies());
        }
        self
    }
}

impl Request {
    /// Whether the sender's name is valid in a topic. A broker disconnects after an invalid topic.
    pub fn is_answerable(&self) -> bool {
        let name = &self.display;
        name.len() <= MAX_NAME && name.bytes().all(|c| c.is_ascii_alphanumeric())
    }

    /// The board that it concerns, or `None` for the round.
    pub fn subject(&self) -> Option<usize> {
        Some(self.board).filter(|_| !matches!(self.order, RemoteCommand::Round(_)))
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    message: T,
}

pub(super) fn write(message: &impl Serialize) -> Vec<u8> {
    let version = VERSION;
    serde_json::to_vec(&Versioned { version, message }).unwrap_or_default()
}

pub(super) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, MessageError> {
    #[derive(Deserialize)]
    struct Version {
        version: u32,
    }
    let damaged = |_| MessageError::Unreadable;
    match serde_json::from_slice::<Version>(bytes)
        .map_err(damaged)?
        .version
    {
        ..=VERSION => serde_json::from_slice(bytes).map_err(damaged),
        _ => Err(MessageError::NewerVersion),
    }
}

/// Names one run of a program.
pub(super) fn new_name() -> String {
    format!("{:012x}", fastrand::u64(..1 << 48))
}
