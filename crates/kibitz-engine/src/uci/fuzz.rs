//! The fuzzer's target for what an engine writes.

use super::collector::InfoCollector;
use super::reply::{MAX_NAME, UciReply};
use crate::{Analysis, GameLine, Review, read_fen};
use kibitz_game::{self as game, Game, Start};

/// One search, of the position in the first line if that is a FEN. Only legal moves come of it.
pub fn replies(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let position = read_fen(text.lines().next().unwrap_or_default()).unwrap_or_default();
    let mut check = |analysis: &Analysis| {
        for line in &analysis.lines {
            let legal = GameLine::new(&position, line.moves.iter().copied()).end();
            assert!(legal > 0 && legal == line.moves.len());
        }
    };
    let mut collector = InfoCollector::new("engine".into(), 3);
    for line in text.lines() {
        match UciReply::read(line, &position) {
            UciReply::Name(name) | UciReply::Option(name) => {
                assert!(name.chars().count() <= MAX_NAME && !name.contains(char::is_control));
            }
            UciReply::Info(info) => collector.take(info, &mut check),
            UciReply::BestMove(chosen) => {
                let Ok(analysis) = collector.finish(chosen, false) else {
                    return false;
                };
                check(&analysis);
                let mut game = Game::new(Start::new(position.clone()));
                game.play(chosen.expect("an answer has a move"))
                    .expect("it is legal");
                Review::write_into(&mut game, &[analysis.clone(), analysis]);
                game::fuzz::check(&game);
                return true;
            }
            _ => {}
        }
    }
    false
}
