//! Running the real binary, as a new user with no screen.

use std::fs;
use std::process::{Command, Stdio};

use kibitz_testing::{Home, Running, wait_until};

/// Runs `kibitz` in a home folder. Its output goes to the files `stdout` and `stderr` there.
pub trait Program {
    fn command(&self, arguments: &[&str]) -> Command;
    fn start(&self, arguments: &[&str]) -> Running;
    fn finish(&self, running: Running) -> Ran;
    fn kibitz(&self, arguments: &[&str]) -> Ran;
}

impl Program for Home {
    fn command(&self, arguments: &[&str]) -> Command {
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

    fn start(&self, arguments: &[&str]) -> Running {
        Running::new(&mut self.command(arguments))
    }

    fn finish(&self, mut running: Running) -> Ran {
        wait_until("the program's end", 20, || running.has_ended());
        Ran {
            code: running.0.wait().unwrap().code().expect("it was killed"),
            stdout: self.read("stdout"),
            stderr: self.read("stderr"),
        }
    }

    fn kibitz(&self, arguments: &[&str]) -> Ran {
        self.finish(self.start(arguments))
    }
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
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
