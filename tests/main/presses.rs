//! `--presses`, on footage of a whole game.

use crate::support::program::Program;
use kibitz_testing::pgn::first_game;
use kibitz_testing::{Home, shared};

#[test]
#[ignore = "needs ../shared"]
fn the_rendered_game_with_a_clock_is_whole_and_timed_by_its_presses() {
    let folder = shared("footage/games/rendered-colour-top-clock");
    let [video, presses, truth] = ["game.mp4", "presses.tsv", "truth.uci"]
        .map(|name| folder.join(name).display().to_string());
    let pgn = Home::new()
        .kibitz(&["track", &video, "--presses", &presses])
        .quietly();
    let game = first_game(&pgn);
    let moves: Vec<String> = game.plies.iter().map(|ply| ply.uci.to_string()).collect();
    assert_eq!(
        moves.join(" "),
        std::fs::read_to_string(truth).unwrap().trim()
    );

    let presses = std::fs::read_to_string(presses).unwrap();
    let stamps = presses.lines().filter_map(|line| line.strip_suffix("\tp"));
    let stamps: Vec<f64> = stamps.map(|at| at.parse().unwrap()).collect();
    assert_eq!(stamps.len(), moves.len());
    for (ply, pair) in game.plies[1..].iter().zip(stamps.windows(2)) {
        assert!(
            (ply.time.spent.unwrap() - (pair[1] - pair[0])).abs() <= 0.1,
            "{pgn}"
        );
    }
}
