//! Choosing the folder of `games.pgn`.
//!
//! Lichess's broadcaster uploads every PGN in and below the folder that it watches. So while anything
//! is held back from the public, no other PGN may lie there.

use std::fs;
use std::path::{Path, PathBuf};

use kibitz_ecs::table::OutputError;
use kibitz_game::ROUND_FILE;
use kibitz_hall::broadcast::Folder;

/// The folder among the saved games for a `games.pgn` that cannot lie beside them.
const SUBFOLDER: &str = "broadcast";

#[derive(Debug, thiserror::Error)]
pub(super) enum FolderError {
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(
        "{}: the games are saved in or below this folder, where Lichess's broadcaster would find \
         what is held back; give --folder a folder of its own",
        .0.display()
    )]
    HoldsSavedGames(PathBuf),
    #[error(
        "{}: Lichess's broadcaster would upload this file in place of games.pgn, which holds some \
         things back; move it, or give --folder a folder of its own",
        .0.display()
    )]
    HoldsOtherPgn(PathBuf),
}

pub(super) struct PublicFolder<'a> {
    /// Whether moves, games, scores or notes are kept from the public.
    pub holds_back: bool,
    /// Where this process saves its games, if it does.
    pub saved_games: Option<&'a Path>,
}

impl PublicFolder<'_> {
    /// Opens exactly this folder, or fails.
    pub fn open(&self, folder: &Path) -> Result<Folder, FolderError> {
        if self.holds_back {
            fs::create_dir_all(folder).map_err(|error| OutputError::new(folder, &error))?;
            if self
                .saved_games
                .is_some_and(|games| is_within(games, folder))
            {
                return Err(FolderError::HoldsSavedGames(folder.to_owned()));
            }
            if let Some(other) = other_pgn(folder, &folder.join(ROUND_FILE)) {
                return Err(FolderError::HoldsOtherPgn(other));
            }
        }
        Ok(Folder::open(folder)?)
    }

    /// Takes the folder of `--out`, or else the first subfolder that is free, and gives its path.
    pub fn open_default(&self, out: &Path) -> Result<(Folder, PathBuf), FolderError> {
        let mut number = 0;
        loop {
            let path = match number {
                0 => out.to_owned(),
                1 => out.join(SUBFOLDER),
                _ => out.join(format!("{SUBFOLDER}-{number}")),
            };
            match self.open(&path) {
                Err(FolderError::Output(error)) if !error.is_taken() && !path.is_file() => {
                    return Err(error.into());
                }
                Err(FolderError::HoldsSavedGames(_)) => {
                    // A `games.pgn` from an earlier run would lead the broadcaster to the saved
                    // games.
                    Folder::withdraw(&path).map_err(|error| OutputError::new(&path, &error))?;
                    number += 1;
                }
                Err(_) => number += 1,
                Ok(folder) => {
                    if path != out {
                        self.announce(&path, out);
                    }
                    return Ok((folder, path));
                }
            }
        }
    }

    fn announce(&self, chosen: &Path, out: &Path) {
        let [file, usual] = [chosen, out].map(|folder| folder.join(ROUND_FILE));
        let (file, usual) = (file.display(), usual.display());
        if self.holds_back {
            tracing::info!("the public's games are in {file}");
        } else {
            tracing::warn!(
                "{usual} is another's file and stays as it is; this broadcast is in {file}"
            );
        }
    }
}

/// Whether a path, which need not exist yet, is a folder or lies below it.
fn is_within(path: &Path, folder: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let real = path.ancestors().find_map(|part| part.canonicalize().ok());
    real.zip(folder.canonicalize().ok())
        .is_some_and(|(path, folder)| path.starts_with(folder))
}

/// A PGN file in or below a folder, other than our own.
fn other_pgn(folder: &Path, own: &Path) -> Option<PathBuf> {
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            return other_pgn(&path, own);
        }
        let is_pgn = path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("pgn"));
        (is_pgn && path != own).then_some(path)
    })
}
