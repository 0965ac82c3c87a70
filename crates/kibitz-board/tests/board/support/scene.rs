//! An animated board with no renderer and with time in hand.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use kibitz_board::{BoardAnchor, ChessSetPlugin, Figure, MotionPlugin, PieceLanded};
use kibitz_ecs::settings::{Settings, Theme};
use kibitz_ecs::table::{GameState, ReplayCursor, Table};
use kibitz_game::Game;
use shakmaty::Piece;

/// A plain move takes this many updates, and nothing takes more than twice as many.
pub const STEPS: u32 = 8;

pub struct Scene {
    pub app: App,
    table: Entity,
}

impl Scene {
    pub fn new(settings: Settings) -> Self {
        let step = Duration::from_secs_f32(settings.move_seconds) / STEPS;
        let mut app = App::new();
        app.insert_resource(settings)
            .insert_resource(Theme::default())
            .insert_resource(TimeUpdateStrategy::ManualDuration(step))
            .add_plugins((TimePlugin, MotionPlugin));
        let table = app.world_mut().spawn(Table { board: 1 }).id();
        Self { app, table }
    }

    /// At rest after all but the last of these moves, which has just been shown.
    pub fn playing(moves: &str) -> Self {
        Self::new(Settings::default()).play(moves)
    }

    pub fn play(self, moves: &str) -> Self {
        let (mut scene, mut game) = (self, Game::default());
        for uci in moves.split(' ') {
            scene.settle();
            scene.heard::<PieceLanded>();
            game.play(uci.parse().unwrap()).unwrap();
            scene.show(&game, ReplayCursor::default());
        }
        scene.pass(1);
        scene
    }

    /// Gives the figures their bodies, and the board its marks.
    pub fn dress(&mut self) {
        (self.app.init_resource::<Assets<Mesh>>())
            .init_resource::<Assets<Image>>()
            .init_resource::<Assets<StandardMaterial>>()
            .add_plugins(ChessSetPlugin)
            .finish();
        self.app.world_mut().spawn(BoardAnchor);
        self.settle();
    }

    pub fn show(&mut self, game: &Game, cursor: ReplayCursor) {
        let state = GameState::from_games([game.clone()]);
        self.app
            .world_mut()
            .entity_mut(self.table)
            .insert((state, cursor));
    }

    pub fn pass(&mut self, updates: u32) {
        (0..updates).for_each(|_| self.app.update());
    }

    pub fn settle(&mut self) {
        self.pass(2 * STEPS + 3);
    }

    /// The figures that `wanted` picks.
    pub fn figures(&mut self, wanted: fn(&Figure) -> bool) -> Vec<(Piece, Transform)> {
        let world = self.app.world_mut();
        let mut figures = world.query::<&Figure>();
        let figures = figures.iter(world).filter(|figure| wanted(figure));
        figures
            .map(|figure| (figure.piece(), figure.pose()))
            .collect()
    }

    pub fn moving(&mut self, piece: Piece) -> Transform {
        let moving = self.figures(Figure::is_moving);
        moving.iter().find(|figure| figure.0 == piece).unwrap().1
    }

    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        self.app
            .world_mut()
            .resource_mut::<Messages<M>>()
            .drain()
            .collect()
    }

    pub fn entities(&mut self) -> usize {
        let world = self.app.world_mut();
        let mut things = world.query_filtered::<(), Or<(With<Transform>, With<Figure>)>>();
        things.iter(world).count()
    }
}
