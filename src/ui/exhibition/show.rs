//! Runs the director and the programme, and puts their game on a table of the screen's own. The
//! operator's looking back, and whatever a delay holds back, never reach that table.

use std::borrow::Cow;

use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::Wishes;
use super::replays::Replays;
use super::seats::{Seat, Seats};
use crate::ui::boards::players::time_left;
use crate::ui::boards::turn;
use kibitz_ecs::settings::{Boards, Settings};
use kibitz_ecs::table::exhibit::{Act, BoardCandidate, Director, Programme, ProgrammeInput};
use kibitz_ecs::table::{Evaluation, GameState, PiecesSeen};
use kibitz_game::Game;
use kibitz_shell::Alarm;
use kibitz_tracker::tracking::Status;

/// Seconds between two looks at a hall in which nothing happens.
const DIRECTORS_PULSE: f64 = 2.0;

/// The table whose game the screen shows.
#[derive(Component)]
#[require(PiecesSeen)]
pub(super) struct Stage;

#[derive(Resource, Default)]
pub(super) struct Show {
    pub programme: Programme,
    /// The table that is shown large.
    pub featured: Option<Entity>,
    pub shows_grid: bool,
    /// When the stage last got another position.
    pub moved_at: f64,
    director: Director,
}

impl Show {
    fn direct(&mut self, now: f64, seats: &Seats, wishes: Wishes) {
        let rivals = seats
            .iter()
            .map(|(_, table, seat, steward)| BoardCandidate {
                board: table.board,
                game: &seat.state.game,
                is_playing: turn(&seat.state).is_some()
                    && !(seat.is_over || seat.is_offline || steward.0.has_given_up()),
                time_left: time_left(&seat.clock),
            });
        let mut rivals: Vec<BoardCandidate> = rivals.collect();
        rivals.sort_by_key(|rival| rival.board);
        let fresh: Vec<usize> = self.director.fresh_results(now, &rivals);
        let is_held = self.programme.is_celebrating();
        let chosen = self.director.choose(now, &rivals, is_held);
        let pinned = wishes.pinned.and_then(|table| seats.get(table).ok());
        let featured = pinned.or_else(|| seats.iter().find(|seat| Some(seat.1.board) == chosen));
        if let Some((entity, table, seat, _)) = featured
            && self
                .featured
                .replace(entity)
                .is_some_and(|before| before != entity)
        {
            self.programme = Programme::default();
            if !fresh.contains(&table.board) {
                self.programme.pass_over(&seat.state);
            }
        }
        self.shows_grid = rivals.len() > 1
            && match wishes.boards {
                Boards::Auto => self.director.shows_grid(now, is_held),
                boards => boards == Boards::Grid,
            };
    }
}

pub(super) fn run_the_show(
    (mut show, mut replays): (ResMut<Show>, ResMut<Replays>),
    seats: Seats,
    stage: Single<(&mut GameState, &mut PiecesSeen, &Evaluation), With<Stage>>,
    (settings, wishes): (Res<Settings>, Res<Wishes>),
    (time, alarm): (Res<Time<Real>>, Res<Alarm>),
    mut redraws: MessageWriter<RequestRedraw>,
) {
    let (now, (mut state, mut pieces, evaluation)) = (time.elapsed_secs_f64(), stage.into_inner());
    show.direct(now, &seats, *wishes);
    let nobody = Seat::default();
    let featured = show.featured.and_then(|table| seats.get(table).ok());
    let seat = featured.map_or(&nobody, |(_, _, seat, _)| seat);
    let glimpse = ProgrammeInput {
        state: &seat.state,
        standing: seat.standing.as_ref(),
        is_left: seat.is_over || featured.is_some_and(|(.., steward)| steward.0.has_given_up()),
        scores: evaluation.history(),
    };
    show.programme
        .update(now, glimpse, &mut replays.repertoire, &settings.exhibition);
    alarm.at(show.programme.deadline(), now);
    if seats.iter().len() > 1 {
        alarm.at(now + DIRECTORS_PULSE, now);
    }

    let show = &mut *show;
    let game = staged(show.programme.act(), &seat.state.game);
    let shows_the_table = matches!(show.programme.act(), Act::Live | Act::Wait);
    let astray = seat.astray.clone().filter(|_| shows_the_table);
    if pieces.set_if_neq(PiecesSeen(astray)) || state.game != *game {
        if state.game.plies.len() != game.plies.len() {
            show.moved_at = now;
        }
        *state = GameState::from_games([game.into_owned()]);
        if pieces.0.is_some() {
            // The board works the squares out from the pieces.
            state.status = Status::Lost { squares: vec![] };
        }
        // The engine hears of it in the next update.
        redraws.write(RequestRedraw);
    }
}

/// The game as far as an act shows it.
fn staged<'a>(act: &'a Act, live: &'a Game) -> Cow<'a, Game> {
    match act {
        Act::Result(game) => Cow::Borrowed(game),
        Act::Replay { game, ply } => Cow::Owned(game.until(*ply)),
        Act::Highlight {
            game,
            all,
            index,
            is_played,
        } => Cow::Owned(game.until(all[*index].ply - usize::from(!is_played))),
        _ => Cow::Borrowed(live),
    }
}
