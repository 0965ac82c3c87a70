//! A slider with two handles on a coloured track.

use bevy_egui::egui::{Align2, Color32, FontId, Rect, Sense, Ui, Vec2, pos2, vec2};

use crate::ui::theme;

const HEIGHT: f32 = 32.0;
const TRACK: f32 = 10.0;
const HANDLE: Vec2 = vec2(8.0, 16.0);
/// The track is painted in this many steps of colour.
const STEPS: u16 = 72;

pub(super) struct RangeSlider<'a> {
    name: &'a str,
    unit: &'a str,
    most: u16,
    /// Whether the first handle may pass the second, and the range then runs round the ends.
    wraps: bool,
    /// The colour at a share of the way along.
    colour: &'a dyn Fn(f32) -> Color32,
}

impl<'a> RangeSlider<'a> {
    pub fn percent(name: &'a str, colour: &'a dyn Fn(f32) -> Color32) -> Self {
        Self {
            name,
            unit: "%",
            most: 100,
            wraps: false,
            colour,
        }
    }

    pub fn hue(colour: &'a dyn Fn(f32) -> Color32) -> Self {
        Self {
            unit: "°",
            most: 360,
            wraps: true,
            ..Self::percent("Hue", colour)
        }
    }

    /// Returns the range as it is after this frame.
    pub fn ui(&self, ui: &mut Ui, mut range: (u16, u16)) -> (u16, u16) {
        let (id, row) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
        let (left, width) = (row.left() + HANDLE.x, row.width() - 2.0 * HANDLE.x);
        let (most, middle) = (f32::from(self.most), row.bottom() - HANDLE.y / 2.0);
        let place = |value: f32| pos2(left + width * (value / most).min(1.0), middle);
        for is_last in [false, true] {
            let value = if is_last { range.1 } else { range.0 };
            // Each handle reaches outwards, so that two in one place can both be taken.
            let outwards = Vec2::X * if is_last { 4.0 } else { -4.0 };
            let area =
                Rect::from_center_size(place(value.into()) + outwards, HANDLE + vec2(8.0, 8.0));
            let response = ui.interact(area, id.with(is_last), Sense::DRAG);
            if let Some(pointer) = response.interact_pointer_pos() {
                let value = ((pointer.x - left) / width).clamp(0.0, 1.0) * most;
                range = self.moved(range, is_last, value.round() as u16);
            }
        }
        let painter = ui.painter();
        for step in 0..STEPS {
            let share = (f32::from(step) + 0.5) / f32::from(STEPS);
            let (value, colour) = ((share * most) as u16, (self.colour)(share));
            let is_in = if range.0 <= range.1 {
                (range.0..=range.1).contains(&value)
            } else {
                !(range.1..range.0).contains(&value)
            };
            let size = vec2(
                width / f32::from(STEPS) + 1.0,
                if is_in { TRACK } else { 3.0 },
            );
            painter.rect_filled(Rect::from_center_size(place(share * most), size), 0, colour);
        }
        for value in [range.0, range.1] {
            painter.rect_filled(
                Rect::from_center_size(place(value.into()), HANDLE),
                3,
                theme::colours(ui).text,
            );
        }
        let (font, numbers) = (
            FontId::proportional(12.5),
            format!("{} to {}{}", range.0, range.1, self.unit),
        );
        painter.text(
            row.left_top(),
            Align2::LEFT_TOP,
            self.name,
            font.clone(),
            theme::colours(ui).faint,
        );
        painter.text(
            row.right_top(),
            Align2::RIGHT_TOP,
            numbers,
            font,
            theme::colours(ui).text,
        );
        range
    }

    fn moved(&self, (first, last): (u16, u16), is_last: bool, value: u16) -> (u16, u16) {
        match (is_last, self.wraps) {
            (false, true) => (value, last),
            (true, true) => (first, value),
            (false, false) => (value.min(last), last),
            (true, false) => (first, value.max(first)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_handles_of_hue_pass_each_other() {
        let plain = |_| Color32::WHITE;
        assert_eq!(
            RangeSlider::hue(&plain).moved((5, 20), false, 340),
            (340, 20)
        );
        let percent = RangeSlider::percent("Value", &plain);
        assert_eq!(percent.moved((5, 20), false, 90), (20, 20));
        assert_eq!(percent.moved((5, 20), true, 0), (5, 5));
    }
}
