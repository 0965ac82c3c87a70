//! What a worker does with keys and with the clock.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::time::Instant;

use shakmaty::Color;

use super::TableWorker;
use crate::settings::{KeyAction, Presses};
use crate::table::journal_writer::WriteJob;
use crate::table::store::has_play;
use crate::table::{AppAction, Refusal, promoted_piece};
use kibitz_game::{Ending, sheet};
use kibitz_tracker::tracking::{ClockInput, Correction};

/// A key that comes again within this time is being held down. A terminal's first repeat is this slow.
const KEY_REPEAT_SECONDS: f64 = 0.75;
/// Seconds after a recording's end in which its presses still count, as the last move's may.
pub(super) const LATE_PRESS_SECONDS: f64 = 10.0;

/// How many of the keys that matched no move are listed with their times.
const MAX_LISTED_KEYS: usize = 5;

pub(super) struct KeyState {
    /// The presses of a recording that its frames have not reached.
    script: VecDeque<(f64, KeyAction)>,
    /// The last key of the script and the last live one, each by its own time.
    last: [Option<(KeyAction, f64)>; 2],
    /// Live keys are timed from here, since a source's stamps may stop or run fast.
    epoch: Instant,
    /// The plies before the current game's flag fell, once that has been logged.
    flag_after: Option<usize>,
}

impl KeyState {
    pub fn new(Presses(script): Presses) -> Self {
        Self {
            script: script.into(),
            last: [None; 2],
            epoch: Instant::now(),
            flag_after: None,
        }
    }

    /// Whether a key only repeats the last. The tracker tells that of presses itself.
    fn is_held(&mut self, action: KeyAction, seconds: f64, is_live: bool) -> bool {
        let last = self.last[usize::from(is_live)].replace((action, seconds));
        action != KeyAction::Press
            && last.is_some_and(|(other, then)| {
                other == action && seconds - then <= KEY_REPEAT_SECONDS
            })
    }
}

impl TableWorker {
    /// Presses a recording's keys up to a stamp.
    pub(super) fn press_scripted_keys(&mut self, until: f64, job: &mut WriteJob) {
        while let Some((at, action)) = self.keys.script.pop_front_if(|key| key.0 <= until) {
            if !self.keys.is_held(action, at, false) {
                self.run_key(action, at, Instant::now(), job);
            }
        }
    }

    pub(super) fn press_live_key(
        &mut self,
        action: KeyAction,
        moment: Instant,
        job: &mut WriteJob,
    ) {
        let seconds = moment.saturating_duration_since(self.keys.epoch);
        if !self.keys.is_held(action, seconds.as_secs_f64(), true) {
            self.run_key(action, self.time.stamp(moment), moment, job);
        }
    }

    fn run_key(&mut self, action: KeyAction, at: f64, since: Instant, job: &mut WriteJob) {
        let is_online = self.shared.is_online.load(Ordering::Relaxed);
        if action == KeyAction::Confirm || (is_online && action.is_result()) {
            return job.update.actions.push(AppAction::Key(action));
        }
        let games = self.store.count();
        if matches!(action, KeyAction::Stop | KeyAction::Restart) && games > 0 {
            self.correct(games, &Correction::NewGame, since, job);
        }
        let input = match action {
            KeyAction::Press => Some(ClockInput::Press),
            KeyAction::Start | KeyAction::Restart => Some(ClockInput::Start),
            KeyAction::Pause => {
                let reading = self.clock.as_ref().and_then(|clock| clock.reading(at));
                reading
                    .filter(|_| self.clock.as_ref().is_some_and(|c| !c.is_stopped()))
                    .map(|reading| {
                        if reading.is_paused {
                            ClockInput::Resume
                        } else {
                            ClockInput::Pause
                        }
                    })
            }
            KeyAction::SetUp | KeyAction::Print | KeyAction::Lichess => {
                return self.request_action(action, job);
            }
            _ if action.is_result() => {
                return match self.ending_by_key(action, at) {
                    Ok(ending) => self.correct(games, &Correction::End(ending), since, job),
                    Err(refusal) => log_and_refuse(refusal, job),
                };
            }
            _ => promoted_piece(action).map(ClockInput::Promote),
        };
        if let Some(input) = input {
            self.operate_clock(at, &input, since, job);
        }
    }

