//! A game as the page and `/games.json` have it.

use serde_json::{Value, json};

use super::game::BroadcastGame;
use super::publicity::PublicRules;
use kibitz_engine::Score;
use kibitz_game::{Game, Start};

/// Increases only if a field changes its meaning.
pub(super) const VERSION: u32 = 1;

/// Describes a game that the rules have censored already.
pub(super) fn describe(listed: &BroadcastGame, board: usize, rules: PublicRules) -> Value {
    let game = &listed.game;
    let tag = |name: &str| game.tag(name).filter(|value| *value != "?");
    let player = |side: &str| {
        let rating = tag(&format!("{side}Elo")).and_then(|elo| elo.parse::<u16>().ok());
        json!({"name": tag(side), "rating": rating})
    };
    let part = |part: &Game| {
        let (fens, moves) = fens_and_moves(part);
        json!({"start": fens.first(), "moves": moves})
    };
    let (fens, moves) = fens_and_moves(game);
    let guesses = game.guessed_squares().unwrap_or_default().into_iter();
    json!({
        "id": listed.key,
        "board": board,
        "event": tag("Event"),
        "round": tag("Round"),
        "white": player("White"),
        "black": player("Black"),
        "start": fens.first(),
        "fen": fens.last(),
        "moves": moves,
        "earlier_parts": Vec::from_iter(game.earlier_parts.iter().map(part)),
        "guessed_squares": Vec::from_iter(guesses.map(|square| square.to_string())),
        "result": game.ending.map_or("*".to_owned(), |ending| ending.result.to_string()),
        "ending": game.ending.map(|ending| ending.to_string()),
        "is_lost": game.lost.is_some(),
        "is_online": listed.is_online,
        "fault": listed.fault,
        "is_paired": listed.round().is_some(),
        "is_announced": listed.is_announced,
        "is_earlier": listed.is_earlier,
        "clock": listed.clock,
        "analysis": rules.shows_scores(game).then(|| game.lichess_link().url),
    })
}

fn fens_and_moves(game: &Game) -> (Vec<String>, Vec<Value>) {
    let positions = game.positions().into_iter();
    let fens: Vec<String> = positions.map(|p| Start::new(p).to_string()).collect();
    let moves: Vec<Value> = game
        .plies
        .iter()
        .zip(game.sans())
        .zip(fens.iter().skip(1))
        .map(|((ply, san), fen)| {
            let mut described = json!({"uci": ply.uci, "san": san.to_string(), "fen": fen});
            if let Some(left) = ply.time.left {
                described["clock"] = ((left * 10.0).round() / 10.0).into();
            }
            if ply.doubt.is_some() {
                described["is_unsure"] = true.into();
            }
            if let Some(score) = Score::of_ply(ply) {
                described["score"] = score.to_string().into();
                described["centipawns"] = score.centipawns().into();
            }
            described
        })
        .collect();
    (fens, moves)
}
