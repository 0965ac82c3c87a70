//! Several short games, apart and in one picture.

use std::sync::{Arc, LazyLock};

use kibitz_capture::{Frame, Picture};

use kibitz_testing::footage::{filmed, script};

pub const OPENINGS: [[&str; 4]; 4] = [
    ["e2e4", "c7c5", "g1f3", "d7d6"],
    ["d2d4", "d7d5", "c2c4", "e7e6"],
    ["c2c4", "e7e5", "b1c3", "g8f6"],
    ["g1f3", "g8f6", "g2g3", "b7b6"],
];

/// Each opening on a board that looks just like the others, which makes them hardest to tell apart.
pub static FILMS: LazyLock<[Vec<Frame>; 4]> =
    LazyLock::new(|| OPENINGS.map(|moves| filmed(&script(&moves).think(1.0)).collect()));

/// Films in one picture of so many tiles across and down. `place` gives the column and row of a
/// film at a frame, in tiles, or nothing where it is hidden.
pub fn tiled(
    films: &[Vec<Frame>],
    [across, down]: [usize; 2],
    place: impl Fn(usize, usize) -> Option<[f32; 2]>,
) -> Vec<Frame> {
    let longest = films.iter().max_by_key(|film| film.len()).unwrap();
    let (width, height) = (longest[0].picture.width(), longest[0].picture.height());
    let (columns, rows) = (across * width, down * height);
    let frame = |(index, frame): (usize, &Frame)| {
        let mut bgr = vec![90; columns * rows * 3];
        for (number, film) in films.iter().enumerate() {
            let Some([column, row]) = place(number, index) else {
                continue;
            };
            let (left, top) = (
                (column * width as f32) as usize,
                (row * height as f32) as usize,
            );
            let shown = width.min(columns.saturating_sub(left)) * 3;
            let lines = film[index.min(film.len() - 1)]
                .picture
                .bgr()
                .chunks(width * 3);
            for (y, line) in (top..rows).zip(lines).filter(|_| shown > 0) {
                bgr[(y * columns + left) * 3..][..shown].copy_from_slice(&line[..shown]);
            }
        }
        let picture = Arc::new(Picture::from_bgr(columns, rows, bgr).unwrap());
        Frame {
            picture,
            ..frame.clone()
        }
    };
    longest.iter().enumerate().map(frame).collect()
}
