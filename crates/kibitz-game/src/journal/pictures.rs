//! The pictures beside the journals, and keeping all those of a folder under a cap.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use super::{PICTURES, PictureFile};
use crate::replacement::target_of;

/// A file takes whole blocks of the disk, which are seldom larger than this many bytes.
const BLOCK_BYTES: u64 = 4096;

/// The folder is measured again after each twentieth of the cap is added. Two twentieths are left
/// free, so that a second Kibitz with the same folder does not exceed the cap.
const RECOUNTS_PER_CAP: u64 = 20;

/// The most bytes that the pictures of a folder's games may take. Those of the oldest games go first.
pub struct PictureCap {
    max_bytes: u64,
    /// What may be added before the folder is counted again.
    room: u64,
}

impl PictureCap {
    /// Allows this many bytes of pictures.
    pub fn new(max_bytes: u64) -> Self {
        Self { max_bytes, room: 0 }
    }

    /// Makes room for more pictures of a journal's game, and says whether they fit.
    pub fn admit(&mut self, journal: &Path, pictures: &[PictureFile]) -> bool {
        let needed = pictures.iter().map(|(_, jpeg)| on_disk(jpeg.len() as u64));
        let (needed, stride) = (needed.sum::<u64>(), self.max_bytes / RECOUNTS_PER_CAP);
        if needed > self.room {
            let taken = remove_oldest(
                journal,
                (self.max_bytes - 2 * stride).saturating_sub(needed),
            );
            self.room = self.max_bytes.saturating_sub(taken).min(stride.max(needed));
        }
        let left = self.room.checked_sub(needed);
        self.room = left.unwrap_or(self.room);
        left.is_some()
    }
}

fn on_disk(bytes: u64) -> u64 {
    bytes.next_multiple_of(BLOCK_BYTES)
}

/// Removes the pictures of the games beside a journal, oldest first, until all take no more than
/// `max_bytes`. Gives what they take then.
fn remove_oldest(journal: &Path, max_bytes: u64) -> u64 {
    let folder = |entry: DirEntry| {
        let path = Some(entry.path()).filter(|path| path.extension() == Some(PICTURES.as_ref()))?;
        Some((
            entry.metadata().ok()?.modified().ok()?,
            size_of_all(&path),
            path,
        ))
    };
    let entries = journal.parent().into_iter().flat_map(entries);
    let mut folders: Vec<_> = entries.filter_map(folder).collect();
    folders.sort();
    let mut taken = folders.iter().map(|(_, size, _)| size).sum();
    let own = journal.with_extension(PICTURES);
    for (_, size, folder) in folders
        .iter()
        .filter(|folder| folder.1 > 0 && folder.2 != own)
    {
        if taken > max_bytes && remove_pictures(folder).is_ok() {
            tracing::debug!("{}: removed to make room", folder.display());
            taken -= size;
        }
    }
    taken
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// Whether a name is a number and a checksum, as those of our pictures are.
pub(crate) fn is_picture_name(name: &str) -> bool {
    let parts = name
        .strip_suffix(".jpg")
        .and_then(|stem| stem.split_once('-'));
    parts.is_some_and(|(number, sum)| {
        number.parse::<usize>().is_ok() && sum.len() == 8 && u32::from_str_radix(sum, 16).is_ok()
    })
}

/// The files in a game's folder of pictures that we wrote, or began to write.
fn pictures_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_ours = |entry: &DirEntry| {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        is_picture_name(target_of(&name).unwrap_or(&name))
    };
    entries(folder).filter(is_ours).map(|entry| entry.path())
}

fn size_of_all(folder: &Path) -> u64 {
    let files = pictures_in(folder).filter_map(|file| fs::metadata(file).ok());
    files.map(|file| on_disk(file.len())).sum()
}

/// Removes a game's pictures, and their folder unless somebody has put other files there.
pub(super) fn remove_pictures(folder: &Path) -> io::Result<()> {
    pictures_in(folder).try_for_each(fs::remove_file)?;
    let _ = fs::remove_dir(folder);
    Ok(())
}
