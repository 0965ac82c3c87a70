//! Noticing that a file has been saved.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, thread};

use super::Waker;

/// Between two looks. A change counts once it has stood for this long, so a half-written file is not read.
const PAUSE: Duration = Duration::from_millis(250);

/// Watches files for as long as it lives. It looks at their dates, which also works for a file
/// that does not exist yet and for an editor that replaces it.
pub struct FileWatch(Arc<AtomicBool>);

impl FileWatch {
    pub fn start(files: Vec<PathBuf>, waker: Waker) -> Self {
        let look = move || -> Vec<_> {
            let facts = files.iter().map(|file| fs::metadata(file).ok());
            facts
                .map(|facts| facts.map(|facts| (facts.modified().ok(), facts.len())))
                .collect()
        };
        let saved = Arc::new(AtomicBool::new(false));
        let (flag, mut reported) = (Arc::downgrade(&saved), look());
        let watch = move || {
            let mut before = reported.clone();
            while let Some(flag) = flag.upgrade() {
                let now = look();
                if now == before && now != reported {
                    reported.clone_from(&now);
                    flag.store(true, Ordering::Relaxed);
                    waker.wake();
                }
                before = now;
                thread::sleep(PAUSE);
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
