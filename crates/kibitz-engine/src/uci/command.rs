//! Which program to start, and finding it.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Where packages put engines. Root's `PATH` and a desktop launcher's often lack these.
const ENGINE_FOLDERS: [&str; 5] = [
    "/usr/games",
    "/usr/local/games",
    "/usr/local/bin",
    "/opt/homebrew/bin",
    "/snap/bin",
];

/// An engine answers within milliseconds, but may have to wait for a busy processor.
const DEFAULT_PATIENCE: Duration = Duration::from_secs(5);

/// How to start a UCI engine.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngineCommand {
    /// A path, or a name to look for in `PATH` and in `/usr/games`.
    pub program: PathBuf,
    /// Its arguments.
    pub arguments: Vec<String>,
    /// UCI options by name, such as `Threads` and `Hash`.
    pub options: Vec<(String, String)>,
    /// How long an answer may be overdue before the engine counts as hung.
    pub patience: Duration,
    /// Whether it runs at low priority, as it does by default.
    pub yields: bool,
}

impl EngineCommand {
    /// A program with no arguments or options.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            arguments: Vec::new(),
            options: Vec::new(),
            patience: DEFAULT_PATIENCE,
            yields: true,
        }
    }

    /// Stockfish, if it is installed.
    pub fn stockfish() -> Option<Self> {
        Self::new("stockfish").locate().map(Self::new)
    }

    /// The program's file, if there is one.
    pub fn locate(&self) -> Option<PathBuf> {
        if let Ok(rest) = self.program.strip_prefix("~") {
            return Some(env::home_dir()?.join(rest)).filter(|path| path.is_file());
        }
        let is_bare = self.program.components().count() == 1;
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&path).chain(ENGINE_FOLDERS.map(PathBuf::from));
        let mut name = self.program.clone().into_os_string();
        name.push(env::consts::EXE_SUFFIX);
        folders
            .filter(|_| is_bare)
            .map(|folder| folder.join(&name))
            .chain([Path::new(".").join(&self.program)])
            .find(|path| path.is_file())
    }
}
