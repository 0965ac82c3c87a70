//! The board in the middle of the window, with the evaluation bar.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Local, MessageWriter, Res, ResMut, Resource, Vec2, uvec2};
use bevy_egui::egui::{self, Align2, Pos2, Rect, Sense, StrokeKind, Ui, vec2};
use shakmaty::{Color, Position, Square};

use super::advice::{AdvicePanel, bar_ui};
use super::board_input::{BoardInput, BoardSurface};
use super::game_view::GameView;
use super::move_card::PROMOTIONS;
use super::panel::PanelContext;
use super::player_strip::player_strip_ui;
use super::theme;
use kibitz_board::{
    Arrow, BoardPainter, ChangeView, Diagram, DrawOnBoard, HoldPiece, Mark, Picker, ScriptPlayer,
    Sketch, Viewing, paint_piece,
};
use kibitz_ecs::settings::{Theme, View};
use kibitz_game::Shape;
use kibitz_shell::Kiosk;

/// Degrees of orbit for a point of dragging.
const ORBIT_RATE: f32 = 0.35;
/// The side of a cell in the promotion menu, in points.
const PROMOTION_CELL: f32 = 60.0;
/// The width of the evaluation bar with its margins, in points.
const BAR_WIDTH: f32 = 32.0;
const BAR_MARGIN: i8 = 5;

/// Whether the diagram that replaces the scene is seen from Black's side.
#[derive(Resource, Default)]
pub(super) struct DiagramFlipped(bool);

/// How the board is viewed. While a public screen uses the scene, the window has a diagram instead.
#[derive(SystemParam)]
pub(super) struct BoardViewing<'w> {
    viewing: Res<'w, Viewing>,
    kiosk: Option<Res<'w, Kiosk>>,
    changes: MessageWriter<'w, ChangeView>,
    diagram_flipped: ResMut<'w, DiagramFlipped>,
}

impl BoardViewing<'_> {
    pub fn is_flat(&self) -> bool {
        self.kiosk.is_some() || self.viewing.view == View::Flat
    }

    fn is_flipped(&self) -> bool {
        match self.kiosk {
            Some(_) => self.diagram_flipped.0,
            None => self.viewing.flipped,
        }
    }

    pub fn change(&mut self, change: ChangeView) {
        match self.kiosk {
            Some(_) => self.diagram_flipped.0 ^= matches!(change, ChangeView::Flip),
            None => drop(self.changes.write(change)),
        }
    }
}

/// A script's caption, at the foot of the board.
fn paint_caption(ui: &Ui, area: Rect, words: &str) {
    if words.trim().is_empty() {
        return;
    }
    let (colours, painter) = (theme::colours(ui), ui.painter_at(area));
    let font = egui::FontId::proportional(20.0);
    let galley = painter.layout(words.to_owned(), font, colours.text, area.width() - 48.0);
    let place =
        egui::Align2::CENTER_BOTTOM.align_size_within_rect(galley.size(), area.shrink(20.0));
    painter.rect_filled(place.expand(9.0), 8, colours.panel);
    painter.galley(place.min, galley, colours.text);
}

#[derive(SystemParam)]
pub(super) struct BoardPanel<'w, 's> {
    board: BoardViewing<'w>,
    painter: BoardPainter<'w, 's>,
    picker: Picker<'w, 's>,
    theme: Res<'w, Theme>,
    player: Res<'w, ScriptPlayer>,
    sketches: MessageWriter<'w, Sketch>,
    holds: MessageWriter<'w, HoldPiece>,
    drawings: MessageWriter<'w, DrawOnBoard>,
    input: Local<'s, BoardInput>,
}

pub(super) fn show_board(mut context: PanelContext, mut own: BoardPanel, advice: AdvicePanel) {
    let Some(mut panel) = context.panel() else {
        return;
    };
    if let Some(evaluation) = advice.evaluation(panel.table.entity) {
        let frame = egui::Frame::new()
            .fill(theme::colours(panel.ui).panel)
            .inner_margin(BAR_MARGIN);
        let bar = theme::bare(egui::Panel::left("bar")).frame(frame);
        bar.exact_size(BAR_WIDTH).show(panel.ui, |ui| {
            bar_ui(
                ui,
                ui.max_rect(),
                evaluation.score(),
                !own.board.is_flipped(),
            );
        });
    }
    let near = Color::from_white(!own.board.is_flipped());
    let place = &panel.view.place;
    player_strip_ui(panel.ui, egui::Panel::top("far player"), place, !near);
    player_strip_ui(panel.ui, egui::Panel::bottom("near player"), place, near);
    own.ui(panel.ui, &mut panel.view);
}

