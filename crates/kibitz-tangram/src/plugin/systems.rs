//! Starting a table's thread, and turning its news into components and messages.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use super::lookout::{Event, Lookout, Tray};
use super::{Figures, Race, demo};
use crate::vision::{Field, Reading, Side};
use kibitz_capture::Frame;
use kibitz_ecs::feed::{FeedPlugin, KibitzSet, Source, Subscription, Waker, lock, start_sources};
use kibitz_ecs::settings::{Settings, TangramSettings};

/// Watches each [`Puzzle`], runs its race, and shows the demo while nobody plays.
#[derive(Default)]
pub struct PuzzlePlugin;

impl Plugin for PuzzlePlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<FeedPlugin>() {
            app.add_plugins(FeedPlugin);
        }
        app.init_resource::<Settings>()
            .init_resource::<Figures>()
            .init_resource::<demo::OnShow>()
            .add_message::<FigureSeen>()
            .add_message::<RaceWon>()
            .add_message::<NextRound>()
            .add_systems(
                Update,
                (
                    start_lookouts
                        .before(start_sources)
                        .in_set(KibitzSet::Input),
                    pass_on_requests.in_set(KibitzSet::Perceive),
                    take_news.in_set(KibitzSet::Record),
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
    pub(super) tray: Arc<Mutex<Tray>>,
}

impl Puzzle {
    /// A table with this field.
    pub fn new(field: Field) -> Self {
        Self {
            field,
            rules: None,
            tray: default(),
        }
    }

    /// Whether the source has ended, and all that it showed has been sent as messages.
    pub fn is_finished(&self) -> bool {
        let tray = lock(&self.tray);
        tray.is_finished && tray.events.is_empty()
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

fn start_lookouts(
    tables: Query<(Entity, &Puzzle), Without<Subscription>>,
    (figures, settings, waker): (Res<Figures>, Res<Settings>, Res<Waker>),
    mut commands: Commands,
) {
    for (source, puzzle) in &tables {
        let rules = puzzle.rules.unwrap_or(settings.tangram);
        let race = Race::new(&figures, rules, fastrand::u64(..));
        let (field, tray) = (puzzle.field.clone(), puzzle.tray.clone());
        let subscriber = Lookout::new(field, figures.clone(), race, tray, waker.clone());
        commands
            .entity(source)
            .insert(Subscription { source, subscriber });
    }
}

fn pass_on_requests(tables: Query<Ref<Puzzle>>, mut requests: MessageReader<NextRound>) {
    for puzzle in tables.iter().filter(|p| p.is_changed() && !p.is_added()) {
        lock(&puzzle.tray).new_field = Some(puzzle.field.clone());
    }
    for puzzle in tables.iter_many(requests.read().map(|request| request.0)) {
        lock(&puzzle.tray).wants_next_round = true;
    }
}

fn take_news(
    tables: Query<(Entity, &Puzzle)>,
    mut seen: MessageWriter<FigureSeen>,
    mut won: MessageWriter<RaceWon>,
    mut commands: Commands,
) {
    for (table, puzzle) in &tables {
        let mut tray = lock(&puzzle.tray);
        if let Some(play) = tray.play.take() {
            commands.entity(table).insert(play);
        }
        for event in tray.events.drain(..) {
            match event {
                Event::Won(side, figure) => {
                    _ = won.write(RaceWon {
                        table,
                        side,
                        figure,
                    })
                }
                Event::Seen(side, figure, probability) => {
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
