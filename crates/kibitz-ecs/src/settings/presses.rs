//! A file of the keys that were pressed during a recording.

use std::path::Path;

use super::text::read_plain;
use super::{Key, KeyAction, Keys};
use kibitz_game::cause;

/// What spreadsheets and people put between and round the two columns. Tabs have become spaces.
const PADDING: [char; 10] = [' ', ',', ';', '|', '"', '\'', '“', '”', '‘', '’'];

/// The keys pressed during a recording, each with its stamp, in order of time.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Presses(pub(crate) Vec<(f64, KeyAction)>);

/// Why a file of presses was refused: one line with the file, the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PressesError(String);

impl Presses {
    /// Reads lines of `seconds<TAB>key`.
    pub fn load(path: &Path, keys: &Keys) -> Result<Self, PressesError> {
        let name = path.display();
        let text = read_plain(path).map_err(|error| {
            PressesError(format!(
                "{name}: the presses cannot be read ({}); give a text file with seconds and a key \
                 on each line",
                cause(&error)
            ))
        })?;
        let presses = Self::parse(&text, keys)
            .map_err(|(line, fault)| PressesError(format!("{name}:{line}: {fault}")))?;
        if presses.0.is_empty() {
            tracing::warn!("{name}: it holds no presses; the moves are timed by the camera");
        }
        Ok(presses)
    }

    pub(super) fn parse(text: &str, keys: &Keys) -> Result<Self, (usize, String)> {
        let mut presses = Vec::new();
        let mut heading = None;
        for (number, line) in (1..).zip(text.lines()) {
            let line: String = line.chars().map(to_half_width).collect();
            // A spreadsheet's `#N/A` is no comment.
            let line = line
                .split("# ")
                .next()
                .unwrap_or_default()
                .trim_matches(PADDING);
            match row(line) {
                None if !line.contains(char::is_alphanumeric) => {}
                None if presses.is_empty() && !is_meant_as_a_row(line, keys) => {
                    heading = heading.or(Some((number, no_row(line))));
                }
                None => return Err((number, no_row(line))),
                Some((at, key)) => match keys.action(&key) {
                    Some(action) => presses.push((at, action)),
                    None => return Err((number, unbound(&key, keys))),
                },
            }
        }
        // A heading alone is a game without a press. More lines without a press mean the wrong file.
        if let Some(fault) = heading
            && presses.is_empty()
            && text.trim().lines().count() > 1
        {
            return Err(fault);
        }
        Ok(presses.into_iter().collect())
    }
}

impl FromIterator<(f64, KeyAction)> for Presses {
    fn from_iter<I: IntoIterator<Item = (f64, KeyAction)>>(presses: I) -> Self {
        let mut presses: Vec<_> = presses.into_iter().filter(|p| p.0.is_finite()).collect();
        presses.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(presses)
    }
}

/// Whether a line begins with a time or ends with a bound key, as no title or heading does.
fn is_meant_as_a_row(line: &str, keys: &Keys) -> bool {
    let first = line.split(PADDING).next().unwrap_or_default();
    let last = line
        .rsplit(PADDING)
        .next()
        .and_then(|word| word.parse().ok());
    typed_seconds(first.trim_start_matches(['-', '−'])).is_some()
        || last.is_some_and(|key| keys.action(&key).is_some())
}

/// Keyboards for East Asian scripts type digits and letters in full width.
fn to_half_width(letter: char) -> char {
    match letter {
        '！'..='～' => char::from_u32(u32::from(letter) - 0xfee0).unwrap_or(letter),
        _ => letter,
    }
}

fn no_row(line: &str) -> String {
    let start: String = line.chars().take(40).collect();
    format!("`{start}` is not a time and a key; write seconds, a tab and the key, like `4.2 p`")
}

fn unbound(key: &Key, keys: &Keys) -> String {
    let bound: Vec<String> = keys.all().map(|(_, key)| key.to_string()).collect();
    format!(
        "the key `{key}` does nothing; bind it under `keys` in the settings, or write one of {}",
        bound.join(", ")
    )
}

/// A time and a key, in either order.
fn row(line: &str) -> Option<(f64, Key)> {
    let read = |time: &str, key: &str| Some((typed_seconds(time)?, key.parse::<Key>().ok()?));
    let key_last = line.rsplit_once(PADDING).and_then(|(t, key)| read(t, key));
    let key_first = line.split_once(PADDING).and_then(|(key, t)| read(t, key));
    // `4,2` is a time that has lost its key.
    let is_one_number =
        line.matches(',').count() == 1 && line.replace(',', "").parse::<u64>().is_ok();
    key_last.or(key_first).filter(|_| !is_one_number)
}

/// `83.4`, `83,4`, `83.4 s`, `1,083.4` or `1:23.4`.
pub fn typed_seconds(text: &str) -> Option<f64> {
    let text = text.trim_matches(PADDING).trim_end_matches('s').trim_end();
    let has_digit = text.ends_with(|c: char| c.is_ascii_digit() || c == '.') && text != ".";
    // The last mark is the decimal one, and any before it group the thousands.
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, "0"));
    let mut groups = whole.split([' ', '.', ',', '\'', '’']);
    let mut digits = groups.next()?.to_owned();
    for group in groups {
        digits += Some(group).filter(|group| group.len() == 3)?;
    }
    let text = format!("{digits}.{fraction}");
    let text = if text.contains(['e', 'E']) {
        text.trim_end_matches(".0")
    } else {
        &text
    };
    let mut parts = text.split(':').map(|part| part.parse::<f64>().ok());
    let seconds = parts.try_fold(0.0, |sum, part| {
        Some(sum * 60.0 + part.filter(|part| part.is_sign_positive())?)
    });
    seconds.filter(|seconds| seconds.is_finite() && has_digit)
}
