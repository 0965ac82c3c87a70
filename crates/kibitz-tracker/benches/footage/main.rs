//! Tracks real games as they are, and turned, darkened, tinted, blurred and halved.
//!
//! usage: cargo bench --workspace --profile dev --bench footage -- [PART_OF_A_NAME...]
//! It reads `../shared/footage/games`. Exits 1 when a game is not whole.

mod variant;

use std::error::Error;
use std::fs::read_to_string;
use std::path::Path;
use std::process::ExitCode;

use kibitz_capture::{Address, Capture, Frame};
use kibitz_tracker::tracking::{Tracker, TrackerOptions};
use variant::Variant;

fn tracker(folder: &Path, variant: Variant) -> Result<Tracker, Box<dyn Error>> {
    let mut options = TrackerOptions::default();
    let arguments = read_to_string(folder.join("args")).unwrap_or_default();
    for pair in arguments.lines().collect::<Vec<_>>().chunks(2) {
        match pair {
            ["--fen", fen] => options.start = fen.parse()?,
            ["--corners", corners] if variant.keeps_corners() => {
                options.corners = Some(corners.parse()?)
            }
            _ => {}
        }
    }
    Ok(Tracker::new(options))
}

/// Prints a game's row, and says how many of its variants were not whole.
fn row(folder: &Path, name: &str) -> Result<usize, Box<dyn Error>> {
    let photos = folder.join("photos");
    let source = if photos.exists() {
        photos
    } else {
        folder.join("game.mp4")
    };
    let mut trackers = Variant::ALL
        .iter()
        .map(|variant| tracker(folder, *variant))
        .collect::<Result<Vec<_>, _>>()?;
    for frame in Capture::open(&Address::new(source))? {
        for (tracker, variant) in trackers.iter_mut().zip(Variant::ALL) {
            let picture = variant.of(&frame.picture, frame.at)?.into();
            tracker.see(&Frame {
                picture,
                ..frame.clone()
            });
        }
    }
    let truth = read_to_string(folder.join("truth.uci"))?;
    let truth: Vec<&str> = truth.split_whitespace().collect();
    print!("{name:26}");
    let mut faults = 0;
    for mut tracker in trackers {
        tracker.finish();
        let game = tracker.games().first().cloned().unwrap_or_default();
        let pairs = game.plies.iter().zip(&truth);
        let right = pairs
            .take_while(|(ply, allowed)| allowed.split('|').any(|uci| uci == ply.uci.to_string()))
            .count();
        let doubts = game.plies.iter().filter(|ply| ply.doubt.is_some()).count();
        let is_whole = right == truth.len().max(game.plies.len())
            && game.lost.is_none()
            && tracker.games().len() == 1;
        let verdict = if is_whole {
            "whole".to_owned()
        } else {
            format!("{right}/{}", truth.len())
        };
        print!("{verdict:>8} {doubts}?");
        faults += usize::from(!is_whole);
    }
    println!();
    Ok(faults)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/footage/games");
    let entries = games
        .read_dir()
        .map_err(|error| format!("{}: {error}", games.display()))?;
    let mut names = entries
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
        .collect::<std::io::Result<Vec<_>>>()?;
    names.retain(|name| wanted.is_empty() || wanted.iter().any(|part| name.contains(part)));
    names.sort();
    println!(
        "{:26}{}",
        "game (? = unsure moves)",
        Variant::ALL
            .map(|variant| format!("{:>11}", format!("{variant:?}")))
            .concat()
    );
    let mut faults = 0;
    for name in &names {
        faults += row(&games.join(name), name)?;
    }
    let runs = names.len() * Variant::ALL.len();
    println!("{} of {runs} whole", runs - faults);
    Ok(ExitCode::from(u8::from(faults > 0)))
}
