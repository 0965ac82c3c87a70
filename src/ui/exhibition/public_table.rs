//! Each table as the public may see it, and the closing of games that visitors have left.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::inset::BoardSight;
use crate::ui::boards::miniature;
use kibitz_board::Diagram;
use kibitz_ecs::feed::{CameraFeed, CameraFrame, Frame};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::exhibit::IdleMonitor;
use kibitz_ecs::table::{
    BoardCorners, BoardMatch, EngineOpponent, EngineRole, GameClock, GameCommand, GameState, OnAir,
    PiecesSeen, Prompt, Remote, SeenBy, Table,
};
use kibitz_hall::broadcast::{PublicView, Publicity};
use kibitz_shell::Alarm;
use kibitz_tracker::tracking::{Correction, Standing, Status};

/// All that the public screen knows of a table.
#[derive(Component, Default)]
#[require(IdleWatch)]
pub(super) struct PublicTable {
    pub state: GameState,
    pub clock: GameClock,
    pub miniature: Diagram,
    /// What stands on the board, unless the public is not to be told.
    pub standing: Option<Standing>,
    /// What stands on the board, only while that differs from the game. It is also set in a round.
    pub misplaced: Option<Standing>,
    /// Whether its game is no longer the one on the board, or its source has ended.
    pub is_over: bool,
    pub is_offline: bool,
    /// Whether its camera should be giving pictures, and is not.
    pub is_out_of_order: bool,
    pub opponent: Option<PublicMatch>,
    /// The camera's newest picture of the board, unless the public is not to see it yet.
    pub sight: Option<BoardSight>,
}

/// A game against an opponent who has no hands.
#[derive(Clone)]
pub(super) struct PublicMatch {
    pub user: shakmaty::Color,
    pub prompt: Prompt,
    /// `None` online.
    pub role: Option<EngineRole>,
}

#[derive(Component, Default)]
pub(super) struct IdleWatch(pub IdleMonitor);

pub(super) type PublicTables<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        &'static Table,
        &'static PublicTable,
        &'static IdleWatch,
    ),
>;

#[derive(QueryData)]
pub(super) struct PrivateTable {
    table: &'static Table,
    state: Ref<'static, GameState>,
    clock: &'static GameClock,
    delayed: Option<Ref<'static, PublicView>>,
    on_air: Option<Ref<'static, OnAir>>,
    seen: Option<&'static PiecesSeen>,
    corners: Option<&'static BoardCorners>,
    seen_by: Option<&'static SeenBy>,
    remote: Option<&'static Remote>,
    board_match: Option<&'static BoardMatch>,
    engine: Option<&'static EngineOpponent>,
}

/// Where the public's view of a table comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exposure {
    Delayed,
    /// Only the pairing's game, without the tracker's status.
    Round,
    Open,
}

#[derive(Component, Deref)]
pub(super) struct LastExposure(pub Exposure);

type PublicData = (&'static mut PublicTable, &'static LastExposure);

pub(super) fn update_public_tables(
    mut tables: Query<(Entity, PrivateTable, Option<PublicData>)>,
    (feeds, frames): (Query<&CameraFeed>, Query<&CameraFrame>),
    publicity: Option<Res<Publicity>>,
    mut commands: Commands,
) {
    let is_delayed = publicity.is_some_and(|publicity| !publicity.delay.is_zero());
    for (entity, private, public) in &mut tables {
        let exposure = match private.on_air {
            _ if is_delayed => Exposure::Delayed,
            Some(_) => Exposure::Round,
            None => Exposure::Open,
        };
        let feed = private.seen_by.and_then(|source| feeds.get(source.0).ok());
        // Under a delay the screen shows an earlier time. In a round the game stays on it.
        let is_out_of_order = !is_delayed && feed.is_some_and(|feed| feed.state.is_failing());
        let has_ended = feed.is_some_and(|feed| feed.state.is_over())
            || (is_out_of_order && exposure == Exposure::Open);
        match public {
            _ if private.table.board == 0 => {}
            Some((mut public, from)) if **from == exposure => {
                private.fill(&mut public, exposure, has_ended, private.has_changed());
                public.is_out_of_order = is_out_of_order;
                let frame = private
                    .seen_by
                    .and_then(|source| frames.get(source.0).ok()?.0.as_ref());
                public.sight = private
                    .sight(frame, exposure)
                    .filter(|_| !(is_out_of_order || public.is_over));
            }
            _ => {
                let mut public = PublicTable::default();
                private.fill(&mut public, exposure, has_ended, true);
                commands
                    .entity(entity)
                    .try_insert((public, LastExposure(exposure)));
            }
        }
    }
}

