//! The scoresheet as it would be printed, kept up with the game.

use bevy::prelude::{Local, MessageWriter};
use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, RichText, Stroke, Ui, pos2, vec2};
use shakmaty::Color;

use super::exports::Exports;
use super::panel::{Panel, PanelContext};
use super::theme;
use kibitz_ecs::table::{AppAction, RunAppAction};
use kibitz_game::Game;
use kibitz_game::sheet::{self, Row};
use kibitz_language::Language;

const PAPER: Color32 = Color32::from_rgb(250, 248, 242);
const INK: Color32 = Color32::from_rgb(20, 22, 30);
const PENCIL: Color32 = Color32::from_rgb(96, 98, 108);
const RULE: Color32 = Color32::from_rgb(196, 196, 200);
const LAST_MOVE: Color32 = Color32::from_rgb(255, 232, 150);
/// The moves in one column, which fit a window 720 points high with a note below them.
const ROWS: usize = 24;
const ROW_HEIGHT: f32 = 18.0;
const NUMBER_WIDTH: f32 = 28.0;
/// A narrower column has no room for times beside the moves.
const MIN_COLUMN: f32 = 270.0;

pub(super) fn show_scoresheet(
    mut context: PanelContext,
    mut app_actions: MessageWriter<RunAppAction>,
    mut exports: Local<Exports>,
) {
    let Some(Panel {
        ui,
        view,
        queries,
        live,
        ..
    }) = context.panel()
    else {
        return;
    };
    let (game, position) = (&view.state.whole(view.place.number), view.place.position());
    theme::page_ui(ui, |ui| {
        theme::bare(egui::Panel::bottom("exports")).show(ui, |ui| {
            ui.add_space(8.0);
            if exports.ui(
                ui,
                (game, position),
                (&queries.settings, &queries.languages.first),
                &queries.waker,
            ) {
                app_actions.write(RunAppAction(
                    live.entity,
                    AppAction::Lichess(game.clone().into()),
                ));
            }
        });
        scoresheet_ui(ui, game);
    });
}

fn scoresheet_ui(ui: &mut Ui, game: &Game) {
    let paper = egui::Frame::new()
        .fill(PAPER)
        .corner_radius(4)
        .inner_margin(12);
    paper.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 18.0;
        heading_ui(ui, game);
        ui.add_space(4.0);
        let scroll = egui::ScrollArea::vertical().auto_shrink(false);
        scroll.show(ui, |ui| {
            moves_ui(ui, game);
            let english = &Language::default();
            for note in [sheet::remarks(game, english), sheet::doubts(game, english)].concat() {
                ui.label(RichText::new(note).small().color(PENCIL));
            }
        });
    });
}

fn heading_ui(ui: &mut Ui, game: &Game) {
    let field = |name: &str| sheet::field(game, name);
    let player = |side: &str| match field(&format!("{side}Elo")).as_str() {
        "" => field(side),
        rating => format!("{} ({rating})", field(side)),
    };
    let result = sheet::result(game, &Language::default()).map(|(_, words)| words);
    for row in [
        [("Event", field("Event")), ("Date", field("Date"))],
        [("White", player("White")), ("Black", player("Black"))],
        [
            ("Time", field("TimeControl")),
            ("Result", result.unwrap_or_default()),
        ],
    ] {
        ui.columns_const(|columns: &mut [Ui; 2]| {
            for (ui, (name, value)) in columns.iter_mut().zip(row) {
                let line = ui.horizontal(|ui| {
                    ui.label(RichText::new(name).small().color(PENCIL));
                    ui.add(egui::Label::new(RichText::new(value).color(INK)).truncate());
                });
                let (across, under) = (ui.max_rect().x_range(), line.response.rect.bottom());
                ui.painter().hline(across, under, (1.0, RULE));
            }
        });
    }
}

fn moves_ui(ui: &mut Ui, game: &Game) {
    let rows = sheet::rows(game);
    let columns = ((ui.available_width() / MIN_COLUMN) as usize).clamp(1, 2);
    let (gap, per_page) = (10.0, ROWS * columns);
    let width = (ui.available_width() + gap) / columns as f32 - gap;
    let first_number = rows.first().map_or(1, |row| row.number as usize);
    let last_side = !shakmaty::Position::turn(&game.position());
    for page in 0..rows.len().div_ceil(per_page).max(1) {
        let size = vec2(ui.available_width(), ROWS as f32 * ROW_HEIGHT + 6.0);
        let (id, area) = ui.allocate_space(size);
        for slot in 0..per_page {
            let index = page * per_page + slot;
            let offset = vec2(
                (slot / ROWS) as f32 * (width + gap),
                (slot % ROWS) as f32 * ROW_HEIGHT,
            );
            let place = Rect::from_min_size(area.min + offset, vec2(width, ROW_HEIGHT));
            let last = (index + 1 == rows.len()).then_some(last_side);
            paint_row(ui, place, first_number + index, rows.get(index), last);
            // The sheet follows a new move, and otherwise stays where it was scrolled to.
            if last.is_some() && ui.data(|data| data.get_temp(id)) != Some(game.plies.len()) {
                ui.data_mut(|data| data.insert_temp(id, game.plies.len()));
                ui.scroll_to_rect(place, None);
            }
        }
    }
}

fn paint_row(ui: &Ui, place: Rect, number: usize, row: Option<&Row>, last: Option<Color>) {
    let (painter, middle) = (ui.painter(), place.center().y);
    let write = |x, align, text: &str, size, colour| {
        painter.text(
            pos2(x, middle),
            align,
            text,
            FontId::proportional(size),
            colour,
        );
    };
    let left = place.left() + NUMBER_WIDTH;
    write(
        left - 6.0,
        Align2::RIGHT_CENTER,
        &number.to_string(),
        11.5,
        PENCIL,
    );
    let size = vec2((place.width() - NUMBER_WIDTH) / 2.0, place.height());
    for (side, offset) in [(Color::White, 0.0), (Color::Black, size.x)] {
        let area = Rect::from_min_size(pos2(left + offset, place.top()), size);
        let fill = if last == Some(side) { LAST_MOVE } else { PAPER };
        painter.rect(
            area,
            0,
            fill,
            Stroke::new(1.0, RULE),
            egui::StrokeKind::Middle,
        );
        if let Some(cell) = row.map(|row| &row.cells[side]) {
            let time = if cell.left.is_empty() {
                &cell.spent
            } else {
                &cell.left
            };
            write(
                area.left() + 6.0,
                Align2::LEFT_CENTER,
                &cell.name,
                14.5,
                INK,
            );
            write(area.right() - 5.0, Align2::RIGHT_CENTER, time, 11.0, PENCIL);
        }
    }
}
