//! The scripts that are made from a game itself.

use shakmaty::uci::UciMove;

use super::Treatment;
use crate::{Pen, Script, Shot, Step};
use kibitz_ecs::settings::Languages;
use kibitz_ecs::table::exhibit::{Highlight, plain_words};
use kibitz_engine::Review;
use kibitz_game::{Game, prose};

/// As subtitles are timed.
const CHARACTERS_A_SECOND: f32 = 17.0;
/// As many as the band's two lines hold legibly.
const MAX_COMMENT: usize = 140;

impl Script {
    /// The whole game with its comments, and a moment to take in its first and its last position.
    pub(crate) fn plain(game: &Game) -> Self {
        let mut steps = vec![Step::Pause(1.0)];
        for ply in &game.plies {
            let comment = shortened(prose(&ply.comments));
            let reading = comment.chars().count() as f32 / CHARACTERS_A_SECOND;
            steps.extend([Step::Caption(comment), Step::Play(1), Step::Pause(reading)]);
        }
        steps.push(Step::Pause(2.0));
        Self::new(steps)
    }

    /// The reel that an exhibition shows after the game: sacrifices, mistakes by the game's
    /// `[%eval]`, big captures and the last move. A caption has a line for each language.
    pub fn highlights(game: &Game, languages: &Languages) -> Self {
        let scores = Review::recorded_scores(game, &game.positions());
        Self::reel(game, &Highlight::of(game, &scores), languages)
    }

    /// The same of these highlights.
    #[doc(hidden)]
    pub fn reel(game: &Game, highlights: &[Highlight], languages: &Languages) -> Self {
        let mut steps = vec![Step::Pace(0.55)];
        steps.extend(
            highlights
                .iter()
                .filter_map(|it| highlight_step(game, it, languages)),
        );
        let ending = game
            .ending
            .map(|ending| languages.each(|it| ending.in_words(it)));
        let ending = Step::Caption(ending.unwrap_or_default().lines());
        steps.extend([whole_board(), ending, Step::Pause(2.5)]);
        Self::new(steps)
    }
}

/// Announces the move with an arrow, plays it, and says why it matters.
fn highlight_step(game: &Game, highlight: &Highlight, languages: &Languages) -> Option<Step> {
    let (played, before) = (
        game.until(highlight.ply),
        game.until(highlight.ply - 1).position(),
    );
    let uci @ UciMove::Normal { from, to, .. } = played.plies.last()?.uci else {
        return None;
    };
    let treatment = Treatment::of(&played, Some(highlight)).unwrap_or(Treatment::Check);
    let (square, is_mistake) = (treatment.square(&played)?, highlight.mistake.is_some());
    let deed = languages.each(|it| plain_words(&before, uci, None, it).unwrap_or_default());
    let mut steps = vec![
        Step::JumpTo(highlight.ply - 1),
        whole_board(),
        Step::Caption(deed.lines()),
        Step::Arrow {
            from,
            to,
            pen: if is_mistake { Pen::Red } else { Pen::Green },
        },
        Step::Pause(2.0),
        treatment.camera(square),
        Step::SlowMotion(treatment.slowness()),
        Step::Play(1),
        Step::SlowMotion(1.0),
        Step::Caption(languages.each(|it| highlight.in_words(game, it)).lines()),
        Step::Together(vec![treatment.effect(square), Step::Pause(2.0)]),
    ];
    // A sacrifice is shown until it has been taken.
    if highlight.is_sacrifice {
        steps.extend([Step::Play(1), Step::Pause(0.7)]);
    }
    Some(Step::InOrder(steps))
}

fn whole_board() -> Step {
    Step::camera(Shot {
        seconds: 1.0,
        ..Shot::default()
    })
}

fn shortened(mut comment: String) -> String {
    if let Some((end, _)) = comment.char_indices().nth(MAX_COMMENT) {
        comment.replace_range(end.., "…");
    }
    comment
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_testing::pgn;

    #[test]
    fn a_comment_is_shown_with_its_move_for_long_enough_to_be_read() {
        use Step::*;
        let game = pgn::clean("1. e4 {[%eval 0.3] The king's pawn is first, as usual} *");
        let comment = Caption("The king's pawn is first, as usual".to_owned());
        let steps = [Pause(1.0), comment, Play(1), Pause(2.0), Pause(2.0)];
        assert_eq!(Script::plain(&game), Script::new(steps));
        assert_eq!(shortened("é".repeat(500)).chars().count(), MAX_COMMENT + 1);
    }
}
