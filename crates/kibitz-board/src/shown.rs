//! Works out which placement and which marks the board shows.

use std::collections::BTreeMap;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use shakmaty::{Board, Chess, Piece, Position, Square};

use super::announcements::Announced;
use super::motion::{BoardClock, MoveFacts, ShownLine};
use super::{Arrow, Diagram, DrawOnBoard, Figure, Ghost, Mark, ShowsTable, Viewing};
use kibitz_ecs::table::{GameState, PiecesSeen, ReplayCursor, SelectedTable, Table};
use kibitz_game::{Ending, Standing, Status};

/// The table that the board shows. With `None` it is the one selected in the window, or else the
/// one with the lowest number.
#[derive(Resource, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ShownTable(pub Option<Entity>);

/// What the user is doing on the board. It is not part of the game, and holds until the next
/// message.
#[derive(Message, Debug, Clone, Default, PartialEq)]
pub struct Sketch {
    /// The square of the piece that is about to be moved.
    pub picked: Option<Square>,
    /// Whether moves are being entered, for which the game's own position has to show.
    pub is_correcting: bool,
}

/// What others have asked to be drawn on the position.
#[derive(Resource, Default)]
pub(super) struct Overlays {
    pub sketch: Sketch,
    pub ghost: Option<Ghost>,
    pub layers: BTreeMap<&'static str, DrawOnBoard>,
}

/// On the entity that stands for the board which views, drawings and scripts are for.
#[derive(Component)]
#[require(Shown)]
pub(super) struct MainBoard;

/// What a board is to show once its pieces have settled.
#[derive(Component, Debug, PartialEq)]
#[require(MarkedDiagram, ShownBefore, Announced, BoardClock)]
pub(super) struct Shown {
    /// As [`Figure::board`] gives it.
    pub board: Option<Entity>,
    pub diagram: Diagram,
    /// The pieces that have been captured, in the order of their capture.
    pub captured: Vec<Piece>,
    /// The move that has led to its placement.
    pub facts: MoveFacts,
    /// The game's, if this is its last position.
    pub ending: Option<Ending>,
}

pub(super) fn name_further_board(added: On<Add, ShowsTable>, mut boards: Query<&mut Shown>) {
    if let Ok(mut shown) = boards.get_mut(added.entity) {
        shown.board = Some(added.entity);
    }
}

/// The table and the position that a board showed last.
#[derive(Component, Default)]
pub(super) struct ShownBefore(Option<Entity>, ShownLine);

/// [`Shown`] as it is drawn now: a check or a mate is not marked before its piece has landed.
#[derive(Component, Debug, Default, PartialEq, Deref)]
pub(super) struct MarkedDiagram {
    #[deref]
    diagram: Diagram,
    is_early: bool,
}

pub(super) fn delay_check_marks(
    mut boards: Query<(Ref<Shown>, &mut MarkedDiagram)>,
    figures: Query<&Figure>,
) {
    for (shown, mut marked) in &mut boards {
        let is_early = figures
            .iter()
            .any(|it| it.board() == shown.board && it.is_landing());
        if marked.is_early != is_early || shown.is_changed() {
            let mut diagram = shown.diagram.clone();
            diagram
                .marks
                .retain(|(_, mark)| !(is_early && matches!(mark, Mark::Check | Mark::Mate)));
            marked.bypass_change_detection().is_early = is_early;
            marked.set_if_neq(MarkedDiagram { diagram, is_early });
        }
    }
}

impl Default for Shown {
    fn default() -> Self {
        Self {
            board: None,
            ending: None,
            diagram: Diagram {
                board: Board::empty(),
                ..default()
            },
            captured: Vec::new(),
            facts: default(),
        }
    }
}

