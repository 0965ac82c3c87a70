//! A short simulated game as frames, photos and a video.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::sync::LazyLock;

use image::RgbImage;
use kibitz_capture::{Frame, Picture};
use kibitz_game::Start;
use kibitz_sim::{Footage, Look, Script};

use crate::ffmpeg;

pub const OPENING: [&str; 4] = ["e2e4", "e7e5", "g1f3", "b8c6"];
pub const OPENING_IN_PGN: &str = "1. e4 e5 2. Nf3 Nc6 *";

/// Short games that all differ.
pub const SEVEN_GAMES: [&str; 7] = [
    "e2e4 e7e5 g1f3 b8c6",
    "d2d4 d7d5 c2c4 e7e6",
    "c2c4 e7e5 b1c3 g8f6",
    "g1f3 d7d5 g2g3 c7c5",
    "e2e4 c7c5 g1f3 d7d6",
    "d2d4 g8f6 c2c4 g7g6",
    "b2b3 e7e5 c1b2 b8c6",
];

/// Plays these moves from the usual start.
pub fn script(moves: &[&str]) -> Script {
    Script::new(&Start::default()).play(&moves.join(" "))
}

pub fn filmed(script: &Script) -> Footage {
    Footage::new(script, &Look::default())
}

/// The opening at ten frames a second, drawn once for all tests.
pub static FRAMES: LazyLock<Vec<Frame>> =
    LazyLock::new(|| filmed(&script(&OPENING).think(1.0)).collect());

/// The same as an MP4 file with its index first.
pub static VIDEO: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.mp4");
    encode(&FRAMES, &file);
    std::fs::read(file).unwrap()
});

pub fn encode(frames: &[Frame], file: &Path) {
    let size = format!(
        "{}x{}",
        frames[0].picture.width(),
        frames[0].picture.height()
    );
    let arguments = format!(
        "-f rawvideo -pix_fmt bgr24 -s {size} -r 10 -i - -c:v libx264 -preset veryfast -crf 20 \
         -g 10 -pix_fmt yuv420p -movflags +faststart"
    );
    let mut command = ffmpeg(file.parent().unwrap(), &arguments);
    let child = command.arg(file).stdin(Stdio::piped()).spawn();
    let mut child = child.expect("ffmpeg is needed; scripts/test installs it");
    for frame in frames {
        let pipe = child.stdin.as_mut().unwrap();
        pipe.write_all(frame.picture.bgr()).unwrap();
    }
    assert!(child.wait().unwrap().success());
}

pub fn to_rgb(picture: &Picture) -> RgbImage {
    let rgb = picture
        .bgr()
        .chunks(3)
        .flat_map(|bgr| [bgr[2], bgr[1], bgr[0]]);
    RgbImage::from_raw(
        picture.width() as u32,
        picture.height() as u32,
        rgb.collect(),
    )
    .unwrap()
}

/// Saves a photo of each calm position as `1.png`, `2.png` and so on.
pub fn photograph(script: &Script, look: &Look, folder: &Path) {
    std::fs::create_dir_all(folder).unwrap();
    for (number, frame) in (1..).zip(Footage::new(script, look).photos()) {
        let file = folder.join(format!("{number}.png"));
        to_rgb(&frame.picture).save(file).unwrap();
    }
}

/// The mean difference of two pictures of one size, in grey levels.
pub fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let steps = a
        .iter()
        .zip(b.iter())
        .map(|(a, b)| f64::from(a.abs_diff(*b)));
    steps.sum::<f64>() / a.len() as f64
}

pub fn evening(games: &[&str]) -> Script {
    let next = |script: Script, game: &&str| script.new_game(&Start::default()).play(game);
    games[1..].iter().fold(script(&games[..1]), next)
}

/// The short game's MP4 with the matrix that a phone writes for a turn, clockwise. From four
/// quarters on, it mirrors as well.
pub fn tagged_as_turned(quarters: usize) -> Vec<u8> {
    let (cos, sin): (i32, i32) = [(1, 0), (0, 1), (-1, 0), (0, -1)][quarters % 4];
    let flip = if quarters < 4 { 1 } else { -1 };
    let mut mp4 = VIDEO.clone();
    let matrix = mp4.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
    let cells = [cos, sin, 0, -sin * flip, cos * flip].into_iter();
    mp4.splice(
        matrix..matrix + 20,
        cells.flat_map(|cell| (cell << 16).to_be_bytes()),
    );
    mp4
}
