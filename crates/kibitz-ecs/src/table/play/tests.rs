//! A match on made-up states of a table.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, Position};

use super::*;
use crate::table::GameState;
use kibitz_game::{Doubt, Ending, Game, Standing, Start, Status};
use kibitz_tracker::tracking::{Correction, Rest, Settled};

const ITALIAN: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5";

fn ucis(moves: &str) -> Vec<UciMove> {
    moves
        .split_whitespace()
        .map(|uci| uci.parse().unwrap())
        .collect()
}

fn table(moves: &str) -> GameState {
    let mut game = Game::default();
    ucis(moves)
        .into_iter()
        .for_each(|uci| game.play(uci).unwrap());
    let mut state = GameState::from_games([game]);
    state.id = "one".to_owned();
    state
}

fn line(moves: &str) -> MatchLine {
    MatchLine::of(&table(moves).game)
}

fn showing(moves: &str, shows_game: bool) -> Rest {
    let standing = Standing::of(line(moves).end().board());
    Rest::Settled(Settled {
        standing,
        shows_game,
        is_long: false,
    })
}

/// Lets the match see a board at rest after these moves.
fn see(board_match: &mut BoardMatch, moves: &str) -> Vec<MatchAction> {
    board_match.follow(&table(moves), &showing(moves, true))
}

fn online(moves: &str) -> BoardMatch {
    let mut board_match = BoardMatch::online(Color::White, line(moves), Vec::new());
    see(&mut board_match, moves);
    board_match
}

fn engine(moves: &str) -> BoardMatch {
    let mut board_match = BoardMatch::against_engine(Color::White, None);
    see(&mut board_match, moves);
    board_match
}

fn words(board_match: &BoardMatch) -> String {
    board_match
        .prompt()
        .wording(Style::Written, &Default::default())
        .line()
}

fn outgoing(board_match: &BoardMatch) -> Option<String> {
    board_match.outgoing().map(|(_, uci)| uci.to_string())
}

#[test]
fn a_move_is_sent_only_once_the_board_is_left_alone() {
    let mut game = online("");
    game.follow(&table("e2e3"), &Rest::Disturbed);
    assert_eq!(outgoing(&game), None);
    game.follow(&table("e2e4"), &Rest::Restless);
    assert!(matches!(game.prompt(), Prompt::Confirm(_)) && outgoing(&game).is_none());
    see(&mut game, "e2e4");
    assert_eq!(outgoing(&game).unwrap(), "e2e4");
}

#[test]
fn a_move_that_has_been_answered_on_a_later_picture_needs_no_rest() {
    let sent = [1.0, 2.0].map(|at| {
        let (mut game, mut state) = (online(""), table("e2e4 e7e5"));
        (state.game.plies[0].at, state.game.plies[1].at) = (Some(1.0), Some(at));
        game.follow(&state, &Rest::Disturbed);
        outgoing(&game).is_some()
    });
    assert_eq!(sent, [false, true]);
}

#[test]
fn a_rook_that_may_be_castling_is_asked_about_and_castling_is_then_sent() {
    let mut game = online(ITALIAN);
    see(&mut game, &format!("{ITALIAN} h1f1"));
    assert!(words(&game).contains("half of castling") && outgoing(&game).is_none());
    see(&mut game, &format!("{ITALIAN} e1g1"));
    assert_eq!(outgoing(&game).unwrap(), "e1g1");
    game.set_line(line(&format!("{ITALIAN} e1h1")));
    see(&mut game, &format!("{ITALIAN} e1g1"));
    assert_eq!(*game.prompt(), Prompt::Waiting);
}

#[test]
fn an_unsure_move_waits_for_the_players_word_which_may_be_another_reading() {
    let (mut game, mut state) = (online(""), table("e2e3"));
    state.game.plies[0].doubt = Some(Doubt::new("it is hidden", vec![ucis("e2e4")]));
    game.follow(&state, &showing("e2e3", true));
    let Prompt::Confirm(question) = game.prompt().clone() else {
        panic!()
    };
    game.confirm(Some(question.others[0]));
    let actions = game.follow(&state, &showing("e2e3", true));
    let replace = Correction::Replace {
        ply: 1,
        moves: ucis("e2e4"),
    };
    assert_eq!(
        (actions, outgoing(&game)),
        (vec![MatchAction::Correct(1, replace)], None)
    );
    game.follow(&table("e2e4"), &Rest::Disturbed);
    assert_eq!(outgoing(&game).unwrap(), "e2e4");
}

#[test]
fn a_move_that_was_taken_back_or_made_before_connecting_is_not_sent_by_itself() {
    let mut game = online("e2e4 e7e5 g1f3");
    game.set_line(line("e2e4 e7e5"));
    see(&mut game, "e2e4 e7e5 g1f3");
    assert_eq!(
        words(&game),
        "Take the moves back. Move the knight from f3 to g1."
    );
    see(&mut game, "e2e4 e7e5");
    see(&mut game, "e2e4 e7e5 g1f3");
    assert_eq!(outgoing(&game).unwrap(), "g1f3");

    let mut game = BoardMatch::online(Color::White, line("e2e4 e7e5"), Vec::new());
    see(&mut game, "e2e4 e7e5 g1f3");
    assert!(words(&game).contains("before the game was connected") && outgoing(&game).is_none());
}

