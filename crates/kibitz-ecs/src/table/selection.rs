//! Which of the tables the window shows.

use bevy::prelude::*;

use super::Table;

/// The table that the window shows: the last one named by [`SelectTable`] that is still there, or
/// else the one with the lowest number. A stand-in, whose number is 0, comes last.
#[derive(Resource, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SelectedTable(pub Option<Entity>);

/// Asks the window to show a table.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub struct SelectTable(pub Entity);

pub(super) fn select_table(
    mut requests: MessageReader<SelectTable>,
    tables: Query<(Entity, &Table)>,
    mut chosen: Local<Vec<Entity>>,
    mut selected: ResMut<SelectedTable>,
) {
    for &SelectTable(table) in requests.read() {
        chosen.retain(|&other| other != table);
        chosen.push(table);
    }
    chosen.retain(|&table| tables.contains(table));
    let order = |(_, table): &(Entity, &Table)| (table.board == 0, table.board);
    let first = || Some(tables.iter().min_by_key(order)?.0);
    selected.set_if_neq(SelectedTable(chosen.last().copied().or_else(first)));
}
