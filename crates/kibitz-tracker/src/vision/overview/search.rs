//! Finding every board of a picture, the small ones too.

use glam::{DMat3, DVec2};

use super::side;
use crate::vision::{Finder, Grid, find_boards};
use kibitz_capture::Picture;

/// The longest side, in pixels, at which the finder still uses every pixel of a picture.
const MAX_FULL_RESOLUTION_SIDE: usize = 1400;
/// The junctions that the finder keeps of one picture are enough for this many boards.
const BOARDS_PER_SEARCH: usize = 6;

/// The boards of a picture, best first. If there are fewer than `least`, nine overlapping quarters
/// are searched too, where small boards are larger and compete with fewer junctions.
pub(super) fn all_boards(picture: &Picture, finder: Finder, least: usize) -> Vec<Grid> {
    let mut boards = find_boards(picture, finder);
    let (width, height) = (picture.width(), picture.height());
    let is_worth_it =
        width.max(height) > MAX_FULL_RESOLUTION_SIDE || boards.len() >= BOARDS_PER_SEARCH;
    for quarter in (0..9).filter(|_| is_worth_it) {
        if boards.len() >= least {
            break;
        }
        let (left, top) = (quarter % 3 * width / 4, quarter / 3 * height / 4);
        let rows = picture.bgr().chunks_exact(width * 3).skip(top);
        let rows = rows
            .take(height / 2)
            .map(|row| &row[left * 3..][..width / 2 * 3]);
        let Some(part) = Picture::from_bgr(width / 2, height / 2, Vec::from_iter(rows).concat())
        else {
            continue;
        };
        let origin = DVec2::new(left as f64, top as f64);
        for mut grid in find_boards(&part, finder) {
            grid.straight_from_board = DMat3::from_translation(origin) * grid.straight_from_board;
            grid.lens.centre += origin;
            let is_apart =
                |known: &Grid| known.middle().distance(grid.middle()) > side(known) / 2.0;
            if boards.iter().all(is_apart) {
                boards.push(grid);
            }
        }
    }
    boards
}
