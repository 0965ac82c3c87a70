//! What a phone is shown. It never has a score, a mark or a comment.

use std::sync::Arc;

use serde::Serialize;
use shakmaty::uci::UciMove;

use super::aim::aim_advice;
use crate::broadcast::{ClockTimes, remove_advice};
use kibitz_ecs::settings::Profile;
use kibitz_ecs::table::{GameClock, GameState, Status};
use kibitz_game::{Game, numbered};
use kibitz_language::{Language, say};
use kibitz_tracker::vision::{BoardPoint, Grid};

#[derive(Clone, Default, PartialEq, Serialize)]
pub(super) struct PhoneView {
    /// The numbers of the boards that the phone films.
    pub boards: Vec<usize>,
    /// What to do before a game can be followed well, if anything.
    pub aim: Option<String>,
    /// The 81 crossings, rank by rank from a1's corner, as shares of the picture's size.
    pub grid: Option<Vec<[f32; 2]>>,
    /// Whether the pieces have shown which corner is a1.
    pub is_oriented: bool,
    /// Whether a game has begun and not ended.
    pub is_playing: bool,
    /// `None` where the phone is a camera only.
    pub remote: Option<RemoteView>,
}

/// The game, for a phone that is a remote too.
#[derive(Clone, PartialEq, Serialize)]
pub(super) struct RemoteView {
    /// The id of the latest game that has a move, which the rest is about.
    game: Option<String>,
    white: String,
    black: String,
    status: String,
    /// What the player is to do in a game against the engine or on Lichess, such as a reply.
    pub prompt: Option<String>,
    last_move: Option<String>,
    result: Option<String>,
    /// Whether a person may give or change the result.
    takes_result: bool,
    clock: Option<ClockTimes>,
    doubts: Vec<DoubtView>,
    /// Why the last command was refused, if it was.
    pub refusal: Option<String>,
    /// All games that have a move.
    #[serde(skip)]
    pub games: Arc<Vec<Game>>,
}

#[derive(Clone, PartialEq, Serialize)]
struct DoubtView {
    ply: usize,
    reason: String,
    /// The move as it was read, and then the other readings.
    readings: Vec<ReadingView>,
}

#[derive(Clone, PartialEq, Serialize)]
struct ReadingView {
    text: String,
    moves: Vec<UciMove>,
}

/// The number and the id of the game that a phone's commands are for. Players often set the pieces
/// up again before they think of the result.
pub(super) fn latest_played(state: &GameState) -> Option<(usize, &str, &Game)> {
    let played = state.numbered_games().filter(|it| !it.2.plies.is_empty());
    played.last()
}

pub(super) fn is_playing(state: &GameState) -> bool {
    let is_followed = state.status != Status::AwaitingPieces;
    is_followed && !state.game.plies.is_empty() && state.game.ending.is_none()
}

impl PhoneView {
    /// Adds where one board lies in a picture of this size.
    pub fn aim_at(
        &mut self,
        grid: Option<Grid>,
        size: (usize, usize),
        status: &Status,
        language: &Language,
    ) {
        self.is_oriented = !matches!(status, Status::LookingForBoard | Status::AwaitingPieces);
        let awaited = (!self.is_oriented).then(|| say!(language, "aim-set-up"));
        self.aim = aim_advice(grid, size, self.is_oriented, language).or(awaited);
        let crossing = |grid: &Grid, index: u8| {
            let (file, rank) = (f64::from(index % 9), f64::from(index / 9));
            let point = grid.image_point(BoardPoint { file, rank });
            // Rounded, so that a board that only trembles is no news.
            [point.x / size.0 as f64, point.y / size.1 as f64]
                .map(|share| (share as f32 * 500.0).round() / 500.0)
        };
        self.grid = grid.map(|grid| (0..81).map(|index| crossing(&grid, index)).collect());
    }
}

impl RemoteView {
    pub fn of(
        state: &GameState,
        clock: &GameClock,
        profile: &Profile,
        language: &Language,
    ) -> Self {
        let latest = latest_played(state);
        let game = latest.map(|(.., game)| game);
        let last_move = game.and_then(|game| {
            let positions = game.positions();
            let last = game.plies.len() - 1;
            Some(language.notation(&numbered(positions.get(last)?, [game.plies[last].uci])))
        });
        let played = state.games().filter(|game| !game.plies.is_empty());
        let mut games = Vec::from_iter(played.cloned());
        games.iter_mut().for_each(remove_advice);
        Self {
            game: latest.map(|(_, id, _)| id.to_owned()),
            white: profile.white.name.clone(),
            black: profile.black.name.clone(),
            status: state.status.in_words(language),
            prompt: None,
            last_move,
            result: game.and_then(|game| Some(game.ending?.result.to_string())),
            takes_result: game
                .is_some_and(|game| game.ending.is_none_or(|end| !end.reason.is_automatic())),
            clock: ClockTimes::of(clock),
            doubts: game
                .map(|game| doubts_of(game, language))
                .unwrap_or_default(),
            refusal: None,
            games: Arc::new(games),
        }
    }
}

fn doubts_of(game: &Game, language: &Language) -> Vec<DoubtView> {
    let plies = (1..).zip(&game.plies).zip(game.positions());
    let doubts = plies.filter_map(|((number, ply), before)| {
        let doubt = ply.doubt.as_ref()?;
        let lines = [vec![ply.uci]].into_iter().chain(doubt.readings.clone());
        let reading = |moves: Vec<UciMove>| ReadingView {
            text: match moves[..] {
                [] => say!(language, "reading-none"),
                _ => language.notation(&numbered(&before, moves.clone())),
            },
            moves,
        };
        Some(DoubtView {
            ply: number,
            reason: language.translate(&doubt.reason),
            readings: lines.map(reading).collect(),
        })
    });
    doubts.collect()
}
