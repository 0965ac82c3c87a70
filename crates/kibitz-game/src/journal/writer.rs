//! Adding to a journal, and keeping the files beside it whole and current.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::pictures::remove_pictures;
use super::records::{Contents, line};
use super::{JournalError, JournalFault, PGN, PICTURES, PictureFile, SHEET, Saved, read_journal};
use crate::Game;
use crate::replacement::{draft_of, replace_file, set_aside, sync_name};

/// A journal that nobody else can write to for as long as this lives.
pub struct Journal {
    path: PathBuf,
    file: File,
    /// What the file says, and how long it is.
    document: Value,
    length: u64,
    /// The PGN and the sheet as they were last written, if they were.
    texts: [Option<String>; 2],
}

impl Journal {
    /// Takes a saved game. A torn last record is dropped and reported.
    pub fn open(path: &Path) -> Result<(Self, Saved), JournalError> {
        let (journal, contents) = Self::take(path, File::options().append(true))?;
        Ok((journal, contents.saved().map_err(|fault| fault.of(path))?))
    }

    /// Makes the journal of a new game, or takes back one that was ours before.
    pub fn make(path: &Path, was_ours: bool) -> Result<Self, JournalError> {
        let mut options = File::options();
        options.append(true).create(true).create_new(!was_ours);
        Ok(Self::take(path, &mut options)?.0)
    }

    fn take(path: &Path, options: &mut fs::OpenOptions) -> Result<(Self, Contents), JournalError> {
        let unwritable = |error| JournalError::unwritable(path, &error);
        let file = options.read(true).open(path).map_err(unwritable)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(JournalFault::InUse.of(path)),
            // Some network disks have no locks, and saving matters more.
            Ok(()) | Err(TryLockError::Error(_)) => {}
        }
        let contents = Contents::of(&file).map_err(|fault| fault.of(path))?;
        match &contents.fault {
            None => {}
            Some(JournalFault::Torn) => {
                file.set_len(contents.length).map_err(unwritable)?;
                tracing::warn!("{}", JournalFault::Torn.of(path));
            }
            Some(fault) => return Err(fault.clone().of(path)),
        }
        if contents.is_open_ended {
            (&file).write_all(b"\n").map_err(unwritable)?;
        }
        let journal = Self {
            path: path.to_owned(),
            file,
            document: contents.document.clone(),
            length: contents.length + u64::from(contents.is_open_ended),
            texts: contents
                .saved()
                .map(|saved| own_texts(path, &saved.game))
                .unwrap_or_default(),
        };
        Ok((journal, contents))
    }

    /// The journal's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether its path still leads to it. A folder may be moved, or a disk pulled out and put back.
    pub fn is_in_place(&self) -> bool {
        let lengths = [fs::metadata(&self.path), self.file.metadata()];
        lengths
            .iter()
            .all(|found| found.as_ref().is_ok_and(|found| found.len() == self.length))
    }

    /// Brings the disk up to date, the journal first. The next call tries again whatever fails.
    pub fn save(&mut self, saved: &Saved, pictures: &[PictureFile]) -> Result<(), JournalError> {
        self.append(saved)
            .map_err(|error| JournalError::unwritable(&self.path, &error))?;
        let texts = [(PGN, saved.game.to_pgn()), (SHEET, saved.game.to_text())];
        for ((ending, text), written) in texts.into_iter().zip(&mut self.texts) {
            if written.as_ref() != Some(&text) {
                let file = self.path.with_extension(ending);
                if file.exists()
                    && read_text(&file).is_none_or(|found| found != text && Some(found) != *written)
                {
                    set_aside(&file)?;
                }
                replace_file(&file, text.as_bytes())?;
                *written = Some(text);
            }
        }
        self.add_pictures(pictures)
    }

    fn append(&mut self, saved: &Saved) -> io::Result<()> {
        // Through text, so that each number is exactly what a reader will get.
        let document: Value = serde_json::from_slice(&serde_json::to_vec(saved)?)?;
        let Some(line) = line(&self.document, &document)? else {
            return Ok(());
        };
        if self.file.metadata()?.len() != self.length {
            self.file.set_len(self.length)?;
        }
        let written = self
            .file
            .write_all(line.as_bytes())
            .and_then(|()| self.file.sync_data());
        if written.is_err() {
            // Should this fail too, the next call tries again.
            let _ = self.file.set_len(self.length);
            return written;
        }
        if self.length == 0 {
            sync_name(&self.path);
        }
        (self.document, self.length) = (document, self.length + line.len() as u64);
        Ok(())
    }

    fn add_pictures(&self, pictures: &[PictureFile]) -> Result<(), JournalError> {
        let folder = self.path.with_extension(PICTURES);
        if !pictures.is_empty() && fs::create_dir(&folder).is_ok() {
            sync_name(&folder);
        }
        // A name holds its picture's checksum, so a file that is there is the right one.
        pictures
            .iter()
            .map(|(name, bytes)| (folder.join(name), bytes))
            .filter(|(file, _)| !file.exists())
            .try_for_each(|(file, bytes)| replace_file(&file, bytes))
    }

    /// Removes all of a game's files, its journal last, so that a game half removed is still listed.
    /// A PGN or a sheet that Kibitz did not write stays.
    pub fn delete(path: &Path) -> Result<(), JournalError> {
        let lock = File::open(path).map_err(|error| JournalError::unreadable(path, &error))?;
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(JournalFault::InUse.of(path));
        }
        let texts = [PGN, SHEET].map(|ending| path.with_extension(ending));
        let drafts = texts.each_ref().map(|text| draft_of(text));
        let own = read_journal(path).map(|(saved, _)| own_texts(path, &saved.game));
        let texts = texts.iter().zip(own.unwrap_or_default());
        let texts = texts.filter_map(|(file, own)| own.and(Some(file)));
        let pictures = path.with_extension(PICTURES);
        remove_pictures(&pictures).map_err(|error| JournalError::unwritable(&pictures, &error))?;
        for file in texts.chain(&drafts).chain([&path.to_owned()]) {
            let removed = fs::remove_file(file);
            if let Some(error) = removed
                .err()
                .filter(|e| e.kind() != io::ErrorKind::NotFound)
            {
                return Err(JournalError::unwritable(file, &error));
            }
        }
        Ok(())
    }
}

fn read_text(file: &Path) -> Option<String> {
    file.is_file().then(|| fs::read_to_string(file).ok())?
}

/// What the PGN and the sheet beside a journal hold, if they were written from its game. They may
/// be somebody's own files: the journal may have been renamed, or the PGN edited.
fn own_texts(journal: &Path, game: &Game) -> [Option<String>; 2] {
    let [pgn, sheet] = [PGN, SHEET].map(|ending| read_text(&journal.with_extension(ending)));
    let pgn = pgn.filter(|pgn| *pgn == game.to_pgn());
    // The sheet's layout is not the same in every release, so a sheet is ours if the PGN is.
    let sheet = sheet.filter(|sheet| pgn.is_some() || *sheet == game.to_text());
    [pgn, sheet]
}
