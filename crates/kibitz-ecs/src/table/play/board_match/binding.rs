//! Finds which of the table's games records a match, and keeps its tags and its result.

use super::{BoardMatch, MatchAction};
use crate::table::GameState;
use crate::table::play::{MatchLine, Prompt};
use kibitz_game::{Ending, Game, NO_ADVICE_TAG, Start};
use kibitz_tracker::tracking::{Correction, Rest};

const SITE: &str = "Site";

#[derive(Debug, Clone)]
pub(super) struct BoundRecord {
    pub id: String,
    start: Start,
    /// The plies of the match before the record begins, as when a running game was taken up.
    pub offset: usize,
}

impl BoardMatch {
    /// The record's offset, if the table's current game is the match. Otherwise the player is asked
    /// to set the position up.
    pub(super) fn bind(
        &mut self,
        state: &GameState,
        rest: &Rest,
        actions: &mut Vec<MatchAction>,
    ) -> Option<usize> {
        let (game, is_followed) = (&state.game, !state.id.is_empty() && *rest != Rest::NoGame);
        let is_bound = |record: &BoundRecord| {
            (&record.id, &record.start) == (&state.id, &game.start)
                && (!self.is_online || self.line.offset_of(&game.start) == Some(record.offset))
        };
        if is_followed && !self.record.as_ref().is_some_and(is_bound) {
            let offset = self.adopt(game);
            self.record = offset.map(|offset| BoundRecord {
                id: state.id.clone(),
                start: game.start.clone(),
                offset,
            });
        }
        if let Some(record) = self.record.as_ref().filter(|_| is_followed) {
            return Some(record.offset);
        }
        let wanted = (self.is_online || self.awaits_start).then(|| self.line.end().clone());
        if let Some(position) = wanted
            .clone()
            .filter(|_| is_followed || *rest == Rest::NoGame)
        {
            actions.push(MatchAction::AwaitStart(Start::new(position)));
            if is_followed && !game.plies.is_empty() && game.ending.is_none() {
                actions.push(MatchAction::Correct(state.number(), Correction::NewGame));
            }
        }
        self.prompt = Prompt::SetUp(wanted.filter(|it| !Start::new(it.clone()).is_usual()));
        None
    }

    /// Takes a game as the record, if it can be that, and returns its offset.
    fn adopt(&mut self, game: &Game) -> Option<usize> {
        if !self.is_online {
            let is_awaited = game.start.position() == self.line.end() && game.ending.is_none();
            if self.awaits_start && !is_awaited {
                return None;
            }
            (self.line, self.awaits_start) = (MatchLine::of(game), false);
            (self.must_undo, self.announced) = (false, None);
            return Some(0);
        }
        let offset = self.line.offset_of(&game.start)?;
        let seen = self.line.cut(offset).followed_by(game);
        let shared = seen.shared_with(&self.line);
        let is_one_ahead = shared == self.line.plies() && seen.plies() == shared + 1;
        let could_be = game.tag(NO_ADVICE_TAG).is_none()
            && game.ending.is_none()
            && (shared == seen.plies() || is_one_ahead);
        if seen.plies() > self.line.plies() {
            // It may be a move that was taken back while nobody was here to know.
            self.caution = Some("it was made before the game was connected".to_owned());
        }
        (self.is_part(game) || could_be).then_some(offset)
    }

    /// Whether a game has been tagged as this online match.
    fn is_part(&self, game: &Game) -> bool {
        let site = self.tags.iter().find(|tag| tag.0 == SITE);
        site.is_some_and(|(_, site)| game.tag(SITE) == Some(site))
    }

    pub(super) fn missing_tags(&self, state: &GameState) -> Option<MatchAction> {
        let game = &state.game;
        let mut tags = self.tags.clone();
        tags.retain(|(name, value)| game.tag(name).unwrap_or_default() != value);
        // A game that was over before the engine came is somebody else's.
        (!tags.is_empty() && game.ending.is_none())
            .then(|| MatchAction::SetTags(state.number(), tags))
    }

    /// Gives the record the moves and the result of the online game, and allows advice again.
    pub(super) fn complete_record(&self, state: &GameState) -> Vec<MatchAction> {
        let (mut actions, ending) = (Vec::new(), self.end.flatten());
        let is_own = |id: &str, game: &Game| self.record_id() == Some(id) || self.is_part(game);
        let parts = state.numbered_games().filter(|it| is_own(it.1, it.2));
        let parts: Vec<(usize, &str, &Game)> = parts.collect();
        if let Some(&(number, _, game)) = parts.last() {
            let mut correct = |what| actions.push(MatchAction::Correct(number, what));
            if let Some(offset) = self.line.offset_of(&game.start)
                && self.line.cut(offset).followed_by(game) != self.line
            {
                correct(Correction::SetMoves(self.line.ucis_from(offset)));
            }
            match ending {
                Some(ending) if Some(ending) != Ending::by_the_laws(self.line.positions()) => {
                    correct(Correction::End(ending));
                }
                None if self.line.plies() > 0 => correct(Correction::NewGame),
                _ => {}
            }
        }
        // After a game with no move, the same record goes on to hold the next.
        let is_unplayed = ending.is_none() && self.line.plies() == 0;
        let mut tags = self.tags.clone();
        for (name, value) in &mut tags {
            if is_unplayed || name == NO_ADVICE_TAG {
                value.clear();
            }
        }
        actions.extend(
            parts
                .iter()
                .map(|it| MatchAction::SetTags(it.0, tags.clone())),
        );
        actions
    }
}
