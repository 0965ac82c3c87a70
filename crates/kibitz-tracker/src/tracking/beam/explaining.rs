//! The ways in which stories can go on to explain one picture.

use shakmaty::{Bitboard, Board, Move, Role};

use super::sequel::continued;
use super::{MOST_STORIES, Reading, misfit, named};
use crate::tracking::archive::Exhibit;
use crate::tracking::continuations::{Continuation, Reach, Scorer};
use crate::tracking::costs;
use crate::tracking::line::USUAL_GAP;
use crate::tracking::story::Story;
use crate::vision::{Comparison, Fault, Judge, differing, with_piece};

/// The stories that get the full search; the others only go forward.
const LEADERS: usize = 3;
/// The most moves between two pictures that are looked for when nothing shorter fits.
const MOST_PLIES: usize = 6;
/// A picture that disagrees with its best reading on this many squares is not to be trusted.
const MURKY_SQUARES: usize = 3;

/// A story's continuation, before it is known what it costs.
pub(super) struct Candidate<'a> {
    pub story: &'a Story,
    pub scorer: usize,
    pub continuation: Continuation,
}

impl Candidate<'_> {
    pub fn merit(&self) -> f32 {
        self.continuation.score - self.continuation.cost - self.story.cost
    }
}

/// Adds the continuations of stories that hang on one earlier picture.
pub(super) fn explain(
    stories: &[&Story],
    comparison: &Comparison,
    reading: Reading,
    now: &Exhibit,
    surcharge: f32,
    next: &mut Vec<Story>,
) {
    let mut scorers: Vec<Scorer> = Vec::new();
    let mut candidates: Vec<Candidate> = Vec::new();
    for (rank, story) in stories.iter().enumerate() {
        let scorer = (scorers
            .iter()
            .position(|scorer| scorer.shown == story.shown))
        .unwrap_or_else(|| {
            let mut judge = Judge::new(comparison, &story.shown);
            for other in scorers
                .first()
                .into_iter()
                .chain(scorers.iter().skip(1).last())
            {
                judge.consult(&other.judge);
            }
            scorers.push(Scorer::new(judge, story.shown.clone(), now.evidence.hidden));
            scorers.len() - 1
        });
        let leads = rank < LEADERS && story.cost < stories[0].cost + costs::CONCEIVABLE;
        // One that is far behind cannot catch up by more moves than the leaders need.
        let is_far = story.cost > stories[0].cost + costs::CONCEIVABLE;
        let needed = || {
            (candidates
                .iter()
                .max_by(|a, b| a.merit().total_cmp(&b.merit())))
            .map_or(2, |best| best.continuation.moves.len())
        };
        let reach = Reach {
            plies: match leads {
                true => USUAL_GAP,
                false if is_far => needed().clamp(1, 2),
                false => 2,
            },
            floor: leads.then_some(reading.floor),
            finalists: if leads { 40 } else { 8 },
            // A game's first picture must show a position: a stray piece there is a wrong start.
            has_interims: leads && story.picture != reading.picture,
            has_hand: now.has_hand,
        };
        let found = scorers[scorer].continuations(story, reach);
        candidates.extend(found.into_iter().map(|continuation| Candidate {
            story,
            scorer,
            continuation,
        }));
    }

    // Scores are comparable only within one comparison, so each is counted from the best that
    // any placement could get, legal or not.
    let (mut ideal, mut seen) = best_possible(&mut candidates, &mut scorers);
    if ideal - candidates[0].continuation.score > costs::STRAINED
        && reading.is_thorough
        && !now.has_hand
    {
        let reach = Reach {
            plies: MOST_PLIES,
            floor: None,
            finalists: 40,
            has_interims: false,
            has_hand: false,
        };
        let found = scorers[0].continuations(stories[0], reach).into_iter();
        let longer = found.filter(|continuation| continuation.moves.len() > USUAL_GAP);
        candidates.extend(longer.map(|continuation| Candidate {
            story: stories[0],
            scorer: 0,
            continuation,
        }));
        (ideal, seen) = best_possible(&mut candidates, &mut scorers);
    }

    named::heed(&mut candidates, reading.archive, now);
    let murk = differing(&seen, &candidates[0].continuation.board).count();
    let least_merit = candidates[0].merit() - costs::HOPELESS;
    for candidate in candidates.iter().take(4 * MOST_STORIES) {
        let misfit = ideal - candidate.continuation.score;
        if candidate.merit() > least_merit && misfit < costs::REFUTED {
            // Among several things that only look like pieces, a move may be one more.
            let is_murky = murk >= MURKY_SQUARES && !candidate.continuation.moves.is_empty();
            let strained = if misfit > costs::STRAINED || is_murky {
                differing(&seen, &candidate.continuation.board)
            } else {
                Bitboard::EMPTY
            };
            let Continuation { moves, board, .. } = &candidate.continuation;
            let is_askew = candidate.merit() > candidates[0].merit() - costs::CONCEIVABLE
                && (moves.last()).is_some_and(|last| {
                    is_askew(&mut scorers[candidate.scorer].judge, board, *last)
                });
            let mut story = continued(candidate, reading.picture, now, strained, is_askew);
            story.cost += surcharge + candidate.continuation.cost + misfit;
            next.push(story);
        }
    }
}

/// Whether a move's piece fits better one square away, or is far too tall for the pawn that it
/// should be. Either way an illegal move may be passing for this one.
fn is_askew(judge: &mut Judge, board: &Board, last: Move) -> bool {
    let is_pawn = board.role_at(last.to()) == Some(Role::Pawn);
    !last.is_castle()
        && (judge.gain_of_shift(board, last.to()) > costs::ASKEW
            || (is_pawn && judge.gain_of_height(board, last.to()) > costs::ASKEW))
}

/// Sorts the candidates, best first, and gives the score and the placement of the best with its
/// faults mended.
fn best_possible(candidates: &mut [Candidate], scorers: &mut [Scorer]) -> (f32, Board) {
    candidates.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
    let best = &candidates[0];
    let faults = scorers[best.scorer].judge.faults(&best.continuation.board);
    let board = &best.continuation.board;
    let mend =
        |board, fault: &Fault| with_piece(&board, fault.square, fault.seen.map(|side| side.pawn()));
    (
        best.continuation.score + misfit::weight_of(&faults, board, &best.story.shown),
        faults.iter().fold(board.clone(), mend),
    )
}
