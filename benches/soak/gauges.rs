//! What a process holds, and whether that grows.

use std::{fmt, fs};

use bevy::prelude::*;

/// The allocator keeps some of what is freed, so memory wanders by a few megabytes.
const MEMORY_SLACK_KB: usize = 6_000;

#[derive(Clone, Copy, Default)]
pub struct Gauges {
    memory_kb: usize,
    threads: usize,
    files: usize,
    entities: usize,
    assets: usize,
    picture_bytes: u64,
}

impl Gauges {
    pub const HEADING: &str = "memory MB  threads  files  entities  assets  pictures MB";

    pub fn read(world: &World, picture_bytes: u64) -> Self {
        let count = |folder| fs::read_dir(folder).unwrap().count();
        let status = fs::read_to_string("/proc/self/status").unwrap();
        // Without the libraries' code, which the system loads and drops as it pleases.
        let memory = status
            .lines()
            .find_map(|line| line.strip_prefix("RssAnon:"));
        Self {
            memory_kb: memory
                .unwrap()
                .trim_end_matches("kB")
                .trim()
                .parse()
                .unwrap(),
            threads: count("/proc/self/task"),
            files: count("/proc/self/fd"),
            entities: world.entities().count_spawned() as usize,
            assets: count_assets(world),
            picture_bytes,
        }
    }

    /// What both readings share. A file that is being written, or a stream tried, is no growth.
    pub fn least(self, other: Self) -> Self {
        Self {
            memory_kb: self.memory_kb.min(other.memory_kb),
            threads: self.threads.min(other.threads),
            files: self.files.min(other.files),
            ..other
        }
    }
}

#[cfg(feature = "display")]
fn count_assets(world: &World) -> usize {
    world.resource::<Assets<Mesh>>().len()
        + world.resource::<Assets<Image>>().len()
        + world.resource::<Assets<StandardMaterial>>().len()
}

#[cfg(not(feature = "display"))]
fn count_assets(_: &World) -> usize {
    0
}

impl fmt::Display for Gauges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            threads,
            files,
            entities,
            assets,
            ..
        } = self;
        let (memory, pictures) = (self.memory_kb as f64 / 1e3, self.picture_bytes as f64 / 1e6);
        write!(
            f,
            "{memory:9.1} {threads:8} {files:6} {entities:9} {assets:7} {pictures:12.2}"
        )
    }
}

/// The gauges that stand higher in the second half of the rows than in the first: the counts by their
/// greatest, and memory by its mean.
pub fn what_grew(rows: &[Gauges]) -> Vec<&'static str> {
    let (first, second) = rows.split_at(rows.len().div_ceil(2));
    let mean = |half: &[Gauges]| half.iter().map(|row| row.memory_kb).sum::<usize>() / half.len();
    let grew = |name, gauge: fn(&Gauges) -> usize| {
        (second.iter().map(gauge).max() > first.iter().map(gauge).max()).then_some(name)
    };
    let gauges = [
        (mean(second) > mean(first) + MEMORY_SLACK_KB).then_some("memory"),
        grew("threads", |row| row.threads),
        grew("files", |row| row.files),
        grew("entities", |row| row.entities),
        grew("assets", |row| row.assets),
    ];
    gauges.into_iter().flatten().collect()
}

#[test]
fn a_leak_of_one_file_a_day_or_a_megabyte_an_hour_is_noticed() {
    let row = |hour: usize| Gauges {
        memory_kb: 100_000 + 1_000 * hour,
        files: 30 + hour / 20,
        threads: 12 + hour % 2,
        ..default()
    };
    assert_eq!(
        what_grew(&Vec::from_iter((0..22).map(row))),
        ["memory", "files"]
    );
}
