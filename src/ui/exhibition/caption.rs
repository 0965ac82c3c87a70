//! The band below the board.

use bevy_egui::egui::{Align2, Rect, vec2};
use shakmaty::Position;

use super::header::replay_title;
use crate::ui::boards::painter::{Cut, ThemedPainter};
use crate::ui::boards::players::points;
use kibitz_ecs::settings::{Bilingual, Language, Languages};
use kibitz_ecs::table::exhibit::{Act, plain_words};
use kibitz_engine::{Opening, Verdict};
use kibitz_game::{Game, prose};
use kibitz_language::say;
use kibitz_shell::font;
use kibitz_tracker::tracking::Status;

/// A small line over a large one.
#[derive(Debug, PartialEq)]
pub(super) struct Caption {
    small: Bilingual,
    large: Bilingual,
    /// The result, which makes the band stand out.
    score: Option<String>,
}

impl Caption {
    pub fn out_of_order(languages: &Languages) -> Self {
        Self {
            small: languages.text("out-of-order"),
            large: languages.text("no-picture"),
            score: None,
        }
    }

    /// `words` is the script's caption.
    pub fn of_reel(words: &str, languages: &Languages) -> Self {
        Self {
            small: languages.text("turning-points"),
            large: Bilingual::from_lines(words),
            score: None,
        }
    }

    /// `game` is cut off at the shown position. `assessment` is given only while the bar is shown.
    pub fn of(
        act: &Act,
        game: &Game,
        status: &Status,
        assessment: Option<Verdict>,
        languages: &Languages,
    ) -> Self {
        let positions = game.positions();
        let opening = Opening::of(&positions).filter(|_| !game.forbids_advice());
        // A whole name is too long to be read from afar.
        let opening = opening.and_then(|it| it.name.split(':').next().map(str::to_owned));
        let comment = prose(
            game.plies
                .last()
                .map_or(&game.comments, |ply| &ply.comments),
        );
        let (is_replay, is_at_table) = (
            matches!(act, Act::Replay { .. }),
            matches!(act, Act::Live | Act::Wait),
        );
        let subject = |language: &Language| match is_replay {
            true => replay_title(game, language).unwrap_or_else(|| say!(language, "earlier-game")),
            // The names of openings are in English alone.
            false => opening
                .clone()
                .filter(|_| languages.first.code().starts_with("en"))
                .unwrap_or_default(),
        };
        // The last move, unless it is unsure.
        let last_move = |language: &Language| {
            let last = game.plies.last().filter(|ply| ply.doubt.is_none())?;
            plain_words(
                positions.iter().nth_back(1)?,
                last.uci,
                assessment,
                language,
            )
        };
        let lines = |language: &Language| {
            let text = |id| say!(language, id);
            match game.ending {
                Some(ending) if game.lost.is_some() => {
                    (text("moves-missing"), ending.in_words(language))
                }
                Some(ending) => (subject(language), ending.in_words(language)),
                None if is_replay && !comment.is_empty() => {
                    (subject(language), language.translate(&comment))
                }
                None if is_at_table && *status == Status::LookingForBoard => {
                    (text("prompt-one-moment"), status.in_words(language))
                }
                None if *act == Act::Wait && *status == Status::AwaitingPieces => {
                    (text("to-begin"), status.in_words(language))
                }
                None if is_at_table && game.lost.is_some() => {
                    (text("out-of-step"), text("moves-missing"))
                }
                None if *act == Act::Wait && !game.plies.is_empty() => {
                    (subject(language), text("left-unfinished"))
                }
                None if *act == Act::Live && *status == Status::InVariation => {
                    (text("game-so-far"), text("trying-a-line"))
                }
                None => {
                    let turn = positions.last().is_none_or(|it| it.turn().is_white());
                    let to_move = || text(if turn { "status-white" } else { "status-black" });
                    (
                        subject(language),
                        last_move(language).unwrap_or_else(to_move),
                    )
                }
            }
        };
        let score = shakmaty::Color::ALL.map(|side| points(game, side));
        Self {
            small: languages.each(|language| lines(language).0),
            large: languages.each(|language| lines(language).1),
            score: score[0]
                .zip(score[1])
                .map(|(white, black)| format!("{white}–{black}")),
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
        rest = rest.shrink2(vec2(22.0, 8.0));
        if !self.small.first.is_empty() {
            let both = self.small.to_string();
            // A spaced capital is about 13 points wide.
            let fits = 13.0 * both.chars().count() as f32 <= rest.width();
            let words = if fits { &both } else { &self.small.first };
            canvas.label(
                rest.cut_top(24.0, 0.0),
                Align2::LEFT_CENTER,
                words,
                17.0,
                canvas.warning,
            );
        }
        let is_sentence = self.large.first.chars().count() > 36;
        let font = if is_sentence {
            font::strong(28.0)
        } else {
            font::title(36.0)
        };
        canvas.write_both(rest, Align2::LEFT_CENTER, &self.large, font, canvas.text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::{Ending, GameResult};

    #[test]
    fn missing_moves_are_named_with_or_without_a_result() {
        let (mut game, languages) = (Game::default(), Language::default().into());
        game.play("e2e4".parse().unwrap()).unwrap();
        for ending in [None, Some(Ending::entered(GameResult::Draw))] {
            for lost in [Some("a1 differs".to_owned()), None] {
                (game.ending, game.lost) = (ending, lost);
                let caption =
                    Caption::of(&Act::Live, &game, &Status::BlackToMove, None, &languages);
                let says_so = [&caption.small, &caption.large]
                    .iter()
                    .any(|it| it.first == "Moves are missing");
                assert_eq!(says_so, game.lost.is_some(), "{caption:?}");
            }
        }
    }
}
