//! Running the real binary, as a new user with no screen.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use kibitz::game::{Game, PgnReader};
use serde_json::Value;
use tempfile::TempDir;

use super::footage::{VIDEO, ffmpeg};
use super::wait_until;

/// A scratch folder that is the working folder and the user's home.
pub struct Home(TempDir);

/// A process that is killed if the test ends before it does.
pub struct Running(pub Child);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the short game as `game.mp4`.
    pub fn with_video() -> Self {
        let home = Self::new();
        home.write("game.mp4", &*VIDEO);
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

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kibitz"));
        command
            .args(arguments)
            .current_dir(self.folder())
            .env_clear();
        command.envs(std::env::vars_os().filter(|(name, _)| name == "LD_LIBRARY_PATH"));
        // So that no test keeps the computer that runs it awake.
        let no_bus = format!("unix:path={}", self.path("no-bus").display());
        command.env("DBUS_SYSTEM_BUS_ADDRESS", no_bus);
        command.env("HOME", self.folder()).stdin(Stdio::null());
        command.stdout(fs::File::create(self.path("stdout")).unwrap());
        command.stderr(fs::File::create(self.path("stderr")).unwrap());
        command
    }

    pub fn start(&self, arguments: &[&str]) -> Running {
        Running::new(&mut self.command(arguments))
    }

    pub fn finish(&self, mut running: Running) -> Ran {
        wait_until("the program's end", 20, || running.has_ended());
        Ran {
            code: running.0.wait().unwrap().code().expect("it was killed"),
            stdout: self.read("stdout"),
            stderr: self.read("stderr"),
        }
    }

    pub fn kibitz(&self, arguments: &[&str]) -> Ran {
        self.finish(self.start(arguments))
    }
}

impl Running {
    pub fn new(command: &mut Command) -> Self {
        Self(
            command
                .spawn()
                .expect("scripts/test installs what tests run"),
        )
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }

    /// Sends a signal by its name, twice, as `timeout` does.
    pub fn signal(&self, name: &str) {
        kill(name, &format!("{0} {0}", self.0.id()));
    }
}

/// Sends a signal by its name to these processes.
pub fn kill(signal: &str, ids: &str) {
    let line = format!("kill -s {signal} {ids}");
    let status = Command::new("sh").args(["-c", &line]).status();
    assert!(status.unwrap().success());
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Ran {
    /// It exited with 0, and wrote just so many lines to stderr.
    #[track_caller]
    pub fn ended_well_saying(&self, lines: usize) {
        assert_eq!(
            (self.code, self.stderr.lines().count()),
            (0, lines),
            "{}",
            self.stderr
        );
    }
    /// It ended well and said nothing but its result, which is returned.
    #[track_caller]
    pub fn quietly(self) -> String {
        assert_eq!((self.code, &*self.stderr), (0, ""));
        self.stdout
    }

    /// It ended with this code, no result, and one line that holds these words and a way out.
    #[track_caller]
    pub fn refused(&self, code: i32, words: &str) {
        let said = &self.stderr;
        assert_eq!((self.code, &*self.stdout), (code, ""), "{said}");
        assert_eq!(said.lines().count(), 1, "{said}");
        assert!(said.contains(words) && said.contains("; "), "{said}");
    }
}

/// The first game of a PGN, read back.
pub fn first_game(pgn: &str) -> Game {
    let entry = PgnReader::new(pgn.as_bytes()).next().unwrap();
    entry.unwrap().game.unwrap()
}

/// The moves and the result of a PGN of one game, on one line and without the moves' times.
pub fn movetext(pgn: &str) -> String {
    let is_tag = |line: &str| line.starts_with('[') && !line.starts_with("[%");
    let lines = pgn.lines().filter(|l| !is_tag(l) && !l.is_empty());
    let mut text = lines.collect::<Vec<_>>().join(" ");
    while let Some(start) = text.find(" {[%") {
        let end = start + text[start..].find('}').unwrap() + 1;
        // Black's move has its number again after a comment.
        let next = text[end..].split(' ').nth(1).unwrap_or_default();
        let number = if next.ends_with("...") {
            next.len() + 1
        } else {
            0
        };
        text.replace_range(start..end + number, "");
    }
    text
}
