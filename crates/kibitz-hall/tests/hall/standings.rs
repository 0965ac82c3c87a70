//! Standings, earlier rounds, and the results as files.

use kibitz_game::GameResult;
use kibitz_hall::hall::RoundCommand::{Close, CorrectResult, Free, Pair, Start};
use kibitz_hall::hall::{PlayerStanding, Standings};

use crate::support::arbiter::{Operator, pairings};

/// Yates withdraws after one game, and Graf misses another.
const THREE_ROUNDS: &str = "Round,White,Black,Result\n\
    1,Euwe,Yates,1-0\n1,Colle,Graf,½-½\n\
    2,Graf,Euwe,- - +\n2,Colle,bye,1\n\
    3,Euwe,Colle,½-½\n3,Graf,bye,1\n\
    4,Colle,Graf,";

fn standings(file: impl AsRef<[u8]>) -> Standings {
    Operator::of(1).loads(file).round().standings()
}

fn rows(standings: &Standings) -> Vec<String> {
    let row = |it: &PlayerStanding| {
        let games = Vec::from_iter(it.encounters.iter().flatten().map(|it| &*it.text)).join(",");
        let PlayerStanding {
            rank,
            name,
            points,
            buchholz,
            sonneborn_berger,
            ..
        } = it;
        format!("{rank} {name} {points} {buchholz} {sonneborn_berger} {games}")
    };
    standings.players.iter().map(row).collect()
}

#[test]
fn unplayed_rounds_count_in_tie_breaks_as_fide_says() {
    // For Euwe, Yates has 1 point: a loss, and two draws after withdrawing. A bye counts as an
    // opponent with the player's own points, but at most 1½, and a forfeit as one with at most the
    // real opponent's.
    assert_eq!(
        rows(&standings(THREE_ROUNDS)),
        [
            "1 Euwe 2.5 4.5 3.5 4w1,3b+,2w½",
            "2 Colle 2 5.5 3.5 3w½,bye 1,1b½,3w",
            "3 Graf 1.5 5 2.5 2b½,1w-,bye 1,2b",
            "4 Yates 0 2.5 0 1b0",
        ]
    );
}

#[test]
fn the_results_as_csv_and_as_trf_read_back_to_the_same_standings() {
    let mut hall = Operator::of(1);
    let round = hall.loads(THREE_ROUNDS).round();
    let trf = round.standings().to_trf("Winter Open");
    let euwe = trf.lines().find(|line| line.contains("Euwe")).unwrap();
    assert_eq!(&euwe[80..119], " 2.5    1     4 w 1     3 b +     1 w =");
    for file in [round.results_to_csv(), trf.clone()] {
        assert_eq!(rows(&standings(&file)), rows(&round.standings()), "{file}");
    }
}

#[test]
fn one_player_keeps_one_row_and_a_name_is_no_formula() {
    let standings = standings(
        "Round,White,Black,Result\n1,\"Euwe, Max\",=1+1,½-½\n2,=1+1,max euwe,½-½\n3,=1+1,Max Euwe,",
    );
    assert_eq!(
        Vec::from_iter(standings.players.iter().map(|it| it.rank)),
        [1, 1]
    );
    assert!(standings.to_csv().contains("\n1,'=1+1,"));
}

#[test]
fn teams_have_match_points_only_where_they_play_matches() {
    let heading = "Round,White,White Team,Black,Black Team,Result\n";
    let league = "1,Euwe,North,Graf,South,1-0\n1,Colle,South,Yates,North,½-½\n\
        2,Graf,South,Euwe,North,1-0\n2,Yates,North,Colle,South,1-0\n3,Euwe,North,Graf,South,";
    let open =
        "1,Euwe,North,Yates,North,1-0\n1,Colle,South,Réti,,0-1\n2,Réti,,Euwe,,\n2,Colle,,bye,,½";
    for (rounds, teams) in [
        (league, "1,North,3,2.5\n2,South,1,1.5\n"),
        (open, "1,North,,1\n2,South,,0.5\n"),
    ] {
        let csv = standings(format!("{heading}{rounds}")).teams_to_csv();
        assert_eq!(csv.split_once('\n').unwrap().1, teams);
    }
}

#[test]
fn a_closed_round_names_its_missing_results_which_can_be_entered_later() {
    let (mut hall, first) = (
        Operator::of(1),
        "Round,White,Black\n1,Euwe,Graf\n1,Colle,Yates",
    );
    hall.loads(first).says(Start).play(1, "e2e4");
    let closed = hall
        .finish(1, GameResult::Draw)
        .says(Close)
        .round()
        .to_string();
    assert!(
        closed.contains("No result on board 2 (Colle - Yates)"),
        "{closed}"
    );
    let correct = |round: &str| CorrectResult {
        round: round.to_owned(),
        board: 2,
        result: Some(GameResult::BlackWins),
    };
    hall.loads("White,Black\nGraf,Colle\nYates,Euwe")
        .says(correct("1"));
    assert_eq!(hall.round().standings().players[0].name, "Yates");
    assert!(hall.try_to(correct("7")).unwrap().contains("round 7"));

    // Loading a played round by mistake loses nothing, and only `free` ends the event.
    let again = hall.try_to(Pair(pairings(first).unwrap()));
    assert!(again.unwrap().contains("round 1 has been played"));
    assert_eq!(hall.round().earlier.len(), 1);
    let next_event = hall.says(Free).loads("White,Black\nEuwe,Graf").round();
    assert_eq!((&*next_event.name, next_event.earlier.len()), ("1", 0));
}
