//! The setting `language`, in the real program.

use kibitz_testing::Home;
use kibitz_testing::pdf::tool;

use crate::support::program::Program;

const GAME: &str = "[TimeControl \"40/5400\"]\n\n1. f3 e5 2. g4 {unsure: another reading fits almost \
                    as well; or 2. Nh3} Qh4# 0-1";

fn home(settings: &str) -> Home {
    let home = Home::new();
    home.write("game.pgn", GAME);
    home.write(".config/kibitz/config.ron", settings);
    home
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn a_scoresheet_is_in_the_language_and_pgn_is_not() {
    let home = home("(language: \"de\")");
    let export = |flags: &[&str]| home.kibitz(&[&["export", "game.pgn"], flags].concat());
    let words = [
        "Weiß",
        "Dh4#",
        "90 min/40 Züge",
        "Schwarz gewinnt durch Schachmatt",
        "2. g4 ist unsicher: eine andere Lesart passt fast genauso gut; oder 2. Sh3",
    ];
    assert_has(&export(&["--format", "text"]).stdout, &words);
    export(&["--out", "sheet.pdf"]).quietly();
    assert_has(&tool(&home, "pdftotext sheet.pdf -"), &words);
    assert_has(&export(&[]).stdout, &["Qh4#", "unsure: another reading"]);
}

#[test]
fn a_users_file_adds_a_language_and_a_fault_in_it_is_named() {
    let home = home("(language: \"it\")");
    let export = || home.kibitz(&["export", "game.pgn", "--format", "text"]);
    export().refused(1, "languages/it.ftl");
    let file = ".config/kibitz/languages/it.ftl";
    home.write(file, include_str!("../samples/language-1.ftl"));
    assert_has(
        &export().stdout,
        &["Bianco", "Dh4#", "Partita finita", "is unsure: è possibile"],
    );
    // Persian needs its joiners.
    home.write(file, "ending =\n\tمی\u{200c}برد");
    assert_has(&export().stdout, &["(می\u{200c}برد)"]);
    home.write(file, "ending = Fine\nboard Scacchiera\n");
    export().refused(1, "it.ftl:2: ");
}

#[cfg(not(target_os = "macos"))]
#[test]
fn speech_has_the_words_and_the_voice_of_the_language() {
    use std::os::unix::fs::PermissionsExt;

    let home = Home::with_video();
    home.write(".config/kibitz/config.ron", "(language: \"fr\")");
    let speaker = home.write(
        "espeak-ng",
        "#!/bin/sh\necho \"$*\" >>said; /bin/cat >>said\n",
    );
    std::fs::set_permissions(speaker, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = home.command(&["track", "game.mp4", "--speak"]);
    home.finish(kibitz_testing::Running::new(
        command.env("PATH", home.folder()),
    ));
    assert_has(
        &home.read("said"),
        &["-v fr\n", "cavalier de Bella 8 en César 6."],
    );
}
