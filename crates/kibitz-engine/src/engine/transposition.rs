//! The transposition table.

use super::node::MATE_THRESHOLD;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Bound {
    #[default]
    Exact,
    Lower,
    Upper,
}

#[derive(Clone, Copy, Default)]
pub(super) struct TranspositionEntry {
    pub key: u64,
    /// The best move's code, or 0.
    pub best: u16,
    pub value: i16,
    pub depth: u8,
    pub bound: Bound,
    /// The search that wrote it.
    age: u8,
}

impl TranspositionEntry {
    /// Whether the value allows a cut-off with this window.
    pub fn allows_cut_off(&self, alpha: i32, beta: i32) -> bool {
        match self.bound {
            Bound::Exact => true,
            Bound::Lower => i32::from(self.value) >= beta,
            Bound::Upper => i32::from(self.value) <= alpha,
        }
    }
}

pub(super) struct TranspositionTable {
    /// Buckets of two entries. A key may be in either.
    buckets: Vec<[TranspositionEntry; 2]>,
    age: u8,
}

impl TranspositionTable {
    pub fn new(megabytes: usize) -> Self {
        let buckets = (megabytes.max(1) << 20) / size_of::<[TranspositionEntry; 2]>();
        Self {
            buckets: vec![Default::default(); buckets],
            age: 0,
        }
    }

    /// A table that stores nothing.
    pub fn none() -> Self {
        Self {
            buckets: Vec::new(),
            age: 0,
        }
    }

    pub fn clear(&mut self) {
        self.buckets.fill(Default::default());
    }

    pub fn begin_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    fn place(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets.len() as u128) >> 64) as usize
    }

    pub fn find(&self, key: u64, ply: usize) -> Option<TranspositionEntry> {
        let pair = self.buckets.get(self.place(key))?;
        let mut entry = *pair.iter().find(|entry| entry.key == key)?;
        entry.value = adjust_mate_distance(entry.value.into(), -(ply as i32));
        Some(entry)
    }

    pub fn store(&mut self, key: u64, ply: usize, depth: i32, found: (i32, Bound, u16)) {
        let ((value, bound, mut best), age, place) = (found, self.age, self.place(key));
        let Some(pair) = self.buckets.get_mut(place) else {
            return;
        };
        let priority =
            |entry: &TranspositionEntry| (entry.key != key, entry.age == age, entry.depth);
        let entry = &mut pair[usize::from(priority(&pair[1]) < priority(&pair[0]))];
        if entry.key == key {
            if entry.age == age && i32::from(entry.depth) > depth + 2 && bound != Bound::Exact {
                return;
            }
            best = if best == 0 { entry.best } else { best };
        }
        *entry = TranspositionEntry {
            key,
            best,
            value: adjust_mate_distance(value, ply as i32),
            depth: depth as u8,
            bound,
            age,
        };
    }
}

/// A mate is counted from the root in the search, and from its own position in the table.
fn adjust_mate_distance(value: i32, plies: i32) -> i16 {
    if value.abs() >= MATE_THRESHOLD {
        (value + plies * value.signum()) as i16
    } else {
        value as i16
    }
}
