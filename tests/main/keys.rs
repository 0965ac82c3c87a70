//! Keys from files, devices and the terminal.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use kibitz::game::Start;

use crate::support::program::Program;
use kibitz_testing::footage::{FRAMES, OPENING, OPENING_IN_PGN, encode, filmed, script};
use kibitz_testing::pgn::{first_game, movetext};
use kibitz_testing::{Home, Running, wait_until};

#[test]
fn a_bad_clock_flag_is_one_line() {
    let home = Home::with_video();
    for (flag, value, code, words) in [
        (
            "--time-control",
            "fast",
            2,
            "--time-control: the time control cannot",
        ),
        (
            "--presses",
            "gone.tsv",
            1,
            "gone.tsv: the presses cannot be read",
        ),
        ("--presses", "game.mp4", 1, "game.mp4:"),
        (
            "--clock-device",
            "gone",
            1,
            "gone: the clock cannot be read",
        ),
    ] {
        home.kibitz(&["track", "game.mp4", flag, value])
            .refused(code, words);
    }
}

#[test]
fn a_clock_alone_prints_the_sheet_opens_lichess_and_stops_the_game() {
    let home = Home::with_video();
    let config = r#"(paper: Letter, print_command: ["/bin/sh", "-c", "/bin/cat >> sheet"],
        browser_command: ["/bin/sh", "-c", "echo $0 > link"], keys: (print: "1"))"#;
    home.write(".config/kibitz/config.ron", config);
    let end = FRAMES.last().unwrap().at - 0.3;
    let keys = [(0.0, "1"), (0.05, "1"), (0.1, "f9"), (0.15, "f6")];
    home.write(
        "keys",
        keys.map(|(after, key)| format!("{}\t{key}\n", end + after))
            .concat(),
    );
    let ran = home.kibitz(&[
        "track",
        "game.mp4",
        "--presses",
        "keys",
        "--events",
        "events",
    ]);
    assert_eq!((ran.code, &*movetext(&ran.stdout)), (0, OPENING_IN_PGN));

    let sheet = String::from_utf8_lossy(&fs::read(home.path("sheet")).unwrap()).into_owned();
    assert_eq!(sheet.matches("%PDF-").count(), 1);
    assert!(sheet.contains("[0 0 612 792]"));
    let link = "https://lichess.org/analysis/pgn/e4_e5_Nf3_Nc6\n";
    wait_until("the browser", 10, || home.read("link") == link);
    assert!(ran.stderr.contains(link), "{}", ran.stderr);
    let ended = home.events("events").pop().unwrap();
    assert!(ended["event"] == "ended" && ended["at"].as_f64().unwrap() < end + 0.2);
}

#[test]
fn a_key_gives_the_result_with_its_reason() {
    let home = Home::with_video();
    let end = FRAMES.last().unwrap().at;
    for (key, control, result, reason, said) in [
        ("f3", "300", "0-1", Some("resignation"), ""),
        ("f4", "300", "1-0", Some("resignation"), ""),
        ("f10", "300", "1/2-1/2", Some("agreement"), ""),
        ("f12", "5+3", "*", None, "no flag has fallen"),
        ("f12", "0.1s vs 5m", "0-1", Some("time forfeit"), ""),
    ] {
        home.write("keys", format!("{end}\t{key}\n"));
        let flags = ["--presses", "keys", "--time-control", control];
        let ran = home.kibitz(&[&["track", "game.mp4"], &flags[..]].concat());
        let game = first_game(&ran.stdout);
        assert_eq!(game.plies.len(), OPENING.len());
        assert_eq!(
            (game.tag("Result"), game.tag("Termination")),
            (Some(result), reason)
        );
        assert!(ran.stderr.contains(said), "{}", ran.stderr);
    }
}

#[test]
fn a_control_in_minutes_is_shown_back_and_presses_with_no_move_are_named() {
    let home = Home::with_video();
    let end = FRAMES.last().unwrap().at;
    let keys = [end + 1.0, end + 3.0, 500.0, 600.0].map(|at| format!("{at}\tp\n"));
    home.write("keys", keys.concat());
    let flags = "track game.mp4 --presses keys --time-control 5+3";
    let ran = home.kibitz(&Vec::from_iter(flags.split(' ')));
    assert_eq!(first_game(&ran.stdout).tag("TimeControl"), Some("300+3"));
    for said in [
        "the time control is 5 min + 3 s",
        &format!("board 1: 1 press (at {:.1} s) matched no move", end + 3.0),
        "2 presses (at 500.0 s, 600.0 s) came after the last frame",
    ] {
        assert!(ran.stderr.contains(said), "{}", ran.stderr);
    }
}

#[test]
fn a_game_that_is_stopped_early_does_not_pass_for_the_next_ones_start() {
    let home = Home::with_video();
    home.write("keys", format!("{}\tf6\n", script(&OPENING[..1]).seconds()));
    let pgn = home
        .kibitz(&["track", "game.mp4", "--presses", "keys"])
        .quietly();
    assert_eq!(movetext(&pgn), "1. e4 *");
}

