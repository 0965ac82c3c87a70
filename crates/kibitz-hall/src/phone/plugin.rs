//! Phones in the ECS: their pairings, their commands and their views.

use std::time::{Duration, Instant};

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::sessions::PhoneSessions;
use super::view::{PhoneView, RemoteView, is_playing};
use crate::broadcast::Publicity;
use crate::hall::{Round, RoundStage};
use kibitz_ecs::feed::{CameraFrame, PhoneInbox, PluginSet, SourceParts, Waker, lock};
use kibitz_ecs::settings::{Languages, Settings};
use kibitz_ecs::table::{
    BoardCorners, BoardMatch, CommandRefused, GameClock, GameState, SeenBy, Setup, Style, Table,
};

/// A refusal that comes this soon after a phone's command is taken to be about it.
const REFUSAL_TIMEOUT: Duration = Duration::from_secs(3);

/// Lets each source that is `phone` be paired with one. Add it after
/// [`KibitzPlugins`](kibitz_ecs::table::KibitzPlugins). Without such a source nothing listens.
#[derive(Resource, Clone, Copy, Default)]
pub struct PhonePlugin {
    /// Keeps the moves from every phone, even with no round and no delay here.
    pub is_camera_only: bool,
}

impl Plugin for PhonePlugin {
    fn build(&self, app: &mut App) {
        let output = (follow_sources, renew_codes, show_statuses, show_views).chain();
        app.insert_resource(*self)
            .init_resource::<PhoneSessions>()
            .add_message::<PairPhone>()
            .add_systems(Update, run_commands.in_set(PluginSet::PhoneInput))
            .add_systems(Update, output.in_set(PluginSet::Phones));
    }
}

/// On a source that plays a phone, while its listener is open. It has no `Debug`, so that the link
/// cannot be logged by accident.
#[derive(Component, Clone, PartialEq, Eq)]
pub struct PhoneStatus {
    /// The address that pairs a phone, until one is paired.
    pub link: Option<String>,
    /// The percentage left, while that is low and the phone is not charging.
    pub low_battery: Option<u8>,
}

/// Unpairs a source's phone, and makes a code for another.
#[derive(Message, Debug, Clone, Copy)]
pub struct PairPhone {
    pub source: Entity,
}

#[derive(QueryData)]
struct FilmedTable {
    entity: Entity,
    table: &'static Table,
    source: &'static SeenBy,
    state: Ref<'static, GameState>,
    clock: Ref<'static, GameClock>,
    setup: Ref<'static, Setup>,
    corners: &'static BoardCorners,
    board_match: Option<&'static BoardMatch>,
}

#[derive(SystemParam)]
struct RemoteRules<'w> {
    plugin: Res<'w, PhonePlugin>,
    round: Option<Res<'w, Round>>,
    publicity: Option<Res<'w, Publicity>>,
}

impl RemoteRules<'_> {
    /// Whether phones may see and change games: only with no round and no delay.
    fn allow_remotes(&self) -> bool {
        let (round, publicity) = (self.round.as_ref(), self.publicity.as_ref());
        !self.plugin.is_camera_only
            && round.is_none_or(|round| round.stage == RoundStage::Free)
            && publicity.is_none_or(|publicity| publicity.delay.is_zero())
    }
}

fn follow_sources(
    mut sessions: ResMut<PhoneSessions>,
    inboxes: Query<(Entity, &PhoneInbox)>,
    (settings, languages, waker): (Res<Settings>, Res<Languages>, Res<Waker>),
) {
    sessions.follow(inboxes.iter(), (&settings.phone, &languages.first), &waker);
}

fn renew_codes(sessions: Res<PhoneSessions>, mut requests: MessageReader<PairPhone>) {
    let asked = Vec::from_iter(requests.read().map(|request| request.source));
    for (source, session) in &sessions.open {
        let mut pairing = lock(&session.link.pairing);
        if (pairing.take_request() || asked.contains(source))
            && let Err(error) = pairing.renew()
        {
            tracing::warn!("{}: {error}", session.link.inbox.address);
        }
    }
}

