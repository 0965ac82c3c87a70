//! The stories that are kept alive, and how a picture moves them on.

mod misfit;
mod named;
mod sequel;

use std::sync::Arc;

use shakmaty::{Bitboard, Board};

use self::sequel::continued;
use super::archive::{Archive, Exhibit};
use super::continuations::{Continuation, Reach, Scorer};
use super::costs;

use super::line::{Line, USUAL_GAP};
use super::story::{Rival, Story};

use crate::vision::{Comparison, Fault, Judge, differing, with_piece};

const MOST_STORIES: usize = 16;
/// Each earlier picture that stories hang on costs a comparison.
const MOST_EARLIER_PICTURES: usize = 3;
/// The stories that get the full search; the others only go forward.
const LEADERS: usize = 3;
/// The most moves between two pictures that are looked for when nothing shorter fits.
const MOST_PLIES: usize = 6;

/// A picture that disagrees with its best reading on this many squares is not to be trusted.
const MURKY_SQUARES: usize = 3;

/// Stories, cheapest first. Never empty.
#[derive(Clone)]
pub(super) struct Beam {
    stories: Vec<Story>,
    was_result_close: bool,
}

/// A picture to be read.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub archive: &'a Archive,
    pub picture: usize,
    /// The shortest line that takebacks may leave.
    pub floor: usize,
    /// Whether to search long gaps if nothing else fits.
    pub is_thorough: bool,
}

/// A story's continuation, before it is known what it costs.
struct Candidate<'a> {
    story: &'a Story,
    scorer: usize,
    continuation: Continuation,
}

impl Candidate<'_> {
    fn merit(&self) -> f32 {
        self.continuation.score - self.continuation.cost - self.story.cost
    }
}

impl Beam {
    pub fn new(story: Story) -> Self {
        Self {
            stories: vec![story],
            was_result_close: false,
        }
    }

    pub fn best(&self) -> &Story {
        &self.stories[0]
    }

    pub fn stories(&self) -> &[Story] {
        &self.stories
    }

    /// The games of all stories, and their rivals, each with how far it is behind the best.
    pub fn readings(&self) -> impl Iterator<Item = Rival> {
        (self.stories.iter()).flat_map(|story| story.readings(story.cost - self.best().cost))
    }

    /// Gives every story one more rival.
    pub fn remember(&mut self, rival: &Rival) {
        for story in &mut self.stories {
            story.remember(rival.clone());
        }
    }

    /// Adds a story that costs that much more than the best.
    pub fn admit(&mut self, story: Story, gap: f32) {
        let cost = self.best().cost + gap;
        self.stories.push(Story { cost, ..story });
        self.stories.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    }

    /// Adds to the cost of each story and each rival what its line is charged.
    pub fn charge(&mut self, cost_of: impl Fn(&Line) -> f32) {
        for story in &mut self.stories {
            let own = cost_of(story.game());
            story.cost += own;
            for rival in Arc::make_mut(&mut story.rivals) {
                rival.gap += cost_of(&rival.line) - own;
            }
        }
        let stories = std::mem::take(&mut self.stories);
        *self = self.of_best(stories);
    }

    /// Drops the stories in which the kings gave another result than in the best. Once the kings
    /// have left the centre, no picture can decide between them.
    pub fn settle_result(&mut self) {
        let declared = self.best().declared;
        let differs = |story: &Story| {
            declared.is_some() && story.declared.is_some() && story.declared != declared
        };
        self.was_result_close |= self
            .stories
            .iter()
            .any(|story| differs(story) && story.cost < costs::DOUBTFUL);
        self.stories.retain(|story| !differs(story));
    }

    /// Whether one of those was close.
    pub fn was_result_close(&self) -> bool {
        self.was_result_close
    }

    /// Keeps only the best story, with the others as its rivals.
    pub fn commit(&mut self) {
        for other in self.stories.split_off(1) {
            self.stories[0].absorb(&other);
        }
    }

