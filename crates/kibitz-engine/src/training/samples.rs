//! The training set and the held-out set.

use std::collections::{HashMap, HashSet};

use shakmaty::zobrist::Zobrist64;
use shakmaty::{Board, Chess, Color, EnPassantMode, Position};

use super::{Recipe, TrainError};
use crate::Score;
use crate::engine::exchange::can_win_material;

/// Labels, including mates, are clamped to this many centipawns, where a game is 99.6% won.
const MAX_LABEL: i32 = 1500;

pub(super) struct TrainingSample {
    pub board: Board,
    pub mover: Color,
    /// As the mover sees it.
    pub centipawns: i32,
    game: u32,
}

/// The mover's winning chances, from 0 to 1.
pub(super) fn chances(centipawns: i32) -> f32 {
    (Score::Centipawns(centipawns).chances() + 1.0) / 2.0
}

/// Collects quiet positions without duplicates, so that none is in both sets.
#[derive(Default)]
pub(super) struct SampleCollector {
    samples: Vec<TrainingSample>,
    seen: HashSet<Zobrist64>,
    /// The games that gave a sample.
    games: u32,
    /// The number of each named game, since its rows may not be together.
    named: HashMap<String, u32>,
    /// The game being read: its name, and its number once it has given a sample.
    current: (String, Option<u32>),
    checksum: crc32fast::Hasher,
}

pub(super) struct Samples {
    pub learnt: Vec<TrainingSample>,
    pub held_out: Vec<TrainingSample>,
    pub games: u32,
    /// Tells one set of samples from another.
    pub checksum: u32,
}

impl SampleCollector {
    /// Starts or continues another game. Its name may be empty.
    pub fn begin_game(&mut self, name: &str) {
        self.current = (name.to_owned(), self.named.get(name).copied());
    }

    pub fn add(&mut self, position: &Chess, score: Score) {
        let key: Zobrist64 = position.zobrist_hash(EnPassantMode::Legal);
        if !is_quiet(position) || !self.seen.insert(key) {
            return;
        }
        let (name, number) = &mut self.current;
        let game = *number.get_or_insert_with(|| {
            self.named
                .extend((!name.is_empty()).then(|| (name.clone(), self.games)));
            self.games += 1;
            self.games - 1
        });
        let white = score.centipawns().clamp(-MAX_LABEL, MAX_LABEL);
        self.checksum.update(&key.0.to_le_bytes());
        self.checksum.update(&white.to_le_bytes());
        self.samples.push(TrainingSample {
            board: position.board().clone(),
            mover: position.turn(),
            centipawns: position.turn().fold_wb(white, -white),
            game,
        });
    }

    /// Holds out whole games, since the positions of one game are nearly alike.
    pub fn split(self, recipe: &Recipe) -> Result<Samples, TrainError> {
        let games = self.games as usize;
        if games < 2 {
            return Err(TrainError(format!(
                "{games} of the games held a quiet position with a score; training needs one to \
                 learn from and one to hold out, and thousands to be of use"
            )));
        }
        let mut is_held = vec![false; games];
        let held = (games as f64 * recipe.held_out).round() as usize;
        is_held[..held.clamp(1, games - 1)].fill(true);
        fastrand::Rng::with_seed(recipe.seed).shuffle(&mut is_held);
        let mut learnt = self.samples;
        let held_out = learnt.extract_if(.., |sample| is_held[sample.game as usize]);
        Ok(Samples {
            held_out: held_out.collect(),
            learnt,
            games: self.games,
            checksum: self.checksum.finalize(),
        })
    }
}

/// Whether the game goes on with no check to answer and no material to be won at once.
fn is_quiet(position: &Chess) -> bool {
    !position.is_check() && !position.is_stalemate() && !can_win_material(position)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read_fen;

    #[test]
    fn only_quiet_positions_are_kept_once_and_from_the_movers_side() {
        let mut collector = SampleCollector::default();
        for fen in [
            "4k3/8/8/8/8/8/4P3/4K3 b",
            "4k3/8/8/8/8/8/4P3/4K3 b",
            "4k3/8/8/8/8/8/4R3/4K3 b",
            "4k3/8/8/3n4/4P3/8/8/4K3 w",
        ] {
            collector.add(&read_fen(fen).unwrap(), Score::Centipawns(120));
        }
        let labels = collector.samples.iter().map(|sample| sample.centipawns);
        assert_eq!(labels.collect::<Vec<_>>(), [-120]);
    }

    #[test]
    fn no_game_is_both_learnt_and_held_out() {
        let samples = super::super::tests::samples(40, &Recipe::default());
        let held: HashSet<u32> = samples.held_out.iter().map(|sample| sample.game).collect();
        assert!(held.len() == 1 && samples.held_out.len() > 1);
        assert!(samples.learnt.iter().all(|s| !held.contains(&s.game)));
    }
}
