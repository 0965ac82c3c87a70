//! Running a recording in the window.

use std::any::Any;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::*;

use super::outcome::{Failure, Outcome};
use super::recording::Recording;
use super::screen::ScreenFlags;
use super::shutdown::Shutdown;
use super::stopping::is_interrupted;
use kibitz_ecs::feed::lock;
use kibitz_ecs::table::{GameState, KibitzSet, SeenBy, Status, VisionTask};
use kibitz_shell::{DisplayServer, Kiosk, OutlivesRenderer, RendererStopped};

/// How often an exhibition tries a screen that does not answer.
const TRY_AGAIN: Duration = Duration::from_millis(500);

/// Whether the environment names a screen. Other systems than Linux always have one.
pub(super) fn has_screen() -> bool {
    !cfg!(target_os = "linux") || DisplayServer::named().is_some()
}

/// Fails without a screen. Here and below, `instead` is a command that needs none.
pub(super) fn require_screen(instead: &str) -> Result<(), Failure> {
    has_screen().then_some(()).ok_or_else(|| {
        Failure::new(format!(
            "there is no screen to open a window on; use `{instead}`, or set DISPLAY"
        ))
    })
}

/// Adds the plugins that connect to the screen and start the renderer.
pub(super) fn add_window(
    app: &mut App,
    plugins: impl PluginGroup,
    instead: &str,
) -> Result<(), Failure> {
    let is_unattended = app.world().contains_resource::<Kiosk>();
    let server = DisplayServer::named().filter(|_| is_unattended);
    let _connection = server.map(wait_for).transpose()?;
    let is_open = kibitz_shell::add_drawing_plugins(app, plugins);
    is_open.then_some(()).ok_or_else(|| {
        Failure::new(format!(
            "the window cannot be opened; `kibitz doctor` tells whether the screen or a Vulkan \
             driver is missing, or use `{instead}`"
        ))
    })
}

/// After a power cut, Kibitz may well be up before the screen is.
fn wait_for(server: DisplayServer) -> Result<Box<dyn Any>, Failure> {
    let mut has_warned = false;
    while !is_interrupted() {
        match server.connect() {
            Ok(connection) => return Ok(connection),
            Err(_) if std::mem::replace(&mut has_warned, true) => {}
            Err(cause) => tracing::warn!("the screen does not answer ({cause}); waiting for it"),
        }
        // Otherwise systemd would time the start out.
        #[cfg(unix)]
        let _ = sd_notify::notify(&[sd_notify::NotifyState::ExtendTimeoutUsec(60_000_000)]);
        std::thread::sleep(TRY_AGAIN);
    }
    Err(Failure {
        outcome: Outcome::Done,
        message: "stopped before the screen answered".to_owned(),
    })
}

/// Runs an app until it asks to end.
pub(super) fn run_window(mut app: App, instead: &str) -> Result<(), Failure> {
    app.run().is_success().then_some(()).ok_or_else(|| {
        Failure::new(format!(
            "the window failed; start it again, or use `{instead}`"
        ))
    })
}

/// Exits between games, so that systemd restarts an exhibition that cannot draw and no move is
/// lost.
fn end_between_games(tables: Query<&GameState, With<SeenBy>>, mut exit: MessageWriter<AppExit>) {
    let is_on = |state: &GameState| {
        !state.game.plies.is_empty()
            && state.game.ending.is_none()
            && state.status != Status::AwaitingPieces
    };
    if !tables.iter().any(is_on) {
        exit.write(AppExit::error());
    }
}

/// An app that is connected to its screen and has a renderer.
pub(super) struct Window(App);

impl Window {
    pub fn open(mut recording: Recording, screen: &ScreenFlags) -> Result<Self, Failure> {
        recording.broadcast = recording.broadcast.with_pictures();
        let typed = match &recording.cameras.inputs[..] {
            [only] => only.as_typed(),
            _ => None,
        };
        let mut app = recording.into_app();
        let world = app.world_mut();
        let source = world.query::<&SeenBy>().single(world).ok().map(|it| it.0);
        app.insert_resource(crate::ui::TypedSources(
            source.zip(typed).into_iter().collect(),
        ));
        app.insert_resource(OutlivesRenderer);
        if let Some(kiosk) = screen.kiosk() {
            app.insert_resource(kiosk);
            if std::env::var_os("NOTIFY_SOCKET").is_some() {
                let has_stopped = resource_exists::<RendererStopped>;
                app.add_systems(Last, end_between_games.run_if(has_stopped));
            }
        }
        Self::of(app)
    }

    /// For an app that has `KibitzPlugins`.
    pub fn of(mut app: App) -> Result<Self, Failure> {
        add_window(&mut app, crate::ui::WindowPlugins, "kibitz track")?;
        super::extension::extend(&mut app);
        Ok(Self(app))
    }

    /// Runs until the window is closed, or until Ctrl-C or SIGTERM.
    pub fn run(mut self) -> Result<Outcome, Failure> {
        let outcome = Arc::new(Mutex::new(Outcome::Done));
        let shared = outcome.clone();
        let follow = move |tables: Query<(&GameState, &VisionTask), With<SeenBy>>,
                           mut exit: MessageWriter<AppExit>| {
            *lock(&shared) = Outcome::of(tables.iter().map(|(state, _)| state));
            if is_interrupted() && tables.iter().all(|(_, task)| task.is_finished()) {
                exit.write(AppExit::Success);
            }
        };
        self.0.add_systems(Update, follow.after(KibitzSet::Record));
        let shutdown = Shutdown::of(self.0.world());
        let ran = run_window(self.0, "kibitz track");
        let ran = ran.and(shutdown.print_unsaved_games());
        shutdown.report(ran.map(|()| *lock(&outcome)))
    }
}
