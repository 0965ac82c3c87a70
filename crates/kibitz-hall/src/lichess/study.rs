//! Sending a game to a study.

use serde_json::Value;

use super::{Body, Client, LichessError, account, is_id};
use kibitz_ecs::settings::BroadcastSettings;
use kibitz_game::Game;

/// A study that the user's login can write to.
pub struct Study {
    client: Client,
    id: String,
}

/// The id in a study's address, or by itself.
pub(super) fn study_id(typed: &str) -> Option<&str> {
    let typed = typed.trim();
    let rest = typed.split_once("/study/").map_or(typed, |it| it.1);
    rest.split(['/', '#', '?']).next().filter(|id| is_id(id))
}

impl Study {
    pub fn new(typed: &str, settings: &BroadcastSettings) -> Result<Self, LichessError> {
        let id = study_id(typed).ok_or(LichessError::NoStudy)?.to_owned();
        let client = account::client(settings)?;
        Ok(Self { client, id })
    }

    pub fn url(&self) -> String {
        format!("{}/study/{}", self.client.site.origin, self.id)
    }

    /// Adds a game as a chapter. It waits for the answer.
    pub fn add(&self, game: &Game) -> Result<(), LichessError> {
        if game.forbids_advice() {
            return Err(LichessError::InPlay);
        }
        let path = format!("study/{}/import-pgn", self.id);
        let answer = self
            .client
            .request::<Value>(&path, Body::Form(&[("pgn", game.to_pgn())]));
        let answer = answer.map_err(|failure| LichessError::Study(failure.cause))?;
        // A 200 can hold an error, or no chapter.
        match (answer["error"].as_str(), answer["chapters"].get(0)) {
            (None, Some(_)) => Ok(()),
            (error, _) => Err(LichessError::Study(
                self.client.quote(error.unwrap_or("no chapter was made")),
            )),
        }
    }
}
