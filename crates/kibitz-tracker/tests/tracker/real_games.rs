//! Real footage, which is not part of the project.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use kibitz_capture::{Address, Capture};
use kibitz_sim::{Seen, TrueGame, TruePly, Verdict};
use kibitz_tracker::tracking::{Tracker, TrackerOptions, locate};
use kibitz_tracker::vision::Corners;

use crate::pasted::{self, Light};
use crate::shared;

fn games() -> PathBuf {
    shared("footage/games")
}

fn capture(folder: &Path) -> Capture {
    let source = ["photos", "game.mp4"]
        .map(|name| folder.join(name))
        .into_iter()
        .find(|path| path.exists());
    Capture::open(&Address::new(source.expect("the footage is missing"))).unwrap()
}

fn tracked(capture: Capture, options: TrackerOptions) -> Tracker {
    let mut tracker = Tracker::new(options);
    capture.for_each(|frame| drop(tracker.see(&frame)));
    tracker.finish();
    tracker
}

/// Judges by the first so many moves of a file.
fn verdict(tracker: &Tracker, truth: &Path, plies: usize) -> Verdict {
    let ply = |uci: &str| TruePly {
        uci: uci.parse().unwrap(),
        seen: Seen::Clear(0.0),
    };
    let plies = read_to_string(truth)
        .unwrap()
        .split_whitespace()
        .take(plies)
        .map(ply)
        .collect();
    let start = tracker.games()[0].start.clone();
    Verdict::of(
        tracker.games(),
        &[TrueGame {
            start,
            plies,
            ..TrueGame::default()
        }],
    )
}

#[test]
#[ignore = "needs ../shared"]
fn the_middle_of_a_game_in_a_low_view_is_joined_and_never_taken_for_the_start() {
    let starts = [
        ("yellow-green-low-1", 14),
        ("yellow-green-low-1", 19),
        ("glare-low", 6),
        ("glare-low", 22),
    ];
    for (name, photo) in starts {
        let mut tracker = Tracker::new(TrackerOptions::default());
        capture(&games().join(name))
            .skip(photo)
            .for_each(|frame| drop(tracker.see(&frame)));
        tracker.finish();
        let first = tracker.games().first().expect(name);
        assert!(first.guessed_squares().is_some(), "{name} from {photo}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn games_on_hard_boards_are_whole() {
    let names = [
        "black-on-black",
        "glare-low",
        "handheld",
        "wood-cropped-strays",
        "wood-top-video",
        "yellow-green-low-1",
        "rendered-wood-oblique",
    ];
    for name in names {
        let folder = games().join(name);
        let tracker = tracked(capture(&folder), TrackerOptions::default());
        let [game] = tracker.games() else {
            panic!("{name} has {} games", tracker.games().len());
        };
        let truth = read_to_string(folder.join("truth.uci")).unwrap();
        assert_eq!(
            (game.plies.len(), &game.lost),
            (truth.split_whitespace().count(), &None),
            "{name}"
        );
        for (ply, allowed) in game.plies.iter().zip(truth.split_whitespace()) {
            assert!(
                allowed.split('|').any(|uci| uci == ply.uci.to_string()),
                "{name}: {} for {allowed}",
                ply.uci
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a1_is_where_the_labels_have_it() {
    let mut checked = 0;
    for folder in games()
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let Ok(label) = read_to_string(folder.join("corners.txt")) else {
            continue;
        };
        let [a1, h1, ..] = label.parse::<Corners>().unwrap().points();
        let first = capture(&folder).next().unwrap().picture;
        let found = locate(&first, &TrackerOptions::default())
            .unwrap()
            .corners()
            .unwrap()
            .points()[0];
        let square = (a1.x - h1.x).hypot(a1.y - h1.y) / 8.0;
        assert!(
            (found.x - a1.x).hypot(found.y - a1.y) < square,
            "{}",
            folder.display()
        );
        checked += 1;
    }
    assert!(checked >= 24);
}

#[test]
#[ignore = "needs ../shared"]
fn real_blitz_is_whole() {
    let (folder, mut options) = (games().join("blitz-handheld"), TrackerOptions::default());
    options.start = read_to_string(folder.join("args"))
        .unwrap()
        .lines()
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    let tracker = tracked(capture(&folder), options);
    assert_eq!(
        verdict(&tracker, &folder.join("truth.uci"), 6),
        Verdict::Whole
    );
}

#[test]
#[ignore = "needs ../shared"]
fn an_ignored_check_is_named_and_every_later_step_is_kept() {
    let folder = shared("footage/unruly/check-ignored");
    let tracker = tracked(capture(&folder), TrackerOptions::default());
    let first = &tracker.games()[0];
    let lost = first.lost.as_ref().unwrap();
    assert_eq!(first.plies.len(), 31);
    assert!(
        lost.starts_with("illegal move 16... Bc8-b7") && lost.contains("d2-d3 Bb7xe4 d3xe4"),
        "{lost}"
    );
    assert!(
        tracker.games()[1..]
            .iter()
            .map(|game| game.plies.len())
            .sum::<usize>()
            >= 30
    );
}

#[test]
#[ignore = "needs ../shared"]
fn blitz_with_real_arms_is_whole_in_good_light_and_never_silently_wrong_in_the_dark() {
    let folder = tempfile::tempdir().unwrap();
    let clips = [
        ("green-top-07", Light::BRIGHT),
        ("glare-low", Light::BRIGHT),
        ("green-top-05", Light::DARK),
        ("yellow-green-low-1", Light::DARK),
    ];
    for (seed, (name, light)) in (0..).zip(clips) {
        pasted::film(
            &games(),
            name,
            10,
            seed,
            light,
            &folder.path().join("game.mp4"),
        );
        let tracker = tracked(capture(folder.path()), TrackerOptions::default());
        match verdict(&tracker, &games().join(name).join("truth.uci"), 10) {
            Verdict::Whole => {}
            Verdict::Flagged(_) if light == Light::DARK => {}
            verdict => panic!("{name}: {verdict:?}"),
        }
    }
}
