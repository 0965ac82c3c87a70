//! A hall whose games are made up by the test, and its operator.

use std::sync::Arc;

use bevy::prelude::*;
use kibitz_ecs::table::{GameState, KibitzPlugins, OnAir, SeenBy, Table};
use kibitz_game::{Ending, Game, GameResult, Reason};
use kibitz_hall::broadcast::{Broadcast, BroadcastError};
use kibitz_hall::hall::{HallPlugin, Pairings, Round, RoundCommand, RoundRefused};

use super::stand::Stand;
use kibitz_testing::Home;
use kibitz_testing::pgn::{moves, tags, ucis};

pub struct Operator {
    pub stand: Stand,
    tables: Vec<Entity>,
    games: usize,
}

pub fn pairings(text: impl AsRef<[u8]>) -> Result<Pairings, String> {
    Pairings::load(&Home::new().write("pairings", text)).map_err(|error| error.to_string())
}

impl Operator {
    /// With the pieces set up on so many boards.
    pub fn of(boards: usize) -> Self {
        Self::with(boards, None)
    }

    pub fn broadcasting(boards: usize, broadcast: Result<Broadcast, BroadcastError>) -> Self {
        Self::with(boards, Some(broadcast.unwrap()))
    }

    fn with(boards: usize, broadcast: Option<Broadcast>) -> Self {
        let (mut app, address) = (App::new(), broadcast.as_ref().and_then(Broadcast::address));
        app.add_plugins((KibitzPlugins, HallPlugin, MinimalPlugins));
        if let Some(broadcast) = broadcast {
            broadcast.install(&mut app).unwrap();
        }
        let world = app.world_mut();
        let camera = world.spawn_empty().id();
        let tables = (1..=boards)
            .map(|board| world.spawn((Table { board }, SeenBy(camera))).id())
            .collect();
        let mut operator = Self {
            stand: Stand { app, address },
            tables,
            games: 0,
        };
        for board in 1..=boards {
            operator.set_up(board, Game::default());
        }
        operator
    }

    /// Boards go by the numbers that they had at first.
    pub fn change(&mut self, board: usize, change: impl FnOnce(&mut GameState)) -> &mut Self {
        change(
            &mut self
                .stand
                .app
                .world_mut()
                .get_mut(self.tables[board - 1])
                .unwrap(),
        );
        self.stand.app.update();
        self
    }

    pub fn set_up(&mut self, board: usize, game: Game) -> &mut Self {
        self.games += 1;
        let id = format!("game-{}", self.games);
        self.change(board, |state| {
            let last = (
                std::mem::replace(&mut state.id, id),
                std::mem::replace(&mut state.game, game),
            );
            if !last.0.is_empty() {
                state.earlier_ids.push(last.0);
                state.earlier.push(Arc::new(last.1));
            }
        })
    }

    pub fn new_game(&mut self, board: usize, moves: &str) -> &mut Self {
        self.set_up(board, Game::default()).play(board, moves)
    }

    pub fn play(&mut self, board: usize, moves: &str) -> &mut Self {
        self.change(board, |state| {
            ucis(moves)
                .into_iter()
                .for_each(|uci| state.game.play(uci).unwrap())
        })
    }

    pub fn finish(&mut self, board: usize, result: GameResult) -> &mut Self {
        let reason = Reason::KingsInCentre;
        self.change(board, |state| {
            state.game.ending = Some(Ending { result, reason })
        })
    }

    /// Why a command was refused, if it was.
    pub fn try_to(&mut self, command: RoundCommand) -> Option<String> {
        self.stand.app.world_mut().write_message(command);
        self.stand.app.update();
        let mut refusals = self
            .stand
            .app
            .world_mut()
            .resource_mut::<Messages<RoundRefused>>();
        refusals.drain().next().map(|refusal| refusal.reason)
    }

    #[track_caller]
    pub fn says(&mut self, command: RoundCommand) -> &mut Self {
        assert_eq!(self.try_to(command), None);
        self
    }

    #[track_caller]
    pub fn loads(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.says(RoundCommand::Pair(pairings(text).unwrap()))
    }

    pub fn round(&self) -> &Round {
        self.stand.app.world().resource()
    }

    /// Each pairing as its board, these tags, its moves and its result.
    pub fn lines(&self, names: &str) -> Vec<String> {
        let line = |one: &kibitz_hall::hall::RoundGame| {
            let result = one
                .game
                .ending
                .map_or("*".to_owned(), |ending| ending.result.to_string());
            let words = [
                one.board.to_string(),
                tags(&one.game, names),
                moves(&one.game),
                result,
            ];
            words
                .into_iter()
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join(" ")
        };
        self.round().games.iter().map(line).collect()
    }

    /// The moves of the games that a table broadcasts, if it is told which.
    pub fn on_air(&self, board: usize) -> Option<Vec<String>> {
        let aired = self
            .stand
            .app
            .world()
            .get::<OnAir>(self.tables[board - 1])?;
        Some(aired.0.iter().map(|one| moves(&one.game)).collect())
    }
}
