//! The plugins.

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;

use super::cursor::move_cursors;
use super::selection::select_table;
use super::{KibitzSet, MoveCursor, SelectTable, SelectedTable};
use crate::feed::FeedPlugin;
use crate::settings::{Languages, Settings};

/// Everything from sources to game states, with no window.
///
/// Added before Bevy's own plugins, it gives `AsyncComputeTaskPool` a thread for each core.
///
/// ```no_run
/// # mod kibitz { pub use kibitz_ecs::feed; pub use kibitz_ecs::table; }
/// use bevy::prelude::*;
/// use kibitz::feed::Supply;
/// use kibitz::table::{KibitzPlugins, KibitzSet, MovePlayed, SeenBy, Table};
///
/// fn set_up(mut commands: Commands) {
///     let camera = commands.spawn(Supply::demo()).id();
///     commands.spawn((Table { board: 1 }, SeenBy(camera)));
/// }
///
/// fn print_moves(mut moves: MessageReader<MovePlayed>) {
///     moves.read().for_each(|played| println!("{}", played.uci));
/// }
///
/// App::new()
///     .add_plugins((KibitzPlugins, MinimalPlugins))
///     .add_systems(Startup, set_up)
///     .add_systems(Update, print_moves.in_set(KibitzSet::Present))
///     .run();
/// ```
pub struct KibitzPlugins;

impl PluginGroup for KibitzPlugins {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>()
            .add(FeedPlugin)
            .add(TablePlugin)
    }
}

/// Tracks each [`Table`](super::Table) that is [`SeenBy`](super::SeenBy) a source.
#[derive(Default)]
pub struct TablePlugin;

impl Plugin for TablePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Settings>()
            .init_resource::<Languages>()
            .init_resource::<SelectedTable>()
            .add_message::<SelectTable>()
            .add_message::<MoveCursor>()
            .add_systems(
                Update,
                (move_cursors, select_table).in_set(KibitzSet::Input),
            );
        #[cfg(feature = "cameras")]
        app.add_plugins(super::schedule::plugin);
    }
}
