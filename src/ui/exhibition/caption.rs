//! The words above and below the board.

use bevy_egui::egui::{Align2, Color32, Rect, vec2};
use shakmaty::Position;

use crate::ui::boards::painter::{Cut, ThemedPainter};
use crate::ui::boards::players::{known, points};
use crate::ui::labels;
use kibitz_ecs::table::exhibit::{Act, Highlight, plain_words};
use kibitz_engine::{Opening, Verdict};
use kibitz_game::{Game, prose};
use kibitz_shell::font;
use kibitz_tracker::tracking::Status;

const MISSING: &str = "Moves are missing";

/// The line at the top: a badge, a title, and a hint for visitors.
pub(super) struct CaptionHeader {
    pub badge: (&'static str, Color32),
    pub title: String,
    pub aside: String,
}

impl CaptionHeader {
    pub fn paint(&self, canvas: &ThemedPainter, mut rect: Rect) {
        let (words, fill) = self.badge;
        rect.min.x = canvas.badge(rect, Align2::LEFT_CENTER, words, fill).right() + 16.0;
        let room = rect.with_min_x(rect.left() + rect.width() * 0.45);
        let aside = canvas.write(
            room,
            Align2::RIGHT_CENTER,
            &self.aside,
            font::strong(24.0),
            canvas.warning,
        );
        let room = rect.with_max_x(aside.left() - 16.0);
        canvas.write(
            room,
            Align2::LEFT_CENTER,
            &self.title,
            font::strong(26.0),
            canvas.text,
        );
    }
}

/// A game's event, with its place and year if it is a replay.
pub(super) fn event_title(game: &Game, is_replay: bool) -> Option<String> {
    let year = known(game, "Date").and_then(|date| date.get(..4));
    let year = year.filter(|year| year.parse::<u16>().is_ok());
    let place: Vec<&str> = known(game, "Site").into_iter().chain(year).collect();
    let place = (is_replay && !place.is_empty()).then(|| place.join(" "));
    let parts: Vec<&str> = known(game, "Event")
        .into_iter()
        .chain(place.as_deref())
        .collect();
    // A year alone is no title.
    known(game, "Event")
        .or(known(game, "Site"))
        .map(|_| parts.join(" · "))
        .filter(|it| !it.is_empty())
}

/// The band below the board: a small line over a large one.
#[derive(Debug, PartialEq)]
pub(super) struct Caption {
    small: String,
    large: String,
    /// The result, which makes the band stand out.
    score: Option<String>,
}

impl Caption {
    pub fn out_of_order() -> Self {
        Self {
            small: "Out of order".to_owned(),
            large: "The camera gives no picture".to_owned(),
            score: None,
        }
    }

    /// `game` is cut off at the shown position. `assessment` is given only while the bar is shown.
    pub fn of(
        act: &Act,
        game: &Game,
        status: &Status,
        shows_scores: bool,
        assessment: Option<Verdict>,
    ) -> Self {
        let opening = Opening::of(&game.positions()).filter(|_| !game.forbids_advice());
        // A whole name is too long to be read from afar.
        let opening = opening.and_then(|it| it.name.split(':').next().map(str::to_owned));
        let comments = game
            .plies
            .last()
            .map_or(&game.comments, |ply| &ply.comments);
        let to_move = game
            .position()
            .turn()
            .fold_wb(Status::WhiteToMove, Status::BlackToMove);
        let (small, large) = match (act, game.ending) {
            (
                Act::Highlight {
                    game,
                    all,
                    index,
                    is_played,
                },
                _,
            ) => {
                let verdict = verdict(game, &all[*index], *is_played, shows_scores);
                let small = format!("Turning point {} of {}", index + 1, all.len());
                return Self {
                    small,
                    large: verdict,
                    score: None,
                };
            }
            (_, Some(ending)) if game.lost.is_some() => (MISSING.to_owned(), ending.to_string()),
            (_, Some(ending)) => (opening.unwrap_or_default(), ending.to_string()),
            (Act::Replay { .. }, _) if !prose(comments).is_empty() => {
                (String::new(), prose(comments))
            }
            (Act::Live | Act::Wait, _) if *status == Status::LookingForBoard => {
                ("One moment".to_owned(), status.to_string())
            }
            (Act::Wait, _) if *status == Status::AwaitingPieces => {
                ("To begin".to_owned(), status.to_string())
            }
            (Act::Live | Act::Wait, _) if game.lost.is_some() => {
                ("Out of step".to_owned(), MISSING.to_owned())
            }
            (Act::Wait, _) if !game.plies.is_empty() => (
                opening.unwrap_or_default(),
                "The game was left unfinished".to_owned(),
            ),
            (Act::Live, _) if *status == Status::InVariation => (
                "The game so far".to_owned(),
                "The players are trying another line".to_owned(),
            ),
            _ => (
                opening.unwrap_or_default(),
                last_move(game, assessment).unwrap_or_else(|| to_move.to_string()),
            ),
        };
        let score = shakmaty::Color::ALL.map(|side| points(game, side));
        let score = score[0]
            .zip(score[1])
            .map(|(white, black)| format!("{white}–{black}"));
        Self {
            small,
            large,
            score,
        }
    }

