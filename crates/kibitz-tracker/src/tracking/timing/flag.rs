//! Ending a game on time.

use kibitz_game::{Clock, Ending, Game, Reason, Variation};

/// How many plies stand, and the result, if a flag has ended the game by this stamp.
///
/// Only a turn that began with a press can be lost on time.
pub(super) fn fall(clock: &Clock, game: &Game, now: f64) -> Option<(usize, Ending)> {
    if game.ending.is_some_and(|end| end.reason == Reason::Entered) {
        return None;
    }
    let completed = clock.reading(game, now)?.flag?.after;
    game.plies.get(completed.checked_sub(1)?)?.pressed?;
    let mut before = Game::new(game.start.clone());
    before.plies = game.plies[..completed].to_vec();
    let ending = clock.ending(&before, now)?;

    // A move that was on the board in time stands, though it was never completed.
    let is_in_time = |at: f64| clock.ending(&before, at).is_none();
    let made = game.plies.get(completed).and_then(|ply| ply.at);
    let standing = completed + usize::from(made.is_some_and(is_in_time));
    (standing < game.plies.len() || game.ending.is_none()).then_some((standing, ending))
}

/// Ends the game there. What was played afterwards is kept as a variation.
pub(super) fn end(game: &mut Game, standing: usize, ending: Ending) {
    if standing < game.plies.len() {
        let played_on = Variation::new(standing, game.plies[standing..].iter().map(|ply| ply.uci));
        for variation in game.variations.iter_mut().filter(|v| v.after > standing) {
            let lead = played_on
                .moves()
                .into_iter()
                .take(variation.after - standing);
            *variation = Variation::new(standing, lead.chain(variation.moves()));
        }
        game.variations.push(played_on);
        game.plies.truncate(standing);
    }
    (game.ending, game.lost) = (Some(ending), None);
}
