//! Which games make up a round, and what the operator can change.

use bevy::prelude::Messages;
use kibitz_ecs::table::{ClockEvent, ClockInput};
use kibitz_game::{Game, GameResult, Start as Position};
use kibitz_hall::hall::RoundCommand::*;
use kibitz_hall::hall::{Absent, Points, RoundStage};

use crate::support::arbiter::{Operator, pairings};
use kibitz_testing::pgn::tags;

const TWO: &str = "Board,White,Elo,Black,Elo\n1,Menchik,2350,Euwe,2650\n2,Réti,,Lasker,2720";
const NEXT: &str = "Board,White,Black\n1,Euwe,Réti\n2,Lasker,Menchik";
const LONG: &str = "e2e4 e7e5 g1f3";

fn in_play(boards: usize) -> Operator {
    let mut hall = Operator::of(boards);
    hall.loads(TWO).says(Start);
    hall
}

#[test]
fn a_pairing_holds_one_game_and_neither_the_warm_up_nor_the_blitz() {
    let mut hall = Operator::of(3);
    assert_eq!(hall.on_air(1), None);
    hall.loads(TWO).play(1, "a2a4 a7a5 b2b4").play(2, "h2h4");
    assert_eq!(
        hall.says(Start).play(1, "b7b5").lines("White"),
        ["1 Menchik *", "2 Réti *"]
    );
    assert_eq!(hall.round().games[0].other_game, Some(1));
    hall.new_game(1, LONG)
        .finish(1, GameResult::Draw)
        .new_game(1, "d2d4 d7d5 c2c4");
    // No result was signalled here, and nobody is paired on the third board.
    hall.new_game(2, LONG).new_game(2, "c2c4").play(3, "g2g3");
    assert_eq!(
        hall.lines("Round"),
        [format!("1 1.1 {LONG} 1/2-1/2"), format!("2 1.2 {LONG} *")]
    );
    assert_eq!(
        [1, 3].map(|board| hall.on_air(board).unwrap()),
        [vec![LONG], vec![]]
    );
    assert!(!hall.round().games[0].is_on_board);
}

#[test]
fn a_false_start_gives_way_and_the_operator_has_the_last_word() {
    let mut hall = in_play(1);
    assert_eq!(
        hall.play(1, "a2a3").new_game(1, LONG).on_air(1).unwrap(),
        [LONG]
    );
    assert_eq!(
        hall.says(Hold {
            board: 1,
            game: Some(1)
        })
        .on_air(1)
        .unwrap(),
        ["a2a3"]
    );
    assert_eq!(
        hall.says(Hold {
            board: 1,
            game: None
        })
        .on_air(1)
        .unwrap(),
        [""]
    );
    assert_eq!(hall.new_game(1, "d2d4").on_air(1).unwrap(), ["d2d4"]);
    assert_eq!(hall.says(WarmUp).on_air(1).unwrap(), [""]);
    assert_eq!(hall.says(StartLate).on_air(1).unwrap(), ["d2d4"]);
    assert!(
        hall.try_to(Hold {
            board: 1,
            game: Some(9)
        })
        .unwrap()
        .contains("no game 9")
    );
}

#[test]
fn rounds_follow_each_other_with_no_restart() {
    let mut hall = in_play(2);
    let first_ids: Vec<String> = hall
        .round()
        .games
        .iter()
        .map(|one| one.id.clone())
        .collect();
    let next = Pair(pairings(NEXT).unwrap());
    assert!(
        hall.try_to(next.clone())
            .unwrap()
            .contains("close it first")
    );
    hall.play(1, LONG)
        .says(Close)
        .play(1, "b8c6")
        .play(2, "d2d4");
    assert_eq!(hall.lines(""), [format!("1 {LONG} *"), "2 *".to_owned()]);
    assert_eq!(
        hall.says(Reopen).on_air(1).unwrap(),
        [format!("{LONG} b8c6")]
    );
    hall.says(Close)
        .says(next)
        .says(StartLate)
        .new_game(2, "c2c4");
    assert_eq!(
        hall.lines("Round White"),
        ["1 2.1|Euwe *", "2 2.2|Lasker c2c4 *"]
    );
    assert!(
        hall.round()
            .games
            .iter()
            .all(|one| !first_ids.contains(&one.id))
    );
    assert_eq!(hall.says(Close).says(Free).on_air(1), None);
}

#[test]
fn a_file_of_all_rounds_begins_at_the_first_without_results_and_goes_on() {
    let mut hall = Operator::of(1);
    hall.loads("Round,White,Black,Result\n1,Graf,Colle,1-0\n2,Colle,Yates,\n3,Yates,Graf,");
    assert_eq!(hall.lines("Round White"), ["1 2.1|Colle *"]);
    assert_eq!(
        hall.says(Start)
            .says(Close)
            .says(Start)
            .lines("Round White"),
        ["1 3.1|Yates *"]
    );
    assert_eq!(hall.round().stage, RoundStage::Playing);
}

