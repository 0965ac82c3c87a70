//! Reading a PGN file one game at a time.

use std::collections::VecDeque;
use std::io::{self, Read};

use shakmaty::Chess;

use super::draft::Draft;
use super::problem::{BadMove, Fault, PgnProblem};
use super::tokens::{Kind, Token, Tokens};
use super::tree::Tree;
use super::{limits, moves, results};
use crate::{Ending, Game};

/// How many comments may follow a result that could also be a move.
const MAX_COMMENTS_AFTER_RESULT: usize = 8;

/// Reads PGN as programs and people write it, holding one game in memory at a time.
///
/// A fault in one game is told in its entry, and reading goes on. Only a source that fails or is
/// not text gives an `Err`, which is the last item.
///
/// ```
/// # mod kibitz { pub use kibitz_game as game; }
/// use kibitz::game::PgnReader;
///
/// let entry = PgnReader::new("1. e2-e4 e5 2. Ke3 *".as_bytes()).next().unwrap()?;
/// assert_eq!(entry.game.unwrap().plies.len(), 2);
/// assert!(entry.problems[0].to_string().starts_with("game 1, line 1: 2. Ke3 is illegal"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct PgnReader<R> {
    tokens: Tokens<R>,
    /// The tokens that were read ahead.
    held: VecDeque<Token>,
    draft: Draft,
    /// How many games have been given out.
    games: usize,
}

/// One game of a PGN file.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PgnEntry {
    /// Its number in the file, from 1.
    pub number: usize,
    /// As much as could be read. `None` if it was refused, which a problem explains.
    pub game: Option<Game>,
    /// What is wrong with it.
    pub problems: Vec<PgnProblem>,
}

impl PgnEntry {
    /// The entry of a file that holds only this game.
    #[doc(hidden)]
    pub fn of(game: Game) -> Self {
        Self {
            number: 1,
            game: Some(game),
            problems: Vec::new(),
        }
    }
}

/// What a token does to the game that is being read.
enum Step {
    GoesOn,
    /// It is the result.
    Ends,
    /// It belongs to the next game.
    Left(Token),
    /// It has begun this next game.
    Began(Box<Draft>),
}

impl<R: Read> PgnReader<R> {
    /// Reads from a source that needs no buffer of its own.
    pub fn new(source: R) -> Self {
        Self {
            tokens: Tokens::new(source),
            held: VecDeque::new(),
            draft: Draft::new(1),
            games: 0,
        }
    }

    /// Reads to the end of a game. Returns the next one, if it had to be begun.
    fn read_game(&mut self) -> Option<Box<Draft>> {
        let mut start = self.tokens.text.passed;
        let mut has_result = false;
        loop {
            if self.draft.is_blank() && self.draft.game.comments.is_empty() {
                start = self.tokens.text.passed;
            }
            let token = self.held.pop_front().or_else(|| self.tokens.next())?;
            let is_afterword = matches!(token.kind, Kind::Comment(_)) && !token.follows_blank_line;
            let step = match has_result && !is_afterword {
                true if is_prose(&token.kind, true, false) => {
                    self.pass_over_line(token.kind, token.line)
                }
                true => Step::Left(token),
                false => self.step(token),
            };
            match step {
                Step::GoesOn => {}
                Step::Ends => has_result = true,
                Step::Left(token) => {
                    self.held.push_front(token);
                    return None;
                }
                Step::Began(next) => return Some(next),
            }
            if self.tokens.text.passed - start > limits::GAME_BYTES {
                self.draft
                    .report(Fault::TooLarge(limits::GAME_BYTES, "bytes"));
            }
            if self.draft.is_refused {
                self.held.retain(begins_game);
                if self.held.is_empty() {
                    self.tokens.skip_game();
                }
                return None;
            }
        }
    }

    fn pass_over_line(&mut self, first: Kind, line: u64) -> Step {
        let rest = self.tokens.rest_of_line();
        let text = match first {
            Kind::Word(word) | Kind::Number(word) => word + &rest,
            _ => rest,
        };
        self.draft.line = line;
        self.draft
            .report(Fault::Stray(text.chars().take(QUOTED_LETTERS).collect()));
        Step::GoesOn
    }

