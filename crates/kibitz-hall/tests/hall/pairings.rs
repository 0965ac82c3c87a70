//! Pairings as programs and spreadsheets save them.

use kibitz_hall::hall::RoundCommand::{Close, Next, Start};

use crate::support::arbiter::{Operator, pairings};
use kibitz_testing::shared;

const SAMPLE: &str = include_str!("../../../../tests/samples/pairings.csv");

#[track_caller]
fn read(text: impl AsRef<[u8]>, tags: &str) -> Vec<String> {
    Operator::of(1).loads(text).lines(tags)
}

#[test]
fn the_sample_reads_the_same_however_a_spreadsheet_saves_it() {
    let expected = [
        "1 Menchik, Vera|2350|Euwe, Max|2650 *",
        "2 Réti, Richard|2600|Lasker, Emanuel|2720 *",
        "3 Graf, Sonja|2200|Colle, Edgard|2490 1-0",
        "0 Yates, Frederick|2470|Bye| 1/2-1/2",
    ];
    let separated = |by: &str| {
        SAMPLE
            .replace(", ", "\0")
            .replace(',', by)
            .replace('\0', ", ")
    };
    let wide = format!("\u{feff}{}", separated("\t").replace('"', ""));
    for saved in [
        SAMPLE.into(),
        format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")).into_bytes(),
        format!("sep=;\n{}", separated(";").replace("2350", "2.350,00")).into_bytes(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        SAMPLE.replace("\n1", "\n#REF!").into_bytes(),
        // Windows-1252.
        SAMPLE.chars().map(|letter| letter as u8).collect(),
        format!("Club night,,,,,\n,,,,,\n{SAMPLE},,,,,\nTotal,,9620,,,7860\nPrinted today\n")
            .into_bytes(),
        separated(", ")
            .replace("White Elo", "white_rating")
            .replace("\n1", "\n1.0")
            .into_bytes(),
    ] {
        assert_eq!(
            read(&saved, "White WhiteElo Black BlackElo"),
            expected,
            "{}",
            String::from_utf8_lossy(&saved)
        );
    }
}

#[test]
fn the_layouts_of_pairing_programs_are_understood() {
    let tags = "Round White WhiteElo WhiteTitle Black BlackElo";
    let repeated_headings = "Winter Open\nRound 3 on 2026/01/10 at 14:00\n\
        Bo.;No.;;Name;Rtg;Pts.;Result;Pts.;;Name;Rtg;No.\n\
        1;4;GM;Euwe, Max;2650;2;;1½;;Graf, Sonja;0;9\n\
        2;7;;Colle, Edgard;2490;1;- - +;1;;Yates, Frederick;2470;3\n\
        3;8;;Réti, Richard;2600;0;0;;;not paired;;\n";
    assert_eq!(
        read(repeated_headings, tags),
        [
            "1 3.1|Euwe, Max|2650|GM|Graf, Sonja| *",
            "2 3.2|Colle, Edgard|2490||Yates, Frederick|2470 0-1",
            "0 3|Réti, Richard|2600||Bye| 0-1",
        ]
    );
    let ratings_in_names = "Bd\t#\tRes\tWhite\t#\tRes\tBlack\n\
        11\t4\t1F\tMax Euwe (2650 2.0)\t9\t0F\tSonja Graf (unr. 1.5)\n\t5\t½\tRichard Réti (2600 0.0)\t\t\tBYE\n";
    assert_eq!(
        read(ratings_in_names, tags),
        [
            "11 1.11|Max Euwe|2650||Sonja Graf| 1-0",
            "0 1|Richard Réti|2600||Bye| 1/2-1/2"
        ]
    );
    let german = "Paarungsliste der 2. Runde\nTisch;TNr;Teilnehmer;Punkte;-;TNr;Teilnehmer;Punkte;Ergebnis\n5;1;Euwe;(1);-;2;Graf;(1); - \n";
    assert_eq!(read(german, tags), ["5 2.5|Euwe|||Graf| *"]);
    let split =
        "Black First Name,Black Last Name,White First Name,White Last Name\nSonja,Graf,Max,Euwe";
    assert_eq!(read(split, tags), ["1 1.1|Euwe, Max|||Graf, Sonja| *"]);
    assert_eq!(
        read("2,Euwe,Graf\n1,Bye Hansen,Colle", "White"),
        ["1 Bye Hansen *", "2 Euwe *"]
    );
}

#[test]
fn a_pgn_of_tags_gives_boards_by_its_round_tags_and_only_unplayed_results() {
    let game = |round: &str, white: &str, black: &str, more: &str| {
        format!("[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n{more}\n")
    };
    let text = [
        game(
            "3.4",
            "Euwe",
            "Graf",
            "[Result \"1-0\"]\n[WhiteTitle \"GM\"]\n[ECO \"C50\"]\n",
        ),
        game(
            "3.2",
            "Colle",
            "Yates",
            "[Result \"0-1\"]\n[Termination \"forfeit\"]\n",
        ),
        game("3.5", "Réti", "BYE", ""),
    ];
    assert_eq!(
        read(text.concat(), "Round White WhiteTitle ECO"),
        ["2 3.2|Colle|| 0-1", "4 3.4|Euwe|GM| *", "0 3|Réti|| 1-0"]
    );
}

#[test]
fn a_workbook_gives_its_rounds_and_its_event_and_ratings_carry_over() {
    for workbook in [
        &include_bytes!("../../../../tests/samples/pairings.xlsx")[..],
        include_bytes!("../../../../tests/samples/pairings.ods"),
    ] {
        let (mut hall, tags) = (Operator::of(1), "Event Round White WhiteElo Black BlackElo");
        let lines = hall.loads(workbook).lines(tags);
        assert_eq!(lines[3], "4 Winter Open|1.4|Réti|2600|Colle|2490 *");
        assert_eq!(lines[6..], ["0 Winter Open|1|Yates|2470|Bye| 1-0"]);
        let lines = hall.says(Start).says(Close).says(Next).lines(tags);
        assert_eq!(lines[2], "3 Winter Open|2.3|Yates|2470|Euwe|2650 *");
    }
}

#[test]
fn a_trf_gives_the_round_that_has_no_results_and_the_standings_before_it() {
    let trf = include_str!("../../../../tests/samples/pairings.trf");
    for saved in [
        trf.as_bytes().to_vec(),
        trf.chars().map(|letter| letter as u8).collect(),
        // Trimmed lines, and columns that are counted in bytes.
        trf.replace("  \r\n", "\n")
            .replace("Richard ", "Richard")
            .into_bytes(),
    ] {
        let mut hall = Operator::of(1);
        assert_eq!(
            hall.loads(saved)
                .lines("Site Round White WhiteTitle Black BlackElo"),
            [
                "1 Hastings|3.1|Euwe, Max|GM|Graf, Sonja| *",
                "2 Hastings|3.2|Colle, Edgard||Réti, Richard|2600 *",
                "0 |3|Menchik, Vera|WGM|Bye| 1-0"
            ]
        );
        let standings = hall.round().standings();
        let reti = standings.players.iter().find(|it| it.name.starts_with('R'));
        assert_eq!(
            (reti.unwrap().points, &*hall.round().event),
            (1.5, "Winter Open")
        );
    }
    let refusal = pairings(trf.replace("   3 w 1", "   4 w 1")).unwrap_err();
    assert!(refusal.contains("player 1 and the opponent disagree on round 1"));
}

#[test]
fn only_a_missing_opponent_gives_a_bye() {
    let table =
        "Board,White,Black\n1,=1+1,Euwe\n2,Graf,007\n3,Colle,#REF!\n4,?,Yates\n5,Réti,-\n,5,5";
    assert_eq!(
        read(table, "White Black"),
        [
            "1 =1+1|Euwe *",
            "2 Graf|007 *",
            "3 Colle| *",
            "4 |Yates *",
            "0 Réti|Bye 1-0"
        ]
    );
    let pgn = "[White \"Euwe\"]\n[Black \"?\"]\n\n*\n\n\
        [White \"Graf\"]\n[Black \"Colle\"]\n[Result \"0-0\"]\n\n0-0";
    assert_eq!(read(pgn, "White"), ["1 Euwe *", "2 Graf 0-0"]);
}

#[test]
fn what_cannot_be_read_for_sure_is_refused() {
    for (text, words) in [
        (&b"Name,Score\nEuwe,3"[..], "head them White and Black"),
        (b"", "head them White and Black"),
        (b"White,Black\n", "holds no pairings"),
        (
            b"Board,White,Black\n1,Euwe, Max,Graf",
            "line 2 has more cells",
        ),
        (
            b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00",
            "it is damaged, or no workbook",
        ),
    ] {
        let refusal = pairings(text).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
    let of_round = pairings("Round,White,Black\n1,Euwe,Graf")
        .unwrap()
        .of_round("2");
    assert!(of_round.unwrap_err().to_string().ends_with("choose from 1"));
}

#[test]
#[ignore = "needs ../shared"]
fn real_pairings_from_lichess_and_a_round_from_dgt_are_read() {
    let shared = |name| std::fs::read(shared(&format!("pgn/{name}.pgn"))).unwrap();
    let lines = read(
        shared("lichess-broadcast-pairings-only"),
        "Round WhiteElo BlackFideId",
    );
    assert_eq!(
        lines[..2],
        ["1 1.1|2749|25059530 *", "2 1.2|2659|35009192 *"]
    );
    let lines = read(shared("dgt-livechess-2.2.5-round"), "");
    assert!(
        lines.len() > 1 && lines.iter().all(|line| line.ends_with(" *")),
        "{lines:?}"
    );
}
