//! What the tests share: the real binary in a scratch folder, and footage to give it.

pub mod arbiter;
#[cfg(feature = "display")]
pub mod board;
pub mod broker;
pub mod browser;
pub mod engines;
pub mod footage;
pub mod hall;
pub mod lichess;
#[cfg(feature = "display")]
pub mod pictures;
pub mod program;
#[cfg(feature = "display")]
pub mod screen;
pub mod server;
pub mod stand;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Not a measure of speed: it only turns a hang into a failure.
const MAX_WAIT: Duration = Duration::from_secs(240);

/// Asks again and again, with this pause between, until the answer is yes.
pub fn wait_until(what: &str, pause_ms: u64, mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < MAX_WAIT, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(pause_ms));
    }
}

/// A file or a folder of the footage and data that lie beside the checkout.
pub fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared")
        .join(name)
}
