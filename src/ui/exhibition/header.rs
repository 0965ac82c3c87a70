//! The line at the top of the public screen.

use bevy_egui::egui::{Align2, Color32, Rect};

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
    pub fn paint(&self, canvas: &ThemedPainter, mut rect: Rect, branding: &Branding) {
        let room = rect
            .with_max_x(rect.left() + rect.width() / 4.0)
            .expand2([0.0, 4.0].into());
        if let Some(width) = branding.paint_logo(&canvas.painter, room) {
            rect.cut_left(width, 16.0);
        }
        let (id, fill) = self.badge;
        // An upright screen has no room for the badge in two languages.
        let words = canvas.languages.text(id);
        let words = if rect.width() > 900.0 {
            words.to_string()
        } else {
            words.first
        };
        rect.min.x = canvas
            .badge(rect, Align2::LEFT_CENTER, &words, fill)
            .right()
            + 16.0;
        let room = rect
            .with_min_x(rect.left() + rect.width() * 0.5)
            .expand2([0.0, 6.0].into());
        let aside = canvas.write_both(
            room,
            Align2::RIGHT_CENTER,
            &self.aside,
            font::strong(24.0),
            canvas.warning,
        );
        let room = rect
            .with_max_x(aside.left() - 16.0)
            .expand2([0.0, 6.0].into());
        canvas.write(
            room,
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
