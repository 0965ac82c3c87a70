//! The exhibition's camera, which drifts, and zooms in on important moves.

use bevy::prelude::*;
use shakmaty::uci::UciMove;
use shakmaty::{Position, Square};

use super::state::{ExhibitionState, ExhibitionTable};
use crate::ui::opponent::drawing_of;
use kibitz_board::{Arrow, ChangeView, DrawOnBoard, Pen, Shot, ShowGhost, ShownTable, StageName};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::exhibit::{Act, Moment};
use kibitz_ecs::table::{GameState, Table};
use kibitz_game::Game;
use kibitz_shell::Alarm;

/// How long the camera stays zoomed in on an important move of a game in progress, in seconds.
const CLOSE_SECONDS: f64 = 4.0;
/// The zoom for a check, for another important move, and for checkmate. Only the last one hides
/// part of the board.
const ZOOMS: [f32; 3] = [1.12, 1.3, 1.6];

pub(super) fn spawn_exhibition_table(
    mut shown: ResMut<ShownTable>,
    mut views: MessageWriter<ChangeView>,
    mut commands: Commands,
) {
    shown.0 = Some(commands.spawn((Table { board: 0 }, ExhibitionTable)).id());
    views.write_batch([
        ChangeView::Stage(StageName::Exhibition),
        ChangeView::Drift(true),
    ]);
}

pub(super) fn direct_camera(
    (exhibition, settings): (Res<ExhibitionState>, Res<Settings>),
    shown: Single<&GameState, With<ExhibitionTable>>,
    (time, alarm): (Res<Time<Real>>, Res<Alarm>),
    mut views: MessageWriter<ChangeView>,
    (mut drawings, mut ghosts): (MessageWriter<DrawOnBoard>, MessageWriter<ShowGhost>),
) {
    let (now, act) = (time.elapsed_secs_f64(), exhibition.programme.act());
    let is_fresh = now < exhibition.moved_at + CLOSE_SECONDS;
    let prompt = exhibition.opponent.as_ref().map(|it| &it.prompt);
    let (drawing, ghost) = drawing_of(prompt);
    // A move that is to be carried out must be in view.
    let may_close_in = !settings.reduced_motion && drawing.arrows.is_empty();
    drawings.write(drawing);
    ghosts.write(ghost);
    let close = close_up(act, &shown.game, is_fresh).filter(|_| may_close_in);
    if close.is_some() && is_fresh {
        alarm.at(exhibition.moved_at + CLOSE_SECONDS, now);
    }
    let shot = |(square, zoom)| {
        let mut shot = Shot::close_on(square);
        shot.zoom = zoom;
        shot
    };
    views.write(ChangeView::Direct(close.map(shot).unwrap_or_default()));
    drawings.write(DrawOnBoard {
        layer: "exhibition",
        arrows: announced(act).into_iter().collect(),
        ..default()
    });
}

/// The square to close in on, and how far.
fn close_up(act: &Act, game: &Game, is_fresh: bool) -> Option<(Square, f32)> {
    let (landing, moment) = (game.plies.last()?.uci.to()?, Moment::ending(game));
    match (act, moment) {
        (Act::Wait | Act::Tidy(_) | Act::Undo(_), _) => None,
        (_, Some(Moment::Checkmate)) => {
            let position = game.position();
            Some((position.board().king_of(position.turn())?, ZOOMS[2]))
        }
        (Act::Highlight { is_played, .. }, _) => is_played.then_some((landing, ZOOMS[1])),
        (_, Some(Moment::Check)) => is_fresh.then_some((landing, ZOOMS[0])),
        _ => moment.and(is_fresh.then_some((landing, ZOOMS[1]))),
    }
}

/// The arrow of the move that a highlight is about to show.
fn announced(act: &Act) -> Option<Arrow> {
    let Act::Highlight {
        game,
        all,
        index,
        is_played: false,
    } = act
    else {
        return None;
    };
    let highlight = &all[*index];
    let UciMove::Normal { from, to, .. } = game.plies.get(highlight.ply - 1)?.uci else {
        return None;
    };
    let pen = if highlight.mistake.is_some() {
        Pen::Red
    } else {
        Pen::Green
    };
    Some(Arrow { from, to, pen })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_camera_closes_in_on_a_check_for_a_moment_and_stays_on_a_mated_king() {
        let seen = |moves: &str, is_fresh| {
            let mut game = Game::default();
            moves
                .split(' ')
                .for_each(|uci| game.play(uci.parse().unwrap()).unwrap());
            close_up(&Act::Live, &game, is_fresh).map(|(square, _)| square)
        };
        assert_eq!(seen("e2e4 f7f6", true), None);
        assert_eq!(seen("e2e4 f7f6 d1h5", true), Some(Square::H5));
        assert_eq!(seen("e2e4 f7f6 d1h5", false), None);
        assert_eq!(seen("f2f3 e7e5 g2g4 d8h4", false), Some(Square::E1));
    }
}
