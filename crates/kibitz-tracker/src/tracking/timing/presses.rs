//! Which press completed which move.
//!
//! A press may come before its move is read, while the arm is still leaving, or long after. It may
//! also be missing, or have no move. So the two lists are aligned as wholes, afresh at each change.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use kibitz_game::Ply;

/// Seconds within which a second press is the first one's bounce. No reply is made this fast.
pub(super) const BOUNCE: f64 = 0.2;
/// Seconds within which a press with no move of its own repeats the one before, as a held key does.
pub(super) const REPEAT: f64 = 0.75;
/// Seconds by which a press may overlap the reading of the move before its own, or of the reply.
const OVERLAP: f64 = 0.7;
/// The worth of a press to a move that was entered by hand: less than to most that were seen.
const WORTH_UNSEEN: f64 = 0.01;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Press {
    pub at: f64,
    /// The stamp of the first picture after it that showed the whole board at rest.
    pub cleared: Option<f64>,
}

/// The presses that may have completed one ply.
struct Window {
    presses: Range<usize>,
    /// When the ply was read.
    read: Option<f64>,
    /// Whether it shares its picture with another ply, and so may have been overlooked before.
    is_shared: bool,
}

impl Window {
    fn new(plies: &[Ply], index: usize, presses: &[Press]) -> Self {
        let read = plies[index].at;
        let other = |ply: &Ply| ply.at.filter(|at| Some(*at) != read);
        let before = plies[..index].iter().rev().find_map(other);
        let after = plies[index + 1..].iter().find_map(other);
        let count = |until: f64| presses.partition_point(|press| press.at < until);
        let neighbours = [index.wrapping_sub(1), index + 1].map(|other| plies.get(other));
        Self {
            presses: before.map_or(0, |at| count(at - OVERLAP))
                ..after.map_or(presses.len(), |at| count(at + OVERLAP)),
            read,
            is_shared: neighbours.iter().flatten().any(|ply| ply.at == read),
        }
    }

    /// How well a press suits the ply; nothing if the board was seen without the move after it.
    fn worth(&self, press: &Press) -> Option<f64> {
        let Some(read) = self.read else {
            return Some(WORTH_UNSEEN);
        };
        let is_possible = self.is_shared || press.cleared.is_none_or(|cleared| read <= cleared);
        is_possible.then(|| 1.0 / (1.0 + (press.at - read).abs()))
    }
}

/// One ply and its press, and the pair before them in an alignment.
struct Pair {
    ply: usize,
    press: usize,
    previous: Option<usize>,
}

/// Sets each ply's `pressed`. The presses are in order of time.
pub(super) fn assign(plies: &mut [Ply], presses: &[Press]) {
    let windows: Vec<Window> = (0..plies.len())
        .map(|index| Window::new(plies, index, presses))
        .collect();
    let mut pairs: Vec<Pair> = Vec::new();
    // The worth and the last pair of the best alignment that uses only the first so many presses.
    let mut best: Vec<(f64, Option<usize>)> = vec![(0.0, None); presses.len() + 1];
    for (ply, window) in windows.iter().enumerate() {
        // Backwards, so that each ply builds only on the plies before it.
        for press in window.presses.clone().rev() {
            let Some(worth) = window.worth(&presses[press]) else {
                continue;
            };
            let (total, previous) = (best[press].0 + worth, best[press].1);
            // Of plies from one picture, the last is the likeliest to own a lone press.
            for later in best[press + 1..].iter_mut().take_while(|b| b.0 <= total) {
                *later = (total, Some(pairs.len()));
            }
            pairs.push(Pair {
                ply,
                press,
                previous,
            });
        }
    }

    let mut next = best[presses.len()].1;
    while let Some(pair) = next.map(|index| &pairs[index]) {
        next = pair.previous;
        let window = &windows[pair.ply];
        let free = next.map_or(0, |index| pairs[index].press + 1);
        let repeats = |press: &usize| {
            presses[press + 1].at - presses[*press].at <= REPEAT
                && window.worth(&presses[*press]).is_some()
        };
        let earlier = (free.max(window.presses.start)..pair.press).rev();
        let first = earlier.take_while(repeats).last().unwrap_or(pair.press);
        plies[pair.ply].pressed = Some(presses[first].at);
    }
}

/// The presses that neither complete a ply nor repeat the press before them.
pub(super) fn unmatched(plies: &[Ply], presses: &[Press]) -> Vec<Press> {
    let mut previous = f64::NEG_INFINITY;
    let is_unmatched = |press: &Press| {
        let is_repeat = press.at - std::mem::replace(&mut previous, press.at) <= REPEAT;
        !is_repeat && plies.iter().all(|ply| ply.pressed != Some(press.at))
    };
    presses.iter().copied().filter(is_unmatched).collect()
}

#[cfg(test)]
mod tests {
    use shakmaty::uci::UciMove;

    use super::*;

    /// The press of each ply, or 0. The board is seen at rest at each of `rests`.
    fn assigned(reads: &[f64], presses: &[f64], rests: &[f64]) -> Vec<f64> {
        let ply = |&at: &f64| {
            let mut ply = Ply::new(UciMove::Null);
            ply.at = (at > 0.0).then_some(at);
            ply
        };
        let press = |&at: &f64| Press {
            at,
            cleared: rests.iter().copied().find(|rest| *rest > at),
        };
        let mut plies: Vec<Ply> = reads.iter().map(ply).collect();
        assign(&mut plies, &presses.iter().map(press).collect::<Vec<_>>());
        plies.iter().map(|ply| ply.pressed.unwrap_or(0.0)).collect()
    }

    #[test]
    fn a_press_may_come_before_or_after_its_move_is_read() {
        let presses = [4.7, 11.0, 14.9];
        assert_eq!(assigned(&[5.0, 10.0, 15.0], &presses, &[]), presses);
    }

    #[test]
    fn a_forgotten_press_and_a_stray_one_shift_no_other() {
        let pressed = assigned(&[5.0, 10.0, 15.0, 20.0], &[9.8, 14.8, 17.0, 19.8], &[]);
        assert_eq!(pressed, [0.0, 9.8, 14.8, 19.8]);
    }

    #[test]
    fn a_press_after_which_the_board_was_unchanged_is_not_the_next_moves() {
        assert_eq!(assigned(&[5.0, 10.0], &[9.0], &[9.1]), [9.0, 0.0]);
        assert_eq!(assigned(&[5.0, 10.0], &[9.0], &[10.0]), [0.0, 9.0]);
    }

    #[test]
    fn of_two_presses_for_one_move_the_first_counts() {
        assert_eq!(assigned(&[5.0], &[4.4, 4.9], &[5.0]), [4.4]);
    }

    #[test]
    fn moves_from_one_picture_or_entered_by_hand_get_their_own_presses() {
        let presses = [4.8, 7.0, 9.0, 11.8];
        assert_eq!(assigned(&[5.0, 12.0, 12.0, 12.0], &presses, &[]), presses);
        assert_eq!(assigned(&[5.0, 0.0, 0.0, 12.0], &presses, &[]), presses);
    }
}
