//! Tracks short random games, each with at least five mishaps, and reports by kind of mishap.
//!
//! usage: cargo bench --profile dev --bench mishaps -- [COUNT [FIRST_SEED]]
//! The seeds are fresh unless the first is given. Exits 1 when a game is wrong in silence.

use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use kibitz::simulate::{Mishap, Trial, Verdict};
use kibitz::tracking::{Tracker, TrackerOptions};

struct Outcome {
    mishaps: Vec<Mishap>,
    verdict: Verdict,
    plies: usize,
    doubts: usize,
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
    if verdict != Verdict::Whole {
        println!("seed {seed}: {verdict:?} with {:?}", trial.mishaps);
    }
    let plies = || tracker.games().iter().flat_map(|game| &game.plies);
    Outcome {
        mishaps: trial.mishaps,
        verdict,
        plies: plies().count(),
        doubts: plies().filter(|ply| ply.doubt.is_some()).count(),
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
    let (plies, doubts) = outcomes
        .iter()
        .fold((0, 0), |sum, o| (sum.0 + o.plies, sum.1 + o.doubts));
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
    ExitCode::from(u8::from(silent > 0))
}
