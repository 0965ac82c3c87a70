//! Names, numbers and results as pairing programs and people spell them.

use super::{Absent, Points};
use kibitz_game::GameResult;

/// What stands for the opponent of a player who has a bye.
const BYES: [&str; 8] = [
    "bye",
    "spielfrei",
    "freilos",
    "exempt",
    "descansa",
    "libre",
    "riposo",
    "vrij",
];
/// The words that may stand beside one.
const BYE_WORDS: [&str; 9] = [
    "full",
    "half",
    "zero",
    "point",
    "pt",
    "requested",
    "pairing",
    "allocated",
    "no",
];
/// What stands for the opponent of a player who gets nothing.
const UNPAIRED: [&str; 6] = [
    "notpaired",
    "unpaired",
    "nichtausgelost",
    "nonapparié",
    "absent",
    "withdrawn",
];
/// What follows the score of a game that was not played.
const FORFEIT_MARKS: [&str; 7] = ["f", "ff", "k", "wo", "forfeit", "default", "def"];
/// What spreadsheets and programs put in a cell that has nothing to say.
const BLANKS: [&str; 4] = ["n/a", "#n/a", "null", "none"];
const TITLES: [&str; 9] = ["GM", "IM", "FM", "CM", "NM", "WGM", "WIM", "WFM", "WCM"];
/// Anything else in a rating's place is a score, a seed or an id.
const RATINGS: std::ops::RangeInclusive<u32> = 100..=3500;

/// Text on one line, with single spaces.
pub(super) fn tidy(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The words of a text in lower case, without digits or marks.
pub(super) fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphabetic());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// What is the same in all spellings of one name, such as `Euwe, Max` and `max euwe`.
pub(in crate::hall) fn name_key(name: &str) -> String {
    let name = name.to_lowercase();
    let mut words = Vec::from_iter(name.split([' ', ',', '.']).filter(|it| !it.is_empty()));
    words.sort_unstable();
    words.join(" ")
}

/// Whether a spreadsheet wrote an error in place of a value, such as `#REF!` or `#NAME?`.
fn is_error(text: &str) -> bool {
    let is_marked = text.ends_with(['!', '?']) || text.eq_ignore_ascii_case("#n/a");
    text.starts_with('#') && is_marked && !text.contains(' ')
}

pub(super) fn is_blank(text: &str) -> bool {
    is_error(text)
        || !text.contains(char::is_alphanumeric)
        || BLANKS.contains(&&*text.to_lowercase())
}

/// Whether a row's first cell makes a comment of it.
pub(super) fn is_comment(text: &str) -> bool {
    text.starts_with('#') && board(text).is_none() && !is_blank(text)
}

/// Whether a player's name only says that it is not known.
pub(super) fn is_unknown(name: &str) -> bool {
    is_error(name) || (!name.is_empty() && name.chars().all(|c| c == '?'))
}

/// Whether a player's place is left empty, without a word that says why.
pub(super) fn is_vacant(name: &str) -> bool {
    let is_filler =
        |c: char| matches!(c, '-' | '‐'..='―' | '−' | '_' | '.' | '/' | '*' | ',' | ' ');
    let is_word = BLANKS.contains(&&*name.to_lowercase()) && !is_error(name);
    name == "0" || is_word || name.chars().all(is_filler)
}

/// Whether the text in a player's cell means that there is no player.
pub(super) fn is_nobody(name: &str) -> bool {
    let words = words(name);
    let is_bye = |word: &String| BYES.contains(&&**word);
    let is_about_one = |word: &String| is_bye(word) || BYE_WORDS.contains(&&**word);
    is_vacant(name)
        || (words.is_empty() && score(name) == "½")
        || UNPAIRED.contains(&&*words.concat())
        || (words.iter().any(is_bye) && words.iter().all(is_about_one))
}

/// A whole number, as a spreadsheet may spell it: `3`, `3.`, `'03`, `3,00` or `#3`.
fn whole(text: &str) -> Option<usize> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || "#'=\"+)".contains(c));
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    fraction
        .bytes()
        .all(|digit| digit == b'0')
        .then(|| whole.parse().ok())?
}

pub(super) fn board(text: &str) -> Option<usize> {
    let number = text.trim_start_matches(|c: char| c.is_alphabetic() || c == '.');
    whole(number).filter(|board| *board > 0)
}