#[derive(SystemParam)]
pub(super) struct MainTable<'w, 's> {
    tables: Query<'w, 's, (Entity, &'static Table)>,
    wanted: Res<'w, ShownTable>,
    selected: Option<Res<'w, SelectedTable>>,
}

/// The table that the main board shows.
pub(super) fn main_table(choice: MainTable) -> Option<Entity> {
    let chosen = [
        choice.wanted.0,
        choice.selected.and_then(|selected| selected.0),
    ];
    let chosen = chosen
        .into_iter()
        .find_map(|table| choice.tables.get(table?).ok());
    // Board 0 is an opened file or a replay, so it comes last.
    let first = || {
        choice
            .tables
            .iter()
            .min_by_key(|(_, table)| table.board.wrapping_sub(1))
    };
    Some(chosen.or_else(first)?.0)
}

type BoardData<'a> = (Option<&'a ShowsTable>, &'a mut Shown, &'a mut ShownBefore);
type TableData<'a> = (
    Ref<'a, GameState>,
    Ref<'a, ReplayCursor>,
    Option<Ref<'a, PiecesSeen>>,
);

pub(super) fn update_shown(
    mut boards: Query<BoardData>,
    (tables, choice): (Query<TableData>, MainTable),
    (overlays, viewing): (Res<Overlays>, Res<Viewing>),
) {
    let main = main_table(choice);
    for (further, mut shown, mut before) in &mut boards {
        let table = further.map(|it| it.0).or(main);
        let Some((state, cursor, pieces)) = table.and_then(|table| tables.get(table).ok()) else {
            continue;
        };
        let is_another = std::mem::replace(&mut before.0, table) != table;
        let flipped = viewing.flipped && further.is_none();
        let is_asked = overlays.is_changed() || flipped != shown.diagram.flipped;
        let pieces = pieces.filter(|_| state.is_out_of_step());
        let have_moved = pieces.as_ref().is_some_and(Ref::is_changed);
        if !(is_another || is_asked || have_moved || state.is_changed() || cursor.is_changed()) {
            continue;
        }
        let (standing, none) = (
            pieces.as_ref().and_then(|it| it.0.as_ref()),
            Overlays::default(),
        );
        let mut new = show(
            &state,
            standing,
            &cursor,
            further.map_or(&overlays, |_| &none),
        );
        (new.board, new.diagram.flipped) = (shown.board, flipped);
        let place = cursor.place(&state);
        let line = (place.game.start.position().clone(), place.line());
        new.facts = if new.diagram.board == shown.diagram.board {
            shown.facts
        } else {
            MoveFacts::between(&before.1, &line, &place)
                .filter(|_| !is_another)
                .unwrap_or_default()
        };
        before.1 = line;
        shown.set_if_neq(new);
    }
}

/// `standing` is what stands on the board, if that is out of step with the game.
fn show(
    state: &GameState,
    standing: Option<&Standing>,
    cursor: &ReplayCursor,
    overlays: &Overlays,
) -> Shown {
    let place = cursor.place(state);
    let mut diagram = Diagram::of(place.position(), place.last_move());
    if let Status::Lost { squares } = &state.status
        && place.live
    {
        diagram.mark_disagreement(squares);
    }
    let is_entering = overlays.sketch.is_correcting || overlays.sketch.picked.is_some();
    if let Some(standing) = standing.filter(|_| place.live && !is_entering) {
        diagram.follow(standing);
    }
    let Diagram { marks, arrows, .. } = &mut diagram;
    if let Some(picked) = overlays.sketch.picked {
        marks.push((picked, Mark::Picked));
        marks.extend(targets(place.position(), picked).map(|to| (to, Mark::Target)));
    }
    for layer in overlays.layers.values() {
        marks.extend(&layer.marks);
        arrows.extend(&layer.arrows);
    }
    arrows.extend(place.shapes().into_iter().map(|shape| Arrow {
        from: shape.from,
        to: shape.to,
        pen: shape.colour.into(),
    }));
    Shown {
        diagram,
        captured: place.captured(),
        ending: place
            .game
            .ending
            .filter(|_| place.ply == place.end() && place.path.is_empty()),
        ..default()
    }
}

