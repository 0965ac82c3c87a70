//! An engine's scores, written into a game as `[%eval]` comments.

use kibitz_ecs::table::Evaluation;
use kibitz_engine::Score;
use kibitz_game::Game;

/// The least change in winning chances that replaces a move's score. Each depth gives another, and
/// each would go to every phone.
const WORTH_TELLING: f32 = 0.03;

/// Scores the plies that have no score. `before` is the game as it last went out, whose scores
/// stand as far as its moves do.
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
    let mut told = shared
        .map(|(old, _)| Score::of_ply(old))
        .collect::<Vec<_>>()
        .into_iter();
    for (ply, position) in game.plies.iter_mut().zip(positions.iter().skip(1)) {
        let new = evaluation.and_then(|evaluation| evaluation.score_of(position));
        let score = match (told.next().flatten(), new) {
            (Some(old), Some(new)) if (old.chances() - new.chances()).abs() < WORTH_TELLING => {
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
