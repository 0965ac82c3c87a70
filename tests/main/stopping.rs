//! Signals, closed pipes and the log, in the commands that have no window.

use std::process::Command;

use crate::support::engines;
use crate::support::program::Program;
use kibitz_testing::footage::{OPENING, OPENING_IN_PGN};
use kibitz_testing::pgn::{first_game, movetext};
use kibitz_testing::server::{reserve_port, serve};
use kibitz_testing::{Home, Running, wait_until};

const POSITION: &str = "4k3/8/8/8/8/8/3PP3/4K3 w - - 0 1";

/// Waits until the program has put its handler in place.
fn await_handler(kibitz: &Running) {
    let threads = format!("/proc/{}/task", kibitz.0.id());
    wait_until("the handler", 10, || {
        let mut threads = std::fs::read_dir(&threads).unwrap().flatten();
        threads.any(|t| std::fs::read(t.path().join("comm")).is_ok_and(|name| name == b"ctrl-c\n"))
    });
}

#[test]
fn a_hang_up_saves_and_stops_track_but_not_under_nohup() {
    let home = Home::with_video();
    for is_under_nohup in [false, true] {
        let (port, out) = (reserve_port(), format!("kept-{is_under_nohup}"));
        let address = format!("http://127.0.0.1:{port}/live");
        let usual = home.command(&["track", "--wait", &address, "--out", &out, "--events", "e"]);
        let mut command = Command::new("env");
        let hang_up = ["--default-signal=HUP", "--ignore-signal=HUP"][usize::from(is_under_nohup)];
        command
            .arg(hang_up)
            .arg(usual.get_program())
            .args(usual.get_args());
        command
            .current_dir(home.folder())
            .env("XDG_CONFIG_HOME", home.folder());
        let file = |name| std::fs::File::create(home.path(name)).unwrap();
        let kibitz = Running::new(command.stdout(file("stdout")).stderr(file("stderr")));
        await_handler(&kibitz);
        if is_under_nohup {
            kibitz.signal("HUP");
        }
        let _server = serve(&home, "game.mp4", port);
        wait_until("the last move", 20, || home.moves("e") == OPENING);
        kibitz.signal(["HUP", "TERM"][usize::from(is_under_nohup)]);
        let ran = home.finish(kibitz);
        assert_eq!((ran.code, &*movetext(&ran.stdout)), (0, OPENING_IN_PGN));
        assert_eq!(home.saved_pgns(&out), [ran.stdout]);
    }
}

#[test]
fn selfplay_prints_its_game_so_far() {
    let home = Home::new();
    let kibitz = home.start(&["selfplay", "--seconds", "600", "--fen", POSITION]);
    await_handler(&kibitz);
    kibitz.signal("INT");
    assert_eq!(
        first_game(&home.finish(kibitz).quietly()).start.to_string(),
        POSITION
    );
}

#[test]
fn analyse_and_train_say_what_is_kept_and_leave_no_engine() {
    let commands: &[&[&str]] = &[
        &["analyse", "game.pgn"],
        #[cfg(feature = "train")]
        &["train", "--games", "2"],
    ];
    for command in commands {
        let home = Home::new();
        home.write("game.pgn", OPENING_IN_PGN);
        let engine = engines::stand_in(&home, engines::HANG);
        let (program, script) = (engine.program.display(), &engine.arguments[0]);
        let settings = format!(
            "(engine: (program: \"{program}\", arguments: [\"{script}\"], patience_seconds: 60))"
        );
        home.write(".config/kibitz/config.ron", settings);
        let kibitz = home.start(command);
        wait_until("a search", 10, || home.read("heard").contains("go "));
        kibitz.signal("TERM");
        home.finish(kibitz).refused(130, "stopped");
        engines::wait_for_their_end(&home);
    }
}

#[test]
fn a_closed_pipe_is_no_failure_in_any_command() {
    let home = Home::with_video();
    home.write("game.pgn", OPENING_IN_PGN);
    home.write("fens", POSITION);
    home.write("orders", "uci\ngo depth 2\n");
    home.ffmpeg("-i game.mp4 -frames:v 1 board.png");
    for (words, code) in [
        ("--help", 0),
        ("track game.mp4", 0),
        ("locate board.png", 0),
        ("export game.pgn --format pdf", 0),
        ("analyse game.pgn --engine built-in --depth 1", 0),
        ("eval fens", 0),
        ("selfplay --depth 1 --plies 2", 0),
        ("uci", 0),
        ("tangram --print", 0),
        ("completions bash", 0),
        ("round", 1),
        ("track missing.mp4", 1),
        ("--no-such-flag", 2),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = home.command(&Vec::from_iter(words.split(' ')));
        command.stdin(std::fs::File::open(home.path("orders")).unwrap());
        command.stdout(closed.try_clone().unwrap()).stderr(closed);
        let running = Running::new(command.env("KIBITZ_LOG", "kibitz=debug"));
        assert_eq!(home.finish(running).code, code, "{words}");
    }
}

#[test]
fn the_log_grows_on_request_and_a_faulty_request_is_one_warning() {
    let home = Home::with_video();
    let log = |filter| {
        let mut command = home.command(&["track", "game.mp4"]);
        home.finish(Running::new(command.env("KIBITZ_LOG", filter)))
            .stderr
    };
    assert_eq!(log("kibitz=debug").matches("Moved").count(), OPENING.len());
    let warning = log("kibitz=loud");
    assert!(
        warning.lines().count() == 1 && warning.contains("KIBITZ_LOG"),
        "{warning}"
    );
}
