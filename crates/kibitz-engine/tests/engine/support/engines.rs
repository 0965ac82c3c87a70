//! Stand-ins for a UCI engine, which note what they hear and misbehave as told.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use kibitz_engine::EngineCommand;

use kibitz_testing::{Home, wait_until};

/// Passes the search on to nobody, and takes no notice of its input closing.
pub const HANG: &str = "trap '' HUP INT TERM; sleep 600 & echo $! >> pids; wait";

/// Writes an engine that runs the shell's commands `on_go` for each search, in the home folder.
pub fn stand_in(home: &Home, on_go: &str) -> EngineCommand {
    let script = format!(
        "#!/bin/sh\nPATH=/usr/bin:/bin\ncd '{}'\necho $$ >> pids\n\
         while read -r line; do\n\
           echo \"$line\" >> heard\n\
           case $line in\n\
             uci) printf 'id name Stand-in\\r\\noption name MultiPV type spin\\n';\n\
                  printf 'option name Skill Level type spin\\nuciok\\n';;\n\
             isready) echo readyok;;\n\
             go*) {on_go};;\n\
           esac\n\
         done\n",
        home.folder().display()
    );
    let path = home.write("engine", script);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    // A file that another test's child still holds open cannot be run, but it can be read.
    let mut command = EngineCommand::new("/bin/sh");
    command.arguments = vec![path.display().to_string()];
    command.patience = Duration::from_secs(if on_go == HANG { 5 } else { 30 });
    command
}

pub fn stockfish() -> EngineCommand {
    let mut command = EngineCommand::stockfish().expect("scripts/test installs Stockfish");
    command.patience = Duration::from_secs(60);
    command
}

/// The fields of `/proc/PID/stat` from the state on, for each process of the stand-in that lives.
pub fn living(home: &Home) -> Vec<Vec<String>> {
    let fields = |pid: &str| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        let fields = stat.rsplit_once(") ")?.1.split(' ').map(str::to_owned);
        Some(fields.collect::<Vec<_>>()).filter(|fields| fields[0] != "Z")
    };
    home.read("pids").lines().filter_map(fields).collect()
}

pub fn wait_for_their_end(home: &Home) {
    assert_ne!(home.read("pids"), "", "no engine was started");
    wait_until("the end of every engine", 20, || living(home).is_empty());
}
