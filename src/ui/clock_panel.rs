//! Both sides' time, with a pause and a way to correct it.

use bevy_egui::egui::{self, Button, Key, RichText, Sense, TextEdit, Ui};
use shakmaty::{Color, Position};

use super::theme;
use kibitz_ecs::settings::typed_seconds;
use kibitz_ecs::table::GameClock;
use kibitz_game::{ClockReading, Game, TimeControl};
use kibitz_tracker::tracking::{ClockInput, ClockState};

/// Below this many seconds, tenths are shown.
const TENTHS_BELOW: f64 = 20.0;
/// The longest time that can be entered, in seconds: 1000 hours.
const MAX_TIME: f64 = 3.6e6;

#[derive(Default)]
pub(super) struct ClockPanel {
    /// The side whose time is being corrected, and what has been typed.
    editing: Option<(Color, String)>,
    /// Whether the field is to take the focus.
    wants_focus: bool,
}

impl ClockPanel {
    /// Shows nothing for a table with no clock. Returns the user's input to the clock, if
    /// that `is_ours` and not an online game's.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        clock: &GameClock,
        game: &Game,
        is_ours: bool,
    ) -> Option<ClockInput> {
        let (state, reading) = (clock.state()?, clock.reading()?);
        let title = format!("Move {}", game.position().fullmoves());
        let mut input = None;
        theme::title_row_ui(ui, theme::caption(&title), |ui| {
            let (name, then) = match reading.running {
                _ if reading.is_paused => ("Resume", ClockInput::Resume),
                None if game.plies.is_empty() => ("Start", ClockInput::Start),
                _ => ("Pause", ClockInput::Pause),
            };
            let is_on = is_ours && !state.is_stopped() && game.ending.is_none();
            input = ui
                .add_enabled(is_on, Button::new(name))
                .clicked()
                .then_some(then);
        });
        let may_correct = is_ours && state.control().is_some() && !state.is_stopped();
        ui.columns_const(|[left, right]| {
            for (ui, side) in [(left, Color::White), (right, Color::Black)] {
                let face = face_ui(ui, state, &reading, side);
                if may_correct && face.on_hover_text("Click to correct").clicked() {
                    self.editing = Some((side, String::new()));
                    self.wants_focus = true;
                }
            }
        });
        self.editing.take_if(|_| !may_correct);
        if self.editing.is_none() && is_ours {
            ui.label(RichText::new(footnote(state, &reading)).small().weak());
        }
        self.correction_ui(ui).or(input)
    }

    fn correction_ui(&mut self, ui: &mut Ui) -> Option<ClockInput> {
        let (side, text) = self.editing.as_mut()?;
        let (mut is_done, mut is_dropped) = (false, ui.input(|i| i.key_pressed(Key::Escape)));
        ui.horizontal(|ui| {
            ui.label(side_name(*side));
            let field = ui.add(
                TextEdit::singleline(text)
                    .hint_text("m:ss")
                    .desired_width(64.0),
            );
            if std::mem::take(&mut self.wants_focus) {
                field.request_focus();
            }
            let set = ui.add_enabled(seconds(text).is_some(), theme::main_button("Set"));
            is_done =
                set.clicked() || (field.lost_focus() && ui.input(|i| i.key_pressed(Key::Enter)));
            is_dropped |= ui.button("Cancel").clicked();
        });
        let left = seconds(text);
        if left.is_none() && !text.is_empty() {
            let hint = RichText::new("Write a time like 4:30 or 1:05:00");
            ui.label(hint.small().color(theme::colours(ui).wrong));
        }
        // Keep the focus after Enter on a bad time, or the next keys would press the clock.
        self.wants_focus = is_done && left.is_none();
        let input = left
            .filter(|_| is_done)
            .map(|left| ClockInput::SetTime(*side, left));
        self.editing.take_if(|_| is_dropped || input.is_some());
        input
    }
}

fn side_name(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

fn face_ui(ui: &mut Ui, state: &ClockState, reading: &ClockReading, side: Color) -> egui::Response {
    let colours = theme::colours(ui);
    let has_fallen = reading.flag.is_some_and(|flag| flag.side == side);
    let (fill, colour) = if has_fallen {
        (colours.background, colours.wrong)
    } else if reading.running == Some(side) {
        (colours.accent, colours.on_accent)
    } else {
        (colours.background, colours.faint)
    };
    let mark = if reading.is_estimate[side] { "~" } else { "" };
    let time = face_text(reading.left[side], state.control().is_none());
    let frame = egui::Frame::new()
        .fill(fill)
        .corner_radius(8)
        .inner_margin(6);
    let face = frame.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.vertical_centered(|ui| {
            ui.label(RichText::new(side_name(side)).small().color(colour));
            let digits = RichText::new(format!("{mark}{time}"))
                .monospace()
                .size(21.0);
            ui.add(egui::Label::new(digits.color(colour)).extend());
        });
    });
    face.response.interact(Sense::click())
}

fn footnote(state: &ClockState, reading: &ClockReading) -> String {
    let control = state
        .control()
        .map_or("Time used".to_owned(), TimeControl::in_words);
    let has_delay = reading.delay_left > 0.0 && reading.running.is_some();
    let notes = [
        Some(control),
        reading.is_paused.then(|| "paused".to_owned()),
        has_delay.then(|| format!("delay {:.0}", reading.delay_left.ceil())),
        reading
            .is_estimate
            .iter()
            .any(|is| *is)
            .then(|| "~ estimated".to_owned()),
        match state.unmatched_presses() {
            0 => None,
            1 => Some("1 press matched no move".to_owned()),
            count => Some(format!("{count} presses matched no move")),
        },
    ];
    notes.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub(super) fn face_text(seconds: f64, counts_up: bool) -> String {
    // The sum of a few stamps may fall short of a round time by a rounding error.
    let tenths = (seconds * 10.0 + 1e-4) as u64;
    let (hours, minutes, whole) = (tenths / 36_000, tenths / 600 % 60, tenths / 10 % 60);
    match hours {
        0 if seconds < TENTHS_BELOW && !counts_up => format!("0:{whole:02}.{}", tenths % 10),
        0 => format!("{minutes}:{whole:02}"),
        _ => format!("{hours}:{minutes:02}:{whole:02}"),
    }
}

fn seconds(text: &str) -> Option<f64> {
    typed_seconds(text).filter(|seconds| *seconds <= MAX_TIME)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_face_reads_back_as_the_time_that_it_shows() {
        for (left, text) in [(9.7, "0:09.7"), (270.0, "4:30"), (3900.0, "1:05:00")] {
            assert_eq!(face_text(left, false), text);
            assert_eq!(seconds(text), Some(left));
        }
        assert_eq!(
            ["", "-5", "4:", "nan", "inf", "soon"].map(seconds),
            [None; 6]
        );
    }
}
