//! What the public may see, in the outputs and on a public screen.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use shakmaty::{ByColor, Color, Position};

use super::PublicEvent;
use super::game::{BroadcastGame, ClockTimes, RunningSide, now, remove_advice};
use super::relay::Relay;
use super::snapshot::Snapshot;
use kibitz_ecs::settings::Scores;
use kibitz_ecs::table::{GameClock, GameState, Table};
use kibitz_game::Game;
use kibitz_tracker::tracking::{ClockState, Status};

/// The rules for everything that the public sees, including a screen in the hall.
#[derive(Resource, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Publicity {
    /// The live page's address, if it is served where phones can reach it.
    pub page: Option<String>,
    /// How far the public lags behind. While it does, each table has a [`PublicView`].
    pub delay: Duration,
    /// When the public sees scores. It stays [`Scores::Auto`] until the tables turn out to be a
    /// hall.
    pub(super) scores: Scores,
    /// Whether a game is being played online, which overrules `scores`.
    pub(super) forbids_advice: bool,
}

/// A table as the public may see it during a delay.
#[derive(Component, Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct PublicView {
    /// The games that are being broadcast.
    pub state: GameState,
    /// The last one's clock.
    pub clock: GameClock,
}

/// The part of [`Publicity`] that a snapshot depends on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct PublicRules {
    /// In seconds.
    pub delay: f64,
    pub scores: Scores,
}

impl Publicity {
    /// Whether a game's scores, marks and analysis links may be shown.
    pub fn shows_scores(&self, game: &Game) -> bool {
        self.rules().shows_scores(game)
    }

    pub(super) fn rules(&self) -> PublicRules {
        PublicRules {
            delay: self.delay.as_secs_f64(),
            scores: if self.forbids_advice {
                Scores::Never
            } else {
                self.scores
            },
        }
    }
}

impl Default for PublicRules {
    fn default() -> Self {
        Self {
            delay: 0.0,
            scores: Scores::Never,
        }
    }
}

impl PublicRules {
    pub fn shows_scores(self, game: &Game) -> bool {
        match self.scores {
            _ if game.forbids_advice() => false,
            Scores::Auto | Scores::Always => true,
            Scores::After => game.ending.is_some(),
            _ => false,
        }
    }

    /// Removes what the public may not see, and shifts the clock by the delay.
    pub fn censor(self, listed: &BroadcastGame) -> BroadcastGame {
        let mut listed = listed.clone();
        if !self.shows_scores(&listed.game) {
            remove_advice(&mut listed.game);
        }
        if let Some(times) = &mut listed.clock {
            times.at += self.delay;
        }
        listed
    }
}

impl ClockTimes {
    /// What a table's clock shows now.
    pub fn of(clock: &GameClock) -> Option<Self> {
        let reading = clock.reading()?;
        Some(Self {
            white: reading.left.white,
            black: reading.left.black,
            running: reading
                .running
                .map(|side| side.fold_wb(RunningSide::White, RunningSide::Black)),
            grace: reading.delay_left,
            counts_up: clock.state()?.control().is_none(),
            at: now(),
        })
    }

    fn to_clock(self, game: &Game) -> GameClock {
        let control = game.tag("TimeControl").and_then(|text| text.parse().ok());
        let left = ByColor {
            white: self.white,
            black: self.black,
        };
        let running = self
            .running
            .map(|side| Color::from_white(side == RunningSide::White));
        let state = ClockState::showing(control.filter(|_| !self.counts_up), left, running);
        GameClock::from_snapshot(Arc::new(state), now() - self.at, true)
    }
}

impl PublicView {
    fn of(snapshot: &Snapshot, board: usize) -> Self {
        let games = snapshot.games.iter().filter(|game| game.board == board);
        let mut games = Vec::from_iter(games.map(|encoded| &encoded.listed));
        // The next round is announced while the delay still shows this one.
        if games.iter().any(|game| !game.is_announced) {
            games.retain(|game| !game.is_announced);
        }
        let Some((
            BroadcastGame {
                key, game, clock, ..
            },
            earlier,
        )) = games.split_last()
        else {
            return Self::default();
        };
        let mut view = Self::default();
        let state = &mut view.state;
        (state.id, state.game) = (key.clone(), game.clone());
        state.earlier = earlier.iter().map(|e| Arc::new(e.game.clone())).collect();
        state.earlier_ids = earlier.iter().map(|e| e.key.clone()).collect();
        let to_move = game
            .position()
            .turn()
            .fold_wb(Status::WhiteToMove, Status::BlackToMove);
        state.status = game.ending.map_or(to_move, Status::Ended);
        view.clock = clock.map(|times| times.to_clock(game)).unwrap_or_default();
        view
    }
}

pub(super) fn show_public_views(
    mut tables: Query<(Entity, Ref<Table>, Option<&mut PublicView>)>,
    (publicity, relay): (Res<Publicity>, Res<Relay>),
    mut seen: Local<Arc<Snapshot>>,
    mut commands: Commands,
) {
    if publicity.delay.is_zero() {
        return;
    }
    let snapshot = relay.snapshot();
    let encodings = |snapshot: &Snapshot, board| -> Vec<_> {
        let games = snapshot.games.iter().filter(|game| game.board == board);
        games.map(Arc::as_ptr).collect()
    };
    for (entity, table, view) in &mut tables {
        let board = table.board;
        let has_news = || {
            snapshot.number != seen.number && encodings(&snapshot, board) != encodings(&seen, board)
        };
        match view {
            Some(mut view) if table.is_changed() || has_news() => {
                *view = PublicView::of(&snapshot, board);
            }
            None if board > 0 => {
                commands
                    .entity(entity)
                    .try_insert(PublicView::of(&snapshot, board));
            }
            _ => {}
        }
    }
    *seen = snapshot;
}

pub(super) fn show_public_event(relay: Res<Relay>, mut event: ResMut<PublicEvent>) {
    let newest = &relay.snapshot().event;
    if !Arc::ptr_eq(&event.0, newest) {
        event.0 = newest.clone();
    }
}
