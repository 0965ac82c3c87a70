//! `--opponent engine` and `--speak`, in the real program.

use kibitz_game::Start;
use kibitz_testing::{Home, pgn, wait_until};

use crate::support::program::Program;
use crate::support::visitor::Visitor;

/// Whatever Black's first two moves are, the rook mates on the eighth rank.
const ENDING: &str = "7k/p7/6K1/8/8/8/8/1R6 b - - 0 1";

#[test]
fn a_spoken_game_against_the_engine_goes_on_after_a_kill_with_no_flag() {
    let (home, start) = (Home::new(), ENDING.parse::<Start>().unwrap());
    let mut visitor = Visitor::new(&start);
    let speaker = "tee -a said | /usr/bin/espeak-ng --stdout >> said.wav";
    home.write(
        "config.ron",
        format!("(speech_command: [\"/bin/sh\", \"-c\", \"PATH=/usr/bin; {speaker}\"])"),
    );
    let url = visitor.camera.url.clone();
    let common = [
        "track",
        &url,
        "--fen",
        ENDING,
        "--config",
        "config.ron",
        "--events",
        "events",
        "--speak",
    ];
    let kibitz = home.start(&[&common[..], &["--opponent", "engine", "--level", "2"]].concat());
    let first = visitor.obey(&home);
    let saved = || home.saved_pgns(".local/share/kibitz/games").concat();
    wait_until("the saved move", 20, || {
        saved().contains("1... ") && saved().contains("level 2")
    });
    let events = home.events("events");
    let kinds = events
        .iter()
        .filter(|it| it["uci"] == first)
        .map(|it| it["event"].as_str().unwrap());
    assert!(kinds.eq(["reply", "move"]), "{events:?}");
    drop(kibitz);

    let kibitz = home.start(&common);
    wait_until("the resumed game", 20, || {
        home.read("stderr").contains("going on with it")
    });
    visitor.play("b1b2");
    visitor.obey(&home);
    visitor.play("b2b8");
    wait_until("the spoken result", 20, || {
        home.read("said").contains("White wins by checkmate.")
    });
    kibitz.signal("INT");
    let game = pgn::first_game(&home.finish(kibitz).stdout);
    assert_eq!(
        pgn::ucis(&pgn::moves(&game)),
        visitor.player.script().truth()[0].moves()
    );
    assert_eq!(game.tag("Black"), Some("Kibitz, level 2"));
    let said = home.read("said");
    assert!(
        said.contains("Black. King from Hector 8") || said.contains("Black. Pawn from Anna 7"),
        "{said}"
    );
    let sound = std::fs::read(home.path("said.wav")).unwrap();
    assert!(sound.starts_with(b"RIFF") && sound.len() > 200_000);
}

#[test]
fn without_a_speech_program_the_game_is_recorded_and_the_message_says_what_to_install() {
    let home = Home::with_video();
    let mut command = home.command(&["track", "game.mp4", "--speak"]);
    let ran = home.finish(kibitz_testing::Running::new(
        command.env("PATH", home.folder()),
    ));
    ran.ended_well_saying(1);
    assert!(
        ran.stderr.contains("install espeak-ng") && ran.stdout.contains("Nc6"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_bad_flag_for_an_opponent_is_refused_in_one_line() {
    let home = Home::with_video();
    for (flags, code, words) in [
        ("--opponent engine --level 9", 2, "from 1 to 8"),
        ("--opponent engine --seek", 2, "are for Lichess"),
        ("--opponent engine --boards 2", 2, "one board"),
        ("--opponent lichess", 1, "LICHESS_TOKEN"),
        (
            "--opponent lichess --seek --time-control 3+2",
            2,
            "at least 8 minutes",
        ),
        ("--opponent lichess --challenge a/b", 2, "no Lichess name"),
    ] {
        let words_typed = ["track", "game.mp4"].into_iter().chain(flags.split(' '));
        home.kibitz(&Vec::from_iter(words_typed))
            .refused(code, words);
    }
}
