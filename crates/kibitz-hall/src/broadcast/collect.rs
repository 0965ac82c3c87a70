//! Collects the games to broadcast from the tables, with their clocks and scores, for the relay.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::Publicity;
use super::game::{BoardFault, BoardGames, BroadcastGame, ClockTimes, now};
use super::relay::{Relay, RelayUpdate};
use super::scores::write_scores;
use super::timeline::Timeline;
use kibitz_ecs::feed::{CameraFeed, FeedState};
use kibitz_ecs::settings::Scores;
use kibitz_ecs::table::{
    Advice, AiredGame, Evaluation, GameClock, GameState, OnAir, Remote, SeenBy, Status, Table,
};

/// The most games that a board broadcasts. Without a limit, each restart would add more.
const MAX_GAMES: usize = 100;

/// The games that each board broadcast before a restart, which its table no longer has.
#[derive(Resource, Default)]
pub(super) struct Inherited(pub BTreeMap<usize, Vec<AiredGame>>);

impl Inherited {
    pub fn from(timeline: &Timeline) -> Self {
        let aired = |games: &BoardGames| {
            let own = games.iter().filter(|g| !g.is_paired && !g.is_vacant());
            own.map(|g| AiredGame::new(&g.key, Arc::new(g.game.clone()), false))
                .collect()
        };
        Self(
            timeline
                .latest()
                .map(|(board, games)| (board, aired(games)))
                .collect(),
        )
    }

    pub fn of(&self, board: usize) -> &[AiredGame] {
        self.0.get(&board).map_or(&[], Vec::as_slice)
    }
}

/// The longest delay that a recorder has asked for.
#[derive(Resource, Default, PartialEq)]
pub(super) struct AskedDelay(pub Duration);

#[derive(QueryData)]
pub(super) struct BroadcastTable {
    entity: Entity,
    table: Ref<'static, Table>,
    state: Ref<'static, GameState>,
    clock: Ref<'static, GameClock>,
    evaluation: Option<Ref<'static, Evaluation>>,
    on_air: Option<Ref<'static, OnAir>>,
    remote: Option<Ref<'static, Remote>>,
    seen_by: Option<&'static SeenBy>,
}

/// What was last sent to the relay for a table.
#[derive(Default)]
pub(super) struct LastSent {
    board: usize,
    games: BoardGames,
    times: Option<ClockTimes>,
    was_paired: bool,
    fault: Option<BoardFault>,
}

/// Makes the rules stricter when the tables need it. Only the rule for an online game is relaxed
/// again during a run.
pub(super) fn tighten_rules(
    tables: Query<(&Table, Has<OnAir>)>,
    (asked, advice): (Res<AskedDelay>, Res<Advice>),
    mut publicity: ResMut<Publicity>,
) {
    let boards = || tables.iter().filter(|(table, _)| table.board > 0);
    if publicity.scores == Scores::Auto && (boards().count() > 1 || boards().any(|t| t.1)) {
        publicity.scores = Scores::After;
    }
    if advice.is_forbidden != publicity.forbids_advice {
        publicity.forbids_advice = advice.is_forbidden;
    }
    if asked.0 > publicity.delay {
        publicity.delay = asked.0;
    }
}

pub(super) fn collect_games(
    (tables, feeds): (Query<BroadcastTable>, Query<&CameraFeed>),
    (publicity, inherited): (Res<Publicity>, Res<Inherited>),
    mut relay: ResMut<Relay>,
    mut last_sent: Local<HashMap<Entity, LastSent>>,
) {
    let mut boards = Vec::new();
    last_sent.retain(|entity, last_sent| {
        let stays = tables
            .get(*entity)
            .is_ok_and(|t| t.table.board == last_sent.board);
        boards.extend((!stays).then(|| (last_sent.board, BoardGames::new())));
        stays
    });
    for parts in tables.iter().filter(|parts| parts.table.board > 0) {
        let board = parts.table.board;
        let last_sent = last_sent.entry(parts.entity).or_default();
        let is_new = std::mem::replace(&mut last_sent.board, board) != board;
        if is_new || parts.clock.is_changed() {
            last_sent.times = ClockTimes::of(&parts.clock);
        }
        let source = parts.seen_by.map_or(parts.entity, |source| source.0);
        let condition = (parts.on_air.is_some(), parts.fault(feeds.get(source).ok()));
        if is_new || parts.is_changed() || (last_sent.was_paired, last_sent.fault) != condition {
            (last_sent.was_paired, last_sent.fault) = condition;
            let games = parts.listing(inherited.of(board), last_sent);
            if is_new || games != last_sent.games {
                last_sent.games.clone_from(&games);
                boards.push((board, games));
            }
        }
    }
    if !boards.is_empty() || publicity.is_changed() {
        let (rules, at) = (publicity.rules(), now());
        relay.send(RelayUpdate {
            rules,
            boards,
            pairings: None,
            at,
        });
    }
}

