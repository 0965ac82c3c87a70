//! The operator's controls: the whole picture, the table's area, the dividing line and the round.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Key, Rect, Sense, Slider, Stroke, StrokeKind, Ui};

use super::camera::{CameraPicture, point};
use crate::plugin::{NextRound, OnShow, Play, Puzzle};
use crate::vision::{Area, Field, Side};
use kibitz_ecs::feed::{CameraFeed, FeedState};
use kibitz_ecs::settings::{TangramColours, Theme};

/// The minimum width that the sliders leave a side, as a share of the picture.
const MIN_SIDE_SHARE: f32 = 0.05;

#[derive(SystemParam)]
pub(super) struct Controls<'w, 's> {
    tables: Query<
        'w,
        's,
        (
            Entity,
            &'static mut Puzzle,
            Option<&'static Play>,
            &'static CameraFeed,
        ),
    >,
    on_show: Res<'w, OnShow>,
    theme: Res<'w, Theme>,
    rounds: MessageWriter<'w, NextRound>,
    picture: Local<'s, CameraPicture>,
    is_open: Local<'s, bool>,
}

impl Controls<'_, '_> {
    /// Handles the keys, and shows the controls if they are open or `is_alone` in the window.
    pub fn show(&mut self, context: &egui::Context, is_alone: bool) {
        let is_pressed = |key| context.input(|input| input.key_pressed(key));
        *self.is_open ^= is_pressed(Key::F2);
        let mut wants_next = is_pressed(Key::N);
        let stand_in = self.on_show.table.filter(|_| self.on_show.is_stand_in);
        let real = self
            .tables
            .iter_mut()
            .find(|(table, ..)| Some(*table) != stand_in);
        if let Some((_, mut puzzle, play, feed)) = real.filter(|_| is_alone || *self.is_open) {
            let mut field = puzzle.field.clone();
            let window = egui::Window::new("Tangram table")
                .collapsible(false)
                .resizable(false);
            window
                .anchor(Align2::CENTER_CENTER, [0.0; 2])
                .show(context, |ui| {
                    if let Some(play) = play {
                        self.picture.update(context, &play.frame.picture);
                        picture_ui(ui, &self.picture, play, &field, &self.theme.tangram);
                    }
                    ui.label(match &feed.state {
                        FeedState::Failed(why) => why.clone(),
                        FeedState::Reconnecting => format!("{} has gone away", feed.label),
                        _ => feed.label.clone(),
                    });
                    field_ui(ui, &mut field);
                    wants_next |= ui.button("Next figure (N)").clicked();
                });
            if field != puzzle.field {
                puzzle.field = field;
            }
        }
        self.rounds
            .write_batch(self.on_show.table.filter(|_| wants_next).map(NextRound));
    }
}

fn picture_ui(
    ui: &mut Ui,
    picture: &CameraPicture,
    play: &Play,
    field: &Field,
    colours: &TangramColours,
) {
    let (room, _) = ui.allocate_exact_size(egui::vec2(480.0, 270.0), Sense::hover());
    let Some(screen) = picture.draw(ui.painter(), room, 4.0, Area::default()) else {
        return;
    };
    for (&side, reading) in field.sides.iter().zip(&play.readings) {
        let Area { min, max } = field.area_of(side);
        let rect = screen.transform_rect(Rect::from_min_max(point(min), point(max)));
        let stroke = Stroke::new(2.0, colours.of_team(side == Side::Right).egui());
        ui.painter()
            .rect_stroke(rect, 0, stroke, StrokeKind::Inside);
        picture.outline(ui.painter(), &screen, &reading.sight, 1.5);
    }
}

fn field_ui(ui: &mut Ui, field: &mut Field) {
    let Area { min, max } = &mut field.area;
    ui.spacing_mut().slider_width = 320.0;
    let mut slider = |value: &mut f32, least: f32, most: f32, name: &str| {
        let mut shown = *value;
        let slider = Slider::new(&mut shown, 0.0..=1.0).fixed_decimals(2);
        let is_changed = ui
            .add(slider.clamping(egui::SliderClamping::Edits).text(name))
            .changed();
        if is_changed {
            *value = shown.min(most).max(least);
        }
        is_changed
    };
    slider(&mut min.x, 0.0, max.x - 2.0 * MIN_SIDE_SHARE, "Left");
    slider(&mut min.y, 0.0, max.y - 2.0 * MIN_SIDE_SHARE, "Top");
    slider(&mut max.x, min.x + 2.0 * MIN_SIDE_SHARE, 1.0, "Right");
    slider(&mut max.y, min.y + 2.0 * MIN_SIDE_SHARE, 1.0, "Bottom");
    let (least, most) = (min.x + MIN_SIDE_SHARE, max.x - MIN_SIDE_SHARE);
    let mut line = field.divide.unwrap_or(min.x.midpoint(max.x));
    if slider(&mut line, least, most, "Dividing line") || !(min.x..max.x).contains(&line) {
        field.divide = Some(line.min(most).max(least));
    }
    ui.label("To keep these, write this in your settings:");
    ui.monospace(format!(
        "tangram: (area: ({:.2}, {:.2}, {:.2}, {:.2}), divide: {line:.2}),",
        min.x, min.y, max.x, max.y
    ));
}
