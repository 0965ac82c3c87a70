//! Each table as the public may see it, and the closing of games that visitors have left.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use crate::ui::boards::miniature;
use kibitz_board::Diagram;
use kibitz_ecs::feed::CameraFeed;
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::exhibit::IdleMonitor;
use kibitz_ecs::table::{
    GameClock, GameCommand, GameState, OnAir, PiecesSeen, Remote, SeenBy, Table,
};
use kibitz_hall::broadcast::{PublicView, Publicity};
use kibitz_shell::Alarm;
use kibitz_tracker::tracking::{Correction, Standing, Status};

/// All that the public screen knows of a table.
#[derive(Component, Default)]
#[require(Stewardship)]
pub(super) struct Seat {
    pub state: GameState,
    pub clock: GameClock,
    pub miniature: Diagram,
    /// What stands on the board, unless the public is not to be told.
    pub standing: Option<Standing>,
    /// The same while it differs from the game shown, and also in a round.
    pub astray: Option<Standing>,
    /// Whether its game is no longer the one on the board, or its source has ended.
    pub is_over: bool,
    pub is_offline: bool,
}

#[derive(Component, Default)]
pub(super) struct Stewardship(pub IdleMonitor);

pub(super) type Seats<'w, 's> =
    Query<'w, 's, (Entity, &'static Table, &'static Seat, &'static Stewardship)>;

#[derive(QueryData)]
pub(super) struct Parts {
    table: &'static Table,
    state: Ref<'static, GameState>,
    clock: &'static GameClock,
    delayed: Option<Ref<'static, PublicView>>,
    on_air: Option<Ref<'static, OnAir>>,
    seen: Option<&'static PiecesSeen>,
    seen_by: Option<&'static SeenBy>,
    remote: Option<&'static Remote>,
}

/// Where the public's view of a table comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Delayed,
    /// Only the pairing's game, and none of the tracker's troubles.
    Round,
    Open,
}

#[derive(Component, Deref)]
pub(super) struct TakenFrom(View);

type Taken = (&'static mut Seat, &'static TakenFrom);

pub(super) fn take_seats(
    mut tables: Query<(Entity, Parts, Option<Taken>)>,
    feeds: Query<&CameraFeed>,
    publicity: Option<Res<Publicity>>,
    mut commands: Commands,
) {
    let is_delayed = publicity.is_some_and(|publicity| !publicity.delay.is_zero());
    for (entity, parts, seat) in &mut tables {
        let view = match parts.on_air {
            _ if is_delayed => View::Delayed,
            Some(_) => View::Round,
            None => View::Open,
        };
        let feed = parts.seen_by.and_then(|source| feeds.get(source.0).ok());
        let has_ended = feed.is_some_and(|feed| feed.state.is_over());
        match seat {
            _ if parts.table.board == 0 => {}
            Some((mut seat, from)) if **from == view => {
                parts.fill(&mut seat, view, has_ended, parts.has_news());
            }
            _ => {
                let mut seat = Seat::default();
                parts.fill(&mut seat, view, has_ended, true);
                commands.entity(entity).try_insert((seat, TakenFrom(view)));
            }
        }
    }
}

impl PartsItem<'_, '_> {
    fn has_news(&self) -> bool {
        self.state.is_changed()
            || self.delayed.as_ref().is_some_and(Ref::is_changed)
            || self.on_air.as_ref().is_some_and(Ref::is_changed)
    }

