//! The lines of Lichess's streams, with the fields that Kibitz uses.

use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(super) enum Event {
    GameStart { game: GameInfo },
    GameFinish { game: GameInfo },
    Challenge { challenge: Challenge },
    ChallengeCanceled { challenge: Challenge },
    ChallengeDeclined { challenge: Challenge },
    GameFull(Box<GameFull>),
    GameState(GameState),
    OpponentGone(OpponentGone),
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct GameInfo {
    pub game_id: String,
    pub color: String,
    pub speed: String,
    pub opponent: User,
    pub compat: Option<Compatibility>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Compatibility {
    pub board: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct User {
    pub id: Option<String>,
    #[serde(alias = "username")]
    pub name: Option<String>,
    pub rating: Option<u32>,
    pub ai_level: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Challenge {
    pub id: String,
    pub challenger: User,
    pub rated: bool,
    pub variant: Variant,
    pub time_control: ShownClock,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct ShownClock {
    pub show: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Variant {
    pub key: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct GameFull {
    #[serde(default)]
    pub variant: Variant,
    pub clock: Option<Clock>,
    #[serde(default)]
    pub rated: bool,
    pub white: User,
    pub black: User,
    pub initial_fen: Option<String>,
    pub state: GameState,
}

/// In milliseconds.
#[derive(Debug, Deserialize)]
pub(super) struct Clock {
    pub initial: u64,
    pub increment: u64,
}

#[derive(Debug, Deserialize)]
pub(super) struct GameState {
    pub moves: String,
    pub wtime: f64,
    pub btime: f64,
    pub status: String,
    pub winner: Option<String>,
    #[serde(default)]
    pub wdraw: bool,
    #[serde(default)]
    pub bdraw: bool,
    #[serde(default)]
    pub wtakeback: bool,
    #[serde(default)]
    pub btakeback: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OpponentGone {
    pub gone: bool,
    pub claim_win_in_seconds: Option<u32>,
}

impl User {
    pub fn label(&self) -> String {
        match (&self.name, self.ai_level) {
            (_, Some(level)) => format!("Lichess AI, level {level}"),
            (Some(name), _) => name.chars().filter(|c| !c.is_control()).collect(),
            _ => "Anonymous".to_owned(),
        }
    }
}

impl Variant {
    /// Whether the pieces move as in chess.
    pub fn is_chess(&self) -> bool {
        matches!(&*self.key, "" | "standard" | "chess960" | "fromPosition")
    }
}
