//! The camera's picture with the grid on it, its trouble, and the source picker.

use std::mem;

use bevy_egui::egui::{self, Align2, FontId, Key, PopupCloseBehavior, Ui, vec2};

use super::grid_overlay::GridOverlay;
use super::theme;
use super::thumbnail::Thumbnail;
use crate::feed::{CameraFeed, CameraFrame, CameraInfo, FeedState, Origin, cameras};
use crate::tracking::Status;
use crate::vision::Grid;

/// The most of the panel's height that the picture takes, which leaves room for a doubtful move.
const PICTURE_SHARE: f32 = 0.38;

#[derive(Default)]
pub(super) struct CameraPanel {
    picture: Thumbnail,
    /// As listed when the picker was opened.
    cameras: Vec<CameraInfo>,
    typed: String,
    /// How often the picker has closed. Each time has a text field of its own, because a field's
    /// undo history would bring a password back.
    closings: usize,
}

impl CameraPanel {
    /// The title with the source picker. Gives the source that was chosen.
    pub fn picker_ui(&mut self, ui: &mut Ui) -> Option<Origin> {
        let mut chosen = None;
        theme::title_row_ui(ui, theme::caption("Camera"), |ui| {
            let button = ui.button("Choose a source…");
            if button.clicked() {
                self.cameras = cameras();
            }
            let menu = theme::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            let shown = menu.show(|ui| chosen = self.sources_ui(ui, button.clicked()));
            if chosen.is_some() || (shown.is_none() && !self.typed.is_empty()) {
                self.typed.clear();
                self.closings += 1;
            }
        });
        chosen
    }

    fn sources_ui(&mut self, ui: &mut Ui, just_opened: bool) -> Option<Origin> {
        let mut chosen = None;
        ui.set_width(330.0);

        for CameraInfo { number, name } in &self.cameras {
            if ui.button(format!("Camera {number}: {name}")).clicked() {
                chosen = Some(Origin::Typed(number.to_string()));
            }
        }
        if self.cameras.is_empty() {
            ui.weak("No camera was found");
        }
        if ui.button("The built-in demo").clicked() {
            chosen = Some(Origin::Demo);
        }
        ui.separator();
        ui.weak("A video, a folder of photos or a stream");
        ui.horizontal(|ui| {
            let field = egui::TextEdit::singleline(&mut self.typed)
                .id_salt(self.closings)
                .margin(5);
            let field = ui.add(field.hint_text("Path or rtsp://…").desired_width(255.0));
            if just_opened || ui.is_sizing_pass() {
                field.request_focus();
            }
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if (ui.add(theme::main_button("Open")).clicked() || entered)
                && !self.typed.trim().is_empty()
            {
                chosen = Some(Origin::Typed(mem::take(&mut self.typed)));
            }
        });
        if chosen.is_some() {
            ui.close();
        }
        chosen
    }

    pub fn picture_ui(
        &mut self,
        ui: &mut Ui,
        frame: &CameraFrame,
        grid: Option<Grid>,
        status: &Status,
    ) {
        let room = vec2(ui.available_width(), ui.max_rect().height() * PICTURE_SHARE);
        let Some(frame) = &frame.0 else {
            let (_, place) = ui.allocate_space(room.min(vec2(room.x, room.x * 9.0 / 16.0)));
            ui.painter().rect_filled(place, 6, theme::WELL);
            ui.painter().text(
                place.center(),
                Align2::CENTER_CENTER,
                "No picture",
                FontId::proportional(15.0),
                theme::FAINT,
            );
            return;
        };
        let place = self.picture.ui(ui, &frame.picture, room);
        if let Some(grid) = grid {
            let overlay = GridOverlay {
                painter: &ui.painter_at(place),
                grid,
                origin: place.min,
                scale: place.width() / frame.picture.width() as f32,
            };
            overlay.paint(match status {
                Status::Lost { squares } => squares,
                _ => &[],
            });
        }
    }
}

/// The source's name, and how it is doing.
pub(super) fn feed_ui(ui: &mut Ui, feed: &CameraFeed) {
    let state = match (&feed.state, feed.progress) {
        (FeedState::Failed(why), _) => return theme::notice_ui(ui, theme::WRONG, why),
        (FeedState::Reconnecting, _) => {
            let trouble = format!("{} has gone away; waiting for it to return", feed.label);
            return theme::notice_ui(ui, theme::UNSURE, &trouble);
        }
        (FeedState::Opening, _) => "Opening…".to_owned(),
        (FeedState::Ended, _) => "Ended".to_owned(),
        (FeedState::Running, Some(part)) => format!("{:.0}%", part * 100.0),
        (FeedState::Running, None) => "Running".to_owned(),
    };
    let sides = egui::Sides::new().height(16.0).shrink_left().truncate();
    sides.show(ui, |ui| ui.weak(&feed.label), |ui| ui.weak(state));
}
