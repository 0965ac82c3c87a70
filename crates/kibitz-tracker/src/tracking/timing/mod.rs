//! The clock beside the board: presses, pauses, promotion keys and flags.

mod input;
mod log;
mod naming;
mod presses;
mod state;
mod stop;

use std::sync::Arc;

use shakmaty::{ByColor, Color, Position};

pub use input::ClockInput;
pub(crate) use log::ClockLog;
use naming::{Naming, Verdict};
pub use state::ClockState;

use super::Status;
use super::follower::Follower;
use kibitz_capture::{Frame, FrameKind};
use kibitz_game::{Game, TimeControl};

/// Keeps the clocks of a tracker's games.
#[derive(Default)]
pub(super) struct ClockTracker {
    control: Option<TimeControl>,
    /// One for each game.
    logs: Vec<ClockLog>,
    /// What was done to the clock since the last game was closed.
    waiting: ClockLog,
    /// The newest game's clock, unless it is read from photos.
    state: Option<Arc<ClockState>>,
    naming: Option<Naming>,
    /// The newest stamp.
    now: f64,
    are_photos: bool,
    /// When a press or a key stops waiting for its move.
    deadline: Option<f64>,
    /// The stamps of the keys that have matched no move, until they are asked for.
    unmatched: Vec<f64>,
    /// Whether a person is taking a move back.
    pub is_taking_back: bool,
}

impl ClockTracker {
    pub fn new(control: Option<TimeControl>) -> Self {
        Self {
            control,
            ..Self::default()
        }
    }

    pub fn state(&self) -> Option<&Arc<ClockState>> {
        self.state.as_ref()
    }

    fn open_log(&mut self) -> Option<&mut ClockLog> {
        self.logs.last_mut().filter(|log| log.stopped.is_none())
    }

    /// Opens the clock of a game that follows so many others.
    pub fn begin(&mut self, earlier: usize, follower: &Follower) {
        let from = follower.archive.first().and_then(|first| first.at);
        let from = from.unwrap_or(self.now);
        let mut log = match self.open_log() {
            Some(open) => open.split_off(from, false),
            None => {
                let mut waiting = std::mem::take(&mut self.waiting);
                let log = waiting.split_off(from, true);
                self.unmatched.extend(waiting.drain_presses());
                log
            }
        };
        log.control.clone_from(&self.control);
        self.logs.truncate(earlier);
        self.logs.push(log);
        self.drop_naming();
    }

    /// Starts the newest game's clock from the times that the part before it ended with.
    pub fn carry_over(&mut self, before: &Game, follower: &Follower) {
        let from = follower.archive.first().and_then(|first| first.at);
        let turns = before.positions().into_iter().map(|it| it.turn());
        let mut left = ByColor::<Option<f64>>::default();
        for (side, ply) in turns.zip(&before.plies) {
            left[side] = ply.time.left.or(left[side]);
        }
        for side in Color::ALL {
            if let (Some(log), Some(at), Some(left)) = (self.logs.last_mut(), from, left[side]) {
                log.note(at, &ClockInput::SetTime(side, left));
            }
        }
    }

    fn drop_naming(&mut self) {
        self.unmatched.extend(self.naming.take().map(|key| key.at));
    }

    /// See [`Tracker::take_unmatched_keys`](super::Tracker::take_unmatched_keys).
    pub fn take_unmatched(&mut self, is_finished: bool) -> Vec<f64> {
        if is_finished {
            self.drop_naming();
            self.unmatched.extend(self.waiting.drain_presses());
        }
        self.unmatched.sort_by(f64::total_cmp);
        std::mem::take(&mut self.unmatched)
    }

    /// A game's clock, for its journal. Photos have none.
    pub fn log(&self, game: usize) -> Option<&ClockLog> {
        self.logs.get(game - 1).filter(|_| !self.are_photos)
    }

    /// Puts a saved clock before what was done to the newest game's.
    pub fn restore(&mut self, mut saved: ClockLog, is_closed: bool) {
        if is_closed {
            self.now = saved.stamps_mut().fold(self.now, |now, at| now.max(*at));
            saved.stopped.get_or_insert(self.now);
        } else {
            saved.stopped = None;
        }
        if let Some(log) = self.logs.last_mut() {
            saved.append(std::mem::take(log));
            *log = saved;
        }
    }

    /// Takes the stamp of a frame that is about to be read.
    pub fn advance(&mut self, frame: &Frame) {
        self.now = self.now.max(frame.at);
        self.are_photos = frame.kind == FrameKind::Photo;
    }

    /// Takes what the newest frame showed, and says whether the game has to be written anew.
    pub fn watch(&mut self, follower: &Follower, game: &Game) -> bool {
        let (now, Some(log), Some(state)) = (self.now, self.logs.last_mut(), &self.state) else {
            return false;
        };
        // Players who clear the board or analyse have finished, whatever the clock says.
        let is_played = || matches!(follower.status(), Status::WhiteToMove | Status::BlackToMove);
        if log.control.is_some() && is_played() {
            log.watched = now;
        }
        let has_cleared = follower.is_in_step() && log.clear(follower.seen_at_rest);
        has_cleared
            || self.deadline.is_some_and(|deadline| now >= deadline)
            || log.flag_after(state, game, now) != game.flag_after
    }

