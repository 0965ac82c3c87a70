//! What the panels see of a table in one frame, and what they ask of it. No drawing.

mod looking;
mod moving;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Square};

use super::playback::Playback;
use kibitz_ecs::table::{GameState, Place, ReplayCursor};
use kibitz_engine::Review;
use kibitz_game::{Annotation, Game, MoveTree, Ply};
use kibitz_tracker::tracking::Correction;

/// How many changes to the notes can be undone.
const MAX_UNDOS: usize = 100;

/// What can be done at a table.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Abilities {
    /// Whether moves may still arrive, so that there is a live position to return to.
    pub is_live: bool,
    /// Whether a tracker takes corrections.
    pub takes_corrections: bool,
    /// Whether a move made at the live position is played.
    pub takes_moves: bool,
}

/// What is remembered of the table shown from one frame to the next.
#[derive(Default)]
pub(super) struct Draft {
    /// The square of the piece that is about to be moved.
    pub picked: Option<Square>,
    /// A pawn's move that waits for the choice of a piece.
    pub promoting: Option<(Square, Square)>,
    /// Whether moves made on the board are meant for the record, and not for a variation.
    pub is_correcting: bool,
    /// Whether the comment's field is to take the focus.
    pub wants_to_comment: bool,
    pub playback: Playback,
    /// The game, the ply and the position there, and the moves on from it, in the last frame.
    base: Option<(usize, usize, Chess, Vec<UciMove>)>,
    /// The current game's number and length when it was last seen live.
    seen: Option<(usize, usize)>,
    /// The game shown, as it was when its tree was made.
    tree: Option<(Arc<Game>, Arc<MoveTree>)>,
    /// That tree, and the same without the engine's review.
    unadvised: Option<(Arc<MoveTree>, Arc<MoveTree>)>,
    /// What undoes each change to the notes, with its game's number.
    undos: Vec<(usize, Annotation)>,
}

pub(super) struct Desk<'a> {
    pub state: &'a GameState,
    pub can: Abilities,
    /// It follows at once whatever is asked, since a slow frame may bring several keys.
    pub place: Place<'a>,
    /// The place's game.
    pub tree: Arc<MoveTree>,
    pub draft: &'a mut Draft,
    /// The plies that an engine calls mistakes, besides those that are marked so.
    pub found_mistakes: Vec<usize>,
    /// Where the panels want to look next.
    pub cursor: Option<ReplayCursor>,
    /// What they want corrected and noted, with each game's number.
    pub corrections: Vec<(usize, Correction)>,
    pub annotations: Vec<(usize, Annotation)>,
}

impl Draft {
    fn tree_of(&mut self, game: &Game) -> (Arc<Game>, Arc<MoveTree>) {
        self.tree.take_if(|(known, _)| **known != *game);
        let make = || (Arc::new(game.clone()), Arc::new(MoveTree::of(game)));
        self.tree.get_or_insert_with(make).clone()
    }
}

impl<'a> Desk<'a> {
    /// Lets go of a piece if the position has changed under it, and drops a correction whose
    /// starting position has.
    pub fn new(
        state: &'a GameState,
        cursor: &ReplayCursor,
        can: Abilities,
        draft: &'a mut Draft,
    ) -> Self {
        let place = cursor.place(state);
        let mut desk = Self {
            state,
            can,
            tree: draft.tree_of(place.game).1,
            place,
            draft,
            found_mistakes: Vec::new(),
            cursor: None,
            corrections: Vec::new(),
            annotations: Vec::new(),
        };
        let base = desk.base();
        if let Some(before) = desk.draft.base.replace(base.clone()).filter(|b| *b != base) {
            (desk.draft.picked, desk.draft.promoting) = (None, None);
            if desk.draft.is_correcting && !base.3.is_empty() && before.3 == base.3 {
                desk.look_at(desk.place.ply);
            }
        }
        desk.note_what_is_seen();
        desk
    }

