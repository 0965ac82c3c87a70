//! Moving pieces on the screen, to try a variation or to correct the record.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position, Role, Square};

use super::GameView;
use kibitz_game::Annotation;
use kibitz_tracker::tracking::Correction;

impl GameView<'_> {
    /// Handles a click on the board, which picks a piece up or moves the picked one. `squares` are
    /// the candidates, likeliest first. Returns whether it did either.
    pub fn press(&mut self, squares: &[Square]) -> bool {
        let picked = self.memory.picked.take();
        self.memory.promoting = None;
        squares.iter().any(|&square| {
            if picked.is_some_and(|from| self.move_piece(from, square)) {
                return true;
            }
            self.memory.picked = self
                .place
                .position()
                .us()
                .contains(square)
                .then_some(square);
            self.memory.picked.is_some()
        })
    }

    /// Returns whether the move is legal. A promotion waits for its piece.
    pub fn move_piece(&mut self, from: Square, to: Square) -> bool {
        let position = self.place.position();
        let Some(legal) = move_between(position, from, to) else {
            return false;
        };
        self.memory.picked = None;
        if legal.is_promotion() {
            self.memory.promoting = Some((from, to))
        } else {
            self.play(legal.to_uci(position.castles().mode()))
        }
        true
    }

    /// Chooses the piece of a pending promotion, or else corrects the latest promotion shown.
    pub fn promote(&mut self, role: Role) {
        let becoming = |from, to| UciMove::Normal {
            from,
            to,
            promotion: Some(role),
        };
        if let Some((from, to)) = self.memory.promoting.take() {
            return self.play(becoming(from, to));
        }
        let played = &self.place.game.plies[..self.place.ply];
        if let Some(index) = played.iter().rposition(|ply| ply.uci.is_promotion())
            && let UciMove::Normal { from, to, .. } = played[index].uci
            && self.place.path.is_empty()
            && self.can.takes_corrections
        {
            self.replace(index + 1, vec![becoming(from, to)]);
        }
    }

    fn play(&mut self, uci: UciMove) {
        let is_at_end = self.place.ply == self.place.end() && self.place.path.is_empty();
        if (self.memory.is_correcting && is_at_end) || (self.can.takes_moves && self.place.live) {
            self.correct(Correction::Play(uci));
            return self.go_to_game(self.place.number);
        }
        self.try_moves(&[uci]);
    }

    /// Plays moves from the shown position. They are kept as a variation, except in a correction
    /// or while mistakes are tried again.
    pub fn try_moves(&mut self, moves: &[UciMove]) {
        let line = [&self.place.line(), moves].concat();
        let is_kept = !self.memory.is_correcting && self.memory.retry.is_none();
        if is_kept && self.tree.find(&line).is_none() {
            self.annotate(Annotation::AddLine(line.clone()));
        }
        self.go_along(line);
    }

    pub fn toggle_correcting(&mut self) {
        if self.memory.is_correcting && self.node().is_none() {
            self.go_to_ply(self.place.ply);
        }
        self.memory.is_correcting = !self.memory.is_correcting && self.can.takes_corrections;
    }

    /// Puts the moves that are shown in the record: in place of the game's next move, before it,
    /// or at the end.
    pub fn enter_path(&mut self, replaces: bool) {
        let (moves, ply) = (self.place.path.clone(), self.place.ply + 1);
        if moves.is_empty() {
            return;
        }
        let after_them = self.place.ply + moves.len();
        if ply > self.place.end() {
            for uci in moves {
                self.correct(Correction::Play(uci));
            }
        } else if replaces {
            self.replace(ply, moves);
        } else {
            self.correct(Correction::Insert { ply, moves });
        }
        self.go_to_ply(after_them);
    }

    /// The number of the game's own variation that the position lies in.
    pub fn variation(&self) -> Option<usize> {
        let (ply, path) = (self.place.ply, &self.place.path);
        self.place.game.variations.iter().position(|line| {
            line.after == ply && !path.is_empty() && line.moves().starts_with(path)
        })
    }

    /// Makes that variation the game, and keeps the game's moves as a variation.
    pub fn promote_variation(&mut self) {
        if let Some(index) = self.variation() {
            self.correct(Correction::PromoteVariation(index));
            self.go_to_game(self.place.number);
        }
    }
}

/// The legal move that two squares mean. To castle, the king goes to its square or to its rook.
fn move_between(position: &Chess, from: Square, to: Square) -> Option<Move> {
    let mode = position.castles().mode();
    let means = |legal: &Move| legal.to() == to || legal.to_uci(mode).to() == Some(to);
    let mut legal_moves = position.legal_moves().into_iter();
    legal_moves.find(|legal| legal.from() == Some(from) && means(legal))
}