impl BoardPanel<'_, '_> {
    /// Fills the room that is left.
    fn ui(&mut self, ui: &mut Ui, view: &mut GameView) {
        let area = ui.available_rect_before_wrap();
        let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        let promotion = match self.board.kiosk {
            Some(_) => self.diagram_ui(ui, area, view),
            None => self.scene_ui(ui, &response, view),
        };
        if let Some(centre) = promotion {
            promotion_ui(ui, area, centre, view);
        }
        if view.memory.is_correcting {
            let stroke = (3.0, theme::colours(ui).unsure);
            ui.painter()
                .rect_stroke(area, 0, stroke, StrokeKind::Inside);
        }
    }

    /// Returns where to show the promotion menu, if a promotion is pending.
    fn scene_ui(
        &mut self,
        ui: &Ui,
        response: &egui::Response,
        view: &mut GameView,
    ) -> Option<Pos2> {
        let (area, picker) = (response.rect, &self.picker);
        let pixels = (area.size() * ui.pixels_per_point()).round();
        self.board
            .change(ChangeView::Resize(uvec2(pixels.x as u32, pixels.y as u32)));
        self.painter.paint(&ui.painter_at(area), area);
        paint_caption(ui, area, self.player.caption());

        let surface = SceneSurface { area, picker };
        let drag = self.input.follow(ui, area, &surface, view) * ORBIT_RATE;
        if !self.board.is_flat() && response.hovered() {
            self.board
                .change(ChangeView::Zoom(ui.input(|input| input.zoom_delta())));
        }
        if !self.board.is_flat() {
            self.board
                .change(ChangeView::Orbit(Vec2::new(-drag.x, drag.y)));
        }
        let promoting = view.memory.promoting;
        let promotion = promoting.map(|(from, to)| (from, surface.centre_of(to)));
        let held = self.input.carried().or(promotion);
        self.holds
            .write(HoldPiece(held.map(|(from, at)| (from, surface.point(at)))));
        let picked = view.memory.picked;
        self.sketches.write(Sketch {
            picked,
            is_correcting: view.memory.is_correcting,
        });
        let (arrows, marks) = arrows_and_rings(self.input.shape(&surface));
        let layer = "drawing";
        self.drawings.write(DrawOnBoard {
            layer,
            arrows,
            marks,
        });
        promotion.map(|(_, centre)| centre)
    }

    fn diagram_ui(&mut self, ui: &Ui, area: Rect, view: &mut GameView) -> Option<Pos2> {
        let mut diagram = Diagram::of(view.place.position(), view.place.last_move());
        (diagram.flipped, diagram.coordinates) = (self.board.is_flipped(), true);
        let mut surface = DiagramSurface(diagram, area.shrink(10.0));
        self.input.follow(ui, area, &surface, view);
        let shapes = view.place.shapes().into_iter();
        let (arrows, marks) = arrows_and_rings(shapes.chain(self.input.shape(&surface)));
        let DiagramSurface(diagram, room) = &mut surface;
        diagram.arrows = arrows;
        diagram.marks.extend(
            marks
                .into_iter()
                .chain(view.memory.picked.map(|s| (s, Mark::Picked))),
        );
        let carried = self.input.carried();
        let piece = carried.and_then(|(from, _)| diagram.board.remove_piece_at(from));
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 0, theme::colours(ui).background);
        diagram.paint(&painter, *room, &self.theme);
        if let Some(((from, at), piece)) = carried.zip(piece) {
            let size = diagram.square_rect(*room, from).size();
            paint_piece(&painter, Rect::from_center_size(at, size), piece, 1.0);
        }
        view.memory.promoting.map(|(_, to)| surface.centre_of(to))
    }
}

fn arrows_and_rings(shapes: impl IntoIterator<Item = Shape>) -> (Vec<Arrow>, Vec<(Square, Mark)>) {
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

struct SceneSurface<'a, 'w, 's> {
    area: Rect,
    picker: &'a Picker<'w, 's>,
}

impl SceneSurface<'_, '_, '_> {
    fn point(&self, at: Pos2) -> Vec2 {
        let share = (at - self.area.min) / self.area.size();
        Vec2::new(share.x, share.y)
    }
}

impl BoardSurface for SceneSurface<'_, '_, '_> {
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

struct DiagramSurface(Diagram, Rect);

impl BoardSurface for DiagramSurface {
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
fn promotion_ui(ui: &Ui, area: Rect, square: Pos2, view: &mut GameView) {
    let (colours, side) = (theme::colours(ui), view.place.position().turn());
    let (mut roles, hangs) = (PROMOTIONS, square.y < area.center().y);
    let (pivot, rise) = if hangs {
        (Align2::CENTER_TOP, -PROMOTION_CELL / 2.0)
    } else {
        (Align2::CENTER_BOTTOM, PROMOTION_CELL / 2.0)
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
                        ui.allocate_exact_size(vec2(PROMOTION_CELL, PROMOTION_CELL), Sense::CLICK);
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
                        view.promote(role);
                    }
                }
            });
        });
}
