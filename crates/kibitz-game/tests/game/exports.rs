//! The scoresheets, the link and the printer.

use kibitz_game::{Game, Paper, print_pdf};

use kibitz_testing::Home;
use kibitz_testing::pdf::{scanned, tool};
use kibitz_testing::pgn::clean;

const GAME: &str = r#"[White "Émile (\"Ж\") ../{Šťastný}"]
[Black "Щербаков, Пётр"]
[BlackElo "1850"]
[Date "2026.01.02"]

1. f3 {[%clk 1:30:00] [%emt 0:00:04]} e5 {unsure: dark; or 1... e6} 2. g4 Qh4# 0-1
"#;

fn long_game(plies: usize) -> Game {
    clean("Nf3 Nf6 Ng1 Ng8 ".repeat(plies / 4))
}

#[test]
fn a_long_game_takes_more_pages_and_its_code_still_scans() {
    let (home, game) = (Home::new(), long_game(352));
    home.write("a.pdf", game.to_pdf(Paper::A4));
    let text = tool(&home, "pdftotext a.pdf -");
    assert!(text.contains("Page 3 of 3"));
    assert_eq!(text.matches("Ng8").count(), 88);
    assert_eq!(scanned(&home, 3), game.lichess_link().url);
}

#[test]
fn a_link_keeps_the_start_and_is_never_cut() {
    let fen = "[FEN \"1k6/4P3/8/8/8/8/8/5KR1 w G - 0 1\"]";
    assert_eq!(
        clean(format!("{fen} 1. e8=Q+ *")).lichess_link().url,
        "https://lichess.org/analysis/pgn/%5BVariant_%22Chess960%22%5D_%5BFEN_%22\
         1k6%2F4P3%2F8%2F8%2F8%2F8%2F8%2F5KR1_w_K_-_0_1%22%5D_e8%3DQ"
    );
    assert_eq!(
        clean(fen).lichess_link().url,
        "https://lichess.org/analysis/chess960/1k6/4P3/8/8/8/8/8/5KR1_w_K_-_0_1"
    );
    let link = long_game(2000).lichess_link();
    assert!((1990..=2000).contains(&link.url.len()) && link.url.contains("FEN"));
    assert_eq!(link.url.matches("_N").count(), 2000 - link.skipped);
}

#[test]
fn the_print_command_gets_the_pdf_and_its_failure_is_explained() {
    let (home, pdf) = (Home::new(), clean(GAME).to_pdf(Paper::A4));
    let script = |text| {
        let (script, tray) = (home.write("printer.sh", text), home.path("tray"));
        ["sh".into(), script, tray].map(|word| word.display().to_string())
    };
    print_pdf(&pdf, &script("cat > \"$1\"")).unwrap();
    assert!(std::fs::read(home.path("tray")).unwrap() == pdf);
    let jammed = print_pdf(&pdf, &script("echo No default destination >&2; exit 1"));
    assert!(
        jammed
            .unwrap_err()
            .to_string()
            .contains("(No default destination); ")
    );
    let absent = print_pdf(&pdf, &[home.path("lp").display().to_string()]);
    assert!(absent.unwrap_err().to_string().contains("install CUPS"));
}
