//! Works out which placement and which marks the board shows.

use bevy::prelude::*;
use shakmaty::uci::UciMove;
use shakmaty::{Board, Chess, Position, Square};

use crate::game::Game;
use crate::table::{GameState, ReplayCursor, Table};
use crate::tracking::Status;

/// Why a square is marked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    LastMove,
    Check,
    Disagrees,
    Picked,
    Target,
}

/// What the board is to show once its pieces have settled.
#[derive(Resource, Debug, PartialEq)]
pub(super) struct Shown {
    pub board: Board,
    pub marks: Vec<(Square, Mark)>,
}

impl Default for Shown {
    fn default() -> Self {
        Self {
            board: Board::empty(),
            marks: Vec::new(),
        }
    }
}

/// What a person is trying on the board. It is no part of the game, and stands until the next.
#[derive(Message, Debug, Clone, Default, PartialEq)]
pub(crate) struct Sketch {
    /// Moves on from the cursor's position.
    pub moves: Vec<UciMove>,
    /// The square of the piece that is about to be moved.
    pub picked: Option<Square>,
}

/// The place in a table's games that its cursor points at.
pub(crate) struct Place<'a> {
    /// The game's number, from 1.
    pub number: usize,
    pub game: &'a Game,
    /// The game's start and the position after each ply.
    pub positions: Vec<Chess>,
    /// How many plies have been played.
    pub ply: usize,
    /// Whether this is the newest position of the current game.
    pub live: bool,
}

impl<'a> Place<'a> {
    /// A cursor that points past what there is, as after a takeback, gives the nearest place.
    pub fn new(state: &'a GameState, cursor: ReplayCursor) -> Self {
        let chosen = cursor
            .game
            .and_then(|number| Some((number, state.numbered(number)?)));
        let (number, game) = chosen.unwrap_or((state.number(), &state.game));
        let positions = game.positions();
        let last = positions.len() - 1;
        let ply = cursor.ply.map_or(last, |ply| ply.min(last));
        let live = number == state.number() && ply == last;
        Self {
            number,
            game,
            positions,
            ply,
            live,
        }
    }

    /// How many plies the game has.
    pub fn end(&self) -> usize {
        self.positions.len() - 1
    }

    /// The position after these further moves, or `None` if one is illegal.
    pub fn after(&self, moves: &[UciMove]) -> Option<Chess> {
        moves
            .iter()
            .try_fold(self.positions[self.ply].clone(), |position, uci| {
                let legal = uci.to_move(&position).ok()?;
                position.play(legal).ok()
            })
    }
}

pub(super) fn choose_what_to_show(
    tables: Query<(&Table, &GameState, &ReplayCursor)>,
    mut sketches: MessageReader<Sketch>,
    mut sketch: Local<Sketch>,
    mut shown: ResMut<Shown>,
) {
    if let Some(new) = sketches.read().last() {
        sketch.clone_from(new);
    }
    let first = tables.iter().min_by_key(|(table, ..)| table.board);
    if let Some(new) = first.and_then(|(_, state, cursor)| show(state, cursor.clone(), &sketch)) {
        shown.set_if_neq(new);
    }
}

fn show(state: &GameState, cursor: ReplayCursor, sketch: &Sketch) -> Option<Shown> {
    let place = Place::new(state, cursor);
    let position = place.after(&sketch.moves)?;
    let mut marks = Vec::new();
    let played = place.game.plies[..place.ply].last().map(|ply| &ply.uci);
    if let Some(&UciMove::Normal { from, to, .. }) = sketch.moves.last().or(played) {
        marks.extend([(from, Mark::LastMove), (to, Mark::LastMove)]);
    }
    if position.is_check() {
        marks.extend(
            position
                .board()
                .king_of(position.turn())
                .map(|king| (king, Mark::Check)),
        );
    }
    if let Status::Lost { squares } = &state.status
        && place.live
    {
        marks.retain(|(square, _)| !squares.contains(square));
        marks.extend(squares.iter().map(|&square| (square, Mark::Disagrees)));
    }
    if let Some(picked) = sketch.picked {
        marks.push((picked, Mark::Picked));
        for legal in position.legal_moves() {
            let target = legal
                .to_uci(position.castles().mode())
                .to()
                .map(|to| (to, Mark::Target));
            marks.extend(
                target.filter(|target| legal.from() == Some(picked) && !marks.contains(target)),
            );
        }
    }
    let board = position.board().clone();
    Some(Shown { board, marks })
}

#[cfg(test)]
mod tests {
    use shakmaty::Square::*;

    use super::*;

    fn lost_after_e4() -> GameState {
        let mut state = GameState::default();
        state.game.play("e2e4".parse().unwrap()).unwrap();
        state.status = Status::Lost { squares: vec![H6] };
        state
    }

    #[test]
    fn the_live_board_marks_the_last_move_and_the_squares_that_disagree() {
        let shown = show(
            &lost_after_e4(),
            ReplayCursor::default(),
            &Sketch::default(),
        )
        .unwrap();
        assert_eq!(
            shown.marks,
            [
                (E2, Mark::LastMove),
                (E4, Mark::LastMove),
                (H6, Mark::Disagrees)
            ]
        );
    }

    #[test]
    fn an_earlier_position_has_none_of_the_live_marks() {
        let start = ReplayCursor::at(1, 0);
        let shown = show(&lost_after_e4(), start, &Sketch::default()).unwrap();
        assert_eq!((shown.board, shown.marks), (Board::new(), vec![]));
    }

    #[test]
    fn a_cursor_past_the_end_shows_the_last_position() {
        let (state, beyond) = (lost_after_e4(), ReplayCursor::at(7, 9));
        let shown = show(&state, beyond, &Sketch::default()).unwrap();
        assert_eq!(&shown.board, state.game.position().board());
    }
}
