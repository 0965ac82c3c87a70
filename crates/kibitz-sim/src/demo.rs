//! The built-in demo: Morphy against the Duke of Brunswick and Count Isouard, Paris 1858.

use shakmaty::uci::UciMove;

use super::{Footage, Look, Script};
use kibitz_game::Start;

const OPERA_GAME: &str = "e2e4 e7e5 g1f3 d7d6 d2d4 c8g4 d4e5 g4f3 d1f3 d6e5 f1c4 g8f6 f3b3 d8e7 \
    b1c3 c7c6 c1g5 b7b5 c3b5 c6b5 c4b5 b8d7 e1c1 a8d8 d1d7 d8d7 h1d1 e7e6 b5d7 f6d7 b3b8 d7b8 d1d8";

fn script() -> Script {
    let mut script = Script::new(&Start::default());
    for (ply, uci) in OPERA_GAME.split_whitespace().enumerate() {
        script = match ply {
            7 => script.hover(1.2),
            14 => script.drift_light(6.0),
            _ => script,
        }
        .play(uci);
    }
    script.think(2.0)
}

/// A short game that ends in mate, from a raised view, at 15 frames a second.
pub fn demo() -> Footage {
    let look = Look {
        width: 960,
        height: 540,
        noise: 1.5,
        azimuth: 279.0,
        elevation: 50.0,
        fill: 0.9,
        ..Look::default()
    };
    Footage::new(&script(), &look).at_rate(15.0)
}

/// The moves that [`demo`] shows.
pub fn demo_moves() -> Vec<UciMove> {
    script().truth()[0].moves()
}
