//! Writing a game in PGN's export format.

use shakmaty::Chess;

use super::{remarks, tags};
use crate::line::{advance, number, numbered};
use crate::{Game, Ply, Variation};

/// The export format keeps lines under 80 columns.
const LINE_WIDTH: usize = 79;

impl Game {
    /// The game as PGN, ending in one line break.
    ///
    /// A doubtful move has a comment that starts with `unsure:`, and the last move before a flag
    /// fell one that starts with `flag:`. A game that was lost ends with a comment that starts with
    /// `lost:`. Any earlier parts come first, each as a game of its own.
    pub fn to_pgn(&self) -> String {
        let earlier = self.earlier_parts.iter().map(|part| part.as_part_of(self));
        let earlier = String::from_iter(earlier.map(|part| part.last_part_to_pgn() + "\n"));
        earlier + &self.last_part_to_pgn()
    }

    /// The same without its earlier parts.
    pub fn last_part_to_pgn(&self) -> String {
        let times = || {
            self.plies
                .iter()
                .map(|ply| ply.time)
                .filter(|time| time.is_known())
        };
        let is_all_estimated = times().next().is_some() && times().all(|time| time.is_estimate);
        let mut movetext = Movetext {
            words: Vec::new(),
            marks_estimates: !is_all_estimated,
        };
        let flag = self.flag_after.zip(self.flagged_side().map(remarks::flag));
        movetext.comments(&self.comments);
        movetext.flag(flag, 0);
        movetext.line(self.start.position(), &self.plies, &self.variations, flag);
        if let Some(reason) = &self.lost {
            movetext.comments([format!("{} {reason}", remarks::LOST)]);
        }
        // Other programs would take `0-0` for castling, so such a result stands in the tag alone.
        let result = self.ending.map(|ending| ending.result);
        let marker = result.filter(|result| result.is_standard());
        movetext
            .words
            .push(marker.map_or_else(|| "*".to_owned(), |result| result.to_string()));
        let tags = tags::section(self, is_all_estimated);
        format!("{tags}\n{}\n", wrap(&movetext.words))
    }
}

/// The plies before a flag fell, and the comment that says so.
type FlagNote = Option<(usize, &'static str)>;

struct Movetext {
    /// Each stays on one line.
    words: Vec<String>,
    marks_estimates: bool,
}

impl Movetext {
    fn line(&mut self, from: &Chess, plies: &[Ply], variations: &[Variation], flag: FlagNote) {
        let mut sorted: Vec<&Variation> = variations.iter().collect();
        sorted.sort_by_key(|variation| variation.after);
        let first = |after| sorted.partition_point(|variation| variation.after < after);
        let leaving = |after| sorted[first(after)..first(after + 1)].iter();
        let mut position = from.clone();
        let mut interrupted = true;
        for (index, ply) in plies.iter().enumerate() {
            let before = position.clone();
            let Some(san) = advance(&mut position, ply.uci) else {
                return;
            };
            self.comments(&ply.comments_before);
            interrupted |= !ply.comments_before.is_empty();
            let number = number(&before, interrupted);
            self.words.push(format!("{number}{san}"));
            self.words
                .extend(ply.glyphs.iter().map(|glyph| format!("${glyph}")));
            let length = self.words.len();
            self.notes(ply, &before);
            self.flag(flag, index + 1);
            for variation in leaving(index) {
                self.variation(&before, variation);
            }
            if index + 1 == plies.len() {
                for variation in leaving(plies.len()).filter(|v| !v.plies.is_empty()) {
                    self.variation(&before, &repeating(ply, variation));
                }
            }
            interrupted = self.words.len() > length;
        }
        if plies.is_empty() {
            // PGN has no place for a variation in a game with no move.
            self.comments(leaving(0).map(|tried| numbered(from, tried.moves())));
        }
    }

    fn notes(&mut self, ply: &Ply, before: &Chess) {
        let start = self.words.len();
        self.words
            .extend(remarks::times(ply.time, self.marks_estimates));
        self.enclose(start, '{', '}');
        self.comments(ply.doubt.iter().map(|doubt| remarks::unsure(doubt, before)));
        self.comments(&ply.comments);
    }

    fn flag(&mut self, flag: FlagNote, plies: usize) {
        self.comments(flag.filter(|flag| flag.0 == plies).map(|flag| flag.1));
    }

    fn variation(&mut self, from: &Chess, variation: &Variation) {
        let start = self.words.len();
        self.line(from, &variation.plies, &variation.variations, None);
        self.enclose(start, '(', ')');
    }

    fn comments(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        for text in texts {
            let start = self.words.len();
            // A brace would end the comment.
            let text = text.as_ref().replace('{', "(").replace('}', ")");
            let is_gap = |c: char| c.is_control() || c.is_whitespace();
            for word in text.split(is_gap).filter(|word| !word.is_empty()) {
                match self.words[start..].last_mut() {
                    Some(last) if must_follow(last, word) => last.extend([" ", word]),
                    _ => self.words.push(word.to_owned()),
                }
            }
            self.enclose(start, '{', '}');
        }
    }

    /// Encloses the words from `start` on, if there are any.
    fn enclose(&mut self, start: usize, open: char, close: char) {
        if let Some(first) = self.words.get_mut(start) {
            first.insert(0, open);
        }
        if let Some(last) = self.words[start..].last_mut() {
            last.push(close);
        }
    }
}

/// At the start of a line, a per cent sign would hide the line, and a bracket would be read as a
/// tag. Some programs also miss a command such as `[%eval 0.3]` that is split over two lines.
fn must_follow(last: &str, word: &str) -> bool {
    let is_in_command = last.starts_with("[%") && !last.contains([']', ' ']);
    is_in_command || word.starts_with('%') || (word.starts_with('[') && !word.starts_with("[%"))
}

/// A variation that goes on from a line's end, as one that repeats the line's last move.
fn repeating(last: &Ply, variation: &Variation) -> Variation {
    let mut variation = variation.clone();
    variation.plies.insert(0, Ply::new(last.uci));
    for inner in &mut variation.variations {
        inner.after = inner.after.saturating_add(1);
    }
    variation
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
