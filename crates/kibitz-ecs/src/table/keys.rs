//! Sends keys to a table's worker. Only the window's keys wait for an update.

use std::mem;
use std::sync::{Arc, Weak};

use bevy::prelude::*;
use shakmaty::Role;

use super::worker::TableWorker;
use super::{CommandRefused, KeyPressed, Refusal, TableCommand, VisionTask};
use crate::feed::{FrameWorker, KeyDevice};
use crate::settings::{Key, KeyAction, Keys, Presses, Settings};

/// Where a table's keys come from besides the keyboard. Put it on the table before it starts.
#[derive(Component, Debug, Clone, Default)]
#[non_exhaustive]
pub struct ClockKeys {
    /// The clock of the table, or one for each player. With any, the keyboard presses no clock,
    /// since every clock in the room types on it too.
    pub devices: Vec<KeyDevice>,
    /// The keys of the table's first source, by its stamps.
    pub presses: Presses,
}

/// The piece that a key names.
pub fn promoted_piece(action: KeyAction) -> Option<Role> {
    match action {
        KeyAction::Queen => Some(Role::Queen),
        KeyAction::Rook => Some(Role::Rook),
        KeyAction::Bishop => Some(Role::Bishop),
        KeyAction::Knight => Some(Role::Knight),
        _ => None,
    }
}

/// Takes keys to a table from any thread, for as long as the table exists.
#[derive(Clone)]
pub struct Keypad {
    worker: Weak<FrameWorker<TableWorker>>,
    keys: Keys,
    presses_the_clock: bool,
}

impl Keypad {
    /// The computer's keyboard, for a table that is being tracked.
    pub fn keyboard(task: &VisionTask, own: Option<&ClockKeys>, keys: &Keys) -> Option<Self> {
        Some(Self {
            worker: Arc::downgrade(task.worker.as_ref()?),
            keys: keys.clone(),
            presses_the_clock: own.is_none_or(|own| own.devices.is_empty()),
        })
    }

    pub fn press(&self, key: &Key) {
        self.keys.action(key).into_iter().for_each(|a| self.send(a));
    }

    fn send(&self, action: KeyAction) {
        let is_clock_key = action == KeyAction::Press || promoted_piece(action).is_some();
        if let Some(worker) = self.worker.upgrade()
            && (self.presses_the_clock || !is_clock_key)
        {
            worker.send(TableCommand::Key(action));
        }
    }
}

pub(super) fn connect_keys(
    mut tables: Query<(&VisionTask, &mut ClockKeys), Added<ClockKeys>>,
    settings: Res<Settings>,
) {
    for (task, mut own) in &mut tables {
        let (Some(worker), Some(keypad)) =
            (&task.worker, Keypad::keyboard(task, None, &settings.keys))
        else {
            continue;
        };
        worker.send(TableCommand::Presses(mem::take(&mut own.presses)));
        for device in own.devices.clone() {
            let (table, keypad) = (Arc::downgrade(worker), keypad.clone());
            let is_wanted = move || table.strong_count() > 0;
            if let Err(error) = device.listen(is_wanted, move |key| keypad.press(key)) {
                tracing::warn!("a clock cannot be read ({error}); close other programs");
            }
        }
    }
}

pub(super) fn pass_keys(
    mut keys: MessageReader<KeyPressed>,
    tables: Query<(&VisionTask, Option<&ClockKeys>)>,
    clocks: Query<(Entity, &ClockKeys)>,
    settings: Res<Settings>,
    mut refusals: MessageWriter<CommandRefused>,
) {
    for &KeyPressed { table, action } in keys.read() {
        let is_other_clock =
            |(other, keys): (Entity, &ClockKeys)| other != table && !keys.devices.is_empty();
        if action.is_result() && clocks.iter().any(is_other_clock) {
            let reason = Refusal::OtherTablesClock.to_string();
            refusals.write(CommandRefused { table, reason });
        } else if let Ok((task, own)) = tables.get(table)
            && let Some(keypad) = Keypad::keyboard(task, own, &settings.keys)
        {
            keypad.send(action);
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;

    #[test]
    fn another_tables_clock_cannot_resign_a_game() {
        let mut world = World::new();
        world.init_resource::<Settings>();
        world.init_resource::<Messages<KeyPressed>>();
        world.init_resource::<Messages<CommandRefused>>();
        let keys = ClockKeys {
            devices: vec![KeyDevice::awaited("clock".as_ref())],
            ..default()
        };
        let (with_clock, without) = (world.spawn(keys).id(), world.spawn_empty().id());
        for table in [with_clock, without] {
            let action = KeyAction::WhiteResigns;
            world.write_message(KeyPressed { table, action });
        }
        world.run_system_once(pass_keys).unwrap();
        let mut refusals = world.resource_mut::<Messages<CommandRefused>>();
        assert!(refusals.drain().map(|refusal| refusal.table).eq([without]));
    }
}
