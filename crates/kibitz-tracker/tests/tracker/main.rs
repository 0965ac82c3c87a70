//! The tracker's tests on simulated and real footage, with a module for each behaviour.

mod corrections;
mod mishaps;
mod orientation;
mod out_of_step;
mod pasted;
mod reading;
mod real_games;
mod video;
mod watching;

use std::path::{Path, PathBuf};

use kibitz_game::Start;
use kibitz_sim::Script;

/// Plays these moves from the usual start.
fn script(moves: &[&str]) -> Script {
    Script::new(&Start::default()).play(&moves.join(" "))
}

/// A file or a folder of the footage that lies beside the checkout.
fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../../shared")
        .join(name)
}
