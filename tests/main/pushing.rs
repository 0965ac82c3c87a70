//! `--push`, to a stand-in for Lichess.

use crate::support::lichess::{Lichess, Mood, ROUND, TOKEN};
use crate::support::program::Program;
use kibitz_testing::footage::OPENING;
use kibitz_testing::{Home, Running, pgn};

#[test]
fn track_sees_the_push_through_says_what_was_refused_and_never_shows_the_token() {
    let (home, lichess) = (Home::with_video(), Lichess::start());
    lichess
        .log()
        .moods
        .extend([Mood::Status(400), Mood::RefusesFirst]);
    let round = format!("{}/broadcast/club/round-1/{ROUND}", lichess.site);
    let flags = [
        "--push", &round, "--delay", "1", "--scores", "never", "--out", "round",
    ];
    let mut command = home.command(&[&["track", "game.mp4"], &flags[..]].concat());
    let ran = home.finish(Running::new(
        command
            .env("LICHESS_TOKEN", TOKEN)
            .env("KIBITZ_LOG", "trace"),
    ));
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    assert!(ran.stderr.contains("has not taken the games (Bearer …)"));
    assert!(
        ran.stderr
            .contains("refused the game on board 1 (Not today)")
    );

    let pushed: Vec<String> = lichess.log().games.values().map(pgn::moves).collect();
    assert_eq!(pushed, [OPENING.join(" ")]);
    assert_eq!(
        pgn::moves(&pgn::games(&home.read("round/broadcast/games.pgn"))[0]),
        pushed[0]
    );
    let saved = home
        .files("round", "")
        .into_iter()
        .map(std::fs::read_to_string);
    assert!(
        saved
            .flatten()
            .chain([ran.stdout, ran.stderr])
            .all(|text| !text.contains(TOKEN))
    );
}

#[test]
fn a_token_that_is_refused_fails_track_and_costs_no_game() {
    let (home, lichess) = (Home::with_video(), Lichess::start());
    let round = format!("{}/broadcast/club/round-1/{ROUND}", lichess.site);
    let mut command = home.command(&["track", "game.mp4", "--push", &round, "--scores", "never"]);
    let ran = home.finish(Running::new(command.env("LICHESS_TOKEN", "lip_expired")));
    assert_eq!((ran.code, lichess.log().requests.len()), (1, 1));
    assert!(ran.stderr.contains("study:write") && ran.stdout.contains("Nc6"));
}

#[test]
fn a_round_with_a_source_is_named_as_the_cause() {
    let (home, lichess) = (Home::with_video(), Lichess::start());
    lichess.log().moods.extend([Mood::HasSource; 20]);
    let round = format!("{}/broadcast/club/round-1/{ROUND}", lichess.site);
    let mut command = home.command(&["track", "game.mp4", "--push", &round, "--scores", "never"]);
    let ran = home.finish(Running::new(command.env("LICHESS_TOKEN", TOKEN)));
    let words = "(The round has a source); check that the round has no source URL";
    assert!(
        ran.code == 1 && ran.stderr.contains(words),
        "{}",
        ran.stderr
    );
}
