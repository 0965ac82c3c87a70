//! Remembers the camera that the window watches, and offers it in place of the demo.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_egui::egui::{Label, Ui};

use super::theme;
use kibitz_capture::{Address, without_secrets};
use kibitz_ecs::feed::{CameraFeed, FeedState, OpenSource, Origin, PluginSet};
use kibitz_ecs::settings::LastCamera;

/// The source that was watched last, as it would be typed.
#[derive(Resource, Default)]
pub(super) struct RememberedCamera(pub Option<String>);

/// What was typed for a source, until it has given a picture.
#[derive(Resource, Default)]
pub(crate) struct TypedSources(pub HashMap<Entity, String>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RememberedCamera>()
        .init_resource::<TypedSources>()
        .add_systems(Startup, load)
        .add_systems(Update, remember.in_set(PluginSet::Panels));
}

fn load(mut remembered: ResMut<RememberedCamera>) {
    match LastCamera::usual_file().map(|file| LastCamera::load(&file)) {
        Some(Ok(last)) => remembered.0 = last.map(|it| it.source).filter(|it| is_worth_keeping(it)),
        Some(Err(error)) => tracing::warn!("{error}"),
        None => {}
    }
}

/// A recording is no camera, and a password or a key is never written down.
fn is_worth_keeping(typed: &str) -> bool {
    let address = Address::new(typed);
    address.seems_live() && (!address.is_stream() || without_secrets(typed) == typed)
}

fn remember(
    mut requests: MessageReader<OpenSource>,
    feeds: Query<&CameraFeed>,
    (mut typed, mut remembered): (ResMut<TypedSources>, ResMut<RememberedCamera>),
) {
    // A feed shows a new source's state only from the next update on.
    let is_running = |source: &Entity| {
        feeds
            .get(*source)
            .is_ok_and(|it| it.state == FeedState::Running && !it.is_demo)
    };
    let requests = Vec::from_iter(requests.read());
    let running = typed
        .0
        .extract_if(|source, _| requests.is_empty() && is_running(source));
    let source = running
        .map(|(_, text)| text)
        .find(|it| is_worth_keeping(it));
    if let Some((source, file)) = source.zip(LastCamera::usual_file())
        && remembered.0.replace(source.clone()).as_ref() != Some(&source)
        && let Err(error) = LastCamera::save(&file, source)
    {
        tracing::warn!("{error}");
    }
    for OpenSource { source, origin } in requests {
        match origin {
            Origin::Typed(text) => typed.0.insert(*source, text.trim().to_owned()),
            _ => typed.0.remove(source),
        };
    }
}

impl RememberedCamera {
    /// The offer that stands above the demo's picture.
    pub fn ui(&self, ui: &mut Ui) -> Option<Origin> {
        let source = self.0.as_ref()?;
        let button =
            theme::main_button("Use the last camera").min_size([ui.available_width(), 32.0].into());
        let is_clicked = ui.add(button).clicked();
        let name = bevy_egui::egui::RichText::new(Address::new(source).to_string());
        ui.add(Label::new(name.weak()).truncate());
        ui.separator();
        is_clicked.then(|| Origin::Typed(source.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cameras_are_remembered_but_no_recording_and_no_password() {
        for typed in ["0", "/dev/video9", "http://camera.local/video"] {
            assert!(is_worth_keeping(typed), "{typed}");
        }
        for typed in [
            "game.mp4",
            "",
            "rtsp://me:secret@camera.local/live",
            "http://camera.local/?key=1",
        ] {
            assert!(!is_worth_keeping(typed), "{typed}");
        }
    }
}
