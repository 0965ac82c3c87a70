//! The flags that turn a window into an exhibition.

use std::num::NonZeroUsize;

use clap::Args;

#[derive(Args, Default)]
pub(super) struct ScreenFlags {
    /// Fill a screen for the public; Ctrl+Alt+U unlocks it, and then Ctrl+Q quits
    #[arg(long)]
    exhibition: bool,
    /// The monitor that the exhibition fills, counted from 1, left to right
    #[arg(long, value_name = "N", value_parser = monitor_number)]
    monitor: Option<NonZeroUsize>,
    /// Keep the operator's controls open in a second window beside the exhibition
    #[arg(long)]
    controls: bool,
}

impl ScreenFlags {
    /// `--monitor` and `--controls` mean nothing without an exhibition, so each asks for one.
    pub fn is_exhibition(&self) -> bool {
        self.exhibition || self.monitor.is_some() || self.controls
    }

    #[cfg(feature = "display")]
    pub fn kiosk(&self) -> Option<kibitz_shell::Kiosk> {
        self.is_exhibition().then_some(kibitz_shell::Kiosk {
            monitor: self.monitor,
            has_controls: self.controls,
        })
    }
}

fn monitor_number(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.trim()
        .parse()
        .map_err(|_| "monitors are counted from 1, left to right; give a number")
}
