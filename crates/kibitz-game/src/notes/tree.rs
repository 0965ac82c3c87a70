//! A game and its variations as one tree, in which a line of moves names exactly one node.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::{Index, IndexMut};

use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use crate::line::advance;
use crate::{Game, Ply, Variation};

/// Nodes are named by index: 0 is the start, and ply `n` of the game is node `n`.
#[derive(Debug, Clone)]
pub struct MoveTree {
    nodes: Vec<Node>,
    /// How many plies the game has.
    played: usize,
}

/// One move in a tree of variations.
#[derive(Debug, Clone)]
pub struct Node {
    /// At the start, a null move with the game's own comments.
    pub ply: Ply,
    /// The move in algebraic notation.
    pub san: Option<SanPlus>,
    /// The position after it.
    pub position: Chess,
    /// The index of the move before it.
    pub parent: usize,
    /// The main continuation comes first.
    pub children: Vec<usize>,
}

impl MoveTree {
    /// A position with no moves.
    pub(super) fn bare(position: Chess) -> Self {
        let start = Node {
            ply: Ply::new(UciMove::Null),
            san: None,
            position,
            parent: 0,
            children: Vec::new(),
        };
        Self {
            nodes: vec![start],
            played: 0,
        }
    }

    /// The game as played, without its variations.
    pub(super) fn of_main_line(game: &Game) -> Self {
        let mut tree = Self::bare(game.start.position().clone());
        tree[0].ply.comments.clone_from(&game.comments);
        tree.played = tree.add_plies(0, &game.plies, &[]);
        tree
    }

    /// Variations that begin alike become one, and one ends before a move that is illegal.
    pub fn of(game: &Game) -> Self {
        let mut tree = Self::of_main_line(game);
        tree.add_plies(0, &game.plies, &game.variations);
        tree
    }

    /// Adds a line and those that leave it, and gives its last node.
    fn add_plies(&mut self, from: usize, plies: &[Ply], variations: &[Variation]) -> usize {
        let mut path = vec![from];
        let mut last = from;
        for ply in plies {
            let Some(next) = self.add(last, ply) else {
                break;
            };
            path.push(next);
            last = next;
        }
        for variation in variations {
            if let Some(&fork) = path.get(variation.after) {
                self.add_plies(fork, &variation.plies, &variation.variations);
            }
        }
        last
    }

    /// Adds a ply after a node, or its notes to the same move there. `None` if it is illegal.
    pub(super) fn add(&mut self, parent: usize, ply: &Ply) -> Option<usize> {
        if let Some(known) = self.child(parent, ply.uci) {
            self[known].adopt_notes(ply);
            return Some(known);
        }
        let mut position = self[parent].position.clone();
        let uci = normalised(&position, ply.uci);
        let san = Some(advance(&mut position, uci)?);
        let node = self.nodes.len();
        self[parent].children.push(node);
        self.nodes.push(Node {
            ply: Ply { uci, ..ply.clone() },
            san,
            position,
            parent,
            children: Vec::new(),
        });
        Some(node)
    }

    /// Adds what is missing of a line from the start, and gives its end or its illegal move.
    pub(super) fn add_line(&mut self, line: &[UciMove]) -> Result<usize, UciMove> {
        line.iter()
            .try_fold(0, |node, &uci| self.add(node, &Ply::new(uci)).ok_or(uci))
    }

    /// Copies a node of another tree, with its subtree, under `parent`. Returns whether all of it
    /// was legal there.
    pub(super) fn graft(&mut self, parent: usize, other: &Self, node: usize) -> bool {
        let (mut due, mut is_whole) = (vec![(parent, node)], true);
        while let Some((parent, node)) = due.pop() {
            match self.add(parent, &other[node].ply) {
                Some(new) => due.extend(other[node].children.iter().rev().map(|&next| (new, next))),
                None => is_whole = false,
            }
        }
        is_whole
    }

    /// The node that this move leads to.
    pub fn child(&self, node: usize, uci: UciMove) -> Option<usize> {
        let named = |uci| {
            self[node]
                .children
                .iter()
                .copied()
                .find(|&c| self[c].ply.uci == uci)
        };
        named(uci).or_else(|| named(normalised(&self[node].position, uci)))
    }