/// A round's name, which for `Round 03` is `3`.
pub(in crate::hall) fn round(text: &str) -> String {
    let name = board(text).map(|number| number.to_string());
    name.unwrap_or_else(|| {
        if is_blank(text) {
            String::new()
        } else {
            tidy(text)
        }
    })
}

/// A rating out of `1850`, `1,850`, `1850.0` or `1850 F`.
pub(super) fn rating(text: &str) -> Option<String> {
    let number = text
        .split(|c: char| c.is_alphabetic() || c == '/')
        .next()?
        .trim();
    let number = match number.rsplit_once(['.', ',']) {
        Some((whole, fraction)) if fraction.len() != 3 || whole.len() > 1 => whole,
        _ => number,
    };
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let rating = digits
        .parse()
        .ok()
        .filter(|rating| RATINGS.contains(rating))?;
    Some(rating.to_string())
}

pub(super) fn title(text: &str) -> Option<String> {
    Some(text.to_uppercase()).filter(|title| TITLES.contains(&&**title))
}

/// The name and any rating in `Menchik, Vera (2350 1.5)`.
pub(super) fn player(text: &str) -> (&str, Option<String>) {
    let bracket = text
        .strip_suffix(')')
        .and_then(|text| text.rsplit_once('('));
    match bracket {
        Some((name, figures)) if figures.contains(char::is_numeric) && !is_nobody(name) => {
            let mut figures = figures.split([' ', ',', ';']);
            (name.trim_end(), figures.find_map(rating))
        }
        _ => (text, None),
    }
}

/// A result with plain dashes, no spaces and no words.
fn score(result: &str) -> String {
    let plain = |c: char| match c {
        ':' | '‐'..='―' | '−' => Some('-'),
        ',' => Some('.'),
        c => (c.is_numeric() || "+-/.=".contains(c)).then_some(c),
    };
    let score: String = result.chars().filter_map(plain).collect();
    score
        .replace("1/2", "½")
        .replace("0.5", "½")
        .replace(".5", "½")
        .replace(".0", "")
        .replace('/', "-")
}

pub(super) fn result(result: &str) -> Option<GameResult> {
    Some(match &*score(result) {
        "1-0" => GameResult::WhiteWins,
        "0-1" => GameResult::BlackWins,
        "½-½" | "½" | "=" | "=-=" => GameResult::Draw,
        "0-0" => GameResult::BothLose,
        "½-0" => GameResult::WhiteHalf,
        "0-½" => GameResult::BlackHalf,
        _ => return None,
    })
}

/// Whether a `Termination` tag says that the game was not played.
pub(super) fn is_unplayed(termination: &str) -> bool {
    matches!(
        &*words(termination).concat(),
        "forfeit" | "doubleforfeit" | "default" | "unplayed" | "walkover"
    )
}

/// Who a result says did not come.
pub(super) fn absent(result: &str) -> Option<Absent> {
    let marks = words(&result.replace("w/o", "wo"));
    let is_marked = marks.iter().any(|mark| FORFEIT_MARKS.contains(&&**mark));
    match (&*score(result), is_marked) {
        ("+--" | "+-", _) | ("1-0" | "1-0-" | "1-", true) => Some(Absent::Black),
        ("--+" | "-+", _) | ("0-1" | "0-1-" | "-1", true) => Some(Absent::White),
        ("0-0", true) => Some(Absent::Both),
        // A row of dashes with no spaces is a result that is not known yet.
        ("---", _) if result.contains([' ', ':', '/']) => Some(Absent::Both),
        _ => None,
    }
}

/// The points for the bye of the player on `side` (0 for White), from the opponent's cell and the
/// result.
pub(super) fn bye_points(nobody: &str, result: &str, side: usize) -> Points {
    let (words, given) = (words(nobody), score(result));
    let has = |word: &str| words.iter().any(|other| other == word);
    let own = given.split('-').nth(side).filter(|own| !own.is_empty());
    match own.unwrap_or(given.trim_matches('-')) {
        "1" | "+" => Points::One,
        "½" | "=" => Points::Half,
        "0" => Points::Zero,
        _ if has("half") || score(nobody).contains('½') => Points::Half,
        _ if has("zero")
            || (score(nobody) == "0" && !is_vacant(nobody))
            || UNPAIRED.contains(&&*words.concat()) =>
        {
            Points::Zero
        }
        _ => Points::One,
    }
}
