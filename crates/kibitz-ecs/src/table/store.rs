//! A table's games, numbered across the trackers that read them.

mod journals;
mod log;
mod notes;
mod old_games;
mod parts;
mod saved_result;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) use self::log::LogLine;
use self::log::LogState;
use jiff::Zoned;
use journals::JournalState;
pub(super) use journals::SaveOptions;
pub use saved_result::set_saved_result;

use super::{DoubtPictures, GameState};
use crate::settings::KnownSetFile;
use kibitz_game::{Game, Journal, Overlay, Saved};
use kibitz_tracker::tracking::Tracker;

/// Whether there is more to a game than its starting position.
pub fn is_worth_keeping(game: &Game) -> bool {
    has_play(game) || game.lost.is_some()
}

/// Whether it has a move or a result.
pub(super) fn has_play(game: &Game) -> bool {
    !game.plies.is_empty() || !game.variations.is_empty() || game.ending.is_some()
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
    /// Holds only the tags that are set here, not by the tracker.
    heading: Game,
    /// People's comments and variations, if any.
    notes: Option<Overlay>,
    /// Whether it was being followed when it was last saved.
    is_on_board: bool,
    saving: JournalState,
    logged: LogState,
    opening: parts::GuessedOpening,
    /// Its tracker's key and that tracker's own number for it, unless it has been detached.
    place: Option<(usize, usize)>,
}

impl Entry {
    fn tracker(&self) -> Option<usize> {
        self.place.map(|(tracker, _)| tracker)
    }

    fn follow(&mut self, read: &Game) {
        let mut game = read.clone();
        game.set_tags(&self.heading.tags);
        self.opening.note_in(&mut game);
        if let Some(notes) = &mut self.notes {
            notes.lay_over(&mut game);
        }
        self.saving.is_stale = true;
        self.read = Arc::new(read.clone());
        self.game = Arc::new(game);
    }
}

/// Each source that a table is given gets a new tracker. An old one stays for its last few games.
#[derive(Default)]
pub(super) struct GameStore {
    trackers: BTreeMap<usize, Tracker>,
    /// The key of the tracker that gets the frames, and how many keys have been given out.
    newest: Option<usize>,
    keys: usize,
    entries: Vec<Entry>,
    /// How many games have left the table, and whether one of them was lost.
    retired: usize,
    has_retired_a_lost_game: bool,
    /// The key of the tracker that an older game has been given for a correction.
    reloaded: Option<usize>,
    /// What is true of the newest tracker's source.
    pub is_live: bool,
    pub is_demo: bool,
    source: String,
    pub options: SaveOptions,
    /// The saved game that the newest tracker may go on with.
    offered: Option<(Journal, Saved)>,
    /// Where the newest tracker's pictures of its set are kept.
    known_set: Option<KnownSetFile>,
    /// An empty game with the tags that the next game will get.
    blank: Game,
}

impl GameStore {
    pub fn new(options: SaveOptions) -> Self {
        Self {
            options,
            ..Self::default()
        }
    }

    /// Switches to a new tracker. The last one's game is dropped if it has no moves.
    pub fn begin(&mut self, tracker: Tracker) {
        if let Some(last) = self.newest {
            let is_empty_game =
                |entry: &mut Entry| entry.tracker() == Some(last) && !is_worth_keeping(&entry.game);
            self.entries.pop_if(is_empty_game);
        }
        (self.is_live, self.offered, self.known_set) = (false, None, None);
        self.newest = Some(self.add_tracker(tracker));
        self.drop_idle_trackers();
    }

    fn add_tracker(&mut self, tracker: Tracker) -> usize {
        self.keys += 1;
        self.trackers.insert(self.keys, tracker);
        self.keys
    }

    fn drop_idle_trackers(&mut self) {
        let has_a_game = |key| self.entries.iter().any(|e| e.tracker() == Some(key));
        self.trackers
            .retain(|key, _| Some(*key) == self.newest || has_a_game(*key));
    }

    /// The key of the tracker that gets the frames.
    pub fn newest(&self) -> Option<usize> {
        self.newest
    }