    pub fn paint(&self, canvas: &ThemedPainter, rect: Rect) {
        canvas.painter.rect_filled(rect, 14.0, canvas.panel);
        let mut rest = rect;
        if let Some(score) = &self.score {
            let patch = rest.cut_left(156.0, 0.0);
            canvas.painter.rect_filled(patch, 14.0, canvas.warning);
            canvas.write(
                patch,
                Align2::CENTER_CENTER,
                score,
                font::title(58.0),
                canvas.on(canvas.warning),
            );
        }
        rest = rest.shrink2(vec2(22.0, 9.0));
        if !self.small.is_empty() {
            canvas.label(
                rest.cut_top(26.0, 0.0),
                Align2::LEFT_CENTER,
                &self.small,
                17.0,
                canvas.warning,
            );
        }
        let is_sentence = self.large.len() > 36;
        let font = if is_sentence {
            font::strong(28.0)
        } else {
            font::title(36.0)
        };
        canvas.write(rest, Align2::LEFT_CENTER, &self.large, font, canvas.text);
    }
}

/// A highlight's move, with its verdict once it has been played.
fn verdict(game: &Game, highlight: &Highlight, is_played: bool, shows_scores: bool) -> String {
    let before = game.until(highlight.ply - 1).position();
    let uci = game.plies[highlight.ply - 1].uci;
    let name = labels::line(&before, &[uci]);
    match highlight.words(game, shows_scores) {
        _ if !is_played => format!("{} plays {name}", before.turn().fold_wb("White", "Black")),
        Some(words) => format!("{name} · {words}"),
        None => name,
    }
}

/// The last move in plain words, unless it is unsure.
fn last_move(game: &Game, assessment: Option<Verdict>) -> Option<String> {
    let last = game.plies.last().filter(|ply| ply.doubt.is_none())?;
    plain_words(game.positions().iter().nth_back(1)?, last.uci, assessment)
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::{Ending, GameResult};

    #[test]
    fn a_replay_with_only_a_date_has_no_title_of_its_own() {
        let mut game = Game::default();
        game.set_tag("Date", "2026.05.01");
        assert_eq!(event_title(&game, true), None);
        game.set_tag("Site", "Paris");
        assert_eq!(event_title(&game, true).unwrap(), "Paris 2026");
    }

    #[test]
    fn missing_moves_are_named_with_or_without_a_result() {
        let mut game = Game::default();
        game.play("e2e4".parse().unwrap()).unwrap();
        for ending in [None, Some(Ending::entered(GameResult::Draw))] {
            for lost in [Some("a1 differs".to_owned()), None] {
                (game.ending, game.lost) = (ending, lost);
                let caption = Caption::of(&Act::Live, &game, &Status::BlackToMove, false, None);
                let says_so = caption.small == MISSING || caption.large == MISSING;
                assert_eq!(says_so, game.lost.is_some(), "{caption:?}");
            }
        }
    }
}
