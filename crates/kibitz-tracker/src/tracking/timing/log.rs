//! All that was done to one game's clock, and the times that follow from it.

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

use super::presses::{self, BOUNCE, Press, REPEAT};
use super::stop::Stop;
use super::{ClockInput, ClockState};
use kibitz_game::{Clock, Game, Ply, TimeControl};

/// Seconds for which a press is believed to have a move that an arm still hides.
const MAX_HIDING: f64 = 5.0;

/// Moves were taken back.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct TakeBack {
    at: f64,
    /// How many plies were left.
    standing: usize,
    /// The first press of those that went.
    first_press: Option<f64>,
}

/// One game's clock. It holds no move's time, so it is right for any revision of the moves.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ClockLog {
    pub(super) control: Option<TimeControl>,
    presses: Vec<Press>,
    /// Starts, pauses and corrections.
    interventions: Vec<(f64, ClockInput)>,
    takebacks: Vec<TakeBack>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stops: Vec<Stop>,
    /// The last press, also if it was a bounce.
    last_contact: Option<f64>,
    /// The last stamp at which the game was seen to go on. No flag is noted after it.
    pub(super) watched: f64,
    /// When the game was closed.
    pub(super) stopped: Option<f64>,
}

impl ClockLog {
    pub(super) fn note(&mut self, at: f64, input: &ClockInput) {
        if matches!(input, ClockInput::SetTime(..)) {
            // It raises a flag at once, also while the camera is away.
            self.watched = self.watched.max(at);
        }
        if *input != ClockInput::Press {
            self.interventions.push((at, input.clone()));
        } else if self
            .last_contact
            .replace(at)
            .is_none_or(|last| at - last > BOUNCE)
        {
            self.presses.push(Press { at, cleared: None });
        }
    }

    /// Holds the clock still from this stamp on, unless it already is.
    pub(super) fn stop(&mut self, at: f64, game: &Game) {
        if self.stopped_since(game).is_none() {
            self.stops.pop_if(|stop| stop.until.is_none());
            self.stops.push(Stop {
                from: at,
                until: None,
            });
        }
    }

    /// Lets a stopped clock run again, and says whether it was stopped.
    pub(super) fn go_on(&mut self, at: f64, game: &Game) -> bool {
        let was_stopped = self.stopped_since(game).is_some();
        if let Some(stop) = self.stops.last_mut() {
            stop.until.get_or_insert(at);
        }
        was_stopped
    }

    fn stopped_since(&self, game: &Game) -> Option<f64> {
        let stop = self.stops.last()?;
        (stop.until.is_none() && stop.holds(game)).then_some(stop.from)
    }

    fn is_stopped(&self, at: f64, game: &Game) -> bool {
        let mut stops = self.stops.iter();
        stops.any(|stop| stop.contains(at) && stop.holds(game))
    }

    fn is_paused(&self, at: f64) -> bool {
        let earlier = self.interventions.iter().filter(|(then, _)| *then <= at);
        earlier.fold(false, |is_paused, (_, input)| match input {
            ClockInput::Pause => true,
            ClockInput::Resume | ClockInput::Start => false,
            _ => is_paused,
        })
    }

    /// Takes out the stamps of all its presses.
    pub(super) fn drain_presses(&mut self) -> impl Iterator<Item = f64> {
        self.presses.drain(..).map(|press| press.at)
    }

    /// Takes out what belongs to a game whose pieces stood ready at `from`. What was done to the
    /// clock while it waited, if it `was_waiting`, counts from then.
    pub(super) fn split_off(&mut self, from: f64, was_waiting: bool) -> Self {
        let is_later = |(at, _): &mut (f64, ClockInput)| was_waiting || *at >= from;
        let later = self.interventions.extract_if(.., is_later);
        let first_press = self.presses.partition_point(|press| press.at < from);
        Self {
            interventions: later.map(|(at, input)| (at.max(from), input)).collect(),
            presses: self.presses.split_off(first_press),
            ..Self::default()
        }
    }

