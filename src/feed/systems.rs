//! Starting and ending sources, and turning their threads' news into components.

use std::sync::Arc;
use std::thread;

use bevy::prelude::*;

use super::pump::Pump;
use super::queue::queue;
use super::run::Run;
use super::{
    CameraFeed, CameraFrame, CloseSource, FeedState, KibitzSet, OpenSource, Source, Subscription,
    Supply, Waker, lock, sets,
};
use crate::settings::Settings;

/// Plays each [`Source`] on a thread of its own, and chains the [`KibitzSet`]s.
#[derive(Default)]
pub struct FeedPlugin;

impl Plugin for FeedPlugin {
    fn build(&self, app: &mut App) {
        sets::chain(app);
        app.init_resource::<Waker>()
            .add_message::<OpenSource>()
            .add_message::<CloseSource>()
            .add_systems(
                Update,
                (open_sources, start_sources, close_sources, show_news)
                    .chain()
                    .in_set(KibitzSet::Input),
            );
    }
}

/// What a source is playing. Dropping it ends that.
#[derive(Component)]
struct Playing(Arc<Run>);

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
            supply.manner.camera = settings.as_ref().map(|s| s.camera).unwrap_or_default();
            commands.entity(*source).insert(supply);
        }
    }
}

pub(crate) fn start_sources(
    supplies: Query<(Entity, &Supply)>,
    subscriptions: Query<&Subscription>,
    waker: Res<Waker>,
    mut commands: Commands,
) {
    for (source, supply) in &supplies {
        let Some(material) = lock(&supply.material).take() else {
            continue;
        };
        let subscribers: Vec<_> = subscriptions
            .iter()
            .filter(|subscription| subscription.source == source)
            .map(|subscription| subscription.subscriber.clone())
            .collect();
        let feed = CameraFeed {
            label: supply.label.clone(),
            is_demo: supply.is_demo,
            ..default()
        };
        let run = Arc::new(Run::new(feed, subscribers.clone(), waker.clone()));
        let mut outlets = Vec::new();
        for subscriber in subscribers {
            let (outlet, mut frames) = queue(Arc::downgrade(&run), supply.is_demo);
            frames.source = material.key().unwrap_or_else(|| supply.label.clone());
            subscriber.begin(frames);
            outlets.push(outlet);
        }
        let pump = Pump {
            run: run.clone(),
            outlets,
            manner: supply.manner,
            anchor: None,
        };
        let thread = thread::Builder::new().name("capture".to_owned());
        if let Err(error) = thread.spawn(|| pump.play(material)) {
            let message = format!("the source cannot be started ({error}); close other programs");
            run.report(|news| news.feed.state = FeedState::Failed(message));
        }
        let playing = (Playing(run), CameraFrame(None));
        commands.entity(source).remove::<Supply>().insert(playing);
    }
}

fn close_sources(mut requests: MessageReader<CloseSource>, playing: Query<&Playing>) {
    for Playing(run) in playing.iter_many(requests.read().map(|request| request.source)) {
        run.end();
    }
}

fn show_news(mut sources: Query<(&Playing, &mut CameraFeed, &mut CameraFrame)>) {
    for (Playing(run), mut feed, mut frame) in &mut sources {
        let news = run.take_news();
        feed.set_if_neq(news.feed);
        if news.frame.is_some() {
            frame.0 = news.frame;
        }
    }
}
