//! The best move as an arrow on the board.

use bevy::prelude::*;

use crate::scene::{Arrow, DrawOnBoard, Pen};
use crate::shell::Kiosk;
use crate::table::{Advice, Evaluation, SelectedTable};

/// A public screen gets none, since players walk past it.
pub(super) fn draw_best_move(
    (selected, evaluations): (Res<SelectedTable>, Query<&Evaluation>),
    (advice, kiosk): (Res<Advice>, Option<Res<Kiosk>>),
    mut drawings: MessageWriter<DrawOnBoard>,
) {
    let arrow = || {
        let best = evaluations.get(selected.0?).ok()?.analysis()?.best_move()?;
        Some(Arrow {
            from: best.from()?,
            to: best.to()?,
            pen: Pen::Engine,
        })
    };
    drawings.write(DrawOnBoard {
        layer: "engine",
        arrows: Vec::from_iter(arrow().filter(|_| advice.is_shown && kiosk.is_none())),
        marks: Vec::new(),
    });
}
