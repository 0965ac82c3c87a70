//! The stories that are kept alive, and how a picture moves them on.

mod explaining;
mod misfit;
mod named;
mod sequel;

use std::sync::Arc;

use self::explaining::{Candidate, explain};
use super::archive::Archive;
use super::costs;
use super::line::Line;
use super::story::{Rival, Story};
use crate::vision::Comparison;

const MOST_STORIES: usize = 16;
/// Each earlier picture that stories hang on costs a comparison.
const MOST_EARLIER_PICTURES: usize = 3;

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
                explain(&stories, &comparison, reading, now, 0.0, &mut next);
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
            explain(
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
            explain(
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
