//! Starts a table's worker, and turns its output into components and messages.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use super::worker::{PuzzleCommand, PuzzleEvent, PuzzleOutput, PuzzleWorker};
use super::{Figures, Race, demo};
use crate::vision::{Field, Reading, Side};
use kibitz_capture::Frame;
use kibitz_ecs::feed::{
    FeedPlugin, FrameWorker, KibitzSet, Source, SubscribedTo, Subscription, Waker, lock,
    start_sources, start_worker_threads,
};
use kibitz_ecs::settings::{Settings, TangramSettings};

/// Watches each [`Puzzle`], runs its race, and shows the demo while nobody plays.
#[derive(Default)]
pub struct PuzzlePlugin;

impl Plugin for PuzzlePlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<FeedPlugin>() {
            app.add_plugins(FeedPlugin);
        }
        start_worker_threads(usize::MAX);
        app.init_resource::<Settings>()
            .init_resource::<Figures>()
            .init_resource::<demo::OnShow>()
            .add_message::<FigureSeen>()
            .add_message::<RaceWon>()
            .add_message::<NextRound>()
            .add_systems(
                Update,
                (
                    start_workers.before(start_sources).in_set(KibitzSet::Input),
                    pass_commands.in_set(KibitzSet::Perceive),
                    show_output.in_set(KibitzSet::Record),
                    demo::choose_the_table.in_set(KibitzSet::Analyse),
                ),
            );
    }
}

/// Makes a [`Source`] a tangram table. It must be there by the update in which the source starts.
#[derive(Component)]
#[require(Source)]
pub struct Puzzle {
    /// Where the teams play. A change holds from the next frame.
    pub field: Field,
    /// Rules in place of those in the settings.
    pub(super) rules: Option<TangramSettings>,
    pub(super) output: Arc<Mutex<PuzzleOutput>>,
}

impl Puzzle {
    /// A table with this field.
    pub fn new(field: Field) -> Self {
        Self {
            field,
            rules: None,
            output: default(),
        }
    }

    /// Whether the source has ended, and all that it showed has been sent as messages.
    pub fn is_finished(&self) -> bool {
        let output = lock(&self.output);
        output.is_finished && output.events.is_empty()
    }
}

/// All about a table at one frame. A [`Puzzle`] has it from its first frame on.
#[derive(Component, Clone)]
#[non_exhaustive]
pub struct Play {
    /// The frame that was read.
    pub frame: Frame,
    /// Where it was read.
    pub field: Field,
    /// What is on each of the field's sides.
    pub readings: Vec<Reading>,
    /// The race between them.
    pub race: Race,
}

/// A side has been read for the first time, or its likeliest figure has changed.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FigureSeen {
    /// The [`Puzzle`] entity.
    pub table: Entity,
    /// The side.
    pub side: Side,
    /// The figure's place among the [`Figures`], if there is a figure.
    pub figure: Option<usize>,
    /// How likely that is.
    pub probability: f32,
}

/// A side has been the first to finish.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct RaceWon {
    /// The [`Puzzle`] entity.
    pub table: Entity,
    /// The side.
    pub side: Side,
    /// The figure's place among the [`Figures`].
    pub figure: usize,
}

/// Ends this table's round, and begins one for another figure.
#[derive(Message, Debug, Clone, Copy)]
pub struct NextRound(pub Entity);

#[derive(Component)]
struct PuzzleTask(Arc<FrameWorker<PuzzleWorker>>);

fn start_workers(
    tables: Query<(Entity, &Puzzle), Without<Subscription>>,
    (figures, settings, waker): (Res<Figures>, Res<Settings>, Res<Waker>),
    mut commands: Commands,
) {
    for (source, puzzle) in &tables {
        let rules = puzzle.rules.unwrap_or(settings.tangram);
        let race = Race::new(&figures, rules, fastrand::u64(..));
        let (field, output) = (puzzle.field.clone(), puzzle.output.clone());
        let worker = PuzzleWorker::new(field, figures.clone(), race, output, waker.clone());
        let subscriber = FrameWorker::new(worker);
        let task = PuzzleTask(subscriber.clone());
        commands
            .entity(source)
            .insert((task, Subscription(subscriber), SubscribedTo(source)));
    }
}

fn pass_commands(
    tables: Query<(Ref<Puzzle>, &PuzzleTask)>,
    mut requests: MessageReader<NextRound>,
) {
    for (puzzle, task) in &tables {
        if puzzle.is_changed() && !puzzle.is_added() {
            task.0.send(PuzzleCommand::SetField(puzzle.field.clone()));
        }
    }
    for (_, task) in tables.iter_many(requests.read().map(|request| request.0)) {
        task.0.send(PuzzleCommand::NextRound);
    }
}

fn show_output(
    tables: Query<(Entity, &Puzzle)>,
    mut seen: MessageWriter<FigureSeen>,
    mut won: MessageWriter<RaceWon>,
    mut commands: Commands,
) {
    for (table, puzzle) in &tables {
        let mut output = lock(&puzzle.output);
        if let Some(play) = output.play.take() {
            commands.entity(table).insert(play);
        }
        for event in output.events.drain(..) {
            match event {
                PuzzleEvent::Won(side, figure) => {
                    _ = won.write(RaceWon {
                        table,
                        side,
                        figure,
                    })
                }
                PuzzleEvent::Seen(side, figure, probability) => {
                    seen.write(FigureSeen {
                        table,
                        side,
                        figure,
                        probability,
                    });
                }
            }
        }
    }
}
