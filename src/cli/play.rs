//! `kibitz play`: a game with an engine, in the window.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use shakmaty::Color;

use super::engine_flags::{EngineFlags, thinking_seconds};
use super::outcome::{Failure, Outcome};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::PlayEngine;
use kibitz_engine::Level;
use kibitz_game::Start;

#[derive(Args)]
pub(super) struct PlayFlags {
    /// Your side; with none, the engine plays itself
    #[arg(long, alias = "color", ignore_case = true, default_value = "white")]
    colour: SideFlag,
    /// The position that the game starts from
    #[arg(long, value_name = "FEN")]
    fen: Option<Start>,
    /// The engine's time for each move [default: 1]
    #[arg(long, value_name = "S", value_parser = thinking_seconds, allow_hyphen_values = true)]
    seconds: Option<f32>,
    /// The engine's strength, from 1 to 8
    #[arg(long, value_name = "1..8", default_value_t, allow_hyphen_values = true)]
    level: Level,
    /// Say the engine's moves aloud
    #[arg(long)]
    speak: bool,
    /// Save each game in this folder, in place of ~/.local/share/kibitz/games
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    opponent: EngineFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideFlag {
    White,
    Black,
    None,
}

pub(super) fn run(flags: &PlayFlags, mut settings: Settings) -> Result<Outcome, Failure> {
    settings.engine.play_seconds = flags.seconds.unwrap_or(settings.engine.play_seconds);
    let mut engine = settings.engine.built_in();
    flags.opponent.apply(&mut engine)?;
    let user = match flags.colour {
        SideFlag::White => Some(Color::White),
        SideFlag::Black => Some(Color::Black),
        SideFlag::None => None,
    };
    let mut request = PlayEngine::default();
    request.start = flags.fen.clone().unwrap_or_default();
    (request.user, request.engine) = (user, Some(engine));
    (request.level, settings.speak) = (flags.level, settings.speak || flags.speak);
    play(request, flags.out.as_deref(), settings)
}

#[cfg(feature = "display")]
fn play(request: PlayEngine, out: Option<&Path>, settings: Settings) -> Result<Outcome, Failure> {
    use super::recording::games_output;
    use super::stopping::close_on_interruption;
    use super::window::{Window, require_screen};

    require_screen("kibitz selfplay")?;
    let mut app = bevy::app::App::new();
    app.insert_resource(settings)
        .insert_resource(games_output(out)?)
        .add_plugins(kibitz_ecs::table::KibitzPlugins);
    app.world_mut().write_message(request);
    close_on_interruption(&mut app);
    Window::of(app)?.run()
}

#[cfg(not(feature = "display"))]
fn play(_: PlayEngine, _: Option<&Path>, _: Settings) -> Result<Outcome, Failure> {
    Err(Failure::no_window("kibitz selfplay"))
}
