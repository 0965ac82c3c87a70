//! The fuzzer's way into each parser.
//!
//! A target takes any bytes, panics if what it reads breaks a promise, and says whether the parser
//! accepted them. None opens a socket or writes a file. Those that need a module's private parts
//! lie in that module's `fuzz.rs`.

use std::path::Path;

use kibitz_capture::Picture;
use kibitz_ecs::settings;
use kibitz_engine as analysis;
use kibitz_game::{self as game, Saved, load_picture};
use kibitz_hall::{broadcast, hall};
use kibitz_tracker::tracking::{Correction, Tracker};

/// Reads bytes, checks what it has read, and says whether there was anything.
pub type Target = fn(&[u8]) -> bool;

/// Each target under the name of its folder in `fuzz/seeds`.
pub const TARGETS: &[(&str, Target)] = &[
    ("addresses", broadcast::fuzz::addresses),
    ("book", analysis::fuzz::book),
    ("broker", broadcast::fuzz::broker),
    ("control", game::fuzz::control),
    ("evidence", evidence),
    ("fen", game::fuzz::fen),
    ("figure", kibitz_tangram::fuzz::figure),
    ("hall", settings::fuzz::hall),
    ("journal", game::fuzz::journal),
    ("lichess", kibitz_hall::lichess::fuzz::stream),
    ("pairings", hall::fuzz::pairings),
    ("pgn", game::fuzz::pgn),
    ("phone", kibitz_hall::phone::fuzz::phone),
    ("picture", picture),
    #[cfg(feature = "train")]
    ("positions", analysis::training::fuzz::positions),
    ("presses", settings::fuzz::presses),
    ("round", hall::fuzz::round),
    ("settings", settings::fuzz::settings),
    ("timeline", broadcast::fuzz::timeline),
    ("uci-commands", analysis::fuzz::commands),
    ("uci-replies", analysis::fuzz::replies),
    ("weights", analysis::fuzz::weights),
];

/// The game whose pictures [`evidence`] may name, from the root of a checkout.
const PICTURED: &str = "tests/samples/games-1/lost.journal";

/// A journal as the tracker takes it up: to be corrected, or to go on with.
fn evidence(bytes: &[u8]) -> bool {
    assert!(Path::new(PICTURED).exists(), "run this from the checkout");
    let Some(saved) = game::fuzz::saved(bytes) else {
        return false;
    };
    let load = |name: &str| load_picture(Path::new(PICTURED), name);
    let mut tracker = Tracker::reopened(&saved, &load).expect("a game opens without its evidence");
    let _ = tracker.correct(1, &Correction::TakeBack);
    let mut again = Saved {
        game: tracker.games()[0].clone(),
        ..saved
    };
    tracker.complete(1, &mut again);
    game::fuzz::check(&again.game);
    true
}

fn picture(bytes: &[u8]) -> bool {
    const MEGAPIXELS: u64 = 1;
    let pixels = Picture::decoded(bytes, MEGAPIXELS).map(|picture| picture.bgr().len() as u64 / 3);
    pixels
        .inspect(|pixels| assert!(*pixels <= MEGAPIXELS * 1_000_000))
        .is_ok()
}