    /// The ending that a result's key gives the game on the board, or why it gives none.
    fn ending_by_key(&self, action: KeyAction, at: f64) -> Result<Ending, Refusal> {
        let tracker = self.store.newest_tracker();
        let game = tracker.and_then(|tracker| tracker.games().last());
        // The pieces may have been set up again, and then the key is late for the game before.
        let game = game
            .filter(|game| !game.plies.is_empty())
            .ok_or(Refusal::ResultBeforeMoves)?;
        match action {
            _ if game.ending.is_some() => Err(Refusal::HasResult),
            KeyAction::WhiteResigns => Ok(Ending::resignation(Color::White)),
            KeyAction::BlackResigns => Ok(Ending::resignation(Color::Black)),
            KeyAction::ClaimFlag => self
                .clock
                .as_ref()
                .and_then(|clock| clock.claim(game, at))
                .ok_or(Refusal::NoFlagFell),
            _ => Ok(Ending::AGREED_DRAW),
        }
    }

    /// Logs a flag that has just fallen, and the keys that have turned out to match no move.
    pub(super) fn log_clock_warnings(&mut self, is_finished: bool) {
        let board = self.store.options.board;
        let place = (board > 0).then(|| format!("board {board}: "));
        let place = place.unwrap_or_default();
        let Some(tracker) = self.store.newest().and_then(|n| self.store.tracker(n)) else {
            return;
        };
        let game = tracker.games().last();
        let flag_after = game.and_then(|game| game.flag_after);
        if std::mem::replace(&mut self.keys.flag_after, flag_after) != flag_after
            && let Some(flag) = game.filter(|g| g.ending.is_none()).and_then(sheet::flag)
        {
            tracing::info!("{place}{flag}; that is a result only if someone claims it");
        }
        let unmatched = tracker.take_unmatched_keys(is_finished);
        if !unmatched.is_empty() {
            tracing::warn!(
                "{place}{} matched no move; check that no move is missing there",
                describe_presses(&unmatched)
            );
        }
        if is_finished && !self.keys.script.is_empty() {
            let late = Vec::from_iter(self.keys.script.drain(..).map(|(at, _)| at));
            tracing::warn!(
                "{place}{} came after the last frame and matched no move; write the times in \
                 seconds from the first frame",
                describe_presses(&late)
            );
        }
    }

    /// The one way to a tracker's clock, wherever an input comes from.
    pub(super) fn operate_clock(
        &mut self,
        at: f64,
        input: &ClockInput,
        since: Instant,
        job: &mut WriteJob,
    ) {
        if let ClockInput::SetControl(control) = input {
            self.options.time_control.clone_from(control);
        }
        if let Some(newest) = self.store.newest() {
            self.call_tracker(newest, since, job, |t| Ok(t.operate_clock(at, input)));
        }
    }

    fn request_action(&mut self, action: KeyAction, job: &mut WriteJob) {
        // The players may have set the pieces up again before they think of their sheet.
        let mut games = self.store.entries().iter().map(|entry| &entry.game);
        let game = games.rfind(|game| has_play(game)).cloned();
        job.update.actions.push(match (action, game) {
            (KeyAction::SetUp, _) => AppAction::SetUp,
            (KeyAction::Print, Some(game)) => AppAction::Print(game),
            (_, Some(game)) => AppAction::Lichess(game),
            (_, None) => return log_and_refuse(Refusal::NoMoveYet, job),
        });
        self.add_snapshot(job);
    }
}

/// A key may come from a terminal, where there is no window to show a refusal.
fn log_and_refuse(refusal: Refusal, job: &mut WriteJob) {
    tracing::warn!("{refusal}");
    job.update.refusals.push(refusal);
}

/// Such as `2 presses (at 4.2 s, 9.0 s)`.
fn describe_presses(stamps: &[f64]) -> String {
    let listed = stamps.iter().take(MAX_LISTED_KEYS);
    let listed = Vec::from_iter(listed.map(|at| format!("{at:.1} s"))).join(", ");
    match stamps.len() {
        1 => format!("1 press (at {listed})"),
        count if count <= MAX_LISTED_KEYS => format!("{count} presses (at {listed})"),
        count => format!("{count} presses (at {listed} and later)"),
    }
}
