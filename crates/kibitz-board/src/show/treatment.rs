//! How each kind of moment is staged.

use shakmaty::{Position, Square};

use crate::{Mark, Pen, Script, Shot, Step};
use kibitz_ecs::table::exhibit::{Highlight, Moment};
use kibitz_game::Game;

/// How long the camera stays on a moment of a game in play, and on its mate, in seconds.
const CLOSE_SECONDS: (f32, f32) = (4.0, 9.0);

/// The staging of a game's last move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    /// The camera comes a little closer.
    Check,
    /// It closes in.
    Capture,
    /// Slow motion from low down, and golden rings round the piece that is offered.
    Sacrifice,
    /// Seen from above, the piece wobbles and gets this badge.
    Mistake(Mark),
    /// The camera swings round the new piece, which stands in a column of light.
    Promotion,
    /// The slowest motion, red rings, and the king falls.
    Mate,
}

impl Treatment {
    /// For a game's last move, and what more is known of that.
    pub fn of(game: &Game, highlight: Option<&Highlight>) -> Option<Self> {
        let badge = highlight
            .and_then(|it| it.mistake.as_ref())
            .map(|it| match it.mark {
                kibitz_engine::Mark::Inaccuracy => Mark::Inaccuracy,
                kibitz_engine::Mark::Mistake => Mark::Mistake,
                _ => Mark::Blunder,
            });
        Some(match (Moment::ending(game), badge) {
            (Some(Moment::Checkmate), _) => Self::Mate,
            _ if highlight.is_some_and(|it| it.is_sacrifice) => Self::Sacrifice,
            (_, Some(badge)) => Self::Mistake(badge),
            _ if game.plies.last()?.uci.promotion().is_some() => Self::Promotion,
            (Some(Moment::Check), _) => Self::Check,
            (moment, _) => moment.map(|_| Self::Capture)?,
        })
    }

    /// For a move that has just been made on the board. It leaves the position alone.
    pub fn live_script(self, game: &Game, move_seconds: f32) -> Option<Script> {
        let square = self.square(game)?;
        let seconds = if self == Self::Mate {
            CLOSE_SECONDS.1
        } else {
            CLOSE_SECONDS.0
        };
        let effect = Step::InOrder(vec![Step::Pause(move_seconds), self.effect(square)]);
        let steps = vec![self.camera(square), effect, Step::Pause(seconds)];
        Some(Script::new([Step::Together(steps)]))
    }

    /// Where it happens.
    pub(super) fn square(self, game: &Game) -> Option<Square> {
        let position = game.position();
        match self {
            Self::Mate => position.board().king_of(position.turn()),
            _ => game.plies.last()?.uci.to(),
        }
    }

    /// How many times slower its move is shown in a reel.
    pub(super) fn slowness(self) -> f32 {
        match self {
            Self::Mate => 3.0,
            Self::Sacrifice => 2.5,
            Self::Promotion => 2.0,
            Self::Capture => 1.5,
            Self::Check | Self::Mistake(_) => 1.0,
        }
    }

    /// Only a mate hides much of the board.
    pub(super) fn camera(self, square: Square) -> Step {
        let mut shot = Shot::close_on(square);
        let (swing, elevation, zoom) = match self {
            Self::Check => (1.0, -7.0, 1.12),
            Self::Capture => (1.0, -7.0, 1.3),
            Self::Sacrifice => (1.6, -12.0, 1.45),
            Self::Mistake(_) => (0.0, 22.0, 1.25),
            Self::Promotion => (2.8, -8.0, 1.35),
            Self::Mate => (1.3, 3.0, 1.7),
        };
        (shot.azimuth, shot.elevation, shot.zoom) = (shot.azimuth * swing, elevation, zoom);
        Step::camera(shot)
    }

    /// What follows as the piece lands. The marks are for the 2D board, which shows no light.
    pub(super) fn effect(self, square: Square) -> Step {
        let place = format!("\"{square}\"");
        let light = |name, pen: Pen| Step::custom(name, &format!("({place}, {pen:?})"), 1.8);
        Step::Together(match self {
            Self::Check | Self::Capture => Vec::new(),
            Self::Sacrifice => vec![
                Step::Mark(square, Mark::Ring(Pen::Yellow)),
                light("ripple", Pen::Yellow),
            ],
            Self::Mistake(badge) => vec![
                Step::Mark(square, badge),
                Step::custom("wobble", &place, 1.8),
            ],
            Self::Promotion => vec![
                Step::Mark(square, Mark::Fill(Pen::Yellow)),
                light("beam", Pen::Yellow),
            ],
            Self::Mate => {
                let fall = vec![Step::Pause(0.7), Step::custom("topple", &place, 1.4)];
                vec![light("ripple", Pen::Red), Step::InOrder(fall)]
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_engine::Review;
    use kibitz_testing::pgn;

    fn treatments(movetext: &str, has_scores: bool) -> Vec<Treatment> {
        let game = pgn::clean(movetext);
        let mut scores = Review::recorded_scores(&game, &game.positions());
        scores.retain(|_| has_scores);
        let highlights = Highlight::of(&game, &scores);
        highlights
            .iter()
            .filter_map(|it| Treatment::of(&game.until(it.ply), Some(it)))
            .collect()
    }

    #[test]
    fn each_kind_of_moment_has_its_own_and_a_blunder_needs_scores() {
        use Treatment::*;
        let fools_mate = "1. f3 {[%eval -0.2]} e5 {[%eval -0.2]} 2. g4 {[%eval #-1]} Qh4# 0-1";
        assert_eq!(treatments(fools_mate, true), [Mistake(Mark::Blunder), Mate]);
        assert_eq!(treatments(fools_mate, false), [Mate]);
        let opera = include_str!("../../../../examples/opera.pgn");
        assert_eq!(
            treatments(opera, false),
            [Sacrifice, Capture, Sacrifice, Mate]
        );
        assert_eq!(
            treatments(
                "1. e4 d5 2. exd5 c6 3. dxc6 Nf6 4. cxb7 e6 5. bxa8=Q *",
                false
            ),
            [Promotion]
        );
    }
}
