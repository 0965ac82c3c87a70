//! Scores for each table from a pool of engines, and reviews of whole games.

mod evaluation;
mod follow;
mod review;

use bevy::prelude::*;

pub use evaluation::Evaluation;
pub use review::{ReviewGame, ReviewProgress, StopReview};

use super::{BoardMatch, GameState, KibitzSet, Table, Waker};
use crate::settings::{AdviceMode, Settings};
use kibitz_engine::{Pool, PoolOptions};

/// Who wants scores. While nobody does, no engine is started.
#[derive(Resource, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// A screen shows advice. The window sets it, and [`ToggleAdvice`] changes it.
    pub is_shown: bool,
    /// An output carries scores, whatever the screen shows.
    pub is_published: bool,
    /// A game is being played online. No engine then runs and nothing shows advice, whatever the
    /// other fields and the settings say.
    pub is_forbidden: bool,
}

/// Says that the user is playing online, perhaps at none of the tables.
#[derive(Resource, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct OnlinePlay(pub bool);

/// Hides all advice, or shows it again unless the settings forbid that.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub struct ToggleAdvice;

/// An engine was restarted or replaced, or lacks an option. It has also been logged.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngineNotice(pub String);

/// The pool, with what it was made from.
#[derive(Resource)]
struct Engines {
    pool: Pool,
    options: PoolOptions,
}

pub(super) fn plugin(app: &mut App) {
    let systems = (
        toggle_advice,
        forbid_advice,
        prepare_engines.run_if(resource_changed::<Settings>),
        review::begin_reviews,
        follow::request_searches,
        follow::show_evaluations,
        review::follow_reviews,
        pass_notices,
    );
    app.init_resource::<Advice>()
        .init_resource::<OnlinePlay>()
        .add_message::<ToggleAdvice>()
        .add_message::<EngineNotice>()
        .add_message::<ReviewGame>()
        .add_message::<StopReview>()
        .add_systems(Update, systems.chain().in_set(KibitzSet::Analyse));
}

fn toggle_advice(
    mut toggles: MessageReader<ToggleAdvice>,
    settings: Res<Settings>,
    mut advice: ResMut<Advice>,
) {
    let is_shown = advice.is_shown ^ (toggles.read().count() % 2 == 1);
    let is_shown = is_shown && settings.advice != AdviceMode::Never;
    advice.set_if_neq(Advice {
        is_shown,
        ..*advice
    });
}

fn forbid_advice(
    tables: Query<(&Table, &GameState, Option<&BoardMatch>)>,
    online: Res<OnlinePlay>,
    mut advice: ResMut<Advice>,
) {
    let is_forbidden = online.0
        || tables.iter().any(|(table, state, board_match)| {
            board_match.is_some_and(BoardMatch::is_online)
                || (table.board > 0 && state.game.forbids_advice())
        });
    advice.set_if_neq(Advice {
        is_forbidden,
        ..*advice
    });
}

fn prepare_engines(
    settings: Res<Settings>,
    waker: Res<Waker>,
    engines: Option<Res<Engines>>,
    mut commands: Commands,
) {
    let (options, waker) = (settings.engine.pool(), waker.clone());
    if engines.is_none_or(|engines| engines.options != options) {
        let pool = Pool::new(options.clone(), move || waker.wake());
        commands.insert_resource(Engines { pool, options });
    }
}

fn pass_notices(engines: Res<Engines>, mut notices: MessageWriter<EngineNotice>) {
    let texts = engines.pool.scheduler().take_notices();
    notices.write_batch(texts.into_iter().map(EngineNotice::logged));
}

impl EngineNotice {
    pub(super) fn logged(text: String) -> Self {
        tracing::warn!("{text}");
        Self(text)
    }
}
