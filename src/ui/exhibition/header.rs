//! The line at the top of the public screen.

use bevy_egui::egui::{Align2, Color32, Rect};

use super::layout::HEADER_ROW;
use crate::ui::boards::painter::{Cut, ThemedPainter};
use crate::ui::boards::players::known;
use kibitz_ecs::settings::{Bilingual, Language};
use kibitz_game::Game;
use kibitz_shell::{Branding, font};

/// The logo, a badge, a title, and a hint for visitors.
pub(super) struct Header {
    pub badge: (&'static str, Color32),
    pub title: String,
    pub aside: Bilingual,
}

impl Header {
    /// With two rows, the badge and the hint have the lower one.
    pub fn paint(&self, canvas: &ThemedPainter, rect: Rect, branding: &Branding) {
        let (mut upper, mut lower) = (
            rect.with_max_y(rect.top() + HEADER_ROW),
            rect.with_min_y(rect.bottom() - HEADER_ROW),
        );
        let (is_one_row, taller) = (upper == lower, |row: Rect| row.expand2([0.0, 6.0].into()));
        let room = upper.with_max_x(rect.left() + rect.width() / 4.0);
        if let Some(width) = branding.paint_logo(&canvas.painter, taller(room)) {
            upper.cut_left(width, 16.0);
        }
        if is_one_row {
            lower = upper;
        }
        let (words, fill) = (canvas.languages.text(self.badge.0), self.badge.1);
        let words = if rect.width() > 1000.0 {
            words.to_string()
        } else {
            words.first
        };
        lower.min.x = canvas
            .badge(lower, Align2::LEFT_CENTER, &words, fill)
            .right()
            + 16.0;
        let room = lower.with_min_x(if is_one_row {
            lower.center().x
        } else {
            lower.left()
        });
        let aside = canvas.write_both(
            taller(room),
            Align2::RIGHT_CENTER,
            &self.aside,
            font::strong(24.0),
            canvas.warning,
        );
        if is_one_row {
            upper = lower.with_max_x(aside.left() - 16.0);
        }
        canvas.write(
            taller(upper),
            Align2::LEFT_CENTER,
            &self.title,
            font::strong(26.0),
            canvas.text,
        );
    }
}

/// A replayed game's event, with its place and year.
pub(super) fn replay_title(game: &Game, language: &Language) -> Option<String> {
    let year = known(game, "Date").and_then(|date| date.get(..4));
    let year = year
        .filter(|year| year.parse::<u16>().is_ok())
        .map(String::from);
    let [event, site] =
        ["Event", "Site"].map(|tag| known(game, tag).map(|it| language.translate(it)));
    // A year alone is no title.
    event.as_ref().or(site.as_ref())?;
    let place = Vec::from_iter(site.into_iter().chain(year)).join(" ");
    let parts = event
        .into_iter()
        .chain([place])
        .filter(|part| !part.is_empty());
    Some(Vec::from_iter(parts).join(" · "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replay_with_only_a_date_has_no_title_of_its_own() {
        let (mut game, german) = (Game::default(), Language::new("de", None).unwrap());
        game.set_tag("Date", "2026.05.01");
        assert_eq!(replay_title(&game, &german), None);
        game.set_tag("Site", "Vienna");
        assert_eq!(replay_title(&game, &german).unwrap(), "Wien 2026");
    }
}
