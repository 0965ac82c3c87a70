//! Between the ECS and the trackers' tasks.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::app_actions::RunAppAction;
use super::journal_writer::{JournalWriter, SavingStatus};
use super::task::Inbox;
use super::update::TableEvent;
use super::worker::TableCommand;
use super::{
    BoardCorners, CommandRefused, DoubtPictures, DoubtRaised, GameClock, GameCommand, GameEnded,
    GameRetired, GameState, GamesFolder, Inspected, LineRevised, MovePlayed, Outputs, PieceMasks,
    PiecesSeen, PlayedOnScreen, SeenBy, Setup, Table, VisionTask, Waker,
};
use crate::feed::{Subscription, lock};
use crate::settings::Settings;
use kibitz_game::Game;
use kibitz_tracker::tracking::TrackerEvent;

pub(super) fn start_journal_writer(world: &mut World) -> Result {
    let mut outputs = world.remove_resource::<Outputs>().unwrap_or_default();
    outputs.cap_pictures(world.resource::<Settings>().pictures_megabytes);
    let waker = world.get_resource_or_init::<Waker>().clone();
    let status = world.resource::<SavingStatus>().clone();
    let writer = JournalWriter::start(outputs, status, waker)?;
    world.insert_resource(GamesFolder(writer.options.folder.clone()));
    world.insert_resource(writer);
    Ok(())
}

/// What it takes to make a table's inbox.
#[derive(SystemParam)]
pub(super) struct Inboxes<'w> {
    settings: Res<'w, Settings>,
    writer: Res<'w, JournalWriter>,
    waker: Res<'w, Waker>,
}

impl Inboxes<'_> {
    /// A table's inbox, which is made when it is first needed.
    pub fn of(&self, table: &Table, task: &mut VisionTask) -> Arc<Inbox> {
        let make = || {
            let options = task.options.take();
            let options = options.unwrap_or_else(|| self.settings.tracker_options());
            let mut writer = self.writer.clone();
            writer.options.board = table.board;
            writer.options.keeps_pictures = self.settings.keep_pictures;
            writer.options.resumes_within = self.settings.resumes_within();
            writer.options.recent_games = self.settings.recent_games;
            writer.options.keeps_for = self.settings.keeps_games_for();
            Inbox::new(table.board, options, writer, self.waker.clone())
        };
        task.inbox.get_or_insert_with(make).clone()
    }
}

pub(super) fn start_tracking(
    mut tables: Query<(Entity, &Table, &SeenBy, &mut VisionTask), Without<Subscription>>,
    setups: Query<(&Setup, Has<Inspected>)>,
    inboxes: Inboxes,
    mut commands: Commands,
) {
    for (entity, table, &SeenBy(source), mut task) in &mut tables {
        let Ok((setup, is_inspected)) = setups.get(entity) else {
            continue;
        };
        task.options
            .get_or_insert_with(|| setup.tracker_options(&inboxes.settings));
        let subscriber = inboxes.of(table, &mut task);
        let tags = setup.profile().tags();
        if tags.iter().any(|(_, value)| !value.is_empty()) {
            // Before the source begins, since a short one may be over within this update.
            subscriber.order(TableCommand::SetTags(None, tags));
        }
        subscriber
            .is_inspected
            .store(is_inspected, Ordering::Relaxed);
        commands
            .entity(entity)
            .insert(Subscription { source, subscriber });
    }
}

pub(super) fn pass_commands(
    mut commands: MessageReader<GameCommand>,
    tasks: Query<&VisionTask>,
    on_screen: Query<(), With<PlayedOnScreen>>,
    remote: Query<(), With<super::Remote>>,
    mut refusals: MessageWriter<CommandRefused>,
) {
    for command in commands.read().filter(|c| !remote.contains(c.table)) {
        let table = command.table;
        if let Ok(VisionTask {
            inbox: Some(inbox), ..
        }) = tasks.get(table)
        {
            inbox.order(TableCommand::Correct(
                command.game,
                command.correction.clone(),
            ));
        } else if !on_screen.contains(table) {
            refusals.write(CommandRefused::without_camera(table));
        }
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
        let Some(inbox) = &task.inbox else { continue };
        let view = lock(&inbox.view).clone();
        corners.set_if_neq(BoardCorners(view.grid));
        if !view.has_masks(&masks.0) {
            masks.0 = view.masks;
        }
        pieces.set_if_neq(PiecesSeen(view.standing));
    }
}

#[derive(SystemParam)]
pub(super) struct Announcer<'w> {
    moves: MessageWriter<'w, MovePlayed>,
    revisions: MessageWriter<'w, LineRevised>,
    doubts: MessageWriter<'w, DoubtRaised>,
    endings: MessageWriter<'w, GameEnded>,
    refusals: MessageWriter<'w, CommandRefused>,
    actions: MessageWriter<'w, RunAppAction>,
    retirements: MessageWriter<'w, GameRetired>,
}

impl Announcer<'_> {
    pub fn retire(&mut self, table: Entity, game: Arc<Game>) {
        self.retirements.write(GameRetired { table, game });
    }

    pub fn announce(&mut self, table: Entity, notice: TableEvent) {
        let TableEvent { game, at, .. } = notice;
        match notice.event {
            TrackerEvent::Moved { ply, uci, .. } => {
                self.moves.write(MovePlayed {
                    table,
                    game,
                    ply,
                    uci,
                    at,
                });
            }
            TrackerEvent::Revised { ply, .. } => {
                self.revisions.write(LineRevised { table, game, ply });
            }
            TrackerEvent::Doubted { ply, doubt, .. } => {
                self.doubts.write(DoubtRaised {
                    table,
                    game,
                    ply,
                    doubt,
                });
            }
            TrackerEvent::Ended { ending, lost, .. } => {
                self.endings.write(GameEnded {
                    table,
                    game,
                    ending,
                    lost,
                });
            }
        }
    }
}

pub(super) fn show_records(
    mut tables: Query<(Entity, &mut VisionTask, &mut GameState, &mut DoubtPictures)>,
    mut clocks: Query<&mut GameClock>,
    mut announcer: Announcer,
) {
    for (table, mut task, mut state, mut pictures) in &mut tables {
        let Some(inbox) = &task.inbox else { continue };
        let record = mem::take(&mut *lock(&inbox.outbox));
        if let Some((new_state, new_pictures)) = record.state {
            state.set_if_neq(new_state);
            if !(pictures.0.is_empty() && new_pictures.0.is_empty()) {
                *pictures = new_pictures;
            }
            task.detected = task.detected.max(record.detected);
        }
        if record.finished > 0 {
            task.finished += record.finished;
        }
        for game in record.retired {
            announcer.retire(table, game);
        }
        if let (Some(new), Ok(mut clock)) = (record.clock, clocks.get_mut(table)) {
            clock.set_if_neq(new);
        }
        let actions = record.actions.into_iter();
        announcer
            .actions
            .write_batch(actions.map(|action| RunAppAction(table, action)));
        for notice in record.notices {
            announcer.announce(table, notice);
        }
        for reason in record.refusals {
            announcer.refusals.write(CommandRefused { table, reason });
        }
    }
}
