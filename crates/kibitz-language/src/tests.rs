use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// Each message's name, with the variables that it uses itself.
fn messages(text: &str) -> BTreeMap<&str, BTreeSet<&str>> {
    let (mut all, mut name) = (BTreeMap::<_, BTreeSet<_>>::new(), "");
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with(char::is_alphabetic) {
            name = line.split(' ').next().unwrap();
        }
        let variables = line.split('$').skip(1);
        let variables = variables.map(|rest| rest.split(' ').next().unwrap());
        all.entry(name).or_default().extend(variables);
    }
    all
}

#[test]
fn each_language_has_every_message_and_uses_no_variable_that_english_lacks() {
    let english = messages(BUILT_IN[0].1);
    let texts = |text| {
        Vec::from_iter(
            messages(text)
                .into_keys()
                .filter(|it| it.starts_with("text-")),
        )
    };
    for (code, text) in &BUILT_IN[1..] {
        Language::new(code, None).unwrap();
        let translated = messages(text);
        for (name, variables) in &english {
            let own = translated.get(name).expect(name);
            assert!(own.is_subset(variables), "{code}: {name}");
        }
        assert_eq!(texts(text), texts(BUILT_IN[1].1), "{code}");
    }
}

#[test]
fn a_users_file_replaces_what_it_names_and_english_stands_in_for_the_rest() {
    let own = "board = Scacchiera { $number }";
    let italian = Language::new("it", Some(own)).unwrap();
    assert_eq!(say!(italian, "board", number = 3), "Scacchiera 3");
    assert_eq!(say!(italian, "round", round = "2"), "Round 2");
    let swiss = Language::new("de-CH", Some("offline = Weg")).unwrap();
    assert_eq!(say!(swiss, "offline"), "Weg");
    assert_eq!(say!(swiss, "round", round = "2"), "Runde 2");
}

#[test]
fn a_wrong_code_and_a_broken_file_are_named() {
    let fault = |code, own| Language::new(code, own).unwrap_err();
    assert!(matches!(fault("../de", None), LanguageError::Code(_)));
    assert!(matches!(fault("it", None), LanguageError::Unknown(_)));
    let broken = fault("de", Some("offline = Weg\n\nboard Brett"));
    assert!(matches!(broken, LanguageError::Syntax { line: 3, .. }));
}

#[test]
fn stored_english_and_notation_are_translated_and_other_text_is_left_alone() {
    let german = Language::new("de", None).unwrap();
    assert_eq!(
        german.translate("And now the queen."),
        "Und jetzt die Dame."
    );
    for own in ["My own comment", "维也纳 Vienna", ""] {
        assert_eq!(german.translate(own), own);
    }
    assert_eq!(
        german.notation("12. Nbxd7 O-O 13. b8=Q+"),
        "12. Sbxd7 O-O 13. b8=D+"
    );
}
