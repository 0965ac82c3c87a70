//! Drops old games, so that a table's memory stays level. A game first loses its tracker, and
//! gets another if it is corrected. Later it leaves the table, and is on the disk alone.

use std::sync::Arc;

use jiff::Timestamp;

use super::journals::reopened;
use super::{Entry, GameStore};
use kibitz_game::{Game, JOURNAL, Saved};
use kibitz_tracker::tracking::Tracker;

/// The games that keep their trackers: the two whose pictures a tracker holds, and one in case the
/// newest turns out to be no game.
const TRACKED_GAMES: usize = 3;

impl GameStore {
    /// Call it after `save_requests`. Gives the ids and the games that leave the table.
    pub fn retire(&mut self) -> Vec<(String, Arc<Game>)> {
        let old = self.entries.len().saturating_sub(TRACKED_GAMES);
        let mut gone = Vec::new();
        for index in 0..old {
            if self.entries[index].tracker() != self.reloaded {
                self.detach_tracker(index);
            }
        }
        while gone.len() < old && self.is_due(&self.entries[0]) && self.detach_tracker(0) {
            let Entry { id, game, .. } = self.entries.remove(0);
            self.retired += 1;
            self.has_retired_a_lost_game |= game.lost.is_some();
            gone.push((id, game));
        }
        gone
    }

    /// Whether the table is too full for a game, or the game so old that it is to be deleted.
    fn is_due(&self, entry: &Entry) -> bool {
        let age = || {
            Timestamp::now()
                .as_second()
                .saturating_sub(entry.saving.saved.began)
        };
        self.entries.len() > self.options.recent_games
            || self
                .options
                .keeps_for
                .is_some_and(|longest| age() > longest.as_secs() as i64)
    }

    /// Takes a game from its tracker, and says whether it is now without one.
    fn detach_tracker(&mut self, index: usize) -> bool {
        let entry = &mut self.entries[index];
        let Some((key, number)) = entry.place else {
            return true;
        };
        let is_free = |tracker: &&mut Tracker| number == 1 && !tracker.is_following(number);
        let Some(tracker) = self.trackers.get_mut(&key).filter(is_free) else {
            return false;
        };
        if !entry.saving.is_begun {
            tracker.complete(number, &mut entry.saving.saved);
        }
        let place = entry.place.take();
        self.forget(place);
        true
    }

    /// Like [`Self::find`], but a game without a tracker gets a new one, from what was saved.
    pub fn find_or_reload(&mut self, game: usize) -> Option<(usize, usize)> {
        let index = self.index_of(game)?;
        let Entry {
            id,
            read,
            saving,
            place: None,
            ..
        } = &self.entries[index]
        else {
            return self.find(game);
        };
        let saved = Saved {
            game: Game::clone(read),
            ..saving.saved.clone()
        };
        let usual = || {
            Some(
                self.options
                    .folder
                    .as_ref()?
                    .join(format!("{id}.{JOURNAL}")),
            )
        };
        let tracker = reopened(&saved, saving.path.clone().or_else(usual).as_deref())?;
        self.entries[index].read = Arc::new(tracker.games().first()?.clone());
        self.reloaded = Some(self.add_tracker(tracker));
        self.entries[index].place = self.reloaded.zip(Some(1));
        self.find(game)
    }
}
