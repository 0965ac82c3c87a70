//! Chooses what the public screen shows, and copies that game to a table of its own. The operator's
//! cursor and delayed moves never reach that table.

use std::borrow::Cow;

use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::PublicLayout;
use super::added_acts::AddedActs;
use super::lists::PublicList;
use super::public_table::{PublicMatch, PublicTable, PublicTables};
use super::replays::ReplayLibrary;
use crate::ui::boards::players::time_left;
use crate::ui::boards::turn;
use kibitz_ecs::settings::{Boards, Languages, Settings};
use kibitz_ecs::table::exhibit::{Act, BoardCandidate, Director, Programme, ProgrammeInput};
use kibitz_ecs::table::{Advice, Evaluation, GameState, PiecesSeen, TableUpdate};
use kibitz_game::Game;
use kibitz_hall::broadcast::{PublicEvent, Publicity};
use kibitz_shell::Alarm;
use kibitz_tracker::tracking::Status;

/// How often the featured board is chosen again while nothing happens, in seconds.
const DIRECTOR_INTERVAL: f64 = 2.0;

/// The table whose game the screen shows.
#[derive(Component)]
#[require(PiecesSeen)]
pub(super) struct ExhibitionTable;

#[derive(Resource, Default)]
pub(super) struct ExhibitionState {
    pub programme: Programme,
    /// The table that is shown large.
    pub featured: Option<Entity>,
    pub shows_grid: bool,
    /// The event's pairings and standings.
    pub lists: Vec<PublicList>,
    /// For how many seconds those have been shown in all, while it is their turn.
    pub lists_shown: Option<f64>,
    /// What the player at that table is to do, while its game is on the screen.
    pub opponent: Option<PublicMatch>,
    /// Whether the rules let the shown game have scores, and whether they are on the screen.
    pub allows_scores: bool,
    pub shows_advice: bool,
    director: Director,
}

impl ExhibitionState {
    /// The complete game, of which `shown` may be only the first moves.
    pub fn whole_game<'a>(&'a self, shown: &'a Game) -> &'a Game {
        match self.programme.act() {
            Act::Replay { game, .. } => game,
            _ => shown,
        }
    }

    fn direct(&mut self, now: f64, tables: &PublicTables, layout: PublicLayout) {
        let candidates = tables
            .iter()
            .map(|(_, table, public, idle)| BoardCandidate {
                board: table.board,
                game: &public.state.game,
                is_playing: turn(&public.state).is_some()
                    && !(public.is_over || public.is_offline || idle.0.has_given_up()),
                time_left: time_left(&public.clock),
            });
        let mut candidates: Vec<BoardCandidate> = candidates.collect();
        candidates.sort_by_key(|it| it.board);
        let fresh: Vec<usize> = self.director.fresh_results(now, &candidates);
        let is_held = self.programme.is_celebrating();
        let chosen = self.director.choose(now, &candidates, is_held);
        let pinned = layout.pinned.and_then(|table| tables.get(table).ok());
        let featured =
            pinned.or_else(|| tables.iter().find(|public| Some(public.1.board) == chosen));
        if let Some((entity, table, public, _)) = featured
            && self
                .featured
                .replace(entity)
                .is_some_and(|before| before != entity)
        {
            self.programme = Programme::default();
            if !fresh.contains(&table.board) {
                self.programme.pass_over(&public.state);
            }
        }
        let has_lists = !self.lists.is_empty() && pinned.is_none();
        self.lists_shown = has_lists
            .then(|| self.director.shows_lists(now, is_held))
            .flatten();
        self.shows_grid = candidates.len() > 1
            && match layout.boards {
                Boards::Auto => self.director.shows_grid(now, is_held),
                boards => boards == Boards::Grid,
            };
    }
}

pub(super) fn update_exhibition(
    (mut exhibition, mut replays): (ResMut<ExhibitionState>, ResMut<ReplayLibrary>),
    tables: PublicTables,
    shown: Single<(Entity, &GameState, &mut PiecesSeen, &Evaluation), With<ExhibitionTable>>,
    (settings, layout, event): (Res<Settings>, Res<PublicLayout>, Option<Res<PublicEvent>>),
    (advice, publicity, acts, languages): (
        Res<Advice>,
        Option<Res<Publicity>>,
        Res<AddedActs>,
        Res<Languages>,
    ),
    (time, alarm): (Res<Time<Real>>, Res<Alarm>),
    mut commands: Commands,
) {
    let (now, (table, state, mut pieces, evaluation)) =
        (time.elapsed_secs_f64(), shown.into_inner());
    if let Some(event) = event.filter(DetectChanges::is_changed) {
        exhibition.lists = PublicList::all(&event.0, &languages);
    }
    if acts.is_changed() {
        replays.repertoire.added_acts = acts.0.iter().map(|act| act.seconds).collect();
    }
    exhibition.direct(now, &tables, *layout);
    let empty = PublicTable::default();
    let featured = exhibition.featured.and_then(|table| tables.get(table).ok());
    let public = featured.map_or(&empty, |(_, _, public, _)| public);
    let input = ProgrammeInput {
        state: &public.state,
        standing: public.standing.as_ref(),
        is_left: public.is_over || featured.is_some_and(|(.., idle)| idle.0.has_given_up()),
        scores: if exhibition.shows_advice {
            evaluation.history()
        } else {
            &[]
        },
    };
    exhibition
        .programme
        .update(now, input, &mut replays.repertoire, &settings.exhibition);
    alarm.at(exhibition.programme.deadline(), now);
    if tables.iter().len() > 1 || !exhibition.lists.is_empty() {
        alarm.at(now + DIRECTOR_INTERVAL, now);
    }

    let exhibition = &mut *exhibition;
    let act = exhibition.programme.act().clone();
    let game = shown_game(&act, &public.state.game);
    let whole = exhibition.whole_game(&game);
    let is_allowed = !advice.is_forbidden && publicity.is_none_or(|it| it.shows_scores(whole));
    (exhibition.allows_scores, exhibition.shows_advice) =
        (is_allowed, is_allowed && advice.is_shown);
    let shows_the_table = matches!(exhibition.programme.act(), Act::Live | Act::Wait);
    let is_on_screen = shows_the_table || matches!(exhibition.programme.act(), Act::Undo(_));
    exhibition.opponent = public
        .opponent
        .clone()
        .filter(|_| is_on_screen && !input.is_left);
    let misplaced = public.misplaced.clone().filter(|_| shows_the_table);
    if pieces.set_if_neq(PiecesSeen(misplaced)) || state.game != *game {
        let mut state = GameState::from_games([game.into_owned()]);
        if pieces.0.is_some() {
            // The board works the squares out from the pieces.
            state.status = Status::Lost { squares: vec![] };
        }
        TableUpdate::from(state).apply(table, &mut commands);
        // The engine gets the new position in the next update.
        commands.write_message(RequestRedraw);
    }
}

/// The game as far as an act shows it.
fn shown_game<'a>(act: &'a Act, live: &'a Game) -> Cow<'a, Game> {
    match act {
        Act::Result(game) | Act::Reel(game, _) => Cow::Borrowed(game),
        Act::Replay { game, ply } => Cow::Owned(game.until(*ply)),
        _ => Cow::Borrowed(live),
    }
}
