//! A file that cannot be written.

use std::io;
use std::path::{Path, PathBuf};

use kibitz_game::cause;

/// Why an output cannot be written: one line with its name, the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: {fault}", .path.display())]
pub struct OutputError {
    path: PathBuf,
    fault: OutputFault,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
enum OutputFault {
    #[error("cannot be written ({0}); check the folder, its permissions and its free space")]
    Unwritable(String),
    #[error("Kibitz did not write this file, and does not replace it; move it, or write elsewhere")]
    Foreign,
    #[error("another Kibitz is writing this file; stop that one, or write elsewhere")]
    InUse,
}

impl OutputError {
    #[doc(hidden)]
    pub fn new(path: &Path, error: &io::Error) -> Self {
        Self::of(path, OutputFault::Unwritable(cause(error)))
    }

    #[doc(hidden)]
    pub fn foreign(path: &Path) -> Self {
        Self::of(path, OutputFault::Foreign)
    }

    #[doc(hidden)]
    pub fn in_use(path: &Path) -> Self {
        Self::of(path, OutputFault::InUse)
    }

    fn of(path: &Path, fault: OutputFault) -> Self {
        let path = path.to_owned();
        Self { path, fault }
    }

    /// Whether the disk works, and the name is somebody else's.
    #[doc(hidden)]
    pub fn is_taken(&self) -> bool {
        matches!(self.fault, OutputFault::Foreign | OutputFault::InUse)
    }
}
