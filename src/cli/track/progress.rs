//! The line that shows how far `track` has come.

use indicatif::{ProgressBar, ProgressStyle};

use super::Tracked;
use kibitz_ecs::feed::FeedState;
use kibitz_tracker::tracking::Status;

pub(super) const BAR_STEPS: u64 = 1000;

pub(super) fn show_progress(bar: &ProgressBar, tables: &[Tracked]) {
    let read = |table: &Tracked| table.feed.progress.or(table.is_finished().then_some(1.0));
    let progress: Option<f32> = tables.iter().map(read).sum();
    let template = match progress {
        Some(_) => "{bar:30} {percent:>3}%  {wide_msg}",
        None => "{spinner} {elapsed_precise}  {wide_msg}",
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_position((progress.unwrap_or(0.0) / tables.len() as f32 * BAR_STEPS as f32) as u64);
    let summary = |Tracked {
                       board, feed, state, ..
                   }: &Tracked| {
        let status = match (&feed.state, &state.status) {
            (FeedState::Reconnecting | FeedState::Failed(_), _) => "no camera".to_owned(),
            (_, Status::LookingForBoard) => "no board".to_owned(),
            _ if state.game.lost.is_some() => "lost".to_owned(),
            (_, Status::Ended(ending)) => ending.result.to_string(),
            _ => format!("ply {}", state.game.plies.len()),
        };
        format!("[{board}] {status}")
    };
    bar.set_message(match tables {
        [Tracked { state, .. }] => match state.game.sans().last() {
            Some(san) => format!("ply {}, {san}: {}", state.game.plies.len(), state.status),
            None => state.status.to_string(),
        },
        _ => tables.iter().map(summary).collect::<Vec<_>>().join("  "),
    });
    bar.tick();
}
