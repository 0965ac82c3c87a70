//! One game while it is being read: its tags, its result and its problems.

use super::problem::{PgnProblem, ProblemKind};
use super::tags::{self, ESTIMATED, TERMINATION};
use super::tokens::{self, TokenKind};
use super::tree::MovetextBuilder;
use super::{PgnEntry, limits, results};
use crate::{Ending, Game, GameResult, Reason};

pub(super) struct GameBuilder {
    number: usize,
    pub game: Game,
    /// The line of the newest token.
    pub line: u64,
    /// The line of each tag.
    tag_lines: Vec<u64>,
    /// How many tags stand before the last blank line.
    earlier_tags: usize,
    pub tree: Option<MovetextBuilder>,
    /// The result that ends the moves.
    pub result: Option<Ending>,
    /// Whether the last token was a move number.
    pub follows_number: bool,
    pub is_refused: bool,
    problems: Vec<PgnProblem>,
}

impl GameBuilder {
    pub fn new(number: usize) -> Self {
        Self {
            number,
            game: Game::default(),
            line: 0,
            tag_lines: Vec::new(),
            earlier_tags: 0,
            tree: None,
            result: None,
            follows_number: false,
            is_refused: false,
            problems: Vec::new(),
        }
    }

    /// Whether there has been no tag and no move.
    pub fn is_blank(&self) -> bool {
        self.game.tags.is_empty() && self.tree.is_none() && !self.is_refused
    }

    pub fn report(&mut self, fault: ProblemKind) {
        self.report_at(self.line, fault);
    }

    fn report_at(&mut self, line: u64, fault: ProblemKind) {
        let refuses = matches!(
            fault,
            ProblemKind::Variant(_) | ProblemKind::Start(_) | ProblemKind::TooLarge(..)
        );
        let game = self.number;
        let problem = PgnProblem { game, line, fault };
        let is_as_grave = |other: &&PgnProblem| other.is_warning() == problem.is_warning();
        let has_room = || self.problems.iter().filter(is_as_grave).count() < limits::MAX_PROBLEMS;
        if !self.is_refused && (refuses || has_room()) {
            self.problems.push(problem);
        }
        self.is_refused |= refuses;
    }

    /// Adds a tag. If it shows that this game had no moves, returns the next game, which has it.
    pub fn tag(&mut self, name: String, value: String, follows_blank_line: bool) -> Option<Self> {
        let name = tags::canonical_name(&name).to_owned();
        let tags = &mut self.game.tags;
        if follows_blank_line {
            self.earlier_tags = tags.len();
        }
        let split = match tags.iter().position(|tag| tag.0 == name) {
            None if tags.len() == limits::MAX_TAGS => {
                self.report(ProblemKind::TooLarge(limits::MAX_TAGS as u64, "tags"));
                return None;
            }
            None => {
                tags.push((name, value));
                self.tag_lines.push(self.line);
                return None;
            }
            Some(first) if first < self.earlier_tags => self.earlier_tags,
            // With no blank line between, only a game's first tag or a player starts another.
            Some(0) if tags.len() > 1 => tags.len(),
            Some(first) if tags[first].1 == value => return None,
            Some(_) if name == "White" || name == "Black" => tags.len(),
            Some(_) => {
                self.report(ProblemKind::TagTwice(name));
                return None;
            }
        };
        let mut next = Self::new(self.number + 1);
        (next.game.tags, next.tag_lines) = (tags.split_off(split), self.tag_lines.split_off(split));
        next.game.tags.push((name, value));
        next.tag_lines.push(self.line);
        Some(next)
    }

    /// A tag's line and its value, unless the value is a placeholder.
    fn given(&self, name: &str) -> Option<(u64, String)> {
        let mut tags = self.game.tags.iter().zip(&self.tag_lines);
        let ((_, value), line) = tags.find(|(tag, _)| tag.0 == name)?;
        (!matches!(value.trim(), "" | "?")).then(|| (*line, value.trim().to_owned()))
    }

    /// Whether a token that is a move or a glyph also spells the result in the tag, as `0-0` and
    /// `+/-` do.
    pub fn may_repeat_result(&self, kind: &TokenKind) -> bool {
        let Some(tag) = self.game.tag("Result").map(str::trim) else {
            return false;
        };
        let tagged = || results::read(tag).flatten().map(|ending| ending.result);
        match kind {
            TokenKind::Word(word) if results::may_be_castling(word) => {
                let has_moves = self
                    .tree
                    .as_ref()
                    .is_some_and(MovetextBuilder::is_past_first_move);
                tagged() == Some(GameResult::BothLose) && !(self.follows_number && has_moves)
            }
            TokenKind::Glyph(glyph) => tokens::glyph(tag) == Some(*glyph) && tagged().is_some(),
            _ => false,
        }
    }

    /// The moves, which begin where the tags end.
    pub fn tree(&mut self) -> &mut MovetextBuilder {
        if self.tree.is_none() {
            if let Some((line, variant)) = self.given("Variant")
                && tags::rules(&variant).is_none()
            {
                self.report_at(line, ProblemKind::Variant(variant));
            }
            match self.given("FEN").map(|(line, fen)| (line, fen.parse())) {
                Some((_, Ok(start))) => self.game.start = start,
                Some((line, Err(error))) => self.report_at(line, ProblemKind::Start(error)),
                None => {}
            }
        }
        self.tree
            .get_or_insert_with(|| MovetextBuilder::new(self.game.start.position()))
    }

    pub fn finish(mut self) -> PgnEntry {
        if self.tree().is_in_variation() {
            self.report(ProblemKind::OpenVariation);
        }
        if let Some(tree) = self.tree.take().filter(|_| !self.is_refused) {
            tree.finish(&mut self.game);
            self.game.ending = self.ending();
        }
        if self.game.tag(ESTIMATED.0) == Some(ESTIMATED.1) {
            for ply in &mut self.game.plies {
                ply.time.is_estimate = ply.time.is_known();
            }
        }
        PgnEntry {
            number: self.number,
            game: (!self.is_refused).then_some(self.game),
            problems: self.problems,
        }
    }

    fn ending(&mut self) -> Option<Ending> {
        let tagged = self.given("Result").and_then(|(line, text)| {
            results::read(&text).unwrap_or_else(|| {
                self.report_at(line, ProblemKind::UnknownResult(text));
                None
            })
        });
        let written = tagged.or(self.result)?;
        let result = written.result;
        if let Some(other) = self.result.filter(|other| other.result != result) {
            self.report(ProblemKind::TwoResults(result, other.result));
        }
        let given = self.game.tag(TERMINATION).and_then(results::reason);
        let reason = given.unwrap_or(written.reason);
        match Ending::by_the_laws(&self.game.positions()) {
            Some(ending) if ending.result == result => return Some(ending),
            // A flag may fall before the last move, and an arbiter may take points away after it.
            Some(ending) if reason != Reason::Flag && result.is_standard() => {
                self.report(ProblemKind::Contradiction(result, ending));
            }
            _ => {}
        }
        Some(Ending { result, reason })
    }
}
