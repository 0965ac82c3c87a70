//! The race: a plain struct that follows the teams' pieces and reads no clock.

use std::sync::Arc;

use fastrand::Rng;

use crate::vision::{Figure, PIECES, Progress, Reading};
use kibitz_ecs::settings::TangramSettings;

/// How long the numbers count down before a round.
const COUNTDOWN_SECONDS: f64 = 3.0;

/// How long a figure must stay finished to win, so that a piece sliding past does not.
const HOLD_SECONDS: f64 = 0.5;

/// The least time for which the end of a round is shown.
const ENDING_SECONDS: f64 = 6.0;

/// However soon hints come, a team gets this long to choose where it builds.
const FIRST_HINT_SECONDS: f64 = 8.0;

/// With no more pieces than this in place, a figure is broken up.
const BROKEN_UP: usize = PIECES / 2;

/// Where a round stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// The target is shown, and the teams wait.
    Countdown,
    /// They build.
    Racing,
    /// One has finished, or both at once.
    Won,
    /// The winner's figure still lies there.
    Clearing,
    /// Nobody finished in time.
    TimeUp,
}

/// How one team is doing in this round.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Its pieces against the target.
    pub progress: Progress,
    /// How many pieces it has in place. A dip that lasts only a moment does not show here.
    pub score: usize,
    /// When it last had that many.
    scored_at: f64,
    /// Whether it has been stuck for long enough to be shown where a piece goes.
    pub needs_hint: bool,
    /// Whether it has won this round.
    pub has_won: bool,
    /// The most pieces that it has had in place, and when it got there.
    best: (usize, f64),
    finished_at: Option<f64>,
}

/// Rounds that follow each other by themselves.
#[derive(Clone)]
pub struct Race {
    figures: Arc<[Figure]>,
    rules: TangramSettings,
    rng: Rng,
    /// The figures that have not yet been a target in this turn through them all.
    to_come: Vec<usize>,
    target: usize,
    phase: Phase,
    since: f64,
    now: f64,
    standings: Vec<Standing>,
}

impl Race {
    /// A race whose first round begins with the first readings.
    pub fn new(figures: &super::Figures, rules: TangramSettings, seed: u64) -> Self {
        Self {
            figures: figures.0.clone(),
            rules,
            rng: Rng::with_seed(seed),
            to_come: Vec::new(),
            target: usize::MAX,
            phase: Phase::Countdown,
            since: 0.0,
            now: 0.0,
            standings: Vec::new(),
        }
    }

    /// The figure to be made, by its place among the [`Figures`](super::Figures).
    pub fn target(&self) -> usize {
        self.target.min(self.figures.len() - 1)
    }

    /// Where the round stands.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The seconds that are left of the countdown or of the round, and what share of it that is.
    pub fn time_left(&self) -> Option<(f64, f64)> {
        let length = match self.phase {
            Phase::Countdown => COUNTDOWN_SECONDS,
            Phase::Racing => self.rules.round_seconds.into(),
            _ => return None,
        };
        let left = (self.since + length - self.now).max(0.0);
        (length > 0.0).then(|| (left, left / length))
    }

    /// Each team's standing, in the order of the readings.
    pub fn standings(&self) -> &[Standing] {
        &self.standings
    }

    /// Begins the countdown for another figure, which is not one that lies on the table.
    pub fn next_round(&mut self, readings: &[Reading]) {
        let is_fresh = |figure: &usize| {
            *figure != self.target && readings.iter().all(|r| r.figure != Some(*figure))
        };
        if !self.to_come.iter().any(is_fresh) {
            self.to_come = (0..self.figures.len()).collect();
            self.rng.shuffle(&mut self.to_come);
        }
        let place = self.to_come.iter().position(is_fresh).unwrap_or(0);
        self.target = self.to_come.remove(place);
        self.standings = vec![Standing::default(); readings.len()];
        self.enter(Phase::Countdown);
    }

    /// Takes what is on the table at a later stamp. Photos have no time to count down or to hold.
    pub fn follow(&mut self, readings: &[Reading], now: f64, is_photo: bool) {
        self.now = now;
        if self.standings.len() != readings.len() {
            self.next_round(readings);
        }
        let lasted = now - self.since;
        let stands = |team: &Standing| team.has_won && team.progress.placed() > BROKEN_UP;
        match self.phase {
            Phase::Won | Phase::TimeUp if lasted < ENDING_SECONDS && !is_photo => {}
            Phase::Won | Phase::Clearing if self.standings.iter().any(stands) => {
                self.phase = Phase::Clearing;
            }
            Phase::Won | Phase::Clearing | Phase::TimeUp => self.next_round(readings),
            Phase::Countdown | Phase::Racing => {}
        }
        if self.phase == Phase::Countdown && (is_photo || now - self.since >= COUNTDOWN_SECONDS) {
            self.enter(Phase::Racing);
        }
        self.judge(readings, if is_photo { 0.0 } else { HOLD_SECONDS });
    }

    fn judge(&mut self, readings: &[Reading], hold: f64) {
        let (now, is_racing) = (self.now, self.phase == Phase::Racing);
        for (team, reading) in self.standings.iter_mut().zip(readings) {
            team.progress = Progress::of(&reading.sight.pieces, &self.figures[self.target]);
            let placed = team.progress.placed();
            if placed >= team.score || now - team.scored_at >= 2.0 * hold {
                (team.score, team.scored_at) = (placed, now);
            }
            if placed > team.best.0 || !is_racing {
                team.best = (placed, now);
            }
            let least = if placed == 0 { FIRST_HINT_SECONDS } else { 0.0 };
            team.needs_hint =
                is_racing && now - team.best.1 >= least.max(self.rules.hint_seconds.into());
            let is_finished = is_racing && team.progress.is_complete();
            team.finished_at = is_finished.then(|| team.finished_at.unwrap_or(now));
            team.has_won |= team.finished_at.is_some_and(|at| now - at >= hold);
        }
        if is_racing && self.standings.iter().any(|team| team.has_won) {
            self.enter(Phase::Won);
        } else if is_racing && self.time_left().is_some_and(|(left, _)| left == 0.0) {
            self.enter(Phase::TimeUp);
        }
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.since) = (phase, self.now);
    }
}
