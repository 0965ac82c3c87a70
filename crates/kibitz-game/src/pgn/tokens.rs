//! Splitting PGN into tags, comments and words.

use std::io::Read;

use pgn_reader::{Nag, RawTag};

use super::limits;
use super::problem::ProblemKind;
use crate::text::Text;

/// How many bytes are searched at a time, and how far a nested comment's end may lie.
const STRIDE: usize = 4096;
/// No move or result has this many bytes.
const MAX_WORD: usize = 64;
/// Results that would otherwise split into several words. None is listed after a prefix of itself.
const LOOSE_RESULTS: [&str; 14] = [
    "1 - 0",
    "0 - 1/2",
    "0 - 1",
    "1/2 - 1/2",
    "1/2 - 0",
    "½ - ½",
    "½ - 0",
    "0 - ½",
    "0.5-0.5",
    "0.5-0",
    "0 - 0",
    "+ - -",
    "- - +",
    "- - -",
];
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

#[derive(Debug, PartialEq)]
pub(super) enum TokenKind {
    Tag(String, String),
    Comment(String),
    Open,
    Close,
    Glyph(u8),
    /// A move number with its dots, or dots alone.
    Number(String),
    Word(String),
    /// The text has more than a limit allows.
    TooLarge(ProblemKind),
}

pub(super) struct Token {
    pub kind: TokenKind,
    pub line: u64,
    pub follows_blank_line: bool,
    /// What was wrong with it, if it could be read all the same.
    pub fault: Option<ProblemKind>,
}

pub(super) struct Tokens<R> {
    pub text: Text<R>,
    fault: Option<ProblemKind>,
}

impl<R: Read> Tokens<R> {
    pub fn new(source: R) -> Self {
        let text = Text::new(source);
        Self { text, fault: None }
    }

    pub fn next(&mut self) -> Option<Token> {
        let mut breaks = 0;
        let first = loop {
            match self.text.peek()? {
                '%' if breaks > 0 || self.text.passed == 0 => {
                    self.rest_of_line();
                    // The line counts as if it were not there.
                    breaks -= i32::from(breaks > 0);
                }
                gap if is_gap(gap) => {
                    breaks = (breaks + i32::from(gap == '\n')).min(2);
                    self.text.take(gap.len_utf8());
                }
                first => break first,
            }
        };
        let line = self.text.line;
        let kind = match first {
            '[' => self.tag(),
            '{' => self.comment(),
            ';' => TokenKind::Comment(tidy(&self.rest_of_line()[1..])),
            // The mark of a draw offer on a scoresheet.
            '(' if self.text.ahead(3) == "(=)" => TokenKind::Comment(self.text.take(3).to_owned()),
            '(' | ')' => match self.text.take(1) {
                "(" => TokenKind::Open,
                _ => TokenKind::Close,
            },
            _ => self.word(first),
        };
        Some(Token {
            kind,
            line,
            follows_blank_line: breaks > 1,
            fault: self.fault.take(),
        })
    }

    /// Skips the rest of the line, and returns as much of it as a game may hold.
    pub fn rest_of_line(&mut self) -> String {
        let mut line = String::new();
        loop {
            let ahead = self.text.ahead(STRIDE);
            match ahead.find('\n').unwrap_or(ahead.len()) {
                0 => return line,
                length if line.len() as u64 > limits::MAX_GAME_BYTES => _ = self.text.take(length),
                length => line += self.text.take(length),
            }
        }
    }

    /// Skips everything up to the next game's tags.
    pub fn skip_game(&mut self) {
        loop {
            let ahead = self.text.ahead(STRIDE);
            let length = match ahead.find('\n') {
                Some(0) if begins_game(ahead) || ahead.starts_with("\n[Event ") => return,
                Some(at) => at.max(1),
                None if ahead.is_empty() => return,
                None => ahead.len(),
            };
            self.text.take(length);
        }
    }

    fn tag(&mut self) -> TokenKind {
        let ahead = self.text.ahead(limits::MAX_TAG_BYTES + 4);
        let line = ahead.split('\n').next().unwrap_or_default();
        let (kind, length) = match (parse_tag(line), line.find(']')) {
            (Some((name, value, length)), _) => (TokenKind::Tag(name, value), length),
            // A command such as `[%clk 1:00:00]` that has lost its braces.
            (None, Some(end)) if line.starts_with("[%") => {
                (TokenKind::Comment(line[..=end].to_owned()), end + 1)
            }
            (None, end) => {
                let length = end.map_or(line.len(), |end| end + 1);
                let word = &line[..line.floor_char_boundary(length.min(MAX_WORD))];
                (TokenKind::Word(word.to_owned()), length)
            }
        };
        self.text.take(length);
        if length > limits::MAX_TAG_BYTES {
            return TokenKind::TooLarge(ProblemKind::TooLarge(
                limits::MAX_TAG_BYTES as u64,
                "bytes in a tag",
            ));
        }
        kind
    }

