//! Reads 600 simulated tangram tables by each method, and times the reading of both sides.
//!
//! usage: cargo bench --workspace --profile dev --bench tangram -- [FIRST_SEED [PHOTO...]]
//! The seeds are fresh unless the first is given. Photos are timed too. Exits 1 when an aim is missed.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use kibitz_capture::{Picture, read_photo};
use kibitz_tangram::sim::Condition::{self, *};
use kibitz_tangram::sim::{Layout, TableTrial};
use kibitz_tangram::vision::{BUILT_IN, Field, Figure, Method, Odds, Progress, Side, see};

const METHODS: [Method; 3] = [Method::Distances, Method::Moments, Method::Combined];
const MAX_MILLISECONDS: f64 = 5.0;

/// Each group's name, the share that must be right, and how many tables it has of each condition.
/// The last two are beyond the 600.
const GROUPS: [(&str, f64, u64, &[Condition]); 5] = [
    ("clean", 0.99, 200, &[Clean]),
    ("hard", 0.92, 70, &[Missing, Misplaced, Hand, BadLight]),
    ("no figure", 0.95, 60, &[Scatter, Heap]),
    ("another way", 0.0, 50, &[AnotherWay]),
    ("half built", 0.0, 50, &[HalfBuilt]),
];

/// The milliseconds from a picture to each side's odds and progress. The least of three runs leaves
/// out the time that other programs take.
fn milliseconds(picture: &Picture, field: &Field, figures: &[Figure]) -> f64 {
    let once = |_| {
        let began = Instant::now();
        for sight in see(picture, field) {
            black_box(Odds::of(&sight.pieces, figures, Method::Combined));
            black_box(Progress::of(&sight.pieces, &figures[0]));
        }
        began.elapsed().as_secs_f64() * 1000.0
    };
    (0..3).map(once).fold(f64::MAX, f64::min)
}

/// Prints a row, and gives the share that the combination has right. A side is right or not by each method.
fn row(name: &str, sides: &[[bool; 3]]) -> f64 {
    let share =
        |at: usize| sides.iter().filter(|side| side[at]).count() as f64 / sides.len() as f64;
    let [one, two, both] = [0, 1, 2].map(|at| 100.0 * share(at));
    println!("{name:14}{:6}{one:10.1}%{two:8.1}%{both:9.1}%", sides.len());
    share(2)
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1).filter(|word| word != "--bench");
    let given = arguments
        .next()
        .map(|seed| seed.parse().expect("the first seed is a number"));
    let mut seeds = given.unwrap_or_else(|| fastrand::u64(..1 << 30))..;
    let (figures, field) = (Figure::built_in(), Field::of(&[Side::Left, Side::Right]));
    let layouts = BUILT_IN.map(|(_, text)| Layout::read(text).expect("a figure"));
    println!(
        "first seed {}\n               sides  distances  moments  combined",
        seeds.start
    );
    let (mut times, mut is_met) = (Vec::new(), true);
    for (name, aim, count, conditions) in GROUPS {
        let mut sides = Vec::new();
        for &condition in conditions {
            let first = sides.len();
            for seed in seeds.by_ref().take(count as usize) {
                let trial = TableTrial::new(seed, condition, &layouts);
                for (sight, truth) in see(&trial.picture, &field).iter().zip(trial.figures) {
                    sides.push(
                        METHODS.map(|m| Odds::of(&sight.pieces, &figures, m).likeliest() == truth),
                    );
                }
                times.push(milliseconds(&trial.picture, &field, &figures));
            }
            if conditions.len() > 1 {
                row(&format!("  {condition:?}"), &sides[first..]);
            }
        }
        is_met &= row(name, &sides) >= aim;
    }
    times.sort_by(f64::total_cmp);
    let [median, most, slowest] =
        [0.5, 0.99, 1.0].map(|at| times[(at * (times.len() - 1) as f64) as usize]);
    println!("both sides: median {median:.1} ms, 99% within {most:.1} ms, slowest {slowest:.1} ms");
    for file in arguments {
        let picture = read_photo(file.as_ref()).expect("a photo");
        println!("{file}: {:.1} ms", milliseconds(&picture, &field, &figures));
    }
    ExitCode::from(u8::from(!is_met || most > MAX_MILLISECONDS))
}
