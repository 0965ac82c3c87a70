//! The best move as an arrow on the board.

use bevy::prelude::*;

use super::visibility::AdviceVisibility;
use kibitz_board::{Arrow, DrawOnBoard, Pen};
use kibitz_ecs::table::{Evaluation, SelectedTable};
use kibitz_shell::Kiosk;

/// A public screen shows no arrow, since the players could see it.
pub(super) fn draw_best_move(
    (selected, evaluations): (Res<SelectedTable>, Query<&Evaluation>),
    (advice, kiosk): (AdviceVisibility, Option<Res<Kiosk>>),
    mut drawings: MessageWriter<DrawOnBoard>,
) {
    let arrow = || {
        let table = selected.0.filter(|table| advice.shows_moves(*table))?;
        let best = evaluations.get(table).ok()?.analysis()?.best_move()?;
        Some(Arrow {
            from: best.from()?,
            to: best.to()?,
            pen: Pen::Engine,
        })
    };
    drawings.write(DrawOnBoard {
        layer: "engine",
        arrows: Vec::from_iter(arrow().filter(|_| kiosk.is_none())),
        marks: Vec::new(),
    });
}
