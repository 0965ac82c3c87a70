//! All that was done to one game's clock, and the times that follow from it.

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

use super::presses::{self, BOUNCE, Press, REPEAT};
use super::{ClockInput, ClockState, flag};
use kibitz_game::{Clock, Game, Ply, TimeControl};

/// Seconds for which a press is believed to have a move that an arm still hides.
const LONGEST_HIDING: f64 = 5.0;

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
    /// The last press, also if it was a bounce.
    last_contact: Option<f64>,
    /// The last stamp at which the game was seen to go on. No flag falls after it.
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
        } else if (self.last_contact.replace(at)).is_none_or(|last| at - last > BOUNCE) {
            self.presses.push(Press { at, cleared: None });
        }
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
        let presses = (self.presses.iter_mut()).map(|p| [Some(&mut p.at), p.cleared.as_mut()]);
        let takebacks = self.takebacks.iter_mut();
        (presses.chain(takebacks.map(|t| [Some(&mut t.at), t.first_press.as_mut()])))
            .chain([[self.last_contact.as_mut(), self.stopped.as_mut()]])
            .flatten()
            .flatten()
            .chain(self.interventions.iter_mut().map(|(at, _)| at))
            .chain([&mut self.watched])
    }

    /// Notes that the whole board was seen at rest, and says whether a press was waiting for that.
    pub(super) fn clear(&mut self, at: f64) -> bool {
        let waiting = (self.presses.iter_mut().rev()).take_while(|press| press.cleared.is_none());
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

    /// Finds each ply's press.
    pub(super) fn press(&self, game: &mut Game) {
        let is_taken_back = |press: &Press| {
            self.takebacks(game).any(|takeback| {
                (takeback.first_press)
                    .is_some_and(|first| (first..=takeback.at).contains(&press.at))
            })
        };
        let presses: Vec<Press> = (self.presses.iter().copied())
            .filter(|press| !is_taken_back(press))
            .collect();
        presses::assign(&mut game.plies, &presses);
    }

    /// The stamp of a press whose move has not been read yet, and when that stops being believed.
    pub(super) fn pending(&self, game: &Game, now: f64) -> Option<(f64, f64)> {
        let (press, last) = (self.presses.last()?, game.plies.last()?);
        let deadline = press.at + LONGEST_HIDING;
        let is_new = last.pressed.is_some_and(|at| press.at - at > REPEAT);
        (is_new && press.cleared.is_none() && now < deadline && game.ending.is_none())
            .then_some((press.at, deadline))
    }

    fn clock(&self, game: &Game, control: Option<TimeControl>) -> Clock {
        let mut clock = Clock::new(control);
        let first_move = game.plies.iter().find_map(|ply| ply.pressed.or(ply.at));
        let starts = (self.interventions.iter())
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
        clock
    }

    /// The stamp up to which a flag may have fallen.
    fn horizon(&self, game: &Game, now: f64) -> f64 {
        let pending = self.pending(game, now);
        pending.map_or(self.watched, |(at, _)| at.min(self.watched))
    }

    pub(super) fn has_flag_fallen(&self, state: &ClockState, game: &Game, now: f64) -> bool {
        self.control.is_some()
            && game.ending.is_none()
            && flag::fall(&state.clock, game, self.horizon(game, now)).is_some()
    }

    /// Writes the times and any flag into a game whose plies have their presses.
    pub(super) fn time(&self, game: &mut Game, now: f64) -> ClockState {
        let clock = self.clock(game, self.control.clone());
        if let Some((standing, ending)) = flag::fall(&clock, game, self.horizon(game, now)) {
            flag::end(game, standing, ending);
        }
        clock.write_times(game);
        let mut turns = game.clone();
        if let Some((at, _)) = self.pending(game, now) {
            let mut unseen = Ply::new(UciMove::Null);
            unseen.pressed = Some(at);
            turns.plies.push(unseen);
        }
        ClockState {
            control: self.control.clone(),
            clock: self.clock(game, self.control.clone().or_else(ClockState::stand_in)),
            turns,
            stopped: self.stopped,
        }
    }
}
