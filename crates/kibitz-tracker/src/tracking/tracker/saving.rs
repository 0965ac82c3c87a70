//! What a tracker gives to a journal, and takes back from one.

use serde::Deserialize;
use serde_json::Value;

use super::Tracker;
use crate::tracking::album::{SavedEvidence, VERSION};
use crate::tracking::follower::{Load, restore};
use crate::tracking::setup::Beginning;
use crate::tracking::timing::ClockLog;
use crate::tracking::{TrackerEvent, TrackerOptions};
use kibitz_game::{Game, PictureFile, Saved};

/// A saved game that is ready to be a tracker's first.
pub(super) struct Restored {
    pub beginning: Beginning,
    pub game: Game,
    pub clock: ClockLog,
}

impl Restored {
    /// All of the game's stamps are moved on by `shift` seconds.
    pub fn new(saved: &Saved, shift: f64, load: Load) -> Option<Self> {
        let mut game = saved.game.clone();
        let is_usable =
            |d: &SavedEvidence| d.version <= VERSION && d.plies.len() == game.plies.len();
        let saved_evidence = SavedEvidence::deserialize(&saved.evidence)
            .ok()
            .filter(is_usable);
        let mut saved_evidence = saved_evidence.unwrap_or_default();
        let mut clock = ClockLog::deserialize(&saved.clock).unwrap_or_default();

        let plies = game
            .plies
            .iter_mut()
            .flat_map(|p| [&mut p.at, &mut p.pressed]);
        let pictures = saved_evidence
            .pictures
            .values_mut()
            .map(|still| &mut still.at);
        for stamp in plies.chain(pictures).flatten().chain(clock.stamps_mut()) {
            *stamp = ((*stamp + shift) * 1e6).round() / 1e6;
        }
        Some(Self {
            beginning: restore(&game, &saved_evidence, load)?,
            game,
            clock,
        })
    }
}

impl Tracker {
    /// A tracker with one saved game, which takes corrections and no frames.
    pub fn reopened(saved: &Saved, load: Load) -> Option<Self> {
        let mut restored = Restored::new(saved, 0.0, load)?;
        let follower = &mut restored.beginning.follower;
        follower.is_closed = true;
        let mut tracker = Self::new(TrackerOptions::default());
        tracker.adopt(restored);
        Some(tracker)
    }

    /// Makes a saved game the first, and tells how it has changed since it was saved.
    pub(super) fn adopt(&mut self, restored: Restored) -> Vec<TrackerEvent> {
        let is_closed = restored.beginning.follower.is_closed;
        self.begin(restored.beginning);
        self.clock_tracker.restore(restored.clock, is_closed);
        self.games[0] = restored.game;
        self.report(1, false)
    }

    /// Keeps the newest frame's picture for the journal if it was read, and says whether the last
    /// game has gained one. Encoding takes a few milliseconds, so it is no part of [`Self::see`].
    pub fn photograph(&mut self) -> bool {
        let Some(frame) = &self.last_frame else {
            return false;
        };
        if let Some((next, _)) = &mut self.next {
            next.follower.photograph(frame);
        }
        if let Some(candidate) = self.joining.follower() {
            candidate.photograph(frame);
        }
        if let Some(unfinished) = &mut self.unfinished {
            unfinished.restored.beginning.follower.photograph(frame);
        }
        self.followers
            .last_mut()
            .is_some_and(|follower| follower.photograph(frame))
    }

    /// Lets go of a game, which must not be the one on the board. The later ones move up.
    pub fn forget(&mut self, game: usize) {
        self.followers.remove(game - 1);
        self.games.remove(game - 1);
        self.clock_tracker.forget(game);
    }

    /// Whether a game, counted from 1, is the one on the board.
    pub fn is_following(&self, game: usize) -> bool {
        game == self.followers.len() && self.current().is_some()
    }

    /// Fills in a game's evidence and clock, and gives the pictures that no earlier call has.
    pub fn complete(&mut self, game: usize, saved: &mut Saved) -> Vec<PictureFile> {
        let (saved_evidence, pictures) =
            self.followers[game - 1].saved_evidence(&self.games[game - 1]);
        saved.evidence = as_written(&saved_evidence);
        saved.clock = as_written(&self.clock_tracker.log(game));
        pictures
    }
}

/// By way of text, in which an `f32` keeps its few digits.
fn as_written(value: &impl serde::Serialize) -> Value {
    let text = serde_json::to_vec(value).unwrap_or_default();
    serde_json::from_slice(&text).unwrap_or_default()
}
