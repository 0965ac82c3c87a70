//! Writes positions from an engine's games to a CSV file, and resumes a file that is incomplete.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use shakmaty::EnPassantMode;
use shakmaty::fen::Fen;

use super::{TrainError, TrainingProgress, games, refuse_foreign};
use crate::{Book, EngineCommand, UciEngine};

const HEADER: &str = "game,fen,score\n";

/// Who labels, and how.
pub struct Labeller {
    pub command: EngineCommand,
    pub book: Option<Book>,
    /// How many engines run at once. The games do not depend on it.
    pub jobs: usize,
}

impl Labeller {
    /// Plays until a file in the folder holds enough games. Returns its path and the engine's name.
    pub(super) fn fill(
        &self,
        folder: &Path,
        (wanted, depth, seed): (u64, u32, u64),
        progress: &mut dyn FnMut(TrainingProgress),
    ) -> Result<(PathBuf, String), TrainError> {
        let name = UciEngine::start(&self.command)?.name().to_owned();
        let stem = name
            .to_lowercase()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let path = folder.join(format!("{stem}-depth{depth}-seed{seed}.csv"));
        refuse_foreign(&path, HEADER)?;
        let unwritable = |error| TrainError::unwritable(&path, &error);
        let (mut file, mut done) = open_for_resume(&path).map_err(unwritable)?;
        let next = AtomicU64::new(done);
        let (sender, played) = crossbeam_channel::bounded(self.jobs);
        let work = |sender: &crossbeam_channel::Sender<_>| {
            let mut engine = UciEngine::start(&self.command)?;
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for number in numbers.take_while(|number| *number < wanted) {
                let seed = fastrand::Rng::with_seed(seed).u64(..) ^ number;
                let game = games::play(&mut engine, self.book.as_ref(), depth, seed)?;
                if sender.send(Ok((number, game))).is_err() {
                    break;
                }
            }
            Ok::<_, TrainError>(())
        };
        thread::scope(|scope| {
            for sender in vec![sender; self.jobs] {
                scope.spawn(move || work(&sender).map_err(|error| drop(sender.send(Err(error)))));
            }
            let mut waiting = BTreeMap::new();
            for game in played {
                waiting.extend([game?]);
                while let Some(game) = waiting.remove(&done) {
                    done += 1;
                    let rows = game.iter().map(|(position, score)| {
                        let fen = Fen::from_position(position, EnPassantMode::Legal);
                        format!("{done},{fen},{score}\n")
                    });
                    file.write_all(rows.collect::<String>().as_bytes())
                        .map_err(unwritable)?;
                    progress(TrainingProgress::Labelled(done, wanted));
                }
            }
            Ok((path.clone(), name))
        })
    }
}

/// Opens the file for appending, and drops its last game, which may be incomplete. Returns the
/// number of games that remain.
fn open_for_resume(path: &Path) -> io::Result<(File, u64)> {
    let mut options = File::options();
    let mut file = options.read(true).append(true).create(true).open(path)?;
    let (mut reader, mut line) = (BufReader::new(&file), Vec::new());
    let (mut last, mut last_begins, mut place) = (0, 0, 0);
    while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        let number = line.split(|byte| *byte == b',').next().unwrap_or_default();
        if let Ok(number) = String::from_utf8_lossy(number).parse::<u64>()
            && number != last
        {
            (last, last_begins) = (number, place);
        }
        place += line.len() as u64;
        line.clear();
    }
    file.set_len(last_begins)?;
    if last_begins == 0 {
        file.write_all(HEADER.as_bytes())?;
    }
    Ok((file, last.saturating_sub(1)))
}
