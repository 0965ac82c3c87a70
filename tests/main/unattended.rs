//! Waiting for what is late, and what systemd is told.

use std::io::Write;
use std::os::unix::net::UnixDatagram;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::support::program::Program;
use kibitz_testing::footage::{OPENING, OPENING_IN_PGN};
use kibitz_testing::pgn::movetext;
use kibitz_testing::server::{reserve_port, serve};
use kibitz_testing::{Home, Running, wait_until};

const WATCHDOG: Duration = Duration::from_secs(1);

/// Stands in for systemd, and notes all that it is told.
struct Supervisor(Arc<Mutex<Vec<String>>>);

impl Supervisor {
    fn start(home: &Home, command: &mut Command) -> (Self, Running) {
        let socket = UnixDatagram::bind(home.path("notify")).unwrap();
        let heard = Arc::new(Mutex::new(Vec::new()));
        let shared = heard.clone();
        std::thread::spawn(move || {
            let mut bytes = [0; 256];
            while let Ok(length) = socket.recv(&mut bytes) {
                let word = String::from_utf8_lossy(&bytes[..length]);
                shared.lock().unwrap().push(word.trim().to_owned());
            }
        });
        command.env("NOTIFY_SOCKET", home.path("notify"));
        command.env("WATCHDOG_USEC", WATCHDOG.as_micros().to_string());
        (Self(heard), Running::new(command))
    }

    fn count(&self, word: &str) -> usize {
        self.0
            .lock()
            .unwrap()
            .iter()
            .filter(|heard| *heard == word)
            .count()
    }

    fn await_pings(&self, more: usize) {
        let before = self.count("WATCHDOG=1");
        wait_until("pings", 20, || self.count("WATCHDOG=1") >= before + more);
        assert_eq!(self.count("READY=1"), 1);
    }

    fn await_silence(&self) {
        wait_until("silence", 0, || {
            let before = self.count("WATCHDOG=1");
            std::thread::sleep(2 * WATCHDOG);
            self.count("WATCHDOG=1") == before
        });
    }
}

fn late_stream() -> (u16, String) {
    let port = reserve_port();
    (port, format!("http://127.0.0.1:{port}/live"))
}

#[test]
fn a_recorder_waits_for_its_stream_and_its_clock_and_tells_systemd_throughout() {
    let (home, (port, address)) = (Home::with_video(), late_stream());
    home.write(".config/kibitz/config.ron", "(stream_wait_seconds: 0)");
    let words = [
        "track",
        "--wait",
        &address,
        "--events",
        "e",
        "--clock-device",
        "clock",
    ];
    let (systemd, kibitz) = Supervisor::start(&home, &mut home.command(&words));
    systemd.await_pings(5);
    home.write("clock", "");
    let _server = serve(&home, "game.mp4", port);
    wait_until("the drop", 20, || {
        home.read("stderr").contains("have stopped")
    });
    systemd.await_pings(5);
    kibitz.signal("TERM");
    let ran = home.finish(kibitz);
    assert_eq!((ran.code, &*movetext(&ran.stdout)), (0, OPENING_IN_PGN));
    assert_eq!(home.moves("e"), OPENING);
    assert_eq!(
        ran.stderr.matches("tried again").count(),
        1,
        "{}",
        ran.stderr
    );
    assert!(ran.stderr.contains("the clock is back"), "{}", ran.stderr);
    wait_until("the last word", 10, || systemd.count("STOPPING=1") == 1);
}

#[test]
fn a_camera_that_never_comes_is_waited_for_only_on_request() {
    for words in [&["track"][..], &["tangram", "--print"]] {
        let home = Home::new();
        let run = |more: &[&str]| home.command(&[words, more].concat());
        let ran = |more: &[&str]| home.finish(Running::new(&mut run(more)));
        ran(&["/dev/video250"]).refused(1, "no such camera");
        ran(&["--wait", "gmae.mp4"]).refused(1, "no such file");
        ran(&["--wait", "rtps://127.0.0.1/live"]).refused(1, "not supported");
        let (systemd, kibitz) = Supervisor::start(&home, &mut run(&["--wait", "/dev/video250"]));
        systemd.await_pings(3);
        kibitz.signal("TERM");
        let ran = home.finish(kibitz);
        ran.ended_well_saying(1);
    }
}

#[test]
fn the_pings_stop_when_a_tracker_hangs() {
    let (home, (port, address)) = (Home::with_video(), late_stream());
    // The tracker looks for a game to go on with, and this one's disk never answers.
    std::fs::create_dir(home.path("kept")).unwrap();
    let made = Command::new("mkfifo")
        .arg(home.path("kept/stuck.journal"))
        .status();
    assert!(made.unwrap().success());
    let mut command = home.command(&["track", "--wait", &address, "--out", "kept"]);
    let (systemd, mut kibitz) = Supervisor::start(&home, &mut command);
    systemd.await_pings(2);
    let _server = serve(&home, "game.mp4", port);
    wait_until("the complaint", 20, || {
        home.read("stderr").contains("no longer read")
    });
    systemd.await_silence();
    assert!(!kibitz.has_ended());
}

#[test]
fn the_pings_stop_when_the_apps_loop_hangs() {
    let (home, (port, address)) = (Home::with_video(), late_stream());
    // The loop will hang as it prints into a pipe that is full.
    let (_unread, pipe) = std::io::pipe().unwrap();
    let mut filler = pipe.try_clone().unwrap();
    std::thread::spawn(move || while filler.write_all(b"x").is_ok() {});
    let mut command = home.command(&["tangram", "--print", "--wait", &address]);
    let (systemd, mut kibitz) = Supervisor::start(&home, command.stdout(pipe));
    systemd.await_pings(3);
    let _server = serve(&home, "game.mp4", port);
    systemd.await_silence();
    assert!(!kibitz.has_ended());
}

#[cfg(feature = "display")]
#[test]
fn a_still_window_without_its_camera_goes_on_pinging_and_closes_on_ctrl_c() {
    let (home, screen) = (
        Home::new(),
        crate::support::screen::Screen::of_size((480, 270)),
    );
    home.write(".config/kibitz/config.ron", "(view: Flat, advice: Never)");
    let mut command = home.command(&["watch", "--wait", "/dev/video250"]);
    let (systemd, kibitz) = Supervisor::start(&home, command.env("DISPLAY", &screen.display));
    systemd.await_pings(15);
    kibitz.signal("INT");
    let ran = home.finish(kibitz);
    ran.ended_well_saying(1);
}

#[test]
fn track_holds_off_suspending_for_as_long_as_it_runs() {
    use std::os::unix::fs::PermissionsExt;

    for (desktop, program, flags) in [
        ("ubuntu:GNOME", "gnome-session-inhibit", "--inhibit suspend"),
        ("KDE", "kde-inhibit", "--power"),
        ("KDE", "systemd-inhibit", "--what=idle:sleep"),
        ("", "systemd-inhibit", "--what=idle:sleep"),
    ] {
        let home = Home::new();
        let script = "#!/bin/sh\necho \"$*\" >asked\nread -r _\necho >released\n";
        let stand_in = home.write(&format!("bin/{program}"), script);
        std::fs::set_permissions(stand_in, PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = home.command(&["track", "--wait", "/dev/video250"]);
        command
            .env("PATH", home.path("bin"))
            .env("XDG_CURRENT_DESKTOP", desktop);
        let kibitz = Running::new(&mut command);
        wait_until("the request", 20, || home.read("asked").starts_with(flags));
        assert!(!home.path("released").exists());
        drop(kibitz);
        wait_until("the release after a kill", 20, || {
            home.path("released").exists()
        });
    }
}
