//! Notes on a game whose moves the tracker is still adding and revising.

use shakmaty::uci::UciMove;

use super::text::remove_commands;
use super::{Annotation, AnnotationError, MoveTree, Shape, is_setup_note, prose};
use crate::Game;
use crate::parts::is_joining_comment;

/// People's notes on a game, kept apart from what was read from the board.
#[derive(Debug, Clone)]
pub struct Overlay {
    /// The game as it last was, with only the variations that people added.
    tree: MoveTree,
    /// The lines that people removed, which may include ones that were played on the board.
    removed: Vec<Vec<UciMove>>,
}

impl Overlay {
    /// No notes yet.
    pub fn new(game: &Game) -> Self {
        Self {
            tree: moves_of(game),
            removed: Vec::new(),
        }
    }

    /// All of a game's comments and variations.
    pub fn of(game: &Game) -> Self {
        Self {
            tree: MoveTree::of(game),
            removed: Vec::new(),
        }
    }

    /// Changes the notes, as [`Game::annotate`] does.
    pub fn annotate(&mut self, annotation: &Annotation) -> Result<(), AnnotationError> {
        self.tree = self.tree.clone().annotated(annotation)?;
        if let Annotation::RemoveLine(line) = annotation {
            self.removed.push(line.clone());
        }
        Ok(())
    }

    /// Moves the notes to the game as it is now read, and writes them into it.
    pub fn lay_over(&mut self, game: &mut Game) {
        self.tree = carried(&self.tree, moves_of(game));
        let (mut shown, mut read) = (self.tree.clone(), MoveTree::of(game));
        // A tracker that has reopened a game may not have its set-up note yet, so keep the saved
        // one.
        let has_note = game.comments.iter().any(|comment| is_setup_note(comment));
        let comments = &mut shown[0].ply.comments;
        comments.retain(|own| !(game.comments.contains(own) || (has_note && is_setup_note(own))));
        comments.retain(|own| !is_joining_comment(own));
        comments.splice(..0, game.comments.iter().cloned());
        for line in &self.removed {
            read.remove(read.find(line).unwrap_or(0));
        }
        for ply in 0..=read.played() {
            for &fork in read.forks(ply) {
                shown.graft(ply, &read, fork);
            }
        }
        shown.write_into(game);
    }
}

/// A game's main line without the comments before it, which the tracker may still withdraw.
fn moves_of(game: &Game) -> MoveTree {
    let mut tree = MoveTree::of_main_line(game);
    tree[0].ply.comments.clear();
    tree
}

/// A note stays with its move. One whose move is gone, and a variation that is no longer legal,
/// keep the old moves that lead to them as a variation.
fn carried(old: &MoveTree, mut new: MoveTree) -> MoveTree {
    let places = aligned(old, &new);
    for (ply, &place) in places.iter().enumerate() {
        let mut notes = old[ply].ply.clone();
        if place.is_none_or(|place| new[place].position != old[ply].position) {
            remove_commands(&mut notes.comments, &["eval"]);
        }
        let says_something = !(notes.glyphs.is_empty()
            && notes.comments_before.is_empty()
            && prose(&notes.comments).is_empty()
            && Shape::all_in(&notes.comments).is_empty());
        let rescue = |new: &mut MoveTree| new.add_line(&old.line(ply)).ok();
        if let Some(home) = place.or_else(|| says_something.then(|| rescue(&mut new))?) {
            new[home].adopt_notes(&notes);
        }
        // A variation can be anchored by the move that it replaces, as well as by the one before.
        let place = place.or_else(|| Some((*places.get(ply + 1)?)? - 1));
        for &fork in old.forks(ply) {
            let fits = |&at: &usize| MoveTree::bare(new[at].position.clone()).graft(0, old, fork);
            if let Some(home) = place.filter(fits).or_else(|| rescue(&mut new)) {
                new.graft(home, old, fork);
            }
        }
    }
    new
}

/// For the start and each ply of the old game, its place in the new one, by the longest common
/// subsequence of their moves.
fn aligned(old: &MoveTree, new: &MoveTree) -> Vec<Option<usize>> {
    let is_same = |a: usize, b: usize| a % 2 == b % 2 && old[a].ply.uci == new[b].ply.uci;
    let shared = (1..=old.played().min(new.played()))
        .take_while(|&ply| is_same(ply, ply))
        .count();
    let (rows, columns) = (old.played() - shared, new.played() - shared);
    let meet = |row: usize, column: usize| is_same(shared + row + 1, shared + column + 1);
    let mut longest = vec![vec![0; columns + 1]; rows + 1];
    for row in (0..rows).rev() {
        for column in (0..columns).rev() {
            longest[row][column] = if meet(row, column) {
                longest[row + 1][column + 1] + 1
            } else {
                longest[row + 1][column].max(longest[row][column + 1])
            };
        }
    }
    let mut places: Vec<_> = (0..=shared).map(Some).collect();
    let mut column = 0;
    for row in 0..rows {
        let skips = |at: usize| !meet(row, at) && longest[row][at + 1] > longest[row + 1][at];
        column = (column..columns).find(|&at| !skips(at)).unwrap_or(columns);
        let is_met = column < columns && meet(row, column);
        column += usize::from(is_met);
        places.push(is_met.then_some(shared + column));
    }
    places
}