#[test]
fn a_reply_is_told_once_and_a_wrong_or_half_made_one_gets_the_way_to_mend_it() {
    let mut game = engine("e2e4 d7d5 g1f3");
    game.reply("d5e4".parse().unwrap()).unwrap();
    let told = MatchAction::Announce(1, 4, "d5e4".parse().unwrap());
    assert_eq!(see(&mut game, "e2e4 d7d5 g1f3"), [told]);
    assert_eq!(words(&game), "Black plays dxe4. Pawn from d5 takes on e4.");
    assert_eq!(see(&mut game, "e2e4 d7d5 g1f3 d5d4"), []);
    assert_eq!(
        words(&game),
        "That is not the reply. Take the white piece off e4. Move the pawn from d4 to e4."
    );
    let mut board = line("e2e4 d7d5 g1f3").end().board().clone();
    board.discard_piece_at(shakmaty::Square::E4);
    let half = Settled {
        standing: Standing::of(&board),
        shows_game: false,
        is_long: false,
    };
    game.follow(&table("e2e4 d7d5 g1f3"), &Rest::Settled(half));
    assert_eq!(
        words(&game),
        "Finish the reply. Move the pawn from d5 to e4."
    );
    see(&mut game, "e2e4 d7d5 g1f3 d5e4");
    assert_eq!(*game.prompt(), Prompt::YourMove);
}

#[test]
fn an_engine_thinks_again_when_the_move_is_revised_or_taken_back() {
    let mut game = engine("e2e3");
    game.reply("e7e5".parse().unwrap()).unwrap();
    see(&mut game, "e2e4");
    assert_eq!(
        (game.prompt(), game.line()),
        (&Prompt::Waiting, &line("e2e4"))
    );
    game.reply("c7c5".parse().unwrap()).unwrap();
    see(&mut game, "");
    assert_eq!((game.prompt(), game.line()), (&Prompt::YourMove, &line("")));
}

#[test]
fn winding_far_back_against_an_engine_cuts_the_record_there() {
    let (mut game, mut state) = (engine(ITALIAN), table(ITALIAN));
    state.status = Status::InVariation;
    let actions = game.follow(&state, &showing("e2e4 e7e5", false));
    assert_eq!(
        actions,
        [MatchAction::Correct(
            1,
            Correction::SetMoves(ucis("e2e4 e7e5"))
        )]
    );
}

#[test]
fn a_running_game_is_taken_up_on_any_board() {
    let mut game = BoardMatch::online(Color::White, line(ITALIAN), Vec::new());
    let wanted = Start::new(line(ITALIAN).end().clone());
    assert_eq!(
        game.follow(&GameState::default(), &Rest::NoGame),
        [MatchAction::AwaitStart(wanted.clone())]
    );
    let mut state = GameState::from_games([Game::new(wanted)]);
    game.follow(&state, &showing(ITALIAN, true));
    state.game.play("c2c3".parse().unwrap()).unwrap();
    game.follow(&state, &showing(&format!("{ITALIAN} c2c3"), true));
    assert_eq!(game.outgoing(), Some((6, "c2c3".parse().unwrap())));

    // Another game on the board is closed, and never written over.
    let mut game = BoardMatch::online(Color::White, line(""), Vec::new());
    let start = MatchAction::AwaitStart(Start::new(Chess::default()));
    assert_eq!(
        see(&mut game, "d2d4 d7d5"),
        [start, MatchAction::Correct(1, Correction::NewGame)]
    );
}

#[test]
fn the_record_of_an_online_game_ends_with_the_sites_moves_and_result() {
    let (mut game, lost) = (online("e2e4 e7e5"), Ending::resignation(Color::White));
    game.finish(Some(lost));
    let actions = see(&mut game, "e2e4 e7e5 g1f3");
    let corrections = [
        Correction::SetMoves(ucis("e2e4 e7e5")),
        Correction::End(lost),
    ];
    assert_eq!(
        actions[..2],
        corrections.map(|it| MatchAction::Correct(1, it))
    );
    assert!(game.is_done());

    let mut game = online("f2f3 e7e5 g2g4");
    game.set_line(line("f2f3 e7e5 g2g4 d8h4"));
    game.finish(table("f2f3 e7e5 g2g4 d8h4").game.ending);
    see(&mut game, "f2f3 e7e5 g2g4");
    let spoken = game
        .prompt()
        .wording(Style::Spoken, &Default::default())
        .line();
    assert_eq!(spoken, "Black. Queen from David 8 to Hector 4, checkmate.");
    see(&mut game, "f2f3 e7e5 g2g4 d8h4");
    assert!(game.is_done());
}
