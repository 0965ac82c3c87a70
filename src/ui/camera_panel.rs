//! The camera's picture with the grid on it, and the state of its source.

use bevy_egui::egui::{self, Ui, vec2};

use super::grid_overlay::GridOverlay;
use super::setup::CameraTable;
use super::theme;
use super::thumbnail::{PictureTexture, no_picture_ui};
use kibitz_ecs::feed::{CameraFeed, FeedState};
use kibitz_tracker::tracking::Status;

/// The picture's largest share of the panel's height. It leaves room for a doubtful move.
const PICTURE_SHARE: f32 = 0.38;

#[derive(Default)]
pub(super) struct CameraPanel {
    picture: PictureTexture,
}

impl CameraPanel {
    pub fn picture_ui(&mut self, ui: &mut Ui, table: &CameraTable) {
        let room = vec2(ui.available_width(), ui.max_rect().height() * PICTURE_SHARE);
        let Some(picture) = table.picture else {
            no_picture_ui(
                ui,
                room.min(vec2(room.x, room.x * 9.0 / 16.0)),
                "No picture",
            );
            return;
        };
        let screen = self.picture.live_ui(ui, picture, room, table.is_mirrored());
        if let Some(grid) = table.grid {
            let overlay = GridOverlay {
                painter: &ui.painter_at(screen.place),
                grid,
                screen,
            };
            overlay.paint(match &table.state.status {
                Status::Lost { squares } => squares,
                _ => &[],
            });
        }
    }
}

/// The source's name, and how it is doing.
pub(super) fn feed_ui(ui: &mut Ui, feed: &CameraFeed) {
    let state = match (&feed.state, feed.progress) {
        (FeedState::Failed(why), _) => return theme::notice_ui(ui, theme::colours(ui).wrong, why),
        (FeedState::Reconnecting, _) => {
            let trouble = format!("{} has gone away; waiting for it to return", feed.label);
            return theme::notice_ui(ui, theme::colours(ui).unsure, &trouble);
        }
        (FeedState::Opening, _) => "Opening…".to_owned(),
        (FeedState::Ended, _) => "Ended".to_owned(),
        (FeedState::Running, Some(part)) => format!("{:.0}%", part * 100.0),
        _ => "Running".to_owned(),
    };
    let sides = egui::Sides::new().height(16.0).shrink_left().truncate();
    sides.show(ui, |ui| ui.weak(&feed.label), |ui| ui.weak(state));
}
