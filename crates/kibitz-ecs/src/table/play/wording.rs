//! Prompts and moves in words, to be read or to be heard.

use shakmaty::san::SanPlus;
use shakmaty::{CastlingSide, Chess, Color, Move, Position, Square};

use super::{MendCause, Prompt};
use crate::table::exhibit::{RestorePlan, RestoreStep, role_name};

/// The files' names in the FIDE Laws' rules for blind players. Spoken letters are easily confused.
const FILE_NAMES: [&str; 8] = [
    "Anna", "Bella", "Cesar", "David", "Eva", "Felix", "Gustav", "Hector",
];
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

fn side_name(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

impl Style {
    fn square(self, square: Square) -> String {
        match self {
            Self::Written => square.to_string(),
            Self::Spoken => format!(
                "{} {}",
                FILE_NAMES[usize::from(square.file())],
                square.rank()
            ),
        }
    }

    /// Like `knight from g8 takes on f6, check`: all that is needed to carry the move out.
    pub fn describe(self, before: &Chess, legal: Move) -> String {
        let (turn, to) = (before.turn(), self.square(legal.to()));
        let (role, from) = (
            role_name(legal.role()),
            self.square(legal.from().unwrap_or(legal.to())),
        );
        let mut words = match (legal, legal.castling_side()) {
            (_, Some(side)) => format!(
                "castles {}: king to {}, rook to {}",
                if side == CastlingSide::KingSide {
                    "kingside"
                } else {
                    "queenside"
                },
                self.square(side.king_to(turn)),
                self.square(side.rook_to(turn))
            ),
            (
                Move::EnPassant {
                    from: start,
                    to: end,
                },
                _,
            ) => {
                let taken = self.square(Square::from_coords(end.file(), start.rank()));
                format!("pawn from {from} to {to}, and takes the pawn on {taken}")
            }
            _ if legal.is_capture() => format!("{role} from {from} takes on {to}"),
            _ => format!("{role} from {from} to {to}"),
        };
        if let Some(role) = legal.promotion() {
            words += &format!(", and becomes a {}", role_name(role));
        }
        let mut after = before.clone();
        after.play_unchecked(legal);
        match (after.is_check(), after.is_checkmate()) {
            (_, true) => words + ", checkmate",
            (true, _) => words + ", check",
            _ => words,
        }
    }

    fn steps(self, plan: &RestorePlan) -> String {
        let step = |step: &RestoreStep| match *step {
            RestoreStep::Carry { piece, from, to } => {
                let (role, from, to) = (role_name(piece.role), self.square(from), self.square(to));
                format!("Move the {role} from {from} to {to}.")
            }
            RestoreStep::Place(piece, square) => {
                let (side, role) = (piece.color, role_name(piece.role));
                format!("Put a {side} {role} on {}.", self.square(square))
            }
            RestoreStep::Lift(side, square) => {
                format!("Take the {side} piece off {}.", self.square(square))
            }
        };
        // A square has to be emptied before another piece can go there.
        let mut list = plan.list.clone();
        list.sort_by_key(|step| !matches!(step, RestoreStep::Lift(..)));
        let mut words = Vec::from_iter(list.iter().take(MAX_STEPS).map(step));
        words.extend(
            (list.len() > MAX_STEPS).then(|| format!("{} more to go.", list.len() - MAX_STEPS)),
        );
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
    pub fn wording(&self, style: Style) -> Wording {
        let plain = |title: &str, detail: &str| (title.to_owned(), detail.to_owned());
        let (title, detail) = match self {
            Self::SetUp(None) => plain("Set up the pieces", ""),
            Self::SetUp(Some(position)) => {
                let turn = side_name(position.turn());
                plain("Set up the position", &format!("{turn} is to move."))
            }
            Self::YourMove => plain("Your move", ""),
            Self::Settling => plain("One moment", "Take your hands off the board."),
            Self::Sending(_) => plain("Sending your move", ""),
            Self::Waiting => plain("Your opponent is thinking", ""),
            Self::Over => plain("The game is over", "Set up the pieces to play again."),
            Self::Confirm(question) => {
                let read = style.describe(&question.before, question.read);
                let detail = format!(
                    "{} It is not sent yet, as {}.",
                    sentence(&read),
                    question.reason
                );
                ("Is this your move?".to_owned(), detail)
            }
            Self::Reply(before, legal) => {
                let (side, detail) = (side_name(before.turn()), style.describe(before, *legal));
                let title = match style {
                    Style::Written => format!(
                        "{side} plays {}",
                        SanPlus::from_move(before.clone(), *legal)
                    ),
                    Style::Spoken => side.to_owned(),
                };
                (title, sentence(&detail))
            }
            Self::Mend(cause, plan) => {
                let title = match cause {
                    MendCause::WrongReply => "That is not the reply",
                    MendCause::HalfMadeReply => "Finish the reply",
                    MendCause::Takeback => "Take the moves back",
                    MendCause::MoveWasSent => "Your move has been sent already",
                    MendCause::Illegal(_) => "That move is not allowed",
                    MendCause::OtherPosition => "The board differs from the game",
                };
                match cause {
                    MendCause::Illegal(reason) => {
                        plain(title, &format!("{reason} {}", style.steps(plan)))
                    }
                    _ => plain(title, &style.steps(plan)),
                }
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
