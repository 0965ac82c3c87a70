//! Where a game went wrong, worked out from the score of each of its positions.

mod accuracy;
mod annotate;
mod mark;

use shakmaty::{ByColor, Chess, Color, Position};

pub use mark::Mark;

use super::Score;
use kibitz_game::Game;

/// The score of the standard start position. A PGN has no score before its first move.
const START_SCORE: Score = Score::Centipawns(15);

/// A move that cost its side winning chances.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Mistake {
    /// Its place in the game, from 1.
    pub ply: usize,
    /// Who made it.
    pub mover: Color,
    /// How bad it was.
    pub mark: Mark,
    /// The score before it.
    pub before: Score,
    /// The score after it.
    pub after: Score,
}

impl Mistake {
    /// The winning chances that it cost, from 0 to 2.
    pub fn cost(&self) -> f32 {
        cost(self.mover, self.before, self.after)
    }
}

fn cost(mover: Color, before: Score, after: Score) -> f32 {
    ((before.chances() - after.chances()) * mover.fold_wb(1.0, -1.0)).max(0.0)
}

/// A game's mistakes, and each side's accuracy.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// In the order of the game.
    pub mistakes: Vec<Mistake>,
    /// From 0 to 100, for a side of which some move has a score before and after it.
    pub accuracy: ByColor<Option<f32>>,
    /// Whether there are moves, and each has a score.
    pub is_complete: bool,
}

impl Review {
    /// From the `[%eval]` commands that a game holds.
    pub fn of(game: &Game) -> Self {
        Self::from_scores(game, &Self::recorded_scores(game, &game.positions()))
    }

    /// From the score of the start and of the position after each ply.
    pub fn from_scores(game: &Game, scores: &[Option<Score>]) -> Self {
        let mut review = Self::unmarked(game, scores);
        if annotate::has_summary(game) {
            // The earlier review left the engine's own choices unmarked, so do the same.
            review.mistakes.retain(|mistake| {
                let ply = &game.plies[mistake.ply - 1];
                Score::of_ply(ply).is_none() || annotate::is_marked(ply)
            });
        }
        review
    }

    /// From the scores alone.
    fn unmarked(game: &Game, scores: &[Option<Score>]) -> Self {
        let scores = &scores[..scores.len().min(game.plies.len() + 1)];
        let first = game.start.position().turn();
        let mistake = |(index, pair): (usize, &[Option<Score>])| {
            let (before, after) = pair[0].zip(pair[1])?;
            let mover = first ^ (index % 2 == 1);
            Some(Mistake {
                ply: index + 1,
                mover,
                mark: Mark::for_cost(cost(mover, before, after))?,
                before,
                after,
            })
        };
        Self {
            mistakes: scores.windows(2).enumerate().filter_map(mistake).collect(),
            accuracy: ByColor::new_with(|side| accuracy::of(scores, first, side)),
            is_complete: !game.plies.is_empty()
                && scores.iter().skip(1).flatten().count() == game.plies.len(),
        }
    }

    /// The score that a game records for each of its positions.
    #[doc(hidden)]
    pub fn recorded_scores(game: &Game, positions: &[Chess]) -> Vec<Option<Score>> {
        let mut scores = vec![Score::of_comments(&game.comments)];
        scores.extend(game.plies.iter().map(Score::of_ply));
        scores.truncate(positions.len());
        if scores.iter().any(Option::is_some) {
            scores[0] = scores[0].or(game.start.is_usual().then_some(START_SCORE));
            if let Some((last, position)) = scores.last_mut().zip(positions.last()) {
                *last = Score::of_finished(position).or(*last);
            }
        }
        scores
    }

    /// How many moves of a side have this mark.
    pub fn count(&self, side: Color, mark: Mark) -> usize {
        let is_such = |mistake: &&Mistake| mistake.mover == side && mistake.mark == mark;
        self.mistakes.iter().filter(is_such).count()
    }

    /// The costliest mistakes, at most so many, in the order of the game.
    pub fn turning_points(&self, most: usize) -> Vec<Mistake> {
        let mut points = self.mistakes.clone();
        points.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
        points.truncate(most);
        points.sort_by_key(|point| point.ply);
        points
    }

    /// One line on a side, like `White: accuracy 91%, 1 inaccuracy, 0 mistakes, 2 blunders`.
    #[doc(hidden)]
    pub fn summary(&self, side: Color) -> Option<String> {
        let counts = Mark::ALL.map(|mark| mark.counted(self.count(side, mark)));
        let (name, accuracy) = (side.fold_wb("White", "Black"), self.accuracy[side]?);
        Some(format!(
            "{name}: accuracy {accuracy:.0}%, {}",
            counts.join(", ")
        ))
    }
}