impl PrivateTableItem<'_, '_> {
    fn sight(&self, frame: Option<&Frame>, exposure: Exposure) -> Option<BoardSight> {
        let frame = frame.filter(|_| exposure != Exposure::Delayed)?;
        Some((frame.picture.clone(), self.corners?.0?))
    }

    fn has_changed(&self) -> bool {
        self.state.is_changed()
            || self.delayed.as_ref().is_some_and(Ref::is_changed)
            || self.on_air.as_ref().is_some_and(Ref::is_changed)
    }

    fn fill(
        &self,
        public: &mut PublicTable,
        exposure: Exposure,
        has_ended: bool,
        has_changed: bool,
    ) {
        let aired = self.on_air.as_ref().and_then(|on_air| on_air.0.last());
        let is_on_board = aired.is_some_and(|aired| aired.is_on_board);
        let delayed = self.delayed.as_deref();
        let is_public = exposure == Exposure::Open || (exposure == Exposure::Round && is_on_board);
        let seen = self
            .seen
            .filter(|_| is_public && self.state.is_out_of_step());
        let misplaced = seen.and_then(|seen| seen.0.as_ref());
        if has_changed || misplaced != public.misplaced.as_ref() {
            public.state = match exposure {
                Exposure::Delayed => delayed.map(|view| view.state.clone()).unwrap_or_default(),
                Exposure::Round => GameState::from_games(aired.map(|aired| (*aired.game).clone())),
                Exposure::Open => (*self.state).clone(),
            };
            if exposure == Exposure::Delayed && public.state.status == Status::LookingForBoard {
                public.state = GameState::from_games(None);
            }
            // The operator's comments can hold arrows, which the board would draw.
            let game = &mut public.state.game;
            game.comments.clear();
            game.plies.iter_mut().for_each(|ply| ply.comments.clear());
            public.miniature = miniature(&public.state.game);
            if let Some(standing) = misplaced {
                public.miniature.follow(standing);
            }
            public.misplaced = misplaced.cloned();
        }
        public.clock = match exposure {
            Exposure::Delayed => delayed.map(|view| view.clock.clone()).unwrap_or_default(),
            Exposure::Round if !is_on_board => GameClock::default(),
            _ => self.clock.clone(),
        };
        let is_open = exposure == Exposure::Open && !has_ended;
        public.standing = self
            .seen
            .filter(|_| is_open)
            .and_then(|seen| seen.0.clone());
        public.opponent = self.board_match.filter(|_| is_open).map(|it| PublicMatch {
            user: it.user(),
            prompt: it.prompt().clone(),
            role: self.engine.map(EngineOpponent::role),
        });
        public.is_over = match exposure {
            Exposure::Delayed => false,
            Exposure::Round => has_ended || !is_on_board,
            Exposure::Open => has_ended,
        };
        public.is_offline = self.remote.is_some_and(|remote| !remote.is_online);
    }

    /// Whether the game is timed or broadcast, so that a long pause does not mean the players have
    /// left.
    fn is_serious(&self) -> bool {
        let timed = self
            .clock
            .state()
            .and_then(|clock| clock.control())
            .and(self.clock.reading());
        // Visitors who walk away leave the clock running, and nobody claims its flag.
        let timed = timed.filter(|clock| clock.flag.is_none());
        let is_timed = timed.is_some_and(|clock| clock.running.is_some() || clock.is_paused);
        let is_on = self.state.game.ending.is_none() && self.state.status != Status::AwaitingPieces;
        self.state.game.forbids_advice()
            || self.on_air.is_some()
            || self.delayed.is_some()
            || (is_timed && is_on)
    }
}

