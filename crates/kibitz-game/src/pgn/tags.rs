//! The tag section that is written for a game.

use super::{limits, results};
use crate::{Game, Start};

/// The tags that lead every game, before `Result`, and what each says when it is unknown.
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

/// The tags that Kibitz reads, which people also write in small letters.
const KNOWN_TAGS: [&str; 13] = [
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "FEN",
    "SetUp",
    "Variant",
    "WhiteElo",
    "BlackElo",
    "TimeControl",
];

/// The most tags that a game is written with besides its own: the roster, and those added.
const MAX_ADDED_TAGS: usize = 12;
/// The standard's limit for a tag's name.
const MAX_NAME: usize = 255;

/// Says that all of a game's times are estimates.
pub(super) const ESTIMATED: (&str, &str) = ("MoveTimes", "estimated");
pub(super) const TERMINATION: &str = "Termination";

#[derive(PartialEq)]
pub(super) enum RuleSet {
    Standard,
    Chess960,
}

pub(super) fn canonical_name(name: &str) -> &str {
    let known = KNOWN_TAGS
        .iter()
        .find(|known| known.eq_ignore_ascii_case(name));
    known.unwrap_or(&name)
}

/// The rules that a `Variant` tag names, if Kibitz knows them.
pub(super) fn rules(variant: &str) -> Option<RuleSet> {
    let name = variant
        .to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "");
    match &*name {
        "" | "standard" | "chess" | "normal" | "classical" | "orthodox" | "fromposition"
        | "oddschess" | "odds" => Some(RuleSet::Standard),
        "chess960" | "960" | "frc" | "dfrc" | "fischerandom" | "fischerrandom"
        | "fischerrandomchess" | "freestyle" | "freestylechess" => Some(RuleSet::Chess960),
        _ => None,
    }
}

/// The roster, then the game's other tags in their order, then those that the record adds.
pub(super) fn section(game: &Game, is_all_estimated: bool) -> String {
    let (result, fen) = (game.result_text(), game.start.to_string());
    let mut tags: Vec<(&str, &str)> = ROSTER
        .map(|(name, unknown)| (name, game.tag(name).unwrap_or(unknown)))
        .to_vec();
    tags.push(("Result", &result));

    // A given tag that agrees with the record keeps its place and its spelling.
    let has_fen = game
        .tag("FEN")
        .is_some_and(|fen| is_fen_of(fen, &game.start));
    let is_set_up = has_fen || !game.start.is_usual();
    let is_true = |&(name, value): &(&str, &str)| match name {
        "FEN" => has_fen && game.tag(name) == Some(value),
        "SetUp" => value == if is_set_up { "1" } else { "0" },
        "Variant" => {
            rules(value).is_some_and(|r| r == RuleSet::Chess960 || !game.start.is_chess960())
        }
        _ if (name, value) == ESTIMATED => is_all_estimated,
        _ => is_symbol(name),
    };
    let given = game.tags.iter().take(limits::MAX_TAGS - MAX_ADDED_TAGS);
    let given = given.map(|(name, value)| (canonical_name(name), &**value));
    let termination = game.ending.and_then(results::termination);
    let added = [
        game.start.is_chess960().then_some(("Variant", "Chess960")),
        is_set_up.then_some(("SetUp", "1")),
        is_set_up.then_some(("FEN", &*fen)),
        termination.map(|how| (TERMINATION, how)),
        is_all_estimated.then_some(ESTIMATED),
    ];
    let mut names: std::collections::HashSet<&str> = tags.iter().map(|tag| tag.0).collect();
    let others = given.filter(is_true).chain(added.into_iter().flatten());
    tags.extend(others.filter(|tag| names.insert(tag.0)));
    tags.iter().map(|(name, value)| tag(name, value)).collect()
}

fn is_fen_of(text: &str, start: &Start) -> bool {
    let is_tidy = text.is_ascii() && text.split(' ').count() == 6;
    is_tidy && text.parse().as_ref() == Ok(start)
}

fn is_symbol(name: &str) -> bool {
    name.len() <= MAX_NAME
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A tag's line. A value is cut where the line would be too long to read back.
pub(crate) fn tag(name: &str, value: &str) -> String {
    const END: &str = "\"]\n";
    let mut line = format!("[{name} \"");
    for letter in value.chars() {
        if line.len() + 1 + letter.len_utf8() + END.len() > limits::MAX_TAG_BYTES {
            break;
        }
        match letter {
            '\\' | '"' => line.extend(['\\', letter]),
            '\u{2028}' | '\u{2029}' => line.push(' '),
            _ if letter.is_control() => line.push(' '),
            _ => line.push(letter),
        }
    }
    line + END
}
