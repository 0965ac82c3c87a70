//! `kibitz replay`: games in the window, with no camera.

use std::path::PathBuf;

use clap::Args;

use super::engine_flags::EngineFlags;
use super::games::game_number;
use super::outcome::{Failure, Outcome};
use kibitz_ecs::settings::Settings;

#[derive(Args)]
pub(super) struct ReplayFlags {
    /// A PGN or FEN file, a saved game's journal, a folder of games, a video, or - for standard input
    file: PathBuf,
    /// Begin with this game, counting from 1
    #[arg(long, value_name = "N", value_parser = game_number, default_value_t = 1)]
    game: usize,
    /// Save notes and tracked games in this folder, in place of ~/.local/share/kibitz/games
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play this RON script on the game, and again each time that it is saved
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineFlags,
}

#[cfg(feature = "display")]
pub(super) fn run(flags: &ReplayFlags, mut settings: Settings) -> Result<Outcome, Failure> {
    use bevy::prelude::App;

    use super::recording::games_output;
    use super::stopping::close_on_interruption;
    use super::window::{Window, require_screen};
    use crate::ui::{Document, DocumentLoader};
    use kibitz_board::{Script, ScriptPlayer};
    use kibitz_ecs::table::KibitzPlugins;

    flags.engine.apply(&mut settings.engine)?;
    let document = Document::of_path(&flags.file, flags.game)
        .map_err(|error| Failure::new(error.to_string()))?;
    flags.script.as_deref().map(Script::load).transpose()?;
    require_screen("kibitz render")?;
    let mut app = App::new();
    app.insert_resource(settings)
        .insert_resource(games_output(flags.out.as_deref())?)
        .insert_resource(DocumentLoader::with(document))
        .add_plugins(KibitzPlugins);
    if let Some(file) = &flags.script {
        app.world_mut()
            .get_resource_or_init::<ScriptPlayer>()
            .play_file(file);
    }
    close_on_interruption(&mut app);
    Window::of(app)?.run()
}

#[cfg(not(feature = "display"))]
pub(super) fn run(_: &ReplayFlags, _: Settings) -> Result<Outcome, Failure> {
    Err(Failure::no_window("kibitz export"))
}
