//! Where each part of the public screen goes. Its shorter side is 720 points.

use bevy_egui::egui::Rect;
use shakmaty::ByColor;

use crate::ui::boards::painter::Cut;

/// Televisions may crop this much at each edge.
const MARGIN: f32 = 24.0;
pub(super) const GAP: f32 = 14.0;
/// The side of the camera's inset, and of a QR code that has enough pixels at that size.
pub(super) const THUMBNAIL_SIDE: f32 = 128.0;
pub(super) const HEADER_ROW: f32 = 36.0;
const GRAPH_HEIGHT: f32 = 44.0;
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
    /// The room for the [`SidePanels`].
    pub side: Rect,
}

/// The places of what goes with a game besides its board and its players.
#[derive(Debug, Clone, Copy)]
pub(super) struct SidePanels {
    pub moves: Rect,
    pub graph: Option<Rect>,
    pub inset: Option<Rect>,
    /// The QR code with its words.
    pub code: Option<Rect>,
}

impl SidePanels {
    pub fn of(mut rest: Rect, has_graph: bool, has_inset: bool, code_side: Option<f32>) -> Self {
        let side = code_side.unwrap_or(THUMBNAIL_SIDE).min(rest.height());
        let (mut inset, mut code) = (None, None);
        if rest.aspect_ratio() > 2.0 {
            code = code_side.map(|_| rest.cut_right(side, GAP));
            let column = has_inset.then(|| rest.cut_right(THUMBNAIL_SIDE, GAP));
            inset = column.map(|mut column| column.cut_top(THUMBNAIL_SIDE, 0.0));
        } else if has_inset || code_side.is_some() {
            let mut row = rest.cut_bottom(side, GAP);
            let width = side.min(row.width() - side - GAP);
            inset = has_inset.then(|| match code_side {
                Some(_) => row.cut_left(width, GAP).cut_top(width, 0.0),
                None => Rect::from_center_size(row.center(), [side; 2].into()),
            });
            code = code_side.map(|_| row);
        }
        // The moves keep three rows.
        let has_graph = has_graph && rest.height() >= 126.0 + GRAPH_HEIGHT + GAP;
        let graph = has_graph.then(|| rest.cut_bottom(GRAPH_HEIGHT, GAP));
        Self {
            moves: rest,
            graph,
            inset,
            code,
        }
    }
}

impl ScreenLayout {
    /// `others` is how many more boards there are than the large one.
    pub fn of(screen: Rect, others: usize, is_bilingual: bool, has_logo: bool) -> Self {
        let mut rest = screen.shrink(MARGIN);
        let is_wide = screen.aspect_ratio() >= MIN_WIDE;
        // A screen of 4:3, upright or not, has room for one game only.
        let is_long = screen.size().max_elem() > 1100.0;
        let has_two_rows = !is_wide && is_long && (is_bilingual || has_logo);
        let header = rest.cut_top(
            HEADER_ROW + if has_two_rows { GAP + HEADER_ROW } else { 0.0 },
            GAP,
        );
        let below = rest;
        let strip = (others > 0 && is_long).then(|| match others {
            _ if !is_wide => rest.cut_bottom(164.0, GAP),
            ..=3 => rest.cut_left(152.0, GAP),
            _ => rest.cut_left(236.0, GAP),
        });
        let body = rest;
        let (white, black, side, caption, bar);
        let caption_height = if is_bilingual { 112.0 } else { 92.0 };
        if is_wide {
            let width = if strip.is_none() && is_long {
                400.0
            } else {
                344.0
            };
            let mut column = rest.cut_right(width, GAP);
            black = column.cut_top(104.0, GAP);
            white = column.cut_bottom(104.0, GAP);
            side = column;
            caption = rest.cut_bottom(caption_height, GAP);
            bar = rest.cut_right(30.0, GAP);
        } else {
            let card = if is_long { 96.0 } else { 76.0 };
            side = rest.cut_bottom(
                if is_long && strip.is_none() {
                    232.0
                } else {
                    164.0
                },
                GAP,
            );
            caption = rest.cut_bottom(caption_height, GAP);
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
            side,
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
                for (others, code) in [(0, 128.0), (0, 184.0), (2, 184.0), (30, 128.0)] {
                    let screen = Rect::from_min_size(Pos2::ZERO, size);
                    let layout = ScreenLayout::of(screen, others, true, true);
                    let side = SidePanels::of(layout.side, true, true, Some(code));
                    assert!(side.moves.area() > 1.2 * code * code, "{size:?} {others}");
                    let mut parts = vec![layout.header, layout.board, layout.bar, layout.caption];
                    parts.extend(layout.cards.into_iter().chain([side.moves]));
                    parts.extend(
                        [layout.strip, side.graph, side.inset, side.code]
                            .into_iter()
                            .flatten(),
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
