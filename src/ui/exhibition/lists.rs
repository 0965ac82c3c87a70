//! The standings and the pairings on the public screen.

use bevy_egui::egui::{Align2, Rect, vec2};

use crate::ui::boards::painter::{Cut, ThemedPainter};
use kibitz_ecs::settings::{Bilingual, Languages};
use kibitz_hall::broadcast::EventSummary;
use kibitz_hall::hall::points_text;
use kibitz_language::say;
use kibitz_shell::font;

/// A row's height at most and at least, in points. Rows that do not fit go on further pages.
const ROW_HEIGHTS: (f32, f32) = (64.0, 40.0);
/// The width of a column of numbers, in rows' heights.
const NUMBER_WIDTH: f32 = 2.4;

/// A table for the public. Its first column holds numbers, and the next `names` hold names.
pub(super) struct PublicList {
    /// The name of a message, as each heading is.
    pub badge: &'static str,
    pub title: Bilingual,
    headings: &'static [&'static str],
    names: usize,
    rows: Vec<Vec<String>>,
}

impl PublicList {
    /// The pairings of a round that has not begun, and the standings once there are results.
    pub fn all(event: &EventSummary, languages: &Languages) -> Vec<Self> {
        let (standings, mut lists) = (&event.standings, Vec::new());
        if let Some(round) = event.round().filter(|_| !event.has_begun) {
            let pairs = event
                .pairings
                .iter()
                .map(|it| vec![it.board.to_string(), it.white.clone(), it.black.clone()]);
            let byes = event.byes.iter().filter(|bye| bye.round == round);
            let byes = byes.map(|bye| {
                vec![
                    String::new(),
                    bye.name.clone(),
                    languages.text("list-bye").to_string(),
                ]
            });
            lists.push(Self {
                badge: "list-pairings",
                title: languages.each(|it| say!(it, "round", round = round.to_string())),
                headings: &["list-board", "list-white", "list-black"],
                names: 2,
                rows: pairs.chain(byes).collect(),
            });
        }
        if !standings.has_results() {
            return lists;
        }
        let players = standings.players.iter().map(|it| {
            let scores = [it.points, it.buchholz, it.sonneborn_berger].map(points_text);
            [it.rank.to_string(), it.name.clone()]
                .into_iter()
                .chain(scores)
                .collect()
        });
        lists.push(Self {
            badge: "list-standings",
            title: Bilingual::default(),
            headings: &[
                "list-rank",
                "list-name",
                "list-points",
                "list-buchholz",
                "list-sonneborn-berger",
            ],
            names: 1,
            rows: players.collect(),
        });
        let teams = standings.teams.iter().map(|it| {
            let mut row = vec![it.rank.to_string(), it.name.clone()];
            row.extend(it.match_points.map(|points| points.to_string()));
            row.push(points_text(it.board_points));
            row
        });
        lists.extend(standings.teams.first().map(|first| Self {
            badge: "list-teams",
            title: Bilingual::default(),
            headings: match first.match_points {
                Some(_) => &["list-rank", "list-team", "list-matches", "list-boards"],
                None => &["list-rank", "list-team", "list-points"],
            },
            names: 1,
            rows: teams.collect(),
        }));
        lists
    }

    fn rows_per_page(room: Rect) -> usize {
        ((room.height() / ROW_HEIGHTS.1) as usize).max(3) - 2
    }

    pub fn pages(&self, room: Rect) -> usize {
        self.rows.len().div_ceil(Self::rows_per_page(room))
    }

    pub fn paint(&self, canvas: &ThemedPainter, room: Rect, page: usize) {
        let per_page = self.rows.len().div_ceil(self.pages(room).max(1));
        let height = (room.height() / (per_page + 2) as f32)
            .min(ROW_HEIGHTS.0)
            .floor();
        let size = vec2(
            room.width().min(24.0 * height),
            (per_page as f32 + 1.5) * height,
        );
        let panel = Align2::CENTER_TOP.align_size_within_rect(size, room);
        canvas.painter.rect_filled(panel, 14.0, canvas.panel);
        let mut rest = panel.shrink(height / 4.0);
        let headings = Vec::from_iter(
            self.headings
                .iter()
                .map(|id| canvas.languages.text(id).lines()),
        );
        let rows = self.rows.iter().skip(page * per_page).take(per_page);
        for (index, cells) in [&headings].into_iter().chain(rows).enumerate() {
            let mut row = rest.cut_top(height, 0.0);
            if index % 2 == 1 {
                canvas.painter.rect_filled(row, 8.0, canvas.raised);
            }
            let number_width = (NUMBER_WIDTH * height).min(row.width() / 7.0);
            let numbers = (cells.len() - self.names) as f32 * number_width;
            let name_width = (row.width() - numbers) / self.names as f32;
            for (column, cell) in cells.iter().enumerate() {
                let (width, at) = if (1..=self.names).contains(&column) {
                    (name_width, Align2::LEFT_CENTER)
                } else {
                    (number_width, Align2::CENTER_CENTER)
                };
                let (font, colour) = match (index, column) {
                    (0, _) => (font::text((0.36 * height).round()), canvas.faint),
                    (_, 1 | 2) => (font::strong((0.55 * height).round()), canvas.text),
                    _ => (font::text((0.5 * height).round()), canvas.text),
                };
                let words = if index == 0 {
                    Bilingual::from_lines(cell)
                } else {
                    cell.clone().into()
                };
                canvas.write_both(row.cut_left(width, 0.0), at, &words, font, colour);
            }
        }
    }
}