pub(super) fn close_abandoned_games(
    mut tables: Query<(Entity, PrivateTable, &mut IdleWatch)>,
    (settings, time, alarm): (Res<Settings>, Res<Time<Real>>, Res<Alarm>),
    mut commands: MessageWriter<GameCommand>,
) {
    let (now, settings) = (time.elapsed_secs_f64(), &settings.exhibition);
    for (table, private, mut idle_watch) in &mut tables {
        let steward = &mut idle_watch.0;
        // A game that is recorded elsewhere is not this screen's to close.
        if private.is_serious() || private.seen_by.is_none() {
            *steward = IdleMonitor::default();
        } else if steward.watch(now, &private.state, settings) {
            commands.write(GameCommand {
                table,
                game: private.state.number(),
                correction: Correction::NewGame,
            });
            alarm.at(now, now);
        }
        alarm.at(steward.deadline(settings), now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_ecs::feed::FeedState;
    use kibitz_game::Game;

    #[test]
    fn a_running_clock_keeps_a_game_open_only_until_its_flag_falls() {
        let times = shakmaty::ByColor::new_with(|_| 60.0);
        let white = Some(shakmaty::Color::White);
        let state = kibitz_ecs::table::ClockState::showing("60".parse().ok(), times, white);
        let kept = [59.0, 61.0].map(|at| {
            let mut world = World::new();
            let clock = GameClock::from_snapshot(state.clone().into(), at, false);
            world.spawn((Table { board: 1 }, clock));
            let mut tables = world.query::<PrivateTable>();
            tables.single(&world).unwrap().is_serious()
        });
        assert_eq!(kept, [true, false]);
    }

    #[test]
    fn a_dead_camera_is_out_of_order_and_invites_nobody_until_it_returns() {
        let mut app = App::new();
        app.add_systems(Update, update_public_tables);
        let camera = app.world_mut().spawn(CameraFeed::default()).id();
        let seen = PiecesSeen(Some(Standing::of(&shakmaty::Board::new())));
        let table = app
            .world_mut()
            .spawn((Table { board: 1 }, SeenBy(camera), seen))
            .id();
        app.update();
        let shown = [FeedState::Reconnecting, FeedState::Running].map(|state| {
            app.world_mut().get_mut::<CameraFeed>(camera).unwrap().state = state;
            app.update();
            let public = app.world().get::<PublicTable>(table).unwrap();
            (
                public.is_out_of_order,
                public.is_over,
                public.standing.is_some(),
            )
        });
        assert_eq!(shown, [(true, true, false), (false, false, true)]);
    }

    #[test]
    fn the_camera_shows_only_a_board_that_is_found_and_never_under_a_delay() {
        let frame = kibitz_sim::Trial::random(1).footage().next();
        let corners = "0,90 90,90 90,0 0,0".parse().ok();
        let grid = corners.map(kibitz_tracker::vision::Grid::from_corners);
        let is_seen = |grid, exposure| {
            let mut world = World::new();
            world.spawn((Table { board: 1 }, BoardCorners(grid)));
            let mut tables = world.query::<PrivateTable>();
            let private = tables.single(&world).unwrap();
            private.sight(frame.as_ref(), exposure).is_some()
        };
        assert!(is_seen(grid, Exposure::Open) && is_seen(grid, Exposure::Round));
        assert!(!is_seen(None, Exposure::Open) && !is_seen(grid, Exposure::Delayed));
    }

    #[test]
    fn pieces_that_are_astray_show_in_a_round_but_never_under_a_delay() {
        let mut misplaced = shakmaty::Board::new();
        misplaced.discard_piece_at(shakmaty::Square::A1);
        let mut state = GameState::default();
        state.status = Status::Lost { squares: vec![] };
        let aired = kibitz_ecs::table::AiredGame::new("one", default(), true);
        let seen = PiecesSeen(Some(Standing::of(&misplaced)));
        let mut world = World::new();
        let public = (PublicView::default(), OnAir(vec![aired]));
        world.spawn((Table { board: 1 }, state, seen, public));
        let mut tables = world.query::<PrivateTable>();
        let private = tables.single(&world).unwrap();
        let shown = [Exposure::Open, Exposure::Round, Exposure::Delayed].map(|exposure| {
            let mut public = PublicTable::default();
            private.fill(&mut public, exposure, false, true);
            (
                public.misplaced.is_some(),
                public.miniature.board == misplaced,
            )
        });
        assert_eq!(shown, [(true, true), (true, true), (false, false)]);
    }

    #[test]
    fn neither_a_delayed_move_nor_a_warm_up_reaches_the_public() {
        let mut game = Game::default();
        game.play("e2e4".parse().unwrap()).unwrap();
        let seen = PiecesSeen(Some(Standing::of(&shakmaty::Board::new())));
        let state = GameState::from_games([game]);
        let mut world = World::new();
        world.spawn((
            Table { board: 1 },
            state,
            seen,
            PublicView::default(),
            OnAir::default(),
        ));
        let mut tables = world.query::<PrivateTable>();
        let private = tables.single(&world).unwrap();
        let shown = [Exposure::Open, Exposure::Round, Exposure::Delayed].map(|exposure| {
            let mut public = PublicTable::default();
            private.fill(&mut public, exposure, false, true);
            (public.state.game.plies.len(), public.standing.is_some())
        });
        assert_eq!(shown, [(1, true), (0, false), (0, false)]);
    }
}
