//! Writing each game's journal and the files beside it, and retrying after a failure.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::OutputError;
use kibitz_game::{Game, JOURNAL, Journal, PictureCap, PictureFile, Saved};

/// Each journal that is held costs an open file. An older one is taken again if its game changes.
const MAX_HELD: usize = 100;

/// The bytes of pictures that wait for a disk that fails: some twenty games'. Moves always wait.
const MAX_WAITING_BYTES: usize = 64 << 20;

/// A game as it is to be saved.
pub(super) struct SaveRequest {
    pub id: String,
    pub saved: Saved,
    /// The pictures that no earlier request had.
    pub pictures: Vec<PictureFile>,
    /// Its journal, if the game was saved before this table had it.
    pub journal: Option<Journal>,
    /// Whether a journal with its id is an earlier one of the same game.
    pub may_exist: bool,
}

#[derive(Default)]
pub(super) struct SavedGames {
    /// Where new games go.
    pub folder: Option<PathBuf>,
    pub keeps_the_demo: bool,
    pub cap: Option<PictureCap>,
    /// In the order in which they last changed.
    games: Vec<GameFile>,
    /// Why some game is not wholly saved, which has been logged.
    pub fault: Option<String>,
}

struct GameFile {
    id: String,
    path: PathBuf,
    journal: Option<Journal>,
    /// Whether the file at `path` is this game's, if there is one.
    is_ours: bool,
    is_released: bool,
    /// What is yet to reach the disk.
    due: Option<Saved>,
    pictures: Vec<PictureFile>,
}

impl SavedGames {
    /// In a folder that is made when there is a game for it.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            ..Self::default()
        }
    }

    /// Tests the folder at once, so that the user who named it sees any error at the start.
    pub fn in_named_folder(folder: &Path) -> Result<Self, OutputError> {
        make(folder)
            .and_then(|()| tempfile::tempfile_in(folder))
            .map_err(|error| OutputError::new(folder, &error))?;
        Ok(Self {
            keeps_the_demo: true,
            ..Self::new(Some(folder.to_owned()))
        })
    }

    /// Queues a game. If the disk is behind, only its newest state is written.
    pub fn queue(&mut self, request: SaveRequest) {
        let index = self.games.iter().rposition(|file| file.id == request.id);
        let file = index.map(|index| self.games.remove(index)).or_else(|| {
            let name = format!("{}.{JOURNAL}", request.id);
            let inherited = request
                .journal
                .as_ref()
                .map(|journal| journal.path().into());
            Some(GameFile {
                is_ours: inherited.is_some() || request.may_exist,
                path: inherited.or_else(|| Some(self.folder.as_ref()?.join(name)))?,
                id: request.id,
                journal: None,
                is_released: false,
                due: None,
                pictures: Vec::new(),
            })
        });
        self.games.extend(file.map(|mut file| {
            file.journal = request.journal.or(file.journal);
            file.due = Some(request.saved);
            file.pictures.extend(request.pictures);
            file
        }));
    }

    /// Lets others take a game's journal. What is still due is written all the same.
    pub fn release(&mut self, id: &str) {
        if let Some(file) = self.games.iter_mut().rfind(|file| file.id == id) {
            file.is_released = true;
        }
        self.forget_released();
    }

    /// Removes the files of a part that another journal now holds. They stay if any save has failed.
    pub fn delete(&mut self, id: &str) {
        let index = self.games.iter().rposition(|file| file.id == id);
        if let Some(index) = index.filter(|_| self.fault.is_none()) {
            let GameFile { path, journal, .. } = self.games.remove(index);
            drop(journal);
            if let Err(error) = Journal::delete(&path) {
                tracing::warn!("a part that is now in its whole game cannot be removed: {error}");
            }
        }
    }

    /// The games of which something has yet to reach the disk.
    pub fn unsaved(&self) -> impl Iterator<Item = &Game> {
        let due = self.games.iter().filter_map(|file| file.due.as_ref());
        due.map(|saved| &saved.game)
    }

    fn forget_released(&mut self) {
        self.games
            .retain(|file| !file.is_released || file.due.is_some());
    }

    /// Writes all that is due, and says when that begins to fail and when it works again.
    pub fn save(&mut self) {
        let written = self.games.iter_mut().map(|file| file.write(&mut self.cap));
        let fault = written
            .filter_map(Result::err)
            .last()
            .map(|error| error.to_string());
        match (&self.fault, &fault) {
            (None, Some(fault)) => {
                tracing::warn!("{fault}. Tracking goes on, and saving is tried again")
            }
            (Some(_), None) => tracing::info!("the games are saved again, with no move missing"),
            _ => {}
        }
        self.fault = fault;
        self.forget_released();
        let mut waiting = 0;
        for (newer, file) in self.games.iter_mut().rev().enumerate() {
            waiting += file
                .pictures
                .iter()
                .map(|(_, jpeg)| jpeg.len())
                .sum::<usize>();
            if waiting > MAX_WAITING_BYTES {
                file.pictures = Vec::new();
            }
            file.journal.take_if(|_| newer >= MAX_HELD);
        }
    }
}

impl GameFile {
    fn write(&mut self, cap: &mut Option<PictureCap>) -> Result<(), Box<dyn Error>> {
        let Some(saved) = &self.due else {
            return Ok(());
        };
        let held = self.journal.take().filter(Journal::is_in_place);
        let journal = self.journal.insert(match held {
            Some(journal) => journal,
            None => {
                let folder = self.path.parent().unwrap_or(&self.path);
                make(folder).map_err(|error| OutputError::new(folder, &error))?;
                Journal::make(&self.path, self.is_ours)?
            }
        });
        self.is_ours = true;
        if cap
            .as_mut()
            .is_some_and(|cap| !cap.admit(&self.path, &self.pictures))
        {
            self.pictures.clear();
        }
        journal.save(saved, &self.pictures)?;
        (self.due, self.pictures) = (None, Vec::new());
        Ok(())
    }
}

fn make(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => io::ErrorKind::NotADirectory.into(),
        _ => error,
    })
}
