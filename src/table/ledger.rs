//! A table's games, numbered across the trackers that read them.

mod keeping;
mod notes;

use std::sync::Arc;

use jiff::Zoned;
use keeping::Kept;
pub(super) use keeping::Shelf;

use super::{DoubtPictures, GameState};
use crate::game::{Game, Journal, Overlay, Saved};
use crate::tracking::Tracker;

/// Whether there is more to a game than its starting position.
pub(crate) fn is_worth_keeping(game: &Game) -> bool {
    !game.plies.is_empty()
        || !game.variations.is_empty()
        || game.ending.is_some()
        || game.lost.is_some()
}

/// One game of a table.
#[derive(Default)]
pub(super) struct Entry {
    /// Unique, and sorted by the moment at which the game was first seen.
    id: String,
    /// The tracker's game, with our tags and notes.
    pub game: Arc<Game>,
    is_demo: bool,
    /// The tracker's game as it last was.
    read: Arc<Game>,
    /// Holds only our tags.
    heading: Game,
    /// What people have said of it, if anything.
    notes: Option<Overlay>,
    /// Whether it was being followed when it was last saved.
    is_on_board: bool,
    kept: Kept,
    tracker: usize,
    /// The tracker's own number for it.
    number: usize,
}

impl Entry {
    fn follow(&mut self, read: &Game) {
        let mut game = read.clone();
        game.set_tags(&self.heading.tags);
        if let Some(notes) = &mut self.notes {
            notes.lay_over(&mut game);
        }
        self.kept.is_stale = true;
        self.read = Arc::new(read.clone());
        self.game = Arc::new(game);
    }
}

/// Each source that a table is given gets a new tracker. The old ones stay to take corrections.
#[derive(Default)]
pub(super) struct Ledger {
    trackers: Vec<Tracker>,
    entries: Vec<Entry>,
    /// What is true of the newest tracker's source.
    pub is_live: bool,
    pub is_demo: bool,
    pub source: String,
    pub shelf: Shelf,
    /// The saved game that the newest tracker may go on with.
    offered: Option<(Journal, Saved)>,
    /// What a game is before it begins: the tags that it will get.
    blank: Game,
}

impl Ledger {
    /// Goes on with another tracker. A game that the last one never saw begin is forgotten.
    pub fn begin(&mut self, tracker: Tracker) {
        if let Some(last) = self.newest() {
            let is_void =
                |entry: &mut Entry| entry.tracker == last && !is_worth_keeping(&entry.game);
            self.entries.pop_if(is_void);
            if self.entries.iter().all(|entry| entry.tracker != last) {
                self.trackers.pop();
            }
        }
        (self.is_live, self.offered) = (false, None);
        self.trackers.push(tracker);
    }

    /// The index of the tracker that gets the frames.
    pub fn newest(&self) -> Option<usize> {
        self.trackers.len().checked_sub(1)
    }

    pub fn tracker(&mut self, index: usize) -> &mut Tracker {
        &mut self.trackers[index]
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The tracker of one of the table's games, and its own number for it.
    pub fn find(&self, game: usize) -> Option<(usize, usize)> {
        let entry = self.entries.get(game.checked_sub(1)?)?;
        Some((entry.tracker, entry.number))
    }

    /// The table's number for one of a tracker's games.
    pub fn number(&self, tracker: usize, number: usize) -> usize {
        let index = self.position(tracker, number);
        index.unwrap_or(self.entries.len()) + 1
    }

    fn position(&self, tracker: usize, number: usize) -> Option<usize> {
        let is_it = |entry: &Entry| (entry.tracker, entry.number) == (tracker, number);
        self.entries.iter().rposition(is_it)
    }

    /// Copies what a tracker has changed, and says whether it had. Unless `thorough`, only its
    /// last game is looked at, which keeps the cost of a frame level however many there are.
    pub fn refresh(&mut self, tracker: usize, thorough: bool) -> bool {
        let games = self.trackers[tracker].games();
        let before = self.entries.len();
        self.entries
            .retain(|entry| entry.tracker != tracker || entry.number <= games.len());
        let mut changed = self.entries.len() != before;
        let known = self.entries.iter().filter(|e| e.tracker == tracker).count();
        let skipped = if thorough { 0 } else { known.saturating_sub(1) };
        let mut new = Vec::new();
        for (number, game) in (1..).zip(games).skip(skipped) {
            match self.position(tracker, number) {
                Some(index) if *self.entries[index].read == *game => continue,
                Some(index) => self.entries[index].follow(game),
                None => new.push(self.entry(tracker, number, game)),
            }
            changed = true;
        }
        for mut entry in new {
            self.settle_offer(&mut entry);
            self.entries.push(entry);
        }
        changed
    }

    fn entry(&self, tracker: usize, number: usize, game: &Game) -> Entry {
        let now = Zoned::now();
        let mut entry = Entry {
            id: format!("{}-{:08x}", now.strftime("%F-%H%M%S"), fastrand::u32(..)),
            is_demo: self.is_demo,
            heading: self.blank.clone(),
            is_on_board: true,
            tracker,
            number,
            ..Entry::default()
        };
        entry.kept.saved.began = now.timestamp().as_second();
        if self.is_live {
            entry.kept.saved.live = Some(self.shelf.live(&self.source));
            (entry.heading).set_tag("Date", now.strftime("%Y.%m.%d").to_string());
        }
        entry.follow(game);
        entry
    }

    /// The components that show the games.
    pub fn snapshot(&self) -> (GameState, DoubtPictures) {
        let mut state = GameState {
            game: self.blank.clone(),
            ..GameState::default()
        };
        let mut earlier = &self.entries[..];
        if let Some((last, rest)) = earlier.split_last()
            && earlier.iter().any(|e| Some(e.tracker) == self.newest())
        {
            state.id.clone_from(&last.id);
            state.game = Game::clone(&last.game);
            earlier = rest;
        }
        state.earlier = earlier.iter().map(|entry| entry.game.clone()).collect();
        state.earlier_ids = earlier.iter().map(|entry| entry.id.clone()).collect();
        state.status = self
            .trackers
            .last()
            .map(Tracker::status)
            .unwrap_or_default();

        let mut pictures = DoubtPictures::default();
        for (game, entry) in (1..).zip(&self.entries) {
            let doubtful = (1..).zip(&entry.game.plies).filter(|p| p.1.doubt.is_some());
            pictures.0.extend(doubtful.filter_map(|(ply, _)| {
                let kept = self.trackers[entry.tracker].pictures(entry.number, ply)?;
                Some(((game, ply), kept))
            }));
        }
        (state, pictures)
    }
}
