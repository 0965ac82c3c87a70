//! Scores, marks and opening names.

use kibitz_engine::{Mark, Opening, Review, Score, Verdict};
use shakmaty::Color;

use kibitz_testing::pgn::first_game;

#[test]
fn verdicts_change_past_50_and_200_centipawns() {
    let verdicts =
        [-201, -200, -51, -50, 50, 51, 200, 201].map(|cp| Score::Centipawns(cp).verdict());
    assert_eq!(
        verdicts,
        [0, 1, 1, 2, 2, 3, 3, 4].map(|index| Verdict::ALL[index])
    );
    assert_eq!(
        Score::of_ply(&first_game("1. e4 {[%eval #-3]} *").plies[0])
            .unwrap()
            .verdict()
            .to_string(),
        "Black is winning"
    );
}

#[test]
fn scores_are_read_and_written_as_lichess_does() {
    let game = first_game(
        "1. e4 {[%eval -0.05]} e5 {So. [%eval #-4,22]} 2. a3 {[%eval x]} a6 {[%evalx 1]} *",
    );
    let commands = game
        .plies
        .iter()
        .map(|ply| Some(Score::of_ply(ply)?.to_command()));
    let expected = [
        Some("[%eval -0.05]".into()),
        Some("[%eval #-4]".into()),
        None,
        None,
    ];
    assert_eq!(commands.collect::<Vec<Option<String>>>(), expected);
}

#[test]
fn marks_go_by_winning_chances_and_not_by_pawns() {
    let game = first_game("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *");
    let marks = |scores: [i32; 7]| {
        let review = Review::from_scores(&game, &scores.map(|cp| Some(Score::Centipawns(cp))));
        let marks = review.mistakes.iter().map(|m| (m.ply, m.mover, m.mark));
        (
            marks.collect::<Vec<_>>(),
            review.accuracy.white.unwrap().round(),
        )
    };
    let expected = vec![
        (1, Color::White, Mark::Inaccuracy),
        (2, Color::Black, Mark::Mistake),
        (5, Color::White, Mark::Blunder),
    ];
    assert_eq!(marks([0, -60, 60, 10, 10, -170, -200]).0, expected);
    assert_eq!(
        marks([1500, 1100, 1400, 1000, 1000, 1000, 1000]),
        (vec![], 100.0)
    );
}

#[test]
fn an_opening_is_named_by_its_position() {
    let name = |moves: &str| Opening::of(&first_game(moves).positions()).map(|o| o.to_string());
    assert_eq!(
        name("1. e4 e5 2. Nf3 Nc6 3. Bb5 *").unwrap(),
        "C60 Ruy Lopez"
    );
    assert_eq!(
        name("1. Nf3 Nc6 2. e4 e5 3. Bb5 h5 4. h4 *").unwrap(),
        "C60 Ruy Lopez"
    );
    // A pawn could take en passant in the first, and not in the second.
    assert_eq!(name("1. c4 e6 2. d4 d5 *"), name("1. d4 d5 2. c4 e6 *"));
    assert!(
        name("1. e4 c5 2. d4 cxd4 3. c3 *")
            .unwrap()
            .contains("Smith-Morra")
    );
    assert_eq!(
        name("[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]\n1. Ra8+ *"),
        None
    );
}
