//! Changes to a game's notes, which leave its moves as they were played.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

use shakmaty::uci::UciMove;

use super::text::{set_opening_prose, set_prose};
use super::tree::add_missing;
use super::{MoveTree, Shape};
use crate::{Game, IllegalMove, Variation};

/// The deepest nesting of variations that a journal can hold, since the JSON reader limits depth.
const MAX_DEPTH: usize = 40;

/// A change to a game's notes. Each names its place by the moves from the game's start. Those of
/// the moves that the game lacks become a variation.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Annotation {
    /// Keeps a line.
    AddLine(Vec<UciMove>),
    /// Removes the last move of a line with all that follows it, unless the game has that move.
    RemoveLine(Vec<UciMove>),
    /// Puts a variation before the others.
    PromoteLine(Vec<UciMove>),
    /// Replaces the words of a move's comments. Commands such as `[%eval 0.3]` stay.
    Comment(Vec<UciMove>, String),
    /// Replaces a move's glyphs, as in [`Ply::glyphs`](crate::Ply::glyphs).
    Glyphs(Vec<UciMove>, Vec<u8>),
    /// Replaces the arrows and rings of a position.
    Shapes(Vec<UciMove>, Vec<Shape>),
    /// Draws an arrow or a ring in a position, or rubs it out if it is there in that colour.
    Draw(Vec<UciMove>, Shape),
    /// Applies the difference between two copies of the game, and keeps whatever else was played or
    /// noted since `before`.
    Review {
        /// The game as it was taken.
        before: Arc<Game>,
        /// The same with other comments, glyphs and variations.
        after: Arc<Game>,
    },
}

/// Why an annotation was refused. The game is as it was.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AnnotationError {
    /// A move is illegal.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// Too many variations lie within each other.
    #[error("variations may lie only {MAX_DEPTH} deep; move this one up, or delete some")]
    TooDeep,
}

impl Game {
    /// Changes the comments, glyphs and variations. The moves and the result stay as they are.
    ///
    /// ```
    /// # mod kibitz { pub use kibitz_game as game; }
    /// use kibitz::game::{Annotation, Game};
    ///
    /// let mut game = Game::default();
    /// game.play("e2e4".parse()?)?;
    /// game.annotate(&Annotation::Comment(vec!["d2d4".parse()?], "Quieter.".into()))?;
    /// assert!(game.to_pgn().ends_with("1. e4 (1. d4 {Quieter.}) *\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn annotate(&mut self, annotation: &Annotation) -> Result<(), AnnotationError> {
        MoveTree::of(self).annotated(annotation)?.write_into(self);
        Ok(())
    }
}

impl MoveTree {
    pub(super) fn annotated(mut self, annotation: &Annotation) -> Result<Self, AnnotationError> {
        let mut reach = |line| self.add_line(line).map_err(IllegalMove);
        match annotation {
            Annotation::AddLine(line) => drop(reach(line)?),
            Annotation::RemoveLine(line) => self.remove(self.find(line).unwrap_or(0)),
            Annotation::PromoteLine(line) => {
                let node = reach(line)?;
                self.promote(node);
            }
            Annotation::Comment(line, text) if line.is_empty() => {
                set_opening_prose(&mut self[0].ply.comments, text);
            }
            Annotation::Comment(line, text) => {
                let node = reach(line)?;
                set_prose(&mut self[node].ply.comments, text);
            }
            Annotation::Glyphs(line, glyphs) => {
                let node = reach(line)?;
                self[node].ply.glyphs.clone_from(glyphs);
            }
            Annotation::Shapes(line, shapes) => {
                let node = reach(line)?;
                Shape::store(shapes, &mut self[node].ply.comments);
            }
            Annotation::Draw(line, shape) => {
                let node = reach(line)?;
                shape.toggle(&mut self[node].ply.comments);
            }
            Annotation::Review { before, after } => {
                self.apply_difference(&Self::of(before), &Self::of(after));
            }
        }
        let mut written = Game::default();
        self.write_into(&mut written);
        if depth(&written.variations) > MAX_DEPTH {
            Err(AnnotationError::TooDeep)
        } else {
            Ok(self)
        }
    }

    /// A line that this tree no longer has is skipped.
    fn apply_difference(&mut self, before: &Self, after: &Self) {
        let mut due = vec![(0, 0, 0)];
        while let Some((own, old, new)) = due.pop() {
            let (ply, was, is) = (&mut self[own].ply, &before[old].ply, &after[new].ply);
            change_list(&mut ply.glyphs, &was.glyphs, &is.glyphs);
            change_list(&mut ply.comments, &was.comments, &is.comments);
            let leading = &mut ply.comments_before;
            change_list(leading, &was.comments_before, &is.comments_before);
            for &child in &before[old].children {
                let uci = before[child].ply.uci;
                match (self.child(own, uci), after.child(new, uci)) {
                    (Some(own), Some(new)) => due.push((own, child, new)),
                    (Some(own), None) => self.remove(own),
                    (None, _) => {}
                }
            }
            for &child in &after[new].children {
                if before.child(old, after[child].ply.uci).is_none() {
                    self.graft(own, after, child);
                }
            }
        }
    }
}

fn change_list<T: Eq + Hash + Clone>(own: &mut Vec<T>, before: &[T], after: &[T]) {
    if own == before {
        return *own = after.to_vec();
    }
    let [was, is]: [HashSet<&T>; 2] = [before, after].map(HashSet::from_iter);
    own.retain(|item| is.contains(item) || !was.contains(item));
    let added = after.iter().filter(|item| !was.contains(item));
    add_missing(own, &added.cloned().collect::<Vec<_>>());
}

fn depth(variations: &[Variation]) -> usize {
    let depths = variations.iter().map(|line| 1 + depth(&line.variations));
    depths.max().unwrap_or(0)
}
