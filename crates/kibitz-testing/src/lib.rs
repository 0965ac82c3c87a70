//! What the tests of several crates share.
//!
//! It does not depend on the tracker or on Bevy, so that a test of one crate builds little else.
//! Helpers that need more are in the `support` folder of their own crate's tests.

#[cfg(feature = "footage")]
pub mod footage;
mod home;
pub mod pdf;
pub mod pgn;
#[cfg(feature = "footage")]
pub mod photos;
mod process;
pub mod server;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use home::Home;
pub use process::{Running, ffmpeg, kill};

const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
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
    Path::new(CHECKOUT).join("../shared").join(name)
}

/// Copies a game that version 1 saved into the folder `kept`, and returns its journal.
pub fn sample(home: &Home, name: &str) -> PathBuf {
    let samples = Path::new(CHECKOUT).join("tests/samples/games-1");
    let pictures = samples.join(format!("{name}.pictures"));
    for picture in home.files(pictures.to_str().unwrap(), ".jpg") {
        let file = picture.strip_prefix(&samples).unwrap().display();
        home.write(&format!("kept/{file}"), fs::read(&picture).unwrap());
    }
    let journal = fs::read(samples.join(format!("{name}.journal"))).unwrap();
    home.write(&format!("kept/{name}.journal"), journal)
}
