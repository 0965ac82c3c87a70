//! Which round on Lichess takes which of the event's rounds.
//!
//! The round that the user named takes the one that is played when it is first used. Each later one
//! goes to the next round of the same broadcast.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::lichess::{Body, Client, Failure, is_id};
use kibitz_game::replace_file;

const VERSION: u32 = 1;

/// The file by which a restart in a later round knows where the count began.
#[derive(Serialize, Deserialize)]
struct FirstRound {
    version: u32,
    round: String,
}

#[derive(Deserialize)]
struct Identified {
    id: String,
}

#[derive(Deserialize)]
struct RoundInfo {
    tour: Identified,
}

#[derive(Deserialize)]
struct BroadcastInfo {
    rounds: Vec<Identified>,
}

/// Where a round's games go.
pub(super) enum Destination<'a> {
    /// To the round with this id.
    Round(&'a str),
    /// The broadcast has no round for them, as far as is known.
    Missing,
    /// They were played before the first round that is pushed.
    Nowhere,
}

pub(super) struct Schedule {
    /// The round that the user named, and those after it that are known.
    ids: Vec<String>,
    /// The name of the event's round that goes to the first.
    first: Option<String>,
    file: Option<PathBuf>,
}

impl Schedule {
    pub fn new(id: &str, folder: Option<&Path>) -> Self {
        let file = folder.map(|folder| folder.join(format!(".lichess-{id}.json")));
        let bytes = file.iter().flat_map(fs::read).next().unwrap_or_default();
        let saved = serde_json::from_slice::<FirstRound>(&bytes).ok();
        Self {
            ids: vec![id.to_owned()],
            first: saved.map(|saved| saved.round),
            file,
        }
    }

    /// Begins the count at the `current` round, unless it began at another of the event's `rounds`.
    pub fn begin(&mut self, current: &str, rounds: &[String]) {
        if self.first.as_ref().is_some_and(|it| rounds.contains(it)) {
            return;
        }
        let (version, round) = (VERSION, self.first.insert(current.to_owned()).clone());
        let bytes = serde_json::to_vec(&FirstRound { version, round }).unwrap_or_default();
        if let Some(Err(error)) = self.file.as_ref().map(|file| replace_file(file, &bytes)) {
            tracing::warn!("{error}. After a restart, give --push the round that is being played");
        }
    }

    /// `round` is `None` for a game that belongs to no round.
    pub fn destination(&self, round: Option<&str>, rounds: &[String]) -> Destination<'_> {
        let Some(round) = round else {
            return Destination::Round(&self.ids[0]);
        };
        let mut counted = rounds
            .iter()
            .skip_while(|it| Some(*it) != self.first.as_ref());
        match counted
            .position(|it| it == round)
            .map(|at| self.ids.get(at))
        {
            Some(Some(id)) => Destination::Round(id),
            Some(None) => Destination::Missing,
            None => Destination::Nowhere,
        }
    }

    /// Asks Lichess for the broadcast's rounds.
    pub fn look_up(&mut self, client: &Client) -> Result<(), Failure> {
        let own = self.ids[0].clone();
        let RoundInfo { tour } = client.request(&format!("broadcast/-/-/{own}"), Body::None)?;
        if is_id(&tour.id) {
            let BroadcastInfo { rounds } =
                client.request(&format!("broadcast/{}", tour.id), Body::None)?;
            let ids = rounds.into_iter().map(|round| round.id);
            let later = ids.skip_while(|id| *id != own).skip(1);
            self.ids.splice(1.., later.take_while(|id| is_id(id)));
        }
        Ok(())
    }
}
