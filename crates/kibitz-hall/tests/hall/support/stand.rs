//! An app that broadcasts tables with no camera, whose games the test plays.

use std::net::SocketAddr;
use std::sync::Arc;

use bevy::prelude::*;
use kibitz_ecs::settings::{BroadcastSettings, Language, Languages, Scores, Settings};
use kibitz_ecs::table::{
    CommandRefused, GameCommand, GameState, KibitzPlugins, KibitzSet, Remote, Table,
};
use kibitz_game::{Ending, Game, GameResult, Reason};
use kibitz_hall::broadcast::{Broadcast, BroadcastError};
use kibitz_tracker::tracking::Correction;
use serde_json::Value;
use ureq::Agent;
use ureq::http::Response;

use kibitz_testing::pgn::ucis;
use kibitz_testing::{pgn, wait_until};

pub struct Stand {
    pub app: App,
    pub address: Option<SocketAddr>,
}

#[derive(Resource, Default)]
struct Refusals(Vec<String>);

/// Settings under which no engine runs.
pub fn unscored() -> BroadcastSettings {
    let mut settings = Settings::default().broadcast;
    settings.scores = Scores::Never;
    settings
}

impl Stand {
    /// With boards of these numbers, each set up for a game.
    pub fn new(
        broadcast: Result<Broadcast, BroadcastError>,
        boards: impl IntoIterator<Item = usize>,
    ) -> Self {
        Self::in_language(broadcast, boards, "en")
    }

    pub fn in_language(
        broadcast: Result<Broadcast, BroadcastError>,
        boards: impl IntoIterator<Item = usize>,
        language: &str,
    ) -> Self {
        let broadcast = broadcast.unwrap();
        let (mut app, address) = (App::new(), broadcast.address());
        app.insert_resource(Languages::from(Language::new(language, None).unwrap()));
        let collect = |mut new: MessageReader<CommandRefused>, mut all: ResMut<Refusals>| {
            all.0.extend(new.read().map(|new| new.reason.clone()));
        };
        app.add_plugins((KibitzPlugins, MinimalPlugins))
            .init_resource::<Refusals>()
            .add_systems(Update, collect.in_set(KibitzSet::Present));
        broadcast.install(&mut app).unwrap();
        for board in boards {
            let mut state = GameState::default();
            state.id = format!("b{board}g1");
            app.world_mut().spawn((Table { board }, state));
        }
        app.finish();
        app.cleanup();
        Self { app, address }
    }

    pub fn find(&mut self, board: usize) -> Option<Entity> {
        let world = self.app.world_mut();
        let mut tables = world.query::<(Entity, &Table)>();
        let found = tables.iter(world).find(|table| table.1.board == board);
        found.map(|table| table.0)
    }

    pub fn get<C: Component>(&mut self, board: usize) -> Option<&C> {
        let table = self.find(board)?;
        self.app.world().get(table)
    }

    /// Changes a table without an update.
    pub fn state(&mut self, board: usize) -> Mut<'_, GameState> {
        let table = self.find(board).unwrap();
        self.app.world_mut().get_mut(table).unwrap()
    }

    /// Makes these all of a board's moves.
    pub fn set_moves(&mut self, board: usize, moves: &str) {
        let game = &mut self.state(board).into_inner().game;
        *game = game.until(0);
        for uci in ucis(moves) {
            game.play(uci).unwrap();
        }
        self.app.update();
    }

    pub fn end(&mut self, board: usize, result: GameResult) {
        let reason = Reason::Entered;
        self.state(board).game.ending = Some(Ending { result, reason });
        self.app.update();
    }

    pub fn begin_next_game(&mut self, board: usize) {
        let state = self.state(board).into_inner();
        let id = format!("b{board}g{}", state.number() + 1);
        state.earlier_ids.push(std::mem::replace(&mut state.id, id));
        state
            .earlier
            .push(Arc::<Game>::new(std::mem::take(&mut state.game)));
    }

    pub fn send(&mut self, message: impl Message) {
        self.app.world_mut().write_message(message);
        self.app.update();
    }

    /// Updates until the answer is yes.
    pub fn until(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) {
        wait_until(what, 25, || {
            self.app.update();
            is_so(self)
        });
    }

    pub fn next_refusal(&mut self) -> String {
        self.until("a refusal", |s| {
            !s.app.world().resource::<Refusals>().0.is_empty()
        });
        self.app.world_mut().resource_mut::<Refusals>().0.remove(0)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address.unwrap())
    }

    pub fn fetch(&self, path: &str) -> String {
        fetch(&self.url(path)).unwrap().into_body()
    }

    pub fn games(&self) -> Value {
        serde_json::from_str::<Value>(&self.fetch("/games.json")).unwrap()["games"].take()
    }

    pub fn shows(&mut self, board: usize, moves: &str) {
        self.until(moves, |stand| {
            stand
                .get::<GameState>(board)
                .is_some_and(|state| pgn::moves(&state.game) == moves)
        });
    }

    pub fn correct(&mut self, board: usize, correction: Correction) {
        let (table, game) = (self.find(board).unwrap(), 1);
        self.send(GameCommand {
            table,
            game,
            correction,
        });
    }

    pub fn awaits_online(&mut self, board: usize, is_online: bool) {
        self.until("the recorder's coming or going", |stand| {
            stand
                .get::<Remote>(board)
                .is_some_and(|remote| remote.is_online == is_online)
        });
    }
}

/// A client for loopback, to which no status is an error.
pub fn client() -> Agent {
    let config = Agent::config_builder().http_status_as_error(false);
    config.proxy(None).build().into()
}

pub fn fetch(url: &str) -> Option<Response<String>> {
    let (head, mut body) = client().get(url).call().ok()?.into_parts();
    Some(Response::from_parts(head, body.read_to_string().ok()?))
}
