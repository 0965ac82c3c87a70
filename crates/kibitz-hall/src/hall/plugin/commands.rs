//! Carrying out the operator's commands, from the command line, the window or the mailbox.

use std::mem;
use std::time::Instant;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Hall, TableStates, boards};
use crate::hall::arbiter::{Arbiter, BoardView, Effect};
use crate::hall::board_numbers::{self, Numbered};
use crate::hall::error::RoundError;
use crate::hall::store::journal;
use crate::hall::{Mailbox, RoundCommand, RoundRefused};
use kibitz_ecs::table::{ClockEvent, GameClock, GameCommand, GamesFolder, set_saved_result};
use kibitz_game::SavedGame;
use kibitz_tracker::tracking::{ClockInput, Correction};

#[derive(SystemParam)]
pub(super) struct EffectWriter<'w, 's> {
    corrections: MessageWriter<'w, GameCommand>,
    clocks: Query<'w, 's, &'static GameClock>,
    clock_events: MessageWriter<'w, ClockEvent>,
    folder: Option<Res<'w, GamesFolder>>,
}

impl EffectWriter<'_, '_> {
    /// Sends the clock events that follow from an applied command.
    fn operate_clocks(
        &mut self,
        command: &RoundCommand,
        arbiter: &Arbiter,
        tables: &[Entity],
        boards: &[BoardView],
    ) {
        let input = match *command {
            RoundCommand::Close => ClockInput::Stop,
            RoundCommand::Reopen => ClockInput::Resume,
            RoundCommand::Carry { board, to } => {
                let table = |number| Some(tables[boards.iter().position(|b| b.number == number)?]);
                if let Some((from, to)) = table(board).zip(table(to)) {
                    self.carry_times(from, to);
                }
                return;
            }
            _ => return,
        };
        for (&table, board) in tables.iter().zip(boards) {
            let game = board.in_progress();
            if game.is_some_and(|id| arbiter.holder(id).is_some()) {
                let input = input.clone();
                self.clock_events.write(ClockEvent { table, input });
            }
        }
    }

    /// Stops one table's clock, and gives its times to the game that goes on at another.
    fn carry_times(&mut self, from: Entity, to: Entity) {
        let clock = self.clocks.get(from).ok();
        let has_control = |clock: &&GameClock| clock.state().is_some_and(|s| s.control().is_some());
        let Some(reading) = clock.filter(has_control).and_then(GameClock::reading) else {
            return;
        };
        let times = reading.left.zip_color().into_iter();
        let times = times.map(|(side, left)| (to, ClockInput::SetTime(side, left)));
        for (table, input) in times.chain([(from, ClockInput::Stop)]) {
            self.clock_events.write(ClockEvent { table, input });
        }
    }

    fn apply_effect(
        &mut self,
        effect: Effect,
        arbiter: &mut Arbiter,
        tables: &[Entity],
        boards: &[BoardView],
    ) -> Result<(), RoundError> {
        let on_table = |(&table, board): (&Entity, &BoardView)| {
            let (game, correction) = match &effect {
                Effect::Correct(number, _) if *number != board.number => return None,
                Effect::Correct(_, correction) => (board.state.number(), correction.clone()),
                Effect::SetResult(id, result) => {
                    (board.state.number_of(id)?, Correction::SetResult(*result))
                }
            };
            Some(GameCommand {
                table,
                game,
                correction,
            })
        };
        let folder = self.folder.as_ref().and_then(|folder| folder.0.as_ref());
        match (
            tables.iter().zip(boards).find_map(on_table),
            &effect,
            folder,
        ) {
            (Some(command), ..) => drop(self.corrections.write(command)),
            // It was played before a restart.
            (None, Effect::SetResult(id, result), Some(folder)) => {
                let read = || SavedGame::read(&journal(folder, id));
                let saved = read()
                    .and_then(|saved| set_saved_result(&saved, *result))
                    .and_then(|()| read())?;
                arbiter.update_games(|other| (other == id).then_some(&saved.game));
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn apply_commands(
    mut hall: ResMut<Hall>,
    mut requests: MessageReader<RoundCommand>,
    (mut tables, states): (Numbered, TableStates),
    mut effects: EffectWriter,
    mut refusals: MessageWriter<RoundRefused>,
) {
    let mut apply = |hall: &mut Hall, command: &RoundCommand| {
        hall.is_stale = true;
        if let RoundCommand::Renumber { board, to } = *command {
            hall.renumber(
                board_numbers::exchanged(&tables, board, to)?,
                &mut tables,
                &states,
            );
            hall.is_numbered = true;
            return Ok(());
        }
        let (entities, boards) =
            boards(tables.iter().map(|table| (table.0, table.1.board)), &states);
        hall.arbiter.follow(&boards);
        let effect = hall.arbiter.apply(command, &boards)?;
        effects.operate_clocks(command, &hall.arbiter, &entities, &boards);
        effect.map_or(Ok(()), |effect| {
            effects.apply_effect(effect, &mut hall.arbiter, &entities, &boards)
        })
    };
    let launch = mem::take(&mut hall.launch);
    for command in launch.iter().chain(requests.read()) {
        if let Err(error) = apply(&mut hall, command) {
            let reason = error.to_string();
            refusals.write(RoundRefused { reason });
        }
    }
    for request in hall.mailbox.as_ref().map(Mailbox::take).unwrap_or_default() {
        let done = request
            .command
            .as_ref()
            .map_or(Ok(()), |command| apply(&mut hall, command))
            .map_err(|error| error.to_string());
        hall.answers.push((request, done, Instant::now()));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use bevy::ecs::system::RunSystemOnce;
    use shakmaty::{ByColor, Color};

    use super::*;
    use kibitz_ecs::table::{ClockState, GameState};

    #[test]
    fn a_carried_game_takes_its_times_along() {
        let mut world = World::new();
        world.init_resource::<Messages<GameCommand>>();
        world.init_resource::<Messages<ClockEvent>>();
        let (white, black) = (100.0, 200.0);
        let state = ClockState::showing("300".parse().ok(), ByColor { white, black }, None);
        let clock = GameClock::from_snapshot(Arc::new(state), 0.0, false);
        let (from, to) = (world.spawn(clock).id(), world.spawn_empty().id());
        let carry = move |mut effects: EffectWriter| {
            let state = GameState::default();
            let boards = [1, 2].map(|number| BoardView {
                number,
                state: &state,
                tags: Vec::new(),
            });
            let command = RoundCommand::Carry { board: 1, to: 2 };
            effects.operate_clocks(&command, &Arbiter::default(), &[from, to], &boards);
        };
        world.run_system_once(carry).unwrap();
        let mut events = world.resource_mut::<Messages<ClockEvent>>();
        let events = Vec::from_iter(events.drain().map(|event| (event.table, event.input)));
        assert_eq!(events.len(), 3);
        for expected in [
            (to, ClockInput::SetTime(Color::White, white)),
            (to, ClockInput::SetTime(Color::Black, black)),
            (from, ClockInput::Stop),
        ] {
            assert!(events.contains(&expected), "{events:?}");
        }
    }
}
