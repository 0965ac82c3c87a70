//! Colour mode: each side's ranges over a live mask, and picking them with a click.

use bevy_egui::egui::ecolor::HsvaGamma;
use bevy_egui::egui::{self, Button, Color32, CursorIcon, RichText, Sense, Ui, vec2};
use shakmaty::Color;

use super::CameraTable;
use super::live_mask::{LiveMask, MARKS};
use super::range_slider::RangeSlider;
use crate::ui::theme;
use crate::ui::thumbnail::PictureTexture;
use kibitz_ecs::settings::Profile;
use kibitz_tracker::vision::{ColourRange, Colours, MaskMode};

/// The height that all but the picture needs, in points.
const CONTROLS: f32 = 250.0;

#[derive(Default)]
pub(super) struct ColoursTab {
    picture: PictureTexture,
    mask: LiveMask,
    /// The side whose piece the next click is on.
    picking: Option<Color>,
}

impl ColoursTab {
    pub fn ui(&mut self, ui: &mut Ui, profile: &mut Profile, table: &CameraTable, height: f32) {
        ui.horizontal_wrapped(|ui| {
            ui.radio_value(&mut profile.masks, MaskMode::Learnt, "Learn any set");
            ui.radio_value(&mut profile.masks, MaskMode::Colour, "Two strong colours");
        });
        if profile.masks != MaskMode::Colour {
            ui.weak(
                "Kibitz learns the look of the board and the pieces from the starting position. \
                 For a set painted in two strong colours, it can go by those colours instead.",
            );
            return;
        }
        let colours = &mut profile.colours;
        let found = table.inspection.and_then(|seen| seen.ranges);
        let ranges = [(colours.white, 0), (colours.black, 1)]
            .map(|(given, side)| given.or(found.and_then(Result::ok).map(|found| found[side])));
        let room = vec2(ui.available_width(), (height - CONTROLS).max(170.0));
        self.picture_ui(ui, room, table, colours, ranges);
        ui.spacing_mut().item_spacing.x = 16.0;
        ui.columns_const(|[left, right]| {
            self.side_ui(left, Color::White, &mut colours.white, ranges[0]);
            self.side_ui(right, Color::Black, &mut colours.black, ranges[1]);
        });
        ui.horizontal_wrapped(|ui| {
            ui.label("Least blob");
            let slider = egui::Slider::new(&mut colours.least_blob, 0..=50).suffix("%");
            ui.add(slider.clamping(egui::SliderClamping::Edits))
                .on_hover_text("A smaller patch, as a share of a square, is no piece");
            let is_given = colours.white.or(colours.black).is_some();
            let reset = Button::new("From the starting position").selected(!is_given);
            if ui.add(reset).clicked() {
                (colours.white, colours.black) = (None, None);
            }
        });
        if ranges.contains(&None) {
            let hint = match found {
                Some(_) => "These pieces are not in two strong colours; pick each side, or learn.",
                None => "Set up the pieces, or pick a piece of each side.",
            };
            theme::notice_ui(ui, theme::colours(ui).unsure, hint);
        }
    }

    fn picture_ui(
        &mut self,
        ui: &mut Ui,
        room: egui::Vec2,
        table: &CameraTable,
        colours: &mut Colours,
        ranges: [Option<ColourRange>; 2],
    ) {
        let Some(picture) = table.picture else {
            ui.weak("There is no picture; choose a source.");
            return;
        };
        let square = table.grid.map_or(0.0, |grid| grid.area() / 64.0);
        let least_area = square * f64::from(colours.least_blob) / 100.0;
        let shown = match self.picking {
            None if ranges != [None; 2] => self.mask.of(picture, ranges, least_area),
            _ => picture,
        };
        let place = self
            .picture
            .live_ui(ui, shown, room, table.is_mirrored())
            .of(picture);
        if let Some(side) = self.picking {
            let response = ui.interact(place.place, ui.id().with("pick"), Sense::CLICK);
            let response = response.on_hover_cursor(CursorIcon::Crosshair);
            if let Some(pointer) = response
                .interact_pointer_pos()
                .filter(|_| response.clicked())
            {
                let range = side.fold_wb(&mut colours.white, &mut colours.black);
                *range = ColourRange::at(picture, place.point(pointer)).or(*range);
                self.picking = None;
            }
        }
    }

    fn side_ui(
        &mut self,
        ui: &mut Ui,
        side: Color,
        given: &mut Option<ColourRange>,
        in_use: Option<ColourRange>,
    ) {
        let [blue, green, red] = MARKS[side.fold_wb(0, 1)];
        let title = RichText::new(side.fold_wb("■ White", "■ Black"));
        theme::title_row_ui(ui, title.color(Color32::from_rgb(red, green, blue)), |ui| {
            let is_picking = self.picking == Some(side);
            let name = if is_picking {
                "Click a piece"
            } else {
                "Pick…"
            };
            if ui.add(Button::new(name).selected(is_picking)).clicked() {
                self.picking = (!is_picking).then_some(side);
            }
        });
        let Some(before) = in_use else { return };
        let (first, last) = before.hue;
        let span = (f32::from(last) - f32::from(first)).rem_euclid(360.0);
        let hue = ((f32::from(first) + span / 2.0) / 360.0).fract();
        let paint = |h, s, v| Color32::from(HsvaGamma { h, s, v, a: 1.0 });
        let percent = |ui: &mut Ui, name, (first, last): (u8, u8), colour: &dyn Fn(f32) -> _| {
            let slider = RangeSlider::percent(name, colour);
            let (first, last) = slider.ui(ui, (first.into(), last.into()));
            (first as u8, last as u8)
        };
        let after = ColourRange {
            hue: RangeSlider::hue(&|share| paint(share, 0.9, 0.9)).ui(ui, before.hue),
            saturation: percent(ui, "Saturation", before.saturation, &|s| paint(hue, s, 0.9)),
            value: percent(ui, "Value", before.value, &|v| paint(hue, 0.9, v)),
        };
        if after != before {
            *given = Some(after);
        }
    }
}
