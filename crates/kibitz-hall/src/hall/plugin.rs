//! The round in the ECS.

mod obeying;
mod warnings;

use std::mem;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use self::obeying::obey_commands;
use self::warnings::warn_of_missed_games;
use super::airing::{self, Labels};
use super::arbiter::{Arbiter, Board};
use super::mailbox::Letter;
use super::numbering::{self, Numbered, Numbers};
use super::{Keeper, Mailbox, Pairings, Round, RoundCommand, RoundRefused, RoundStage};
use kibitz_ecs::feed::{PartCorners, SourceParts};
use kibitz_ecs::table::{
    AiredGame, GameState, KibitzSet, OnAir, SeenBy, SetTags, Setup, Table, Waker,
};

/// How long a letter waits for its result to come back from a tracker, which may have refused it.
const MAX_ANSWER: Duration = Duration::from_secs(3);

/// Keeps the [`Round`] of the tables that have a camera, and obeys [`RoundCommand`]s. With no such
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
                    obey_commands,
                    air_round,
                    warn_of_missed_games,
                    keep_hall,
                )
                    .chain()
                    .run_if(any_with_component::<SeenBy>)
                    .in_set(KibitzSet::Analyse),
            );
    }
}

/// The round's state, and its ways to the disk.
#[derive(Resource, Default)]
pub struct Hall {
    arbiter: Arbiter,
    labels: Labels,
    keeper: Option<Keeper>,
    pub mailbox: Option<Mailbox>,
    /// What the command line asks for, until the first update.
    launch: Vec<RoundCommand>,
    /// The letters that have been obeyed, until the round shows it.
    answers: Vec<(Letter, Result<(), String>, Instant)>,
    /// Whether the operator has given numbers.
    is_numbered: bool,
    /// How many boards of shared cameras have been found, once the first update has counted.
    placed: Option<usize>,
    /// Whether the round has to be worked out and saved again.
    is_stale: bool,
}

impl Hall {
    /// Goes on with what a keeper has kept. Pairings that it has had before change nothing, so the
    /// same command line serves for a restart.
    pub fn new(mut keeper: Option<Keeper>, pairings: Option<Pairings>, waits: bool) -> Self {
        let kept = keeper.as_mut().map(|keeper| &mut keeper.kept);
        let checksum =
            |pairings| crc32fast::hash(&serde_json::to_vec(pairings).unwrap_or_default());
        let given = pairings.as_ref().map(checksum);
        let mut hall = Self::default();
        let mut is_new = given.is_some();
        if let Some(kept) = kept {
            is_new &= kept.given != given || kept.round.stage == RoundStage::Free;
            kept.given = given.or(kept.given);
            (hall.arbiter, hall.is_numbered) = (kept.round.clone(), kept.is_numbered);
        }
        hall.keeper = keeper;
        let arbiter = &mut hall.arbiter;
        if let Some(pair) = pairings.filter(|_| is_new).map(RoundCommand::Pair) {
            if arbiter.obey(&pair, &[]).is_err() {
                hall.launch.extend([RoundCommand::Close, pair]);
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

    fn renumber(&mut self, numbers: Numbers, tables: &mut Numbered, states: &States) {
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

type States<'w, 's> = Query<'w, 's, (Ref<'static, GameState>, &'static Setup)>;

/// The tables by their numbers, and what the arbiter sees of each.
fn boards<'a>(
    tables: impl Iterator<Item = (Entity, usize)>,
    states: &'a States,
) -> (Vec<Entity>, Vec<Board<'a>>) {
    let mut tables: Vec<_> = tables.filter(|(_, number)| *number > 0).collect();
    tables.sort_by_key(|(_, number)| *number);
    let board = |(entity, number)| {
        let (state, setup) = states.get(entity).ok()?;
        let (state, tags) = (state.into_inner(), setup.profile().tags());
        Some((
            entity,
            Board {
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
    states: States,
    cameras: Query<(&SourceParts, Ref<PartCorners>)>,
) {
    if let (None, Some(Keeper { kept, .. })) = (hall.placed, &hall.keeper) {
        for (_, mut table, _, launched) in &mut tables {
            let kept = launched.and_then(|launched| kept.tables.get(launched.index));
            table.board = kept.map_or(table.board, |kept| kept.board);
        }
        hall.placed = Some(kept.tables.iter().filter_map(|table| table.corners).count());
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
                let numbers = numbering::in_reading_order(&tables, parts, &places);
                hall.renumber(numbers, &mut tables, &states);
            }
        }
    }
}

fn air_round(
    (mut hall, mut round): (ResMut<Hall>, ResMut<Round>),
    mut tables: Query<(Entity, &Table, Option<&mut OnAir>), With<SeenBy>>,
    states: States,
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
    round.set_if_neq(airing::round(&hall.arbiter, &boards, &entities));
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

/// A letter is answered once what it changed is on the disk.
fn keep_hall(
    mut hall: ResMut<Hall>,
    round: Res<Round>,
    tables: Numbered,
    cameras: Query<(&SourceParts, Ref<PartCorners>)>,
    waker: Res<Waker>,
) {
    let hall = &mut *hall;
    if let (true, Some(keeper)) = (mem::take(&mut hall.is_stale), &mut hall.keeper) {
        let kept = &mut keeper.kept;
        (kept.round, kept.is_numbered) = (hall.arbiter.clone(), hall.is_numbered);
        for (_, table, seen_by, launched) in &tables {
            if let Some(kept) = launched.and_then(|launched| kept.tables.get_mut(launched.index)) {
                kept.board = table.board;
                kept.corners = numbering::place_of(seen_by, &cameras).or(kept.corners);
            }
        }
        keeper.save(&round);
    }
    if !hall.answers.is_empty() {
        waker.wake();
    }
    let is_due = |(letter, done, since): &mut (Letter, Result<(), String>, Instant)| {
        done.is_err() || shows(&round, letter.command.as_ref()) || since.elapsed() > MAX_ANSWER
    };
    for (letter, done, _) in hall.answers.extract_if(.., is_due) {
        letter.answer(&done.map(|()| round.clone()));
    }
}

/// Whether the round shows a command that was obeyed. Only a result goes by way of a tracker.
fn shows(round: &Round, command: Option<&RoundCommand>) -> bool {
    let Some(&RoundCommand::SetResult { board, result }) = command else {
        return true;
    };
    let mut games = round.games.iter().filter(|pairing| pairing.board == board);
    games.all(|pairing| pairing.game.ending.map(|ending| ending.result) == result)
}