fn targets(position: &Chess, from: Square) -> impl Iterator<Item = Square> {
    let moves = position.legal_moves().into_iter();
    let own = moves.filter(|legal| legal.from() == Some(from));
    let squares = own.filter_map(|legal| legal.to_uci(position.castles().mode()).to());
    shakmaty::Bitboard::from_iter(squares).into_iter()
}

#[cfg(test)]
mod tests {
    use shakmaty::Color::{Black, White};
    use shakmaty::Square::*;

    use super::*;

    fn after(moves: &str) -> GameState {
        let mut state = GameState::default();
        moves
            .split(' ')
            .for_each(|uci| state.game.play(uci.parse().unwrap()).unwrap());
        state
    }

    #[test]
    fn only_the_live_board_marks_the_squares_that_disagree() {
        let mut state = after("e2e4");
        state.status = Status::Lost { squares: vec![H6] };
        let marks = |cursor| show(&state, None, &cursor, &default()).diagram.marks;
        assert_eq!(
            marks(ReplayCursor::default()),
            [
                (E2, Mark::LastMove),
                (E4, Mark::LastMove),
                (H6, Mark::Disagrees)
            ]
        );
        assert_eq!(marks(ReplayCursor::at(1, 0)), []);
    }

    #[test]
    fn the_live_board_follows_the_pieces_only_while_the_game_is_out_of_step() {
        let mut state = after("e2e4");
        let own = state.game.position().board().clone();
        let mut astray = own.clone();
        astray.discard_piece_at(F8);
        astray.set_piece_at(H6, Black.bishop());
        let mut world = World::new();
        world.init_resource::<ShownTable>();
        world.init_resource::<Overlays>();
        world.init_resource::<Viewing>();
        let board = world.spawn(MainBoard).id();
        let seen = |board| PiecesSeen(Some(Standing::of(board)));
        let table = (Table { board: 1 }, state.clone(), seen(&astray));
        let table = world.spawn(table).id();
        let system = world.register_system(update_shown);
        let shown = |world: &mut World| {
            world.run_system(system).unwrap();
            world.get::<Shown>(board).unwrap().diagram.clone()
        };
        assert_eq!(shown(&mut world).board, own);

        state.status = Status::Lost { squares: vec![] };
        world.entity_mut(table).insert((state, seen(&own)));
        assert_eq!(shown(&mut world).board, own);
        world.entity_mut(table).insert(seen(&astray));
        let diagram = shown(&mut world);
        assert_eq!(diagram.board, astray);
        let marks = [H6, F8].map(|square| (square, Mark::Disagrees));
        assert_eq!(diagram.marks[2..], marks);

        world.resource_mut::<Overlays>().sketch.is_correcting = true;
        assert_eq!(shown(&mut world).board, own);
        world.insert_resource(Overlays::default());
        world.entity_mut(table).insert(ReplayCursor::at(1, 0));
        assert_eq!(shown(&mut world).board, Board::new());
    }

    #[test]
    fn check_and_mate_are_told_apart() {
        for (moves, mark) in [
            ("e2e4 f7f6 d1h5", (E8, Mark::Check)),
            ("f2f3 e7e5 g2g4 d8h4", (E1, Mark::Mate)),
        ] {
            let shown = show(&after(moves), None, &default(), &default());
            assert_eq!(shown.diagram.marks[2..], [mark]);
        }
    }

    #[test]
    fn captured_pieces_are_listed_in_order_and_a_promoted_pawn_is_not_among_them() {
        let state = after("e2e4 a7a6 e4e5 d7d5 e5d6 a6a5 d6c7 a5a4 c7b8q a8b8");
        assert_eq!(
            show(&state, None, &default(), &default()).captured,
            [Black.pawn(), Black.pawn(), Black.knight(), White.queen()]
        );
    }
}
