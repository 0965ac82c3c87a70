use std::sync::Arc;

use shakmaty::Square::*;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Position};

use super::*;
use crate::{Game, PgnReader};

fn game(movetext: &str) -> Game {
    let entry = PgnReader::new(movetext.as_bytes()).next().unwrap().unwrap();
    assert_eq!(entry.problems, []);
    entry.game.unwrap()
}

fn text(game: &Game) -> String {
    let pgn = game.to_pgn();
    pgn.split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

fn line(moves: &str) -> Vec<UciMove> {
    let words = moves.split_whitespace();
    words.map(|uci| uci.parse().unwrap()).collect()
}

fn annotated(movetext: &str, annotations: &[Annotation]) -> String {
    let mut game = game(movetext);
    annotations
        .iter()
        .for_each(|annotation| game.annotate(annotation).unwrap());
    text(&game)
}

/// An annotated game after the tracker has read these moves, one reading after another.
fn reread(annotated: &str, readings: &[&str]) -> String {
    let (mut notes, mut shown) = (Overlay::of(&game(annotated)), Game::default());
    for reading in readings {
        shown = game(reading);
        notes.lay_over(&mut shown);
    }
    text(&shown)
}

#[test]
fn lines_nest_move_up_and_go_but_the_game_stays() {
    let add = |moves| Annotation::AddLine(line(moves));
    let mut steps = vec![
        add("e2e4 c7c5 g1f3"),
        add("e2e4 c7c5 c2c3"),
        add("e2e4 e7e6"),
    ];
    let with = |steps: &[Annotation]| annotated("1. e4 e5 *", steps);
    assert_eq!(
        with(&steps),
        "1. e4 e5 (1... c5 2. Nf3 (2. c3)) (1... e6) *"
    );
    steps.push(Annotation::PromoteLine(line("e2e4 c7c5 c2c3")));
    steps.push(Annotation::PromoteLine(line("e2e4 e7e6")));
    assert_eq!(
        with(&steps),
        "1. e4 e5 (1... e6) (1... c5 2. c3 (2. Nf3)) *"
    );
    steps.push(Annotation::RemoveLine(line("e2e4 c7c5 c2c3")));
    steps.push(Annotation::RemoveLine(line("e2e4 e7e5")));
    assert_eq!(with(&steps), "1. e4 e5 (1... e6) (1... c5 2. Nf3) *");
}

#[test]
fn an_illegal_line_or_one_too_deep_changes_nothing() {
    let mut game = game("1. e4 *");
    let illegal = game.annotate(&Annotation::AddLine(line("d2d4 d7d5 d4d5")));
    assert!(illegal.unwrap_err().to_string().starts_with("d4d5 is not"));
    assert_eq!(game.variations, []);

    let shuffle = line("g1f3 g8f6 f3g1 f6g8").repeat(20);
    let refusal = (1..shuffle.len()).find_map(|length| {
        let pawn = line(["a2a3", "a7a6"][length % 2]);
        game.annotate(&Annotation::AddLine(shuffle[..length].into()))
            .err()
            .or_else(|| {
                game.annotate(&Annotation::AddLine([&shuffle[..length], &pawn].concat()))
                    .err()
            })
    });
    assert_eq!(refusal, Some(AnnotationError::TooDeep));
    let stored = serde_json::to_string(&[[[&game]]]).unwrap();
    assert!(serde_json::from_str::<serde_json::Value>(&stored).is_ok());
}

#[test]
fn words_and_shapes_are_changed_apart_and_read_back() {
    let draw = |from, to, colour| Annotation::Draw(line("e2e4"), Shape { from, to, colour });
    let steps = [
        draw(G1, F3, ShapeColour::Green),
        draw(D5, D5, ShapeColour::Red),
        draw(E7, E5, ShapeColour::Blue),
        draw(D2, D4, ShapeColour::Yellow),
        Annotation::Comment(line("e2e4"), "lost: a\ntempo".to_owned()),
    ];
    let pgn = annotated(
        "1. e4 { Old [%eval 0.3] words [%cal Gg1f3, Re7e5] }",
        &steps,
    );
    let expected = "1. e4 {[%eval 0.3]} {[%csl Rd5] [%cal Be7e5,Yd2d4]} {Lost: a tempo} *";
    assert_eq!(pgn, expected);
    let comments = &game(&pgn).plies[0].comments;
    assert_eq!(prose(comments), "Lost: a tempo");
    let shapes = Shape::all_in(comments).into_iter().map(|s| (s.from, s.to));
    assert!(shapes.eq([(D5, D5), (E7, E5), (D2, D4)]));
}

#[test]
fn a_review_keeps_what_was_played_and_said_while_it_ran() {
    let review = Annotation::Review {
        before: Arc::new(game("1. e4 {Mine.} {[%eval 9]} f5 (1... d5)")),
        after: Arc::new(game("1. e4 {Mine.} {[%eval 0.3]} f5? (1... e5 2. Nf3)")),
    };
    assert_eq!(
        annotated(
            "1. e4 {Changed.} {[%eval 9]} f5 (1... d5) (1... c5) 2. exf5",
            &[review]
        ),
        "1. e4 {Changed.} {[%eval 0.3]} 1... f5 $2 (1... c5) (1... e5 2. Nf3) 2. exf5 *"
    );
}

#[test]
fn a_variation_that_is_then_played_joins_the_game() {
    assert_eq!(
        reread("1. e4 (1. e4 e5 {Solid.} 2. f4)", &["1. e4 e5 2. Nf3"]),
        "1. e4 e5 {Solid.} 2. Nf3 (2. f4) *"
    );
}

#[test]
fn notes_keep_to_their_moves_when_earlier_ones_are_revised() {
    let notes = "1. e4 e5 2. h3 Nc6! {Best.} {[%eval 0.1]} (2... d5)";
    let expected = "Nc6 $1 {Best.} (2... d5) *";
    let replaced = reread(notes, &["1. e4 e5 2. h4 Nc6"]);
    assert_eq!(replaced, format!("1. e4 e5 2. h4 {expected}"));
    let inserted = reread(notes, &["1. e4 e5 2. a3 a6 3. h3 Nc6"]);
    let expected = expected.replace("2...", "3...");
    assert_eq!(inserted, format!("1. e4 e5 2. a3 a6 3. h3 {expected}"));
}

#[test]
fn notes_on_moves_that_are_gone_wait_in_a_variation() {
    let notes = "1. e4 e5 {Why not?} 2. Nf3 {[%eval 0.2]}";
    assert_eq!(
        reread(notes, &["1. e4 c5"]),
        "1. e4 c5 (1... e5 {Why not?}) *"
    );
    assert_eq!(
        reread(notes, &["1. e4", "1. e4 e5"]),
        "1. e4 e5 {Why not?} *"
    );
    let illegal_now = reread("1. e4 e5 2. Nf3 (2. Bc4)", &["1. d4 e5 2. Nf3"]);
    assert_eq!(illegal_now, "1. d4 (1. e4 e5 2. Bc4) 1... e5 2. Nf3 *");
}

#[test]
fn the_boards_own_variations_come_and_go_unless_they_were_removed() {
    let read = game("1. e4 e5 (1... c5) (1... e6 2. d4)");
    let (mut notes, mut shown) = (Overlay::new(&read), read.clone());
    notes
        .annotate(&Annotation::RemoveLine(line("e2e4 c7c5")))
        .unwrap();
    notes.lay_over(&mut shown);
    assert_eq!(text(&shown), "1. e4 e5 (1... e6 2. d4) *");
    shown = game("1. e4 e5");
    notes.lay_over(&mut shown);
    assert_eq!(shown.variations, []);
}

#[test]
fn a_studys_main_line_is_its_first_variation() {
    let mut study = Game::default();
    for (annotation, expected) in [
        (Annotation::AddLine(line("e2e4 e7e5")), "1. e4 e5 *"),
        (Annotation::AddLine(line("d2d4")), "1. e4 (1. d4) 1... e5 *"),
        (Annotation::PromoteLine(line("d2d4")), "1. d4 (1. e4 e5) *"),
        (Annotation::RemoveLine(line("d2d4")), "1. e4 e5 *"),
    ] {
        study.explore(&annotation).unwrap();
        assert_eq!(text(&study), expected);
    }
}

#[test]
fn the_time_spent_is_found_from_the_clock_with_its_increment_and_periods() {
    let clocks = ["1:40", "1:40", "3:00", "2:25", "2:50", "2:25"];
    let mut game = game("[TimeControl \"2/100+5:90\"]\n\n1. e4 e5 2. Nf3 Nc6 3. d4 d6 *");
    for (ply, clock) in game.plies.iter_mut().zip(clocks) {
        let (minutes, seconds) = clock.split_once(':').unwrap();
        ply.time.left =
            Some(minutes.parse::<f64>().unwrap() * 60.0 + seconds.parse::<f64>().unwrap());
    }
    game.plies[1].time.spent = Some(5.0);
    let spent = [
        None,
        Some(5.0),
        Some(15.0),
        Some(50.0),
        Some(10.0),
        Some(0.0),
    ];
    assert_eq!(game.seconds_spent(), spent);
}

#[test]
fn no_comment_is_lost_and_no_move_changed_by_any_run_of_revisions() {
    let mut chance = fastrand::Rng::with_seed(6);
    let play_on = |game: &mut Game, plies: usize, chance: &mut fastrand::Rng| {
        for _ in 0..plies {
            let legal = chance.choice(game.position().legal_moves());
            legal.inspect(|legal| game.play(legal.to_uci(CastlingMode::Standard)).unwrap());
        }
    };
    for _ in 0..8 {
        let mut read = Game::default();
        let mut notes = Overlay::new(&read);
        for step in 0..30 {
            let mut tried = read.until(chance.usize(..=read.plies.len()));
            play_on(&mut tried, chance.usize(..3), &mut chance);
            let line = tried.plies.iter().map(|ply| ply.uci).collect::<Vec<_>>();
            let node = notes_at(&notes, &read, &line);
            let comment = Annotation::Comment(line, format!("{node} <{step}>"));
            notes.annotate(&comment).unwrap();

            let old = read.clone();
            read = old.until(old.plies.len().saturating_sub(chance.usize(..5)));
            play_on(&mut read, chance.usize(..4), &mut chance);
            for ply in old.plies.iter().skip(read.plies.len()) {
                let _ = read.play(ply.uci);
            }
            let mut shown = read.clone();
            notes.lay_over(&mut shown);
            assert_eq!(shown.sans(), read.sans());
            let pgn = format!("{:?}", MoveTree::of(&shown));
            assert!((0..=step).all(|said| pgn.contains(&format!("<{said}>"))));
        }
    }
}

/// What has been said of a line so far.
fn notes_at(notes: &Overlay, read: &Game, line: &[UciMove]) -> String {
    let mut shown = read.clone();
    notes.clone().lay_over(&mut shown);
    let tree = MoveTree::of(&shown);
    tree.find(line)
        .map_or_else(String::new, |node| prose(&tree[node].ply.comments))
}

#[test]
fn the_trackers_note_is_neither_edited_away_nor_doubled_and_goes_when_it_is_withdrawn() {
    let (noted, plain) = (game("{note: mirrored} 1. e4 *"), game("1. e4 *"));
    let shown = |notes: &mut Overlay, read: &Game| {
        let mut game = read.clone();
        notes.lay_over(&mut game);
        game
    };
    let comment = |text: &str| Annotation::Comment(Vec::new(), text.to_owned());
    let mut notes = Overlay::new(&noted);
    notes.annotate(&comment("note: mine")).unwrap();
    let saved = shown(&mut notes, &noted);
    assert_eq!(saved.comments, ["note: mirrored", "Note: mine"]);
    assert_eq!(shown(&mut notes, &plain).comments, ["Note: mine"]);

    let mut reopened = Overlay::of(&saved);
    reopened.annotate(&comment("Day two.")).unwrap();
    for read in [&plain, &noted] {
        let comments = shown(&mut reopened, read).comments;
        assert_eq!(comments, ["note: mirrored", "Day two."]);
    }
    let comments = shown(&mut reopened, &game("{note: swapped} 1. e4 *")).comments;
    assert_eq!(comments, ["note: swapped", "Day two."]);
}
