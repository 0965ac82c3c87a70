//! The order in which a person would count boards.

use crate::vision::Grid;

/// The boards' indices in rows from the top, each row from the left.
///
/// A board is in the row of the one beside it if its middle is within that one's height, so a row
/// may slope as far as it likes.
pub fn reading_order(boards: &[Grid]) -> Vec<usize> {
    let middle = |index: &usize| boards[*index].middle();
    let reach = |index: &usize| {
        let heights = boards[*index].outline().map(|corner| corner.y);
        let [top, bottom] = [f64::min, f64::max].map(|pick| heights.into_iter().reduce(pick));
        bottom.zip(top).map_or(0.0, |(bottom, top)| bottom - top) / 2.0
    };
    let mut across: Vec<usize> = (0..boards.len()).collect();
    across.sort_by(|a, b| middle(a).x.total_cmp(&middle(b).x));
    let mut rows: Vec<Vec<usize>> = Vec::new();
    for board in across {
        let step = |row: &[usize]| {
            let last = row.last()?;
            let step = (middle(last).y - middle(&board).y).abs();
            (step < reach(last).max(reach(&board))).then_some(step)
        };
        let fitting = rows.iter_mut().filter_map(|row| Some((step(row)?, row)));
        match fitting.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, row)) => row.push(board),
            None => rows.push(vec![board]),
        }
    }
    let height = |row: &[usize]| row.iter().map(|b| middle(b).y).sum::<f64>() / row.len() as f64;
    rows.sort_by(|a, b| height(a).total_cmp(&height(b)));
    rows.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sloping_rows_are_read_one_after_the_other() {
        let board = |(x, y): (i32, i32)| {
            let (right, bottom) = (x + 100, y + 100);
            let corners = format!("{x},{bottom} {right},{bottom} {right},{y} {x},{y}");
            Grid::from_corners(corners.parse().unwrap())
        };
        let places = [
            (410, 200),
            (0, 80),
            (200, 40),
            (10, 280),
            (400, 0),
            (190, 240),
        ];
        assert_eq!(reading_order(&places.map(board)), [1, 2, 4, 3, 5, 0]);
    }
}
