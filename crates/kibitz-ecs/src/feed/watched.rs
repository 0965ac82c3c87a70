//! Noticing that a file has been saved.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, thread};

use super::Waker;

/// A change counts once the file has stayed the same for this long, so a half-written one is not read.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Watches files for as long as it lives. It polls their dates, because `notify` cannot watch a
/// file whose folder does not exist yet, and most users have no folder for themes or stages at first.
pub struct FileWatch(Arc<AtomicBool>);

impl FileWatch {
    pub fn start(files: Vec<PathBuf>, waker: Waker) -> Self {
        let read_stamps = move || -> Vec<_> {
            let metadata = files.iter().map(|file| fs::metadata(file).ok());
            metadata
                .map(|metadata| metadata.map(|metadata| (metadata.modified().ok(), metadata.len())))
                .collect()
        };
        let saved = Arc::new(AtomicBool::new(false));
        let (flag, mut reported) = (Arc::downgrade(&saved), read_stamps());
        let watch = move || {
            let mut before = reported.clone();
            while let Some(flag) = flag.upgrade() {
                let now = read_stamps();
                if now == before && now != reported {
                    reported.clone_from(&now);
                    flag.store(true, Ordering::Relaxed);
                    waker.wake();
                }
                before = now;
                thread::sleep(POLL_INTERVAL);
            }
        };
        if let Err(error) = thread::Builder::new().name("files".to_owned()).spawn(watch) {
            tracing::warn!(
                "saved files will not be reloaded ({error}); start Kibitz again to see them"
            );
        }
        Self(saved)
    }

    /// Whether a file was saved, made or removed since the last call.
    pub fn was_saved(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}
