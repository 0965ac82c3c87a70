//! The library, and journals that are torn, damaged or saved by an editor.

use std::fs;

use kibitz_game::{GameResult, Library, SavedGame, Search};

use kibitz_testing::{Home, sample};

fn tags(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs
        .iter()
        .map(|(name, value)| (name.to_string(), value.to_string()))
        .collect()
}

fn found(library: &Library, player: &str, event: &str, date: &str) -> Vec<String> {
    let mut search = Search::default();
    (search.player, search.event, search.date) = (player.into(), event.into(), date.into());
    let mut ids: Vec<_> = library
        .search(&search)
        .iter()
        .map(|g| g.id.clone())
        .collect();
    ids.sort();
    ids
}

#[test]
fn games_are_edited_searched_and_deleted() {
    let home = Home::new();
    let mut library = Library::new(home.path("kept"));
    library.refresh();
    assert!(found(&library, "", "", "").is_empty() && library.problems().is_empty());
    let [lost, pressed] =
        ["lost", "pressed"].map(|name| SavedGame::read(&sample(&home, name)).unwrap());
    home.write("kept/notes.journal", "Dear diary");
    home.write("kept/cut.journal", "");
    library.refresh();
    assert_eq!(found(&library, "", "", ""), ["lost", "pressed"]);
    assert_eq!(library.problems().len(), 1);

    let names = [
        ("White", "Réti, Richard"),
        ("Black", "Алёхин"),
        ("Date", "1925.04.25"),
    ];
    lost.set_tags(&tags(&names)).unwrap();
    pressed
        .set_tags(&tags(&[("Event", "Club night"), ("White", "Nobody")]))
        .unwrap();
    pressed.set_tags(&tags(&[("White", " ")])).unwrap();
    pressed.set_result(Some(GameResult::BlackWins)).unwrap();
    library.refresh();
    for (player, event, date, ids) in [
        ("richard RETI", "", "", &["lost"][..]),
        ("алехин re\u{301}ti", "", "1925-4", &["lost"]),
        ("reti", "club", "", &[]),
        ("nobody", "", "", &[]),
        ("", " NIGHT ", "", &["pressed"]),
        ("", "", &pressed.date(), &["pressed"]),
        ("", "", "192", &[]),
        ("", "", "soon", &[]),
    ] {
        assert_eq!(
            found(&library, player, event, date),
            ids,
            "{player} {event} {date}"
        );
    }
    assert!(
        home.read("kept/lost.pgn")
            .contains("[White \"Réti, Richard\"]")
    );
    assert!(home.read("kept/lost.txt").contains("Алёхин"));
    assert!(home.read("kept/pressed.pgn").contains("[Result \"0-1\"]"));

    lost.delete().unwrap();
    library.refresh();
    assert_eq!(found(&library, "", "", ""), ["pressed"]);
    assert_eq!(home.files("kept", "").len(), 5);
}

#[test]
fn a_journal_cut_at_any_byte_gives_the_game_as_its_last_whole_record_had_it() {
    let home = Home::new();
    let whole = fs::read(sample(&home, "pressed")).unwrap();
    let mut last = None;
    for length in 0..whole.len() {
        let read = SavedGame::read(&home.write("cut.journal", &whole[..length]));
        if whole[length] == b'\n' {
            assert_eq!(read.as_ref().unwrap().problem, None);
            last = Some(read.unwrap().game);
        } else if let Some(last) = &last {
            let saved = read.unwrap();
            assert_eq!(saved.game, *last);
            assert_eq!(saved.problem.is_some(), whole[length - 1] != b'\n');
        } else {
            assert!(read.unwrap_err().is_harmless());
        }
    }
    assert_eq!(last.unwrap().plies.len(), 4);
}

#[test]
fn a_journal_reads_and_grows_the_same_however_it_was_saved_or_cut() {
    let home = Home::new();
    let journal = sample(&home, "pressed");
    let text = fs::read_to_string(&journal).unwrap();
    let mut game = SavedGame::read(&journal).unwrap().game;
    game.set_tag("Round", "3");
    for variant in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.trim_end().to_owned(),
        format!("{text}\n\n"),
        format!("{text}\0\0\0\0"),
        format!("{text}0badf00d {{}}\n"),
    ] {
        fs::write(&journal, variant).unwrap();
        SavedGame::read(&journal)
            .unwrap()
            .set_tags(&tags(&[("Round", "3")]))
            .unwrap();
        let saved = SavedGame::read(&journal).unwrap();
        assert_eq!((&saved.game, saved.problem), (&game, None));
    }
}

#[test]
fn a_journal_that_is_damaged_or_from_a_later_release_is_left_as_it_is() {
    let home = Home::new();
    let journal = sample(&home, "pressed");
    let (saved, text) = (
        SavedGame::read(&journal).unwrap(),
        home.read("kept/pressed.journal"),
    );
    let later = r#"{"kibitz_journal":2,"changes":"of another kind"}"#;
    for (content, words) in [
        (text.replacen("e7e5", "e7e6", 1), "is damaged"),
        (
            format!("{:08x} {later}\n", crc32fast::hash(later.as_bytes())),
            "update Kibitz",
        ),
    ] {
        fs::write(&journal, &content).unwrap();
        assert!(
            saved
                .set_result(None)
                .unwrap_err()
                .to_string()
                .contains(words)
        );
        assert_eq!(home.read("kept/pressed.journal"), content);
    }
}

const MINE: &str = "[White \"Menchik\"]\n\n1. d4 *\n";

#[test]
fn files_that_share_a_renamed_journals_name_are_kept() {
    let home = Home::new();
    let saved = || {
        home.write("club.pgn", MINE);
        home.write("club.txt", "Minutes");
        let journal = include_bytes!("../../../../tests/samples/games-1/pressed.journal");
        SavedGame::read(&home.write("club.journal", journal)).unwrap()
    };
    saved().delete().unwrap();
    assert_eq!(
        [home.read("club.pgn"), home.read("club.txt")],
        [MINE, "Minutes"]
    );
    let game = saved();
    game.set_result(Some(GameResult::Draw)).unwrap();
    game.set_result(Some(GameResult::WhiteWins)).unwrap();
    game.delete().unwrap();
    assert_eq!(
        [home.read("club.pgn.old"), home.read("club.txt.old")],
        [MINE, "Minutes"]
    );
    assert_eq!(home.files("", "").len(), 2);
}
