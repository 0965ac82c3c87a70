//! Prompts and moves in words, to be read or to be heard.

use shakmaty::san::SanPlus;
use shakmaty::{CastlingSide, Chess, Move, Position, Square};

use super::{MendCause, Prompt};
use crate::table::exhibit::{RestorePlan, RestoreStep, role_name};
use kibitz_language::{Language, say};

/// Nobody remembers more steps than these.
const MAX_STEPS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Written,
    Spoken,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wording {
    /// A few words, with no full stop.
    pub title: String,
    /// Whole sentences, or nothing.
    pub detail: String,
}

impl Style {
    /// Spoken letters are easily confused, so files have the names of the FIDE Laws' rules for
    /// blind players.
    fn square(self, square: Square, language: &Language) -> String {
        let names = say!(language, "file-names");
        match names.split_whitespace().nth(square.file().into()) {
            Some(name) if self == Self::Spoken => format!("{name} {}", square.rank()),
            _ => square.to_string(),
        }
    }

    /// Like `knight from g8 takes on f6, check`: all that is needed to carry the move out.
    pub fn describe(self, before: &Chess, legal: Move, language: &Language) -> String {
        let (turn, start) = (before.turn(), legal.from().unwrap_or(legal.to()));
        let name = |square| self.square(square, language);
        let mut words = match legal.castling_side() {
            Some(side) => {
                let id = match side {
                    CastlingSide::KingSide => "move-castles-kingside",
                    CastlingSide::QueenSide => "move-castles-queenside",
                };
                let (king, rook) = (name(side.king_to(turn)), name(side.rook_to(turn)));
                say!(language, id, king = king, rook = rook)
            }
            None => {
                let id = match legal {
                    Move::EnPassant { .. } => "move-en-passant",
                    _ if legal.is_capture() => "move-takes",
                    _ => "move-plain",
                };
                let (role, from, to) = (role_name(legal.role()), name(start), name(legal.to()));
                let taken = name(Square::from_coords(legal.to().file(), start.rank()));
                say!(
                    language,
                    id,
                    role = role,
                    from = from,
                    to = to,
                    taken = taken
                )
            }
        };
        if let Some(role) = legal.promotion().map(role_name) {
            words = say!(language, "move-promotes", described = words, role = role);
        }
        let mut after = before.clone();
        after.play_unchecked(legal);
        match (after.is_check(), after.is_checkmate()) {
            (_, true) => say!(language, "move-mate", described = words),
            (true, _) => say!(language, "move-check", described = words),
            _ => words,
        }
    }

    fn steps(self, plan: &RestorePlan, language: &Language) -> String {
        let name = |square| self.square(square, language);
        let step = |step: &RestoreStep| match *step {
            RestoreStep::Carry { piece, from, to } => {
                let (role, from, to) = (role_name(piece.role), name(from), name(to));
                say!(language, "step-carry", role = role, from = from, to = to)
            }
            RestoreStep::Place(piece, square) => {
                let (side, role) = (piece.color.to_string(), role_name(piece.role));
                say!(
                    language,
                    "step-place",
                    side = side,
                    role = role,
                    square = name(square)
                )
            }
            RestoreStep::Lift(side, square) => {
                say!(
                    language,
                    "step-lift",
                    side = side.to_string(),
                    square = name(square)
                )
            }
        };
        // A square has to be emptied before another piece can go there.
        let mut list = plan.list.clone();
        list.sort_by_key(|step| !matches!(step, RestoreStep::Lift(..)));
        let mut words = Vec::from_iter(list.iter().take(MAX_STEPS).map(step));
        let more = list.len().saturating_sub(MAX_STEPS);
        words.extend((more > 0).then(|| say!(language, "steps-more", count = more)));
        words.join(" ")
    }
}

/// The words with a capital and a full stop.
pub(in crate::table) fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['.']).collect()
}

impl Prompt {
    pub fn wording(&self, style: Style, language: &Language) -> Wording {
        let text = |id| say!(language, id);
        let (title, detail) = match self {
            Self::SetUp(None) => (text("status-set-up"), String::new()),
            Self::SetUp(Some(position)) => {
                let turn = say!(language, "prompt-turn", side = position.turn().to_string());
                (text("prompt-set-up-position"), turn)
            }
            Self::YourMove => (text("prompt-your-move"), String::new()),
            Self::Settling => (text("prompt-one-moment"), text("prompt-hands-off")),
            Self::Sending(_) => (text("prompt-sending"), String::new()),
            Self::Waiting => (text("prompt-waiting"), String::new()),
            Self::Over => (text("prompt-over"), text("prompt-play-again")),
            Self::Confirm(question) => {
                let read = sentence(&style.describe(&question.before, question.read, language));
                let reason = language.translate(&question.reason);
                let why = say!(language, "prompt-not-sent", reason = reason);
                (text("prompt-confirm"), format!("{read} {why}"))
            }
            Self::Reply(before, legal) => {
                let (side, san) = (
                    before.turn().to_string(),
                    SanPlus::from_move(before.clone(), *legal),
                );
                let id = match style {
                    Style::Written => "prompt-plays",
                    Style::Spoken => "side",
                };
                let san = language.notation(&san.to_string());
                let detail = sentence(&style.describe(before, *legal, language));
                (say!(language, id, side = side, san = san), detail)
            }
            Self::Mend(cause, plan) => {
                let (id, rule) = match cause {
                    MendCause::WrongReply => ("mend-wrong-reply", None),
                    MendCause::HalfMadeReply => ("mend-half-made", None),
                    MendCause::Takeback => ("mend-takeback", None),
                    MendCause::MoveWasSent => ("mend-sent", None),
                    MendCause::Illegal(reason) => ("mend-illegal", Some(reason)),
                    MendCause::OtherPosition => ("mend-other-position", None),
                };
                let rule = rule.map_or(String::new(), |it| it.in_words(language) + " ");
                (text(id), rule + &style.steps(plan, language))
            }
        };
        Wording { title, detail }
    }
}

impl Wording {
    /// Both parts as one line.
    pub fn line(&self) -> String {
        let stop = if self.title.ends_with('?') { "" } else { "." };
        format!("{}{stop} {}", self.title, self.detail)
            .trim_end()
            .to_owned()
    }
}
