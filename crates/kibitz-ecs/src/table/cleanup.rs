//! Deletes the temporary files that a killed program has left, and old games if the settings ask for that.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bevy::prelude::*;
use crossbeam_channel::{RecvTimeoutError, Sender};

use super::{GamesFolder, SeenBy};
use crate::settings::Settings;
use kibitz_game::{delete_older, remove_drafts};

const DAY: Duration = Duration::from_hours(24);

/// A thread that sweeps at once and then at intervals. Dropping it waits for a sweep under way.
#[derive(Resource)]
struct Cleaner(Option<(Sender<()>, JoinHandle<()>)>);

/// Only an app that tracks cleans up. One that is opened on an old game must not delete that game.
pub(super) fn plugin(app: &mut App) {
    let is_due = any_with_component::<SeenBy>.and_then(not(resource_exists::<Cleaner>));
    app.add_systems(Last, start_cleaner.run_if(is_due));
}

fn start_cleaner(folder: Res<GamesFolder>, settings: Res<Settings>, mut commands: Commands) {
    commands.insert_resource(match folder.0.clone() {
        Some(folder) => Cleaner::start(folder, settings.keeps_games_for(), DAY),
        None => Cleaner(None),
    });
}

impl Cleaner {
    fn start(folder: PathBuf, age: Option<Duration>, interval: Duration) -> Self {
        let (stop, stopped) = crossbeam_channel::bounded(0);
        let sweep = move || loop {
            remove_drafts(&folder);
            if let Some(count @ 1..) = age.map(|age| delete_older(&folder, age)) {
                tracing::info!("{}: old games deleted: {count}", folder.display());
            }
            if stopped.recv_timeout(interval) != Err(RecvTimeoutError::Timeout) {
                break;
            }
        };
        let thread = thread::Builder::new().name("cleanup".to_owned());
        let warn = |error: &_| tracing::warn!("old games stay ({error}); close other programs");
        Self(Some(stop).zip(thread.spawn(sweep).inspect_err(warn).ok()))
    }
}

impl Drop for Cleaner {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::{Journal, Saved};
    use kibitz_testing::wait_until;

    #[test]
    fn a_game_that_a_table_had_goes_at_a_later_sweep() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(format!("{name}.journal"));
        let save = |name| {
            let mut journal = Journal::make(&path(name), false).unwrap();
            journal.save(&Saved::default(), &[]).unwrap();
            journal
        };
        let await_deletion = |name| wait_until(name, 10, || !path(name).exists());
        let on_a_table = save("held");
        let interval = Duration::from_millis(10);
        let _cleaner = Cleaner::start(folder.path().to_owned(), Some(Duration::ZERO), interval);
        // When the second has gone, the sweep that took the first is over.
        for name in ["first", "second"] {
            drop(save(name));
            await_deletion(name);
        }
        assert!(path("held").exists());
        drop(on_a_table);
        await_deletion("held");
    }
}
