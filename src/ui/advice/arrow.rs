//! The best move as an arrow on the board, and a mistake's badge with the better move.

use bevy::prelude::*;
use shakmaty::Square;
use shakmaty::uci::UciMove;

use super::visibility::AdviceVisibility;
use crate::ui::game_view::ViewMemory;
use kibitz_board::{Arrow, DrawOnBoard, Mark, Pen};
use kibitz_ecs::table::{Evaluation, GameState, Place, ReplayCursor, SelectedTable};
use kibitz_shell::Kiosk;

fn arrow(uci: UciMove, pen: Pen) -> Option<Arrow> {
    let (from, to) = (uci.from()?, uci.to()?);
    Some(Arrow { from, to, pen })
}

/// The badge of the move that leads to a place, if it was a mistake.
fn badge(place: &Place, evaluation: &Evaluation) -> Option<(Square, Mark)> {
    let mut mistakes = evaluation.review().mistakes.iter();
    let mistake = mistakes.find(|it| it.ply == place.ply && place.path.is_empty())?;
    let mark = match mistake.mark {
        kibitz_engine::Mark::Inaccuracy => Mark::Inaccuracy,
        kibitz_engine::Mark::Mistake => Mark::Mistake,
        _ => Mark::Blunder,
    };
    Some((place.last_move()?.to()?, mark))
}

/// A public screen shows no arrow, since the players could see it.
pub(super) fn draw_best_move(
    (selected, tables): (
        Res<SelectedTable>,
        Query<(&Evaluation, &GameState, &ReplayCursor)>,
    ),
    (advice, memory, kiosk): (AdviceVisibility, Res<ViewMemory>, Option<Res<Kiosk>>),
    mut drawings: MessageWriter<DrawOnBoard>,
) {
    let mut drawing = DrawOnBoard {
        layer: "engine",
        ..default()
    };
    let is_shown =
        |table: &Entity| advice.shows_moves(*table) && kiosk.is_none() && !memory.is_puzzling();
    if let Some((evaluation, state, cursor)) = selected
        .0
        .filter(is_shown)
        .and_then(|it| tables.get(it).ok())
    {
        let place = cursor.place(state);
        drawing.marks.extend(badge(&place, evaluation));
        // Beside the better move, an arrow for the other side would only confuse.
        let better = evaluation
            .better_move(place.ply)
            .filter(|_| !drawing.marks.is_empty());
        let best = || arrow(evaluation.analysis()?.best_move()?, Pen::Engine);
        drawing
            .arrows
            .extend(better.and_then(|it| arrow(it, Pen::Green)).or_else(best));
    }
    drawings.write(drawing);
}
