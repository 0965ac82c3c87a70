//! The fuzzer's targets for the files that people write by hand.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use serde::de::DeserializeOwned;

use super::file::{parse, to_ron};
use super::profiles::ProfileFile;
use super::text::plain;
use super::values::SettingsPatch;
use super::{HallFile, Presses, Profile, Settings, Theme};
use kibitz_game::whole_text;

static BUILT_IN: LazyLock<Settings> = LazyLock::new(Settings::default);

/// The bytes as a settings file is read.
pub fn text(bytes: &[u8]) -> String {
    plain(&whole_text(bytes).unwrap_or_else(|_| "?".to_owned()))
}

/// A refusal names a line that the text has.
fn accepted<T>(text: &str, read: Result<T, (usize, String)>) -> Option<T> {
    let lines = 1..=text.lines().count().max(1);
    read.inspect_err(|(line, _)| assert!(lines.contains(line)))
        .ok()
}

/// What a RON text holds, unless it is refused.
pub fn read<T: Default + DeserializeOwned>(text: &str) -> Option<T> {
    accepted(text, parse(text, ""))
}

/// A profile that Kibitz saves is one that it reads.
fn check(profile: Profile) {
    let written = to_ron(&ProfileFile::new("camera", profile)).expect("a profile can be written");
    let again = parse::<ProfileFile>(&text(written.as_bytes()), "");
    assert!(
        again.is_ok(),
        "it does not read back: {:?}\n{written}",
        again.err()
    );
}

/// The settings, a theme or a camera's profile.
pub fn settings(bytes: &[u8]) -> bool {
    let text = text(bytes);
    let settings = read::<SettingsPatch>(&text).map(|overlay| {
        let keys = overlay.over(BUILT_IN.clone()).keys;
        assert!(
            keys.all()
                .all(|(action, key)| keys.action(key) == Some(action))
        );
    });
    let profile = read::<ProfileFile>(&text).map(|stored| check(stored.profile));
    settings.or(profile).is_some() || read::<Theme>(&text).is_some()
}

pub fn hall(bytes: &[u8]) -> bool {
    let Ok(hall) = HallFile::parse(&text(bytes), Path::new("hall.ron"), 1) else {
        return false;
    };
    let mut numbers = HashSet::new();
    for board in hall.boards {
        assert!(board.board > 0 && numbers.insert(board.board) && board.address.is_some());
        let mut profile = Profile::default();
        board.overrule(&mut profile);
        profile.corners = board.corners;
        check(profile);
    }
    true
}

/// They are in order, and read the same when they are written plainly.
pub fn presses(bytes: &[u8]) -> bool {
    let (text, keys) = (text(bytes), &BUILT_IN.keys);
    let Some(presses) = accepted(&text, Presses::parse(&text, keys)) else {
        return false;
    };
    assert!(presses.0.is_sorted_by_key(|press| press.0));
    let row = |(at, action): &(f64, _)| format!("{at} {}\n", keys.of(*action)[0]);
    let written: String = presses.0.iter().map(row).collect();
    assert_eq!(Presses::parse(&written, keys).as_ref(), Ok(&presses));
    !presses.0.is_empty()
}
