//! What has happened on the board since it left the rules.

use std::fmt;

use shakmaty::{
    Bitboard, Board, CastlingMode, Chess, Color, EnPassantMode, Move, Piece, Position,
    PositionError, Role, Square,
};

use super::line::Line;
use crate::placement::{differing_sides, with_piece};

/// With more steps than this, nobody is trying to play chess.
const MAX_STEPS: usize = 200;
/// The most disagreeing squares that are named.
const MAX_NAMED_SQUARES: usize = 8;
/// So many steps by each side in turn are a game.
const TURNS_OF_A_GAME: usize = 4;
/// So many arrivals on the first ranks, with none elsewhere, are no moves.
const PIECES_GONE_HOME: usize = 3;

/// One piece that is carried to another square or off the board, by whatever rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Step {
    pub piece: Piece,
    pub from: Square,
    pub to: Option<Square>,
    pub is_capture: bool,
}

impl Step {
    pub fn on(board: &Board, from: Square, to: Option<Square>) -> Option<Self> {
        Some(Self {
            piece: board.piece_at(from)?,
            from,
            to,
            is_capture: to.is_some_and(|to| board.occupied().contains(to)),
        })
    }

    fn of_move(legal: Move, side: Color) -> Self {
        Self {
            piece: legal.role().of(side),
            from: legal.from().unwrap_or(legal.to()),
            to: legal.to_uci(CastlingMode::Standard).to(),
            is_capture: legal.is_capture(),
        }
    }

    pub fn made_on(self, board: &Board) -> Board {
        let lifted = with_piece(board, self.from, None);
        self.to.map_or(lifted.clone(), |to| {
            let promotes =
                self.piece.role == Role::Pawn && to.rank() == (!self.piece.color).backrank();
            with_piece(
                &lifted,
                to,
                Some(if promotes {
                    self.piece.color.queen()
                } else {
                    self.piece
                }),
            )
        })
    }

