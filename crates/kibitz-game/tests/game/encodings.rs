//! Names in files of every encoding.

use kibitz_game::whole_text;

fn tag(name: &[u8]) -> Vec<u8> {
    [b"[White \"", name, b"\"]\n"].concat()
}

fn read(name: &[u8]) -> String {
    let text = whole_text(&tag(name)).unwrap();
    text.split('"').nth(1).unwrap().to_owned()
}

#[test]
fn a_code_page_is_recognised() {
    for (bytes, name) in [
        (&b"\xd2\xe0\xeb\xfc"[..], "Таль"),
        (
            b"\xc0\xeb\xe0\xef\xe8\xed, \xd1\xe5\xec\xb8\xed",
            "Алапин, Семён",
        ),
        (b"Wojtaszek, Rados\xb3aw", "Wojtaszek, Radosław"),
        (
            b"Hr\xe1\xe8ek, Zbyn\xeck; Dvo\xf8\xe1k",
            "Hráček, Zbyněk; Dvořák",
        ),
        (b"\xd0\xbb\xbe\xfc", "谢军"),
    ] {
        assert_eq!(read(bytes), name);
    }
}

#[test]
fn a_short_western_name_stays_western() {
    for name in [
        "Réti", "Hélène", "Tromsø", "Benoît", "Anaïs", "Friðrik", "Fº", "½",
    ] {
        let bytes = Vec::from_iter(name.chars().map(|letter| letter as u8));
        assert_eq!(read(&bytes), name);
    }
    assert_eq!(whole_text(b"1,Ren\xe9").unwrap(), "1,René");
}

#[test]
fn the_first_accent_may_come_late_and_the_last_letter_may_be_cut() {
    let start = "1. e4 *\n".repeat(200_000);
    for name in [&b"\xd2\xe0\xeb\xfc"[..], "Таль".as_bytes()] {
        let text = whole_text(&[start.as_bytes(), &tag(name)].concat()).unwrap();
        assert!(text.ends_with("\"Таль\"]\n"));
    }
    assert_eq!(whole_text(&"Таль".as_bytes()[..7]).unwrap(), "Тал");
}
