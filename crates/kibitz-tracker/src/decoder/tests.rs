//! The decoder on made-up scores.

use kibitz_game::{Game, GameResult};
use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, Board, Chess, Piece, Position, Square};

use super::{Beam, Event, Facts, Finality, Hypothesis, Limits, Observation, Setup, transcribe};
use crate::placement::{PlacementScorer, differing, shifted, with_piece};

/// What a square in plain sight is worth, and a faint one.
const PLAIN: f32 = 20.0;
const FAINT: f32 = 1.0;

/// A picture that shows the sides of a placement's pieces.
#[derive(Clone)]
struct Picture {
    truth: Board,
    faint: Bitboard,
    facts: Facts,
    earlier: Board,
}

impl Picture {
    fn fit(&self, square: Square, piece: Option<Piece>) -> f32 {
        let is_right = piece.map(|piece| piece.color) == self.truth.color_at(square);
        let worth = if self.faint.contains(square) {
            FAINT
        } else {
            PLAIN
        };
        worth * f32::from(is_right && !self.facts.hidden.contains(square))
    }
}

impl Observation for Picture {
    type Scorer = Self;

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn scorer(&self, _: usize, shown: &Board) -> Option<Self> {
        Some(Self {
            earlier: shown.clone(),
            ..self.clone()
        })
    }
}

impl PlacementScorer for Picture {
    fn earlier(&self) -> &Board {
        &self.earlier
    }

    fn unmoved(&self) -> f32 {
        Square::ALL
            .into_iter()
            .map(|square| self.fit(square, self.earlier.piece_at(square)))
            .sum()
    }

    fn gain(&mut self, board: &Board) -> f32 {
        differing(&self.earlier, board)
            .into_iter()
            .map(|square| self.gain_of(square, board.piece_at(square)))
            .sum()
    }

    fn gain_of(&mut self, square: Square, piece: Option<Piece>) -> f32 {
        self.fit(square, piece) - self.fit(square, self.earlier.piece_at(square))
    }

    fn gain_of_swap(&mut self, board: &Board, square: Square, piece: Option<Piece>) -> f32 {
        self.fit(square, piece) - self.fit(square, board.piece_at(square))
    }

    fn changed_fraction(&self, _: Square) -> Option<f32> {
        None
    }
}

struct Table {
    beam: Beam,
    picture: Picture,
}

impl Table {
    fn new() -> Self {
        let setups = Setup::all(&Chess::default(), false);
        Self {
            beam: Beam::new(
                Hypothesis::new(&setups[0], setups[0].start.clone(), 0),
                setups,
            ),
            picture: Picture {
                truth: Board::default(),
                faint: Bitboard::EMPTY,
                facts: Facts::default(),
                earlier: Board::default(),
            },
        }
    }

    /// Carries pieces whatever the rules say. `e2-` takes one off.
    fn unseen(mut self, steps: &str) -> Self {
        for step in steps.split_whitespace() {
            let (truth, from) = (&self.picture.truth, step[..2].parse().unwrap());
            self.picture.truth = step[2..].parse().map_or_else(
                |_| with_piece(truth, from, None),
                |to| shifted(truth, from, to),
            );
        }
        self
    }

    /// Takes a picture with a hand at work over these squares, or with none.
    fn look(self, hand: &str) -> Self {
        self.shoot(hand, false)
    }

    /// Takes a picture of something that moves, in which no hand is found.
    fn glimpse(self) -> Self {
        self.shoot("", true)
    }

    fn shoot(mut self, hand: &str, is_moving: bool) -> Self {
        let hand: Bitboard = hand
            .split_whitespace()
            .map(|name| name.parse::<Square>().unwrap())
            .collect();
        let previous = self.picture.facts.number;
        self.picture.facts = Facts {
            number: previous + 1,
            previous,
            hand,
            hidden: hand,
            has_moving_arm: hand.any(),
            is_moving,
            follows_pause: hand.is_empty() && !is_moving,
            ..Facts::default()
        };
        self.beam = self.beam.advanced(&self.picture, Limits::default());
        self
    }

