//! A progress bar, which is cleared from the terminal when it is dropped.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::terminal::{self, BARS};

const STEPS: u64 = 1000;
/// If stderr is not a terminal, progress is printed as a line at this interval.
const LINE_INTERVAL: Duration = Duration::from_secs(30);

pub(super) struct Progress {
    bar: ProgressBar,
    told: Instant,
}

impl Progress {
    pub fn new() -> Self {
        let bar = BARS.add(ProgressBar::new(STEPS).with_finish(ProgressFinish::AndClear));
        if let Ok(style) = ProgressStyle::with_template("{bar:30} {percent:>3}%  {eta} left  {msg}")
        {
            bar.set_style(style);
        }
        let told = Instant::now();
        Self { bar, told }
    }

    /// Shows how much of a task is done, from 0 to 1.
    pub fn show(&self, task: &str, share: f64) {
        self.bar.set_position((share * STEPS as f64) as u64);
        if self.bar.message() != task {
            self.bar.set_message(task.to_owned());
            self.bar.reset_eta();
        }
    }

    /// Like [`Self::show`], but also prints a line now and then if there is no terminal.
    pub fn tell(&mut self, task: &str, share: f64) {
        self.show(task, share);
        if self.bar.is_hidden() && self.told.elapsed() >= LINE_INTERVAL {
            terminal::say(&format!("{task}: {:.0}%", 100.0 * share));
            self.told = Instant::now();
        }
    }
}
