//! The layout of the screen, for one team or two, in landscape or portrait.

use bevy_egui::egui::Rect;

/// The places of the scoreboard and of each team's panel.
pub struct ExhibitLayout {
    pub scoreboard: Rect,
    pub teams: Vec<Rect>,
    /// The width of the gaps, from which all other sizes follow.
    pub gap: f32,
}

impl ExhibitLayout {
    pub fn of(whole: Rect, teams: usize) -> Self {
        let gap = whole.size().min_elem() / 56.0;
        let inner = whole.shrink(gap / 2.0);
        let (scoreboard, places) = if inner.height() > inner.width() {
            let (top, rest) = inner.split_top_bottom_at_fraction(0.24);
            let (one, two) = rest.split_top_bottom_at_fraction(0.5);
            (
                top,
                if teams < 2 {
                    vec![rest]
                } else {
                    vec![one, two]
                },
            )
        } else {
            let width = (inner.width() * 0.2).min(inner.height() * 0.4);
            let before = (inner.width() - width) / teams.clamp(1, 2) as f32;
            let (left, rest) = inner.split_left_right_at_x(inner.left() + before);
            let (middle, right) = rest.split_left_right_at_x(rest.left() + width);
            (middle, [left, right].into_iter().take(teams).collect())
        };
        Self {
            scoreboard: scoreboard.shrink(gap / 2.0),
            teams: places.iter().map(|rect| rect.shrink(gap / 2.0)).collect(),
            gap,
        }
    }
}

/// Cuts a rectangle in two across its longer side, with a gap between.
pub(super) fn cut(rect: Rect, first_share: f32, gap: f32) -> (Rect, Rect) {
    let rect = rect.expand(gap / 2.0);
    let (first, second) = if rect.width() > rect.height() {
        rect.split_left_right_at_fraction(first_share)
    } else {
        rect.split_top_bottom_at_fraction(first_share)
    };
    (first.shrink(gap / 2.0), second.shrink(gap / 2.0))
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{Pos2, vec2};

    use super::*;

    #[test]
    fn the_parts_keep_apart_and_on_the_screen_whatever_its_shape() {
        for size in [vec2(1280.0, 720.0), vec2(720.0, 1280.0), vec2(900.0, 720.0)] {
            for teams in [1, 2] {
                let whole = Rect::from_min_size(Pos2::ZERO, size);
                let layout = ExhibitLayout::of(whole, teams);
                let parts = [&layout.teams[..], &[layout.scoreboard]].concat();
                assert_eq!(parts.len(), teams + 1);
                for (at, part) in parts.iter().enumerate() {
                    assert!(whole.contains_rect(*part) && part.size().min_elem() > 150.0);
                    assert!(parts[..at].iter().all(|other| !other.intersects(*part)));
                }
            }
        }
    }
}
