//! Reading PGN as programs and people write it, and writing it back.

use std::fs;
use std::io::{self, Read};
use std::process::Command;

use kibitz_game::{Doubt, Ending, Game, GameResult, PgnEntry, PgnReader, Reason, Variation};

use kibitz_testing::pgn::{clean, movetext};
use kibitz_testing::{Home, shared};

const ANNOTATED: &str = r#"[Event "A \"quoted\" \\ {name}"]
[Site "Café"]
[Date "2026.01.02"]
[Round "1"]
[White "Müller"]
[Black "Peña"]
[Result "0-1"]
[Zebra "last letter"]
[Variant "Standard"]
[Annotator "first letter"]

{Before.} 1. e4 $1 $14 {One.} {Two [%eval 0.3]} ({Or} 1. d4 d5 (1... Nf6
{Deep.}) (1... -- 2. c4) 2. c4) {After.} 1... e5 0-1
"#;

fn entries(text: impl AsRef<[u8]>) -> Vec<PgnEntry> {
    PgnReader::new(text.as_ref()).map(Result::unwrap).collect()
}

fn said(entry: &PgnEntry) -> String {
    entry.problems.iter().map(|p| format!("{p}\n")).collect()
}

fn plies(entries: &[PgnEntry]) -> Vec<Option<usize>> {
    let count = |entry: &PgnEntry| entry.game.as_ref().map(|game| game.plies.len());
    entries.iter().map(count).collect()
}

/// What pgn-extract complains of, less the lines that say where.
fn faults(home: &Home, pgn: impl AsRef<[u8]>) -> Vec<String> {
    let mut checker = Command::new("/usr/games/pgn-extract");
    checker
        .args(["-r", "-s", "--quiet"])
        .arg(home.write("checked.pgn", pgn));
    let output = checker.output().expect("scripts/test installs pgn-extract");
    let lines = String::from_utf8_lossy(&output.stderr).into_owned();
    let is_fault = |line: &&str| !line.starts_with("File ") && !line.contains(" - ");
    lines.lines().filter(is_fault).map(str::to_owned).collect()
}

