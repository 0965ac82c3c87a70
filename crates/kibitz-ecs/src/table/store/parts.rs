//! Games that were not seen whole: guessing a beginning, and making one game of two parts.

use std::sync::Arc;

use shakmaty::Chess;
use shakmaty::uci::UciMove;

use super::GameStore;
use crate::table::saved_games::SaveRequest;
use kibitz_engine::guess_moves;
use kibitz_game::{Game, Overlay, Start};
use kibitz_tracker::tracking::{CommandError, TrackerEvent, changes, with_moves};

/// The moves that may have led to a joined game's start. The search is made once for each start.
#[derive(Default)]
pub(super) struct GuessedOpening(Option<(Start, Option<Vec<UciMove>>)>);

impl GuessedOpening {
    pub fn note_in(&mut self, game: &mut Game) {
        if game.guessed_squares().is_none() || game.part().is_some() {
            return;
        }
        self.0.take_if(|(start, _)| *start != game.start);
        let search = || {
            (
                game.start.clone(),
                guess_moves(&Chess::default(), game.start.position()),
            )
        };
        if let (_, Some(moves)) = self.0.get_or_insert_with(search) {
            game.note_guessed_moves(moves);
        }
    }
}

/// Two parts that have become one game.
pub(in crate::table) struct Merged {
    /// The earlier part's last save, if it has a journal. That goes once the whole game is saved.
    pub dropped: Option<SaveRequest>,
    pub tracker: usize,
    pub events: Vec<TrackerEvent>,
}

impl GameStore {
    /// Whether one of the table's games is the part after the one before it.
    pub fn is_later_part(&self, game: usize) -> bool {
        let pair = self.index_of(game).filter(|index| *index > 0);
        pair.is_some_and(|index| {
            self.entries[index]
                .game
                .continues(&self.entries[index - 1].game)
        })
    }

    /// Makes one game of a part, these moves and the part after it, if they fit together. The later
    /// part's journal goes on, since it has the pictures that the board is followed by.
    pub fn merge_parts(
        &mut self,
        later: usize,
        (moves, are_guessed): (&[UciMove], bool),
    ) -> Result<Merged, CommandError> {
        let no_game = || CommandError::NoSuchGame(later);
        let index = self
            .index_of(later)
            .filter(|index| *index > 0)
            .ok_or_else(no_game)?;
        let beginning = with_moves(&self.entries[index - 1].game, moves, are_guessed)?;
        let (key, number) = self.find_or_reload(later).ok_or_else(no_game)?;
        let mut bare = beginning.clone();
        for ply in &mut bare.plies {
            (ply.glyphs, ply.comments_before, ply.comments) = Default::default();
        }
        let tracker = self.trackers.get_mut(&key).ok_or_else(no_game)?;
        tracker.prepend(number, &bare)?;
        let whole = tracker.games()[number - 1].clone();

        let earlier = self.entries.remove(index - 1);
        self.forget(earlier.place);
        let entry = &mut self.entries[index - 1];
        entry.notes = Some(Overlay::of(&with_notes(
            whole.clone(),
            beginning,
            &entry.game,
        )));
        entry.saving.saved.follows = earlier.saving.saved.follows.clone();
        entry.saving.saved.began = earlier.saving.saved.began;
        entry.follow(&whole);
        // The game takes the earlier part's number, whose moves are already known.
        let (game, old) = (entry.place.map_or(number, |place| place.1), &earlier.game);
        let events = changes(game, old, &whole, false);
        self.renumber_parts_after(index - 1);
        let dropped = earlier.saving.is_begun.then(|| SaveRequest {
            id: earlier.id,
            saved: earlier.saving.saved,
            pictures: Vec::new(),
            journal: earlier.saving.journal,
            may_exist: true,
        });
        Ok(Merged {
            dropped,
            tracker: key,
            events,
        })
    }

    /// Takes a game from its tracker, once no entry has that place.
    pub(super) fn forget(&mut self, place: Option<(usize, usize)>) {
        if let Some((key, number)) = place
            && let Some(tracker) = self.trackers.get_mut(&key)
        {
            tracker.forget(number);
            let places = self.entries.iter_mut().flat_map(|entry| &mut entry.place);
            let later = places.filter(|place| place.0 == key && place.1 > number);
            later.for_each(|place| place.1 -= 1);
            self.drop_idle_trackers();
        }
    }

    fn renumber_parts_after(&mut self, first: usize) {
        for index in first + 1..self.entries.len() {
            let part = self.entries[index - 1].game.part().unwrap_or(1) + 1;
            if self.entries[index].game.part() != Some(part + 1) {
                return;
            }
            let mut read = Arc::unwrap_or_clone(self.entries[index].read.clone());
            read.set_part(Some(part));
            if let Some((key, number)) = self.entries[index].place
                && let Some(tracker) = self.trackers.get_mut(&key)
            {
                tracker.set_part(number, part);
            }
            self.entries[index].follow(&read);
        }
    }
}

/// A whole game with people's notes on its two parts.
fn with_notes(mut whole: Game, beginning: Game, end: &Game) -> Game {
    let offset = whole.plies.len().saturating_sub(end.plies.len());
    let own = beginning.plies.iter().enumerate();
    for (index, noted) in own.chain((offset..).zip(&end.plies)) {
        if let Some(ply) = whole.plies.get_mut(index) {
            ply.glyphs.extend(
                noted
                    .glyphs
                    .iter()
                    .filter(|it| !ply.glyphs.contains(it))
                    .collect::<Vec<_>>(),
            );
            ply.comments.extend_from_slice(&noted.comments);
        }
    }
    let between = end
        .comments
        .iter()
        .filter(|it| !kibitz_game::is_tracker_comment(it));
    let mut comments = beginning.comments;
    match offset
        .checked_sub(1)
        .and_then(|last| whole.plies.get_mut(last))
    {
        Some(last) => last.comments.extend(between.cloned()),
        None => comments.extend(between.cloned()),
    }
    let later = end.variations.iter().cloned().map(|mut variation| {
        variation.after += offset;
        variation
    });
    (whole.comments, whole.variations) = (comments, beginning.variations);
    whole.variations.extend(later);
    whole
}
