//! How `kibitz round` reaches a running hall: request files in a folder among its saved games.
//!
//! Whoever may write there may change the games anyway, so it needs no port and no password. Unlike
//! a socket, a file also works on a FAT disk and under a long path.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::store::ROUNDS;
use super::{Round, RoundCommand};
use kibitz_ecs::feed::Waker;
use kibitz_game::replace_file;

const VERSION: u32 = 1;
/// How a mailbox's name begins, and the file in it that its hall keeps locked.
const PREFIX: &str = ".mailbox-";
const LOCK: &str = "lock";
const REQUEST: &str = "request";
const REPLY: &str = "reply";
/// Even a window without a GPU has drawn many frames by then.
const MAX_WAIT: Duration = Duration::from_secs(30);

#[derive(Serialize, Deserialize)]
struct RequestFile {
    version: u32,
    /// `None` only asks how the round stands.
    command: Option<RoundCommand>,
}

/// The round after a command, or why that was refused.
pub(crate) type Reply = Result<Round, String>;

/// A request, and where its reply goes.
pub struct MailboxRequest {
    pub command: Option<RoundCommand>,
    reply: PathBuf,
}

impl MailboxRequest {
    pub fn answer(&self, reply: &Reply) {
        post(&self.reply, reply).unwrap_or_else(|error| tracing::warn!("{error}"));
    }
}

fn post(path: &Path, content: &impl Serialize) -> Result<(), String> {
    let bytes = serde_json::to_vec(content).map_err(|error| error.to_string())?;
    replace_file(path, &bytes).map_err(|error| error.to_string())
}

/// A running hall's folder. Dropping it removes that.
pub struct Mailbox {
    requests: Receiver<MailboxRequest>,
    _watcher: RecommendedWatcher,
    _lock: File,
    _folder: TempDir,
}

impl Mailbox {
    pub fn open(games: &Path, waker: Waker) -> io::Result<Self> {
        let rounds = games.join(ROUNDS);
        fs::create_dir_all(&rounds)?;
        // A hall that was killed has left its own behind.
        for (folder, _) in mailboxes(games).filter(|(_, is_open)| !is_open) {
            let _ = fs::remove_dir_all(folder);
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(rounds)?;
        let (sender, requests) = crossbeam_channel::unbounded();
        let path = folder.path().to_owned();
        let watcher = watch(folder.path(), move || {
            for request in collect(&path) {
                let _ = sender.send(request);
                waker.wake();
            }
        })?;
        // The file gets its name only when it is locked, so that the mailbox never looks abandoned.
        let draft = folder.path().join("draft");
        let file = File::create(&draft)?;
        file.lock()?;
        fs::rename(draft, folder.path().join(LOCK))?;
        Ok(Self {
            requests,
            _watcher: watcher,
            _lock: file,
            _folder: folder,
        })
    }

    pub fn take(&self) -> Vec<MailboxRequest> {
        self.requests.try_iter().collect()
    }
}

/// Calls `on_change` after each change in a folder, until the watcher is dropped.
fn watch(folder: &Path, on_change: impl Fn() + Send + 'static) -> io::Result<RecommendedWatcher> {
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            on_change();
        }
    });
    let mut watcher = watcher.map_err(io::Error::other)?;
    watcher
        .watch(folder, RecursiveMode::NonRecursive)
        .map_err(io::Error::other)?;
    Ok(watcher)
}

fn collect(folder: &Path) -> Vec<MailboxRequest> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let request = |path: PathBuf| {
        path.extension().filter(|ending| *ending == REQUEST)?;
        let bytes = fs::read(&path).ok()?;
        // Its sender may have given up and taken it back.
        fs::remove_file(&path).ok()?;
        let mut request = MailboxRequest {
            command: None,
            reply: path.with_extension(REPLY),
        };
        match serde_json::from_slice::<RequestFile>(&bytes) {
            Ok(file) if file.version <= VERSION => request.command = file.command,
            _ => {
                request.answer(&Err(
                    "the running Kibitz does not know this command; use the same release"
                        .to_owned(),
                ));
                return None;
            }
        }
        Some(request)
    };
    files.map(|file| file.path()).filter_map(request).collect()
}

/// Each mailbox, and whether its hall is running.
fn mailboxes(games: &Path) -> impl Iterator<Item = (PathBuf, bool)> {
    let folders = fs::read_dir(games.join(ROUNDS))
        .into_iter()
        .flatten()
        .flatten();
    let is_one = |folder: &fs::DirEntry| folder.file_name().to_string_lossy().starts_with(PREFIX);
    folders.filter(is_one).filter_map(|folder| {
        let tried = File::open(folder.path().join(LOCK)).ok()?.try_lock_shared();
        Some((
            folder.path(),
            matches!(tried, Err(TryLockError::WouldBlock)),
        ))
    })
}

/// Gives a command to each hall that is saving its games in a folder, and waits for the replies.
pub fn ask_running_halls(games: &Path, command: Option<&RoundCommand>) -> Vec<Reply> {
    let request = RequestFile {
        version: VERSION,
        command: command.cloned(),
    };
    let ask = |folder: PathBuf| {
        let path = folder.join(format!("{:016x}.{REQUEST}", fastrand::u64(..)));
        let (sender, changes) = crossbeam_channel::unbounded();
        let _watcher = watch(&folder, move || _ = sender.send(())).map_err(|error| {
            format!("the reply cannot be waited for ({error}); close some programs, and try again")
        })?;
        post(&path, &request)?;
        let (deadline, reply) = (Instant::now() + MAX_WAIT, path.with_extension(REPLY));
        while folder.exists() && changes.recv_deadline(deadline).is_ok() {
            if let Ok(bytes) = fs::read(&reply) {
                let _ = fs::remove_file(&reply);
                return serde_json::from_slice(&bytes).map_err(|_| {
                    "the reply cannot be read; use the same release of Kibitz".to_owned()
                })?;
            }
        }
        let _ = fs::remove_file(path);
        Err("the running Kibitz does not answer; check that it is not stopped, and ask how the round stands".to_owned())
    };
    let open = mailboxes(games).filter(|(_, is_open)| *is_open);
    open.map(|(folder, _)| ask(folder)).collect()
}