#[test]
fn tags_comments_glyphs_and_variations_survive_a_round_trip() {
    let game = clean(ANNOTATED);
    assert_eq!(game.tag("Event"), Some(r#"A "quoted" \ {name}"#));
    assert_eq!(game.plies[0].glyphs, [1, 14]);
    assert_eq!(
        game.variations[0].variations[0].plies[0].comments,
        ["Deep."]
    );
    assert_eq!(game.to_pgn(), ANNOTATED);
    let stored = serde_json::to_string(&game).unwrap();
    assert_eq!(serde_json::from_str::<Game>(&stored).unwrap(), game);
}

#[test]
fn doubts_times_and_loss_come_back_as_such() {
    let line = |moves: &str| {
        moves
            .split(' ')
            .map(|uci| uci.parse().unwrap())
            .collect::<Vec<_>>()
    };
    let mut game = clean("1. e4 {[%clk\n1:30:58]} e5 {good [%emt 0:02,5] move} *");
    assert_eq!(game.plies[0].time.left, Some(5458.0));
    assert_eq!(game.plies[1].time.spent, Some(2.5));
    assert_eq!(game.plies[1].comments, ["good move"]);
    game.plies[1].time.is_estimate = true;
    game.plies[1].doubt = Some(Doubt::new("dark; or dim", vec![line("e7e6 d2d4"), vec![]]));
    game.plies[1].confidence = 0.5;
    game.variations.push(Variation::new(2, line("g1f3 b8c6")));
    game.lost = Some("the light went out".to_owned());
    for is_all_estimated in [false, true] {
        game.plies[0].time.is_estimate = is_all_estimated;
        let mut read = clean(game.to_pgn());
        read.tags.clear();
        assert_eq!(read, game);
    }
    assert_eq!(faults(&Home::new(), game.to_pgn()), [""; 0]);
    assert_ne!(faults(&Home::new(), "1. e5 *"), [""; 0]);

    let (result, reason) = (GameResult::WhiteWins, Reason::Flag);
    game.ending = Some(Ending { result, reason });
    assert_eq!(clean(game.to_pgn()).ending, game.ending);
}

#[test]
fn forfeits_and_penalties_are_results_and_no_moves() {
    use GameResult::*;
    for (forms, result, reason) in [
        (
            &["0-0", "0 - 0", "0–0", "0:0"][..],
            BothLose,
            Reason::Entered,
        ),
        (
            &["1/2-0", "½-0", "0.5-0", "1/2 - 0"],
            WhiteHalf,
            Reason::Entered,
        ),
        (
            &["0-1/2", "0-½", "0-0.5", "0 - 1/2"],
            BlackHalf,
            Reason::Entered,
        ),
        (
            &["+:-", "+/-", "+-", "+--", "+ - -", "1F-0F"],
            WhiteWins,
            Reason::Forfeit,
        ),
        (
            &["-:+", "-/+", "-+", "--+", "- - +", "0-1ff"],
            BlackWins,
            Reason::Forfeit,
        ),
        (&["-:-", "-/-", "- - -", "0F-0F"], BothLose, Reason::Forfeit),
    ] {
        for form in forms {
            for (moves, plies) in [("", 0), ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5", 6)] {
                let game = clean(format!("[Result \"{form}\"]\n\n{moves} {form}\n"));
                let kept = |game: &Game| (game.ending, game.plies.len());
                assert_eq!(
                    kept(&game),
                    (Some(Ending { result, reason }), plies),
                    "{form}"
                );
                assert!(game.plies.iter().all(|ply| ply.glyphs.is_empty()));
                assert_eq!(kept(&clean(game.to_pgn())), kept(&game), "{form}");
            }
        }
    }
}

#[test]
fn castling_with_zeros_is_still_a_move_in_a_game_that_both_lose() {
    let opening = "[Result \"0-0\"]\n\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5";
    for (rest, plies) in [
        ("4. 0-0", 7),
        ("4. 0-0 0-0 {both left}", 7),
        ("4. 0-0 0-0 0-0", 8),
        ("4. 0-0 0-0 {safe} 5. d3 *", 9),
    ] {
        let text = format!("{opening} {rest}\n\n[Result \"1-0\"]\n\n1. d4 1-0");
        let entries = PgnReader::new(text.as_bytes()).map(Result::unwrap);
        let read = entries.map(|entry| (entry.game.unwrap().plies.len(), entry.problems.len()));
        assert_eq!(Vec::from_iter(read), [(plies, 0), (1, 0)], "{rest}");
    }
    let written = clean(opening).to_pgn();
    assert!(written.contains("[Result \"0-0\"]") && written.ends_with("Bc5 *\n"));
}

#[test]
fn the_reason_for_a_result_and_a_fallen_flag_read_back() {
    let mut game = clean("1. e4 e5 {solid} 2. Nf3 *");
    for (ending, flag_after) in [
        (None, Some(2)),
        (Some(Ending::AGREED_DRAW), Some(0)),
        (Some(Ending::resignation(shakmaty::Color::Black)), None),
    ] {
        (game.ending, game.flag_after) = (ending, flag_after);
        let mut read = clean(game.to_pgn());
        read.tags.clear();
        assert_eq!(read, game);
    }
    game.flag_after = Some(3);
    assert!(
        game.to_pgn()
            .contains("2. Nf3 {flag: Black ran out of time}")
    );
    assert!(game.to_text().contains("Black's flag fell at move 2."));
}

#[test]
fn every_usual_encoding_and_line_end_reads_the_same() {
    let marked = format!("\u{feff}{}", ANNOTATED.replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ANNOTATED.chars().map(|c| c as u8).collect(),
        ANNOTATED.replace('\n', "\r").into_bytes(),
        ANNOTATED.replace('\n', " \n\n").into_bytes(),
        ANNOTATED.replace('\n', " ").into_bytes(),
        ANNOTATED.replace(" [%", "\u{a0}[%").into_bytes(),
        format!("% a note\n{ANNOTATED}\x1a").into_bytes(),
    ] {
        assert_eq!(clean(bytes), clean(ANNOTATED));
    }
    let windows = clean(b"[White \"\x8aolc \x96 \x9e\x9f\"] *");
    assert_eq!(windows.tag("White"), Some("Šolc – žŸ"));
}

#[test]
fn a_letter_is_whole_wherever_a_long_file_is_cut() {
    for shift in 0..4 {
        let comment = "a".repeat(shift) + &"𝄞".repeat(40_000);
        let text = format!("\u{feff}1. e4 {{{comment}}} *");
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.into_bytes(), wide] {
            assert!(clean(bytes).plies[0].comments == [&*comment]);
        }
    }
}

#[test]
fn moves_read_the_same_however_they_are_spelled() {
    let wanted = "1. e4 Nf6 2. e5 d5 3. exd6 e6 4. dxc7 Bb4 5. cxb8=N O-O 1/2-1/2";
    for typed in [
        "1.e2-e4 Ng8-f6 2.e4-e5 d7-d5 3.e5xd6 e.p. e7-e6 4.d6:c7 Bf8-b4 5.c7xb8N 0-0 ½-½",
        "e2e4 g8f6 e4e5 d7d5 e5d6 e7e6 d6c7 f8b4 c7b8n e8g8 1/2–1/2",
        "1 e4 ♞f6, 2 e5 2…d5 3 ed6ep e6\n\n4 dxc7+ bb4 5 cxb8(N) O‑O 1/2 - 1/2",
        "1.\u{a0}E4 nf6 2. Pe5 d5 3. exd6e.p. e6 4. dxc7 Bb4 5. cxb8/N o-o 0.5-0.5",
    ] {
        assert_eq!(movetext(&clean(typed).to_pgn()), wanted);
    }
    let marked = clean("1. e4!? += ; sharp } or not\ne5?? *").to_pgn();
    assert_eq!(
        movetext(&marked),
        "1. e4 $5 $14 {sharp ) or not} 1... e5 $4 *"
    );
}

#[test]
fn a_bad_move_is_reported_with_its_place_and_all_else_is_kept() {
    for (word, why) in [
        ("Ke3", "is illegal"),
        ("Sf3", "is not a move"),
        ("Ne2", "is ambiguous"),
    ] {
        let read = entries(format!(
            "1. d4 *\n\n[Event \"B\"]\n\n1. e4 e5 2. Nc3 a6\n3. {word} (3. a3) d6 1-0\n\n1. c4 c5 *"
        ));
        assert_eq!(plies(&read), [Some(1), Some(4), Some(2)]);
        assert!(said(&read[1]).starts_with(&format!("game 2, line 6: 3. {word} {why}")));
        assert!(!read[1].problems[0].is_warning());
        let written = movetext(&read[1].game.as_ref().unwrap().to_pgn());
        assert!(written.ends_with(&format!("{{unread: 3. {word} ( 3. a3 ) d6}} 1-0")));
    }
    let timed = entries("1. e4 {[%clk 0:01:00]} e4 {[%clk 0:02:00]} *")
        .remove(0)
        .game
        .unwrap();
    assert_eq!(clean(timed.to_pgn()).plies[0].time.left, Some(60.0));
    let read = entries("1. e4 (1. d4 d4 (1... e6) 2. c4) e5 *");
    assert_eq!(plies(&read), [Some(2)]);
    assert!(said(&read[0]).contains("1... d4 is illegal"));
}

#[test]
fn damage_is_named_and_spares_the_next_game() {
    for (text, count, words) in [
        ("1. e4 {open e5", Some(1), "comment is never closed"),
        ("1. e4 (1. d4 d5", Some(1), "variation is never closed"),
        ("1. e4 {a {b} c} e5 *", Some(2), "nested brace"),
        ("1. e4 ) e5 *", Some(2), "out of place"),
        ("Club night, 2026\n1. e4 *", Some(1), "Club night"),
        (
            "[Site \"A\"] Hall 2\n[Round \"1\"]\n1. e4 *",
            Some(1),
            "Hall 2",
        ),
        ("1. e4 1-0 2. d4", Some(1), "2. d4"),
        ("1. f3 e5 2. g4 Qh4# 1-0", Some(4), "contradicts"),
        ("[Result \"0-1\"] 1. e4 1-0", Some(1), "the tag is kept"),
        (
            "[Variant \"Atomic\"]\n\n1. e4 *",
            None,
            "\"Atomic\" is not supported",
        ),
        (
            "[FEN \"8/8/8/8/8/8/8/8 w - - 0 1\"]\n\n*",
            None,
            "board is empty",
        ),
    ] {
        let read = entries(format!("{text}\n\n[Event \"Next\"]\n\n1. d4 d5 2. c4 *"));
        assert_eq!(plies(&read), [count, Some(3)], "{text}");
        assert!(said(&read[0]).contains(words), "{}", said(&read[0]));
    }
}

#[test]
fn games_part_without_results_or_moves() {
    assert_eq!(plies(&entries("1. e4 e5\n\n1. d4")), [Some(2), Some(1)]);
    let read = entries("[White \"A\"]\n\n[Event \"E\"]\n[White \"B\"]\n\n1. e4");
    assert_eq!(plies(&read), [Some(0), Some(1)]);
    assert_eq!(read[1].game.as_ref().unwrap().tag("Event"), Some("E"));
}

#[test]
fn chess960_castles_by_its_own_rules() {
    let game = clean("[Variant \"Chess960\"][FEN \"1k6/8/8/8/8/8/8/5KR1 w G - 0 1\"] 1. O-O *");
    assert_eq!(game.to_fen(), "1k6/8/8/8/8/8/8/5RK1 b - - 1 1");
    assert_eq!(clean(game.to_pgn()).plies, game.plies);
}

#[test]
fn a_game_past_a_limit_is_refused_and_the_next_is_read() {
    let nested = |depth| format!("1. e4 {}{} *", "(1. e4 ".repeat(depth), ")".repeat(depth));
    let deepest = clean(nested(100));
    assert_eq!(clean(deepest.to_pgn()).variations, deepest.variations);
    for (text, words) in [
        (nested(101), "100 levels"),
        (
            format!("[Event \"{}\"]", "a".repeat(20_000)),
            "10000 bytes in a tag",
        ),
        (
            format!("1. e4 {{{}}} *", "a".repeat(10_000_001)),
            "10000000 bytes",
        ),
        ("Nf3 Nf6 Ng1 Ng8 ".repeat(25_001), "100000 plies"),
        (
            (0..1001).map(|n| format!("[T{n} \"\"]\n")).collect(),
            "1000 tags",
        ),
    ] {
        let read = entries(format!("{text}\n\n[Event \"Next\"]\n\n1. d4 *"));
        assert_eq!(plies(&read), [None, Some(1)]);
        assert!(said(&read[0]).contains(words), "{}", said(&read[0]));
    }
}

#[test]
fn games_come_before_the_source_ends_and_what_is_not_text_is_refused() {
    let endless = ANNOTATED
        .as_bytes()
        .chain(ANNOTATED.as_bytes())
        .chain(io::repeat(b' '));
    assert_eq!(
        PgnReader::new(endless).next().unwrap().unwrap().game,
        Some(clean(ANNOTATED))
    );
    let error = PgnReader::new(io::repeat(0)).next().unwrap().unwrap_err();
    assert!(error.to_string().contains("not text"));
}

#[test]
fn whatever_is_read_from_mangled_text_is_written_soundly() {
    let mut chance = fastrand::Rng::with_seed(1);
    let letters: Vec<char> = "{}()[]\"\\;%$!?*.-=x18 \nOQbeé…♘".chars().collect();
    for _ in 0..3000 {
        let mut text: Vec<char> = ANNOTATED.chars().collect();
        for _ in 0..chance.usize(1..12) {
            let at = chance.usize(..text.len());
            text[at] = letters[chance.usize(..letters.len())];
        }
        let text = String::from_iter(text);
        for game in entries(&text).into_iter().filter_map(|entry| entry.game) {
            let again = entries(game.to_pgn());
            assert_eq!(plies(&again), [Some(game.plies.len())], "{text}");
            assert_eq!(said(&again[0]), "", "{text}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn files_from_other_programs_read_as_expected_and_are_written_without_new_faults() {
    let folder = shared("pgn");
    let expected = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let home = Home::new();
    assert!(expected.lines().count() > 1);
    for row in expected.lines().skip(1) {
        let [name, games, count, note] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let bytes = fs::read(folder.join(name)).unwrap();
        let read = entries(&bytes);
        let counts: Vec<usize> = plies(&read).into_iter().flatten().collect();
        let wanted = (games.parse().unwrap(), count.parse().unwrap());
        assert_eq!(
            (counts.len(), counts.iter().sum::<usize>()),
            wanted,
            "{name}"
        );

        let problems: String = read.iter().map(said).collect();
        let words = ["illegal", "contradict", "nested brace", "crazyhouse"];
        match words.iter().find(|word| note.contains(**word)) {
            Some(word) => assert!(problems.to_lowercase().contains(word), "{name}: {problems}"),
            None => assert_eq!(problems, "", "{name}"),
        }

        let write = |read: Vec<PgnEntry>| -> String {
            let games = read.into_iter().filter_map(|entry| entry.game);
            games.map(|game| game.to_pgn() + "\n").collect()
        };
        let written = write(read);
        assert!(write(entries(&written)) == written, "{name}");
        let (before, mut after) = (faults(&home, bytes), faults(&home, written));
        after.retain(|fault| !before.contains(fault));
        assert_eq!(after, [""; 0], "{name}");
    }
}
