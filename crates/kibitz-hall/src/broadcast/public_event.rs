//! What the public knows of the event as a whole.

use std::sync::Arc;

use bevy::prelude::Resource;
use serde::Serialize;

use super::game::BroadcastGame;
use crate::hall::{EncounterKind, Standings, round_of};

/// The standings and the newest pairings, as far as the delay has made them public.
#[derive(Resource, Debug, Clone, Default)]
pub struct PublicEvent(pub Arc<EventSummary>);

#[derive(Debug, Default, PartialEq)]
pub struct EventSummary {
    /// The event's name, if the pairings have one.
    pub name: String,
    pub standings: Standings,
    /// The newest round's, by board.
    pub pairings: Vec<PublicPairing>,
    /// Whether any game of that round has begun.
    pub has_begun: bool,
    /// Those of all rounds.
    pub byes: Vec<PublicBye>,
}

#[derive(Debug, PartialEq)]
pub struct PublicPairing {
    pub board: usize,
    pub white: String,
    pub black: String,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct PublicBye {
    pub round: String,
    pub name: String,
    pub points: f64,
}

impl EventSummary {
    /// `games` are the pairings and byes of all rounds.
    pub(super) fn of(games: &[&BroadcastGame]) -> Self {
        let mut summary = Self {
            standings: Standings::of(games.iter().map(|listed| &listed.game)),
            ..Self::default()
        };
        for listed in games {
            let (game, round) = (&listed.game, round_of(&listed.game));
            let tag = |name| game.tag(name).unwrap_or_default().to_owned();
            if summary.name.is_empty() {
                summary.name = tag("Event");
            }
            if let (EncounterKind::Bye, Some(ending)) = (EncounterKind::of(game), game.ending) {
                summary.byes.push(PublicBye {
                    round: round.to_owned(),
                    name: tag("White"),
                    points: f64::from(ending.result.half_points(shakmaty::Color::White)) / 2.0,
                });
            } else if summary.round() == Some(round) {
                summary.has_begun |= !game.plies.is_empty();
                summary.pairings.push(PublicPairing {
                    board: listed.board(),
                    white: tag("White"),
                    black: tag("Black"),
                });
            }
        }
        summary
    }

    /// The newest round's name.
    pub fn round(&self) -> Option<&str> {
        self.standings.rounds.last().map(String::as_str)
    }
}
