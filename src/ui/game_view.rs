//! The shown game as the panels see it, and the changes that they request. It draws nothing.

mod moves;
mod navigation;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::prelude::Resource;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Square};

use super::playback::Autoplay;
use kibitz_ecs::table::{GameState, Place, ReplayCursor};
use kibitz_engine::{Mistake, Review};
use kibitz_game::{Annotation, Game, MoveTree, Ply};
use kibitz_tracker::tracking::Correction;

/// How many changes to the notes can be undone.
const MAX_UNDOS: usize = 100;

/// What can be done at a table.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Capabilities {
    /// Whether moves may still arrive, so that there is a live position to return to.
    pub is_live: bool,
    /// Whether a tracker takes corrections.
    pub takes_corrections: bool,
    /// Whether a move made at the live position is played.
    pub takes_moves: bool,
}

/// A mistake for which the player is to find a better move.
#[derive(Debug, Clone, Copy)]
pub(super) struct Puzzle {
    pub mistake: Mistake,
    pub better: UciMove,
}

/// How far the player has come with the mistakes of the game with this number.
#[derive(Debug, Clone)]
pub(super) struct Retry {
    pub game: usize,
    pub puzzles: Vec<Puzzle>,
    pub index: usize,
    pub is_solved: bool,
}

/// What the panels share about the shown table. It is reset when another table is selected.
#[derive(Resource, Default)]
pub(super) struct ViewMemory {
    /// The square of the piece that is about to be moved.
    pub picked: Option<Square>,
    /// A pawn move that waits for the choice of a promotion piece.
    pub promoting: Option<(Square, Square)>,
    /// Whether moves made on the board are meant for the record, and not for a variation.
    pub is_correcting: bool,
    /// Whether the comment's field is to take the focus.
    pub wants_to_comment: bool,
    /// The number of a game whose missing moves are to be asked for.
    pub wants_moves_before: Option<usize>,
    pub playback: Autoplay,
    pub retry: Option<Retry>,
    /// Whether the marks and lines of an engine's review are left out.
    pub hides_advice: bool,
    /// The plies that an engine calls mistakes, besides those that are marked so.
    pub found_mistakes: Vec<usize>,
    /// The position that the panels have requested in this frame.
    pub cursor: Option<ReplayCursor>,
    /// The corrections and notes that they have requested, each with its game's number.
    pub corrections: Vec<(usize, Correction)>,
    pub annotations: Vec<(usize, Annotation)>,
    /// The shown place in the last frame: game number, ply, position, and variation from there.
    base: Option<(usize, usize, Chess, Vec<UciMove>)>,
    /// The current game's number and length when it was last seen live.
    seen: Option<(usize, usize)>,
    /// The cached tree of the shown game, with the game that it was built from.
    tree: Option<(Arc<Game>, Arc<MoveTree>)>,
    /// The cached tree without the engine's review, after the tree that it was built from.
    without_advice: Option<(Arc<MoveTree>, Arc<MoveTree>)>,
    /// What undoes each change to the notes, with its game's number.
    undos: Vec<(usize, Annotation)>,
}

pub(super) struct GameView<'a> {
    pub state: &'a GameState,
    pub can: Capabilities,
    /// The shown position. It changes at once on a request, since one frame may bring several keys.
    pub place: Place<'a>,
    /// The shown game, with its variations.
    pub tree: Arc<MoveTree>,
    pub memory: &'a mut ViewMemory,
}

impl ViewMemory {
    /// Whether the player is looking for a move, which advice would give away.
    pub fn is_puzzling(&self) -> bool {
        self.retry.as_ref().is_some_and(|retry| !retry.is_solved)
    }

    fn tree_of(&mut self, game: &Game) -> (Arc<Game>, Arc<MoveTree>) {
        self.tree.take_if(|(known, _)| **known != *game);
        let make = || (Arc::new(game.clone()), Arc::new(MoveTree::of(game)));
        self.tree.get_or_insert_with(make).clone()
    }
}

