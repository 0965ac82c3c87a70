//! Actions of visitors who are not playing chess.

use shakmaty::{Board, Square};

use super::Script;

impl Script {
    /// Moves so many pieces, each to any empty square or, one time in four, off the board.
    pub fn scramble(mut self, pieces: usize) -> Self {
        for _ in 0..pieces {
            let taken = self.stage.board().occupied();
            let rng = &mut self.stage.rng;
            let [from, to] =
                [taken, !taken].map(|among| rng.choice(Vec::<Square>::from_iter(among)));
            let to = to.filter(|_| rng.u8(..4) > 0);
            if let Some(from) = from {
                self.stage.shift(from, to);
                self = self.let_go();
            }
        }
        self.game().lost = true;
        self.think(2.0)
    }

    /// What stands on the board by now.
    pub fn placement(&self) -> Board {
        self.stage.board()
    }
}
