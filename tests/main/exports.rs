//! `kibitz export`.

use crate::support::program::Program;
use kibitz_testing::pdf::{scanned, tool};
use kibitz_testing::pgn::{clean, movetext};
use kibitz_testing::{Home, Running};

const GAME: &str = r#"[White "Émile (\"Ж\") ../{Šťastný}"]
[Black "Щербаков, Пётр"]
[BlackElo "1850"]
[Date "2026.01.02"]

1. f3 {[%clk 1:30:00] [%emt 0:00:04]} e5 {unsure: dark; or 1... e6} 2. g4 Qh4# 0-1
"#;
const LINK: &str = "https://lichess.org/analysis/pgn/f3_e5_g4_Qh4";

fn with_game() -> Home {
    let home = Home::new();
    home.write("a.pgn", GAME);
    home
}

fn export(home: &Home, flags: &str) -> crate::support::program::Ran {
    let words: Vec<&str> = ["export"].into_iter().chain(flags.split(' ')).collect();
    home.kibitz(&words)
}

#[test]
fn each_format_gives_the_game_or_a_ply_of_it() {
    let home = with_game();
    let printed = |flags: &str| export(&home, &format!("a.pgn {flags}")).quietly();
    assert_eq!(printed("--format pgn"), clean(GAME).to_pgn());
    assert_eq!(printed("--format lichess"), format!("{LINK}\n"));
    let fen = "rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1\n";
    assert_eq!(printed("--format fen --ply 1"), fen);
    assert_eq!(movetext(&printed("--ply 0")), "*");
    let text = printed("--format text");
    assert_eq!(
        text.lines().skip(2).collect::<Vec<_>>(),
        [
            "Black:  Щербаков, Пётр (1850)",
            "Result: 0-1 (Black wins by checkmate)",
            "",
            "      White        Used     Left   Black        Used     Left",
            "   1. f3           0:04  1:30:00   e5†",
            "   2. g4                           Qh4#",
            "",
            "† 1... e5 is unsure: dark; or 1... e6",
        ]
    );
}

#[test]
fn the_pdf_shows_the_names_and_its_code_scans() {
    let home = with_game();
    export(&home, "a.pgn --out a.pdf --paper letter").quietly();
    assert!(tool(&home, "pdfinfo a.pdf").contains("612 x 792"));
    let text = tool(&home, "pdftotext a.pdf -");
    for words in [
        "Émile (\"Ж\") ../{Šťastný}",
        "Щербаков, Пётр",
        "e5†",
        "1:30:00",
        "0-1",
        "♛",
    ] {
        assert!(text.contains(words), "{words} is not in {text}");
    }
    assert_eq!(scanned(&home, 1), LINK);
}

#[test]
fn the_pdf_takes_letters_from_the_systems_fonts_or_names_the_font_to_install() {
    let home = Home::new();
    let tags = "[White \"谢军\"] [Black \"김인규\"] [Event \"גלפנד\"] [Site \"دبي\"]";
    home.write("a.pgn", format!("{tags} 1. e4 *"));
    export(&home, "a.pgn --out a.pdf").quietly();
    // The reader puts what runs from the right back in the order of reading.
    let text = tool(&home, "pdftotext a.pdf -");
    for name in ["谢军", "김인규", "גלפנד", "دبي"] {
        assert!(text.contains(name), "{name} is not in {text}");
    }
    let fonts = tool(&home, "pdffonts a.pdf");
    assert!(
        fonts
            .lines()
            .skip(2)
            .all(|font| font.contains("yes yes yes")),
        "{fonts}"
    );
    assert!(std::fs::metadata(home.path("a.pdf")).unwrap().len() < 100_000);

    let none = format!(
        "<fontconfig><dir>{}</dir></fontconfig>",
        home.folder().display()
    );
    let mut command = home.command(&["export", "a.pgn", "--out", "a.pdf"]);
    command.env("FONTCONFIG_FILE", home.write("fonts.conf", none));
    let ran = home.finish(Running::new(&mut command));
    ran.ended_well_saying(1);
    let text = tool(&home, "pdftotext a.pdf -");
    assert!(ran.stderr.contains("fonts-noto-cjk") && text.contains("fonts-noto-cjk"));
    assert!(text.contains("גלפנד") && text.contains("��"), "{text}");
}

#[test]
fn a_folder_is_read_in_order_and_written_without_overwriting() {
    let home = with_game();
    home.write("games/10.pgn", "1. c4 *");
    home.write("games/9.PGN", "1. e4 * 1. d4 *");
    home.write("games/notes.txt", "1. a3 *");
    assert_eq!(
        movetext(&export(&home, "games").quietly()),
        "1. e4 * 1. d4 * 1. c4 *"
    );
    assert_eq!(
        movetext(&export(&home, "games --game 3").quietly()),
        "1. c4 *"
    );
    for ending in ["", "_2"] {
        export(&home, "a.pgn --out new/").quietly();
        let name = format!("new/2026-01-02_Émile-Ж-Šťastný_Щербаков-Пётр{ending}.pgn");
        assert_eq!(home.read(&name), clean(GAME).to_pgn());
    }
}

#[test]
fn an_illegal_move_fails_the_export_but_the_rest_is_printed() {
    let home = Home::new();
    home.write("a.pgn", "1. e4 e4 *\n\n1. d4 *");
    let ran = export(&home, "a.pgn");
    assert_eq!(movetext(&ran.stdout), "1. e4 {unread: 1... e4} * 1. d4 *");
    assert!(
        ran.code == 1
            && ran
                .stderr
                .contains("a.pgn: game 1, line 1: 1... e4 is illegal")
    );
    let sheet = export(&home, "a.pgn --format text").stdout;
    assert!(sheet.contains("The record is incomplete"));
}

#[test]
fn a_bad_request_is_refused_and_harms_no_file() {
    let home = with_game();
    home.write("empty.pgn", "");
    home.write("atomic.pgn", "[Variant \"Atomic\"] 1. e4 *");
    home.write("packed.pgn", (0..=255).collect::<Vec<u8>>());
    for (flags, code, words) in [
        ("missing.pgn", 1, "cannot be read"),
        ("empty.pgn --out a.pgn", 1, "holds no game"),
        ("atomic.pgn --out a.pgn", 1, "Atomic"),
        ("packed.pgn", 1, "not text"),
        ("a.pgn --game 2", 2, "from 1 to 1"),
        ("a.pgn --game 0", 2, "first game is 1"),
        ("a.pgn --ply 5", 1, "only 4 plies"),
        ("a.pgn --out ./a.pgn", 2, "overwrite"),
        ("a.pgn --out no/such.pdf", 1, "no/such.pdf"),
    ] {
        export(&home, flags).refused(code, words);
        assert_eq!(home.read("a.pgn"), GAME);
    }
}
