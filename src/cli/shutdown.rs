//! Closing an app, and saying what has not reached the disk or the public.

use bevy::prelude::*;

use super::outcome::{Failure, Outcome};
use super::send::SendCommand;
use super::terminal::say;
use kibitz_ecs::feed::lock;
use kibitz_ecs::table::SavingStatus;
use kibitz_hall::broadcast::{SharedUnsent, Unsent};

/// Closing an app is its last try at saving and sending. Make this before, and read it afterwards.
pub(super) struct Shutdown {
    saving: SavingStatus,
    remainder: SharedUnsent,
    command: SendCommand,
}

/// Closes an app that has printed its games. `outcome` stands unless an output is incomplete.
pub(super) fn close(app: App, outcome: Result<Outcome, Failure>) -> Result<Outcome, Failure> {
    let shutdown = Shutdown::of(app.world());
    drop(app);
    shutdown.report(outcome)
}

impl Shutdown {
    pub fn of(world: &World) -> Self {
        Self {
            saving: world.get_resource().cloned().unwrap_or_default(),
            remainder: world.get_resource().cloned().unwrap_or_default(),
            command: world.get_resource().cloned().unwrap_or_default(),
        }
    }

    /// Prints the games that would otherwise end with the process.
    #[cfg(feature = "display")]
    pub fn print_unsaved_games(&self) -> Result<(), Failure> {
        let unsaved = lock(&self.saving.0);
        let pgns: Vec<String> = unsaved.games.iter().map(|game| game.to_pgn()).collect();
        super::terminal::print(&pgns.join("\n"))
    }

    /// Prints each fault but the last, which is returned as the failure.
    pub fn report(self, mut outcome: Result<Outcome, Failure>) -> Result<Outcome, Failure> {
        let remainder = lock(&self.remainder.0);
        for held in &remainder.held {
            say(&format!("still held back by the delay: {held}"));
        }
        let way_out = self.way_to_send(&remainder);
        let mut faults = Vec::new();
        if remainder.is_undelivered {
            faults.push(format!(
                "the broadcast lacks the last moves; mend what the warnings name, and {way_out}"
            ));
        } else if !remainder.held.is_empty() {
            say(&format!("nothing is published before it is due; {way_out}"));
        }
        if let Some(fault) = &lock(&self.saving.0).fault {
            faults.push(format!(
                "not all was saved, so keep any games that were printed: {fault}"
            ));
        }
        for fault in faults {
            if let Err(earlier) = std::mem::replace(&mut outcome, Err(Failure::new(fault))) {
                say(&earlier.message);
            }
        }
        outcome
    }

    fn way_to_send(&self, remainder: &Unsent) -> String {
        let Some((file, scores)) = &remainder.kept else {
            return "run the command again, or upload the saved games later".to_owned();
        };
        match self.command.line(file, *scores) {
            Some(line) => format!("send the rest with: {line}"),
            None => "run the same command again to show the rest".to_owned(),
        }
    }
}
