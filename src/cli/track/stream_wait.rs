//! When `track` gives up on streams that have dropped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use bevy::prelude::*;

use kibitz_ecs::feed::{CameraFeed, FeedState, KibitzSet};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::{GameState, SeenBy};
use kibitz_tracker::tracking::Status;

/// The flag that makes the sources give up, and since when `track` has had only dropped streams.
#[derive(Resource, Clone, Default)]
pub(super) struct StreamWait {
    pub has_expired: Arc<AtomicBool>,
    since: Option<Instant>,
}

impl Plugin for StreamWait {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.clone())
            .add_systems(Update, time_the_wait.in_set(KibitzSet::Present));
    }
}

fn time_the_wait(
    tables: Query<(&SeenBy, &GameState)>,
    feeds: Query<&CameraFeed>,
    settings: Res<Settings>,
    mut wait: ResMut<StreamWait>,
) {
    let boards = tables
        .iter()
        .filter_map(|(source, state)| Some((feeds.get(source.0).ok()?, state)));
    let limit = seconds_to_wait(boards, &settings);
    wait.since = limit.map(|_| wait.since.unwrap_or_else(Instant::now));
    let has_expired = limit
        .zip(wait.since)
        .is_some_and(|(limit, since)| since.elapsed().as_secs_f32() >= limit);
    wait.has_expired.store(has_expired, Ordering::Relaxed);
}

/// There is no limit while another source keeps `track` running, since waiting then costs nothing.
fn seconds_to_wait<'a>(
    boards: impl IntoIterator<Item = (&'a CameraFeed, &'a GameState)>,
    settings: &Settings,
) -> Option<f32> {
    let mut longest = 0.0_f32;
    for (feed, state) in boards.into_iter().filter(|(feed, _)| !feed.state.is_over()) {
        if !feed.is_stream || feed.state != FeedState::Reconnecting {
            return None;
        }
        longest = longest.max(if is_in_play(state) {
            settings.stream_wait_in_game_seconds
        } else {
            settings.stream_wait_seconds
        });
    }
    Some(longest)
}

/// Whether a game is unfinished, or the pieces stand ready for one.
fn is_in_play(state: &GameState) -> bool {
    match state.status {
        Status::Ended(_) | Status::AwaitingPieces => false,
        Status::LookingForBoard => !state.game.plies.is_empty() && state.game.ending.is_none(),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_waited_for_two_minutes_alone_and_without_limit_beside_a_live_board() {
        let feed = |is_stream, state| {
            let mut feed = CameraFeed::default();
            (feed.is_stream, feed.state) = (is_stream, state);
            feed
        };
        let (dropped, live) = (
            feed(true, FeedState::Reconnecting),
            feed(true, FeedState::Running),
        );
        let (unplugged, ended) = (
            feed(false, FeedState::Reconnecting),
            feed(false, FeedState::Ended),
        );
        let (playing, idle) = (GameState::from_games(None), GameState::default());
        let wait = |boards: &[(&CameraFeed, &GameState)]| {
            seconds_to_wait(boards.iter().copied(), &Settings::default())
        };
        assert_eq!(wait(&[(&dropped, &playing)]), Some(120.0));
        assert_eq!(
            wait(&[(&dropped, &idle), (&dropped, &playing)]),
            Some(120.0)
        );
        assert_eq!(wait(&[(&dropped, &idle), (&ended, &playing)]), Some(5.0));
        assert_eq!(wait(&[(&dropped, &playing), (&live, &idle)]), None);
        assert_eq!(wait(&[(&dropped, &playing), (&unplugged, &idle)]), None);
    }
}
