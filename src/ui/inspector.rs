//! The inspector: the warped board, and the pictures and masks that the last move was read from.

use std::sync::Arc;

use bevy::prelude::Local;
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};
use shakmaty::{Bitboard, Color, Square};

use super::panel::PanelContext;
use super::setup::{CameraTable, NO_CAMERA};
use super::theme;
use super::thumbnail::{PictureTexture, no_picture_ui};
use kibitz_capture::Picture;
use kibitz_tracker::tracking::{Inspection, Still};
use kibitz_tracker::vision::{Grid, Masks, warp};

/// The side of the warped board in pixels.
const WARPED: usize = 320;
/// The share of a kept picture's side that its margin takes on each edge: half a square of nine.
const MARGIN: f32 = 0.5 / 9.0;
const LEFT: Color32 = theme::on_picture::RED;
const ENTERED: Color32 = theme::on_picture::GREEN;
const BOX: Color32 = theme::on_picture::AMBER;
const HELD: Color32 = Color32::from_rgb(70, 150, 255);

#[derive(Default)]
pub(super) struct Inspector {
    /// The warped board, and the picture and grid that it was made from.
    warped: Option<(Arc<Picture>, Grid, Arc<Picture>)>,
    board: PictureTexture,
    stills: [StillView; 2],
}

#[derive(Default)]
struct StillView {
    picture: PictureTexture,
    /// White's and Black's masks as pictures.
    masks: Option<(Masks, [Arc<Picture>; 2])>,
    mask_views: [PictureTexture; 2],
}

pub(super) fn show_inspector(mut context: PanelContext, mut inspector: Local<Inspector>) {
    let Some(panel) = context.panel() else { return };
    theme::page_ui(panel.ui, |ui| match panel.queries.camera(&panel.live) {
        Some(table) => inspector.ui(ui, &table),
        None => drop(ui.weak(NO_CAMERA)),
    });
}

impl Inspector {
    fn ui(&mut self, ui: &mut Ui, table: &CameraTable) {
        let (room, gap) = (ui.available_size(), ui.spacing().item_spacing.x);
        let side = ((room.y - 3.0 * 30.0) / 3.0).min(room.x * 0.28).floor();
        let rest = room.x - 2.0 * (side + gap) - 8.0;
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(rest);
                self.board_ui(ui, table, rest.min(room.y * 0.55));
                egui::ScrollArea::vertical().show(ui, |ui| match table.inspection {
                    Some(inspection) => findings_ui(ui, inspection),
                    None => drop(ui.weak("No game is being followed yet.")),
                });
            });
            ui.add_space(8.0);
            let Some(inspection) = table.inspection else {
                return;
            };
            let stills = [
                ("Before", inspection.before.as_ref()),
                ("After", Some(&inspection.after)),
            ];
            for (view, (title, still)) in self.stills.iter_mut().zip(stills) {
                let title = if inspection.before.is_some() {
                    title
                } else {
                    "At rest"
                };
                if let Some(still) = still {
                    // Until there is a move to explain, the masks are those of the latest picture.
                    let latest = table.masks.filter(|_| inspection.before.is_none());
                    let masks = latest.unwrap_or(&still.masks);
                    ui.vertical(|ui| view.ui(ui, title, (still, masks), inspection, side));
                }
            }
        });
    }

    fn board_ui(&mut self, ui: &mut Ui, table: &CameraTable, side: f32) {
        ui.label(theme::caption("The board from above"));
        let Some((picture, grid)) = table.picture.zip(table.grid) else {
            no_picture_ui(ui, Vec2::splat(side), "No board");
            return;
        };
        self.warped
            .take_if(|made| !Arc::ptr_eq(&made.0, picture) || made.1 != grid);
        let make = || {
            (
                picture.clone(),
                grid,
                Arc::new(warp(picture, &grid, WARPED, 0.0)),
            )
        };
        let (.., warped) = self.warped.get_or_insert_with(make);
        let board = self.board.ui(ui, warped, Vec2::splat(side));
        for square in Square::ALL {
            let (cell, painter) = (cell(board, square), ui.painter());
            let name =
                painter.layout_no_wrap(square.to_string(), FontId::monospace(9.5), Color32::WHITE);
            let place = Align2::LEFT_BOTTOM.anchor_size(cell.left_bottom(), name.size());
            painter.rect_filled(place, 0, Color32::from_black_alpha(150));
            painter.galley(place.min, name, Color32::WHITE);
        }
    }
}

