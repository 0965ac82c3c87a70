//! A table's worker as a component, and the systems that start it and read from it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::journal_writer::wait_until_saved;
use super::store::SaveOptions;
use super::worker::{TableWorker, WorkerState};
use super::{
    BoardCorners, BoardRest, Detected, DoubtPictures, Inspected, JournalWriter, OnlineClock,
    PieceMasks, PiecesSeen, SavingFault, Setup, Table, TableCommand,
};
use crate::feed::{FrameWorker, SubscribedTo, Subscription, Waker, lock};
use crate::settings::{Profiles, Settings};

/// The [`Source`](crate::feed::Source) that shows this table. It must be there by the update in
/// which the source starts.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[require(VisionTask, BoardCorners, PieceMasks, PiecesSeen, DoubtPictures, Setup)]
pub struct SeenBy(pub Entity);

/// The tracking of one table. Dropping it, as closing the app does, finishes and saves the game.
#[derive(Component, Default)]
#[require(SavingFault, BoardRest)]
pub struct VisionTask {
    pub(super) worker: Option<Arc<FrameWorker<TableWorker>>>,
    pub(super) shared: Arc<WorkerState>,
    pub(super) detected: Detected,
    /// How many supplies the table's components show to their end.
    pub(super) finished: usize,
}

impl VisionTask {
    /// Whether the source has ended, and all that it showed is saved and in the components.
    pub fn is_finished(&self) -> bool {
        let supplies = self.worker.as_ref().map(|worker| worker.supplies());
        self.finished > 0 && supplies == Some(self.finished)
    }

    /// The most that the tracker has found so far.
    #[doc(hidden)]
    pub fn detected(&self) -> Detected {
        self.detected
    }

    /// The stamp of the newest frame.
    pub(super) fn stamp(&self) -> f64 {
        lock(&self.shared.view).at
    }

    /// While a game is online, the keys for a result go to the opponent and not to the record.
    pub(super) fn set_online(&self, is_online: bool) {
        self.shared.is_online.store(is_online, Ordering::Relaxed);
    }

    /// Does nothing until the worker has started.
    pub(super) fn send(&self, command: TableCommand) {
        if let Some(worker) = &self.worker {
            worker.send(command);
        }
    }
}

impl Drop for VisionTask {
    fn drop(&mut self) {
        if let Some(worker) = &self.worker {
            wait_until_saved(|saved| worker.close(TableCommand::Close(saved)));
        }
    }
}

#[derive(SystemParam)]
pub(super) struct WorkerFactory<'w> {
    settings: Res<'w, Settings>,
    writer: Res<'w, JournalWriter>,
    waker: Res<'w, Waker>,
    profiles: Res<'w, Profiles>,
}

impl WorkerFactory<'_> {
    /// A table's worker, which is made unless the table has one.
    pub fn start(
        &self,
        task: &mut VisionTask,
        &Table { board }: &Table,
        setup: Option<&Setup>,
    ) -> Arc<FrameWorker<TableWorker>> {
        let (settings, shared) = (&*self.settings, task.shared.clone());
        let make = || {
            let tracking = match setup {
                Some(setup) => setup.tracker_options(settings),
                None => settings.tracker_options(),
            };
            let saving = SaveOptions {
                folder: self.writer.folder.clone(),
                keeps_the_demo: self.writer.keeps_the_demo,
                keeps_pictures: settings.keep_pictures,
                resumes_within: settings.resumes_within(),
                recent_games: settings.recent_games,
                keeps_for: settings.keeps_games_for(),
                board,
                profiles: self.profiles.clone(),
            };
            shared.board.store(board, Ordering::Relaxed);
            let (writer, waker) = (self.writer.clone(), self.waker.clone());
            FrameWorker::new(TableWorker::new(tracking, saving, shared, writer, waker))
        };
        task.worker.get_or_insert_with(make).clone()
    }
}

pub(super) fn start_tracking(
    mut tables: Query<(Entity, &Table, &SeenBy, &Setup, &mut VisionTask), Without<Subscription>>,
    inspected: Query<(), With<Inspected>>,
    workers: WorkerFactory,
    mut commands: Commands,
) {
    for (entity, table, &SeenBy(source), setup, mut task) in &mut tables {
        let subscriber = workers.start(&mut task, table, Some(setup));
        let tags = setup.profile().tags();
        if tags.iter().any(|(_, value)| !value.is_empty()) {
            // Before the source begins, since a short one may be over within this update.
            task.send(TableCommand::SetTags(None, tags));
        }
        let is_inspected = &task.shared.is_inspected;
        is_inspected.store(inspected.contains(entity), Ordering::Relaxed);
        let subscription = (Subscription(subscriber), SubscribedTo(source));
        commands.entity(entity).insert(subscription);
    }
}

pub(super) fn pass_board_numbers(tables: Query<(&Table, &VisionTask), Changed<Table>>) {
    for (table, task) in &tables {
        task.shared.board.store(table.board, Ordering::Relaxed);
    }
}

pub(super) fn show_views(
    mut tables: Query<(
        &VisionTask,
        &mut BoardCorners,
        &mut PieceMasks,
        &mut PiecesSeen,
    )>,
) {
    for (task, mut corners, mut masks, mut pieces) in &mut tables {
        let view = lock(&task.shared.view).clone();
        corners.set_if_neq(BoardCorners(view.grid));
        if !view.has_masks(&masks.0) {
            masks.0 = view.masks;
        }
        pieces.set_if_neq(PiecesSeen(view.standing));
    }
}

pub(super) fn take_updates(
    tables: Query<(Entity, &VisionTask, Has<OnlineClock>)>,
    mut commands: Commands,
) {
    for (table, task, has_online_clock) in &tables {
        if let Some(mut update) = lock(&task.shared.update).take() {
            update.clock.take_if(|_| has_online_clock);
            update.apply(table, &mut commands);
        }
    }
}