    /// The node at the end of a line from the start.
    pub fn find(&self, line: &[UciMove]) -> Option<usize> {
        line.iter().try_fold(0, |node, &uci| self.child(node, uci))
    }

    /// The moves from the start to a node.
    pub fn line(&self, node: usize) -> Vec<UciMove> {
        let mut line: Vec<_> = self.ancestry(node).map(|node| self[node].ply.uci).collect();
        line.reverse();
        line
    }

    /// A node and those before it, without the start.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| Some(self[node].parent)).take_while(|&n| n > 0)
    }

    /// How many plies the game has.
    pub fn played(&self) -> usize {
        self.played
    }

    /// The next move of the line that a node is in. The game has none after its last.
    pub fn next(&self, node: usize) -> Option<usize> {
        let first = self[node].children.first().copied();
        first.filter(|_| node != self.played)
    }

    /// The first moves of the variations that leave after a node.
    pub fn forks(&self, node: usize) -> &[usize] {
        &self[node].children[usize::from(self.next(node).is_some())..]
    }

    /// Takes a node of a variation away, with all that follows it.
    pub(super) fn remove(&mut self, node: usize) {
        if node > self.played {
            let parent = self[node].parent;
            self[parent].children.retain(|&child| child != node);
        }
    }

    /// Makes each move on the way to a node the first of its siblings, but never ahead of the
    /// game's own.
    pub(super) fn promote(&mut self, node: usize) {
        let tried = self.ancestry(node).take_while(|&node| node > self.played);
        for node in tried.collect::<Vec<_>>() {
            let parent = self[node].parent;
            let place = usize::from(parent < self.played);
            self.remove(node);
            self[parent].children.insert(place, node);
        }
    }

    /// Gives a game with the same moves these comments and variations.
    pub(super) fn write_into(&self, game: &mut Game) {
        game.comments.clone_from(&self[0].ply.comments);
        for (ply, node) in game.plies.iter_mut().zip(&self.nodes[1..=self.played]) {
            ply.clone_from(&node.ply);
        }
        game.variations = self.leaving((0..=self.played).enumerate());
    }

    /// The variations that branch from some nodes. Each node comes with its ply number in its line.
    fn leaving(&self, nodes: impl Iterator<Item = (usize, usize)>) -> Vec<Variation> {
        let variation = |after, first| {
            let line = || std::iter::successors(Some(first), |&node| self.next(node));
            Variation {
                after,
                plies: line().map(|node| self[node].ply.clone()).collect(),
                variations: self.leaving((1..).zip(line().collect::<Vec<_>>())),
            }
        };
        let forks =
            nodes.flat_map(|(after, node)| self.forks(node).iter().map(move |f| (after, *f)));
        forks
            .map(|(after, first)| variation(after, first))
            .collect()
    }
}

/// Castling may be written as the king going to its square or to its rook.
fn normalised(position: &Chess, uci: UciMove) -> UciMove {
    uci.to_move(position)
        .map_or(uci, |legal| legal.to_uci(position.castles().mode()))
}

impl Node {
    /// Adds the comments and marks of a ply that it lacks.
    pub(super) fn adopt_notes(&mut self, other: &Ply) {
        add_missing(&mut self.ply.glyphs, &other.glyphs);
        add_missing(&mut self.ply.comments_before, &other.comments_before);
        add_missing(&mut self.ply.comments, &other.comments);
    }
}

pub(super) fn add_missing<T: Eq + Hash + Clone>(own: &mut Vec<T>, other: &[T]) {
    let known: HashSet<&T> = own.iter().collect();
    let missing: Vec<T> = other
        .iter()
        .filter(|o| !known.contains(o))
        .cloned()
        .collect();
    own.extend(missing);
}

impl Index<usize> for MoveTree {
    type Output = Node;

    fn index(&self, node: usize) -> &Node {
        &self.nodes[node]
    }
}

impl IndexMut<usize> for MoveTree {
    fn index_mut(&mut self, node: usize) -> &mut Node {
        &mut self.nodes[node]
    }
}
