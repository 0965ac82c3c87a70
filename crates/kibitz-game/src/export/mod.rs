//! Exports of a game: scoresheets, a FEN and a link.

mod canvas;
mod fonts;
mod lichess;
mod pdf;
mod pictures;
mod printer;
pub mod sheet;
mod text;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

pub use lichess::LichessLink;
pub use pdf::{Paper, scoresheets_pdf};
pub use printer::{PrintError, print_pdf};

use super::{Game, Start};

/// The most bytes that one tag gives to a file's name. Four such parts fit in the usual 255.
const NAME_PART_BYTES: usize = 50;

impl Game {
    /// The position after the last move, as a FEN.
    pub fn to_fen(&self) -> String {
        Start::new(self.position()).to_string()
    }

    /// The game as it stood after so many plies.
    pub fn until(&self, plies: usize) -> Self {
        let mut game = self.clone();
        if plies < game.plies.len() {
            game.plies.truncate(plies);
            game.variations.retain(|variation| variation.after < plies);
            (game.ending, game.lost) = (None, None);
            game.flag_after = game.flag_after.filter(|after| *after <= plies);
            let outdated = ["Termination", "PlyCount", "CurrentPosition"];
            game.tags.retain(|(name, _)| !outdated.contains(&&**name));
        }
        game
    }

    /// A name for the game's files, from its date, round and players. It holds only letters,
    /// digits, `-` and `_`, whatever the tags hold.
    #[doc(hidden)]
    pub fn file_stem(&self) -> String {
        let part = |name| {
            let words = self.tag(name)?.split(|c: char| !c.is_alphanumeric());
            let part = words
                .filter(|w| !w.is_empty())
                .collect::<Vec<_>>()
                .join("-");
            let part = &part[..part.floor_char_boundary(NAME_PART_BYTES)];
            (!part.is_empty()).then(|| part.to_owned())
        };
        let parts: Vec<String> = (["Date", "Round", "White", "Black"].into_iter())
            .filter_map(part)
            .collect();
        if parts.is_empty() {
            "game".to_owned()
        } else {
            parts.join("_")
        }
    }
}

/// Makes a file in a folder, with a number after its stem if the name is taken.
pub fn new_file(folder: &Path, stem: &str, ending: &str) -> io::Result<(File, PathBuf)> {
    let (mut path, mut copies) = (folder.join(format!("{stem}.{ending}")), 1);
    loop {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => copies += 1,
            file => return Ok((file?, path)),
        }
        path = folder.join(format!("{stem}_{copies}.{ending}"));
    }
}
