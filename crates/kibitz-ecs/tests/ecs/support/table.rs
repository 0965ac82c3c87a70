//! One table in an app with no window.

use std::path::Path;

use bevy::prelude::*;
use kibitz_ecs::table::*;
use kibitz_game::{Annotation, Game};
use kibitz_tracker::tracking::Correction;

use kibitz_testing::pgn::movetext;
use kibitz_testing::{Home, wait_until};

/// One table in an app with no window.
pub struct Board {
    pub app: App,
    pub table: Entity,
    pub refusals: Vec<String>,
}

impl Board {
    pub fn new(outputs: Outputs) -> Self {
        let mut app = App::new();
        app.insert_resource(outputs);
        app.add_plugins((KibitzPlugins, MinimalPlugins));
        let table = app.world_mut().spawn(Table { board: 1 }).id();
        Self {
            app,
            table,
            refusals: Vec::new(),
        }
    }

    pub fn asked_to_open(journal: &Path) -> Self {
        let mut board = Self::new(Outputs::default());
        let (table, journal) = (board.table, journal.to_owned());
        board.send(OpenSavedGame { table, journal });
        board.update_until(|board| !board.game().plies.is_empty() || !board.refusals.is_empty());
        board
    }

    pub fn send(&mut self, message: impl Message) {
        self.app.world_mut().write_message(message);
    }

    pub fn get<C: Component>(&self) -> &C {
        self.app.world().get(self.table).unwrap()
    }

    pub fn game(&self) -> &Game {
        &self.get::<GameState>().game
    }

    pub fn update_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        wait_until("a state of the table", 2, || {
            self.app.update();
            let mut refusals = self
                .app
                .world_mut()
                .resource_mut::<Messages<CommandRefused>>();
            self.refusals
                .extend(refusals.drain().map(|refusal| refusal.reason));
            is_so(self)
        });
    }

    /// The game's moves after a correction that changes it.
    pub fn corrected(&mut self, correction: Correction) -> String {
        let (table, before) = (self.table, self.game().clone());
        self.send(GameCommand {
            table,
            game: 1,
            correction,
        });
        self.update_until(|board| *board.game() != before || !board.refusals.is_empty());
        assert_eq!(self.refusals, [""; 0]);
        let mut game = self.game().clone();
        game.plies.iter_mut().for_each(|ply| ply.time = default());
        movetext(&game.to_pgn())
    }

    pub fn replace(&mut self, ply: usize, moves: &str) -> String {
        let moves = moves.split(' ').map(|uci| uci.parse().unwrap()).collect();
        self.corrected(Correction::Replace { ply, moves })
    }

    pub fn saving_in(home: &Home) -> Self {
        Self::new(Outputs::default().with_games(&home.path("kept")).unwrap())
    }

    pub fn annotate(&mut self, annotation: Annotation) {
        let (table, before) = (self.table, self.game().clone());
        self.send(Annotate {
            table,
            game: self.get::<GameState>().number(),
            annotation,
        });
        self.update_until(|board| *board.game() != before);
    }
}
