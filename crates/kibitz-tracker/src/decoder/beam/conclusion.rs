//! Where a game ended, once its pieces have been put away or set up again.
//!
//! Pieces on their way home pass for moves, legal or not, and those "moves" would then settle the
//! doubts of the game itself. So the game is taken as it stood before that began.

use shakmaty::Board;

use super::Beam;
use crate::decoder::costs::CLEAN;
use crate::decoder::excursion::Excursion;
use crate::decoder::hypothesis::{Activity, Alternative, Hypothesis};
use crate::decoder::observation::Facts;

/// More plies with no pause between them are a time scramble, and no tidying.
const MAX_PLIES_OF_TIDYING: usize = 8;

impl Beam {
    /// Whether nobody has yet begun to tidy the board, as it stands before the `next` picture.
    pub(super) fn is_surely_played(&self, next: &Facts) -> bool {
        let best = self.best();
        let is_away_from_home = best.line.last().is_some_and(|(last, origin)| {
            origin.is_certain() && !Board::default().occupied().contains(last.to())
        });
        let has_landed = matches!(self.checkpoint, super::Checkpoint::Here)
            && best.picture == next.previous
            && best.is_at_rest()
            && best.played.is_none()
            && best.misfit <= CLEAN;
        let had_result = self
            .last_played
            .as_ref()
            .is_some_and(|it| it[0].declared.is_some());
        let has_new_result = best.declared.is_some() && !had_result;
        !best.is_tidied()
            && !self.most_recent().is_tidied()
            && (next.follows_pause || has_new_result || (has_landed && is_away_from_home))
    }

    /// Says that the pieces have been put away or set up again. What was read while that went on is
    /// struck from the game, and stays as an alternative.
    pub fn conclude(&mut self) {
        let Some(earlier @ [leader, ..]) = self.last_played.as_deref() else {
            return;
        };
        let read = self.best().game();
        // The leader may have passed over the pictures of the last move.
        let has_read_on = |it: &&Hypothesis| {
            it.picture > leader.picture && it.is_at_rest() && it.game().leads_to(read)
        };
        let first = earlier.iter().find(has_read_on).unwrap_or(leader);
        let played = first.game();
        let is_lost =
            self.best().loss.is_some() || self.best().excursion().is_some_and(Excursion::is_loss);
        // A rival that has left the rules may take the lead while the pieces go home.
        if (is_lost && played.leads_to(read))
            || read.len() > played.len() + MAX_PLIES_OF_TIDYING
            || (read.ending().is_some() && played.leads_to(read))
        {
            return;
        }
        let mut then = Hypothesis {
            cost: leader.cost,
            ..first.clone()
        };
        for other in earlier.iter().filter(|other| first.is_contested_by(other)) {
            then.absorb(other);
        }
        then.remember(Alternative::once_read(leader.game(), None, played));
        if let Some(ahead) = earlier.iter().find(|it| it.picture > first.picture) {
            then.remember(Alternative::once_read(ahead.game(), None, played));
        }
        if is_lost {
            then.remember(Alternative::once_read(read, None, played));
        } else if read.certain_part().len() > played.len() && played.leads_to(read) {
            then.remember(Alternative::once_read(read.certain_part(), None, played));
        }
        if self
            .best()
            .declared
            .is_some_and(|it| Some(it) != then.declared)
        {
            then.remember(Alternative::once_read(played, self.best().declared, played));
        }
        let excursion = then
            .excursion()
            .filter(|it| !it.is_after_game || it.is_loss());
        let now = self.most_recent();
        self.reset(Hypothesis {
            activity: Activity::Clearing,
            board: now.board.clone(),
            shown: now.shown.clone(),
            picture: now.picture,
            played: Some(played.clone()),
            loss: then.loss.clone().or(excursion.map(|it| it.reason().into())),
            ..then
        });
    }
}
