//! Replaces a file atomically, so that it is complete even after a power cut.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use super::{JournalError, new_file};

/// How the name of a [`Replacement::of`] draft begins.
const DRAFT_PREFIX: &str = ".kibitz-draft-";

/// A hidden draft that takes a file's place once it is finished, and is removed if it is dropped.
pub struct Replacement {
    draft: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    /// For a file that others may write too. A link is followed, and an old file's permissions are
    /// kept. The draft has the file's extension, from which an encoder chooses its format. Stale
    /// drafts in the folder are removed.
    pub fn of(path: &Path) -> io::Result<Self> {
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        if target.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let mut ending = OsString::from(".");
        ending.push(path.extension().unwrap_or("draft".as_ref()));
        let folder = folder_of(&target);
        remove_stale_drafts(folder, |name| name.starts_with(DRAFT_PREFIX));
        let draft = Builder::new()
            .prefix(DRAFT_PREFIX)
            .suffix(&ending)
            .make_in(folder, create_draft)?;
        Ok(Self { draft, target })
    }

    /// For a file that has one writer. Its draft always has the same name, so stale ones do not
    /// pile up.
    fn of_own(path: &Path) -> io::Result<Self> {
        let (draft, target) = (draft_of(path), path.to_owned());
        // Usually there is none. If one cannot be removed, making the new one fails and says why.
        let _ = fs::remove_file(&draft);
        let draft = (Builder::new().prefix(draft.file_name().unwrap_or_default()))
            .rand_bytes(0)
            .make_in(folder_of(path), create_draft)?;
        Ok(Self { draft, target })
    }

    /// The draft, for a writer that takes a name.
    pub fn draft(&self) -> &NamedTempFile {
        &self.draft
    }

    /// Puts the new file in the place of the old one.
    pub fn finish(self) -> io::Result<()> {
        if let Ok(old) = fs::metadata(&self.target) {
            // Some disks have no permissions.
            let _ = self.draft.as_file().set_permissions(old.permissions());
        }
        self.commit(|draft, target| draft.persist(target))
    }

    /// Like [`Self::finish`], but fails if there is a file of that name.
    pub fn finish_as_new(self) -> io::Result<()> {
        self.commit(|draft, target| draft.persist_noclobber(target))
    }

    fn commit(
        self,
        rename: fn(NamedTempFile, &Path) -> Result<File, tempfile::PersistError>,
    ) -> io::Result<()> {
        self.draft.as_file().sync_data()?;
        rename(self.draft, &self.target)?;
        sync_name(&self.target);
        Ok(())
    }
}

// Writes straight to the file, so that errors do not name the draft.
impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.as_file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.as_file().flush()
    }
}

/// Replaces a file that nobody else writes.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), JournalError> {
    let written = Replacement::of_own(path).and_then(|mut file| {
        file.write_all(bytes)?;
        file.finish()
    });
    written.map_err(|error| JournalError::unwritable(path, &error))
}

/// The path of the draft that [`replace_file`] uses for a file.
pub(super) fn draft_of(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!(".{name}.draft"))
}

/// The name of the file that a draft of [`replace_file`] was to replace.
pub(super) fn target_of(draft: &str) -> Option<&str> {
    draft.strip_prefix('.')?.strip_suffix(".draft")
}

/// A draft is locked while it is written, which tells it from a stale one. On Windows a lock would
/// keep out the encoder that writes it, so there drafts are neither locked nor cleaned up.
fn create_draft(path: &Path) -> io::Result<File> {
    loop {
        let file = File::create_new(path)?;
        // Another process's clean-up may have removed it before it was locked.
        if !cfg!(unix) || file.lock().is_err() || path.exists() {
            return Ok(file);
        }
    }
}

/// Removes the files in a folder that have a draft's name, unless they are being written.
pub(super) fn remove_stale_drafts(folder: &Path, is_draft: impl Fn(&str) -> bool) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_str().is_some_and(&is_draft)) {
        if cfg!(unix)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
            && let Err(error) = fs::remove_file(entry.path())
        {
            tracing::debug!("{}: not removed ({error})", entry.path().display());
        }
    }
}

/// Renames a file that Kibitz did not write, or that was edited since, so that its name is free.
pub fn set_aside(path: &Path) -> Result<(), JournalError> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (_, kept) = new_file(folder_of(path), &name, "old")
        .and_then(|reserved| fs::rename(path, &reserved.1).map(|()| reserved))
        .map_err(|error| JournalError::unwritable(path, &error))?;
    tracing::warn!(
        "{}: it is not as Kibitz wrote it, so it is kept as {}",
        path.display(),
        kept.display()
    );
    Ok(())
}

/// Syncs the folder, where the system can, so that a new name survives a power cut.
pub(super) fn sync_name(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    folder.unwrap_or(Path::new("."))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_file_changes_only_at_the_finish_and_keeps_its_link_and_permissions() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let [file, link] = ["private.pgn", "link.pgn"].map(|name| folder.path().join(name));
        fs::write(draft_of(&file), "left by a kill")?;
        replace_file(&file, b"old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o600))?;
        symlink(&file, &link)?;
        let written = |text: &str| {
            let mut replacement = Replacement::of(&link).unwrap();
            replacement.write_all(text.as_bytes()).unwrap();
            replacement
        };
        drop(written("dropped"));
        assert!(written("second").finish_as_new().is_err());
        assert_eq!(fs::read_to_string(&file)?, "old");
        written("new").finish()?;
        assert_eq!(fs::read_to_string(&file)?, "new");
        assert_eq!(fs::metadata(&file)?.permissions().mode() & 0o777, 0o600);
        assert_eq!(fs::read_dir(folder.path())?.count(), 2);
        Ok(())
    }

    #[test]
    fn a_draft_left_by_a_kill_goes_and_one_that_is_being_written_stays() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let in_progress = Replacement::of(&folder.path().join("film.mp4"))?;
        let stale = folder.path().join(".kibitz-draft-AbC123.mp4");
        fs::write(&stale, "left by a kill")?;
        Replacement::of(&folder.path().join("sheet.pdf"))?.finish()?;
        assert!(!stale.exists());
        in_progress.finish()
    }
}
