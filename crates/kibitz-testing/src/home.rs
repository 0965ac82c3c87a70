//! A scratch folder, and the files that Kibitz writes there.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::ffmpeg;

/// A scratch folder that is the working folder and the user's home.
pub struct Home(TempDir);

impl Home {
    #[expect(clippy::new_without_default, reason = "it makes a folder")]
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the short game as `game.mp4`.
    #[cfg(feature = "footage")]
    pub fn with_video() -> Self {
        let home = Self::new();
        home.write("game.mp4", &*crate::footage::VIDEO);
        home
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// A file's text, or none if it is not there.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The files in a folder whose names end so, in order.
    pub fn files(&self, folder: &str, ending: &str) -> Vec<PathBuf> {
        let files = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut files: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
        files.retain(|file| file.to_string_lossy().ends_with(ending));
        files.sort();
        files
    }

    /// What the pictures of all games in a folder take on the disk.
    pub fn bytes_of_pictures(&self, folder: &str) -> u64 {
        let albums = self.files(folder, ".pictures").into_iter();
        let files = albums.flat_map(|album| fs::read_dir(album).into_iter().flatten().flatten());
        let lengths = files.filter_map(|file| Some(file.metadata().ok()?.len()));
        lengths.map(|length| length.next_multiple_of(4096)).sum()
    }

    /// The text of each PGN file in a folder.
    pub fn saved_pgns(&self, folder: &str) -> Vec<String> {
        let files = self.files(folder, ".pgn").into_iter();
        files
            .filter(|file| !file.ends_with("games.pgn"))
            .map(|file| fs::read_to_string(file).unwrap())
            .collect()
    }

    /// The whole lines of an events file.
    pub fn events(&self, name: &str) -> Vec<Value> {
        let text = self.read(name);
        let lines = text.split_inclusive('\n').filter(|l| l.ends_with('\n'));
        lines
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The moves that an events file announces.
    pub fn moves(&self, name: &str) -> Vec<String> {
        let moves = self
            .events(name)
            .into_iter()
            .filter(|e| e["event"] == "move");
        moves
            .map(|e| e["uci"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn ffmpeg(&self, arguments: &str) {
        assert!(ffmpeg(self.folder(), arguments).status().unwrap().success());
    }
}
