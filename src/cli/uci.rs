//! `kibitz uci`.

use std::io;

use clap::Args;

use super::built_in::{BookFlags, WeightsFlag};
use super::outcome::{Failure, Outcome};
use super::terminal;
use kibitz_ecs::settings::EngineSettings;
use kibitz_engine::BookPlayer;
use kibitz_engine::engine::protocol;

#[derive(Args)]
pub(super) struct UciFlags {
    #[command(flatten)]
    weights: WeightsFlag,
    #[command(flatten)]
    book: BookFlags,
}

pub(super) fn run(flags: &UciFlags, settings: &EngineSettings) -> Result<Outcome, Failure> {
    let (engine, book) = (flags.weights.engine(settings)?, flags.book.open(settings)?);
    let say = |line: &str| terminal::offer(&format!("{line}\n")).unwrap_or(false);
    let player = BookPlayer::new(engine, book, fastrand::u64(..));
    protocol::serve(player, io::stdin().lock(), &say);
    Ok(Outcome::Done)
}
