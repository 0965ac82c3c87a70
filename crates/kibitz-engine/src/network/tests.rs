use fearless_simd::Level;
use shakmaty::Position;

use super::*;
use crate::read_fen;

const FENS: [&str; 3] = [
    "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R w - -",
    "8/5pk1/6p1/P7/7p/5P2/r4PKP/R7 b - -",
    "k7/8/8/8/8/8/8/6NK w - -",
];

#[test]
fn the_shipped_weights_are_whole_and_under_two_megabytes() {
    assert!(Network::parse(SHIPPED).is_ok() && SHIPPED.len() < 2_000_000);
}

#[cfg(feature = "train")]
#[test]
fn the_shipped_weights_come_from_the_shipped_recipe() {
    use crate::training::Recipe;
    let recipe: Recipe = ron::from_str(&Network::shipped().header.recipe).unwrap();
    assert_eq!(recipe, Recipe::default());
}

#[test]
fn vector_and_portable_instructions_give_the_same_score() {
    let mut judges =
        [Level::new(), Level::baseline()].map(|level| NetworkRunner::on(Network::shipped(), level));
    for position in FENS.map(|fen| read_fen(fen).unwrap()) {
        let [best, portable] = judges
            .each_mut()
            .map(|j| j.score(position.board(), position.turn()));
        // Fused multiplication rounds once where the other rounds twice.
        assert!((best - portable).abs() <= 1, "{best} {portable}");
    }
}

#[test]
fn swapping_colours_or_wings_changes_no_score() {
    let mut judge = NetworkRunner::new(Network::shipped());
    for position in FENS.map(|fen| read_fen(fen).unwrap()) {
        let (mut board, mover) = (position.board().clone(), position.turn());
        let score = judge.score(&board, mover);
        board.flip_horizontal();
        assert!((judge.score(&board, mover) - score).abs() <= 1);
        board.mirror();
        assert!((judge.score(&board, !mover) - score).abs() <= 1);
    }
}

#[test]
fn a_later_version_is_told_from_damage() {
    let mut bytes = SHIPPED[..SHIPPED.len() - 4].to_vec();
    bytes[8] = 2;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let fault = Network::parse(&bytes).unwrap_err().to_string();
    assert_eq!(fault, "has version 2, which needs a newer Kibitz");
}
