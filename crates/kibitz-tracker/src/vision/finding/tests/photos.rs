//! Each finder's count on the real photos in `../shared`. `--nocapture` shows it, with the times.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use opencv::imgcodecs;
use opencv::prelude::*;

use super::{anticlockwise, error_in_any_turn, grid};
use crate::vision::finding::{Finder, find_boards};
use kibitz_capture::Picture;

/// In squares, at the worst corner.
const TOLERANCE: f64 = 0.25;

fn footage() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/footage")
}

fn read(path: &Path) -> Picture {
    let mat = imgcodecs::imread_def(path.to_str().unwrap()).unwrap();
    let bgr = mat.data_bytes().unwrap().to_vec();
    Picture::from_bgr(mat.cols() as usize, mat.rows() as usize, bgr).unwrap()
}

fn assert_finds_the_boards_and_nothing_else(finder: Finder) {
    opencv::core::set_num_threads(0).unwrap();
    let mut times: Vec<Duration> = Vec::new();
    let mut best_in = |path: PathBuf| {
        let picture = read(&path);
        let start = Instant::now();
        let found = find_boards(&picture, finder);
        times.push(start.elapsed());
        found.first().copied()
    };

    let labels = fs::read_to_string(footage().join("boards/corners.tsv")).unwrap();
    let boards: Vec<_> = labels
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .collect();
    let mut missed = boards.clone();
    missed.retain(|(name, corners)| {
        let truth = anticlockwise(&grid(corners));
        best_in(footage().join("boards").join(name))
            .is_none_or(|found| error_in_any_turn(&found, &truth) > TOLERANCE)
    });
    let others: Vec<_> = fs::read_dir(footage().join("no-board"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "jpg"))
        .collect();
    let mut imagined = others.clone();
    imagined.retain(|path| best_in(path.clone()).is_some());

    times.sort();
    println!(
        "{finder:?}: found {} of {}, refused {} of {}, median {:.0?}, slowest {:.0?}",
        boards.len() - missed.len(),
        boards.len(),
        others.len() - imagined.len(),
        others.len(),
        times[times.len() / 2],
        times[times.len() - 1],
    );
    assert!(!boards.is_empty() && missed.is_empty(), "{missed:?}");
    assert!(!others.is_empty() && imagined.is_empty(), "{imagined:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn saddles_find_the_real_boards_and_nothing_else() {
    assert_finds_the_boards_and_nothing_else(Finder::Saddles);
}

#[test]
#[ignore = "needs ../shared"]
fn lines_find_the_real_boards_and_nothing_else() {
    assert_finds_the_boards_and_nothing_else(Finder::Lines);
}

#[test]
#[ignore = "needs ../shared"]
fn both_find_the_real_boards_and_nothing_else() {
    assert_finds_the_boards_and_nothing_else(Finder::Both);
}
