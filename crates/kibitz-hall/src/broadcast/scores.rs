//! An engine's scores, written into a game as `[%eval]` comments.

use kibitz_ecs::table::Evaluation;
use kibitz_engine::Score;
use kibitz_game::Game;

/// A move's score is replaced only if the winning chances change by this much. Otherwise each
/// search depth would cause an update on every phone.
const MIN_CHANCES_CHANGE: f32 = 0.03;

/// Scores the plies that have no score. `before` is the game as it was last broadcast, and its
/// scores are kept as far as the moves are the same.
pub(super) fn write_scores(
    game: &mut Game,
    before: Option<&Game>,
    evaluation: Option<&Evaluation>,
) {
    let positions = game.positions();
    let before = before.filter(|before| before.start == game.start);
    let shared = before
        .iter()
        .flat_map(|before| &before.plies)
        .zip(&game.plies)
        .take_while(|(old, new)| old.uci == new.uci);
    let mut last_sent = shared
        .map(|(old, _)| Score::of_ply(old))
        .collect::<Vec<_>>()
        .into_iter();
    for (ply, position) in game.plies.iter_mut().zip(positions.iter().skip(1)) {
        let new = evaluation.and_then(|evaluation| evaluation.score_of(position));
        let score = match (last_sent.next().flatten(), new) {
            (Some(old), Some(new))
                if (old.chances() - new.chances()).abs() < MIN_CHANCES_CHANGE =>
            {
                Some(old)
            }
            (old, new) => new.or(old),
        };
        // PGN has no score for a mate that is on the board.
        let score = score.filter(|score| !matches!(score, Score::Mate { moves: 0, .. }));
        if let Some(score) = score.filter(|_| Score::of_ply(ply).is_none()) {
            ply.comments.insert(0, score.to_command());
        }
    }
}
