//! Hand actions that are not moves.

use glam::Vec3;
use shakmaty::{Position, Square};

use super::{CALM_SECONDS, OPENING_SECONDS, Script};
use crate::random::RngExt;
use kibitz_game::Start;

impl Script {
    /// Begins with the pieces ready and a hand over them.
    pub fn with_hand_in_view(start: &Start, seed: u64) -> Self {
        let mut script = Self::begin(start, true, seed);
        let at = script.over_the_pieces();
        script.stage.begin_with_hand(at);
        script
            .hover(1.5)
            .settle()
            .think(OPENING_SECONDS - 2.0 * CALM_SECONDS)
    }

    /// The player to move holds a hand over the board: it wanders, then keeps quite still.
    pub fn hover(mut self, seconds: f64) -> Self {
        let at = self.over_the_pieces();
        let wander = self.stage.rng.step(0.4, 1.2).extend(0.0);
        self.stage.reach(at, 0.6, 0.3);
        self.stage.reach(at + wander, seconds / 2.0, 0.0);
        self.think(seconds / 2.0).leave()
    }

    /// The player who has just moved lays an arm on the board's edge. It stays there
    /// through the next move, until that player moves or [`Self::lift_arm`] follows.
    pub fn rest_arm(mut self) -> Self {
        self.stage.player = !self.position.turn();
        let stage = &mut self.stage;
        let along_the_side = Vec3::new(4.5, stage.rng.between(-2.5, 0.0), 0.3);
        let at_the_front = Vec3::new(stage.rng.within(3.5), -4.0, 0.5);
        let at = stage.rng.pick(&[along_the_side, at_the_front]);
        stage.reach(stage.before_player(at), 0.7, 0.5);
        self.think(CALM_SECONDS)
    }

    /// Takes away any arm that rests at the edge.
    pub fn lift_arm(mut self) -> Self {
        self.stage.player = !self.position.turn();
        self.stage.withdraw();
        self.stage.player = self.position.turn();
        self.leave()
    }

    /// Lifts a piece, holds it in the air over another square, and puts it back.
    pub fn hold_in_air(mut self, square: Square, seconds: f64) -> Self {
        let actor = self.take_hold(square);
        let stage = &mut self.stage;
        let aside =
            stage.before_player(Vec3::new(0.0, 1.2, 1.4)) + stage.rng.step(0.0, 0.8).extend(0.0);
        stage.carry(actor, stage.spot(square) + aside, 0.5, 0.3);
        stage.now += seconds;
        stage.land(actor, Some(square));
        self.leave()
    }

    /// Nudges a piece to another place on its square.
    pub fn adjust(mut self, square: Square) -> Self {
        let actor = self.take_hold(square);
        let nudged = self.stage.spot(square) + self.stage.rng.step(0.15, 0.25).extend(0.05);
        self.stage.carry(actor, nudged, 0.3, 0.0);
        self.stage.put_down(actor, Some(square), 0.0);
        self.leave()
    }

    fn take_hold(&mut self, square: Square) -> usize {
        self.mover()
            .pick_up(square)
            .unwrap_or_else(|| panic!("{square} is empty"))
    }

    fn over_the_pieces(&mut self) -> Vec3 {
        let stage = self.mover();
        let at = Vec3::new(stage.rng.within(2.8), stage.rng.between(-2.0, 1.5), 1.9);
        stage.before_player(at)
    }

    /// Takes the hand away from a position that has not changed.
    fn leave(mut self) -> Self {
        self.stage.withdraw();
        self.think(CALM_SECONDS)
    }
}
