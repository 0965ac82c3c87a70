//! Going on after a panic in the work on one frame.

use std::panic::{AssertUnwindSafe, catch_unwind};

use kibitz_capture::Frame;

/// Catches the panics of one task.
pub struct PanicGuard {
    task: &'static str,
    faults: u64,
}

impl PanicGuard {
    /// `task` names it in a warning.
    pub fn new(task: &'static str) -> Self {
        Self { task, faults: 0 }
    }

    /// The result of some work, unless it panics.
    pub fn run<T>(&mut self, work: impl FnOnce() -> T) -> Option<T> {
        let result = catch_unwind(AssertUnwindSafe(work)).ok();
        self.faults += u64::from(result.is_none());
        // A fault that comes with every frame must not fill the log.
        if result.is_none() && self.faults.is_power_of_two() {
            let Self { task, faults } = self;
            tracing::warn!("{task} failed and goes on (fault {faults}); check what it read");
        }
        result
    }

    /// The same for the work on a frame.
    pub fn run_on<T>(&mut self, frame: &Frame, work: impl FnOnce(&Frame) -> T) -> Option<T> {
        self.run(|| {
            #[cfg(feature = "faults")]
            trap::spring(frame);
            work(frame)
        })
    }
}

/// A frame on which the work of every task panics.
#[cfg(feature = "faults")]
pub mod trap {
    use std::sync::atomic::{AtomicUsize, Ordering};

    pub const STAMP: f64 = 1.234;
    pub static SPRUNG: AtomicUsize = AtomicUsize::new(0);

    pub(super) fn spring(frame: &super::Frame) {
        if frame.at == STAMP {
            SPRUNG.fetch_add(1, Ordering::Relaxed);
            panic!("a trap");
        }
    }
}
