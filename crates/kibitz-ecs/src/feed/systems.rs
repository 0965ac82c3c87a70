//! Starting and ending sources, and turning their threads' updates into components.

use std::sync::{Arc, Mutex};
use std::thread;

use bevy::prelude::*;

use super::capture_loop::CaptureLoop;
use super::parts::{FoundCorners, FrameSplitter, SourceParts, show_corners};
use super::playback::Playback;
use super::queue::{Subscribers, queue};
use super::supply::SupplyKind;
use super::{
    CameraFeed, CameraFrame, CloseSource, FeedState, KibitzSet, LateCamera, OpenSource, PhoneInbox,
    ReaderWaits, Source, Subscription, Supply, Waker, lock,
};
use crate::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<OpenSource>()
        .add_message::<CloseSource>()
        .add_systems(
            Update,
            (
                open_sources,
                start_sources,
                close_sources,
                show_feeds,
                show_corners,
            )
                .chain()
                .in_set(KibitzSet::Input),
        );
}

/// What a source is playing. Dropping it ends that.
#[derive(Component)]
struct Playing(Arc<Playback>);

impl Drop for Playing {
    fn drop(&mut self) {
        self.0.end();
    }
}

fn open_sources(
    mut requests: MessageReader<OpenSource>,
    sources: Query<(), With<Source>>,
    settings: Option<Res<Settings>>,
    mut commands: Commands,
) {
    for OpenSource { source, origin } in requests.read() {
        if sources.contains(*source) {
            let mut supply = Supply::from(origin);
            supply.options.camera = settings.as_ref().map(|s| s.camera).unwrap_or_default();
            commands.entity(*source).insert(supply);
        }
    }
}

pub fn start_sources(
    supplies: Query<(Entity, &Supply, Option<&SourceParts>)>,
    (subscribers, subscriptions): (Query<&Subscribers>, Query<&Subscription>),
    (waker, settings): (Res<Waker>, Option<Res<Settings>>),
    mut commands: Commands,
) {
    for (source, supply, parts) in &supplies {
        let Some(mut kind) = lock(&supply.kind).take() else {
            continue;
        };
        let key = kind.key().unwrap_or_else(|| supply.label.clone());
        let (key, mut waits) = (Arc::new(Mutex::new(key)), ReaderWaits::default());
        // `suffix` tells a part from its camera.
        let mut begin = |source: Entity, suffix: &str, parts: Vec<Arc<Playback>>| {
            let entities = subscribers.relationship_sources::<Subscribers>(source);
            let subscribers =
                Vec::from_iter(subscriptions.iter_many(entities).map(|it| it.0.clone()));
            let feed = CameraFeed {
                label: format!("{}{suffix}", supply.label),
                is_demo: supply.is_demo,
                is_stream: kind.is_stream(),
                ..default()
            };
            let mut playback = Playback::new(feed, subscribers.clone(), waker.clone());
            playback.parts = parts;
            let playback = Arc::new(playback);
            let mut senders = Vec::new();
            for subscriber in subscribers {
                let (sender, mut frames) = queue(Arc::downgrade(&playback), supply.is_demo);
                frames.names = (key.clone(), suffix.to_owned());
                waits.add(&frames.wait);
                subscriber.begin(frames);
                senders.push(sender);
            }
            let playing = (Playing(playback.clone()), CameraFrame(None));
            commands.entity(source).insert(playing);
            (playback, senders)
        };
        let (part_playbacks, part_senders) = (1..)
            .zip(parts.iter().flat_map(|parts| &parts.sources))
            .map(|(number, part)| begin(*part, &format!(", part {number}"), Vec::new()))
            .unzip();
        let (playback, senders) = begin(source, "", part_playbacks);
        commands.entity(source).remove::<PhoneInbox>();
        if let SupplyKind::Unopened(address) = &kind
            && let Some(phone) = address.phone().cloned()
        {
            let waits = supply.options.waits_for_source;
            let (inbox, frames) = PhoneInbox::new(phone.clone(), waits, &playback);
            commands.entity(source).insert(inbox);
            kind = SupplyKind::Phone(phone, frames);
        }
        let splitter = parts.map(|parts| {
            let finder = settings.as_ref().map(|s| s.finder).unwrap_or_default();
            let found = FoundCorners::default();
            commands.entity(source).insert(found.clone());
            FrameSplitter::new(&parts.expected, finder, found)
        });
        splitter
            .iter()
            .for_each(|splitter| waits.add(&splitter.wait));
        let capture_loop = CaptureLoop {
            playback: playback.clone(),
            senders,
            parts: splitter.zip(Some(part_senders)),
            options: supply.options,
            gives_up: supply.gives_up.clone(),
            key,
            anchor: None,
        };
        let thread = thread::Builder::new().name("capture".to_owned());
        if let Err(error) = thread.spawn(|| capture_loop.play(kind)) {
            let message = format!("the source cannot be started ({error}); close other programs");
            playback.set_state(FeedState::Failed(message));
        }
        commands.entity(source).insert(waits).remove::<Supply>();
    }
}

fn close_sources(mut requests: MessageReader<CloseSource>, playing: Query<&Playing>) {
    for Playing(playback) in playing.iter_many(requests.read().map(|request| request.source)) {
        playback.end();
    }
}

fn show_feeds(
    mut sources: Query<(Entity, &Playing, &mut CameraFeed, &mut CameraFrame)>,
    mut commands: Commands,
) {
    for (source, Playing(playback), mut feed, mut frame) in &mut sources {
        let update = playback.take_update();
        feed.set_if_neq(update.feed);
        if update.frame.is_some() {
            frame.0 = update.frame;
        }
        if let Some(key) = update.late_camera {
            commands.entity(source).try_insert(LateCamera(key));
        }
    }
}
