//! What a desk does with keys and with the clock.

use std::collections::VecDeque;
use std::time::Instant;

use super::Desk;
use crate::settings::{KeyAction, Presses};
use crate::table::errands::Errand;
use crate::table::scribe::Report;
use crate::table::{is_worth_keeping, promoted_piece};
use crate::tracking::{ClockInput, Correction};

/// Seconds within which a key that comes again is being held: a terminal repeats it this late.
const HELD: f64 = 0.75;
/// Seconds after a recording's end in which its presses still count, as the last move's may.
pub(super) const AFTER_THE_END: f64 = 10.0;

pub(super) struct KeyState {
    /// The presses of a recording that its frames have not reached.
    script: VecDeque<(f64, KeyAction)>,
    /// The last key of the script and the last live one, each by its own time.
    last: [Option<(KeyAction, f64)>; 2],
    /// What live keys are timed from, since a source's stamps may stand still or race.
    epoch: Instant,
}

impl KeyState {
    pub fn new(Presses(script): Presses) -> Self {
        Self {
            script: script.into(),
            last: [None; 2],
            epoch: Instant::now(),
        }
    }

    /// Whether a key only repeats the last. The tracker tells that of presses itself.
    fn is_held(&mut self, action: KeyAction, seconds: f64, is_live: bool) -> bool {
        let last = self.last[usize::from(is_live)].replace((action, seconds));
        action != KeyAction::Press
            && last.is_some_and(|(other, then)| other == action && seconds - then <= HELD)
    }

    pub fn drop_script(&mut self) {
        self.script.clear();
    }
}

impl Desk {
    /// Obeys a recording's keys up to a stamp.
    pub(super) fn play_script(&mut self, until: f64, report: &mut Report) {
        while let Some((at, action)) = self.keys.script.pop_front_if(|key| key.0 <= until) {
            if !self.keys.is_held(action, at, false) {
                self.obey(action, at, Instant::now(), report);
            }
        }
    }

    pub(super) fn take_key(&mut self, action: KeyAction, moment: Instant, report: &mut Report) {
        let seconds = moment.saturating_duration_since(self.keys.epoch);
        if !self.keys.is_held(action, seconds.as_secs_f64(), true) {
            self.obey(action, self.time().stamp(moment), moment, report);
        }
    }

    fn obey(&mut self, action: KeyAction, at: f64, since: Instant, report: &mut Report) {
        let games = self.ledger.count();
        if matches!(action, KeyAction::Stop | KeyAction::Restart) && games > 0 {
            self.correct(games, &Correction::NewGame, since, report);
        }
        let input = match action {
            KeyAction::Press => Some(ClockInput::Press),
            KeyAction::Start | KeyAction::Restart => Some(ClockInput::Start),
            KeyAction::Pause => {
                let reading = self.clock.as_ref().and_then(|clock| clock.reading(at));
                (reading.filter(|_| self.clock.as_ref().is_some_and(|c| !c.is_stopped()))).map(
                    |reading| match reading.is_paused {
                        true => ClockInput::Resume,
                        false => ClockInput::Pause,
                    },
                )
            }
            KeyAction::SetUp | KeyAction::Print | KeyAction::Lichess => {
                return self.send_errand(action, report);
            }
            _ => promoted_piece(action).map(ClockInput::Promote),
        };
        if let Some(input) = input {
            self.operate_clock(at, &input, since, report);
        }
    }

    /// The one way to a tracker's clock, wherever an input comes from.
    pub(super) fn operate_clock(
        &mut self,
        at: f64,
        input: &ClockInput,
        since: Instant,
        report: &mut Report,
    ) {
        if let ClockInput::SetControl(control) = input {
            self.options.time_control.clone_from(control);
        }
        if let Some(newest) = self.ledger.newest() {
            self.ask(newest, since, report, |t| Ok(t.operate_clock(at, input)));
        }
    }

    fn send_errand(&mut self, action: KeyAction, report: &mut Report) {
        // The players may have set the pieces up again before they think of their sheet.
        let mut games = self.ledger.entries().iter().map(|entry| &entry.game);
        let game = games.rfind(|game| is_worth_keeping(game)).cloned();
        report.record.errands.push(match (action, game) {
            (KeyAction::SetUp, _) => Errand::SetUp,
            (KeyAction::Print, Some(game)) => Errand::Print(game),
            (_, Some(game)) => Errand::Lichess(game),
            (_, None) => {
                let refusal = "no move has been read yet; press the key again during a game";
                tracing::warn!("{refusal}");
                return report.record.refusals.push(refusal.to_owned());
            }
        });
        self.describe(report);
    }
}
