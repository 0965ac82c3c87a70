//! What a tracker reports.

use shakmaty::uci::UciMove;

use kibitz_game::{Doubt, Ending, Game};

/// A change to a record. Games and plies count from 1.
#[derive(Debug, Clone, PartialEq)]
pub enum TrackerEvent {
    /// A move was added.
    Moved {
        /// The game.
        game: usize,
        /// The move's place in it.
        ply: usize,
        /// The move.
        uci: UciMove,
    },
    /// Moves were removed. Those that replace them follow as [`Self::Moved`].
    Revised {
        /// The game.
        game: usize,
        /// The first ply that no longer stands.
        ply: usize,
        /// What that ply was.
        uci: UciMove,
    },
    /// A move became unsure.
    Doubted {
        /// The game.
        game: usize,
        /// The move's place in it.
        ply: usize,
        /// The move.
        uci: UciMove,
        /// The cause and the other readings.
        doubt: Doubt,
    },
    /// A game ended, or was left without a result.
    Ended {
        /// The game.
        game: usize,
        /// How many plies it has.
        ply: usize,
        /// The result, if it was seen.
        ending: Option<Ending>,
        /// Why the game could not be followed to its end, if so.
        lost: Option<String>,
    },
}

/// The events that turn one record of a game into another. `ends` says that it has just been left.
pub fn changes(game: usize, old: &Game, new: &Game, ends: bool) -> Vec<TrackerEvent> {
    let shared = old
        .plies
        .iter()
        .zip(&new.plies)
        .take_while(|(old, new)| old.uci == new.uci)
        .count();
    let mut events = Vec::new();
    if let Some(first) = old.plies.get(shared) {
        events.push(TrackerEvent::Revised {
            game,
            ply: shared + 1,
            uci: first.uci,
        });
    }
    for (index, new) in new.plies.iter().enumerate() {
        let (ply, uci) = (index + 1, new.uci);
        if index >= shared {
            events.push(TrackerEvent::Moved { game, ply, uci });
        }
        let was_doubted = index < shared && old.plies[index].doubt.is_some();
        if let Some(doubt) = new.doubt.clone().filter(|_| !was_doubted) {
            events.push(TrackerEvent::Doubted {
                game,
                ply,
                uci,
                doubt,
            });
        }
    }
    if (new.ending.is_some() && new.ending != old.ending) || (ends && new.ending.is_none()) {
        events.push(TrackerEvent::Ended {
            game,
            ply: new.plies.len(),
            ending: new.ending,
            lost: new.lost.clone(),
        });
    }
    events
}
