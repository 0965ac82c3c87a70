//! Plays the exhibition's scripts: the staging of a moment as it happens, and the reel.

use std::sync::Arc;

use bevy::prelude::*;

use super::state::{ExhibitionState, ExhibitionTable};
use crate::ui::opponent::drawing_of;
use kibitz_board::{
    ChangeView, DrawOnBoard, Script, ScriptPlayer, ShowGhost, ShownTable, StageName, Treatment,
};
use kibitz_ecs::settings::{Languages, Settings};
use kibitz_ecs::table::exhibit::{Act, Highlight};
use kibitz_ecs::table::{Evaluation, GameState, Table};
use kibitz_engine::{Mark, Mistake};
use kibitz_game::Game;
use kibitz_shell::Alarm;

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

pub(super) fn show_reply(
    exhibition: Res<ExhibitionState>,
    (mut drawings, mut ghosts): (MessageWriter<DrawOnBoard>, MessageWriter<ShowGhost>),
) {
    let (drawing, ghost) = drawing_of(exhibition.opponent.as_ref().map(|it| &it.prompt));
    drawings.write(drawing);
    ghosts.write(ghost);
}

pub(super) fn play_reel(
    (mut exhibition, mut player): (ResMut<ExhibitionState>, ResMut<ScriptPlayer>),
    (languages, time, alarm): (Res<Languages>, Res<Time<Real>>, Res<Alarm>),
    mut playing: Local<Option<Arc<Game>>>,
) {
    let Act::Reel(game, highlights) = exhibition.programme.act() else {
        if playing.take().is_some() {
            player.stop();
        }
        return;
    };
    if playing.replace(game.clone()).is_none() {
        player.play(Script::reel(game, highlights, &languages));
    } else if !player.is_playing() {
        exhibition.programme.end_reel(time.elapsed_secs_f64());
        alarm.within(default());
    }
}

/// The length of the shown game and the treatment of its last move, and whether that is on.
#[derive(Default)]
pub(super) struct Staged(Option<(usize, Option<Treatment>)>, bool);

pub(super) fn stage_moments(
    (exhibition, settings): (Res<ExhibitionState>, Res<Settings>),
    shown: Single<(Ref<GameState>, Ref<Evaluation>), With<ExhibitionTable>>,
    mut player: ResMut<ScriptPlayer>,
    mut staged: Local<Staged>,
) {
    let ((state, evaluation), act) = (&*shown, exhibition.programme.act());
    // A move that is to be carried out must be in view.
    let has_reply = exhibition
        .opponent
        .as_ref()
        .is_some_and(|it| it.prompt.needs_action());
    let is_game = matches!(act, Act::Live | Act::Result(_) | Act::Replay { .. });
    if !is_game || has_reply || settings.reduced_motion {
        if std::mem::take(&mut staged.1) && !matches!(act, Act::Reel(..)) {
            player.stop();
        }
        return;
    }
    if !state.is_changed() && !evaluation.is_changed() {
        return;
    }
    let (game, mistakes) = (&state.game, &evaluation.review().mistakes[..]);
    let treatment = treatment(
        act,
        game,
        if exhibition.shows_advice {
            mistakes
        } else {
            &[]
        },
    );
    let now = Some((game.plies.len(), treatment));
    if std::mem::replace(&mut staged.0, now) != now
        && let Some(script) = treatment.and_then(|it| it.live_script(game, settings.move_seconds))
    {
        player.play(script);
        staged.1 = true;
    }
}

/// Only a replay knows that a sacrifice will win, and only a game in play is checked for blunders.
fn treatment(act: &Act, game: &Game, mistakes: &[Mistake]) -> Option<Treatment> {
    let ply = game.plies.len();
    let highlight = match act {
        Act::Replay { game, .. } => Highlight::of(game, &[])
            .into_iter()
            .find(|it| it.ply == ply),
        _ => {
            let blunder = mistakes
                .iter()
                .find(|it| it.ply == ply && it.mark == Mark::Blunder);
            Some(Highlight {
                ply,
                mistake: blunder.cloned(),
                is_sacrifice: false,
            })
        }
    };
    Treatment::of(game, highlight.as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replay_stages_the_sacrifice_that_a_live_game_shows_as_a_check() {
        let game = kibitz_testing::pgn::clean(include_str!("../../../examples/opera.pgn"));
        let replay = Act::Replay {
            game: game.clone().into(),
            ply: 31,
        };
        assert_eq!(
            treatment(&replay, &game.until(31), &[]),
            Some(Treatment::Sacrifice)
        );
        assert_eq!(
            treatment(&Act::Live, &game.until(31), &[]),
            Some(Treatment::Check)
        );
        assert_eq!(treatment(&Act::Live, &game.until(2), &[]), None);
    }
}