    /// Makes each step, and takes a picture after it.
    fn play(self, steps: &str) -> Self {
        steps
            .split_whitespace()
            .fold(self, |table, step| table.unseen(step).look(""))
    }

    fn game(&self) -> Game {
        transcribe(
            &self.beam,
            Finality::Closed {
                has_passed_over: false,
            },
            self.beam.most_recent().out_of_step(),
        )
    }

    fn moves(&self) -> String {
        let moves: Vec<String> = self
            .game()
            .plies
            .iter()
            .map(|ply| ply.uci.to_string())
            .collect();
        moves.join(" ")
    }

    fn doubts(&self) -> Vec<usize> {
        (1..)
            .zip(self.game().plies)
            .filter_map(|(number, ply)| ply.doubt.map(|_| number))
            .collect()
    }
}

#[test]
fn no_cost_is_negative() {
    assert!(Event::ALL.iter().all(|event| event.cost() >= 0.0));
}

#[test]
fn plain_moves_are_sure() {
    let table = Table::new().play("e2e4 d7d5 e4d5 d8d5");
    assert_eq!(
        (&*table.moves(), table.doubts(), table.game().lost),
        ("e2e4 d7d5 e4d5 d8d5", vec![], None)
    );
}

#[test]
fn a_move_is_put_together_from_pictures_that_each_hide_one_end() {
    let table = Table::new()
        .unseen("g1f3")
        .look("f3 h3 g3")
        .unseen("e7e5")
        .look("g1 e7 e6")
        .unseen("b1c3")
        .look("e5 a8");
    assert_eq!(table.moves(), "g1f3 e7e5 b1c3");
}

#[test]
fn fingers_that_pass_for_a_move_are_set_aside_by_the_next_clear_picture() {
    let table = Table::new()
        .unseen("a2a3")
        .look("h4")
        .look("h4")
        .unseen("a3a2 e2e4")
        .look("");
    assert_eq!((&*table.moves(), table.doubts()), ("e2e4", vec![]));
}

#[test]
fn doubt_is_the_posteriors_mass_on_the_other_move() {
    let mut table = Table::new();
    table.picture.faint = Bitboard::from_iter([Square::E3, Square::E4]);
    let game = table.play("e2e4").game();
    let expected = 1.0 / (1.0 + (-2.0 * FAINT / super::TEMPERATURE).exp());
    let other: UciMove = "e2e3".parse().unwrap();
    assert_eq!(game.plies[0].doubt.as_ref().unwrap().readings[0], [other]);
    assert!(
        (expected - 0.1..expected).contains(&game.plies[0].confidence),
        "{}",
        game.plies[0].confidence
    );
}

#[test]
fn both_moves_of_an_unseen_transposition_are_unsure() {
    let table = Table::new()
        .play("e2e4 e7e5")
        .unseen("g1f3 b8c6 b1c3")
        .look("")
        .play("g8f6");
    let confidences: Vec<bool> = table
        .game()
        .plies
        .iter()
        .map(|ply| ply.confidence < 0.6)
        .collect();
    assert_eq!(confidences, [false, false, true, false, true, false]);
}

#[test]
fn an_ignored_check_is_named_and_the_steps_after_it_are_kept() {
    let table = Table::new().play("e2e4 f7f6 d1h5 a7a6 a2a3 g7g6 b2b3");
    let (lost, resumed) = (
        table.game().lost.unwrap(),
        table
            .beam
            .best()
            .excursion()
            .unwrap()
            .resumed
            .clone()
            .unwrap(),
    );
    assert_eq!(table.moves(), "e2e4 f7f6 d1h5");
    assert!(
        lost.starts_with("illegal move 2... a7-a6") && lost.ends_with("then came a2-a3"),
        "{lost}"
    );
    assert_eq!(
        (resumed.len(), resumed.cut(0).position().fullmoves().get()),
        (2, 3)
    );
}

