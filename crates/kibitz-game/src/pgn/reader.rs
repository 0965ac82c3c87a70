//! Reading a PGN file one game at a time.

use std::collections::VecDeque;
use std::io::{self, Read};

use shakmaty::Chess;

use super::builder::GameBuilder;
use super::problem::{BadMove, PgnProblem, ProblemKind};
use super::tokens::{Token, TokenKind, Tokens};
use super::tree::MovetextBuilder;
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
    builder: GameBuilder,
    /// How many games have been returned.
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
enum TokenEffect {
    Continues,
    /// It is the result.
    Ends,
    /// It belongs to the next game.
    Left(Token),
    /// It has begun this next game.
    Began(Box<GameBuilder>),
}

impl<R: Read> PgnReader<R> {
    /// Reads from a source that needs no buffer of its own.
    pub fn new(source: R) -> Self {
        Self {
            tokens: Tokens::new(source),
            held: VecDeque::new(),
            builder: GameBuilder::new(1),
            games: 0,
        }
    }

    /// Reads to the end of a game. Returns the next one, if it had to be begun.
    fn read_game(&mut self) -> Option<Box<GameBuilder>> {
        let mut start = self.tokens.text.passed;
        let mut has_result = false;
        loop {
            if self.builder.is_blank() && self.builder.game.comments.is_empty() {
                start = self.tokens.text.passed;
            }
            let token = self.held.pop_front().or_else(|| self.tokens.next())?;
            let is_afterword =
                matches!(token.kind, TokenKind::Comment(_)) && !token.follows_blank_line;
            let step = if !has_result || is_afterword {
                self.step(token)
            } else if is_prose(&token.kind, true, false) {
                self.skip_line(token.kind, token.line)
            } else {
                TokenEffect::Left(token)
            };
            match step {
                TokenEffect::Continues => {}
                TokenEffect::Ends => has_result = true,
                TokenEffect::Left(token) => {
                    self.held.push_front(token);
                    return None;
                }
                TokenEffect::Began(next) => return Some(next),
            }
            if self.tokens.text.passed - start > limits::MAX_GAME_BYTES {
                self.builder
                    .report(ProblemKind::TooLarge(limits::MAX_GAME_BYTES, "bytes"));
            }
            if self.builder.is_refused {
                self.held.retain(begins_game);
                if self.held.is_empty() {
                    self.tokens.skip_game();
                }
                return None;
            }
        }
    }

    fn skip_line(&mut self, first: TokenKind, line: u64) -> TokenEffect {
        let rest = self.tokens.rest_of_line();
        let text = match first {
            TokenKind::Word(word) | TokenKind::Number(word) => word + &rest,
            _ => rest,
        };
        self.builder.line = line;
        self.builder.report(ProblemKind::Stray(
            text.chars().take(QUOTED_LETTERS).collect(),
        ));
        TokenEffect::Continues
    }

    /// Whether nothing but comments is left of the game.
    fn is_at_end(&mut self) -> bool {
        while self.held.len() <= MAX_COMMENTS_AFTER_RESULT {
            let Some(token) = self.tokens.next() else {
                return true;
            };
            let is_comment = matches!(token.kind, TokenKind::Comment(_));
            let is_next_game = begins_game(&token);
            self.held.push_back(token);
            if !is_comment {
                return is_next_game;
            }
        }
        false
    }

    fn step(&mut self, token: Token) -> TokenEffect {
        let has_movetext = |tree: &MovetextBuilder| {
            matches!(token.kind, TokenKind::Tag(..)) || tree.is_past_first_move()
        };
        if begins_game(&token) && self.builder.tree.as_ref().is_some_and(has_movetext) {
            return TokenEffect::Left(token);
        }
        self.builder.line = token.line;
        if self.builder.may_repeat_result(&token.kind) && self.is_at_end() {
            return TokenEffect::Ends;
        }
        let builder = &mut self.builder;
        builder.follows_number = matches!(token.kind, TokenKind::Number(_));
        if let Some(fault) = token.fault {
            builder.report(fault);
        }
        let done = match token.kind {
            TokenKind::Tag(name, value) => {
                let next = builder.tag(name, value, token.follows_blank_line);
                return next.map_or(TokenEffect::Continues, |next| {
                    TokenEffect::Began(Box::new(next))
                });
            }
            TokenKind::TooLarge(fault) => Err(fault),
            TokenKind::Comment(text) if builder.tree.is_none() => {
                builder
                    .game
                    .comments
                    .extend((!text.is_empty()).then_some(text));
                Ok(())
            }
            kind if builder.tree.is_none()
                && is_prose(&kind, builder.is_blank(), !token.follows_blank_line) =>
            {
                return self.skip_line(kind, token.line);
            }
            TokenKind::Word(word) => match marker(&word) {
                Some(result) if !builder.tree().is_in_variation() => {
                    builder.result = result;
                    return TokenEffect::Ends;
                }
                Some(_) => {
                    builder.tree().comment(word);
                    Ok(())
                }
                None if word.starts_with(['}', ']', '$']) => Err(ProblemKind::Stray(word)),
                None => builder.tree().play(&word),
            },
            TokenKind::Number(number) => {
                builder.tree().keep_if_unread(&number);
                Ok(())
            }
            TokenKind::Comment(text) => {
                builder.tree().comment(text);
                Ok(())
            }
            TokenKind::Glyph(glyph) => builder.tree().glyph(glyph),
            TokenKind::Open => builder.tree().open(),
            TokenKind::Close => builder.tree().close(),
        };
        if let Err(fault) = done {
            builder.report(fault);
        }
        TokenEffect::Continues
    }
}

/// Whether a token can only begin a game. Some are typed with neither tags nor results.
fn begins_game(token: &Token) -> bool {
    match &token.kind {
        TokenKind::Tag(..) => true,
        TokenKind::Number(number) => number == "1." && token.follows_blank_line,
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
fn is_prose(kind: &TokenKind, has_no_tags: bool, adjoins_tags: bool) -> bool {
    match kind {
        TokenKind::Word(word) if marker(word).is_some() => has_no_tags,
        TokenKind::Word(word) => {
            let is_unreadable = moves::read(word, &Chess::default()) == Err(BadMove::Unreadable);
            is_unreadable && (has_no_tags || adjoins_tags || word.starts_with('['))
        }
        TokenKind::Number(number) => has_no_tags && number.trim_end_matches('.') != "1",
        TokenKind::Open | TokenKind::Close | TokenKind::Glyph(_) => has_no_tags,
        TokenKind::Tag(..) | TokenKind::Comment(_) | TokenKind::TooLarge(_) => false,
    }
}

impl<R: Read> Iterator for PgnReader<R> {
    type Item = io::Result<PgnEntry>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.read_game();
        if self.builder.is_blank() {
            return self.tokens.text.error.take().map(Err);
        }
        self.games += 1;
        let next = next.map_or_else(|| GameBuilder::new(self.games + 1), |next| *next);
        Some(Ok(std::mem::replace(&mut self.builder, next).finish()))
    }
}