    /// Whether the piece moves as its kind does, whatever is in check.
    pub fn is_pseudo_legal(self, board: &Board) -> bool {
        self.to.is_some_and(|to| {
            if self.piece.role == Role::Pawn && !self.is_capture {
                let ranks = (to.rank() - self.from.rank()) * self.piece.color.fold_wb(1, -1);
                to.file() == self.from.file() && (1..=2).contains(&ranks)
            } else {
                board.attacks_from(self.from).contains(to)
            }
        })
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.piece.role != Role::Pawn {
            write!(f, "{}", self.piece.role.upper_char())?;
        }
        match self.to {
            Some(to) => write!(
                f,
                "{}{}{to}",
                self.from,
                if self.is_capture { 'x' } else { '-' }
            ),
            None => write!(f, "{}-off", self.from),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Excursion {
    /// The last legal position.
    left: Chess,
    /// Where the board first disagreed with it.
    first_squares: Bitboard,
    /// The position after the steps, legal or not.
    position: shakmaty::Setup,
    /// The first is the illegal move.
    steps: Vec<Step>,
    /// The legal moves since the last step, if that led to a legal position.
    pub resumed: Option<Line>,
    /// Whether every piece has been followed from square to square, so that its kind is known.
    pub is_followed: bool,
    /// How many times one side has moved one piece after the other side did.
    pub turns: usize,
    /// Whether the players have left the board alone like this.
    pub has_stood: bool,
    /// Whether the game was over when it began, or the pieces were being put away.
    pub is_after_game: bool,
}

impl Excursion {
    pub fn from(left: &Chess, is_after_game: bool) -> Self {
        Self {
            left: left.clone(),
            first_squares: Bitboard::EMPTY,
            position: left.to_setup(EnPassantMode::Legal),
            steps: Vec::new(),
            resumed: None,
            is_followed: true,
            turns: 0,
            has_stood: false,
            is_after_game,
        }
    }

    /// Begins from another placement than that of the last legal position.
    pub fn stand_on(&mut self, board: Board, is_followed: bool) {
        (self.position.board, self.is_followed) = (board, is_followed);
    }

    pub fn board(&self) -> Board {
        self.resumed
            .as_ref()
            .map_or_else(|| self.position.board.clone(), Line::placement)
    }

    pub fn turn(&self) -> Color {
        self.resumed
            .as_ref()
            .map_or(self.position.turn, |line| line.position().turn())
    }

    pub fn play_on(&mut self, resumed: Line) {
        self.turns += resumed.len() - self.resumed.as_ref().map_or(0, Line::len);
        self.resumed = Some(resumed);
    }

    pub fn take(&mut self, step: Step) {
        if let Some(resumed) = self.resumed.take() {
            let mut side = resumed.cut(0).position().turn();
            for (legal, _) in resumed.after(0) {
                self.steps.push(Step::of_move(legal, side));
                side = !side;
            }
            self.position = resumed.position().to_setup(EnPassantMode::Legal);
        }
        self.steps.push(step);
        self.is_followed &= self.steps.len() < MAX_STEPS;
        let is_move = self.is_followed && step.is_pseudo_legal(&self.position.board);
        self.go_to(step.made_on(&self.position.board), is_move);
        let touched = if step.piece.role == Role::King {
            step.piece.color.backrank().into()
        } else {
            Bitboard::from(step.from)
        };
        self.position.castling_rights &= !touched;
        let position = self.position.clone().position(self.left.castles().mode());
        let legal = position
            .or_else(PositionError::ignore_invalid_castling_rights)
            .ok();
        self.resumed = legal.filter(|_| self.is_followed).map(Line::new);
    }

    /// Takes a placement that no one step leads to.
    pub fn jump_to(&mut self, board: Board) {
        self.position.board = self.board();
        (self.is_followed, self.resumed) = (false, None);
        self.go_to(board, false);
    }

    /// `is_move` says that a known piece has moved as its kind does.
    fn go_to(&mut self, board: Board, is_move: bool) {
        let old = std::mem::replace(&mut self.position.board, board);
        let new = &self.position.board;
        if self.first_squares.is_empty() {
            self.first_squares = differing_sides(self.left.board(), new);
        }
        let has_moved = |side: &Color| {
            let (was, is) = (old.by_color(*side), new.by_color(*side));
            (was & !is).count() == 1 && (is & !was).count() == 1
        };
        if let Some(side) = Color::ALL.into_iter().find(has_moved) {
            // Two people who set the pieces up take turns too.
            let goes_home =
                (new.by_color(side) & !old.by_color(side)).is_subset(Board::default().occupied());
            self.turns += usize::from(side == self.position.turn && (is_move || !goes_home));
            self.position.turn = !side;
            self.position.fullmoves = self
                .position
                .fullmoves
                .saturating_add(u32::from(side.is_black()));
        }
        (self.position.ep_square, self.position.halfmoves) = (None, 0);
    }

    /// Whether many pieces have gone home, and none anywhere else.
    pub fn is_setting_up(&self) -> bool {
        let board = &self.position.board;
        let arrivals = differing_sides(self.left.board(), board) & board.occupied();
        arrivals.count() >= PIECES_GONE_HOME && arrivals.is_subset(Board::default().occupied())
    }

    /// Whether moves are missing from the record, even if the pieces are put away or set up now.
    pub fn is_loss(&self) -> bool {
        if self.is_after_game {
            !self.is_followed && self.turns >= TURNS_OF_A_GAME
        } else {
            self.has_stood || self.turns >= TURNS_OF_A_GAME
        }
    }

    /// Why the game is out of step, for its record.
    pub fn reason(&self) -> String {
        let Some((first, later)) = self.steps.split_first().filter(|_| !self.is_after_game) else {
            return if self.is_after_game {
                "the board shows a position that is not of this game, so another game may be unread"
                    .to_owned()
            } else {
                disagreement(self.first_squares)
            };
        };
        let dots = first.piece.color.fold_wb(".", "...");
        let mut reason = format!(
            "illegal move {}{dots} {first}; {}",
            self.left.fullmoves(),
            disagreement(self.first_squares)
        );
        let mut later: Vec<String> = later.iter().map(Step::to_string).collect();
        later
            .extend((!self.is_followed).then(|| "and steps that could not be followed".to_owned()));
        if !later.is_empty() {
            reason += &format!("; then came {}", later.join(" "));
        }
        reason
    }
}

/// Says that the board differs from the game on these squares.
pub(crate) fn disagreement(squares: Bitboard) -> String {
    let names: Vec<String> = squares
        .into_iter()
        .map(|square| square.to_string())
        .collect();
    match names.len() {
        1..=MAX_NAMED_SQUARES => format!("the board disagrees on {}", names.join(" ")),
        _ => "no legal line fits the board".to_owned(),
    }
}