    /// Takes an input. `newest` is the last game and its follower.
    pub fn take(&mut self, at: f64, input: &ClockInput, newest: Option<(&mut Follower, &Game)>) {
        self.now = self.now.max(at);
        let at = self.now;
        match (input, newest) {
            (ClockInput::SetControl(control), _) => {
                self.control.clone_from(control);
                if let Some(log) = self.open_log() {
                    log.control.clone_from(control);
                }
            }
            (&ClockInput::Promote(role), Some((follower, game))) => {
                self.name(follower, game, false);
                self.drop_naming();
                let plies = game.plies.len();
                self.naming = Some(Naming { role, at, plies });
            }
            (ClockInput::Promote(_), None) => self.unmatched.push(at),
            (ClockInput::Stop, newest) => {
                if let Some((log, (_, game))) = self.open_log().zip(newest) {
                    log.stop(at, game);
                }
            }
            (_, Some((follower, game))) if !follower.is_closed => {
                if *input == ClockInput::Press {
                    follower.observer.force_next_read();
                }
                let Some(log) = self.logs.last_mut() else {
                    return;
                };
                let may_go_on = matches!(input, ClockInput::Resume | ClockInput::Start);
                let was_stopped = may_go_on && game.ending.is_none() && log.go_on(at, game);
                // A pause that began before the stop outlasts it.
                if !(was_stopped && *input == ClockInput::Resume) {
                    log.note(at, input);
                }
            }
            _ => self.waiting.note(at, input),
        }
    }

    /// Gives a key's piece to its promotion, and says whether it did.
    fn name(&mut self, follower: &mut Follower, game: &Game, may_wait: bool) -> bool {
        let Some(naming) = self.naming else {
            return false;
        };
        let may_wait = may_wait && self.now < naming.deadline();
        let verdict = naming.verdict(game, may_wait);
        match verdict {
            Verdict::Waits => {}
            Verdict::Void => self.drop_naming(),
            Verdict::Names(..) => self.naming = None,
        }
        matches!(verdict, Verdict::Names(ply, uci) if follower.rewrite(ply, &[uci], true).is_ok())
    }

    /// The follower's game with its times. `number` counts from 1, and `old` is how it last was.
    pub fn transcribe(&mut self, number: usize, follower: &mut Follower, old: &Game) -> Game {
        let (now, are_photos, is_newest) = (self.now, self.are_photos, number == self.logs.len());
        let is_by_hand = std::mem::take(&mut self.is_taking_back);
        let mut game = follower.game();
        let log = &mut self.logs[number - 1];
        let is_closing = follower.is_closed && log.stopped.is_none();
        let is_given = |game: &Game| game.ending.is_some_and(|end| !end.reason.is_automatic());
        if log.stopped.is_none() {
            match (is_given(old), is_given(&game)) {
                (false, true) => log.stop(now, &game),
                (true, false) => _ = log.go_on(now, &game),
                _ => {}
            }
        }
        if is_closing {
            log.stopped = Some(now);
        }
        let standing = game.plies.len();
        if let Some(gone @ [_, ..]) = old.plies.get(standing..)
            && game
                .plies
                .iter()
                .zip(&old.plies)
                .all(|(new, old)| new.uci == old.uci)
        {
            let are_undone = is_by_hand || follower.beam.best().rewound_from.is_some();
            log.remove(now, standing, gone, are_undone);
        }
        let log = if are_photos {
            ClockLog::default()
        } else {
            log.clone()
        };
        log.press(&mut game);
        if is_newest && self.name(follower, &game, !follower.is_closed && !are_photos) {
            game = follower.game();
            log.press(&mut game);
        }
        let state = log.time(&mut game, now);
        // The moves that were put before a part were timed by another clock.
        for (ply, old) in game.plies.iter_mut().zip(&follower.restored) {
            if ply.uci == old.uci && ply.at.is_none() {
                ply.time = old.time;
            }
        }
        if is_closing {
            let unmatched = self.logs[number - 1].unmatched(&game);
            self.unmatched.extend(unmatched.iter().map(|key| key.at));
        }
        if is_newest {
            let waits = [
                log.pending(&game, now).map(|(_, deadline)| deadline),
                self.naming.map(|naming| naming.deadline()),
            ];
            let later = waits.into_iter().flatten().filter(|at| *at > now);
            self.deadline = later.reduce(f64::min);
            if self.state.as_deref() != Some(&state) {
                self.state = (!are_photos).then(|| Arc::new(state));
            }
        }
        game
    }

    pub fn forget(&mut self, game: usize) {
        self.logs.remove(game - 1);
    }

    /// Forgets the clocks of all but the first so many games.
    pub fn truncate(&mut self, games: usize) {
        self.logs.truncate(games);
        self.state = None;
    }
}
