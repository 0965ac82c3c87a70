//! The round in the ECS.

mod commands;
mod warnings;

use std::mem;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use self::commands::apply_commands;
use self::warnings::warn_of_missed_games;
use super::arbiter::{Arbiter, BoardView};
use super::board_numbers::{self, NewNumbers, Numbered};
use super::error::RoundError;
use super::mailbox::MailboxRequest;
use super::summary::{self, AppliedTags, EarlierRounds};
use super::{HallStore, Mailbox, Pairings, Round, RoundCommand, RoundRefused, RoundStage};
use kibitz_ecs::feed::{PartCorners, PluginSet, SourceParts};
use kibitz_ecs::table::{AiredGame, GameState, OnAir, SeenBy, SetTags, Setup, Table, Waker};

/// How long a request waits for its result to come back from a tracker, which may have refused it.
const RESULT_TIMEOUT: Duration = Duration::from_secs(3);

/// Keeps the [`Round`] of the tables that have a camera, and applies [`RoundCommand`]s. With no such
/// table it does neither. Add it after [`KibitzPlugins`](kibitz_ecs::table::KibitzPlugins).
#[derive(Default)]
pub struct HallPlugin;

impl Plugin for HallPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Hall>()
            .init_resource::<Round>()
            .add_message::<RoundCommand>()
            .add_message::<RoundRefused>()
            .add_systems(
                Update,
                (
                    number_new_boards,
                    apply_commands,
                    publish_round,
                    warn_of_missed_games,
                    save_hall,
                )
                    .chain()
                    .run_if(any_with_component::<SeenBy>)
                    .in_set(PluginSet::Hall),
            );
    }
}

/// The round's state, with its file and its mailbox.
#[derive(Resource, Default)]
pub struct Hall {
    arbiter: Arbiter,
    labels: AppliedTags,
    earlier: EarlierRounds,
    store: Option<HallStore>,
    pub mailbox: Option<Mailbox>,
    /// What the command line asks for, until the first update.
    launch: Vec<RoundCommand>,
    /// The requests that have been applied, until the round shows it.
    answers: Vec<(MailboxRequest, Result<(), String>, Instant)>,
    /// Whether the operator has given numbers.
    is_numbered: bool,
    /// How many boards of shared cameras have been found, once the first update has counted.
    placed: Option<usize>,
    /// Whether the round has to be worked out and saved again.
    is_stale: bool,
}

impl Hall {
    /// Resumes the hall in a store. Pairings that were loaded before change nothing, so the same
    /// command line works for a restart.
    pub fn new(mut store: Option<HallStore>, pairings: Option<Pairings>, waits: bool) -> Self {
        let saved = store.as_mut().map(|store| &mut store.saved);
        let checksum =
            |pairings| crc32fast::hash(&serde_json::to_vec(pairings).unwrap_or_default());
        let given = pairings.as_ref().map(checksum);
        let mut hall = Self::default();
        let mut is_new = given.is_some();
        if let Some(saved) = saved {
            is_new &= saved.given != given || saved.round.stage == RoundStage::Free;
            saved.given = given.or(saved.given);
            (hall.arbiter, hall.is_numbered) = (saved.round.clone(), saved.is_numbered);
        }
        hall.store = store;
        let arbiter = &mut hall.arbiter;
        if let Some(pair) = pairings.filter(|_| is_new).map(RoundCommand::Pair) {
            match arbiter.apply(&pair, &[]) {
                Err(RoundError::OtherPairings(_)) => {
                    hall.launch.extend([RoundCommand::Close, pair])
                }
                Err(error) => tracing::warn!("{error}"),
                Ok(_) => {}
            }
            if !waits && (arbiter.stage == RoundStage::Waiting || !hall.launch.is_empty()) {
                hall.launch.push(RoundCommand::StartLate);
            }
        } else if waits && arbiter.stage == RoundStage::Free {
            hall.launch.push(RoundCommand::Next);
        } else if arbiter.stage != RoundStage::Free {
            tracing::info!("going on with round {}", arbiter.name);
        }
        hall
    }

    fn renumber(&mut self, numbers: NewNumbers, tables: &mut Numbered, states: &TableStates) {
        for (entity, number) in numbers {
            if let (Ok((_, mut table, ..)), Ok((state, _))) =
                (tables.get_mut(entity), states.get(entity))
                && table.board != number
            {
                table.board = number;
                self.arbiter.release(&state);
            }
        }
        self.is_stale = true;
    }
}

type TableStates<'w, 's> = Query<'w, 's, (Ref<'static, GameState>, &'static Setup)>;

/// The tables by their numbers, and what the arbiter sees of each.
fn boards<'a>(
    tables: impl Iterator<Item = (Entity, usize)>,
    states: &'a TableStates,
) -> (Vec<Entity>, Vec<BoardView<'a>>) {
    let mut tables: Vec<_> = tables.filter(|(_, number)| *number > 0).collect();
    tables.sort_by_key(|(_, number)| *number);
    let board = |(entity, number)| {
        let (state, setup) = states.get(entity).ok()?;
        let (state, tags) = (state.into_inner(), setup.profile().tags());
        Some((
            entity,
            BoardView {
                number,
                state,
                tags,
            },
        ))
    };
    tables.into_iter().filter_map(board).unzip()
}