    /// Leaves the marks and lines of an engine's review out of what the panels see.
    pub fn hide_advice(&mut self) {
        let kept = &mut self.draft.unadvised;
        kept.take_if(|(whole, _)| !Arc::ptr_eq(whole, &self.tree));
        let plain = || Arc::new(MoveTree::of(&Review::erased_from(self.place.game)));
        self.tree = kept
            .get_or_insert_with(|| (self.tree.clone(), plain()))
            .1
            .clone();
    }

    fn base(&self) -> (usize, usize, Chess, Vec<UciMove>) {
        let place = &self.place;
        let fork = place.positions[place.ply].clone();
        (place.number, place.ply, fork, place.path.clone())
    }

    /// The node of the position shown, unless it lies in moves that are not kept.
    pub fn node(&self) -> Option<usize> {
        if self.place.path.is_empty() {
            Some(self.place.ply)
        } else {
            self.tree.find(&self.place.line())
        }
    }

    /// The move that leads to it, or at the start one that holds the game's own comments.
    pub fn notes(&self) -> Option<&Ply> {
        Some(&self.tree[self.node()?].ply)
    }

    /// Whether a node may be removed or moved up.
    pub fn is_tried(&self, node: usize) -> bool {
        let is_study = self.place.game.is_study() && !self.can.takes_corrections;
        node > self.tree.played() || (node > 0 && is_study)
    }

    /// Corrects the game that is shown.
    pub fn correct(&mut self, correction: Correction) {
        self.corrections.push((self.place.number, correction));
    }

    /// Puts `moves` in place of one ply.
    pub fn replace(&mut self, ply: usize, moves: Vec<UciMove>) {
        self.correct(Correction::Replace { ply, moves });
    }

    /// Changes the notes of the game that is shown.
    pub fn annotate(&mut self, annotation: Annotation) {
        let (before, _) = self.draft.tree_of(self.place.game);
        let mut after = Game::clone(&before);
        let done = if before.is_study() && !self.can.takes_corrections {
            after.explore(&annotation)
        } else {
            after.annotate(&annotation)
        };
        let is_reordering = matches!(annotation, Annotation::PromoteLine(_));
        if done.is_ok() && after != *before && !is_reordering {
            let (before, after) = (Arc::new(after), before);
            let undos = &mut self.draft.undos;
            undos.push((self.place.number, Annotation::Review { before, after }));
            undos.drain(..undos.len().saturating_sub(MAX_UNDOS));
        }
        self.annotations.push((self.place.number, annotation));
    }

    /// Undoes the last change to the notes, and leaves a line that goes with it.
    pub fn undo(&mut self) {
        let Some((number, undo)) = self.draft.undos.pop() else {
            return;
        };
        if let Annotation::Review { after, .. } = &undo
            && number == self.place.number
        {
            let (restored, mut line) = (MoveTree::of(after), self.place.line());
            while self.is_tried(self.tree.find(&line).unwrap_or(0))
                && restored.find(&line).is_none()
            {
                line.pop();
            }
            self.look_along(line);
        }
        self.annotations.push((number, undo));
    }

    /// Removes a tried move with all that follows it, and steps out of them.
    pub fn remove(&mut self, node: usize) {
        if self.is_tried(node) {
            let line = self.tree.line(node);
            if self.place.line().starts_with(&line) {
                self.look_at_node(self.tree[node].parent);
            }
            self.annotate(Annotation::RemoveLine(line));
        }
    }

    /// Gives a move one of the six marks from `!` to `?!`, or takes it away if it has it.
    pub fn toggle_mark(&mut self, node: usize, mark: u8) {
        let mut glyphs = self.tree[node].ply.glyphs.clone();
        let had_it = glyphs.contains(&mark);
        glyphs.retain(|glyph| !(1..=6).contains(glyph));
        glyphs.splice(..0, (!had_it).then_some(mark));
        self.annotate(Annotation::Glyphs(self.tree.line(node), glyphs));
    }
}
