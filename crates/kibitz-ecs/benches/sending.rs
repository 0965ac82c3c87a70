//! How many moves of an online game are sent wrongly, and how many are asked about.
//!
//! usage: cargo bench --workspace --profile dev --bench sending -- [COUNT [FIRST_SEED]] | --videos
//! It plays simulated games with mishaps, from fresh seeds unless the first is given. `--videos`
//! takes each side of the videos in `../shared/footage/games` instead. Exits 1 on a wrong move.

#[path = "../tests/ecs/support/online.rs"]
mod online;

use std::fs::read_to_string;
use std::path::Path;
use std::process::ExitCode;
use std::thread;

use kibitz_capture::{Address, Capture};
use kibitz_ecs::table::Prompt;
use kibitz_sim::Player;
use kibitz_tracker::tracking::TrackerOptions;
use online::{Seat, Tally, play};
use shakmaty::uci::UciMove;
use shakmaty::{Color, Position};

const MOVES: usize = 8;

fn simulated(seed: u64) -> Tally {
    let tally = play(
        Player::random(seed),
        Color::from_white(seed.is_multiple_of(2)),
        MOVES,
    );
    report(&format!("seed {seed}"), &tally);
    tally
}

fn report(name: &str, tally: &Tally) {
    if tally.questions.len() + tally.entered.len() + tally.wrong.len() > 0 {
        println!("{name}: {tally:?}");
    }
}

/// One side of a video. A question is answered as soon as it is asked.
fn filmed(folder: &Path, user: Color) -> Tally {
    let mut options = TrackerOptions::default();
    let arguments = read_to_string(folder.join("args")).unwrap_or_default();
    for pair in arguments.lines().collect::<Vec<_>>().chunks(2) {
        match pair {
            ["--fen", fen] => options.start = fen.parse().unwrap(),
            ["--corners", corners] => options.corners = corners.parse().ok(),
            _ => {}
        }
    }
    let truth = read_to_string(folder.join("truth.uci")).unwrap();
    let events = read_to_string(folder.join("events.tsv")).unwrap_or_default();
    let first = |allowed: &str| allowed.split('|').next().unwrap().parse().unwrap();
    let truth: Vec<UciMove> = truth.split_whitespace().map(first).collect();
    let (mut seat, mut tally) = (Seat::new(options, user), Tally::default());
    let mut frames = Capture::open(&Address::new(folder.join("game.mp4"))).unwrap();
    while let Some(&next) = truth.get(seat.line.plies()) {
        if seat.line.end().turn() != user {
            seat.accept(next);
            continue;
        }
        let Some(frame) = frames.next() else {
            println!(
                "{}: it ends after {} of {} plies",
                folder.display(),
                seat.line.plies(),
                truth.len()
            );
            break;
        };
        seat.see(&frame);
        if let Some((_, sent)) = seat.board_match.outgoing() {
            tally.moves += 1;
            if events.contains(&format!("\tslip {sent}")) && sent != next {
                // It was made and let go, so online it would have stood. The film goes on without it.
                println!("{}: {sent} was sent, and then taken back", folder.display());
            } else if sent != next {
                tally.wrong.push(format!("{sent} for {next}"));
            }
            seat.accept(next);
        } else if let Prompt::Confirm(question) = seat.board_match.prompt().clone()
            && seat.answer(next)
        {
            tally.questions.push(format!("{next}: {}", question.reason));
            // Another reading takes a frame to reach the record.
            tally.questions.dedup();
        }
    }
    report(
        &format!("{} as {user}", folder.file_name().unwrap().display()),
        &tally,
    );
    tally
}

fn main() -> ExitCode {
    let tallies: Vec<Tally> = if std::env::args().any(|word| word == "--videos") {
        let games = kibitz_testing::shared("footage/games").read_dir().unwrap();
        let videos = games
            .map(|it| it.unwrap().path())
            .filter(|it| it.join("game.mp4").exists());
        videos
            .flat_map(|folder| Color::ALL.map(|user| filmed(&folder, user)))
            .collect()
    } else {
        let mut numbers = std::env::args().filter_map(|word| word.parse().ok());
        let count: u64 = numbers.next().unwrap_or(200);
        let first = numbers
            .next()
            .unwrap_or_else(|| fastrand::u64(1_000_000..1_000_000_000));
        println!("{count} games from seed {first}");
        let cores = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| {
            let share = |core| {
                move || {
                    Vec::from_iter(
                        (first..first + count)
                            .skip(core)
                            .step_by(cores)
                            .map(simulated),
                    )
                }
            };
            let workers = Vec::from_iter((0..cores).map(|core| scope.spawn(share(core))));
            workers
                .into_iter()
                .flat_map(|it| it.join().unwrap())
                .collect()
        })
    };
    let sum = |count: fn(&Tally) -> usize| tallies.iter().map(count).sum::<usize>();
    let (moves, wrong) = (sum(|it| it.moves), sum(|it| it.wrong.len()));
    let (asked, entered) = (sum(|it| it.questions.len()), sum(|it| it.entered.len()));
    let share = 100.0 * (asked + entered) as f64 / moves.max(1) as f64;
    println!(
        "{moves} moves: {wrong} sent wrongly; {asked} asked about and {entered} entered in the window, {share:.1}%"
    );
    ExitCode::from(u8::from(wrong > 0))
}
