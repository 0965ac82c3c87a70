//! What the screen shows of one table, and when.

use std::sync::Arc;

use shakmaty::Position;

use super::{Highlight, Repertoire, RestorePlan, after};
use crate::settings::ExhibitionSettings;
use crate::table::GameState;
use kibitz_engine::Score;
use kibitz_game::{Ending, Game, prose};
use kibitz_tracker::tracking::{Standing, Status};

/// Seconds for which a result stands, at the end of a live game or of a replay.
const RESULT_SECONDS: f64 = 9.0;
/// Seconds for which a replay shows its start, with the game's name.
const TITLE_SECONDS: f64 = 5.0;
/// A slow reader's pace, in letters a second.
const READING_PACE: f64 = 14.0;
/// Seconds for which the real board is shown between two replays.
const INTERVAL_SECONDS: f32 = 12.0;

/// What a programme is told of its table.
#[derive(Debug, Clone, Copy)]
pub struct ProgrammeInput<'a> {
    /// Its games.
    pub state: &'a GameState,
    /// What stands on its board, if that is known.
    pub standing: Option<&'a Standing>,
    /// Whether its game has been given up, or its source has ended.
    pub is_left: bool,
    /// The scores of the game on the screen, by ply. Empty while they are hidden.
    pub scores: &'a [Option<Score>],
}

/// What is on the screen.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Act {
    /// The game that is being played.
    Live,
    /// How to get back from an illegal move. There are no steps if only the squares are known.
    Undo(RestorePlan),
    /// A game that has just ended.
    Result(Arc<Game>),
    /// Its turning points. It lasts until [`Programme::end_reel`].
    Reel(Arc<Game>, Vec<Highlight>),
    /// Which pieces to put back.
    Tidy(RestorePlan),
    /// The table as it is, with no game on.
    #[default]
    Wait,
    /// Another game, while nobody plays.
    Replay {
        /// The game.
        game: Arc<Game>,
        /// How many plies have been shown.
        ply: usize,
    },
    /// One that a developer has added, by its index, while nobody plays.
    Added(usize),
}

/// Runs the acts. A move on the real board ends any other at once.
#[derive(Debug, Clone, Default)]
pub struct Programme {
    act: Act,
    /// When the act gives way by itself, or `None` before the first update.
    until: Option<f64>,
    /// The number, length and ending of the game whose result was shown last.
    celebrated: Option<(usize, usize, Ending)>,
    /// What it takes to set the pieces up, while no game is on.
    untidy: Option<RestorePlan>,
}

impl Programme {
    /// What is on the screen.
    pub fn act(&self) -> &Act {
        &self.act
    }

    /// When to update it, if nothing else changes; infinite for never.
    pub fn deadline(&self) -> f64 {
        self.until.unwrap_or(f64::INFINITY)
    }

    /// The pieces that have to be put back before anybody can play.
    pub fn untidy(&self) -> Option<&RestorePlan> {
        self.untidy.as_ref()
    }

    /// Whether it is in the middle of telling how a game ended.
    pub fn is_celebrating(&self) -> bool {
        matches!(self.act, Act::Result(_) | Act::Reel(..))
    }

    /// Says that the reel has been played.
    pub fn end_reel(&mut self, now: f64) {
        if matches!(self.act, Act::Reel(..)) {
            self.until = Some(now);
        }
    }

    /// Takes an ending as told already, as when the screen turns to a table that is long done.
    pub fn pass_over(&mut self, state: &GameState) {
        self.celebrated = finish_of(state);
    }

    /// Moves on. Call it on each change of the table, and at [`Self::deadline`].
    pub fn update(
        &mut self,
        now: f64,
        table: ProgrammeInput,
        repertoire: &mut Repertoire,
        settings: &ExhibitionSettings,
    ) {
        if let Some(act) = in_play(table) {
            (self.act, self.until) = (act, Some(f64::INFINITY));
            (self.celebrated, self.untidy) = (None, None);
            return;
        }
        let untidy = untidy(table);
        let has_changed = untidy != self.untidy;
        self.untidy = untidy;
        let finish = finish_of(table.state);
        if finish.is_some() && finish != self.celebrated {
            self.celebrated = finish;
            self.act = Act::Result(Arc::new(table.state.game.clone()));
            self.until = Some(now + RESULT_SECONDS);
        } else if self.until.is_none()
            || matches!(self.act, Act::Live | Act::Undo(_))
            || (has_changed && !self.is_celebrating())
        {
            self.rest(now, settings.idle_seconds);
            // A game whose pieces have been taken off gets as long to be put right as a lost one.
            if self.untidy.is_some() && finish.is_none() && !table.is_left {
                self.until = Some(self.deadline() + f64::from(settings.lost_seconds));
            }
        } else if now >= self.deadline() {
            self.advance(now, table.scores, repertoire, settings);
        }
    }

