//! The moves that deserve a closer look.

use shakmaty::uci::UciMove;
use shakmaty::{Board, Chess, Color, Position, Role};

use super::role_name;
use kibitz_engine::{Mistake, Review, Score};
use kibitz_game::{Game, GameResult};
use kibitz_language::{Language, say};

/// Enough to tell a game's story in under half a minute.
const MAX_HIGHLIGHTS: usize = 4;
const MAX_SACRIFICES: usize = 2;
/// In pawns: a rook for a knight.
const MIN_SACRIFICE: i32 = 2;

/// By how many pawns a side's pieces are worth more than the other's.
pub fn material_lead(board: &Board, side: Color) -> i32 {
    let points = |side| {
        let counts = board.material_side(side).into_iter().map(i32::from);
        counts
            .zip([1, 3, 3, 5, 9, 0])
            .map(|(count, worth)| count * worth)
            .sum::<i32>()
    };
    points(side) - points(!side)
}

/// What a ply gives up, if the winner's piece is taken at once and the next move does not make up for it.
fn sacrifice(game: &Game, positions: &[Chess], ply: usize) -> Option<i32> {
    let (side, answer) = (positions[ply - 1].turn(), game.plies.get(ply)?);
    let lead = |index: usize| Some(material_lead(positions.get(index)?.board(), side));
    let (before, after) = (lead(ply - 1)?, lead(ply + 2)?);
    let given = before - after;
    let is_taken = answer.uci.to() == game.plies[ply - 1].uci.to();
    let has_won = game.ending?.result == GameResult::win_for(side);
    (is_taken && has_won && given >= MIN_SACRIFICE).then_some(given)
}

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

    fn message(self) -> &'static str {
        match self {
            Self::Check => "moment-check",
            Self::RookTaken => "moment-rook",
            Self::Promotion => "moment-promotion",
            Self::QueenTaken => "moment-queen",
            Self::Checkmate => "moment-mate",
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
    /// Whether the winner gives material up with it.
    pub is_sacrifice: bool,
}

impl Highlight {
    /// A game's sacrifices, its turning points and its last move, in order. `scores` are by ply, from the start.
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

        let is_mistake = |ply: &usize| mistakes.iter().any(|mistake| mistake.ply == *ply);
        let sound = (1..last).filter(|ply| !is_mistake(ply));
        let mut sacrifices =
            Vec::from_iter(sound.filter(|ply| sacrifice(game, &positions, *ply).is_some()));
        sacrifices.sort_by_key(|ply| std::cmp::Reverse(sacrifice(game, &positions, *ply)));
        sacrifices.truncate(MAX_SACRIFICES);
        // Taking what was offered is part of that moment.
        big.retain(|ply| !sacrifices.contains(&(ply - 1)));

        let mut plies: Vec<usize> = Vec::new();
        let blunders = mistakes.iter().map(|mistake| mistake.ply);
        for ply in [last]
            .into_iter()
            .chain(sacrifices.clone())
            .chain(blunders)
            .chain(big)
        {
            if ply > 0 && plies.len() < MAX_HIGHLIGHTS && !plies.contains(&ply) {
                plies.push(ply);
            }
        }
        plies.sort_unstable();
        let highlight = |ply| Self {
            ply,
            is_sacrifice: sacrifices.contains(&ply),
            mistake: mistakes.iter().find(|mistake| mistake.ply == ply).cloned(),
        };
        plies.into_iter().map(highlight).collect()
    }

    /// Why it is shown, in a few words.
    pub fn in_words(&self, game: &Game, language: &Language) -> String {
        let played = game.until(self.ply);
        let landed = played.plies.last().and_then(|ply| ply.uci.to());
        let piece = landed.and_then(|square| played.position().board().piece_at(square));
        match (piece.filter(|_| self.is_sacrifice), &self.mistake) {
            (Some(piece), _) => {
                let (side, role) = (piece.color.to_string(), role_name(piece.role));
                say!(language, "moment-sacrifice", side = side, role = role)
            }
            (_, Some(mistake)) => {
                let (mark, verdict) = (mistake.mark, mistake.after.verdict());
                let (mark, verdict) = (format!("{mark:?}"), format!("{verdict:?}"));
                say!(language, "moment-mistake", mark = mark, verdict = verdict)
            }
            _ => say!(
                language,
                Moment::ending(&played).map_or("moment-last", Moment::message)
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_opera_games_reel_has_its_queen_sacrifice() {
        let game = kibitz_testing::pgn::clean(include_str!("../../../../../examples/opera.pgn"));
        let (reel, names) = (Highlight::of(&game, &[]), game.sans());
        let sacrifices = reel.iter().filter(|it| it.is_sacrifice);
        let sacrifices = Vec::from_iter(sacrifices.map(|it| names[it.ply - 1].to_string()));
        assert_eq!(sacrifices, ["Rxd7", "Qb8+"]);
    }
}