impl StillView {
    fn ui(
        &mut self,
        ui: &mut Ui,
        title: &str,
        (still, masks): (&Still, &Masks),
        inspection: &Inspection,
        side: f32,
    ) {
        let size = Vec2::splat(side);
        ui.set_width(side);
        ui.label(theme::caption(title));
        match &still.picture {
            Some(picture) => {
                let board = self.picture.ui(ui, picture, size).shrink(side * MARGIN);
                paint_traffic(ui, board, inspection, Color::Black);
                paint_traffic(ui, board, inspection, Color::White);
            }
            None => drop(no_picture_ui(ui, size, "Not kept")),
        }
        self.masks.take_if(|made| made.0 != *masks);
        let (_, pictures) = self.masks.get_or_insert_with(|| {
            let Masks { width, height, .. } = *masks;
            let grey =
                |mask: &[u8]| Picture::from_fn(width, height, |x, y| [mask[y * width + x]; 3]);
            let pictures = [grey(&masks.white), grey(&masks.black)];
            (masks.clone(), pictures.map(Arc::new))
        });
        for (index, side) in [Color::White, Color::Black].into_iter().enumerate() {
            ui.label(theme::caption(side.fold_wb("White mask", "Black mask")));
            let board = self.mask_views[index].ui(ui, &pictures[index], size);
            if let Some(blobs) = still.blobs.as_ref().map(|blobs| &blobs[side]) {
                let painter = ui.painter_at(board);
                for corners in &blobs.boxes {
                    let points = corners.map(|p| place(board, p.file as f32, p.rank as f32));
                    painter.add(Shape::closed_line(points.into(), Stroke::new(1.0, BOX)));
                }
                for square in blobs.squares {
                    painter.circle_filled(cell(board, square).center(), 3.0, HELD);
                }
            }
            paint_traffic(ui, board, inspection, side);
        }
    }
}

fn findings_ui(ui: &mut Ui, inspection: &Inspection) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().interact_size.y = 16.0;
    ui.add_space(4.0);
    let blobs = inspection.after.blobs.as_ref();
    for side in [Color::White, Color::Black] {
        ui.label(theme::caption(side.fold_wb("White", "Black")));
        let traffic = inspection.traffic[side];
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(LEFT, format!("left {}", names(traffic.left)));
            ui.colored_label(ENTERED, format!("entered {}", names(traffic.entered)));
        });
        if let Some(blobs) = blobs.map(|blobs| &blobs[side]) {
            ui.colored_label(BOX, format!("{} in its mask", count(blobs.boxes.len())));
            let squares = format!("stands on {}", names(blobs.squares));
            ui.label(egui::RichText::new(squares).small().color(HELD));
        }
        ui.add_space(4.0);
    }
    ui.weak(match (inspection.named, blobs, inspection.ranges) {
        (.., Some(Err(_))) => "The set is not in two strong colours; the masks are learnt.".into(),
        _ if inspection.before.is_none() => "No move has been read yet.".into(),
        (Some(named), ..) => format!("The difference names {named}."),
        (None, Some(_), _) => "The difference is no legal move, so the scores decided.".into(),
        (None, None, _) => "The squares are those of the move read on these learnt masks.".into(),
    });
}

fn count(boxes: usize) -> String {
    format!("{boxes} box{}", if boxes == 1 { "" } else { "es" })
}

fn names(squares: Bitboard) -> String {
    let names: Vec<String> = squares.into_iter().map(|s| s.to_string()).collect();
    if names.is_empty() {
        "none".to_owned()
    } else {
        names.join(" ")
    }
}

fn paint_traffic(ui: &Ui, board: Rect, inspection: &Inspection, side: Color) {
    let traffic = inspection.traffic[side];
    for (squares, colour) in [(traffic.left, LEFT), (traffic.entered, ENTERED)] {
        for square in squares {
            let (cell, inside) = (cell(board, square), egui::StrokeKind::Inside);
            ui.painter().rect_stroke(cell, 2, (2.0, colour), inside);
        }
    }
}

/// Where a place on the board, in squares from a1's corner, lies on the screen.
fn place(board: Rect, file: f32, rank: f32) -> Pos2 {
    board.left_bottom() + vec2(file, -rank) * board.size() / 8.0
}

fn cell(board: Rect, square: Square) -> Rect {
    let (file, rank) = (u8::from(square.file()), u8::from(square.rank()));
    Rect::from_min_size(
        place(board, file.into(), (rank + 1).into()),
        board.size() / 8.0,
    )
}
