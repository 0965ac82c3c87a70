//! The one writer of a table's [`ReplayCursor`].

use bevy::prelude::*;

use crate::table::ReplayCursor;

/// Asks a table to show another position.
#[derive(Message)]
pub(super) struct MoveCursor {
    pub table: Entity,
    pub to: ReplayCursor,
}

pub(super) fn move_cursors(
    mut requests: MessageReader<MoveCursor>,
    mut cursors: Query<&mut ReplayCursor>,
) {
    for request in requests.read() {
        if let Ok(mut cursor) = cursors.get_mut(request.table) {
            cursor.set_if_neq(request.to);
        }
    }
}
