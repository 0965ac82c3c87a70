//! Moves, made well and badly.

use glam::Vec3;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingSide, Color, Move, Position, Square, attacks};

use super::{Script, Seen, Slip, TruePly};
use crate::random::RngExt;
use kibitz_game::Ending;

/// How a move is made. A manner that does not apply to the move counts as `Plain`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Manner {
    /// In one go.
    Plain,
    /// Slid along the board, stopping on each square on the way with the hand on it.
    Slid,
    /// Castling, with the hand gone for this many seconds after the king has moved.
    KingFirst(f64),
    /// Castling, with the hand gone for this many seconds after the rook has moved.
    RookFirst(f64),
    /// A capture, with the hand gone for this many seconds after the captured piece has left.
    CapturedFirst(f64),
    /// The next move begins before this one's hand has left, so one must follow.
    AnsweredAtOnce,
}

impl Script {
    /// Plays one move, or several with spaces between. A promotion brings the piece it names.
    pub fn play(self, moves: &str) -> Self {
        moves
            .split_whitespace()
            .fold(self, |script, uci| script.play_in(uci, Manner::Plain))
    }

    /// Plays one move in some manner.
    pub fn play_in(mut self, uci: &str, manner: Manner) -> Self {
        let legal = self.legal(uci);
        let begun = self.stage.now;
        if manner == Manner::AnsweredAtOnce {
            self.ready_other_hand();
            self.stage.now = begun;
        }
        self.perform(legal, manner);
        let done = self.stage.now;
        let clear = self.stage.withdraw();
        if manner == Manner::AnsweredAtOnce {
            self.stage.now = done.max(begun + 1.0);
            self.record(legal, Seen::NeverClear);
            return self;
        }
        self.record(legal, Seen::Clear(clear));
        self.settle()
    }

    /// Plays moves, with spaces between, while the camera gives no frames.
    pub fn play_unseen(mut self, moves: &str) -> Self {
        let from = self.stage.now;
        for uci in moves.split_whitespace() {
            let legal = self.legal(uci);
            self.perform(legal, Manner::Plain);
            self.stage.withdraw();
            self.record(legal, Seen::NoPicture);
        }
        self.room.gaps.push(from..self.stage.now);
        self.settle().think(0.7)
    }

    /// Makes a legal move, lets it stand, and takes it back.
    pub fn slip(mut self, uci: &str) -> Self {
        let legal = self.legal(uci);
        let slip = Slip {
            after: self.game().plies.len(),
            uci: self.written(legal),
        };
        self.game().slips.push(slip);
        self.perform(legal, Manner::Plain);
        self.let_go().think(0.7).put_right()
    }

    /// Takes the last plies out of the game, and puts their pieces back.
    pub fn take_back(mut self, plies: usize) -> Self {
        let game = self.game();
        game.plies.truncate(game.plies.len() - plies);
        self.position = self.game().positions().pop().unwrap_or_default();
        self.put_right()
    }

    /// Moves a piece against the rules. The game is lost unless [`Self::put_right`] follows.
    pub fn illegal(mut self, from: Square, to: Square) -> Self {
        let uci = UciMove::Normal {
            from,
            to,
            promotion: None,
        };
        assert!(uci.to_move(&self.position).is_err(), "{uci} is legal");
        assert!(
            self.stage.board().piece_at(from).is_some(),
            "{from} is empty"
        );
        self.mover().shift(from, Some(to));
        self.game().lost = true;
        self.let_go().think(2.0)
    }

    /// Puts the pieces back as they stood after the last move.
    pub fn put_right(mut self) -> Self {
        self.stage.arrange(self.position.board(), &Color::ALL);
        self.game().lost = false;
        self.let_go()
    }

    pub(super) fn legal(&self, uci: &str) -> Move {
        let legal = uci
            .parse()
            .ok()
            .and_then(|uci: UciMove| uci.to_move(&self.position).ok());
        legal.unwrap_or_else(|| panic!("the script's move {uci} is not legal"))
    }

    pub(super) fn written(&self, legal: Move) -> UciMove {
        legal.to_uci(self.position.castles().mode())
    }

    fn record(&mut self, legal: Move, seen: Seen) {
        let uci = self.written(legal);
        self.position.play_unchecked(legal);
        let game = self.game();
        game.plies.push(TruePly { uci, seen });
        game.result = Ending::by_the_laws(&game.positions()).map(|ending| ending.result);
    }

    /// Moves the pieces, and leaves the hand where it ends.
    pub(super) fn perform(&mut self, legal: Move, manner: Manner) {
        let turn = self.position.turn();
        let stage = self.mover();
        stage.pace = f64::from(stage.rng.between(0.85, 1.15));
        let (from, to) = (legal.from().unwrap_or(legal.to()), legal.to());
        let victim = match legal {
            Move::EnPassant { .. } => Square::from_coords(to.file(), from.rank()),
            _ => to,
        };
        if let (Manner::CapturedFirst(pause), true) = (manner, legal.is_capture()) {
            self.stage.shift(victim, None);
            self.pause(pause);
        }
        if let Some(side) = legal.castling_side() {
            self.castle(from, to, side, manner);
        } else if let Some(role) = legal.promotion() {
            self.stage.shift(from, None);
            let spare = self.stage.fetch(role.of(turn));
            self.stage.land(spare, Some(to));
        } else if manner == Manner::Slid {
            self.slide(from, to);
        } else {
            self.stage.shift(from, Some(to));
        }
        if victim != to {
            self.stage.shift(victim, None);
        }
        self.stage.pace = 1.0;
    }

    /// The other player's hand comes over the board to wait for its turn.
    fn ready_other_hand(&mut self) {
        let stage = &mut self.stage;
        stage.player = !self.position.turn();
        let at = Vec3::new(stage.rng.within(2.5), -2.0, 2.0);
        stage.reach(stage.before_player(at), 0.5, 0.3);
    }

    fn pause(&mut self, seconds: f64) {
        self.stage.withdraw();
        self.stage.now += seconds;
    }

    fn slide(&mut self, from: Square, to: Square) {
        let Some(actor) = self.stage.pick_up(from) else {
            return;
        };
        let mut way: Vec<Square> = attacks::between(from, to).into_iter().collect();
        way.sort_by_key(|square| square.distance(from));
        for square in way {
            self.stage.carry(actor, self.stage.spot(square), 0.5, 0.0);
            self.stage.now += f64::from(self.stage.rng.between(0.3, 0.9));
        }
        if let Some(ousted) = self.stage.put_down(actor, Some(to), 0.0) {
            self.stage.land(ousted, None);
        }
    }

    fn castle(&mut self, king: Square, rook: Square, side: CastlingSide, manner: Manner) {
        let turn = self.position.turn();
        let (king, rook) = ((king, side.king_to(turn)), (rook, side.rook_to(turn)));
        let (first, second, pause) = match manner {
            Manner::KingFirst(pause) => (king, rook, Some(pause)),
            Manner::RookFirst(pause) => (rook, king, Some(pause)),
            _ => (king, rook, None),
        };
        // In Chess960 either may stay where it is, or land where the other stands.
        if first.0 != first.1
            && let Some(actor) = self.stage.pick_up(first.0)
        {
            if let Some(ousted) = self.stage.put_down(actor, Some(first.1), 1.0) {
                return self.stage.land(ousted, Some(second.1));
            }
            if let Some(pause) = pause {
                self.pause(pause);
            }
        }
        if second.0 != second.1 {
            self.stage.shift(second.0, Some(second.1));
        }
    }
}