    /// Adds what was done later. A game keeps the control that it has.
    pub(super) fn append(&mut self, later: Self) {
        self.control = self.control.take().or(later.control);
        self.presses.extend(later.presses);
        self.interventions.extend(later.interventions);
    }

    /// Every stamp, so that they can be counted from another moment.
    pub(crate) fn stamps_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        let presses = self
            .presses
            .iter_mut()
            .map(|p| [Some(&mut p.at), p.cleared.as_mut()]);
        let (takebacks, stops) = (self.takebacks.iter_mut(), self.stops.iter_mut());
        presses
            .chain(takebacks.map(|t| [Some(&mut t.at), t.first_press.as_mut()]))
            .chain(stops.map(|stop| [Some(&mut stop.from), stop.until.as_mut()]))
            .chain([[self.last_contact.as_mut(), self.stopped.as_mut()]])
            .flatten()
            .flatten()
            .chain(self.interventions.iter_mut().map(|(at, _)| at))
            .chain([&mut self.watched])
    }

    /// Notes that the whole board was seen at rest, and says whether a press was waiting for that.
    pub(super) fn clear(&mut self, at: f64) -> bool {
        let waiting = self
            .presses
            .iter_mut()
            .rev()
            .take_while(|press| press.cleared.is_none());
        let mut has_cleared = false;
        for press in waiting.filter(|press| press.at < at) {
            (press.cleared, has_cleared) = (Some(at), true);
        }
        has_cleared
    }

    /// Gives the time of these plies back. `are_undone` says that the players or a person took them
    /// back, and that they were no misreading; where the players press, their presses say so.
    pub(super) fn remove(&mut self, at: f64, standing: usize, gone: &[Ply], are_undone: bool) {
        let first_press = gone.iter().find_map(|ply| ply.pressed);
        if first_press.is_some() || (are_undone && self.presses.is_empty()) {
            self.takebacks.push(TakeBack {
                at,
                standing,
                first_press,
            });
        }
    }

    /// The takebacks that hold. One that was followed by moves from before it was a revision.
    fn takebacks<'a>(&'a self, game: &'a Game) -> impl Iterator<Item = &'a TakeBack> {
        self.takebacks.iter().filter(|takeback| {
            let next = game.plies.get(takeback.standing);
            next.is_none_or(|ply| ply.at.is_some_and(|at| at > takeback.at))
        })
    }

    /// The presses that may complete a move: not those of moves taken back, nor those of a
    /// stopped clock.
    fn valid_presses(&self, game: &Game) -> Vec<Press> {
        let is_taken_back = |press: &Press| {
            self.takebacks(game).any(|takeback| {
                takeback
                    .first_press
                    .is_some_and(|first| (first..=takeback.at).contains(&press.at))
            })
        };
        let is_valid = |press: &Press| !self.is_stopped(press.at, game) && !is_taken_back(press);
        self.presses.iter().copied().filter(is_valid).collect()
    }

    /// Finds each ply's press.
    pub(super) fn press(&self, game: &mut Game) {
        let presses = self.valid_presses(game);
        presses::assign(&mut game.plies, &presses);
    }

    /// The presses that neither completed a move nor started the clock.
    pub(super) fn unmatched(&self, game: &Game) -> Vec<Press> {
        let mut unmatched = presses::unmatched(&game.plies, &self.valid_presses(game));
        let first_move = first_move(game).unwrap_or(f64::INFINITY);
        let early = unmatched.partition_point(|press| press.at < first_move);
        if let Some(start) = early.checked_sub(1) {
            unmatched.remove(start);
        }
        unmatched
    }

    /// The stamp of a press whose move has not been read yet, and when that stops being believed.
    pub(super) fn pending(&self, game: &Game, now: f64) -> Option<(f64, f64)> {
        let (press, last) = (self.presses.last()?, game.plies.last()?);
        let deadline = press.at + MAX_HIDING;
        let is_new = last.pressed.is_some_and(|at| press.at - at > REPEAT);
        let is_running = game.ending.is_none() && !self.is_stopped(press.at, game);
        (is_new && press.cleared.is_none() && now < deadline && is_running)
            .then_some((press.at, deadline))
    }

    fn clock(&self, game: &Game, control: Option<TimeControl>) -> Clock {
        let mut clock = Clock::new(control);
        let first_move = first_move(game);
        let starts = self
            .interventions
            .iter()
            .filter(|(_, input)| *input == ClockInput::Start)
            .map(|(at, _)| *at);
        // Any earlier press was somebody trying the clock.
        let is_before = |at: &f64| first_move.is_none_or(|first| *at < first);
        let last_press = self.presses.iter().map(|p| p.at).rfind(is_before);
        let start = starts.take(1).filter(is_before).chain(last_press);
        if let Some(at) = start.reduce(f64::max) {
            clock.start(at);
        }
        for (at, input) in &self.interventions {
            match *input {
                ClockInput::Pause => clock.pause(*at),
                ClockInput::Resume | ClockInput::Start => clock.resume(*at),
                ClockInput::SetTime(side, left) if self.control.is_some() => {
                    clock.correct(*at, side, left);
                }
                _ => {}
            }
        }
        self.takebacks(game).for_each(|t| clock.take_back(t.at));
        for stop in self.stops.iter().filter(|stop| stop.holds(game)) {
            // A game that is over is read at its last moment, and does not show as paused.
            if stop.until.is_some() || game.ending.is_none() {
                clock.pause(stop.from);
            }
            if let Some(until) = stop.until.filter(|until| !self.is_paused(*until)) {
                clock.resume(until);
            }
        }
        clock
    }

    /// The stamp up to which a flag may have fallen.
    fn horizon(&self, game: &Game, now: f64) -> f64 {
        let pending = self.pending(game, now);
        pending.map_or(self.watched, |(at, _)| at.min(self.watched))
    }

    /// How many plies had been completed when a flag fell, if that is certain: the turn began
    /// with a press, and the board still showed the game.
    pub(super) fn flag_after(&self, state: &ClockState, game: &Game, now: f64) -> Option<usize> {
        self.control.as_ref()?;
        let flag = state.reading_until(self.horizon(game, now))?.flag?;
        game.plies.get(flag.after.checked_sub(1)?)?.pressed?;
        (!flag.is_estimate).then_some(flag.after)
    }

    /// Writes the times and any flag into a game whose plies have their presses.
    pub(super) fn time(&self, game: &mut Game, now: f64) -> ClockState {
        self.clock(game, self.control.clone()).write_times(game);
        let mut turns = game.clone();
        if let Some((at, _)) = self.pending(game, now) {
            let mut unseen = Ply::new(UciMove::Null);
            unseen.pressed = Some(at);
            turns.plies.push(unseen);
        }
        // The clock ran on from the last move until the result was given.
        let is_given = game.ending.is_some_and(|end| !end.reason.is_automatic());
        let ended = self
            .stopped_since(game)
            .or(self.stopped)
            .filter(|_| is_given);
        turns.ending.take_if(|_| ended.is_some());
        let unmatched = self.unmatched(game).into_iter();
        let state = ClockState {
            control: self.control.clone(),
            clock: self.clock(game, self.control.clone().or_else(ClockState::stand_in)),
            turns,
            stopped: ended.or(self.stopped),
            // Until the board is seen again, an arm may be hiding a press's move.
            unmatched_presses: unmatched.filter(|press| press.cleared.is_some()).count(),
        };
        game.flag_after = self.flag_after(&state, game, now);
        state
    }
}

fn first_move(game: &Game) -> Option<f64> {
    game.plies.iter().find_map(|ply| ply.pressed.or(ply.at))
}
