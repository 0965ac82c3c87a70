//! `kibitz selfplay`.

use std::time::Duration;

use clap::{Args, value_parser};
use indicatif::ProgressBar;
use shakmaty::Position;

use super::built_in::{BookFlags, WeightsFlag};
use super::engine_flags::thinking_seconds;
use super::outcome::{Failure, Outcome};
use super::stopping::{flag_interruption, is_interrupted};
use super::terminal::{self, BARS};
use kibitz_ecs::settings::EngineSettings;
use kibitz_engine::BookPlayer;
use kibitz_engine::engine::Limits;
use kibitz_game::{Ending, Game, Start};

/// A game then takes a few seconds.
const DEFAULT_DEPTH: u32 = 8;

#[derive(Args)]
pub(super) struct SelfplayFlags {
    /// Search so many plies (8). At 1 it plays the move whose position scores best, and uses a book
    /// only if --book names one
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Think so long about each move
    #[arg(long, value_name = "SECONDS", value_parser = thinking_seconds)]
    seconds: Option<f32>,
    /// The position that the game starts from
    #[arg(long, value_name = "FEN")]
    fen: Option<Start>,
    /// Stop after so many plies
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Draw the same moves from the book each time
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    weights: WeightsFlag,
    #[command(flatten)]
    book: BookFlags,
}

pub(super) fn run(flags: &SelfplayFlags, settings: &EngineSettings) -> Result<Outcome, Failure> {
    let mut limits = Limits::default();
    limits.depth = flags
        .depth
        .or(flags.seconds.is_none().then_some(DEFAULT_DEPTH));
    limits.time = flags.seconds.map(Duration::from_secs_f32);
    let book = flags.book.open(settings)?;
    let book = book.filter(|_| flags.depth != Some(1) || flags.book.is_given());
    let seed = flags.seed.unwrap_or_else(|| fastrand::u64(..));
    let mut player = BookPlayer::new(flags.weights.engine(settings)?, book, seed);

    let mut game = Game::new(flags.fen.clone().unwrap_or_default());
    let date = jiff::Zoned::now().strftime("%Y.%m.%d").to_string();
    let names = [("White", "Kibitz"), ("Black", "Kibitz")];
    for (tag, value) in [("Event", "Self-play"), ("Date", &date)]
        .into_iter()
        .chain(names)
    {
        game.set_tag(tag, value);
    }
    let (bar, stop) = (BARS.add(ProgressBar::new_spinner()), flag_interruption());
    let mode = game.start.position().castles().mode();
    while game.ending.is_none()
        && flags.plies.is_none_or(|most| game.plies.len() < most)
        && let Some(step) = player.choose(&game.positions(), &limits, stop)
        && !is_interrupted()
    {
        game.play(step.to_uci(mode))?;
        bar.set_message(format!("move {}", game.position().fullmoves()));
    }
    bar.finish_and_clear();
    game.ending = Ending::by_the_laws(&game.positions());
    terminal::print(&game.to_pgn())?;
    Ok(Outcome::Done)
}
