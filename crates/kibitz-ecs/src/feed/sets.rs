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

/// Where Kibitz's other plugins run between the [`KibitzSet`]s. [`FeedPlugin`] has the order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PluginSet {
    /// The window opens files and toggles advice.
    WindowInput,
    /// Commands arrive from the broker.
    BrokerInput,
    /// Commands arrive from phones.
    PhoneInput,
    /// Commands go to remote tables, and their games arrive.
    RemoteTables,
    /// Opponents on real boards reply.
    Matches,
    /// The round is updated.
    Hall,
    /// The public's view of each table is updated.
    Broadcast,
    /// Tables are published to the broker, and pictures are requested.
    Outputs,
    /// The selected table is told aloud.
    Speech,
    /// Phones are paired, and shown their boards.
    Phones,
    /// The table of an opened file is updated.
    OpenedTable,
    /// The public screen chooses its game.
    Exhibition,
    /// The panels collect this update's messages.
    Panels,
}

/// Plays each [`Source`](super::Source) on a thread of its own, and chains the [`KibitzSet`]s.
#[derive(Default)]
pub struct FeedPlugin;

impl Plugin for FeedPlugin {
    fn build(&self, app: &mut App) {
        use KibitzSet::*;
        use PluginSet::*;
        let order = (
            WindowInput,
            BrokerInput,
            PhoneInput,
            Input,
            Perceive,
            RemoteTables,
            Record,
            Matches,
            Hall,
            Analyse,
            Broadcast,
            Outputs,
            Speech,
            Phones,
            OpenedTable,
            Exhibition,
            Present,
            Panels,
        );
        app.configure_sets(Update, order.chain())
            .init_resource::<super::Waker>();
        #[cfg(feature = "cameras")]
        app.add_plugins(super::systems::plugin);
    }
}