#[test]
fn swaps_forfeits_byes_and_corrected_names_keep_the_tags_that_match_games() {
    let mut hall = in_play(2);
    let stable = |hall: &Operator| {
        Vec::from_iter(
            hall.round()
                .games
                .iter()
                .take(2)
                .map(|one| tags(&one.game, "Round Board GameId")),
        )
    };
    let before = stable(&hall);
    hall.play(1, LONG)
        .says(SwapColours { board: 1 })
        .play(2, "d2d4");
    hall.says(Forfeit {
        board: 2,
        absent: Some(Absent::White),
    });
    hall.says(Bye {
        player: "Yates".into(),
        points: Some(Points::Half),
    });
    hall.loads(TWO.replace("Lasker", "\"Lasker, Emanuel\""));
    assert_eq!(
        hall.lines("White WhiteElo Black Termination"),
        [
            &format!("1 Euwe|2650|Menchik| {LONG} *"),
            "2 Réti||Lasker, Emanuel|forfeit 0-1",
            "0 Yates||Bye|bye 1/2-1/2"
        ]
    );
    assert_eq!(stable(&hall), before);
    assert_eq!(
        hall.says(Forfeit {
            board: 2,
            absent: None
        })
        .on_air(2)
        .unwrap(),
        ["d2d4"]
    );
    hall.says(Seat {
        board: 1,
        white: "Euwe, Max".into(),
        black: "Graf".into(),
    });
    assert_eq!(
        tags(&hall.round().games[0].game, "White WhiteElo Black BlackElo"),
        "Euwe, Max|2650|Graf|"
    );
    let paired = Bye {
        player: "graf".into(),
        points: Some(Points::One),
    };
    assert!(hall.try_to(paired).unwrap().contains("paired on board 1"));
}

#[test]
fn a_moved_pair_gets_the_game_of_the_board_that_it_sits_at() {
    let mut hall = in_play(3);
    hall.play(1, LONG)
        .says(Move { board: 1, to: 2 })
        .play(2, "d2d4");
    assert_eq!(
        hall.lines("Round"),
        ["2 1.1 d2d4 *", &format!("1 1.2 {LONG} *")]
    );

    // What others played on a spare board is not theirs.
    let mut hall = in_play(3);
    hall.play(3, "h2h4 h7h5 g2g4")
        .set_up(3, Game::default())
        .says(Move { board: 2, to: 3 });
    assert_eq!(
        hall.play(3, "c2c4").play(2, "a2a4").lines("Round"),
        ["1 1.1 *", "3 1.2 c2c4 *"]
    );

    // Nor is the game of a pair that has finished and left.
    hall.finish(3, GameResult::WhiteWins)
        .says(Move { board: 1, to: 3 })
        .new_game(3, "g2g3");
    assert_eq!(hall.lines("Round"), ["3 1.1 g2g3 *", "1 1.2 c2c4 1-0"]);
}

#[test]
fn a_game_that_is_carried_to_another_board_stays_one_game() {
    let mut hall = in_play(3);
    hall.play(1, LONG).play(2, "d2d4");
    assert!(
        hall.try_to(Carry { board: 1, to: 2 })
            .unwrap()
            .contains("has a game in progress")
    );
    let there = Game::new(Position::new(hall.round().games[0].game.position()));
    hall.says(Carry { board: 1, to: 3 })
        .play(1, "a7a6")
        .play(3, "b2b3");
    hall.set_up(3, there)
        .play(3, "b8c6")
        .finish(3, GameResult::BlackWins);
    assert_eq!(hall.lines("Round")[0], format!("3 1.1 {LONG} b8c6 0-1"));
}

#[test]
fn renumbered_boards_give_their_games_to_the_right_pairs() {
    let mut hall = in_play(2);
    hall.play(1, LONG)
        .play(2, "d2d4")
        .says(Renumber { board: 1, to: 2 });
    assert_eq!(
        hall.lines("White"),
        ["1 Menchik d2d4 *", &format!("2 Réti {LONG} *")]
    );
    assert!(
        hall.try_to(Renumber { board: 7, to: 1 })
            .unwrap()
            .contains("board 7")
    );
}

#[test]
fn a_double_forfeit_is_a_result_and_a_pairing_without_a_camera_is_marked() {
    let mut hall = in_play(1);
    assert!(
        hall.round()
            .to_string()
            .ends_with("not begun (no camera)\n")
    );
    let absent = Some(Absent::Both);
    hall.says(Forfeit { board: 2, absent });
    assert_eq!(hall.lines("Termination")[1], "2 double forfeit 0-0");
    assert!(hall.round().to_string().ends_with("0-0 by forfeit\n"));
}

#[test]
fn only_the_rounds_unfinished_games_have_their_clocks_stopped_and_resumed() {
    let mut hall = in_play(3);
    hall.play(1, LONG)
        .play(2, LONG)
        .finish(2, GameResult::Draw)
        .play(3, LONG);
    let table = hall.round().games[0].table.unwrap();
    for (command, input) in [(Close, ClockInput::Stop), (Reopen, ClockInput::Resume)] {
        let world = hall.says(command).stand.app.world_mut();
        let mut events = world.resource_mut::<Messages<ClockEvent>>();
        assert_eq!(
            Vec::from_iter(events.drain()),
            [ClockEvent { table, input }]
        );
    }
}
