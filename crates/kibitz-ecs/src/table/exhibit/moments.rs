//! The moves that deserve a closer look.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position, Role};

use kibitz_engine::{Mistake, Review, Score};
use kibitz_game::Game;

/// Enough to tell a game's story in under half a minute.
const MAX_HIGHLIGHTS: usize = 4;

/// What makes a move worth a look, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    /// It gives check.
    Check,
    /// It takes a rook.
    RookTaken,
    /// A pawn is promoted.
    Promotion,
    /// It takes a queen.
    QueenTaken,
    /// It mates.
    Checkmate,
}

impl Moment {
    /// The most that can be said of a move.
    pub fn of(before: &Chess, uci: UciMove) -> Option<Self> {
        let legal = uci.to_move(before).ok()?;
        let after = before.clone().play(legal).ok()?;
        let moments = [
            (Self::Checkmate, after.is_checkmate()),
            (Self::QueenTaken, legal.capture() == Some(Role::Queen)),
            (Self::Promotion, legal.is_promotion()),
            (Self::RookTaken, legal.capture() == Some(Role::Rook)),
            (Self::Check, after.is_check()),
        ];
        moments
            .into_iter()
            .find_map(|(moment, is_so)| is_so.then_some(moment))
    }

    /// That of a game's last move.
    pub fn ending(game: &Game) -> Option<Self> {
        Self::of(game.positions().iter().nth_back(1)?, game.plies.last()?.uci)
    }

    /// A word or three for a caption.
    pub fn words(self) -> &'static str {
        match self {
            Self::Check => "Check",
            Self::RookTaken => "A rook falls",
            Self::Promotion => "A pawn is promoted",
            Self::QueenTaken => "The queen falls",
            Self::Checkmate => "Checkmate",
        }
    }
}

/// A move that is shown again after its game.
#[derive(Debug, Clone, PartialEq)]
pub struct Highlight {
    /// Its place in the game, from 1.
    pub ply: usize,
    /// What the engine holds against it.
    pub mistake: Option<Mistake>,
}

impl Highlight {
    /// A game's turning points and its last move, in order. `scores` are by ply, from the start.
    /// Where they show few mistakes, or there are none, the biggest captures stand in.
    pub fn of(game: &Game, scores: &[Option<Score>]) -> Vec<Self> {
        let positions = game.positions();
        let last = positions.len() - 1;
        let mistakes = Review::from_scores(game, scores).turning_points(MAX_HIGHLIGHTS - 1);
        let moment = |ply: usize| Moment::of(&positions[ply - 1], game.plies[ply - 1].uci);
        let mut big: Vec<usize> = (1..last)
            .filter(|&ply| moment(ply) > Some(Moment::Check))
            .collect();
        big.sort_by_key(|&ply| std::cmp::Reverse(moment(ply)));

        let mut plies: Vec<usize> = Vec::new();
        let blunders = mistakes.iter().map(|mistake| mistake.ply);
        for ply in [last].into_iter().chain(blunders).chain(big) {
            if ply > 0 && plies.len() < MAX_HIGHLIGHTS && !plies.contains(&ply) {
                plies.push(ply);
            }
        }
        plies.sort_unstable();
        let highlight = |ply| Self {
            ply,
            mistake: mistakes.iter().find(|mistake| mistake.ply == ply).cloned(),
        };
        plies.into_iter().map(highlight).collect()
    }
}
