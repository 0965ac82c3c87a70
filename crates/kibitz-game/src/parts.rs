//! A game that was not seen whole: joined in progress, or in parts with moves missing between them.

use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, Chess, Square};

use crate::line::numbered;
use crate::{Doubt, Game, Ply};

/// The tag of a record that goes on from the one before it. It counts from 2.
const PART_TAG: &str = "Part";
/// The comments before the first move of a game whose start was recognised from a picture.
const JOINED: &str =
    "note: joined in progress, so the move numbers and any right to castle are guesses";
const GUESSED_SQUARES: &str = "unsure: the first position is a guess on";
const GUESSED_MOVES: &str = "guessed: the game may have begun";
/// The reasons for doubts.
const GUESSED_PIECE: &str = "a piece in this move is a guess";
const GUESSED_MOVE: &str = "it is a guess at a move that was not seen";
const GUESS_CONFIDENCE: f32 = 0.5;

/// Whether the tracker writes a comment anew each time that it revises a joined game's start.
pub(crate) fn is_joining_comment(comment: &str) -> bool {
    let openings = [JOINED, GUESSED_SQUARES, GUESSED_MOVES];
    openings.iter().any(|opening| comment.starts_with(opening))
}

impl Game {
    /// Which part of its game this record is, if moves are missing between it and the one before.
    pub fn part(&self) -> Option<usize> {
        let part = self.tag(PART_TAG)?.parse::<u16>().ok()?;
        (part > 1 && !self.start.is_usual()).then_some(part.into())
    }

    #[doc(hidden)]
    pub fn set_part(&mut self, part: Option<usize>) {
        let value = part.map(|part| part.to_string()).unwrap_or_default();
        self.set_tags(&[(PART_TAG.to_owned(), value)]);
    }

    /// Whether this record is the part that comes after another.
    pub fn continues(&self, before: &Self) -> bool {
        self.part() == Some(before.part().unwrap_or(1) + 1)
    }

    /// For a game that was joined in progress, the squares of its start that may hold something else.
    pub fn guessed_squares(&self) -> Option<Bitboard> {
        self.comments.iter().find(|comment| *comment == JOINED)?;
        let lists = self
            .comments
            .iter()
            .filter_map(|it| it.strip_prefix(GUESSED_SQUARES));
        let names = lists.flat_map(str::split_whitespace);
        Some(
            names
                .filter_map(|name| name.parse::<Square>().ok())
                .collect(),
        )
    }

    /// Notes that the game was joined in progress, and which squares of its start are guesses.
    #[doc(hidden)]
    pub fn note_joined(&mut self, guesses: Bitboard) {
        self.comments.push(JOINED.to_owned());
        let names = String::from_iter(guesses.into_iter().map(|square| format!(" {square}")));
        self.comments
            .extend(guesses.any().then(|| format!("{GUESSED_SQUARES}{names}")));
    }

    /// Notes the moves that may have led from the usual start to this game's.
    #[doc(hidden)]
    pub fn note_guessed_moves(&mut self, moves: &[UciMove]) {
        let line = numbered(&Chess::default(), moves.iter().copied());
        self.comments.push(format!("{GUESSED_MOVES} {line}"));
    }

    /// The whole of a game, from its parts in order: the last, with the others as its
    /// [`earlier_parts`](Self::earlier_parts).
    pub fn from_parts(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = Vec::from_iter(parts);
        let mut whole = parts.pop().unwrap_or_default();
        whole.earlier_parts.splice(..0, parts);
        whole
    }

    /// An earlier part as PGN has it: with the game's names, and neither its result nor its `GameId`.
    pub(crate) fn as_part_of(&self, whole: &Self) -> Self {
        let mut part = Self {
            tags: whole.tags.clone(),
            ending: None,
            earlier_parts: Vec::new(),
            ..self.clone()
        };
        part.tags
            .retain(|(name, _)| !["GameId", "Termination"].contains(&name.as_str()));
        part.set_part(self.part());
        part
    }
}

impl Ply {
    /// Marks a move that nobody saw.
    pub fn mark_as_guessed(&mut self) {
        self.doubt = Some(Doubt::new(GUESSED_MOVE, Vec::new()));
        self.confidence = GUESS_CONFIDENCE;
    }
}

impl Doubt {
    /// The reason for doubting a move whose squares are sure, and whose piece is not.
    #[doc(hidden)]
    pub const GUESSED_PIECE: &str = GUESSED_PIECE;

    /// Whether it would be gone if the game's start were known.
    #[doc(hidden)]
    pub fn is_about_the_start(&self) -> bool {
        self.reason == GUESSED_PIECE && self.readings.is_empty()
    }
}
