//! The short form: names, ratings, event and time control.

use std::fmt::Display;
use std::mem;

use bevy_egui::egui::{Button, Ui, vec2};

use crate::ui::theme::{self, field_ui};
use kibitz_ecs::settings::Profile;
use kibitz_game::{TimeControl, TimeControlError};

const RATING_WIDTH: f32 = 80.0;
/// Far above any player's rating, so that only a typing error is refused.
const MAX_RATING: u16 = 4000;
const DEFAULT_CONTROLS: [&str; 6] = ["", "3+2", "5+3", "10+5", "15+10", "90+30"];

/// The fields whose text may not be a value yet: White's rating, Black's, and the time control.
#[derive(Default)]
pub(super) struct PlayersForm(Option<[String; 3]>);

impl PlayersForm {
    pub fn ui(&mut self, ui: &mut Ui, profile: &mut Profile, is_over: bool) {
        let [white, black, control] = self.0.get_or_insert_with(|| {
            let ratings = [&profile.white, &profile.black].map(|p| p.rating.map(|r| r.to_string()));
            let control = profile.time_control.as_ref().map(TimeControl::to_typed);
            let [white, black] = ratings;
            [white, black, control].map(Option::unwrap_or_default)
        });
        ui.set_max_width(ui.available_width().min(520.0));
        if is_over {
            let note = "This is for the next game. The library changes the last one's names.";
            theme::notice_ui(ui, theme::colours(ui).unsure, note);
        }
        ui.add_space(6.0);
        for (side, player, typed) in [
            ("White", &mut profile.white, &mut *white),
            ("Black", &mut profile.black, &mut *black),
        ] {
            ui.label(theme::caption(side));
            ui.horizontal(|ui| {
                let width = ui.available_width() - RATING_WIDTH - ui.spacing().item_spacing.x;
                field_ui(ui, &mut player.name, "Name", width);
                field_ui(ui, typed, "Rating", RATING_WIDTH);
            });
            accept(ui, rating(typed), &mut player.rating);
        }
        if ui.button("Swap colours").clicked() {
            mem::swap(&mut profile.white, &mut profile.black);
            mem::swap(white, black);
        }
        ui.add_space(10.0);
        ui.label(theme::caption("Event"));
        field_ui(ui, &mut profile.event, "Club championship", f32::INFINITY);
        ui.add_space(10.0);
        ui.label(theme::caption("Time control"));
        ui.horizontal_wrapped(|ui| {
            for text in DEFAULT_CONTROLS {
                let name = if text.is_empty() { "None" } else { text };
                let button = Button::new(name).selected(control == text);
                if ui.add(button.min_size(vec2(54.0, 0.0))).clicked() {
                    text.clone_into(control);
                }
            }
        });
        field_ui(ui, control, "Minutes + seconds a move", f32::INFINITY);
        let read = time_control(control);
        if let Ok(Some(control)) = &read {
            ui.label(control.in_words());
        }
        ui.weak("Such as 25, 5d3, 40/120:30+30, 5 vs 2, or 60s+1 in seconds");
        accept(ui, read, &mut profile.time_control);
    }
}

/// Stores a valid value, or else shows the error and keeps the old one.
fn accept<T>(ui: &mut Ui, read: Result<T, impl Display>, value: &mut T) {
    match read {
        Ok(read) => *value = read,
        Err(why) => theme::notice_ui(ui, theme::colours(ui).wrong, &why.to_string()),
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("A rating is a number up to {MAX_RATING}, or left empty")]
struct RatingError;

fn rating(typed: &str) -> Result<Option<u16>, RatingError> {
    match typed.trim() {
        "" | "-" | "?" => Ok(None),
        digits => digits
            .parse()
            .ok()
            .filter(|r| *r <= MAX_RATING)
            .map(Some)
            .ok_or(RatingError),
    }
}

fn time_control(typed: &str) -> Result<Option<TimeControl>, TimeControlError> {
    match typed.trim() {
        "" | "-" => Ok(None),
        text => TimeControl::from_typed(text).map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rating_is_a_number_or_nothing() {
        assert_eq!([" 1850 ", ""].map(rating), [Ok(Some(1850)), Ok(None)]);
        assert!(
            ["18500", "-5", "good"]
                .map(rating)
                .iter()
                .all(Result::is_err)
        );
    }

    #[test]
    fn each_usual_time_control_reads_back_as_its_button() {
        for text in DEFAULT_CONTROLS {
            let shown = time_control(text).unwrap().map(|c| c.to_typed());
            assert_eq!(shown.unwrap_or_default(), text);
        }
        assert_eq!(time_control("15+10"), Ok("900+10".parse().ok()));
    }
}
