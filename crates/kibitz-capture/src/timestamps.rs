//! Timestamps that always increase, even if the source's clock jumps.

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

#[cfg(test)]
mod tests {
    use super::*;

    fn stamped<const N: usize>(reported: [f64; N]) -> [f64; N] {
        let mut stamps = Timestamps::new(0.25, 10.0);
        reported.map(|seconds| stamps.next(Some(seconds)))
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
