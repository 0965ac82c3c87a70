//! `--delay` and `kibitz send`.

use crate::support::program::Program;
use kibitz_testing::footage::OPENING_IN_PGN;
use kibitz_testing::pgn::movetext;
use kibitz_testing::{Home, Running, wait_until};

#[test]
fn while_anything_is_held_back_no_other_pgn_lies_in_or_below_the_public_folder() {
    let home = Home::with_video();
    let track = |flags: &str| {
        let line = format!("track game.mp4 --scores never {flags}");
        home.kibitz(&line.split(' ').collect::<Vec<_>>())
    };
    track("--out club --delay 0").quietly();
    assert!(home.path("club/games.pgn").exists());
    for flags in ["--delay 0.1", "--warm-up"] {
        assert_eq!(track(&format!("--out club {flags}")).code, 0);
        assert!(!home.path("club/games.pgn").exists());
        assert_eq!(
            home.files("club/broadcast", ".pgn"),
            [home.path("club/broadcast/games.pgn")]
        );
    }
    track("--delay 1 --folder new --out new/saved").refused(1, "saved in or below");
    track("--delay 1 --folder .").refused(1, "saved in or below");
    home.write("live/old/round-1.PGN", "1. d4 *");
    track("--delay 1 --folder live").refused(1, "round-1.PGN");
}

#[test]
fn ctrl_c_names_what_is_held_back_and_a_command_that_sends_it_when_it_is_due() {
    let home = Home::with_video();
    let words = [
        "track",
        "game.mp4",
        "--scores",
        "never",
        "--delay",
        "3600",
        "--folder",
        "the club's",
    ];
    let interrupted = |kibitz: Running| {
        wait_until("the wait", 20, || {
            home.read("stderr").contains("waiting out")
        });
        kibitz.signal("INT");
        let ran = home.finish(kibitz);
        assert_eq!(ran.code, 0);
        assert!(
            ran.stderr
                .contains("board 1, White against Black: 1. e4 e5 2. Nf3 Nc6"),
            "{}",
            ran.stderr
        );
        assert!(!home.read("the club's/games.pgn").contains("e4"));
        ran.stderr.split_once("with: kibitz ").unwrap().1.to_owned()
    };
    let line = interrupted(home.start(&words));
    let shell = std::process::Command::new("sh")
        .arg("-c")
        .arg(format!("printf '%s\\n' {line}"))
        .output();
    let send = String::from_utf8(shell.unwrap().stdout).unwrap();
    let send: Vec<&str> = send.lines().collect();
    assert_eq!(interrupted(home.start(&send)), line);

    // In place of an hour's wait.
    let kept = std::fs::read_to_string(send[1]).unwrap();
    std::fs::write(send[1], kept.replacen("3600.0", "0.5", 1)).unwrap();
    assert_eq!(home.kibitz(&send).code, 0);
    assert_eq!(movetext(&home.read("the club's/games.pgn")), OPENING_IN_PGN);
    home.kibitz(&["send", "game.mp4", "--folder", "x"])
        .refused(1, "holds no broadcast");
}
