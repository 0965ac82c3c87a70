//! The open start on made-up evidence.

use fastrand::Rng;
use kibitz_game::Start;

use super::*;
use crate::decoder::Origin;

const ITALIAN: &str = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2P2N2/PP1P1PPP/RNBQK2R w KQkq - 0 1";

fn position(fen: &str) -> Chess {
    fen.parse::<Start>().unwrap().position().clone()
}

/// Evidence that is sure of the sides, and gives a wrong kind this cost.
fn seeing(board: &Board, wrong_kind: f32) -> OpenStart {
    let costs = |square| {
        PIECES.map(|piece| match piece {
            _ if piece == board.piece_at(square) => 0.0,
            _ if piece.map(|it| it.color) == board.color_at(square) => wrong_kind,
            _ => 20.0,
        })
    };
    OpenStart::new(
        Square::ALL.map(costs),
        Prior::of_any_game(board.occupied().count()),
    )
}

fn traces(moves: &str) -> Vec<Trace> {
    let trace = |uci: &str| Trace::new(uci[..2].parse().unwrap(), uci[2..].parse().unwrap(), None);
    moves.split_whitespace().map(trace).collect()
}

fn solved(open: &OpenStart, moves: &str) -> Chess {
    let setup = open.solve(&traces(moves), Orientation::default()).unwrap();
    setup.start.position().clone()
}

#[test]
fn clear_evidence_is_believed_and_leaves_no_guess() {
    let truth = position(ITALIAN);
    let open = seeing(truth.board(), 12.0);
    let setup = open.solve(&[], Orientation::default()).unwrap();
    assert_eq!(setup.start.position(), &truth);
    assert_eq!(open.guesses(&setup, &setup.start), Bitboard::EMPTY);
}

#[test]
fn a_move_settles_its_piece_and_the_side_to_move() {
    let misread = position(&ITALIAN.replace("2n2n2/2b1", "2n2b2/2n1"));
    let open = seeing(misread.board(), 3.0);
    let start = solved(&open, "c5f2");
    assert_eq!(
        start.board().piece_at(Square::C5),
        Some(Color::Black.bishop())
    );
    assert_eq!(start.turn(), Color::Black);
}

#[test]
fn a_check_that_nobody_heeds_was_no_check() {
    let misread = position("4k3/8/8/8/7b/8/P7/4K3 w - - 0 1");
    let start = solved(&seeing(misread.board(), 3.0), "a2a3");
    assert!(!start.is_check());
    assert_eq!(start.board().occupied(), misread.board().occupied());
}

#[test]
fn a_pawn_that_goes_backwards_shows_that_the_board_is_turned() {
    let open = seeing(position("8/2k5/8/3p4/8/5P2/8/4K3 w - - 0 1").board(), 12.0);
    let [plain, turned] = [Orientation::default(), Orientation::TURNED]
        .map(|way| open.solve(&traces("f3f2"), way).unwrap().cost);
    assert!(turned + DOUBTFUL < plain, "{turned} {plain}");
}

#[test]
fn a_position_with_pawns_back_home_is_of_another_game() {
    let (earlier, later) = (position(ITALIAN), Chess::default());
    let cost = |seen: &Chess, before: Option<&Chess>| {
        let mut open = seeing(seen.board(), 7.0);
        before.inspect(|it| open.prior = Prior::reachable_from(it.board(), 32));
        open.solve(&[], Orientation::default()).unwrap().cost
    };
    assert!(cost(&earlier, Some(&later)) < cost(&earlier, None) + DOUBTFUL);
    assert!(cost(&later, Some(&earlier)) > cost(&later, None) + DOUBTFUL);
}

#[test]
fn the_moves_of_any_game_are_made_legal_and_every_wrong_piece_is_a_guess() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut play = |mut line: Line, plies| {
            for _ in 0..plies {
                if let Some(legal) = rng.choice(line.position().legal_moves()) {
                    line = line.then(legal, Origin::default());
                }
            }
            line
        };
        let start = play(Line::new(Chess::default()), 16).position().clone();
        let line = play(Line::new(start.clone()), 30);
        let (open, truth) = (seeing(start.board(), 5.0), Setup::plain(&start));
        let setup = open
            .solve(&Trace::all_of(&line), truth.orientation)
            .unwrap();
        let replayed = setup.replay(&line, &truth).unwrap();
        let wrong = differing(start.board(), setup.start.position().board());
        assert!(wrong.is_subset(open.guesses(&setup, &replayed)), "{seed}");
    }
}