    /// Whether nothing but comments is left of the game.
    fn is_at_end(&mut self) -> bool {
        while self.held.len() <= MAX_COMMENTS_AFTER_RESULT {
            let Some(token) = self.tokens.next() else {
                return true;
            };
            let is_comment = matches!(token.kind, Kind::Comment(_));
            let is_next_game = begins_game(&token);
            self.held.push_back(token);
            if !is_comment {
                return is_next_game;
            }
        }
        false
    }

    fn step(&mut self, token: Token) -> Step {
        let has_movetext =
            |tree: &Tree| matches!(token.kind, Kind::Tag(..)) || tree.is_past_first_move();
        if begins_game(&token) && self.draft.tree.as_ref().is_some_and(has_movetext) {
            return Step::Left(token);
        }
        self.draft.line = token.line;
        if self.draft.may_repeat_result(&token.kind) && self.is_at_end() {
            return Step::Ends;
        }
        let draft = &mut self.draft;
        draft.follows_number = matches!(token.kind, Kind::Number(_));
        if let Some(fault) = token.fault {
            draft.report(fault);
        }
        let done = match token.kind {
            Kind::Tag(name, value) => {
                let next = draft.tag(name, value, token.follows_blank_line);
                return next.map_or(Step::GoesOn, |next| Step::Began(Box::new(next)));
            }
            Kind::TooLarge(fault) => Err(fault),
            Kind::Comment(text) if draft.tree.is_none() => {
                draft
                    .game
                    .comments
                    .extend((!text.is_empty()).then_some(text));
                Ok(())
            }
            kind if draft.tree.is_none()
                && is_prose(&kind, draft.is_blank(), !token.follows_blank_line) =>
            {
                return self.pass_over_line(kind, token.line);
            }
            Kind::Word(word) => match marker(&word) {
                Some(result) if !draft.tree().is_in_variation() => {
                    draft.result = result;
                    return Step::Ends;
                }
                Some(_) => {
                    draft.tree().comment(word);
                    Ok(())
                }
                None if word.starts_with(['}', ']', '$']) => Err(Fault::Stray(word)),
                None => draft.tree().play(&word),
            },
            Kind::Number(number) => {
                draft.tree().passes_over(&number);
                Ok(())
            }
            Kind::Comment(text) => {
                draft.tree().comment(text);
                Ok(())
            }
            Kind::Glyph(glyph) => draft.tree().glyph(glyph),
            Kind::Open => draft.tree().open(),
            Kind::Close => draft.tree().close(),
        };
        if let Err(fault) = done {
            draft.report(fault);
        }
        Step::GoesOn
    }
}

/// Whether a token can only begin a game. Some are typed with neither tags nor results.
fn begins_game(token: &Token) -> bool {
    match &token.kind {
        Kind::Tag(..) => true,
        Kind::Number(number) => number == "1." && token.follows_blank_line,
        _ => false,
    }
}

/// The result that a word among the moves gives, if it can be nothing else.
fn marker(word: &str) -> Option<Option<Ending>> {
    results::read(word).filter(|_| !results::may_be_castling(word))
}

/// How much of a line is quoted to say which it is.
const QUOTED_LETTERS: usize = 40;

/// Whether a token outside the moves begins a line of other text, such as a title.
fn is_prose(kind: &Kind, has_no_tags: bool, adjoins_tags: bool) -> bool {
    match kind {
        Kind::Word(word) if marker(word).is_some() => has_no_tags,
        Kind::Word(word) => {
            let is_unreadable = moves::read(word, &Chess::default()) == Err(BadMove::Unreadable);
            is_unreadable && (has_no_tags || adjoins_tags || word.starts_with('['))
        }
        Kind::Number(number) => has_no_tags && number.trim_end_matches('.') != "1",
        Kind::Open | Kind::Close | Kind::Glyph(_) => has_no_tags,
        Kind::Tag(..) | Kind::Comment(_) | Kind::TooLarge(_) => false,
    }
}

impl<R: Read> Iterator for PgnReader<R> {
    type Item = io::Result<PgnEntry>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.read_game();
        if self.draft.is_blank() {
            return self.tokens.text.error.take().map(Err);
        }
        self.games += 1;
        let next = next.map_or_else(|| Draft::new(self.games + 1), |next| *next);
        Some(Ok(std::mem::replace(&mut self.draft, next).finish()))
    }
}
