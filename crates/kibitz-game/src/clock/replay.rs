//! Running the clock through a game's turns.

use shakmaty::{ByColor, Color, Position};

use super::completion::{Completion, completions};
use super::control::Period;
use super::side_clock::SideClock;
use super::{Clock, ClockReading, Flag, Intervention};
use crate::{Game, PlyTime};

/// The times of the first `plies` of a game, and the clock's reading at `now`.
pub(super) fn replay(
    clock: &Clock,
    game: &Game,
    plies: usize,
    now: f64,
) -> (Vec<PlyTime>, Option<ClockReading>) {
    let open = |side| SideClock::open(clock.control.as_ref()?.periods(side));
    let mut replay = Replay {
        interventions: &clock.interventions,
        side_clocks: ByColor::new_with(open),
        side: game.start.position().turn(),
        since: None,
        is_exact: true,
        used: 0.0,
        is_paused: false,
        flag: None,
        plies: 0,
    };
    replay.begin_turn(clock.started.filter(|at| *at <= now), true);
    let times = (completions(&game.plies, clock.started).into_iter())
        .take(plies)
        .take_while(|completion| completion.is_none_or(|completion| completion.at <= now))
        .map(|completion| replay.complete_turn(completion))
        .collect();
    let is_over = game.ending.is_some() && replay.plies == game.plies.len();
    if !is_over {
        replay.run_to(now);
    }
    (times, replay.reading(is_over))
}

struct Replay<'a, P> {
    /// Those still to come.
    interventions: &'a [(f64, Intervention)],
    side_clocks: ByColor<Option<SideClock<P>>>,
    side: Color,
    /// The stamp up to which the turn has been counted, once the clock has started.
    since: Option<f64>,
    /// Whether the start of the turn is known exactly.
    is_exact: bool,
    used: f64,
    is_paused: bool,
    flag: Option<Flag>,
    plies: usize,
}

impl<P: Iterator<Item = Period>> Replay<'_, P> {
    fn begin_turn(&mut self, at: Option<f64>, is_exact: bool) {
        (self.since, self.is_exact, self.used) = (at, is_exact, 0.0);
        if let Some(side_clock) = &mut self.side_clocks[self.side] {
            side_clock.begin_turn();
        }
    }

    fn run_to(&mut self, stamp: f64) {
        while let Some((&(at, intervention), later)) = self.interventions.split_first()
            && at <= stamp
        {
            self.interventions = later;
            self.count_to(at);
            match intervention {
                Intervention::Pause => self.is_paused = true,
                Intervention::Resume => self.is_paused = false,
                Intervention::TakeBack => (self.used, self.is_exact) = (0.0, true),
                Intervention::SetWhite(left) => self.correct(Color::White, left),
                Intervention::SetBlack(left) => self.correct(Color::Black, left),
            }
        }
        self.count_to(stamp);
    }

    fn count_to(&mut self, stamp: f64) {
        if let Some(since) = self.since.filter(|since| *since < stamp) {
            self.since = Some(stamp);
            if !self.is_paused {
                self.used += stamp - since;
            }
        }
    }

    fn correct(&mut self, side: Color, left: f64) {
        let is_running = side == self.side;
        if let Some(side_clock) = &mut self.side_clocks[side] {
            side_clock.correct(left, if is_running { self.used } else { 0.0 });
            side_clock.is_estimate = false;
            self.is_exact |= is_running;
            self.flag = self.flag.filter(|flag| flag.side != side);
        }
    }

    fn is_estimate(&self, side: Color) -> bool {
        let side_clock = self.side_clocks[side].as_ref();
        side_clock.is_some_and(|side_clock| side_clock.is_estimate)
            || (side == self.side && !self.is_exact)
    }

    fn note_flag(&mut self) {
        let side_clock = self.side_clocks[self.side].as_ref();
        if self.flag.is_none()
            && side_clock.is_some_and(|side_clock| side_clock.has_run_out(self.used))
        {
            self.flag = Some(Flag {
                side: self.side,
                after: self.plies,
                is_estimate: self.is_estimate(self.side),
            });
        }
    }

    fn complete_turn(&mut self, completion: Option<Completion>) -> PlyTime {
        let was_running = self.since.is_some();
        if let Some(completion) = completion {
            self.run_to(completion.at);
        }
        let is_exact = completion.is_some_and(|completion| completion.is_exact);
        self.is_exact &= is_exact;
        self.note_flag();
        let is_estimate = self.is_estimate(self.side);
        let left = self.side_clocks[self.side].as_mut().map(|side_clock| {
            side_clock.complete_turn(self.used);
            // A turn before the clock started cost no time, so its stamp's accuracy does not
            // matter.
            side_clock.is_estimate |= is_estimate && was_running;
            side_clock.left(0.0)
        });
        let time = match (completion, left, was_running) {
            (None, ..) | (_, None, false) => PlyTime::default(),
            _ => PlyTime {
                left,
                spent: was_running.then_some(self.used),
                is_estimate,
            },
        };
        (self.side, self.plies) = (!self.side, self.plies + 1);
        self.begin_turn(completion.map(|completion| completion.at), is_exact);
        time
    }

    fn reading(mut self, is_over: bool) -> Option<ClockReading> {
        self.note_flag();
        let is_running = self.since.is_some() && !is_over;
        let used = |side| if side == self.side { self.used } else { 0.0 };
        let left = |side| Some(self.side_clocks[side].as_ref()?.left(used(side)));
        Some(ClockReading {
            left: ByColor {
                white: left(Color::White)?,
                black: left(Color::Black)?,
            },
            delay_left: self.side_clocks[self.side].as_ref()?.delay_left(self.used),
            running: (is_running && !self.is_paused).then_some(self.side),
            is_paused: self.is_paused,
            is_estimate: ByColor::new_with(|side| self.is_estimate(side)),
            flag: self.flag,
        })
    }
}