#[test]
fn a_restart_begins_a_game_whose_clock_runs_once_the_pieces_stand() {
    let home = Home::new();
    let first = script(&OPENING[..2]);
    let both = first
        .clone()
        .new_game(&Start::default())
        .think(1.0)
        .play("d2d4");
    encode(
        &filmed(&both.think(0.5)).collect::<Vec<_>>(),
        &home.path("two.mp4"),
    );
    home.write("keys", format!("{}\tf7\n", first.seconds()));
    let pgn = home
        .kibitz(&["track", "two.mp4", "--presses", "keys"])
        .quietly();
    assert_eq!(movetext(&pgn), "1. e4 e5 * 1. d4 *");
    assert!(
        pgn.contains("1. d4 {[%emt") && !pgn.contains("1. e4 {[%emt"),
        "{pgn}"
    );
}

/// `track` on a pipe that has been given the whole game and stays open, as a camera would.
fn live(home: &Home, start: impl FnOnce() -> Running) -> (Running, File) {
    home.ffmpeg(
        "-i game.mp4 -vf tpad=stop_mode=clone:stop_duration=8 -preset ultrafast -qp 18 long.ts",
    );
    let pipes = Command::new("mkfifo")
        .current_dir(home.folder())
        .args(["camera", "white", "black"])
        .status();
    assert!(pipes.unwrap().success());
    let running = start();
    let mut camera = File::create(home.path("camera")).unwrap();
    camera
        .write_all(&fs::read(home.path("long.ts")).unwrap())
        .unwrap();
    wait_until("the last move", 20, || home.moves("events").len() == 4);
    (running, camera)
}

fn has_ended_the_game(home: &Home) -> bool {
    home.events("events")
        .iter()
        .any(|event| event["event"] == "ended")
}

/// Plugs a clock in, strikes a key on it, and pulls it out.
fn strike(home: &Home, device: &str, code: u16) {
    let event = |kind: u16, value: i32| {
        let time = [0; 2 * size_of::<usize>()];
        [
            &time[..],
            &kind.to_ne_bytes(),
            &code.to_ne_bytes(),
            &value.to_ne_bytes(),
        ]
        .concat()
    };
    let events = [event(4, 1), event(1, 1), event(1, 2), event(1, 0)].concat();
    fs::write(home.path(device), events).unwrap();
}

#[test]
fn each_players_device_is_read_also_after_a_replug() {
    let home = Home::with_video();
    let flags = "track camera --events events --out kept --clock-device white --clock-device black";
    let (running, camera) = live(&home, || home.start(&flags.split(' ').collect::<Vec<_>>()));
    let (p, x, f6) = (25, 45, 64);
    strike(&home, "black", x);
    fs::rename(home.path("black"), home.path("unplugged")).unwrap();
    wait_until("the warning", 20, || {
        home.read("stderr").contains("black: the clock has gone")
    });
    fs::rename(home.path("unplugged"), home.path("black")).unwrap();
    let estimated = home.saved_pgns("kept");
    strike(&home, "black", p);
    wait_until("the press", 20, || home.saved_pgns("kept") != estimated);
    strike(&home, "white", f6);
    wait_until("the stop", 20, || has_ended_the_game(&home));
    drop(camera);
    let ran = home.finish(running);
    assert_eq!((ran.code, &*movetext(&ran.stdout)), (0, OPENING_IN_PGN));
    assert!(
        ran.stderr.contains("black: the clock is back"),
        "{}",
        ran.stderr
    );
}

#[test]
fn the_terminal_gives_keys_without_enter_and_is_left_as_it_was() {
    let home = Home::with_video();
    let kibitz = env!("CARGO_BIN_EXE_kibitz");
    let line =
        format!("stty -g > before; '{kibitz}' track camera --events events; stty -g > after");
    let (mut terminal, camera) = live(&home, || {
        let mut command = Command::new("script");
        command
            .args(["-qec", &line, "/dev/null"])
            .current_dir(home.folder());
        command.env("HOME", home.folder()).env("SHELL", "/bin/sh");
        command
            .env_remove("XDG_DATA_HOME")
            .env_remove("XDG_CONFIG_HOME");
        let screen = File::create(home.path("screen")).unwrap();
        Running::new(command.stdin(std::process::Stdio::piped()).stdout(screen))
    });
    let f6 = b"\x1b[17~";
    terminal.0.stdin.as_mut().unwrap().write_all(f6).unwrap();
    wait_until("the stop", 20, || has_ended_the_game(&home));
    drop(camera);
    wait_until("the program's end", 20, || terminal.has_ended());
    assert!(home.read("before").contains(':'));
    assert_eq!(home.read("after"), home.read("before"));
}
