//! Key bindings, and files of presses.

use kibitz_ecs::settings::{KeyAction, Presses, Settings};

use kibitz_testing::Home;

fn settings(text: &str) -> Result<Settings, String> {
    Settings::load(Some(&Home::new().write("my.ron", text))).map_err(|error| error.to_string())
}

fn presses(content: impl AsRef<[u8]>) -> Result<Presses, String> {
    let (home, keys) = (Home::new(), Settings::default().keys);
    Presses::load(&home.write("p.tsv", content), &keys).map_err(|error| error.to_string())
}

#[test]
fn keys_can_be_swapped_doubled_and_unbound() {
    let text = r#"(keys: (press: "Q, enter", queen: "p", pause: ""))"#;
    let keys = settings(text).unwrap().keys;
    let actions = ["q", "enter", "p", "space", "r"].map(|key| keys.action(&key.parse().unwrap()));
    use KeyAction::*;
    assert_eq!(
        actions,
        [Some(Press), Some(Press), Some(Queen), None, Some(Rook)]
    );
}

#[test]
fn a_users_binding_takes_the_key_of_a_result() {
    let keys = settings(r#"(keys: (print: "f3"))"#).unwrap().keys;
    assert_eq!(keys.action(&"f3".parse().unwrap()), Some(KeyAction::Print));
    assert_eq!(keys.of(KeyAction::WhiteResigns), []);
}

#[test]
fn a_clash_or_an_unknown_key_is_one_clear_message() {
    for (keys, told) in [
        (
            r#"print: "p""#,
            "`p` is bound to both `press` and `print`; ",
        ),
        (
            r#"set_up: "f""#,
            "uses the key `f` itself; give `set_up` another",
        ),
        (r#"press: "ctrl""#, "`ctrl` is no key; write a letter"),
        (
            r#"pres: "x""#,
            "there is no setting `pres`; choose from press, queen",
        ),
        (r#"stop: "x", stop: "y""#, "`stop` is set twice; "),
        ("press: x", "write it in double quotes"),
    ] {
        let message = settings(&format!("(\nkeys: ({keys}),\n)")).unwrap_err();
        assert!(
            message.contains("my.ron:2: ") && message.contains(told),
            "{message}"
        );
    }
}

#[test]
fn presses_read_the_same_however_they_were_saved_or_typed() {
    let expected = [(4.2, KeyAction::Press), (1083.5, KeyAction::Rook)];
    let utf16 = "\u{feff}4.2\tp\r\n1083.5\tr\r\n".encode_utf16();
    let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
    let typed = [
        "4.20\tp\n1083.5\tr",
        "Round 3\n\nseconds;key\n4,2;P\n;\n1.083,5;R\n",
        "\"4.2\",\"p\",\r\"1,083.5\",\"r\",\r",
        "# White first\nr 18:03.5\np 4.2 s  # late\n",
        "４.２\tp\n1.0835e3\tr\n",
    ];
    for form in typed.map(Vec::from).into_iter().chain([utf16]) {
        let shown = String::from_utf8_lossy(&form).into_owned();
        assert_eq!(presses(form), Ok(expected.into_iter().collect()), "{shown}");
    }
}

#[test]
fn a_faulty_press_is_told_with_its_line_even_if_it_is_the_first() {
    for row in [
        "NaN\tp",
        "#N/A\tp",
        "\tp",
        "-1\tp",
        "4.2",
        "4,2",
        "4.2\tx",
        "4.2\tp\t5\tp",
    ] {
        let message = presses(format!("{row}\n9\tp\n")).unwrap_err();
        assert!(
            message.contains("p.tsv:1: ") && message.contains("; "),
            "{message}"
        );
    }
}