#[test]
fn an_illegal_move_and_its_reply_can_both_be_taken_back() {
    let table = Table::new().play("e2e4 e7e5 g1g4 a7a6 a6a7 g4g1 d2d4");
    assert_eq!(
        (&*table.moves(), table.game().lost),
        ("e2e4 e7e5 d2d4", None)
    );
}

#[test]
fn a_queens_move_from_the_kings_square_shows_the_mirror_once_play_goes_on() {
    let table = Table::new().play("d2d4 d7d5 e1a5 g8f6 g1f3 h7h6");
    assert_eq!(
        (&*table.moves(), table.game().comments.len()),
        ("e2e4 e7e5 d1h5 b8c6 b1c3 a7a6", 1)
    );
}

#[test]
fn one_sides_king_and_queen_may_be_swapped() {
    let table = Table::new().play("e2e4 d7d5 d1f3 e8b5 a2a3 a7a6 b2b3 h7h6 h2h3 b7b6");
    assert_eq!(
        (&*table.moves(), table.game().lost),
        ("e2e4 d7d5 d1f3 e8b5 a2a3 a7a6 b2b3 h7h6 h2h3 b7b6", None)
    );
    assert_eq!(
        table.game().start.to_string(),
        "rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1"
    );
}

#[test]
fn black_moving_first_is_illegal_until_several_plies_in_turn_overturn_the_looks() {
    let table = Table::new().play("d7d5");
    assert_eq!((&*table.moves(), table.game().lost.is_some()), ("", true));
    let table = table.play("d2d4");
    assert_eq!((&*table.moves(), table.game().lost.is_some()), ("", true));
    let table = table.play("b8c6 g1f3 c8f5");
    assert_eq!(
        (&*table.moves(), table.game().lost),
        ("e2e4 e7e5 g1f3 b8c6 f1c4", None)
    );
}

#[test]
fn putting_the_pieces_away_is_understood_and_a_later_position_is_not() {
    let played = || Table::new().play("e2e4 e7e5 g1f3 b8c6");
    let cleared = played()
        .unseen("a2- b2- c2- e4- f3- a7-")
        .look("")
        .unseen("e5- c6- h8-")
        .look("");
    assert_eq!(
        (&*cleared.moves(), cleared.game().lost),
        ("e2e4 e7e5 g1f3 b8c6", None)
    );
    let later = played()
        .unseen("a2- b2- c2- e4- f3- a7- c6- d1- d8- f1c4 f8b4 h2h4 g7g5 a8a5 h1h3")
        .look("");
    assert_eq!(
        (&*later.moves(), later.game().lost.is_some()),
        ("e2e4 e7e5 g1f3 b8c6", true)
    );
}

#[test]
fn kings_in_the_centre_are_a_result_and_no_loss() {
    let game = Table::new().play("a2a3 a7a6 e1e4 e8d5").game();
    assert_eq!(
        (
            game.plies.len(),
            game.ending.map(|ending| ending.result),
            game.lost
        ),
        (2, Some(GameResult::WhiteWins), None)
    );
}

#[test]
fn a_piece_in_the_air_does_not_decide_where_it_lands() {
    let table = Table::new().play("e2e4 e7e5").unseen("g1h3").glimpse();
    let table = table.unseen("h3f3").look("");
    assert_eq!(table.moves(), "e2e4 e7e5 g1f3");
}

#[test]
fn pieces_on_their_way_home_are_struck_once_the_board_is_set_up() {
    let played = Table::new().play("e2e4 e7e5 g1f3 b8c6 f1c4 f8c5").look("");
    let steps = ["f3g1", "c6b8", "c4f1", "c5f8"].into_iter();
    let mut table = steps.fold(played, |table, step| table.unseen(step).glimpse());
    assert_eq!(table.game().plies.len(), 10);
    table.beam.conclude();
    assert_eq!(table.moves(), "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5");
    assert_eq!(table.doubts(), [6]);
}
