//! Where each part of the public screen goes. Its shorter side is 720 points.

use bevy_egui::egui::Rect;
use shakmaty::ByColor;

use crate::ui::boards::painter::Cut;

/// Televisions may crop this much at each edge.
const MARGIN: f32 = 24.0;
pub(super) const GAP: f32 = 14.0;
/// The side of the QR code with its margin.
pub(super) const QR_CODE_SIDE: f32 = 184.0;
/// A screen that is narrower than this for its height has no room for a column beside the board.
const MIN_WIDE: f32 = 1.2;

/// The places on the screen of one game.
#[derive(Debug, Clone, Copy)]
pub(super) struct ScreenLayout {
    pub header: Rect,
    /// All below the header, for the grid.
    pub below: Rect,
    /// `below` without the strip of other boards, for the guide.
    pub body: Rect,
    /// The other boards, if there are any.
    pub strip: Option<Rect>,
    pub board: Rect,
    pub bar: Rect,
    pub caption: Rect,
    pub cards: ByColor<Rect>,
    pub moves: Rect,
    pub code: Rect,
}

impl ScreenLayout {
    /// `others` is how many more boards there are than the large one.
    pub fn of(screen: Rect, others: usize) -> Self {
        let mut rest = screen.shrink(MARGIN);
        let is_wide = screen.aspect_ratio() >= MIN_WIDE;
        // A screen of 4:3, upright or not, has room for one game only.
        let is_long = screen.size().max_elem() > 1100.0;
        let header = rest.cut_top(36.0, GAP);
        let below = rest;
        let strip = (others > 0 && is_long).then(|| match others {
            _ if !is_wide => rest.cut_bottom(164.0, GAP),
            ..=3 => rest.cut_left(152.0, GAP),
            _ => rest.cut_left(236.0, GAP),
        });
        let body = rest;
        let (white, black, moves, code, caption, bar);
        if is_wide {
            let width = if strip.is_none() && is_long {
                400.0
            } else {
                344.0
            };
            let mut column = rest.cut_right(width, GAP);
            black = column.cut_top(122.0, GAP);
            white = column.cut_bottom(122.0, GAP);
            code = column.cut_bottom(QR_CODE_SIDE, GAP);
            moves = column;
            caption = rest.cut_bottom(92.0, GAP);
            bar = rest.cut_right(30.0, GAP);
        } else {
            let card = if is_long { 108.0 } else { 76.0 };
            let mut foot = rest.cut_bottom(
                if is_long && strip.is_none() {
                    232.0
                } else {
                    QR_CODE_SIDE
                },
                GAP,
            );
            code = foot.cut_right(QR_CODE_SIDE, GAP);
            moves = foot;
            caption = rest.cut_bottom(92.0, GAP);
            black = rest.cut_top(card, GAP);
            white = rest.cut_bottom(card, GAP);
            bar = rest.cut_bottom(26.0, GAP);
        }
        Self {
            header,
            below,
            body,
            strip,
            board: rest,
            bar,
            caption,
            cards: ByColor { white, black },
            moves,
            code,
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{Pos2, vec2};

    use super::*;

    #[test]
    fn no_two_parts_overlap_on_any_shape_of_screen() {
        for long in [900.0, 960.0, 1152.0, 1280.0, 1720.0] {
            for size in [vec2(long, 720.0), vec2(720.0, long)] {
                for others in [0, 2, 30] {
                    let screen = Rect::from_min_size(Pos2::ZERO, size);
                    let layout = ScreenLayout::of(screen, others);
                    let mut parts = vec![layout.header, layout.board, layout.bar, layout.caption];
                    parts.extend(
                        layout
                            .cards
                            .into_iter()
                            .chain([layout.moves, layout.code])
                            .chain(layout.strip),
                    );
                    assert!(layout.board.size().min_elem() > 220.0, "{size:?} {others}");
                    for (index, part) in parts.iter().enumerate() {
                        assert!(part.is_positive() && screen.contains_rect(*part));
                        assert!(parts[..index].iter().all(|other| !other.intersects(*part)));
                    }
                }
            }
        }
    }
}
