//! Real footage, which is not part of the project.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use kibitz::capture::{Address, Capture};
use kibitz::tracking::{Tracker, TrackerOptions, locate};
use kibitz::vision::Corners;

use crate::support::shared;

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
        let mut tracker = Tracker::new(TrackerOptions::default());
        capture(&folder).for_each(|frame| drop(tracker.see(&frame)));
        tracker.finish();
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
