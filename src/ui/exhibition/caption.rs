//! The words above and below the board.

use bevy_egui::egui::{Align2, Color32, Rect, vec2};
use shakmaty::Position;

use crate::ui::boards::painter::{Cut, ThemedPainter};
use crate::ui::boards::players::{known, points};
use crate::ui::labels;
use kibitz_ecs::table::exhibit::{Act, Highlight, Moment};
use kibitz_engine::Opening;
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
    (!parts.is_empty()).then(|| parts.join(" · "))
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
    /// `game` is cut off at the shown position.
    pub fn of(act: &Act, game: &Game, status: &Status, shows_scores: bool) -> Self {
        let opening = Opening::of(&game.positions()).filter(|_| !game.forbids_advice());
        // A whole name is too long to be read from afar, so its variation goes on the small line.
        let names = opening
            .as_ref()
            .map(|opening| match opening.name.split_once(": ") {
                Some((family, variation)) => {
                    (format!("{} · {variation}", opening.eco), family.to_owned())
                }
                None => (opening.eco.to_string(), opening.name.to_string()),
            });
        let opening = names.as_ref().map(|(_, family)| family.clone());
        let moment = Moment::ending(game).map(|moment| moment.words().to_owned());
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
            _ => match moment {
                Some(moment) => (opening.unwrap_or_default(), moment),
                None => names.unwrap_or_else(|| (String::new(), to_move.to_string())),
            },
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
        let is_sentence = self.small.is_empty() && self.large.len() > 36;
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
    let said = match (
        highlight.mistake.as_ref().filter(|_| shows_scores),
        Moment::of(&before, uci),
    ) {
        _ if !is_played => {
            return format!("{} plays {name}", before.turn().fold_wb("White", "Black"));
        }
        (Some(mistake), _) => format!("{}: {}", mistake.mark, mistake.after.verdict()),
        (None, Some(moment)) => moment.words().to_owned(),
        (None, None) if highlight.ply == game.plies.len() => "The last move".to_owned(),
        (None, None) => return name,
    };
    format!("{name} · {said}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::{Ending, GameResult};

    #[test]
    fn missing_moves_are_named_with_or_without_a_result() {
        let mut game = Game::default();
        game.play("e2e4".parse().unwrap()).unwrap();
        for ending in [None, Some(Ending::entered(GameResult::Draw))] {
            for lost in [Some("a1 differs".to_owned()), None] {
                (game.ending, game.lost) = (ending, lost);
                let caption = Caption::of(&Act::Live, &game, &Status::BlackToMove, false);
                let says_so = caption.small == MISSING || caption.large == MISSING;
                assert_eq!(says_so, game.lost.is_some(), "{caption:?}");
            }
        }
    }
}