    fn fill(&self, seat: &mut Seat, view: View, has_ended: bool, has_news: bool) {
        let aired = self.on_air.as_ref().and_then(|on_air| on_air.0.last());
        let is_on_board = aired.is_some_and(|aired| aired.is_on_board);
        let delayed = self.delayed.as_deref();
        let is_public = view == View::Open || (view == View::Round && is_on_board);
        let seen = self
            .seen
            .filter(|_| is_public && self.state.is_out_of_step());
        let astray = seen.and_then(|seen| seen.0.as_ref());
        if has_news || astray != seat.astray.as_ref() {
            seat.state = match view {
                View::Delayed => delayed.map(|view| view.state.clone()).unwrap_or_default(),
                View::Round => GameState::from_games(aired.map(|aired| (*aired.game).clone())),
                View::Open => (*self.state).clone(),
            };
            if view == View::Delayed && seat.state.status == Status::LookingForBoard {
                seat.state = GameState::from_games(None);
            }
            // The operator's comments can hold arrows, which the board would draw.
            let game = &mut seat.state.game;
            game.comments.clear();
            game.plies.iter_mut().for_each(|ply| ply.comments.clear());
            seat.miniature = miniature(&seat.state.game);
            if let Some(standing) = astray {
                seat.miniature.follow(standing);
            }
            seat.astray = astray.cloned();
        }
        seat.clock = match view {
            View::Delayed => delayed.map(|view| view.clock.clone()).unwrap_or_default(),
            View::Round if !is_on_board => GameClock::default(),
            _ => self.clock.clone(),
        };
        let is_open = view == View::Open && !has_ended;
        seat.standing = self
            .seen
            .filter(|_| is_open)
            .and_then(|seen| seen.0.clone());
        seat.is_over = match view {
            View::Delayed => false,
            View::Round => has_ended || !is_on_board,
            View::Open => has_ended,
        };
        seat.is_offline = self.remote.is_some_and(|remote| !remote.is_online);
    }

    /// Whether the game is a serious one, in which a long think must not pass for a walk-away.
    fn is_in_earnest(&self) -> bool {
        let timed = self
            .clock
            .state()
            .and_then(|clock| clock.control())
            .and(self.clock.reading());
        // Visitors who walk away leave the clock running, and nobody claims its flag.
        let timed = timed.filter(|clock| clock.flag.is_none());
        let is_timed = timed.is_some_and(|clock| clock.running.is_some() || clock.is_paused);
        let is_on = self.state.game.ending.is_none() && self.state.status != Status::AwaitingPieces;
        self.on_air.is_some() || self.delayed.is_some() || (is_timed && is_on)
    }
}

pub(super) fn close_forsaken_games(
    mut tables: Query<(Entity, Parts, &mut Stewardship)>,
    (settings, time, alarm): (Res<Settings>, Res<Time<Real>>, Res<Alarm>),
    mut commands: MessageWriter<GameCommand>,
) {
    let (now, settings) = (time.elapsed_secs_f64(), &settings.exhibition);
    for (table, parts, mut stewardship) in &mut tables {
        let steward = &mut stewardship.0;
        // A game that is recorded elsewhere is not this screen's to close.
        if parts.is_in_earnest() || parts.seen_by.is_none() {
            *steward = IdleMonitor::default();
        } else if steward.watch(now, &parts.state, settings) {
            commands.write(GameCommand {
                table,
                game: parts.state.number(),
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
            let mut tables = world.query::<Parts>();
            tables.single(&world).unwrap().is_in_earnest()
        });
        assert_eq!(kept, [true, false]);
    }

    #[test]
    fn pieces_that_are_astray_show_in_a_round_but_never_under_a_delay() {
        let mut astray = shakmaty::Board::new();
        astray.discard_piece_at(shakmaty::Square::A1);
        let mut state = GameState::default();
        state.status = Status::Lost { squares: vec![] };
        let aired = kibitz_ecs::table::AiredGame::new("one", default(), true);
        let seen = PiecesSeen(Some(Standing::of(&astray)));
        let mut world = World::new();
        let public = (PublicView::default(), OnAir(vec![aired]));
        world.spawn((Table { board: 1 }, state, seen, public));
        let mut tables = world.query::<Parts>();
        let parts = tables.single(&world).unwrap();
        let shown = [View::Open, View::Round, View::Delayed].map(|view| {
            let mut seat = Seat::default();
            parts.fill(&mut seat, view, false, true);
            (seat.astray.is_some(), seat.miniature.board == astray)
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
        let mut tables = world.query::<Parts>();
        let parts = tables.single(&world).unwrap();
        let shown = [View::Open, View::Round, View::Delayed].map(|view| {
            let mut seat = Seat::default();
            parts.fill(&mut seat, view, false, true);
            (seat.state.game.plies.len(), seat.standing.is_some())
        });
        assert_eq!(shown, [(1, true), (0, false), (0, false)]);
    }
}