    pub fn newest_tracker(&self) -> Option<&Tracker> {
        self.trackers.get(&self.newest?)
    }

    pub fn tracker(&mut self, key: usize) -> Option<&mut Tracker> {
        self.trackers.get_mut(&key)
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// How many games the table has had.
    pub fn count(&self) -> usize {
        self.retired + self.entries.len()
    }

    /// Where one of the table's games is among the entries.
    fn index_of(&self, game: usize) -> Option<usize> {
        game.checked_sub(self.retired + 1)
            .filter(|index| *index < self.entries.len())
    }

    fn entry_mut(&mut self, game: usize) -> Option<&mut Entry> {
        self.index_of(game).map(|index| &mut self.entries[index])
    }

    /// The tracker of one of the table's games, and its own number for it.
    pub fn find(&self, game: usize) -> Option<(usize, usize)> {
        self.entries[self.index_of(game)?].place
    }

    /// The table's number for one of a tracker's games.
    pub fn number(&self, tracker: usize, number: usize) -> usize {
        let index = self.position(tracker, number);
        self.retired + index.unwrap_or(self.entries.len()) + 1
    }

    fn position(&self, tracker: usize, number: usize) -> Option<usize> {
        let is_it = |entry: &Entry| entry.place == Some((tracker, number));
        self.entries.iter().rposition(is_it)
    }

    /// Copies a tracker's games, and returns whether any changed. Unless `thorough`, only the last
    /// game is compared, so that the cost of a frame does not grow with the number of games.
    pub fn refresh(&mut self, tracker: usize, thorough: bool) -> bool {
        let games = self.trackers.get(&tracker).map_or(&[][..], Tracker::games);
        let before = self.entries.len();
        let is_removed = |(key, number)| key == tracker && number > games.len();
        self.entries
            .retain(|entry| !entry.place.is_some_and(is_removed));
        let mut changed = self.entries.len() != before;
        let known = self
            .entries
            .iter()
            .filter(|e| e.tracker() == Some(tracker))
            .count();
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
            self.adopt_resumed_journal(&mut entry);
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
            place: Some((tracker, number)),
            ..Entry::default()
        };
        entry.saving.saved.began = now.timestamp().as_second();
        if self.is_live {
            entry.saving.saved.live = Some(self.options.live(&self.source));
            entry
                .heading
                .set_tag("Date", now.strftime("%Y.%m.%d").to_string());
        }
        if let Some(first_part) = self.entries.last()
            && game.continues(&first_part.game)
        {
            // The same players go on, but a `GameId` names one record only.
            entry.heading.set_tags(&first_part.heading.tags);
            entry.heading.tags.retain(|(name, _)| name != "GameId");
            entry.saving.saved.follows = Some(first_part.id.clone());
        }
        entry.follow(game);
        entry
    }

    /// The components that show the games.
    pub fn snapshot(&self) -> (GameState, DoubtPictures) {
        let mut state = GameState {
            game: self.blank.clone(),
            retired: self.retired,
            has_retired_a_lost_game: self.has_retired_a_lost_game,
            ..GameState::default()
        };
        let mut earlier = &self.entries[..];
        if let Some((last, rest)) = earlier.split_last()
            && earlier.iter().any(|e| e.tracker() == self.newest)
        {
            state.id.clone_from(&last.id);
            state.game = Game::clone(&last.game);
            earlier = rest;
        }
        state.earlier = earlier.iter().map(|entry| entry.game.clone()).collect();
        state.earlier_ids = earlier.iter().map(|entry| entry.id.clone()).collect();
        state.status = self
            .newest_tracker()
            .map(Tracker::status)
            .unwrap_or_default();

        let mut pictures = DoubtPictures::default();
        for (game, entry) in (self.retired + 1..).zip(&self.entries) {
            let doubtful = (1..).zip(&entry.game.plies).filter(|p| p.1.doubt.is_some());
            pictures.0.extend(doubtful.filter_map(|(ply, _)| {
                let (tracker, number) = entry.place?;
                let kept = self.trackers.get(&tracker)?.pictures(number, ply)?;
                Some(((game, ply), kept))
            }));
        }
        (state, pictures)
    }
}
