//! The user's settings overlay the built-in ones.

use kibitz_ecs::settings::{Settings, Shadows};
use kibitz_tracker::vision::Finder;

use kibitz_testing::Home;

const VERSION_1: &str = include_str!("../../../../tests/samples/config-1.ron");

fn load(content: impl AsRef<[u8]>) -> Result<Settings, String> {
    let home = Home::new();
    Settings::load(Some(&home.write("my.ron", content))).map_err(|error| error.to_string())
}

#[test]
fn a_file_of_version_1_is_read() {
    let settings = load(VERSION_1).unwrap();
    assert_eq!(
        (settings.finder, settings.shadows),
        (Finder::Lines, Shadows::Off)
    );
    assert_eq!(
        (settings.stream_wait_seconds, settings.move_seconds),
        (30.0, 1.5)
    );
    assert!(settings.mirrored);
}

#[test]
fn a_file_changes_only_what_it_names() {
    let mut expected = Settings::default();
    for nothing in [
        "",
        "// Nothing yet.",
        "()",
        include_str!("../../../../config/default.ron"),
    ] {
        assert_eq!(load(nothing).as_ref(), Ok(&expected));
    }
    expected.shadows = Shadows::On;
    assert_eq!(load("(shadows: On) // At last."), Ok(expected));
}

#[test]
fn the_first_wait_alone_sets_both() {
    let in_game = |text| load(text).unwrap().stream_wait_in_game_seconds;
    assert_eq!(in_game("Settings(stream_wait_seconds: 5)"), 5.0);
    assert_eq!(
        in_game("(stream_wait_in_game_seconds: 9, stream_wait_seconds: 5)"),
        9.0
    );
    assert_eq!(in_game("(view: Flat)"), 120.0);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let marked = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let forms: [Vec<u8>; 6] = [
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        VERSION_1.replace('\n', "\r").into(),
        VERSION_1.replace(' ', "\u{a0}").into(),
        [b"// R\xe9glages\n", VERSION_1.as_bytes(), b"\x1a"].concat(),
    ];
    for (number, form) in forms.into_iter().enumerate() {
        assert_eq!(load(form), Ok(load(VERSION_1).unwrap()), "form {number}");
    }
}

#[test]
fn a_fault_is_told_with_its_line_and_the_way_out() {
    for (right, wrong, told) in [
        (
            "version: 1",
            "version: 2",
            ":3: this Kibitz reads version 1, not 2; update",
        ),
        (
            "Lines",
            "lines",
            ":4: `lines` is no choice here; write Both or Saddles or Lines",
        ),
        (
            "mirrored",
            "mirored",
            ":5: there is no setting `mirored`; choose from",
        ),
        (
            "true",
            "yes",
            ":5: this setting is on or off; write true or false",
        ),
        ("true,", "true", ":5: expected comma; write"),
        ("30", "\"30\"", ":6: this setting is a number; write"),
        (
            "1.5",
            "-1",
            ":7: -1 is out of range; give seconds from 0 to 10",
        ),
        ("1.5", "NaN", ":7: NaN is out of range"),
        ("1.5", "1,5", ":7: "),
        (
            "shadows: Off",
            "finder: Both",
            ":8: `finder` is set twice; remove one",
        ),
        (")", "", ":8: "),
    ] {
        let message = load(VERSION_1.replace(right, wrong)).unwrap_err();
        assert!(
            message.contains(&format!("my.ron{told}")),
            "{wrong}: {message}"
        );
    }
}

#[test]
fn a_file_that_names_one_engine_setting_keeps_the_rest() {
    let home = Home::new();
    let file = home.write("own.ron", "(engine: (processes: 0))");
    assert_eq!(Settings::load(Some(&file)).unwrap(), Settings::default());
}

#[test]
fn a_setting_may_be_written_as_some_or_none() {
    let home = Home::new();
    let file = home.write("own.ron", "(mirrored: Some(true), theme: None)");
    let mut expected = Settings::default();
    expected.mirrored = true;
    assert_eq!(Settings::load(Some(&file)).unwrap(), expected);
}
