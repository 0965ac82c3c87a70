//! A tracker that is shown footage, and what it said.

use kibitz_capture::Frame;
use kibitz_game::Game;
use kibitz_sim::{Footage, Look, Script, Verdict};
use kibitz_tracker::tracking::{Correction, Status, Tracker, TrackerEvent, TrackerOptions};
use shakmaty::uci::UciMove;

pub struct Watched {
    pub tracker: Tracker,
    pub events: Vec<TrackerEvent>,
    /// Each status in turn, without repeats.
    pub statuses: Vec<Status>,
}

impl Watched {
    /// A tracker that is told only what a user would tell it of this script and look.
    pub fn new(script: &Script, look: &Look) -> Self {
        let mut options = TrackerOptions::default();
        options.start = script.truth()[0].start.clone();
        options.mirrored = look.is_mirrored();
        Self {
            tracker: Tracker::new(options),
            events: Vec::new(),
            statuses: Vec::new(),
        }
    }

    /// After the script's video, still live.
    pub fn video(script: &Script) -> Self {
        let look = Look::default();
        Self::new(script, &look).shown(Footage::new(script, &look))
    }

    /// After a photo of each of its calm positions, still live.
    pub fn photos(script: &Script) -> Self {
        let look = Look::default();
        Self::new(script, &look).shown(Footage::new(script, &look).photos())
    }

    pub fn shown(mut self, frames: impl IntoIterator<Item = Frame>) -> Self {
        for frame in frames {
            self.events.extend(self.tracker.see(&frame));
            self.statuses.push(self.tracker.status());
            self.statuses.dedup();
        }
        self
    }

    pub fn finished(mut self) -> Self {
        self.events.extend(self.tracker.finish());
        self
    }

    pub fn corrected(mut self, correction: Correction) -> Self {
        self.events
            .extend(self.tracker.correct(1, &correction).unwrap());
        self
    }

    pub fn game(&self) -> &Game {
        &self.tracker.games()[0]
    }

    /// The first game's moves, with spaces between.
    pub fn moves(&self) -> String {
        let moves: Vec<String> = self
            .game()
            .plies
            .iter()
            .map(|ply| ply.uci.to_string())
            .collect();
        moves.join(" ")
    }

    /// The first game's unsure plies, counted from 1.
    pub fn doubts(&self) -> Vec<usize> {
        let plies = (1..).zip(&self.game().plies);
        plies
            .filter(|(_, ply)| ply.doubt.is_some())
            .map(|(number, _)| number)
            .collect()
    }

    /// The first move that each revision struck out.
    pub fn undone(&self) -> Vec<String> {
        let undone = |event: &TrackerEvent| match event {
            TrackerEvent::Revised { uci, .. } => Some(uci.to_string()),
            _ => None,
        };
        self.events.iter().filter_map(undone).collect()
    }

    pub fn was_ever_lost(&self) -> bool {
        self.statuses
            .iter()
            .any(|status| matches!(status, Status::Lost { .. }))
    }

    pub fn verdict(&self, script: &Script) -> Verdict {
        Verdict::of(self.tracker.games(), script.truth())
    }
}

pub fn ucis(moves: &str) -> Vec<UciMove> {
    moves
        .split_whitespace()
        .map(|uci| uci.parse().unwrap())
        .collect()
}
