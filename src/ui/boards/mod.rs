//! Many boards at once: the tiles that both screens draw, and the operator's overview.

mod attention;
mod overview;
pub(super) mod painter;
pub(super) mod players;
pub(super) mod tile;

use shakmaty::{Color, Position};

pub(super) use overview::show_overview;

use kibitz_board::Diagram;
use kibitz_ecs::table::GameState;
use kibitz_game::Game;
use kibitz_tracker::tracking::Status;

/// A game's last position, as a tile shows it.
pub(super) fn miniature(game: &Game) -> Diagram {
    let mut diagram = Diagram::of(&game.position(), game.plies.last().map(|ply| ply.uci));
    diagram.coordinates = false;
    diagram
}

/// Whose turn it is at a table, while a game is on.
pub(super) fn turn(state: &GameState) -> Option<Color> {
    let game = &state.game;
    let is_on =
        !game.plies.is_empty() && game.ending.is_none() && state.status != Status::AwaitingPieces;
    is_on.then(|| game.start.position().turn() ^ (game.plies.len() % 2 == 1))
}

pub(super) fn unsure_moves(game: &Game) -> usize {
    game.plies.iter().filter(|ply| ply.doubt.is_some()).count()
}