    fn rest(&mut self, now: f64, seconds: f32) {
        self.act = self.untidy.clone().map_or(Act::Wait, Act::Tidy);
        self.until = Some(after(now, seconds));
    }

    fn advance(
        &mut self,
        now: f64,
        scores: &[Option<Score>],
        repertoire: &mut Repertoire,
        settings: &ExhibitionSettings,
    ) {
        let replay = |game: Arc<Game>, ply| {
            let seconds = replay_seconds(&game, ply, settings)?;
            Some((Act::Replay { game, ply }, seconds))
        };
        let mut pause = settings.idle_seconds;
        let next = match std::mem::take(&mut self.act) {
            Act::Result(game) => {
                let highlights = Highlight::of(&game, scores);
                (!highlights.is_empty()).then_some((Act::Reel(game, highlights), f64::INFINITY))
            }
            Act::Reel(..) => None,
            Act::Added(_) => {
                pause = pause.min(INTERVAL_SECONDS);
                None
            }
            Act::Replay { game, ply } => {
                pause = pause.min(INTERVAL_SECONDS);
                replay(game, ply + 1)
            }
            _ => match repertoire.choose_act(settings.replays) {
                Some((index, seconds)) => Some((Act::Added(index), seconds.into())),
                None => repertoire
                    .choose(settings.replays)
                    .and_then(|game| replay(game, 0)),
            },
        };
        match next {
            Some((act, seconds)) => (self.act, self.until) = (act, Some(now + seconds)),
            None => self.rest(now, pause),
        }
    }
}

/// How long a replay shows the position after so many plies, if the game has them.
fn replay_seconds(game: &Game, ply: usize, settings: &ExhibitionSettings) -> Option<f64> {
    let (least, comments) = match ply.checked_sub(1) {
        None => (TITLE_SECONDS, &game.comments),
        Some(index) if ply == game.plies.len() => (RESULT_SECONDS, &game.plies[index].comments),
        Some(index) => (
            settings.replay_move_seconds.into(),
            &game.plies.get(index)?.comments,
        ),
    };
    Some(least + prose(comments).chars().count().min(200) as f64 / READING_PACE)
}

fn finish_of(state: &GameState) -> Option<(usize, usize, Ending)> {
    Some((state.number(), state.game.plies.len(), state.game.ending?))
}

/// The act for a game that is on, if one is.
fn in_play(table: ProgrammeInput) -> Option<Act> {
    let GameState { game, status, .. } = table.state;
    if table.is_left || game.ending.is_some() {
        return None;
    }
    match status {
        Status::Lost { .. } => {
            let known = Standing::of(game.position().board());
            let standing = table.standing.unwrap_or(&known);
            Some(Act::Undo(RestorePlan::to_restore(
                standing,
                &standing.understood,
            )))
        }
        Status::AwaitingPieces => None,
        _ => (!game.plies.is_empty()).then_some(Act::Live),
    }
}

fn untidy(table: ProgrammeInput) -> Option<RestorePlan> {
    let GameState { game, status, .. } = table.state;
    let is_ready =
        game.plies.is_empty() && matches!(status, Status::WhiteToMove | Status::BlackToMove);
    if is_ready || *status == Status::LookingForBoard {
        return None;
    }
    // After a gap or a late start, the game's own start is a position from the middle of the play.
    let first_part = table.state.first_part(table.state.number());
    let first_part = table.state.numbered(first_part)?;
    let is_joined = first_part.guessed_squares().is_some() || first_part.part().is_some();
    let start = if is_joined {
        &Default::default()
    } else {
        &first_part.start
    };
    let plan = RestorePlan::to_set_up(table.standing?, start.position().board());
    (!plan.list.is_empty()).then_some(plan)
}
