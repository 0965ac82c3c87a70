//! The board in the middle of the window, and what the pointer does to its picture.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Local, MessageWriter, Res, Vec2, uvec2};
use bevy_egui::egui::{self, Align2, Pos2, Rect, Sense, StrokeKind, Ui, vec2};
use shakmaty::{Position, Square};

use super::board_input::{BoardInput, Surface};
use super::desk::Desk;
use super::move_card::PROMOTIONS;
use super::theme;
use kibitz_board::{
    Arrow, BoardPainter, ChangeView, Diagram, DrawOnBoard, HoldPiece, Mark, Picker, Sketch,
    Viewing, paint_piece,
};
use kibitz_ecs::settings::{Theme, View};
use kibitz_game::Shape;
use kibitz_shell::Kiosk;

/// Degrees of orbit for a point of dragging.
const ORBIT_RATE: f32 = 0.35;
/// The side of each piece that a pawn may become, in points.
const CHOICE: f32 = 60.0;

/// The scene's board, or a still diagram while a public screen has the scene.
#[derive(SystemParam)]
pub(super) struct BoardPanel<'w, 's> {
    painter: BoardPainter<'w, 's>,
    picker: Picker<'w, 's>,
    viewing: Res<'w, Viewing>,
    theme: Res<'w, Theme>,
    kiosk: Option<Res<'w, Kiosk>>,
    views: MessageWriter<'w, ChangeView>,
    sketches: MessageWriter<'w, Sketch>,
    holds: MessageWriter<'w, HoldPiece>,
    drawings: MessageWriter<'w, DrawOnBoard>,
    input: Local<'s, BoardInput>,
    is_diagram_flipped: Local<'s, bool>,
}

impl BoardPanel<'_, '_> {
    pub fn is_flat(&self) -> bool {
        self.kiosk.is_some() || self.viewing.view == View::Flat
    }

    pub fn is_flipped(&self) -> bool {
        match self.kiosk {
            Some(_) => *self.is_diagram_flipped,
            None => self.viewing.flipped,
        }
    }

    pub fn change_view(&mut self, change: ChangeView) {
        match self.kiosk {
            Some(_) => *self.is_diagram_flipped ^= matches!(change, ChangeView::Flip),
            None => drop(self.views.write(change)),
        }
    }

    /// Fills the room that is left.
    pub fn ui(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let area = ui.available_rect_before_wrap();
        let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        let promotion = match self.kiosk {
            Some(_) => self.diagram_ui(ui, area, desk),
            None => self.scene_ui(ui, &response, desk),
        };
        if let Some(centre) = promotion {
            promotion_ui(ui, area, centre, desk);
        }
        if desk.draft.is_correcting {
            let stroke = (3.0, theme::colours(ui).unsure);
            ui.painter()
                .rect_stroke(area, 0, stroke, StrokeKind::Inside);
        }
    }

    /// Gives the place of a pawn that waits for its piece.
    fn scene_ui(&mut self, ui: &Ui, response: &egui::Response, desk: &mut Desk) -> Option<Pos2> {
        let (area, picker) = (response.rect, &self.picker);
        let pixels = (area.size() * ui.pixels_per_point()).round();
        self.views
            .write(ChangeView::Resize(uvec2(pixels.x as u32, pixels.y as u32)));
        self.painter.paint(&ui.painter_at(area), area);

        let surface = Scene { area, picker };
        let drag = self.input.follow(ui, area, &surface, desk) * ORBIT_RATE;
        if !self.is_flat() && response.hovered() {
            self.views
                .write(ChangeView::Zoom(ui.input(|input| input.zoom_delta())));
        }
        if !self.is_flat() {
            self.views
                .write(ChangeView::Orbit(Vec2::new(-drag.x, drag.y)));
        }
        let promoting = desk.draft.promoting;
        let promotion = promoting.map(|(from, to)| (from, surface.centre_of(to)));
        let held = self.input.carried().or(promotion);
        self.holds
            .write(HoldPiece(held.map(|(from, at)| (from, surface.point(at)))));
        let picked = desk.draft.picked;
        self.sketches.write(Sketch {
            picked,
            is_correcting: desk.draft.is_correcting,
        });
        let (arrows, marks) = drawn(self.input.shape(&surface));
        let layer = "drawing";
        self.drawings.write(DrawOnBoard {
            layer,
            arrows,
            marks,
        });
        promotion.map(|(_, centre)| centre)
    }