    fn comment(&mut self) -> TokenKind {
        self.text.take(1);
        let mut comment = String::new();
        let mut inner = 0_usize;
        while comment.len() as u64 <= limits::MAX_GAME_BYTES {
            let ahead = self.text.ahead(STRIDE);
            let length = match ahead.bytes().position(|byte| b"{}\n".contains(&byte)) {
                None => ahead.len(),
                Some(0) if begins_game(ahead) => 0,
                Some(0) if ahead.starts_with('}') => {
                    // PGN ends a comment at the first closing brace, so only an unmatched one after
                    // it proves nesting.
                    if inner == 0 || ahead[1..].matches(['{', '}']).next() != Some("}") {
                        self.text.take(1);
                        break;
                    }
                    inner -= 1;
                    self.fault = Some(ProblemKind::NestedBrace);
                    1
                }
                Some(length) => {
                    inner += usize::from(ahead.starts_with('{'));
                    length.max(1)
                }
            };
            if length == 0 {
                self.fault = Some(ProblemKind::OpenComment);
                break;
            }
            comment += self.text.take(length);
        }
        TokenKind::Comment(tidy(&comment))
    }

    fn word(&mut self, first: char) -> TokenKind {
        let ahead = self.text.ahead(MAX_WORD);
        let until = |from: usize, is_end: &dyn Fn(char) -> bool| {
            ahead[from..]
                .find(is_end)
                .map_or(ahead.len(), |at| from + at)
        };
        let is_dot = |c| c == '.' || c == '…';
        let digits = until(0, &|c| !c.is_ascii_digit());
        let is_end = |c| is_gap(c) || "{}()[];$!?*".contains(c);
        if let Some(result) = LOOSE_RESULTS
            .iter()
            .find(|result| ahead.starts_with(**result))
        {
            return TokenKind::Word(self.text.take(result.len()).to_owned());
        }
        let is_number =
            ahead[digits..].starts_with(is_dot) || (digits > 0 && until(0, &is_end) == digits);
        let length = match first {
            _ if is_number => until(digits, &|c| !is_dot(c)),
            '$' => until(1, &|c| !c.is_ascii_digit()),
            '!' | '?' => until(1, &|c| c != '!' && c != '?'),
            '*' | '}' | ']' => 1,
            _ => match (until(0, &is_end), ahead.as_bytes()) {
                // A promotion written e8(Q).
                (end, bytes)
                    if matches!(
                        bytes[end - 1..],
                        [b'1' | b'8', b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]
                    ) =>
                {
                    until(end + 3, &is_end)
                }
                (end, _) => end,
            },
        };
        let word = self.text.take(length);
        match glyph(word) {
            _ if is_number => TokenKind::Number(word.to_owned()),
            Some(glyph) => TokenKind::Glyph(glyph),
            None => TokenKind::Word(word.to_owned()),
        }
    }
}

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || letter.is_control() || matches!(letter, ',' | '\u{200e}' | '\u{200f}')
}

/// Whether a blank line and a tag come next.
fn begins_game(ahead: &str) -> bool {
    let tag = ahead
        .strip_prefix("\n\n[")
        .and_then(|tag| tag.split_once(' '));
    tag.is_some_and(|(name, rest)| name.chars().all(char::is_alphanumeric) && rest.starts_with('"'))
}

/// With single spaces, since a comment's line breaks are only those of the file.
pub(super) fn tidy(comment: &str) -> String {
    let words: Vec<&str> = comment.split_whitespace().collect();
    words.join(" ")
}

/// The name, the value and the length in bytes of the tag that begins a line.
fn parse_tag(line: &str) -> Option<(String, String, usize)> {
    let inside = line[1..].trim_start();
    let name_end = inside.find(|c: char| !c.is_ascii_alphanumeric() && !"_+#=:-".contains(c))?;
    let (name, rest) = (&inside[..name_end], inside[name_end..].trim_start());
    if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let (value, after) = match rest.strip_prefix(QUOTES) {
        Some(quoted) => split_value(quoted),
        None => rest
            .split_once(']')
            .filter(|(value, _)| !value.is_empty())
            .map(|(value, after)| (value.trim().trim_matches(['\'', '‘', '’']), after))?,
    };
    let value = RawTag(value.as_bytes()).decode_utf8_lossy().into_owned();
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    Some((name, value, line.len() - after.len()))
}

/// A value, and what follows its tag. People leave quotes in it unescaped, and forget its end.
fn split_value(quoted: &str) -> (&str, &str) {
    let mut is_escaped = false;
    for (at, letter) in quoted.char_indices() {
        if !is_escaped
            && QUOTES.contains(&letter)
            && let Some(after) = quoted[at + letter.len_utf8()..].trim_start().strip_prefix(']')
            // After a typographic quote, a plain one further on is the true end.
            && (letter == '"' || !after.contains('"'))
        {
            return (&quoted[..at], after);
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    let value = quoted.trim_end().trim_end_matches(']');
    (value.strip_suffix(QUOTES).unwrap_or(value), "")
}

pub(super) fn glyph(word: &str) -> Option<u8> {
    Some(match word {
        "□" => 7,
        "=" => 10,
        "∞" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" | "+−" | "+–" => 18,
        "-+" | "−+" | "–+" => 19,
        "N" => 146,
        // Three marks or more count as their first two.
        _ if word.starts_with(['!', '?']) => {
            Nag::from_ascii(&word.as_bytes()[..word.len().min(2)])
                .ok()?
                .0
        }
        _ => Nag::from_ascii(word.as_bytes()).ok()?.0,
    })
}
