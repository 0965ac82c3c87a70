//! The band under a replay, with a caption or the players' names, and the move.

use bevy::math::UVec2;
use resvg::tiny_skia::{Pixmap, Rect};
use shakmaty::Position;

use crate::lettering::{Lettering, ink, paint, sheet};
use kibitz_ecs::settings::PanelColours;
use kibitz_game::Game;
use kibitz_game::typeset::Typeface;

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
    colours: &PanelColours,
) -> Pixmap {
    let mut band = sheet(size.x, size.y);
    let (width, height) = size.as_vec2().into();
    band.fill(ink(colours.panel));
    if let Some(rule) = Rect::from_xywh(0.0, 0.0, width, (height / 36.0).ceil()) {
        band.fill_rect(rule, &paint(colours.accent), Default::default(), None);
    }
    let (em, middle) = (TYPE_SIZE * height.min(width / 9.0), height * 0.52);
    let strong = Lettering::new(Typeface::SansBold, em * 0.92);
    let last_move = last_move(game, ply).unwrap_or_default();
    let end = width - em - strong.width(&last_move);
    strong.write(&mut band, &last_move, (end, middle), colours.text);

    let words = if caption.trim().is_empty() {
        &names(game)
    } else {
        caption
    };
    let words = Vec::from_iter(words.split_whitespace());
    let serif = |size| Lettering::new(Typeface::Serif, size);
    let widest = |lines: &[String]| {
        lines
            .iter()
            .map(|line| serif(em).width(line))
            .fold(1.0, f32::max)
    };
    let (room, mut lines) = (end - 2.0 * em, vec![words.join(" ")]);
    if widest(&lines) * SMALLER > room {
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

fn names(game: &Game) -> String {
    let name = |side| {
        game.tag(side)
            .filter(|name| !matches!(name.trim(), "" | "?"))
            .unwrap_or(side)
    };
    format!("{} – {}", name("White"), name("Black"))
}

/// Like `17. Rd8#`, and with the result after the last.
fn last_move(game: &Game, ply: usize) -> Option<String> {
    let (positions, sans, index) = (game.positions(), game.sans(), ply.checked_sub(1)?);
    let (before, san) = (positions.get(index)?, sans.get(index)?);
    let ending = game.ending.filter(|_| ply == sans.len());
    let result = ending.map_or_else(String::new, |ending| format!("  {}", ending.result));
    let (number, dots) = (before.fullmoves(), before.turn().fold_wb(".", "…"));
    Some(format!("{number}{dots} {san}{result}"))
}
