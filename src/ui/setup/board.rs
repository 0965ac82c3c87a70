//! Dragging the corners, turning the board, mirroring the picture and the starting position.

use bevy_egui::egui::{Align2, Button, Color32, FontId, Rect, Sense, Ui, Vec2, vec2};

use super::CameraTable;
use crate::ui::grid_overlay::{GridOverlay, LINES};
use crate::ui::position_editor::PositionEditor;
use crate::ui::theme;
use crate::ui::thumbnail::{OnScreen, PictureTexture};
use kibitz_capture::Picture;
use kibitz_ecs::settings::Profile;
use kibitz_game::Start;
use kibitz_tracker::vision::{Corners, Grid, ImagePoint};

const NAMES: [&str; 4] = ["a1", "h1", "h8", "a8"];
/// The radius of a corner's handle, in points.
const HANDLE: f32 = 12.0;
/// The height that the controls under the picture need, in points.
const CONTROLS: f32 = 190.0;

#[derive(Default)]
pub(super) struct BoardTab {
    picture: PictureTexture,
    editor: PositionEditor,
    /// The corners while one is dragged. They may cross on the way.
    dragged: Option<[ImagePoint; 4]>,
}

impl BoardTab {
    pub fn ui(&mut self, ui: &mut Ui, profile: &mut Profile, table: &CameraTable, height: f32) {
        let room = vec2(ui.available_width(), (height - CONTROLS).max(200.0));
        let is_mirrored = table.is_mirrored();
        let shown = table.picture.and_then(|picture| {
            let found = || table.grid?.corners().ok();
            let corners = table
                .setup
                .given_corners()
                .or_else(found)
                .or(profile.corners)
                .or_else(|| middle_of(picture, is_mirrored))?;
            let screen = self.picture.live_ui(ui, picture, room, is_mirrored);
            profile.corners = self.corners_ui(ui, screen, corners).or(profile.corners);
            Some(corners)
        });
        ui.weak(match (shown, table.setup.given_corners(), table.grid) {
            (None, ..) => "There is no picture; choose a source.",
            (_, None, Some(_)) => "Kibitz has found the board. Drag a corner if it is wrong.",
            _ => "Drag each handle to the outer corner of its square.",
        });
        ui.horizontal_wrapped(|ui| {
            let turn = ui.add_enabled(shown.is_some(), Button::new("Turn the board"));
            if turn
                .on_hover_text("Move a1 on to the next corner")
                .clicked()
            {
                profile.corners = shown.and_then(|shown| reordered(shown, [1, 2, 3, 0]));
            }
            let mirror = Button::new("Mirror the picture").selected(is_mirrored);
            if ui.add(mirror).clicked() {
                profile.mirrored = Some(!is_mirrored);
                profile.corners = profile.corners.and_then(|old| reordered(old, [1, 0, 3, 2]));
            }
            let find = ui.add_enabled(profile.corners.is_some(), Button::new("Find the board"));
            if find.on_hover_text("Forget these corners").clicked() {
                profile.corners = None;
            }
        });
        ui.add_space(4.0);
        self.start_ui(ui, &mut profile.start);
        if !table.state.game.plies.is_empty() && !table.is_over() {
            let note = "This game goes on. A turn, the mirror and the position hold from the next.";
            theme::notice_ui(ui, theme::colours(ui).unsure, note);
        }
    }

    /// Returns the corners once one has been dropped.
    fn corners_ui(&mut self, ui: &mut Ui, screen: OnScreen, shown: Corners) -> Option<Corners> {
        let painter = ui.painter_at(screen.place);
        let mut points = self.dragged.take().unwrap_or(shown.points());
        let mut is_dropped = false;
        // A corner outside the picture has its handle at the edge.
        let handle = |point| screen.place.shrink(2.0).clamp(screen.position(point));
        for (index, name) in NAMES.into_iter().enumerate() {
            let area = Rect::from_center_size(handle(points[index]), Vec2::splat(3.0 * HANDLE));
            let response = ui.interact(area, ui.id().with(name), Sense::DRAG);
            if let Some(pointer) = response.interact_pointer_pos() {
                points[index] = screen.point(screen.place.clamp(pointer));
                self.dragged = response.dragged().then_some(points);
                is_dropped |= response.drag_stopped();
            }
        }
        let corners = Corners::new(points).ok();
        if let Some(grid) = corners.map(Grid::from_corners) {
            GridOverlay {
                painter: &painter,
                grid,
                screen,
            }
            .paint_lines();
        }
        let middle = points
            .iter()
            .map(|p| handle(*p).to_vec2())
            .fold(Vec2::ZERO, |a, b| a + b / 4.0);
        for (point, name) in points.into_iter().zip(NAMES) {
            let (centre, colour) = (
                handle(point),
                corners.map_or(theme::on_picture::RED, |_| LINES),
            );
            painter.circle_stroke(centre, HANDLE, (2.0, colour));
            let label = centre + (centre.to_vec2() - middle).normalized() * 2.0 * HANDLE;
            let label = screen.place.shrink(HANDLE).clamp(label);
            painter.circle_filled(label, HANDLE, colour);
            let font = FontId::monospace(13.0);
            painter.text(label, Align2::CENTER_CENTER, name, font, Color32::BLACK);
        }
        corners.filter(|_| is_dropped)
    }

    fn start_ui(&mut self, ui: &mut Ui, start: &mut Start) {
        ui.label(theme::caption("The next game starts from"));
        ui.horizontal_wrapped(|ui| {
            let usual = Button::new("The usual position").selected(start.is_usual());
            if ui.add(usual).clicked() {
                *start = Start::default();
            }
            let other = Button::new("Another position…").selected(!start.is_usual());
            if ui.add(other).clicked() {
                self.editor.open(start.position());
            }
        });
        let words = (
            "Which position does the next game start from?",
            "Kibitz waits until it stands on the board.",
        );
        if let Some(edited) = self.editor.ui(ui.ctx(), words) {
            *start = edited;
        }
    }
}

fn reordered(corners: Corners, order: [usize; 4]) -> Option<Corners> {
    Corners::new(order.map(|index| corners.points()[index])).ok()
}

/// Corners to start dragging from, with White at the bottom.
fn middle_of(picture: &Picture, is_mirrored: bool) -> Option<Corners> {
    let (width, height) = (picture.width() as f64, picture.height() as f64);
    let (up, across) = (
        0.35 * width.min(height),
        if is_mirrored { -1.0 } else { 1.0 },
    );
    let points = [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(|(x, y)| ImagePoint {
        x: width / 2.0 + x * up * across,
        y: height / 2.0 + y * up,
    });
    Corners::new(points).ok()
}