impl BroadcastTableItem<'_, '_> {
    fn is_changed(&self) -> bool {
        self.state.is_changed()
            || self.clock.is_changed()
            || self.evaluation.as_ref().is_some_and(Ref::is_changed)
            || self.on_air.as_ref().is_some_and(Ref::is_changed)
            || self.remote.as_ref().is_some_and(Ref::is_changed)
    }

    fn fault(&self, feed: Option<&CameraFeed>) -> Option<BoardFault> {
        if self.remote.as_ref().is_some_and(|remote| !remote.is_online) {
            None
        } else if feed?.state != FeedState::Running {
            Some(BoardFault::CameraLost)
        } else {
            (self.state.status == Status::LookingForBoard).then_some(BoardFault::BoardHidden)
        }
    }

    fn listing(&self, inherited: &[AiredGame], last_sent: &LastSent) -> BoardGames {
        let games = aired(
            &self.state,
            self.on_air.as_deref(),
            inherited,
            self.table.board,
        );
        let mut number = 0;
        let list = |aired: AiredGame| {
            let before = last_sent.games.iter().find(|old| old.key == aired.key);
            // A game keeps its number when earlier games are no longer broadcast.
            number = before.and_then(|old| old.number()).unwrap_or(number + 1);
            let game = Arc::unwrap_or_clone(aired.game);
            let mut listed = BroadcastGame::new(&aired.key, self.table.board, number, game);
            number = listed.number().unwrap_or(number);
            listed.is_paired = self.on_air.is_some();
            listed.is_online = self.remote.as_ref().is_none_or(|remote| remote.is_online);
            listed.set_fault(last_sent.fault.filter(|_| listed.game.ending.is_none()));
            let is_followed = listed.is_online && listed.game.lost.is_none();
            listed.clock = if aired.is_on_board && (is_followed || listed.game.ending.is_some()) {
                last_sent.times
            } else if aired.is_on_board {
                // Nobody knows whose time runs.
                let last = before.and_then(|old| old.clock).or(last_sent.times);
                last.map(|times| times.stopped_at(now()))
            } else {
                // A closed round's game, or one that the next has replaced, keeps its last times.
                let has_moves = !listed.game.plies.is_empty();
                let last = before.and_then(|old| old.clock).filter(|_| has_moves);
                last.map(|times| times.stopped_at(now()))
            };
            let evaluation = self.evaluation.as_deref();
            write_scores(&mut listed.game, before.map(|old| &old.game), evaluation);
            match before.filter(|old| ***old == listed) {
                Some(old) => old.clone(),
                None => Arc::new(listed),
            }
        };
        let dropped = games.len().saturating_sub(MAX_GAMES);
        games.into_iter().skip(dropped).map(list).collect()
    }
}

/// The games that the hall has chosen. Without a hall, all games played at the board, or its start
/// position if there are none.
pub(super) fn aired(
    state: &GameState,
    on_air: Option<&OnAir>,
    inherited: &[AiredGame],
    board: usize,
) -> Vec<AiredGame> {
    if let Some(on_air) = on_air {
        return on_air.0.clone();
    }
    let mut games = inherited.to_vec();
    games.retain(|old| state.number_of(&old.key).is_none());
    for (number, id, game) in state.numbered_games() {
        let is_current = state.last_part(number) == state.number();
        let is_played = !game.plies.is_empty() || game.ending.is_some() || game.lost.is_some();
        if state.first_part(number) < number || !(is_played || (is_current && games.is_empty())) {
            continue;
        }
        let mut whole = state.whole(number);
        let mut key = match id {
            "" => format!("board-{board}-{}", number - state.retired),
            id => id.to_owned(),
        };
        // After a restart the table has the later part alone.
        let is_same = |old: &mut AiredGame| {
            game.part().is_some()
                && old.game.part() == game.part()
                && state.number_of(&old.key).is_none()
        };
        if let Some(old) = games.pop_if(is_same) {
            whole
                .earlier_parts
                .splice(..0, old.game.earlier_parts.iter().cloned());
            key = old.key;
        }
        games.push(AiredGame::new(key, Arc::new(whole), is_current));
    }
    games
}
