//! How well games are followed when their first photos are left out.

use kibitz_game::{Game, Ply};
use shakmaty::{Bitboard, Position, Square};

use crate::sets::{Fallible, games};

const FIRST_PLIES: [usize; 2] = [14, 40];

fn has_same_squares((read, played): &(&Ply, &Ply)) -> bool {
    (read.uci.from(), read.uci.to()) == (played.uci.from(), played.uci.to())
}

/// Whether the squares of every move from a ply on are right, whether every kind is too, and whether
/// something is wrong that has no mark.
fn verdict(read: &[Game], truth: &Game, first: usize) -> [bool; 3] {
    let (mut is_whole, mut are_kinds_right, mut is_silent) = (read.len() == 1, true, false);
    for part in read {
        let pairs = |from: usize| part.plies.iter().zip(&truth.plies[from..]);
        let same = |from: &usize| pairs(*from).filter(has_same_squares).count();
        let from = (first..truth.plies.len())
            .rev()
            .max_by_key(same)
            .unwrap_or(first);
        let (start, true_start) = (part.start.position().board(), &truth.positions()[from]);
        let is_wrong = |at: &Square| start.piece_at(*at) != true_start.board().piece_at(*at);
        let wrong: Bitboard = Square::ALL.into_iter().filter(is_wrong).collect();
        let reaches_end = from + part.plies.len() == truth.plies.len();
        let is_all_unsure = part.plies.iter().all(|ply| ply.doubt.is_some());
        is_silent |= pairs(from).any(|it| !has_same_squares(&it) && it.0.doubt.is_none())
            || !(reaches_end || part.lost.is_some() || is_all_unsure)
            || !(is_all_unsure || wrong.is_subset(part.guessed_squares().unwrap_or_default()));
        is_whole &= from == first && reaches_end && same(&from) == part.plies.len();
        are_kinds_right &= wrong.is_empty() && pairs(from).all(|(a, b)| a.uci == b.uci);
    }
    [is_whole, is_whole && are_kinds_right, is_silent]
}

pub fn run(is_wanted: impl Fn(&str) -> bool) -> Fallible<()> {
    let (mut runs, mut totals) = (0, [0; 3]);
    for game in games()?.iter().filter(|game| is_wanted(&game.name)) {
        let shown = game.plies()?;
        for wanted in FIRST_PLIES
            .into_iter()
            .filter(|it| it + 2 <= game.game.plies.len())
        {
            let photo = shown.partition_point(|ply| *ply < wanted);
            let mut tracker = game.tracked(photo, |_| {})?;
            tracker.finish();
            let read = tracker.games();
            let verdict @ [squares, kinds, silent] = verdict(read, &game.game, shown[photo]);
            let plies = read.iter().flat_map(|part| &part.plies);
            println!(
                "{:20} from {wanted}: squares {squares:5} kinds {kinds:5} silent {silent:5} \
                 parts {} plies {} unsure {} guessed squares {}",
                game.name,
                read.len(),
                plies.clone().count(),
                plies.filter(|ply| ply.doubt.is_some()).count(),
                read.iter()
                    .filter_map(Game::guessed_squares)
                    .flatten()
                    .count(),
            );
            runs += 1;
            (0..3).for_each(|index| totals[index] += usize::from(verdict[index]));
        }
    }
    let [squares, kinds, silent] = totals;
    println!(
        "of {runs}, {squares} have every move's squares, {kinds} every kind too, and {silent} are \
         wrong without a mark"
    );
    Ok(())
}
