//! The log: `tracing` events and panics, a line each on stderr.

use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, panic};

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::{DefaultFields, FormatFields, Writer};
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::{EnvFilter, Layer};

use super::terminal::say;

const DEFAULT_FILTER: &str = "kibitz=info";

/// Sends Kibitz's own notes and warnings to stderr, or whatever `KIBITZ_LOG` asks for.
pub(super) fn start() {
    let asked = env::var("KIBITZ_LOG").ok().filter(|text| !text.is_empty());
    let filter = EnvFilter::try_new(asked.as_deref().unwrap_or(DEFAULT_FILTER));
    let filter = filter.unwrap_or_else(|error| {
        say(&format!(
            "warning: KIBITZ_LOG is passed over ({error}); write it like kibitz=debug"
        ));
        DEFAULT_FILTER.into()
    });
    let subscriber = tracing_subscriber::registry().with(filter).with(Lines);
    // A program that embeds the command line may have its own.
    let is_ours = tracing::subscriber::set_global_default(subscriber).is_ok();
    if is_ours && env::var_os("RUST_BACKTRACE").is_none() {
        panic::set_hook(Box::new(log_panic));
    }
}

/// Logs only the 1st, 2nd, 4th, 8th and so on, since a panic may come with every frame.
fn log_panic(panic: &panic::PanicHookInfo) {
    static PANICS: AtomicU64 = AtomicU64::new(1);
    if PANICS.fetch_add(1, Ordering::Relaxed).is_power_of_two() {
        tracing::error!("Kibitz {panic}; please report that, with RUST_BACKTRACE=1 if it recurs");
    }
}

/// Writes each event as `kibitz: warning: ...`, above the progress bar.
struct Lines;

impl<S: Subscriber> Layer<S> for Lines {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut line = match *event.metadata().level() {
            Level::ERROR => "error: ".to_owned(),
            Level::WARN => "warning: ".to_owned(),
            Level::INFO => String::new(),
            _ => format!("{}: ", event.metadata().target()),
        };
        let _ = DefaultFields::new().format_fields(Writer::new(&mut line), event);
        say(&line);
    }
}
