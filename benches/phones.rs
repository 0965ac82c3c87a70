//! Phones on loopback: how soon a move is shown, how much a phone sends, and how many one computer follows.
//!
//! `cargo bench --workspace --profile dev --bench phones`. It fails if a figure misses its goal.

#![allow(dead_code, reason = "the tests use the rest of their helpers")]

#[path = "../crates/kibitz-hall/tests/hall/support/browser.rs"]
mod browser;
#[path = "../tests/main/support/handset.rs"]
mod handset;
#[path = "../tests/main/support/phone.rs"]
mod phone;
#[path = "../tests/main/support/program.rs"]
mod program;
#[path = "../crates/kibitz-hall/tests/hall/support/stand.rs"]
mod stand;

use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use kibitz_sim::{Footage, Look};
use kibitz_testing::footage::script;
use kibitz_testing::{Home, Running};
use serde_json::{Value, json};

use handset::{Handset, clips};
use phone::{PHONE, Sender, printed_links};
use program::Program;

const GAME: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 c2c3 g8f6 d2d4 e5d4 c3d4 c5b4";
const THINKING: Duration = Duration::from_secs(15);
const PHONES: usize = 12;
/// As the page has them.
const FRAME_MS: u128 = 160;
const JPEG_QUALITY: i32 = 70;

const MAX_SECONDS_TO_SHOW: f64 = 0.5;
const MAX_MEGABITS: f64 = 1.0;

/// Notes when the page's first frame was taken, and when each move is shown.
const STOPWATCH: &str = "window.shown = [];
    const send = fetch;
    window.fetch = (path, options) => {
        const times = new URLSearchParams(path.split('?')[1]);
        if (times.has('taken')) window.first ??= performance.now() - (times.get('sent') - times.get('taken'));
        return send(path, options);
    };
    addEventListener('DOMContentLoaded', () => new MutationObserver(() => shown.push(performance.now() - first))
        .observe(document.querySelector('#move'), { childList: true }));";

fn main() -> ExitCode {
    let mut look = Look::default();
    (look.width, look.height) = (1280, 720);
    if slow_game(&look) & hall(&look) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn slow_game(look: &Look) -> bool {
    let (home, moves) = (Home::new(), Vec::from_iter(GAME.split(' ')));
    let clips = clips(&moves, look);
    let _kibitz = home.start(&["track", PHONE, "--events", "events"]);
    let link = printed_links(&home, 1).remove(0);
    let phone = Handset::new(&home, &link, look, &clips[0]);
    let page = &phone.browser;
    let script =
        json!({"cmd": "Page.addScriptToEvaluateOnNewDocument", "params": {"source": STOPWATCH}});
    page.ask("goog/cdp/execute", script);
    page.open(&link);
    page.tap("#start");
    let began = Instant::now();
    clips.iter().for_each(|clip| phone.film(clip, THINKING));
    let seconds = began.elapsed().as_secs_f64();
    let megabits = phone.wifi.bytes_sent.load(Ordering::SeqCst) as f64 * 8e-6 / seconds;
    println!(
        "Chromium, {} plies in {seconds:.0} s at 720p: {megabits:.2} Mbit/s",
        moves.len()
    );
    let shown = serde_json::from_value(page.read("shown")).unwrap();
    report(delays(&home, 1, shown)) && megabits < MAX_MEGABITS
}

/// Every phone sends at the page's full rate all the time, as if hands never rested.
fn hall(look: &Look) -> bool {
    let footage = Footage::new(&script(&[GAME]).think(2.0), look).at_rate(1000.0 / FRAME_MS as f64);
    let jpegs = Vec::from_iter(footage.map(|frame| frame.picture.to_jpeg_of(JPEG_QUALITY)));
    let home = Home::new();
    let kibitz = home.start(&[&["track", "--events", "events"][..], &[PHONE; PHONES]].concat());
    let links = printed_links(&home, PHONES);
    let (began, cpu_before) = (Instant::now(), cpu_seconds(&kibitz));
    let shown: Vec<_> = thread::scope(|scope| {
        let (home, jpegs) = (&home, &jpegs);
        let phones = (0..).zip(&links).map(|(index, link)| {
            scope.spawn(move || {
                // Games do not begin in the same instant.
                thread::sleep(Duration::from_millis(370) * index);
                play(&Sender::paired(home, link), jpegs)
            })
        });
        let phones = Vec::from_iter(phones).into_iter();
        phones.map(|phone| phone.join().unwrap()).collect()
    });
    let cores = (cpu_seconds(&kibitz) - cpu_before) / began.elapsed().as_secs_f64();
    let kilobytes = jpegs.iter().map(Vec::len).sum::<usize>() / jpegs.len() / 1000;
    println!(
        "{PHONES} phones, each with a frame of {kilobytes} kB every {FRAME_MS} ms: {cores:.2} cores"
    );
    let all = (1..)
        .zip(shown)
        .map(|(board, shown)| delays(&home, board, shown));
    report(all.collect::<Option<Vec<_>>>().map(|all| all.concat()))
}

/// Sends the frames on time. Returns when each move was shown, in milliseconds from the first frame.
fn play(phone: &Sender, jpegs: &[Vec<u8>]) -> Vec<f64> {
    let first = phone.now();
    thread::scope(|scope| {
        let sending = scope.spawn(|| {
            for (jpeg, taken) in jpegs.iter().zip((first..).step_by(FRAME_MS as usize)) {
                thread::sleep(Duration::from_millis(
                    taken.saturating_sub(phone.now()) as u64
                ));
                phone.send(jpeg, taken);
            }
        });
        let (mut shown, mut last, mut path) = (Vec::new(), Value::Null, "view".to_owned());
        while !sending.is_finished() && shown.len() < GAME.split(' ').count() {
            let news: Value = serde_json::from_str(&phone.get(&path).1).unwrap();
            path = format!("view?after={}", news["number"]);
            if news["view"]["remote"]["last_move"] != last {
                last = news["view"]["remote"]["last_move"].clone();
                shown.push((phone.now() - first) as f64);
            }
        }
        shown
    })
}

/// The seconds from each move's frame until it was shown. `None` unless the game was read rightly.
fn delays(home: &Home, board: usize, shown: Vec<f64>) -> Option<Vec<f64>> {
    let mut moves = home.events("events");
    moves.retain(|event| event["board"] == board && event["event"] == "move");
    let is_right = moves.iter().map(|it| &it["uci"]).eq(GAME.split(' '));
    let delay = |(event, shown): (&Value, &f64)| shown / 1000.0 - event["at"].as_f64().unwrap();
    (is_right && shown.len() == moves.len()).then(|| moves.iter().zip(&shown).map(delay).collect())
}

fn report(delays: Option<Vec<f64>>) -> bool {
    let Some(mut delays) = delays else {
        println!("  a game was not read and shown as it was played");
        return false;
    };
    delays.sort_by(f64::total_cmp);
    let (count, median, most) = (
        delays.len(),
        delays[delays.len() / 2],
        delays[delays.len() - 1],
    );
    println!(
        "  {count} moves, all right, shown a median of {median:.2} s and at most {most:.2} s after their frames"
    );
    most <= MAX_SECONDS_TO_SHOW
}

fn cpu_seconds(program: &Running) -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", program.0.id())).unwrap();
    let user_and_system = stat.rsplit(')').next().unwrap().split(' ').skip(12).take(2);
    user_and_system
        .map(|it| it.parse::<f64>().unwrap())
        .sum::<f64>()
        / TICKS_PER_SECOND
}