    fn diagram_ui(&mut self, ui: &Ui, area: Rect, desk: &mut Desk) -> Option<Pos2> {
        let mut diagram = Diagram::of(desk.place.position(), desk.place.last_move());
        (diagram.flipped, diagram.coordinates) = (self.is_flipped(), true);
        let mut surface = Still(diagram, area.shrink(10.0));
        self.input.follow(ui, area, &surface, desk);
        let shapes = desk.place.shapes().into_iter();
        let (arrows, marks) = drawn(shapes.chain(self.input.shape(&surface)));
        let Still(diagram, room) = &mut surface;
        diagram.arrows = arrows;
        diagram.marks.extend(
            marks
                .into_iter()
                .chain(desk.draft.picked.map(|s| (s, Mark::Picked))),
        );
        let carried = self.input.carried();
        let piece = carried.and_then(|(from, _)| diagram.board.remove_piece_at(from));
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 0, theme::colours(ui).well);
        diagram.paint(&painter, *room, &self.theme);
        if let Some(((from, at), piece)) = carried.zip(piece) {
            let size = diagram.square_rect(*room, from).size();
            paint_piece(&painter, Rect::from_center_size(at, size), piece, 1.0);
        }
        desk.draft.promoting.map(|(_, to)| surface.centre_of(to))
    }
}

fn drawn(shapes: impl IntoIterator<Item = Shape>) -> (Vec<Arrow>, Vec<(Square, Mark)>) {
    let (mut arrows, mut rings) = (Vec::new(), Vec::new());
    for Shape { from, to, colour } in shapes {
        let pen = colour.into();
        if from == to {
            rings.push((from, Mark::Ring(pen)))
        } else {
            arrows.push(Arrow { from, to, pen })
        }
    }
    (arrows, rings)
}

struct Scene<'a, 'w, 's> {
    area: Rect,
    picker: &'a Picker<'w, 's>,
}

impl Scene<'_, '_, '_> {
    fn point(&self, at: Pos2) -> Vec2 {
        let share = (at - self.area.min) / self.area.size();
        Vec2::new(share.x, share.y)
    }
}

impl Surface for Scene<'_, '_, '_> {
    fn squares_under(&self, point: Pos2) -> Vec<Square> {
        self.picker.squares_under(self.point(point))
    }

    fn square_at(&self, point: Pos2) -> Option<Square> {
        self.picker.square_at(self.point(point))
    }

    fn centre_of(&self, square: Square) -> Pos2 {
        self.area
            .lerp_inside(self.picker.point_of(square).to_array())
    }
}

struct Still(Diagram, Rect);

impl Surface for Still {
    fn squares_under(&self, point: Pos2) -> Vec<Square> {
        self.square_at(point).into_iter().collect()
    }

    fn square_at(&self, point: Pos2) -> Option<Square> {
        self.0.square_at(self.1, point)
    }

    fn centre_of(&self, square: Square) -> Pos2 {
        self.0.square_rect(self.1, square).center()
    }
}

/// A column of pieces that starts on the pawn's square, with the queen under the pointer.
fn promotion_ui(ui: &Ui, area: Rect, square: Pos2, desk: &mut Desk) {
    let (colours, side) = (theme::colours(ui), desk.place.position().turn());
    let (mut roles, hangs) = (PROMOTIONS, square.y < area.center().y);
    let (pivot, rise) = if hangs {
        (Align2::CENTER_TOP, -CHOICE / 2.0)
    } else {
        (Align2::CENTER_BOTTOM, CHOICE / 2.0)
    };
    if !hangs {
        roles.reverse();
    }
    let column = egui::Area::new("promotion".into())
        .pivot(pivot)
        .constrain_to(area);
    column
        .fixed_pos(square + vec2(0.0, rise))
        .show(ui.ctx(), |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            theme::floating(ui).inner_margin(2).show(ui, |ui| {
                for role in roles {
                    let (place, response) =
                        ui.allocate_exact_size(vec2(CHOICE, CHOICE), Sense::CLICK);
                    let ground = if response.hovered() {
                        colours.accent
                    } else {
                        colours.faint
                    };
                    ui.painter().rect_filled(place.shrink(2.0), 8, ground);
                    paint_piece(ui.painter(), place.shrink(4.0), role.of(side), 1.0);
                    if response
                        .on_hover_text(format!("Key {}", role.upper_char()))
                        .clicked()
                    {
                        desk.promote(role);
                    }
                }
            });
        });
}
