//! Timestamps that always increase, even if the source's clock jumps.

use std::time::Duration;

/// Reading a frame that has already come takes less than this.
const MIN_WAIT: Duration = Duration::from_millis(2);

/// Timestamps are whole milliseconds, which every container can hold, so that the same frames have the
/// same stamps as a file of any kind and as a stream.
const TICKS_PER_SECOND: f64 = 1000.0;

/// Follows a source's own timing by its steps, so that a restart of its clock does no harm.
pub(super) struct Timestamps {
    /// The step, in seconds, where the source's own is of no use.
    interval: f64,
    /// A longer step than this is a jump of the source's clock.
    max_step: f64,
    /// The last stamp, and the source's own time for that frame.
    last: Option<(f64, f64)>,
}

impl Timestamps {
    pub fn new(interval: f64, max_step: f64) -> Self {
        Self {
            interval,
            max_step,
            last: None,
        }
    }

    /// The stamp of the next frame, counted from the first.
    pub fn next(&mut self, reported: Option<f64>) -> f64 {
        let next = match (self.last, reported) {
            (None, _) => (0.0, reported.unwrap_or(0.0)),
            (Some((at, was)), None) => (at + self.interval, was + self.interval),
            (Some((at, was)), Some(now)) if now > was && now - was <= self.max_step => {
                (at + (now - was), now)
            }
            (Some((at, _)), Some(now)) => (at + self.interval, now),
        };
        self.last.insert(next).0
    }
}

/// Stamps the frames of a stream that has no timing by their arrival. Frames that lay waiting, as
/// the first always do, arrive all at once, and get a usual interval each.
pub(super) struct ArrivalStamps {
    interval: f64,
    /// What the stamps are ahead of the arrivals, once a frame has been waited for.
    lead: Option<f64>,
    /// The last stamp and arrival.
    last: Option<(f64, f64)>,
}

impl ArrivalStamps {
    pub fn new(interval: f64) -> Self {
        Self {
            interval,
            lead: None,
            last: None,
        }
    }

    /// The stamp of a frame that arrived after this wait. Both count seconds from the first frame.
    pub fn next(&mut self, arrived: f64, wait: Duration) -> f64 {
        let at = match self.last {
            None => 0.0,
            Some((at, _)) if wait < MIN_WAIT => {
                (at + self.interval).max(arrived + self.lead.unwrap_or(0.0))
            }
            Some((at, before)) => {
                let lead = *self.lead.get_or_insert(at - before);
                // Stamps that a burst has put ahead run at half speed until they are right again.
                (arrived + lead).max(at + (arrived - before) / 2.0)
            }
        };
        self.last.insert((at, arrived)).0
    }
}

/// The seconds as a whole number of ticks, at least one tick after the stamp before.
pub fn next_stamp(before: Option<f64>, seconds: f64) -> f64 {
    let ticks = |seconds: f64| (seconds * TICKS_PER_SECOND).round();
    let earliest = before.map_or(0.0, |at| ticks(at) + 1.0);
    ticks(seconds).max(earliest) / TICKS_PER_SECOND
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stamped<const N: usize>(reported: [f64; N]) -> [f64; N] {
        let mut stamps = Timestamps::new(0.25, 10.0);
        reported.map(|seconds| stamps.next(Some(seconds)))
    }

    #[test]
    fn a_stream_without_timing_keeps_real_time_at_any_rate_and_through_bursts() {
        for rate in [5, 30, 60] {
            let mut stamps = ArrivalStamps::new(1.0 / 30.0);
            let buffered = (0..50).map(|_| stamps.next(0.0, Duration::ZERO));
            let start = buffered.last().unwrap();
            let live = (1..=60 * rate).map(|frame| {
                // Every tenth frame is held up, and comes with the next.
                let arrived = f64::from(frame + u32::from(frame % 10 == 3)) / f64::from(rate);
                let wait = Duration::from_millis(if frame % 10 == 4 { 0 } else { 9 });
                stamps.next(arrived, wait)
            });
            let minute = live.last().unwrap() - start;
            assert!((minute - 60.0).abs() < 0.01, "{minute} s at {rate}");
        }
    }

    #[test]
    fn uneven_timing_is_kept() {
        assert_eq!(stamped([7.0, 7.5, 10.0]), [0.0, 0.5, 3.0]);
    }

    #[test]
    fn frames_without_a_time_follow_at_the_usual_rate() {
        let mut stamps = Timestamps::new(0.25, 10.0);
        assert_eq!(
            [Some(0.0), Some(1.0), None, None, Some(2.0)].map(|seconds| stamps.next(seconds)),
            [0.0, 1.0, 1.25, 1.5, 2.0]
        );
    }

    #[test]
    fn a_clock_that_jumps_or_sticks_costs_one_step() {
        assert_eq!(
            stamped([5.0, 5.0, 1.0, 2.0, 900.0, f64::NAN, 901.0, 902.0]),
            [0.0, 0.25, 0.5, 1.5, 1.75, 2.0, 2.25, 3.25]
        );
    }
}
