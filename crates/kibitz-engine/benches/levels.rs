//! Plays each level against the one below, and level 1 against random moves.
//!
//! usage: cargo bench --workspace --profile dev --bench levels -- [GAMES] [--stockfish]
//! Exits 1 unless each level scores more than half.

use std::process::ExitCode;
use std::time::Duration;

use fastrand::Rng;
use kibitz_engine::{Analyst, EngineChoice, EngineCommand, GameLine, Level, Limit};
use kibitz_game::Game;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Color, Position};

/// A tenth of the usual time, which makes the strongest level weaker and the match harder for it.
const MOVE_TIME: Duration = Duration::from_millis(100);
/// A longer game is a draw.
const MAX_PLIES: usize = 300;
/// Random plies at the start, so that no two games are alike.
const OPENING_PLIES: usize = 2;

fn random_move(game: &Game, rng: &mut Rng) -> Option<UciMove> {
    let chosen = rng.choice(game.position().legal_moves())?;
    Some(chosen.to_uci(CastlingMode::Standard))
}

/// The half points of the stronger player, who has `side`. No level means random moves.
fn play(levels: [Option<Level>; 2], side: Color, analysts: &mut [Analyst; 2], rng: &mut Rng) -> u8 {
    let mut game = Game::default();
    while game.ending.is_none() && game.plies.len() < MAX_PLIES {
        let player = usize::from(game.position().turn() == side);
        let chosen = match levels[player].filter(|_| game.plies.len() >= OPENING_PLIES) {
            Some(level) => {
                let line = GameLine::of(&game);
                let query = line.query(line.end(), Limit::time(MOVE_TIME));
                let analysis = level.choose(&mut analysts[player], query, &false.into(), rng);
                analysis.chosen
            }
            None => random_move(&game, rng),
        };
        let chosen = chosen.expect("a game that goes on has a move");
        game.play(chosen).expect("an engine's move is legal");
    }
    game.ending.map_or(1, |end| end.result.half_points(side))
}

fn main() -> ExitCode {
    let games = std::env::args().find_map(|word| word.parse().ok());
    let games: usize = games.unwrap_or(20);
    let mut choice = EngineChoice::default();
    if std::env::args().any(|word| word == "--stockfish") {
        choice.program = Some(EngineCommand::stockfish().expect("Stockfish is not installed"));
    }
    // Each side has its own hash table, or the weaker would see what the stronger has found.
    let mut analysts = [choice.clone(), choice].map(Analyst::new);
    let (mut rng, mut below, mut is_ordered) = (Rng::with_seed(1), None, true);
    for level in Level::all() {
        let mut counts = [0; 3];
        for side in Color::ALL.into_iter().cycle().take(games) {
            let points = play([below, Some(level)], side, &mut analysts, &mut rng);
            counts[usize::from(points)] += 1;
        }
        let [losses, draws, wins] = counts;
        let other = below.map_or("random moves".to_owned(), |it| format!("level {it}"));
        println!("level {level} against {other}: +{wins} ={draws} -{losses}");
        (below, is_ordered) = (Some(level), is_ordered && wins > losses);
    }
    ExitCode::from(u8::from(!is_ordered))
}
