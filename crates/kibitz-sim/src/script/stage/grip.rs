//! What a hand does with a piece.

use glam::Vec3;
use shakmaty::{Board, Color, Piece, Square};

use super::{Choreography, REACH_SECONDS, height};

impl Choreography {
    /// Takes hold of the piece on a square, which then counts as empty.
    pub fn pick_up(&mut self, square: Square) -> Option<usize> {
        let actor = self.squares.remove(&square)?;
        self.grasp(actor);
        Some(actor)
    }

    /// Takes hold of such a piece beside the board, or else fetches a spare.
    pub fn fetch(&mut self, piece: Piece) -> usize {
        let found = self
            .trays
            .iter_mut()
            .flatten()
            .find_map(|place| place.take_if(|actor| self.actors[*actor].piece == piece));
        let actor = found.unwrap_or_else(|| {
            self.withdraw();
            self.bring_out(piece)
        });
        self.grasp(actor);
        actor
    }

    /// Moves the hand with the piece in it.
    pub fn carry(&mut self, actor: usize, to: Vec3, seconds: f64, arc: f32) {
        self.actors[actor]
            .path
            .transition(self.now, seconds * self.pace, to, arc);
        self.reach(to + self.grip_of(actor), seconds, arc);
    }

    /// Lands the piece in the hand on a square, or beside the board. A piece that was in the way
    /// is then in the hand, and is returned.
    pub fn put_down(&mut self, actor: usize, square: Option<Square>, arc: f32) -> Option<usize> {
        let ousted = square.and_then(|square| self.squares.remove(&square));
        let to = self.place(actor, square);
        let way = self.actors[actor].path.last().distance(to).min(6.0);
        self.carry(
            actor,
            to,
            0.3 + 0.04 * f64::from(way),
            arc * (0.4 + 0.2 * way),
        );
        if let Some(ousted) = ousted {
            let (aside, seconds) = (
                self.before_player(Vec3::new(0.3, -0.55, 0.45)),
                0.15 * self.pace,
            );
            self.actors[ousted]
                .path
                .transition(self.now - seconds, seconds, to + aside, 0.0);
            self.grasp(ousted);
        }
        self.now += 0.08 * self.pace;
        ousted
    }

    /// Moves a piece to a square or off the board, and puts away any that stood there.
    pub fn shift(&mut self, from: Square, to: Option<Square>) {
        if let Some(actor) = self.pick_up(from) {
            self.land(actor, to);
        }
    }

    /// Puts the piece in the hand down, and puts away any that stood there.
    pub fn land(&mut self, actor: usize, square: Option<Square>) {
        if let Some(ousted) = self.put_down(actor, square, 1.0) {
            self.put_down(ousted, None, 1.0);
        }
    }

    /// Moves pieces one by one until those of these colours stand as on `target`.
    pub fn arrange(&mut self, target: &Board, colours: &[Color]) {
        loop {
            let board = self.board();
            let differences = |of: &Board, from: &Board| -> Vec<(Square, Piece)> {
                let differs = |&(square, piece): &(Square, Piece)| {
                    colours.contains(&piece.color) && from.piece_at(square) != Some(piece)
                };
                of.clone().into_iter().filter(differs).collect()
            };
            let (astray, missing) = (differences(&board, target), differences(target, &board));
            let free = missing
                .iter()
                .find(|(square, _)| board.piece_at(*square).is_none());
            if let Some(&(to, piece)) = free {
                if let Some(&(from, _)) = astray.iter().find(|(_, other)| *other == piece) {
                    self.shift(from, Some(to));
                } else {
                    let actor = self.fetch(piece);
                    self.land(actor, Some(to));
                }
            } else if let Some(&(from, _)) = astray.first() {
                self.shift(from, None);
            } else {
                return;
            }
        }
    }

    fn grip_of(&self, actor: usize) -> Vec3 {
        Vec3::Z * height(self.actors[actor].piece.role) * 0.82
    }

    fn grasp(&mut self, actor: usize) {
        let to = self.actors[actor].path.last() + self.grip_of(actor);
        let way = self.hands[self.seat()].last().distance(to).min(9.0) / 9.0;
        self.reach(to, 0.1 + (REACH_SECONDS - 0.1) * f64::from(way.sqrt()), way);
        self.now += 0.08 * self.pace;
    }
}
