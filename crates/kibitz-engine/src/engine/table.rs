//! The hash table: what earlier searches of a position found.

use super::node::MATING;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Bound {
    #[default]
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub key: u64,
    /// The best move's code, or 0.
    pub best: u16,
    pub value: i16,
    pub depth: u8,
    pub bound: Bound,
    /// The search that wrote it.
    age: u8,
}

impl Entry {
    /// Whether the value answers a search within this window.
    pub fn settles(&self, alpha: i32, beta: i32) -> bool {
        match self.bound {
            Bound::Exact => true,
            Bound::AtLeast => i32::from(self.value) >= beta,
            Bound::AtMost => i32::from(self.value) <= alpha,
        }
    }
}

pub(super) struct Table {
    /// A key may stand in either entry of its pair.
    pairs: Vec<[Entry; 2]>,
    age: u8,
}

impl Table {
    pub fn new(megabytes: usize) -> Self {
        let pairs = (megabytes.max(1) << 20) / size_of::<[Entry; 2]>();
        Self {
            pairs: vec![Default::default(); pairs],
            age: 0,
        }
    }

    /// A table that keeps nothing.
    pub fn none() -> Self {
        Self {
            pairs: Vec::new(),
            age: 0,
        }
    }

    pub fn clear(&mut self) {
        self.pairs.fill(Default::default());
    }

    pub fn begin_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    fn place(&self, key: u64) -> usize {
        ((u128::from(key) * self.pairs.len() as u128) >> 64) as usize
    }

    pub fn find(&self, key: u64, ply: usize) -> Option<Entry> {
        let pair = self.pairs.get(self.place(key))?;
        let mut entry = *pair.iter().find(|entry| entry.key == key)?;
        entry.value = farther(entry.value.into(), -(ply as i32));
        Some(entry)
    }

    pub fn store(&mut self, key: u64, ply: usize, depth: i32, found: (i32, Bound, u16)) {
        let ((value, bound, mut best), age, place) = (found, self.age, self.place(key));
        let Some(pair) = self.pairs.get_mut(place) else {
            return;
        };
        let worth = |entry: &Entry| (entry.key != key, entry.age == age, entry.depth);
        let entry = &mut pair[usize::from(worth(&pair[1]) < worth(&pair[0]))];
        if entry.key == key {
            if entry.age == age && i32::from(entry.depth) > depth + 2 && bound != Bound::Exact {
                return;
            }
            best = if best == 0 { entry.best } else { best };
        }
        *entry = Entry {
            key,
            best,
            value: farther(value, ply as i32),
            depth: depth as u8,
            bound,
            age,
        };
    }
}

/// A mate is counted from the root in the search, and from its own position in the table.
fn farther(value: i32, plies: i32) -> i16 {
    if value.abs() >= MATING {
        (value + plies * value.signum()) as i16
    } else {
        value as i16
    }
}
