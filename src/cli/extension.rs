//! What a developer has added to the program.

use std::sync::OnceLock;

use bevy::prelude::App;

type Extension = Box<dyn Fn(&mut App) + Send + Sync>;

/// A process runs one command, so this need not be handed through each of them.
static EXTENSION: OnceLock<Extension> = OnceLock::new();

pub(crate) fn set_extension(add: impl Fn(&mut App) + Send + Sync + 'static) {
    EXTENSION.get_or_init(|| Box::new(add));
}

/// Call it on each app that draws a board, after Kibitz's own plugins.
pub(super) fn extend(app: &mut App) {
    if let Some(add) = EXTENSION.get() {
        add(app);
    }
}
