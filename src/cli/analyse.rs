//! `kibitz analyse`: each game's PGN with scores, marks and better lines.

use std::mem;
use std::sync::atomic::AtomicBool;

use clap::Args;
use shakmaty::Color;

use super::engine_flags::{EngineFlags, thinking_seconds};
use super::games::{GameFlags, Handled};
use super::outcome::{Failure, Outcome};
use super::progress::Progress;
use super::terminal;
use super::value_error::ValueError;
use kibitz_ecs::settings::Settings;
use kibitz_engine::{Analysis, Analyst, GameLine, Limit, Opening, Review};
use kibitz_game::Game;

#[derive(Args)]
pub(super) struct AnalyseFlags {
    #[command(flatten)]
    games: GameFlags,
    #[command(flatten)]
    engine: EngineFlags,
    /// Think for so long about each position [default: 0.3]
    #[arg(long, value_name = "S", value_parser = thinking_seconds, allow_hyphen_values = true)]
    seconds: Option<f32>,
    /// Search each position so many plies deep, however long that takes unless --seconds is given
    #[arg(long, value_name = "N", value_parser = depth, allow_hyphen_values = true)]
    depth: Option<u32>,
}

fn depth(text: &str) -> Result<u32, ValueError> {
    let plies = text.trim().parse().ok().filter(|n| (1..=99).contains(n));
    plies.ok_or(ValueError::Depth)
}

pub(super) fn run(flags: &AnalyseFlags, mut settings: Settings) -> Result<Outcome, Failure> {
    let engine = &mut settings.engine;
    flags.engine.apply(engine)?;
    engine.review_seconds = flags.seconds.unwrap_or(engine.review_seconds);
    let mut limit = match (flags.depth, flags.seconds) {
        (Some(_), None) => Limit::default(),
        _ => engine.review_limit(),
    };
    limit.depth = flags.depth;
    let mut choice = engine.choice();
    if let Some(program) = &mut choice.program {
        // There is no tracking to protect here, and the user waits.
        program.yields = false;
    }
    super::stopping::quit_on_interruption("the games that are printed are whole");
    let (mut analyst, mut gap) = (Analyst::new(choice), "");
    flags.games.each(|mut game, number| {
        let analyses = search(&mut analyst, &game, number, limit);
        let review = Review::write_into(&mut game, &analyses);
        name_opening(&mut game);
        for summary in Color::ALL.iter().filter_map(|side| review.summary(*side)) {
            terminal::say(&format!("game {number}: {summary}"));
        }
        let pgn = format!("{}{}", mem::replace(&mut gap, "\n"), game.to_pgn());
        Ok(if terminal::offer(&pgn)? {
            Handled::Done
        } else {
            Handled::Stop
        })
    })
}

/// Searches backwards from the game's end, so that the hash table already holds the later
/// positions.
fn search(analyst: &mut Analyst, game: &Game, number: usize, limit: Limit) -> Vec<Analysis> {
    let game_line = GameLine::of(game);
    if game_line.end() == 0 {
        return Vec::new();
    }
    let (never, mut progress) = (AtomicBool::new(false), Progress::new());
    let task = format!("game {number}");
    let analyse = |ply| {
        let analysis = analyst.search(&game_line.query(ply, limit), &never, &mut |_| {});
        for notice in analyst.take_notices() {
            tracing::warn!("{notice}");
        }
        progress.tell(&task, 1.0 - ply as f64 / game_line.keys.len() as f64);
        analysis
    };
    let mut analyses: Vec<Analysis> = (0..=game_line.end()).rev().map(analyse).collect();
    analyses.reverse();
    analyses
}

fn name_opening(game: &mut Game) {
    let is_named = |tag| game.tag(tag).is_some_and(|value| value != "?");
    if !(is_named("ECO") || is_named("Opening"))
        && let Some(opening) = Opening::of(&game.positions())
    {
        game.set_tag("ECO", opening.eco);
        game.set_tag("Opening", opening.name);
    }
}
