//! The order of an update.

use bevy::prelude::*;

/// The steps of each `Update`, chained in this order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KibitzSet {
    /// Sources are opened, and their newest frames and states become components.
    Input,
    /// Commands go to the trackers, and where each sees its board becomes components.
    Perceive,
    /// What has been written down becomes game states and messages.
    Record,
    /// Positions are evaluated.
    Analyse,
    /// The scene and the panels follow the components.
    Present,
}

/// Plays each [`Source`](super::Source) on a thread of its own, and chains the [`KibitzSet`]s.
#[derive(Default)]
pub struct FeedPlugin;

impl Plugin for FeedPlugin {
    fn build(&self, app: &mut App) {
        use KibitzSet::*;
        app.configure_sets(Update, (Input, Perceive, Record, Analyse, Present).chain())
            .init_resource::<super::Waker>();
        #[cfg(feature = "cameras")]
        app.add_plugins(super::systems::plugin);
    }
}
