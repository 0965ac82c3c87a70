//! A phone's own times as moments here, and how often it may call.

use std::time::{Duration, Instant};

use serde::Deserialize;

/// A page sends six frames a second, and more only to catch up after a drop.
pub(super) const MAX_REQUESTS_PER_SECOND: u32 = 40;

/// An older frame counts as this old.
const MAX_AGE: Duration = Duration::from_secs(3600);

/// What a page says with each frame. The times are milliseconds on a clock that never runs back.
#[derive(Debug, Clone, Copy, Deserialize)]
pub(super) struct FrameHeading {
    /// Differs each time that the page is loaded, which starts its clock again.
    pub run: u32,
    pub taken: u32,
    pub sent: u32,
    /// The percentage left, while the phone is not charging.
    pub battery: Option<u8>,
}

/// Relates a page's clock to this computer's.
#[derive(Default)]
pub(super) struct PhoneClock {
    run: Option<u32>,
    /// The sending time and the arrival of the request that was quickest on its way.
    quickest: Option<(u32, Instant)>,
    /// When the last frame that was accepted was taken.
    last_taken: Option<u32>,
}

impl PhoneClock {
    /// When a frame was taken. `None` if it has come before, and only the answer was lost.
    pub fn moment_of(&mut self, frame: &FrameHeading, arrived: Instant) -> Option<Instant> {
        if self.run.replace(frame.run) != Some(frame.run) {
            (self.quickest, self.last_taken) = (None, None);
        }
        if self.moment(frame.sent).is_none_or(|due| arrived < due) {
            self.quickest = Some((frame.sent, arrived));
        }
        if self.last_taken.is_some_and(|last| frame.taken <= last) {
            return None;
        }
        let oldest = arrived.checked_sub(MAX_AGE);
        let moment = self.moment(frame.taken).max(oldest).unwrap_or(arrived);
        Some(moment.min(arrived))
    }

    pub fn accept(&mut self, frame: &FrameHeading) {
        self.last_taken = Some(frame.taken);
    }

    fn moment(&self, time: u32) -> Option<Instant> {
        let (sent, arrived) = self.quickest?;
        let apart = Duration::from_millis(time.abs_diff(sent).into());
        if time < sent {
            arrived.checked_sub(apart)
        } else {
            arrived.checked_add(apart)
        }
    }
}

/// Admits a steady rate of requests, and a second's worth at once.
#[derive(Default)]
pub(super) struct RateLimit {
    /// When all that was admitted would have been due at the steady rate.
    due: Option<Instant>,
}

impl RateLimit {
    pub fn admits(&mut self, now: Instant) -> bool {
        const SECOND: Duration = Duration::from_secs(1);
        let due = self.due.map_or(now, |due| due.max(now)) + SECOND / MAX_REQUESTS_PER_SECOND;
        let is_admitted = due <= now + SECOND;
        if is_admitted {
            self.due = Some(due);
        }
        is_admitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds of each frame's moment, from its run, its two times and its arrival.
    fn moments<const N: usize>(frames: [(u32, u32, u32, u64); N]) -> [Option<u128>; N] {
        let (mut clock, start) = (PhoneClock::default(), Instant::now());
        frames.map(|(run, taken, sent, arrived)| {
            let heading = FrameHeading {
                run,
                taken,
                sent,
                battery: None,
            };
            let moment = clock.moment_of(&heading, start + Duration::from_millis(arrived))?;
            clock.accept(&heading);
            Some((moment - start).as_millis())
        })
    }

    #[test]
    fn frames_keep_their_intervals_through_a_drop_and_a_slow_network() {
        let frames = [
            (1, 5000, 5000, 100),
            (1, 5200, 5200, 900),
            (1, 5200, 64_000, 59_100),
            (1, 7000, 64_100, 59_200),
        ];
        assert_eq!(moments(frames), [Some(100), Some(300), None, Some(2100)]);
    }

    #[test]
    fn a_reload_starts_the_clock_again_and_no_frame_is_from_the_future() {
        let frames = [
            (1, 9000, 9000, 0),
            (2, 10, 30, 4000),
            (2, u32::MAX, 40, 4500),
        ];
        assert_eq!(moments(frames), [Some(0), Some(3980), Some(4500)]);
    }

    #[test]
    fn a_burst_is_cut_to_the_rate() {
        let (mut limit, start) = (RateLimit::default(), Instant::now());
        let mut admitted = |milliseconds| {
            let now = start + Duration::from_millis(milliseconds);
            (0..1000).filter(|_| limit.admits(now)).count()
        };
        assert_eq!([0, 500, 60_000].map(&mut admitted), [40, 20, 40]);
    }
}
