//! The topics and the messages, which are JSON with a version.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::hall::{Round, RoundCommand};
use kibitz_ecs::settings::Profile;
use kibitz_ecs::table::{AiredGame, GameState, OnAir};
use kibitz_game::Game;
use kibitz_tracker::tracking::{ClockInput, ClockState, Correction};
use kibitz_tracker::vision::Corners;

/// Rises only if a field changes its meaning. Readers pass over fields that they do not know.
const VERSION: u32 = 1;

/// Several times as long as [`new_name`] makes them.
const MAX_NAME: usize = 64;

pub(super) const UNREADABLE: &str =
    "it cannot be read; give Kibitz topics of its own, as in mqtt://host/hall";

/// The kinds of topic. Each is `PREFIX/KIND/NAME`.
pub(super) mod topic {
    /// A [`Beat`](super::Beat), by recorder. It is retained, and the recorder's will clears it.
    pub const RECORDER: &str = "recorder";
    /// A [`Board`](super::Board), by number. Retained.
    pub const BOARD: &str = "board";
    /// The pictures of doubtful moves, by board. Retained.
    pub const DOUBTS: &str = "doubts";
    /// The camera's picture, by board, while a display asks for it.
    pub const VIEW: &str = "view";
    /// A [`Request`](super::Request), by recorder.
    pub const COMMAND: &str = "command";
    /// An [`Answer`](super::Answer), by display.
    pub const ANSWER: &str = "answer";
}

/// A recorder's sign of life.
#[derive(Serialize, Deserialize)]
pub(super) struct Beat {
    /// The recorder's own time in seconds, so that no two machines need agree on it.
    pub now: f64,
}

/// A board's whole state.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Board {
    /// Names one run of a recorder.
    pub recorder: String,
    /// Rises with each change in that run.
    pub sequence: u64,
    /// The recorder's time when the clock's `stamp` was read.
    pub now: f64,
    pub state: GameState,
    #[serde(default)]
    pub clock: Option<Timepiece>,
    #[serde(default)]
    pub on_air: Option<OnAir>,
    /// The recorder's round, on its first board.
    #[serde(default)]
    pub round: Option<Round>,
    /// The games that the recorder broadcast before it was restarted.
    #[serde(default)]
    pub inherited: Vec<AiredGame>,
    /// The seconds by which the public is to lag, at least.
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
pub(super) struct Timepiece {
    pub state: Arc<ClockState>,
    /// The stamp at which it is to be read.
    pub stamp: f64,
    /// Whether stamps pass as seconds do.
    pub is_live: bool,
}

/// A display's word to a recorder. It is sent again until it is answered, and obeyed once.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Request {
    pub display: String,
    pub id: u64,
    pub board: usize,
    pub order: Order,
}

/// Games go by their ids, since a restart changes their numbers.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Order {
    Correct {
        game: String,
        correction: Correction,
    },
    SetTags {
        game: Option<String>,
        tags: Vec<(String, String)>,
    },
    /// Makes the changes of notes by which two copies of a game differ.
    Annotate {
        game: String,
        before: Arc<Game>,
        after: Arc<Game>,
    },
    Round(Box<RoundCommand>),
    SetUp(Box<Profile>),
    Clock(ClockInput),
    /// Asks for the camera's picture. It gets no answer but that.
    Look,
}

/// Says that a request has arrived. A second one may follow, with the table's refusal.
#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    pub id: u64,
    /// As in [`Request::subject`].
    pub board: Option<usize>,
    pub refusal: Option<String>,
}

impl Board {
    /// Ends each game before its first illegal move, and leaves room to count on from its number.
    pub fn made_legal(mut self) -> Self {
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
    /// Whether the sender's name can be a step of a topic. A broker hangs up at one that cannot.
    pub fn is_answerable(&self) -> bool {
        let name = &self.display;
        name.len() <= MAX_NAME && name.bytes().all(|c| c.is_ascii_alphanumeric())
    }

    /// The board that it concerns, or `None` for the round.
    pub fn subject(&self) -> Option<usize> {
        Some(self.board).filter(|_| !matches!(self.order, Order::Round(_)))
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

/// A message, or the cause and the way out.
pub(super) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, &'static str> {
    #[derive(Deserialize)]
    struct Version {
        version: u32,
    }
    let damaged = |_| UNREADABLE;
    match serde_json::from_slice::<Version>(bytes)
        .map_err(damaged)?
        .version
    {
        ..=VERSION => serde_json::from_slice(bytes).map_err(damaged),
        _ => Err("it is from a later release; update this Kibitz"),
    }
}

/// Names one run of a program.
pub(super) fn new_name() -> String {
    format!("{:012x}", fastrand::u64(..1 << 48))
}
