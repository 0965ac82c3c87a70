//! Tracks short random games, each with at least five mishaps, and reports by kind of mishap.
//!
//! usage: cargo bench --workspace --profile dev --bench mishaps -- [COUNT [FIRST_SEED]] [--fit]
//! The seeds are fresh unless the first is given. Exits 1 when a game is wrong in silence.
//! `--fit` also prints the decoder's costs as these games would have them.

mod fit;

use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use kibitz_sim::{Mishap, Trial, TrueGame, Verdict};
use kibitz_tracker::tracking::{Tracker, TrackerOptions};
use shakmaty::Position;

struct Outcome {
    mishaps: Vec<Mishap>,
    verdict: Verdict,
    plies: Vec<Reading>,
    candidates: Vec<fit::Candidate>,
}

/// One ply as it was read.
struct Reading {
    is_right: bool,
    is_marked: bool,
    confidence: f32,
}

fn run(seed: u64) -> Outcome {
    let trial = Trial::random(seed);
    let mut options = TrackerOptions::default();
    options.start = trial.start.clone();
    options.mirrored = trial.look.is_mirrored();
    let mut tracker = Tracker::new(options);
    trial.footage().for_each(|frame| drop(tracker.see(&frame)));
    tracker.finish();
    let verdict = Verdict::of(tracker.games(), trial.script.truth());
    let truth = trial.script.truth();
    let positions = truth.iter().flat_map(|game| {
        let boards = game.positions().into_iter().map(|it| it.board().clone());
        boards.zip(game.moves())
    });
    let all_played = &Vec::from_iter(positions);
    let plies = tracker
        .games()
        .iter()
        .enumerate()
        .flat_map(|(number, game)| {
            let played = truth.get(number).map(TrueGame::moves).unwrap_or_default();
            let plies = game.plies.iter().zip(game.positions()).enumerate();
            plies.map(move |(index, (ply, before))| Reading {
                // After a missed move or a gap, the others are at another index or in another game.
                is_right: played.get(index) == Some(&ply.uci)
                    || played.iter().nth_back(game.plies.len() - 1 - index) == Some(&ply.uci)
                    || all_played.contains(&(before.board().clone(), ply.uci)),
                is_marked: ply.doubt.is_some(),
                confidence: ply.confidence,
            })
        });
    let plies = Vec::from_iter(plies);
    if verdict != Verdict::Whole {
        let is_missed = |ply: &&Reading| !ply.is_right && !ply.is_marked;
        let (missed, mishaps) = (plies.iter().filter(is_missed).count(), &trial.mishaps);
        println!("seed {seed}: {verdict:?}, {missed} wrong moves unmarked, with {mishaps:?}");
    }
    let played = truth.last().map(TrueGame::moves);
    let candidates = tracker
        .alternatives()
        .into_iter()
        .map(|(moves, gap, tally)| fit::Candidate {
            is_true: Some(moves) == played,
            gap,
            tally,
        });
    Outcome {
        plies,
        candidates: candidates.collect(),
        mishaps: trial.mishaps,
        verdict,
    }
}

/// Prints how well the marks and the confidences tell right moves from wrong ones.
fn calibration(outcomes: &[Outcome]) {
    let plies = outcomes.iter().flat_map(|outcome| &outcome.plies);
    let (marked, unmarked): (Vec<&Reading>, Vec<&Reading>) = plies.partition(|ply| ply.is_marked);
    for (name, plies) in [("unmarked", unmarked), ("marked", marked)] {
        let (count, right) = (plies.len(), plies.iter().filter(|ply| ply.is_right).count());
        let percent = |sum: f32| 100.0 * sum / count.max(1) as f32;
        let confidence = percent(plies.iter().map(|ply| ply.confidence).sum());
        println!(
            "{name} moves: {right} of {count} right, {:.2}%, at a mean confidence of {confidence:.2}%",
            percent(right as f32)
        );
    }
}

/// Prints a row of the table, and says how many games were wrong in silence.
fn row(name: &str, outcomes: &[&Outcome]) -> usize {
    let count = |is: fn(&Verdict) -> bool| {
        outcomes
            .iter()
            .filter(|outcome| is(&outcome.verdict))
            .count()
    };
    let (whole, silent) = (
        count(|v| *v == Verdict::Whole),
        count(|v| matches!(v, Verdict::Silent(_))),
    );
    let (games, flagged) = (outcomes.len(), outcomes.len() - whole - silent);
    let all = || outcomes.iter().flat_map(|outcome| &outcome.plies);
    let (plies, doubts) = (all().count(), all().filter(|ply| ply.is_marked).count());
    println!(
        "{name:20}{games:6}{whole:6}{flagged:8}{silent:7}{:7.1}%",
        100.0 * doubts as f64 / plies.max(1) as f64
    );
    silent
}

fn main() -> ExitCode {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse().ok());
    let count: u64 = numbers.next().unwrap_or(200);
    let first = numbers
        .next()
        .unwrap_or_else(|| fastrand::u64(1_000_000..1_000_000_000));
    println!("{count} games from seed {first}");

    let next = AtomicU64::new(first);
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        seeds
            .take_while(|seed| *seed < first + count)
            .map(run)
            .collect::<Vec<_>>()
    };
    let outcomes: Vec<Outcome> = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().expect("a trial panicked"))
            .collect()
    });

    println!("{:20} games whole flagged silent  unsure", "mishap");
    for mishap in Mishap::ALL {
        row(
            mishap.name(),
            &outcomes
                .iter()
                .filter(|o| o.mishaps.contains(mishap))
                .collect::<Vec<_>>(),
        );
    }
    let silent = row("all", &outcomes.iter().collect::<Vec<_>>());
    calibration(&outcomes);
    if std::env::args().any(|argument| argument == "--fit") {
        fit::print(
            &outcomes
                .iter()
                .map(|outcome| &outcome.candidates[..])
                .collect::<Vec<_>>(),
        );
    }
    ExitCode::from(u8::from(silent > 0))
}
