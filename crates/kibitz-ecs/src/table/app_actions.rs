//! What keys ask for besides the clock: printing, Lichess and the set-up.

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use bevy::prelude::*;

use super::{CommandRefused, SetUpRequested, Waker};
use crate::feed::lock;
use crate::settings::{KeyAction, Languages, Settings};
use kibitz_game::cause;
use kibitz_game::{Game, print_pdf};

pub const DEFAULT_BROWSER: &str = if cfg!(target_os = "macos") {
    "open"
} else if cfg!(windows) {
    "explorer"
} else {
    "xdg-open"
};

/// Each has its game as it was when the key was pressed.
#[derive(Clone)]
pub enum AppAction {
    SetUp,
    Print(Arc<Game>),
    Lichess(Arc<Game>),
    /// A key that is for the opponent.
    Key(KeyAction),
}

#[derive(Message)]
pub struct RunAppAction(pub Entity, pub AppAction);

/// The actions under way. Dropping it, as closing the app does, waits for the printer's.
#[derive(Resource, Default)]
pub(super) struct RunningActions {
    printing: Vec<JoinHandle<()>>,
    failures: Arc<Mutex<Vec<CommandRefused>>>,
}

impl Drop for RunningActions {
    fn drop(&mut self) {
        self.printing.drain(..).for_each(|job| drop(job.join()));
    }
}

pub(super) fn run_app_actions(
    mut requests: MessageReader<RunAppAction>,
    mut actions: ResMut<RunningActions>,
    (settings, languages, waker): (Res<Settings>, Res<Languages>, Res<Waker>),
    mut set_ups: MessageWriter<SetUpRequested>,
    mut refusals: MessageWriter<CommandRefused>,
) {
    for RunAppAction(table, action) in requests.read() {
        let (table, failures, waker) = (*table, actions.failures.clone(), waker.clone());
        let fail = move |reason: String| {
            tracing::warn!("{reason}");
            lock(&failures).push(CommandRefused { table, reason });
            waker.wake();
        };
        match action.clone() {
            AppAction::SetUp => drop(set_ups.write(SetUpRequested { table })),
            AppAction::Key(_) => {}
            AppAction::Print(game) => {
                let (paper, command) = (settings.paper, settings.print_command.clone());
                let language = languages.first.clone();
                let print = move || match print_pdf(&game.to_pdf_in(paper, &language), &command) {
                    Ok(()) => tracing::info!("the scoresheet has gone to the printer"),
                    Err(error) => fail(error.to_string()),
                };
                actions.printing.retain(|job| !job.is_finished());
                actions.printing.extend(in_background(print));
            }
            AppAction::Lichess(game) => {
                // The link is logged too, for a computer without a screen.
                let link = game.lichess_link().url;
                tracing::info!("the game on Lichess: {link}");
                open_link(&link, &settings.browser_command, fail);
            }
        }
    }
    refusals.write_batch(lock(&actions.failures).drain(..));
}

fn in_background(work: impl FnOnce() + Send + 'static) -> Option<JoinHandle<()>> {
    let thread = thread::Builder::new().name("action".to_owned()).spawn(work);
    let warn = |error: &_| tracing::warn!("a key did nothing ({error}); close other programs");
    thread.inspect_err(warn).ok()
}

/// Starts a browser.
pub fn open_link(link: &str, command: &[String], fail: impl Fn(String) + Send + 'static) {
    let program = command
        .first()
        .map_or(DEFAULT_BROWSER, |name| name)
        .to_owned();
    let browser = Command::new(&program)
        .args(command.iter().skip(1))
        .arg(link)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let fail = move |cause: String| {
        fail(format!(
            "no browser was opened (`{program}`: {cause}); set `browser_command` in the settings"
        ));
    };
    match browser {
        Err(error) => fail(cause(&error)),
        Ok(mut browser) => drop(in_background(move || match browser.wait() {
            Ok(status) if !status.success() => fail(status.to_string()),
            _ => {}
        })),
    }
}
