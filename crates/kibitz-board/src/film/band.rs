//! The band under a replay, with a caption or the players' names and clocks, and the move.

use bevy::math::UVec2;
use resvg::tiny_skia::{Pixmap, Rect};
use shakmaty::{Color, Position};

use crate::lettering::{Lettering, ink, paint, sheet};
use kibitz_ecs::settings::PanelColours;
use kibitz_ecs::table::exhibit::glyph_sign;
use kibitz_engine::Score;
use kibitz_game::typeset::Typeface;
use kibitz_game::{Game, sheet as scoresheet};
use kibitz_language::{Language, say};

/// The height of the words, as a share of the band's.
const TYPE_SIZE: f32 = 0.38;
/// Words shrink to this share of their size before they take a second line.
const SMALLER: f32 = 0.8;

/// `caption` stands in for the names unless it is empty.
pub(super) fn band(
    size: UVec2,
    game: &Game,
    ply: usize,
    caption: &str,
    (colours, language): (&PanelColours, &Language),
) -> Pixmap {
    let mut band = sheet(size.x, size.y);
    let (width, height) = size.as_vec2().into();
    band.fill(ink(colours.panel));
    if let Some(rule) = Rect::from_xywh(0.0, 0.0, width, (height / 36.0).ceil()) {
        band.fill_rect(rule, &paint(colours.accent), Default::default(), None);
    }
    let (em, middle) = (TYPE_SIZE * height.min(width / 9.0), height * 0.52);
    let strong = Lettering::new(Typeface::SansBold, em * 0.92);
    let last_move = language.notation(&last_move(game, ply).unwrap_or_default());
    let end = width - em - strong.width(&last_move);
    strong.write(&mut band, &last_move, (end, middle), colours.text);

    let words = if caption.trim().is_empty() {
        &names(&game.until(ply), language)
    } else {
        caption
    };
    let own_lines = words
        .split_once('\n')
        .map(|it| [it.0, it.1].map(|line| line.replace('\n', " ")));
    let words = Vec::from_iter(words.split_whitespace());
    let serif = |size| Lettering::new(Typeface::Serif, size);
    let widest = |lines: &[String]| {
        lines
            .iter()
            .map(|line| serif(em).width(line))
            .fold(1.0, f32::max)
    };
    let (room, mut lines) = (end - 2.0 * em, vec![words.join(" ")]);
    if let Some(own_lines) = own_lines {
        lines = own_lines.into();
    } else if widest(&lines) * SMALLER > room {
        let breaks = (1..words.len()).map(|at| vec![words[..at].join(" "), words[at..].join(" ")]);
        lines = breaks
            .min_by(|a, b| widest(a).total_cmp(&widest(b)))
            .unwrap_or(lines);
    }
    let size = em * (room / widest(&lines)).clamp(0.0, if lines.len() > 1 { SMALLER } else { 1.0 });
    for (index, line) in lines.iter().enumerate() {
        let y = middle + (index as f32 - (lines.len() - 1) as f32 / 2.0) * 1.25 * size;
        serif(size).write(&mut band, line, (em, y), colours.text);
    }
    band
}

/// Each with what its clock showed last, if the game has clocks.
fn names(game: &Game, language: &Language) -> String {
    let rows = scoresheet::rows(game);
    let players = Color::ALL.map(|side| {
        let tag = side.fold_wb("White", "Black");
        let name = game
            .tag(tag)
            .filter(|name| !matches!(name.trim(), "" | "?"));
        let mut times = rows.iter().map(|row| &row.cells[side].left);
        let time = times.rfind(|time| !time.is_empty());
        let time = time.map(|time| format!(" ({time})")).unwrap_or_default();
        let unnamed = say!(language, "side", side = side.to_string());
        format!("{}{time}", name.unwrap_or(&unnamed))
    });
    players.join(" – ")
}

/// Like `12… Rd8?  +2.31`. The last has the result in place of a score.
fn last_move(game: &Game, ply: usize) -> Option<String> {
    let (positions, sans, index) = (game.positions(), game.sans(), ply.checked_sub(1)?);
    let (before, san) = (positions.get(index)?, sans.get(index)?);
    let ending = game.ending.filter(|_| ply == sans.len());
    let played = game.plies.get(index)?;
    let score = || Score::of_ply(played).map(|score| format!("  {score}"));
    let result = ending
        .map(|it| format!("  {}", it.result))
        .or_else(score)
        .unwrap_or_default();
    let marks = String::from_iter(played.glyphs.iter().map(|&number| glyph_sign(number)));
    let (number, dots) = (before.fullmoves(), before.turn().fold_wb(".", "…"));
    Some(format!("{number}{dots} {san}{marks}{result}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_band_has_the_marks_scores_and_clocks_of_the_shown_move() {
        let game = kibitz_testing::pgn::clean(
            "[White \"Ada\"]\n\n1. e4 {[%clk 0:04:58]} f6? {[%eval 1.2] [%clk 0:04:50]} 2. d4 {[%eval 1.3]} 1-0",
        );
        assert_eq!(
            names(&game.until(1), &Language::default()),
            "Ada (4:58) – Black"
        );
        assert_eq!(
            names(&game, &Language::default()),
            "Ada (4:58) – Black (4:50)"
        );
        assert_eq!(last_move(&game, 2).unwrap(), "1… f6?  +1.20");
        assert_eq!(last_move(&game, 3).unwrap(), "2. d4  1-0");
    }
}
