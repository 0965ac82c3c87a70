//! Playing an opponent on the real board: the prompt on the board and in the panel, and Lichess.

mod lichess_dialog;
mod panel;

use bevy::prelude::*;
use shakmaty::{Chess, Move, Position};

pub(super) use lichess_dialog::{LichessDialog, show_lichess_dialog};
pub(super) use panel::MatchPanel;

use kibitz_board::{Arrow, BoardSet, ChangeView, DrawOnBoard, Ghost, Mark, Pen, ShowGhost};
use kibitz_ecs::table::exhibit::RestoreStep;
use kibitz_ecs::table::{BoardMatch, GameState, KibitzSet, Prompt, ReplayCursor, SelectedTable};
use kibitz_hall::lichess::LichessPlugin;
use kibitz_shell::Kiosk;

/// More arrows than these are a tangle.
const MAX_ARROWS: usize = 6;

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<LichessPlugin>() {
        app.add_plugins(LichessPlugin);
    }
    app.init_resource::<LichessDialog>().add_systems(
        Update,
        draw_prompt
            .run_if(not(resource_exists::<Kiosk>))
            .in_set(KibitzSet::Present)
            .after(super::advice::AdviceDrawing)
            .before(BoardSet::Choose),
    );
}

/// The arrows of a move, of which castling has two.
fn arrows_of(before: &Chess, legal: Move, pen: Pen) -> Vec<Arrow> {
    let (from, to, turn) = (
        legal.from().unwrap_or(legal.to()),
        legal.to(),
        before.turn(),
    );
    let ways = match legal.castling_side() {
        Some(side) => vec![(from, side.king_to(turn)), (to, side.rook_to(turn))],
        None => vec![(from, to)],
    };
    Vec::from_iter(ways.into_iter().map(|(from, to)| Arrow { from, to, pen }))
}

/// A prompt as arrows and a ghost.
pub(super) fn drawing_of(prompt: Option<&Prompt>) -> (DrawOnBoard, ShowGhost) {
    let (mut drawing, mut ghost) = (
        DrawOnBoard {
            layer: "opponent",
            ..default()
        },
        None,
    );
    match prompt {
        Some(Prompt::Reply(before, legal)) => {
            drawing.arrows = arrows_of(before, *legal, Pen::Green);
            let squares = drawing.arrows.iter().flat_map(|it| [it.from, it.to]);
            drawing.marks = squares.map(|it| (it, Mark::Fill(Pen::Green))).collect();
            let piece = legal.promotion().unwrap_or(legal.role()).of(before.turn());
            ghost = drawing
                .arrows
                .first()
                .map(|&Arrow { from, to, .. }| Ghost { piece, from, to });
        }
        Some(Prompt::Confirm(question)) => {
            drawing.arrows = arrows_of(&question.before, question.read, Pen::Yellow);
        }
        Some(Prompt::Mend(_, plan)) if plan.list.len() <= MAX_ARROWS => {
            for step in &plan.list {
                match *step {
                    RestoreStep::Carry { piece, from, to } => {
                        drawing.arrows.push(Arrow {
                            from,
                            to,
                            pen: Pen::Green,
                        });
                        ghost = ghost.or(Some(Ghost { piece, from, to }));
                    }
                    RestoreStep::Place(_, to) => drawing.marks.push((to, Mark::Ring(Pen::Green))),
                    RestoreStep::Lift(_, from) => drawing.marks.push((from, Mark::Ring(Pen::Red))),
                }
            }
        }
        _ => {}
    }
    (drawing, ShowGhost(ghost))
}

fn draw_prompt(
    selected: Res<SelectedTable>,
    tables: Query<(&BoardMatch, &GameState, &ReplayCursor)>,
    (mut drawings, mut ghosts): (MessageWriter<DrawOnBoard>, MessageWriter<ShowGhost>),
    mut views: MessageWriter<ChangeView>,
    mut faced: Local<Option<shakmaty::Color>>,
) {
    let table = selected.0.and_then(|it| tables.get(it).ok());
    let user = table.as_ref().map(|it| it.0.user());
    if std::mem::replace(&mut *faced, user) != user {
        views.write_batch(user.map(ChangeView::Face));
    }
    let live = table.filter(|(_, state, cursor)| cursor.place(state).live);
    let (drawing, ghost) = drawing_of(live.as_ref().map(|it| it.0.prompt()));
    drawings.write(drawing);
    ghosts.write(ghost);
}