fn number_new_boards(
    mut hall: ResMut<Hall>,
    mut tables: Numbered,
    states: TableStates,
    cameras: Query<(&SourceParts, Ref<PartCorners>)>,
) {
    if let (None, Some(HallStore { saved, .. })) = (hall.placed, &hall.store) {
        for (_, mut table, _, launched) in &mut tables {
            let saved = launched.and_then(|launched| saved.tables.get(launched.index));
            table.board = saved.map_or(table.board, |saved| saved.board);
        }
        hall.placed = Some(
            saved
                .tables
                .iter()
                .filter_map(|table| table.corners)
                .count(),
        );
    }
    let found = cameras
        .iter()
        .map(|(_, places)| places.0.iter().flatten().count())
        .sum();
    hall.is_stale |= cameras.iter().any(|(_, places)| places.is_changed());
    if found > hall.placed.unwrap_or(0) {
        hall.placed = Some(found);
        for (parts, places) in cameras.iter().filter(|(_, places)| places.is_changed()) {
            if !hall.is_numbered {
                let numbers = board_numbers::in_reading_order(&tables, parts, &places);
                hall.renumber(numbers, &mut tables, &states);
            }
        }
    }
}

fn publish_round(
    (mut hall, mut round): (ResMut<Hall>, ResMut<Round>),
    mut tables: Query<(Entity, &Table, Option<&mut OnAir>), With<SeenBy>>,
    states: TableStates,
    (mut tags, waker): (MessageWriter<SetTags>, Res<Waker>),
    mut commands: Commands,
) {
    let hall = &mut *hall;
    hall.is_stale |= states.iter().any(|(state, _)| state.is_changed());
    if !hall.is_stale {
        return;
    }
    let (entities, boards) = boards(tables.iter().map(|table| (table.0, table.1.board)), &states);
    hall.arbiter.follow(&boards);
    round.set_if_neq(Round {
        earlier: hall.earlier.of(&hall.arbiter),
        ..summary::round(&hall.arbiter, &boards, &entities)
    });
    hall.labels.keep_to(&boards);
    for (&table, board) in entities.iter().zip(&boards) {
        for (game, due) in hall.labels.due(&hall.arbiter, board) {
            tags.write(SetTags {
                table,
                game: Some(game),
                tags: due,
            });
            waker.wake();
        }
    }
    for (table, _, shown) in &mut tables {
        let own = round
            .games
            .iter()
            .filter(|pairing| pairing.table == Some(table));
        let aired = own
            .map(|pairing| AiredGame::new(&pairing.id, pairing.game.clone(), pairing.is_on_board));
        match (round.stage, shown) {
            (RoundStage::Free, None) => {}
            (RoundStage::Free, Some(_)) => drop(commands.entity(table).remove::<OnAir>()),
            (_, None) => drop(commands.entity(table).insert(OnAir(aired.collect()))),
            (_, Some(mut shown)) => drop(shown.set_if_neq(OnAir(aired.collect()))),
        }
    }
}

/// A request is answered once what it changed is on the disk.
fn save_hall(
    mut hall: ResMut<Hall>,
    round: Res<Round>,
    tables: Numbered,
    cameras: Query<(&SourceParts, Ref<PartCorners>)>,
    waker: Res<Waker>,
) {
    let hall = &mut *hall;
    if let (true, Some(store)) = (mem::take(&mut hall.is_stale), &mut hall.store) {
        let saved = &mut store.saved;
        (saved.round, saved.is_numbered) = (hall.arbiter.clone(), hall.is_numbered);
        for (_, table, seen_by, launched) in &tables {
            if let Some(saved) = launched.and_then(|launched| saved.tables.get_mut(launched.index))
            {
                saved.board = table.board;
                saved.corners = board_numbers::place_of(seen_by, &cameras).or(saved.corners);
            }
        }
        store.save(&round);
    }
    if !hall.answers.is_empty() {
        waker.wake();
    }
    let is_due = |(request, done, since): &mut (MailboxRequest, Result<(), String>, Instant)| {
        done.is_err() || shows(&round, request.command.as_ref()) || since.elapsed() > RESULT_TIMEOUT
    };
    for (request, done, _) in hall.answers.extract_if(.., is_due) {
        request.answer(&done.map(|()| round.clone()));
    }
}

/// Whether the round reflects an applied command yet. Only a result takes time, as it goes through
/// a tracker.
fn shows(round: &Round, command: Option<&RoundCommand>) -> bool {
    let (name, board, result) = match command {
        Some(RoundCommand::SetResult { board, result }) => (&round.name, *board, *result),
        Some(RoundCommand::CorrectResult {
            round,
            board,
            result,
        }) => (round, *board, *result),
        _ => return true,
    };
    let round = round
        .all_rounds()
        .find(|it| it.name == *name)
        .unwrap_or(round);
    let mut games = round.games.iter().filter(|pairing| pairing.board == board);
    games.all(|pairing| pairing.game.ending.map(|ending| ending.result) == result)
}
