//! Which number each table has.

use bevy::prelude::*;

use crate::hall::error::RoundError;
use kibitz_ecs::feed::{PartCorners, SourceParts};
use kibitz_ecs::table::{SeenBy, Table};
use kibitz_tracker::vision::{Corners, Grid, reading_order};

/// A table's place in the launch order, which identifies it after a restart.
#[derive(Component, Debug, Clone, Copy)]
pub struct Launched {
    pub index: usize,
    /// Whether it is numbered by its place in the picture, until the operator gives it a number.
    pub is_in_reading_order: bool,
}

/// The tables that are tracked here.
pub(super) type Numbered<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        &'static mut Table,
        &'static SeenBy,
        Option<&'static Launched>,
    ),
>;

/// Tables with the numbers that they are to have.
pub(super) type NewNumbers = Vec<(Entity, usize)>;

pub(super) fn exchanged(
    tables: &Numbered,
    board: usize,
    to: usize,
) -> Result<NewNumbers, RoundError> {
    let with = |number| {
        tables
            .iter()
            .find(|table| table.1.board == number)
            .map(|table| table.0)
    };
    match with(board) {
        None => Err(RoundError::UntrackedBoard(board)),
        Some(_) if to == 0 => Err(RoundError::BoardZero),
        Some(table) => Ok(with(to)
            .map(|other| (other, board))
            .into_iter()
            .chain([(table, to)])
            .collect()),
    }
}

/// Numbers one camera's tables: those whose boards are found come first, in reading order.
pub(super) fn in_reading_order(
    tables: &Numbered,
    parts: &SourceParts,
    places: &PartCorners,
) -> NewNumbers {
    let (mut found, mut grids, mut missing, mut numbers) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (entity, table, seen_by, launched) in tables {
        let part = parts.sources.iter().position(|source| *source == seen_by.0);
        let Some(part) = part.filter(|_| launched.is_some_and(|l| l.is_in_reading_order)) else {
            continue;
        };
        numbers.push(table.board);
        match places.0.get(part).copied().flatten() {
            Some(corners) => {
                found.push(entity);
                grids.push(Grid::from_corners(corners));
            }
            None => missing.push((part, entity)),
        }
    }
    numbers.sort_unstable();
    missing.sort_unstable();
    let ordered = reading_order(&grids).into_iter().map(|index| found[index]);
    ordered
        .chain(missing.into_iter().map(|(_, entity)| entity))
        .zip(numbers)
        .collect()
}

/// Where a table's board lies in the picture of a camera that it shares.
pub(super) fn place_of(
    seen_by: &SeenBy,
    cameras: &Query<(&SourceParts, Ref<PartCorners>)>,
) -> Option<Corners> {
    cameras.iter().find_map(|(parts, places)| {
        let part = parts
            .sources
            .iter()
            .position(|source| *source == seen_by.0)?;
        *places.0.get(part)?
    })
}
