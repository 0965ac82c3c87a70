//! Writing a game in PGN's export format.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, Position};

use super::{Doubt, Game, sans};

/// The export format keeps lines under 80 columns.
const LINE_WIDTH: usize = 79;

/// The tags that lead every game, before `Result`, and what each says when it is unknown.
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

const TAGS_FROM_THE_RECORD: [&str; 4] = ["Result", "FEN", "SetUp", "Variant"];

impl Game {
    /// The game as PGN, ending in one line break.
    ///
    /// A doubtful move has a comment that starts with `unsure:`. A game that was lost ends with a
    /// comment that starts with `lost:`.
    pub fn to_pgn(&self) -> String {
        let result = self
            .ending
            .map_or_else(|| "*".to_owned(), |ending| ending.result.to_string());
        let mut movetext = self.movetext();
        movetext.push(result.clone());
        format!("{}\n{}\n", self.tag_section(&result), wrap(&movetext))
    }

    fn tag_section(&self, result: &str) -> String {
        let given = || self.tags.iter().map(|(name, value)| (&**name, &**value));
        let mut tags: Vec<(&str, &str)> = ROSTER
            .map(|unknown| given().find(|tag| tag.0 == unknown.0).unwrap_or(unknown))
            .to_vec();
        tags.push(("Result", result));
        let fen = self.start.to_string();
        if self.start.is_chess960() {
            tags.push(("Variant", "Chess960"));
        }
        if !self.start.is_usual() {
            tags.extend([("SetUp", "1"), ("FEN", &*fen)]);
        }
        for (name, value) in given() {
            let is_symbol = name.starts_with(|c: char| c.is_ascii_alphanumeric())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let is_new = tags.iter().all(|tag| tag.0 != name);
            if is_symbol && is_new && !TAGS_FROM_THE_RECORD.contains(&name) {
                tags.push((name, value));
            }
        }
        tags.iter().map(|(name, value)| tag(name, value)).collect()
    }

    /// The words of the moves, each of which stays on one line.
    fn movetext(&self) -> Vec<String> {
        let positions = self.positions();
        let mut words = Vec::new();
        let mut interrupted = true;
        for (index, (ply, san)) in self.plies.iter().zip(self.sans()).enumerate() {
            let before = &positions[index];
            words.push(format!("{}{san}", number(before, interrupted)));
            let length = words.len();
            if let Some(doubt) = &ply.doubt {
                words.extend(comment(&unsure(doubt, before)));
            }
            for variation in self.variations.iter().filter(|v| v.after == index) {
                words.extend(enclose('(', line(before, &variation.moves), ')'));
            }
            interrupted = words.len() > length;
        }
        if let Some(reason) = &self.lost {
            words.extend(comment(&format!("lost: {reason}")));
        }
        words
    }
}

fn tag(name: &str, value: &str) -> String {
    let value = value
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace(char::is_control, " ");
    format!("[{name} \"{value}\"]\n")
}

/// What stands before a move: Black's number is written only after an interruption.
fn number(before: &Chess, interrupted: bool) -> String {
    match (before.turn(), interrupted) {
        (Color::White, _) => format!("{}. ", before.fullmoves()),
        (Color::Black, true) => format!("{}... ", before.fullmoves()),
        (Color::Black, false) => String::new(),
    }
}

fn line(from: &Chess, moves: &[UciMove]) -> Vec<String> {
    let mut position = from.clone();
    let mut words = Vec::new();
    for san in sans(from, moves.iter().copied()) {
        words.push(format!("{}{san}", number(&position, words.is_empty())));
        if let Ok(legal) = san.san.to_move(&position) {
            position.play_unchecked(legal);
        }
    }
    words
}

fn unsure(doubt: &Doubt, before: &Chess) -> String {
    let mut text = format!("unsure: {}", doubt.reason);
    for reading in &doubt.readings {
        text += "; or ";
        if reading.is_empty() {
            text += "no move";
        }
        text += &line(before, reading).join(" ");
    }
    text
}

fn comment(text: &str) -> Vec<String> {
    // A brace would end the comment, and a per cent sign at a line's start would hide the line.
    let text = text.replace('{', "(").replace('}', ")");
    let mut words: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match words.last_mut() {
            Some(last) if word.starts_with('%') => *last = format!("{last} {word}"),
            _ => words.push(word.to_owned()),
        }
    }
    enclose('{', words, '}')
}

fn enclose(open: char, mut words: Vec<String>, close: char) -> Vec<String> {
    if let Some(first) = words.first_mut() {
        first.insert(0, open);
    }
    if let Some(last) = words.last_mut() {
        last.push(close);
    }
    words
}

fn wrap(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= LINE_WIDTH => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}
