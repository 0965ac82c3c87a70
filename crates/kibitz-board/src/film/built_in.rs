//! The scripts that are made from a game itself.

use kibitz_ecs::table::exhibit::{Highlight, plain_words};
use kibitz_engine::Review;
use kibitz_game::{Game, prose};
use shakmaty::Square;
use shakmaty::uci::UciMove;

use super::script::{NamedSquare, Script, Step};
use crate::Pen;

/// As subtitles are timed.
const CHARACTERS_A_SECOND: f32 = 17.0;
/// As many as the band's two lines hold legibly.
const MAX_COMMENT: usize = 140;
const CLOSE_UP: f32 = 1.4;

impl Script {
    /// The whole game with its comments, and a moment to take in its first and its last position.
    pub(super) fn plain(game: &Game) -> Self {
        let mut steps = vec![Step::Pause(1.0)];
        for ply in &game.plies {
            let comment = shortened(prose(&ply.comments));
            let reading = comment.chars().count() as f32 / CHARACTERS_A_SECOND;
            steps.extend([Step::Caption(comment), Step::Play(1), Step::Pause(reading)]);
        }
        steps.push(Step::Pause(2.0));
        Self::of(steps)
    }

    /// The moves that an exhibition shows again after the game: sacrifices, mistakes by the game's
    /// `[%eval]`, big captures and the last move.
    pub fn highlights(game: &Game) -> Self {
        let (positions, mut steps) = (game.positions(), Vec::new());
        for highlight in Highlight::of(game, &Review::recorded_scores(game, &positions)) {
            let index = highlight.ply - 1;
            let uci @ UciMove::Normal { from, to, .. } = game.plies[index].uci else {
                continue;
            };
            let deed = plain_words(&positions[index], uci, None).unwrap_or_default();
            let verdict = highlight.words(game, true).unwrap_or_else(|| deed.clone());
            steps.extend([
                Step::JumpTo(index),
                camera(None),
                Step::Caption(deed),
                Step::Arrow {
                    from: NamedSquare(from),
                    to: NamedSquare(to),
                    pen: Pen::default(),
                },
                Step::Pause(2.0),
                camera(Some(to)),
                Step::Caption(verdict),
                // A sacrifice is shown until it has been taken.
                Step::Play(1 + usize::from(highlight.is_sacrifice)),
                Step::Pause(1.5),
            ]);
        }
        let ending = game.ending.map(|it| it.to_string()).unwrap_or_default();
        steps.extend([camera(None), Step::Caption(ending), Step::Pause(2.5)]);
        Self::of(steps)
    }
}

fn camera(focus: Option<Square>) -> Step {
    Step::Camera {
        azimuth: 0.0,
        elevation: 0.0,
        zoom: focus.map_or(1.0, |_| CLOSE_UP),
        focus: focus.map(NamedSquare),
        seconds: 1.0,
    }
}

fn shortened(mut comment: String) -> String {
    if let Some((end, _)) = comment.char_indices().nth(MAX_COMMENT) {
        comment.replace_range(end.., "…");
    }
    comment
}

#[cfg(test)]
mod tests {
    use super::super::script::Cue;
    use super::*;
    use kibitz_testing::pgn;

    fn captions(script: &Script, game: &Game) -> (Vec<String>, f32) {
        let timeline = script.timeline(game.plies.len()).unwrap();
        let captions = timeline.cues.into_iter().filter_map(|(_, cue)| match cue {
            Cue::Caption(text) => Some(text),
            _ => None,
        });
        (captions.collect(), timeline.seconds)
    }

    #[test]
    fn a_comment_is_shown_with_its_move_for_long_enough_to_be_read() {
        let game = pgn::clean("1. e4 {[%eval 0.3] The king's pawn is first, as usual} e5 *");
        let (captions, seconds) = captions(&Script::plain(&game), &game);
        assert_eq!(captions, ["The king's pawn is first, as usual", ""]);
        assert_eq!(seconds, 1.0 + 2.0 + 2.0 + 2.0);
        assert_eq!(shortened("é".repeat(500)).chars().count(), MAX_COMMENT + 1);
    }

    #[test]
    fn a_reel_names_a_blunder_and_the_mate_and_an_empty_game_has_one_too() {
        let game =
            pgn::clean("1. f3 {[%eval -0.6]} e5 {[%eval -0.6]} 2. g4 {[%eval #-1]} Qh4# 0-1");
        let (said, _) = captions(&Script::highlights(&game), &game);
        assert!(
            said.contains(&"Blunder: Black is winning".to_owned()),
            "{said:?}"
        );
        assert!(
            said.contains(&"Black gives checkmate".to_owned()),
            "{said:?}"
        );
        let empty = Game::default();
        assert_eq!(captions(&Script::highlights(&empty), &empty).1, 2.5);
    }
}