    /// The stories after one more picture.
    pub fn advanced(&self, reading: Reading) -> Self {
        let Some(now) = reading.archive.get(reading.picture) else {
            return self.clone();
        };
        let is_passing =
            |story: &Story| reading.archive.after(story.picture).next() != Some(reading.picture);
        let is_repeated = |story: &Story| now.is_repeat && is_passing(story);
        let unexplained = match now.has_hand {
            true => costs::UNEXPLAINED_WITH_HAND,
            false => costs::UNEXPLAINED,
        };
        let mut next: Vec<Story> = (self.stories.iter())
            .map(|story| Story {
                cost: story.cost
                    + if is_repeated(story) {
                        costs::UNEXPLAINED_AGAIN
                    } else {
                        unexplained
                    },
                ..story.clone()
            })
            .collect();
        // What the stories that are up to date have to pay shows how much of a repeat it really is.
        let mut news = 0.0;

        let mut earlier: Vec<usize> = Vec::new();
        for story in &self.stories {
            if !earlier.contains(&story.picture) {
                earlier.push(story.picture);
            }
        }
        for picture in earlier {
            let stories: Vec<&Story> = self
                .stories
                .iter()
                .filter(|s| s.picture == picture)
                .collect();
            // Two stories that are far apart stay so, unless the leading one stumbles.
            let cheapest = next
                .iter()
                .map(|story| story.cost)
                .fold(f32::INFINITY, f32::min);
            let reach = match cheapest - self.best().cost <= costs::MOVE + costs::CLEAN {
                true => costs::DOUBTFUL,
                false => costs::CONCEIVABLE + costs::MOVE,
            };
            if stories[0].cost > cheapest + reach {
                continue;
            }
            if let Some(before) = reading.archive.get(picture) {
                let comparison =
                    Comparison::since(&before.evidence, &now.evidence, &stories[0].shown);
                let first = next.len();
                self.explain(&stories, &comparison, reading, now, 0.0, &mut next);
                if !is_passing(stories[0]) {
                    let paid = next[first..]
                        .iter()
                        .map(|story| story.cost - stories[0].cost);
                    news = paid.fold(unexplained, f32::min);
                }
            }
        }
        for (old, new) in self.stories.iter().zip(&mut next) {
            if is_repeated(old) {
                new.cost = new.cost.max(old.cost + news);
            }
        }
        // What hides the change for good, as a fixed shadow may, must not lose the game.
        let is_stuck = reading.archive.after(self.best().picture).count() > 2;
        if is_stuck && next.iter().all(|story| story.picture != reading.picture) {
            let alone = Comparison::alone(&now.evidence);
            self.explain(
                &[self.best()],
                &alone,
                reading,
                now,
                costs::FRESH_LOOK,
                &mut next,
            );
        }
        self.of_best(next)
    }

    /// The stories that a picture gives when it is judged by colour alone.
    pub fn afresh(&self, reading: Reading) -> Self {
        let mut next = Vec::new();
        if let Some(now) = reading.archive.get(reading.picture) {
            self.explain(
                &[self.best()],
                &Comparison::alone(&now.evidence),
                reading,
                now,
                0.0,
                &mut next,
            );
        }
        if next.is_empty() {
            self.clone()
        } else {
            self.of_best(next)
        }
    }

    /// Adds the continuations of stories that hang on one earlier picture.
    fn explain(
        &self,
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
                    && moves.last().is_some_and(|last| {
                        !last.is_castle()
                            && scorers[candidate.scorer]
                                .judge
                                .gain_of_shift(board, last.to())
                                > costs::ASKEW
                    });
                let mut story = continued(candidate, reading.picture, now, strained, is_askew);
                story.cost += surcharge + candidate.continuation.cost + misfit;
                next.push(story);
            }
        }
    }

    fn of_best(&self, mut stories: Vec<Story>) -> Self {
        stories.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let least = stories.first().map_or(0.0, |best| best.cost);
        let mut kept: Vec<Story> = Vec::new();
        let mut pictures: Vec<usize> = Vec::new();
        for mut story in stories {
            story.cost -= least;
            if story.cost > costs::HOPELESS {
                break;
            }
            let has_room = kept.len() < MOST_STORIES
                && (pictures.len() < MOST_EARLIER_PICTURES || pictures.contains(&story.picture));
            match kept.iter().position(|other| other.has_same_future(&story)) {
                Some(twin) => kept[twin].absorb(&story),
                None if !has_room => kept[0].absorb(&story),
                None => {
                    if !pictures.contains(&story.picture) {
                        pictures.push(story.picture);
                    }
                    kept.push(story);
                }
            }
        }
        Self {
            stories: kept,
            ..*self
        }
    }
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