impl<'a> GameView<'a> {
    /// If the position has changed since the last frame, it drops the picked piece and any
    /// correction that started from that position.
    pub fn new(
        state: &'a GameState,
        cursor: &ReplayCursor,
        can: Capabilities,
        memory: &'a mut ViewMemory,
    ) -> Self {
        let place = memory.cursor.as_ref().unwrap_or(cursor).place(state);
        let mut view = Self {
            state,
            can,
            tree: memory.tree_of(place.game).1,
            place,
            memory,
        };
        let base = view.base();
        if let Some(before) = view
            .memory
            .base
            .replace(base.clone())
            .filter(|b| *b != base)
        {
            (view.memory.picked, view.memory.promoting) = (None, None);
            if view.memory.is_correcting && !base.3.is_empty() && before.3 == base.3 {
                view.go_to_ply(view.place.ply);
            }
        }
        view.update_seen_moves();
        if view.memory.hides_advice {
            view.hide_advice();
        }
        view
    }

    fn hide_advice(&mut self) {
        let kept = &mut self.memory.without_advice;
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

    /// The node of the shown position. `None` during a correction, whose moves are not in the tree.
    pub fn node(&self) -> Option<usize> {
        if self.place.path.is_empty() {
            Some(self.place.ply)
        } else {
            self.tree.find(&self.place.line())
        }
    }

    /// The move that leads to the shown position. At the start, a dummy with the game's comments.
    pub fn notes(&self) -> Option<&Ply> {
        Some(&self.tree[self.node()?].ply)
    }

    /// Whether a node may be removed or moved up.
    pub fn is_editable(&self, node: usize) -> bool {
        let is_study = self.place.game.is_study() && !self.can.takes_corrections;
        node > self.tree.played() || (node > 0 && is_study)
    }

    /// Corrects the game that is shown.
    pub fn correct(&mut self, correction: Correction) {
        self.memory
            .corrections
            .push((self.place.number, correction));
    }

    /// Puts `moves` in place of one ply.
    pub fn replace(&mut self, ply: usize, moves: Vec<UciMove>) {
        self.correct(Correction::Replace { ply, moves });
    }

    /// Changes the notes of the game that is shown.
    pub fn annotate(&mut self, annotation: Annotation) {
        let (before, _) = self.memory.tree_of(self.place.game);
        let mut after = Game::clone(&before);
        let done = if before.is_study() && !self.can.takes_corrections {
            after.explore(&annotation)
        } else {
            after.annotate(&annotation)
        };
        let is_reordering = matches!(annotation, Annotation::PromoteLine(_));
        if done.is_ok() && after != *before && !is_reordering {
            let (before, after) = (Arc::new(after), before);
            let undos = &mut self.memory.undos;
            undos.push((self.place.number, Annotation::Review { before, after }));
            undos.drain(..undos.len().saturating_sub(MAX_UNDOS));
        }
        self.memory
            .annotations
            .push((self.place.number, annotation));
    }

    /// Undoes the last change to the notes. If that removes the shown line, it steps out of it.
    pub fn undo(&mut self) {
        let Some((number, undo)) = self.memory.undos.pop() else {
            return;
        };
        if let Annotation::Review { after, .. } = &undo
            && number == self.place.number
        {
            let (restored, mut line) = (MoveTree::of(after), self.place.line());
            while self.is_editable(self.tree.find(&line).unwrap_or(0))
                && restored.find(&line).is_none()
            {
                line.pop();
            }
            self.go_along(line);
        }
        self.memory.annotations.push((number, undo));
    }

    /// Removes a move of a variation and all that follow it, and steps out of them.
    pub fn remove(&mut self, node: usize) {
        if self.is_editable(node) {
            let line = self.tree.line(node);
            if self.place.line().starts_with(&line) {
                self.go_to_node(self.tree[node].parent);
            }
            self.annotate(Annotation::RemoveLine(line));
        }
    }

    /// Toggles one of the six marks from `!` to `?!` on a move.
    pub fn toggle_mark(&mut self, node: usize, mark: u8) {
        let mut glyphs = self.tree[node].ply.glyphs.clone();
        let had_it = glyphs.contains(&mark);
        glyphs.retain(|glyph| !(1..=6).contains(glyph));
        glyphs.splice(..0, (!had_it).then_some(mark));
        self.annotate(Annotation::Glyphs(self.tree.line(node), glyphs));
    }
}
