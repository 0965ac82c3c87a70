//! Which position of a table is shown, and the one writer of that.

use bevy::prelude::*;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Piece, Position};

use super::GameState;
use kibitz_game::{Game, MoveTree, Shape, advance};

/// Which position of a table is shown. The default follows the live game. Send [`MoveCursor`] to
/// change it.
///
/// ```
/// # mod kibitz { pub use kibitz_game as game; pub use kibitz_ecs::table; }
/// use kibitz::game::Game;
/// use kibitz::table::{GameState, ReplayCursor};
///
/// let mut game = Game::default();
/// game.play("e2e4".parse()?)?;
/// game.play("e7e5".parse()?)?;
/// let state = GameState::from_games([game]);
/// assert!(ReplayCursor::default().place(&state).live);
///
/// let sicilian = ReplayCursor::at(1, 1).along(["c7c5".parse()?]).place(&state);
/// assert_eq!(sicilian.line(), ["e2e4".parse()?, "c7c5".parse()?]);
/// assert!(!sicilian.live);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Component, Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReplayCursor {
    /// The game's number, or `None` for the current one.
    pub game: Option<usize>,
    /// How many of its plies have been played, or `None` for all of them.
    pub ply: Option<usize>,
    /// The moves on from there into variations. The game need not have them.
    pub path: Vec<UciMove>,
}

/// Asks a table to show another position.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
pub struct MoveCursor {
    /// The table.
    pub table: Entity,
    /// Where to look.
    pub to: ReplayCursor,
}

/// What a [`ReplayCursor`] points at.
#[derive(Debug, Clone)]
pub struct Place<'a> {
    /// The game's number, from 1.
    pub number: usize,
    /// The game.
    pub game: &'a Game,
    /// The game's start and the position after each of its plies.
    pub positions: Vec<Chess>,
    /// How many of the game's plies have been played.
    pub ply: usize,
    /// The moves after those, of which the first is not the game's.
    pub path: Vec<UciMove>,
    /// Whether this is the newest position of the current game.
    pub live: bool,
    position: Chess,
}

impl ReplayCursor {
    /// After so many plies of a game, which is numbered from 1.
    pub fn at(game: usize, ply: usize) -> Self {
        Self {
            game: Some(game),
            ply: Some(ply),
            path: Vec::new(),
        }
    }

    /// These moves further on.
    pub fn along(mut self, path: impl IntoIterator<Item = UciMove>) -> Self {
        self.path.extend(path);
        self
    }

    /// What it points at. Past what there is, as after a takeback, it gives the nearest place.
    pub fn place<'a>(&self, state: &'a GameState) -> Place<'a> {
        let chosen = self.game.and_then(|n| Some((n, state.numbered(n)?)));
        let (number, game) = chosen.unwrap_or((state.number(), &state.game));
        let positions = game.positions();
        let last = positions.len() - 1;
        let mut ply = self.ply.map_or(last, |ply| ply.min(last));
        let (mut position, mut path) = (positions[ply].clone(), Vec::new());
        for &uci in &self.path {
            if advance(&mut position, uci).is_none() {
                break;
            }
            if path.is_empty() && positions.get(ply + 1) == Some(&position) {
                ply += 1
            } else {
                path.push(uci)
            }
        }
        Place {
            live: number == state.number() && ply == last && path.is_empty(),
            number,
            game,
            positions,
            ply,
            path,
            position,
        }
    }
}

impl Place<'_> {
    /// The position.
    pub fn position(&self) -> &Chess {
        &self.position
    }

    /// The moves that lead to it from the game's start.
    pub fn line(&self) -> Vec<UciMove> {
        let played = self.game.plies[..self.ply].iter().map(|ply| ply.uci);
        played.chain(self.path.iter().copied()).collect()
    }

    /// The last of those moves.
    pub fn last_move(&self) -> Option<UciMove> {
        let played = self.game.plies[..self.ply].last().map(|ply| ply.uci);
        self.path.last().copied().or(played)
    }

    /// The arrows and rings that are saved with the position.
    pub fn shapes(&self) -> Vec<Shape> {
        if self.path.is_empty() {
            let played = self.game.plies[..self.ply].last();
            return Shape::all_in(played.map_or(&self.game.comments, |ply| &ply.comments));
        }
        let tree = MoveTree::of(self.game);
        let node = tree.find(&self.line());
        node.map_or_else(Vec::new, |node| Shape::all_in(&tree[node].ply.comments))
    }

    /// The pieces that were captured on the way to it, in that order.
    pub fn captured(&self) -> Vec<Piece> {
        let mut position = self.game.start.position().clone();
        let mut captured = Vec::new();
        for uci in self.line() {
            let Ok(legal) = uci.to_move(&position) else {
                break;
            };
            position.play_unchecked(legal);
            captured.extend(legal.capture().map(|role| role.of(position.turn())));
        }
        captured
    }

    /// How many plies the game has.
    pub fn end(&self) -> usize {
        self.positions.len() - 1
    }
}

pub(super) fn move_cursors(
    mut requests: MessageReader<MoveCursor>,
    mut cursors: Query<&mut ReplayCursor>,
) {
    for request in requests.read() {
        if let Ok(mut cursor) = cursors.get_mut(request.table) {
            cursor.set_if_neq(request.to.clone());
        }
    }
}
