//! Building a game's moves and variations from its movetext.

use shakmaty::Chess;

use super::problem::{BadMove, ProblemKind};
use super::{limits, moves, remarks};
use crate::line::{advance, number};
use crate::{Game, Ply, Variation};

/// The main line, or a variation that is still open.
struct Branch {
    line: Variation,
    /// The position before the last ply, and after it.
    before: Chess,
    position: Chess,
    /// Comments that wait for the next ply.
    leading: Vec<String>,
    /// Whether a variation stands between the last ply and here.
    follows_variation: bool,
    /// The words from a bad move on.
    unread: Option<String>,
    /// How many variations are open among those words.
    unread_depth: usize,
}

impl Branch {
    fn new(after: usize, position: Chess) -> Self {
        Self {
            line: Variation::new(after, []),
            before: position.clone(),
            position,
            leading: Vec::new(),
            follows_variation: false,
            unread: None,
            unread_depth: 0,
        }
    }

    /// The line, and the comments that had no ply to attach to.
    fn finish(mut self) -> (Variation, Vec<String>) {
        self.leading.extend(
            self.unread
                .map(|words| format!("{} {words}", remarks::UNREAD)),
        );
        if let Some(last) = self.line.plies.last_mut() {
            last.comments.append(&mut self.leading);
            // The writer repeats the last move to hang a variation on the end of a line.
            let (repeat, length) = (Ply::new(last.uci), self.line.plies.len());
            for variation in &mut self.line.variations {
                let leaves_later = variation.variations.iter().all(|inner| inner.after > 0);
                let goes_on = matches!(&variation.plies[..], [first, _, ..] if *first == repeat);
                if variation.after + 1 == length && goes_on && leaves_later {
                    variation.after = length;
                    variation.plies.remove(0);
                    variation
                        .variations
                        .iter_mut()
                        .for_each(|inner| inner.after -= 1);
                }
            }
        }
        (self.line, self.leading)
    }
}

pub(super) struct MovetextBuilder {
    current: Branch,
    parents: Vec<Branch>,
    plies: usize,
}

impl MovetextBuilder {
    pub fn new(start: &Chess) -> Self {
        Self {
            current: Branch::new(0, start.clone()),
            parents: Vec::new(),
            plies: 0,
        }
    }

    pub fn is_in_variation(&self) -> bool {
        !self.parents.is_empty() || self.current.unread_depth > 0
    }

    pub fn is_past_first_move(&self) -> bool {
        !self.is_in_variation() && !self.current.line.plies.is_empty()
    }

    /// Keeps a word as text if it follows a bad move, and returns whether it did.
    pub fn keep_if_unread(&mut self, word: &str) -> bool {
        let unread = self.current.unread.as_mut();
        unread.map(|words| words.extend([" ", word])).is_some()
    }

    pub fn play(&mut self, word: &str) -> Result<(), ProblemKind> {
        if self.keep_if_unread(word) || moves::is_redundant(word) {
            return Ok(());
        }
        self.plies += 1;
        if self.plies > limits::MAX_PLIES {
            return Err(ProblemKind::TooLarge(limits::MAX_PLIES as u64, "plies"));
        }
        let branch = &mut self.current;
        let before = branch.position.clone();
        let played = moves::read(word, &before).and_then(|uci| {
            let name = advance(&mut branch.position, uci);
            name.map(|_| uci).ok_or(BadMove::Illegal)
        });
        let uci = played.map_err(|why| {
            let written = format!("{}{word}", number(&before, true));
            branch.unread = Some(written.clone());
            ProblemKind::Move { written, why }
        })?;
        branch.line.plies.push(Ply {
            comments_before: std::mem::take(&mut branch.leading),
            ..Ply::new(uci)
        });
        (branch.before, branch.follows_variation) = (before, false);
        Ok(())
    }

    pub fn comment(&mut self, comment: String) {
        // The commands of unread moves must not be taken for those of the last move that was read.
        let is_unread = self.current.unread.is_some();
        if comment.is_empty() || (is_unread && self.keep_if_unread(&comment.replace("[%", "["))) {
            return;
        }
        let branch = &mut self.current;
        match branch.line.plies.last_mut() {
            Some(ply) if !branch.follows_variation || comment.starts_with("[%") => {
                remarks::attach_comment(ply, &branch.before, comment);
            }
            _ => branch.leading.push(comment),
        }
    }

    pub fn glyph(&mut self, glyph: u8) -> Result<(), ProblemKind> {
        let written = format!("${glyph}");
        if !self.keep_if_unread(&written) {
            let ply = self.current.line.plies.last_mut();
            ply.ok_or(ProblemKind::Stray(written))?.glyphs.push(glyph);
        }
        Ok(())
    }

    pub fn open(&mut self) -> Result<(), ProblemKind> {
        if self.parents.len() + self.current.unread_depth >= limits::MAX_DEPTH {
            return Err(ProblemKind::TooLarge(
                limits::MAX_DEPTH as u64,
                "levels of variations",
            ));
        }
        if self.keep_if_unread("(") {
            self.current.unread_depth += 1;
            return Ok(());
        }
        let after = self.current.line.plies.len().saturating_sub(1);
        let branch = Branch::new(after, self.current.before.clone());
        self.parents
            .push(std::mem::replace(&mut self.current, branch));
        Ok(())
    }

    pub fn close(&mut self) -> Result<(), ProblemKind> {
        if self.current.unread_depth > 0 {
            self.current.unread_depth -= 1;
            self.keep_if_unread(")");
            return Ok(());
        }
        let parent = self
            .parents
            .pop()
            .ok_or_else(|| ProblemKind::Stray(")".to_owned()))?;
        let (variation, comments) = std::mem::replace(&mut self.current, parent).finish();
        comments.into_iter().for_each(|text| self.comment(text));
        if !variation.plies.is_empty() {
            self.current.line.variations.push(variation);
            self.current.follows_variation = true;
        }
        Ok(())
    }

    /// Closes what is open, and puts the moves and their comments into the game.
    pub fn finish(mut self, game: &mut Game) {
        while self.close().is_ok() {}
        let (line, comments) = self.current.finish();
        (game.plies, game.variations) = (line.plies, line.variations);
        game.comments.extend(comments);
        if let Some(first) = game.plies.first_mut() {
            game.comments.append(&mut first.comments_before);
        }
        let last = game.plies.last_mut();
        let comments = last.map_or(&mut game.comments, |ply| &mut ply.comments);
        let lost = comments.pop_if(|comment| comment.starts_with(remarks::LOST));
        game.lost = lost.map(|comment| comment[remarks::LOST.len()..].trim().to_owned());
        remarks::take_flag(game);
    }
}
