//! How well, and how quickly, single photos are read.

use std::time::Instant;

use kibitz_capture::read_photo;
use kibitz_tracker::tracking::{KnownSet, Scan, scan, scan_like};
use shakmaty::{Bitboard, Board, Square};

use crate::sets::{Fallible, HELD_OUT, Photo, photos};

const PHOTOS_PER_SET: usize = 10;
const COLUMNS: &str = "photos squares occupied median   whole  doubts unmarked seconds";

/// One set's figures, in the order of [`COLUMNS`].
type Row = [f64; 8];

fn row(results: &[(&Board, Option<Scan>, f64)]) -> Row {
    let count = results.len() as f64;
    let (mut errors, mut sums) = (Vec::new(), [0.0; 4]);
    for (truth, scan, _) in results {
        let is_wrong = |at: &Square| {
            scan.as_ref()
                .is_none_or(|it| it.setup.board.piece_at(*at) != truth.piece_at(*at))
        };
        let wrong: Bitboard = Square::ALL.into_iter().filter(is_wrong).collect();
        let doubtful = scan.as_ref().map_or(Bitboard::FULL, |it| it.doubtful);
        let is_flagged = scan.as_ref().is_some_and(|it| it.may_be_turned) && wrong.count() > 16;
        let unmarked = if is_flagged {
            Bitboard::EMPTY
        } else {
            wrong & !doubtful
        };
        let counts = [
            wrong & truth.occupied(),
            truth.occupied(),
            doubtful,
            unmarked,
        ];
        (0..4).for_each(|index| sums[index] += counts[index].count() as f64);
        errors.push(wrong.count() as f64);
    }
    errors.sort_by(f64::total_cmp);
    [
        count,
        100.0 - errors.iter().sum::<f64>() / count / 0.64,
        100.0 - 100.0 * sums[0] / sums[1],
        errors[(errors.len() - 1) / 2].midpoint(errors[errors.len() / 2]),
        100.0 * errors.iter().filter(|it| **it == 0.0).count() as f64 / count,
        sums[2] / count,
        sums[3] / count,
        results.iter().map(|it| it.2).fold(0.0, f64::max),
    ]
}

fn print(name: &str, row: Row) {
    println!(
        "{name:20}{}",
        row.map(|figure| format!("{figure:8.2}")).concat()
    );
}

pub fn run(is_like: bool, is_wanted: impl Fn(&str) -> bool) -> Fallible<()> {
    let mut photos = photos(PHOTOS_PER_SET)?;
    photos.retain(|it| is_wanted(&it.set) && (!is_like || it.like.is_some()));
    println!("{:22}{COLUMNS}", "set");
    let mut rows = Vec::new();
    for set in photos.chunk_by(|a, b| a.set == b.set) {
        let mut results = Vec::new();
        for Photo {
            path,
            truth,
            options,
            like,
            ..
        } in set
        {
            let picture = read_photo(path)?;
            let start = like
                .as_deref()
                .filter(|_| is_like)
                .map(read_photo)
                .transpose()?;
            let began = Instant::now();
            let scanned = match start {
                Some(start) => scan_like(&picture, &start, options),
                None => scan(&picture, options, &KnownSet::default()),
            };
            results.push((truth, scanned.ok(), began.elapsed().as_secs_f64()));
        }
        print(&set[0].set, row(&results));
        rows.push((HELD_OUT.contains(&&*set[0].set), row(&results)));
    }
    for (name, is_held_out) in [("mean, tuned on", false), ("mean, held out", true)] {
        let own = Vec::from_iter(rows.iter().filter(|it| it.0 == is_held_out));
        let mean =
            |column: usize| own.iter().map(|it| it.1[column]).sum::<f64>() / own.len() as f64;
        if !own.is_empty() {
            print(name, std::array::from_fn(mean));
        }
    }
    Ok(())
}
