//! How long each move took, from whatever the record knows.

use shakmaty::{Color, Position};

use super::{Game, TimeControl};

impl Game {
    /// The seconds that each ply took: as recorded, or else from the clock's readings, or else
    /// from the stamps of the pictures.
    pub fn seconds_spent(&self) -> Vec<Option<f64>> {
        let control = self.tag("TimeControl").and_then(|text| text.parse().ok());
        let first = self.start.position().turn();
        let spent = |index: usize| {
            let ply = &self.plies[index];
            let by_clock = || {
                let side = Color::from_white(first.is_white() == index.is_multiple_of(2));
                let gain = |control: &TimeControl| control.gain(side, index / 2);
                let before = self.plies[index.checked_sub(2)?].time.left?;
                Some(before + control.as_ref().map_or(0.0, gain) - ply.time.left?)
            };
            let by_stamps = || Some(ply.at? - self.plies[index.checked_sub(1)?].at?);
            let seconds = ply.time.spent.or_else(by_clock).or_else(by_stamps);
            seconds.map(|seconds| seconds.max(0.0))
        };
        (0..self.plies.len()).map(spent).collect()
    }
}
