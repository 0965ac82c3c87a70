//! A tile, which is a small diagram between the players' names, and the layout of many tiles.

use bevy_egui::egui::{Align2, Color32, Rect, Stroke, StrokeKind, Vec2, vec2};
use shakmaty::Color;

use super::painter::{Cut, ThemedPainter};
use super::players::{ClockFace, points, short_name};
use kibitz_board::Diagram;
use kibitz_ecs::table::GameClock;
use kibitz_game::Game;
use kibitz_shell::font;

/// The height of a name's row, as a share of the diagram's side.
const ROW: f32 = 0.15;
/// The points between two tiles.
pub(in crate::ui) const GAP: f32 = 12.0;
/// On a narrower tile, in points, a clock would leave no room for the name.
const MIN_WITH_CLOCKS: f32 = 140.0;

pub(in crate::ui) struct Tile<'a> {
    pub board: usize,
    pub game: &'a Game,
    pub diagram: &'a Diagram,
    pub clock: &'a GameClock,
    /// Whose turn it is, while the game is on.
    pub turn: Option<Color>,
    /// A few words across the diagram, and the colour of them and of the tile's edge.
    pub flag: Option<(&'a str, Color32)>,
}

impl Tile<'_> {
    pub fn paint(&self, canvas: &ThemedPainter, rect: Rect) {
        let (mut rest, row) = (rect, (rect.height() - rect.width()) / 2.0);
        canvas.painter.rect_filled(rect, row * 0.2, canvas.raised);
        let rows = [rest.cut_bottom(row, 0.0), rest.cut_top(row, 0.0)];
        self.diagram.paint(&canvas.painter, rest, canvas.theme);
        for (side, row) in Color::ALL.into_iter().zip(rows) {
            self.paint_row(canvas, row, side);
        }
        if let Some((words, colour)) = self.flag {
            let band = Rect::from_center_size(rest.center(), vec2(rest.width(), row.max(20.0)));
            canvas.painter.rect_filled(band, 0.0, colour);
            let (room, size) = (band.shrink2(vec2(3.0, 0.0)), (band.height() * 0.68).round());
            canvas.write(
                room,
                Align2::CENTER_CENTER,
                words,
                font::strong(size),
                canvas.on(colour),
            );
            canvas.painter.rect_stroke(
                rect,
                row * 0.2,
                Stroke::new(3.0, colour),
                StrokeKind::Outside,
            );
        }
    }

    fn paint_row(&self, canvas: &ThemedPainter, mut row: Rect, side: Color) {
        let (height, is_wide) = (row.height(), row.width() >= MIN_WITH_CLOCKS);
        let size = (height * 0.62).round().max(11.0).min(height);
        if side == Color::Black {
            let (number, digits) = (self.board.to_string(), self.board.max(1).ilog10() + 1);
            let patch = row.cut_left(size * (0.7 + 0.65 * digits as f32), 0.0);
            canvas.painter.rect_filled(patch, height * 0.2, canvas.text);
            canvas.write(
                patch,
                Align2::CENTER_CENTER,
                &number,
                font::title(size),
                canvas.background,
            );
        }
        let (points, face) = (points(self.game, side), ClockFace::of(self.clock, side));
        if let Some(points) = points {
            let colour = if points == "0" {
                canvas.faint
            } else {
                canvas.warning
            };
            let room = row.cut_right(height, 0.0);
            canvas.write(
                room,
                Align2::CENTER_CENTER,
                points,
                font::title(size),
                colour,
            );
        } else if let Some(face) = face.filter(|_| is_wide) {
            let patch = row.cut_right(size * (0.6 + 0.52 * face.time.len() as f32), 0.0);
            let fill = if self.turn != Some(side) {
                canvas.raised
            } else if face.is_short {
                canvas.bad
            } else {
                canvas.accent
            };
            canvas.painter.rect_filled(patch, height * 0.2, fill);
            canvas.digits(
                patch.shrink2(vec2(size * 0.3, 0.0)),
                &face.time,
                size,
                canvas.on(fill),
            );
        } else if self.turn == Some(side) {
            let middle = row.cut_right(height * 0.8, 0.0).center();
            canvas
                .painter
                .circle_filled(middle, height * 0.17, canvas.good);
        }
        let (room, name) = (
            row.shrink2(vec2(height * 0.25, 0.0)),
            short_name(self.game, side, canvas.languages),
        );
        canvas.write(
            room,
            Align2::LEFT_CENTER,
            &name,
            font::strong(size),
            canvas.text,
        );
    }
}

/// The size of a tile whose diagram has this side.
pub(in crate::ui) fn tile_size(side: f32) -> Vec2 {
    vec2(side, side + 2.0 * (side * ROW).round())
}

/// Rectangles for `count` tiles, as large as fit and centred in `room`. It returns fewer, but at
/// least one, if the diagrams would be smaller than `least`.
pub(in crate::ui) fn arrange(room: Rect, count: usize, least: f32) -> Vec<Rect> {
    let fit = |count: usize| {
        let side = |columns: usize| {
            let cells = vec2(columns as f32, count.div_ceil(columns) as f32);
            let cell = (room.size() + Vec2::splat(GAP)) / cells - Vec2::splat(GAP);
            cell.x.min((cell.y - 1.0) / (1.0 + 2.0 * ROW)).floor()
        };
        // If the sizes are equal, fewer columns leave fewer empty cells.
        let columns = (1..=count)
            .rev()
            .max_by(|a, b| side(*a).total_cmp(&side(*b)));
        columns.map(|columns| (count, columns, side(columns).max(1.0)))
    };
    let is_enough = |&(count, _, side): &(usize, usize, f32)| side >= least || count == 1;
    let Some((count, columns, side)) = (1..=count).rev().filter_map(fit).find(is_enough) else {
        return Vec::new();
    };
    let step = tile_size(side) + Vec2::splat(GAP);
    let whole = step * vec2(columns as f32, count.div_ceil(columns) as f32) - Vec2::splat(GAP);
    let corner = (room.center() - whole / 2.0).round();
    let place =
        |index: usize| corner + step * vec2((index % columns) as f32, (index / columns) as f32);
    (0..count)
        .map(|index| Rect::from_min_size(place(index), tile_size(side)))
        .collect()
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::Pos2;

    use super::*;

    #[test]
    fn tiles_stay_apart_in_their_room_and_are_left_out_before_they_get_too_small() {
        for size in [vec2(1232.0, 620.0), vec2(672.0, 1180.0), vec2(250.0, 620.0)] {
            let room = Rect::from_min_size(Pos2::new(24.0, 76.0), size);
            for count in [1, 2, 5, 8, 100] {
                let places = arrange(room, count, 100.0);
                assert!(places.len() == count || (8..count).contains(&places.len()));
                for (index, place) in places.iter().enumerate() {
                    assert!(room.expand(0.5).contains_rect(*place) && place.width() >= 100.0);
                    assert!(
                        places[..index]
                            .iter()
                            .all(|other| !other.intersects(*place))
                    );
                }
            }
        }
    }
}