fn show_statuses(
    sessions: Res<PhoneSessions>,
    shown: Query<(Entity, &PhoneStatus)>,
    mut commands: Commands,
) {
    for (source, _) in shown.iter().filter(|it| !sessions.open.contains_key(&it.0)) {
        commands.entity(source).try_remove::<PhoneStatus>();
    }
    for (&source, session) in &sessions.open {
        let status = PhoneStatus {
            link: lock(&session.link.pairing).link().map(String::from),
            low_battery: *lock(&session.link.low_battery),
        };
        if !shown.get(source).is_ok_and(|(_, shown)| *shown == status) {
            commands.entity(source).try_insert(status);
        }
    }
}

fn run_commands(
    mut sessions: ResMut<PhoneSessions>,
    tables: Query<FilmedTable>,
    rules: RemoteRules,
    mut commands: Commands,
) {
    for (source, session) in &mut sessions.open {
        for command in session.link.commands.1.try_iter() {
            let table = tables.iter().find(|table| table.source.0 == *source);
            if let Some(table) = table.filter(|_| rules.allow_remotes()) {
                let target = (table.entity, &*table.state, table.setup.profile());
                let refusal = command.run(target, &mut commands).err();
                session.refusal = refusal.map(|refusal| refusal.to_string());
                session.commanded = Some(Instant::now());
            }
        }
    }
}

fn show_views(
    mut sessions: ResMut<PhoneSessions>,
    sources: Query<(&CameraFrame, Option<&SourceParts>)>,
    tables: Query<FilmedTable>,
    (rules, languages): (RemoteRules, Res<Languages>),
    mut refusals: MessageReader<CommandRefused>,
) {
    let language = &languages.first;
    let refusals = Vec::from_iter(refusals.read());
    for (source, session) in &mut sessions.open {
        let Ok((frame, parts)) = sources.get(*source) else {
            continue;
        };
        let parts = parts.map_or(&[][..], |parts| &parts.sources);
        let is_filmed = |seen: &SeenBy| seen.0 == *source || parts.contains(&seen.0);
        let filmed = Vec::from_iter(tables.iter().filter(|table| is_filmed(table.source)));
        let mut view = PhoneView {
            boards: filmed.iter().map(|it| it.table.board).collect(),
            is_playing: filmed.iter().any(|it| is_playing(&it.state)),
            ..default()
        };
        // A phone that films several boards is a camera only, and has no grid.
        if let [table] = &filmed[..] {
            if let Some(picture) = frame.0.as_ref().map(|frame| &frame.picture) {
                let size = (picture.width(), picture.height());
                view.aim_at(table.corners.0, size, &table.state.status, language);
            }
            let is_recent = |at: Instant| at.elapsed() < REFUSAL_TIMEOUT;
            if let Some(refused) = refusals.iter().find(|it| it.table == table.entity)
                && session.commanded.is_some_and(is_recent)
            {
                session.refusal = Some(refused.reason.clone());
            }
            if rules.allow_remotes() {
                let has_changed = table.state.is_changed()
                    || table.clock.is_changed()
                    || table.setup.is_changed();
                let shown = session.link.view.borrow().1.remote.clone();
                let mut remote = shown.filter(|_| !has_changed).unwrap_or_else(|| {
                    RemoteView::of(&table.state, &table.clock, table.setup.profile(), language)
                });
                remote.refusal = session.refusal.as_ref().map(|it| language.translate(it));
                let prompt = table
                    .board_match
                    .map(BoardMatch::prompt)
                    .filter(|it| it.needs_action());
                remote.prompt = prompt.map(|it| it.wording(Style::Written, language).line());
                view.remote = Some(remote);
            }
        }
        session.link.show(view);
    }
}
