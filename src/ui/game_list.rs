//! The games of a file that was opened.

use bevy_egui::egui::{self, Align2, FontId, RichText, Sense, Ui, vec2};

use super::game_view::GameView;
use super::opened::Opened;
use super::{labels, theme};
use kibitz_ecs::table::ReplayCursor;
use kibitz_game::{Game, sheet};

const ROW_HEIGHT: f32 = 40.0;
/// The list's largest share of the panel's height.
const HEIGHT_SHARE: f32 = 0.4;
/// A list of more games than this can be searched.
const MAX_WITHOUT_SEARCH: usize = 6;

#[derive(Default)]
pub(super) struct GameList {
    search: String,
    /// The numbers of the games that a search finds, with that search.
    found: Option<(String, Vec<usize>)>,
    /// The game that has been scrolled to.
    followed: usize,
}

impl GameList {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut GameView, opened: &Opened) {
        let count = view.state.number();
        let sides = egui::Sides::new().height(18.0).shrink_left().truncate();
        let (name, total) = (theme::caption(&opened.name), labels::count(count, "game"));
        sides.show(
            ui,
            |ui| ui.label(name),
            |ui| ui.label(RichText::new(total).small().weak()),
        );
        if count > MAX_WITHOUT_SEARCH {
            theme::field_ui(ui, &mut self.search, "Player, event or year", f32::INFINITY);
        }
        self.found
            .take_if(|found| found.0 != self.search || opened.is_tracking);
        let (_, found) = self.found.get_or_insert_with(|| {
            let numbered = view.state.numbered_games();
            let fitting = numbered.filter(|(number, _, game)| {
                view.state.first_part(*number) == *number && game.mentions(&self.search)
            });
            (
                self.search.clone(),
                fitting.map(|(number, ..)| number).collect(),
            )
        });
        if found.is_empty() {
            ui.weak("No game fits this search.");
        }
        let height = ui.max_rect().height() * HEIGHT_SHARE;
        let mut scroll = egui::ScrollArea::vertical()
            .id_salt("games")
            .max_height(height);
        let shown = view.state.first_part(view.place.number);
        if std::mem::replace(&mut self.followed, shown) != shown
            && let Ok(row) = found.binary_search(&shown)
        {
            let centred = (row as f32 + 0.5) * ROW_HEIGHT - height / 2.0;
            scroll = scroll.vertical_scroll_offset(centred.max(0.0));
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            scroll.show_rows(ui, ROW_HEIGHT, found.len(), |ui, rows| {
                for &number in &found[rows] {
                    let game = &view.state.whole(number);
                    if row_ui(ui, opened.skipped + number, game, number == shown) {
                        view.go_to(ReplayCursor::at(number, 0));
                        self.followed = number;
                    }
                }
            });
        });
        ui.separator();
    }
}

/// Returns whether it was clicked.
fn row_ui(ui: &mut Ui, number: usize, game: &Game, is_shown: bool) -> bool {
    let colours = theme::colours(ui);
    let (row, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let (text, faint) = if is_shown {
        (colours.on_accent, colours.on_accent)
    } else {
        (colours.text, colours.faint)
    };
    if is_shown || response.hovered() {
        let fill = if is_shown {
            colours.accent
        } else {
            colours.raised
        };
        ui.painter().rect_filled(row, 6, fill);
    }
    let inner = row.shrink2(vec2(8.0, 4.0));
    let result = game.ending.map(|ending| ending.result.to_string());
    let (at, font) = (inner.right_top(), FontId::proportional(13.0));
    let result = ui.painter().text(
        at,
        Align2::RIGHT_TOP,
        result.unwrap_or_default(),
        font,
        faint,
    );
    let players = format!("{number}. {}", labels::players(game));
    let details = ["Event", "Date"].map(|tag| sheet::field(game, tag));
    let moves = labels::length(game);
    let details = details
        .into_iter()
        .chain([moves])
        .filter(|part| !part.is_empty());
    for (words, size, colour, down, right) in [
        (players, 14.0, text, 0.0, result.left() - 6.0),
        (
            Vec::from_iter(details).join(" · "),
            11.5,
            faint,
            18.0,
            inner.right(),
        ),
    ] {
        let mut job =
            egui::text::LayoutJob::simple_singleline(words, FontId::proportional(size), colour);
        job.wrap = egui::text::TextWrapping::truncate_at_width(right - inner.left());
        let line = ui.painter().layout_job(job);
        ui.painter()
            .galley(inner.min + vec2(0.0, down), line, colour);
    }
    response.clicked()
}
