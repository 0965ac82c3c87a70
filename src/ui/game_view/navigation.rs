//! Moving through a game and its variations.

use shakmaty::uci::UciMove;

use super::GameView;
use kibitz_ecs::table::ReplayCursor;

/// The glyphs `?`, `??` and `?!`.
const MISTAKES: [u8; 3] = [2, 4, 6];

impl GameView<'_> {
    /// Shows another position, and stops the playback.
    pub fn go_to(&mut self, cursor: ReplayCursor) {
        let number = self.place.number;
        self.place = cursor.place(self.state);
        if self.place.number != number {
            self.tree = self.memory.tree_of(self.place.game).1;
            self.memory.found_mistakes.clear();
        }
        self.memory.cursor = Some(cursor);
        self.memory.base = Some(self.base());
        (self.memory.picked, self.memory.promoting) = (None, None);
        self.memory.playback.stop();
    }

    /// Shows the position after a ply. At the current game's last ply, the view follows new moves.
    pub fn go_to_ply(&mut self, ply: usize) {
        if ply < self.place.end() {
            self.go_to(ReplayCursor::at(self.place.number, ply))
        } else {
            self.go_to_game(self.place.number)
        }
    }

    /// Shows the end of a game.
    pub fn go_to_game(&mut self, number: usize) {
        let mut cursor = ReplayCursor::default();
        cursor.game = (number != self.state.number()).then_some(number);
        self.go_to(cursor);
    }

    /// Shows the end of a line from the game's start.
    pub fn go_along(&mut self, line: Vec<UciMove>) {
        let cursor = ReplayCursor::at(self.place.number, 0).along(line);
        let place = cursor.place(self.state);
        if place.path.is_empty() {
            self.go_to_ply(place.ply)
        } else {
            self.go_to(ReplayCursor::at(place.number, place.ply).along(place.path))
        }
    }

    pub fn go_to_node(&mut self, node: usize) {
        self.go_along(self.tree.line(node));
    }

    /// Stays on this position when a new move arrives.
    pub fn stop_following(&mut self) {
        if self.place.live {
            self.go_to(ReplayCursor::at(self.place.number, self.place.ply));
        }
    }

    /// At a table that gets no more moves, it only leaves the variation.
    pub fn return_to_live(&mut self) {
        self.memory.is_correcting = false;
        if self.can.is_live {
            self.go_to(ReplayCursor::default())
        } else {
            self.go_to_ply(self.place.ply)
        }
    }

    /// The next move of the line that is shown.
    pub fn next(&self) -> Option<usize> {
        self.tree.next(self.node()?)
    }

    /// Goes one move back or on, along the game or the variation that is shown.
    pub fn step(&mut self, is_forward: bool) {
        let (mut line, number) = (self.place.line(), self.place.number);
        let is_at_end = self.node() == Some(self.tree.played());
        match self.next() {
            _ if !is_forward && line.is_empty() && self.state.first_part(number) < number => {
                return self.go_to_game(number - 1);
            }
            None if is_forward && is_at_end && self.state.last_part(number) > number => {
                return self.go_to(ReplayCursor::at(number + 1, 0));
            }
            _ if !is_forward => drop(line.pop()),
            Some(next) => line.push(self.tree[next].ply.uci),
            None => {}
        }
        self.go_along(line);
    }

    /// Goes into the first variation that leaves here.
    pub fn enter_variation(&mut self) {
        match self.node().and_then(|node| self.tree.forks(node).first()) {
            Some(&fork) => self.go_to_node(fork),
            None => self.step(true),
        }
    }

    /// Goes back to where the variation that is shown leaves its line.
    pub fn leave_variation(&mut self) {
        let tree = self.tree.clone();
        let mut way_back = tree.ancestry(self.node().unwrap_or(0));
        match way_back.find(|&node| tree.next(tree[node].parent) != Some(node)) {
            Some(first) => self.go_to_node(tree[first].parent),
            None => self.go_to_ply(self.place.ply),
        }
    }

    /// Shows the next or the previous of the moves that were tried in place of this one.
    pub fn switch_variation(&mut self, is_forward: bool) {
        let Some(node) = self.node().filter(|&node| node > 0) else {
            return;
        };
        let siblings = &self.tree[self.tree[node].parent].children;
        let own = siblings
            .iter()
            .position(|&sibling| sibling == node)
            .unwrap_or(0);
        let by = if is_forward { 1 } else { siblings.len() - 1 };
        self.go_to_node(siblings[(own + by) % siblings.len()]);
    }

    /// The plies that are unsure, in order.
    pub fn unsure(&self) -> Vec<usize> {
        let is_unsure = |&ply: &usize| self.tree[ply].ply.doubt.is_some();
        (1..=self.tree.played()).filter(is_unsure).collect()
    }

    /// The plies that are marked as mistakes or were found to be, in order.
    pub fn mistakes(&self) -> Vec<usize> {
        let is_mistake = |ply: &usize| {
            let glyphs = &self.tree[*ply].ply.glyphs;
            glyphs.iter().any(|g| MISTAKES.contains(g)) || self.memory.found_mistakes.contains(ply)
        };
        (1..=self.tree.played()).filter(is_mistake).collect()
    }

    /// Shows the next or the previous of these plies, and wraps around at either end.
    pub fn jump_among(&mut self, plies: &[usize], is_forward: bool) {
        let here = self.place.ply;
        let target = if is_forward {
            plies.iter().find(|&&ply| ply > here).or(plies.first())
        } else {
            plies.iter().rfind(|&&ply| ply < here).or(plies.last())
        };
        if let Some(&ply) = target {
            self.go_to_ply(ply);
        }
    }

    pub(super) fn update_seen_moves(&mut self) {
        let newest = (self.state.number(), self.state.game.plies.len());
        // After a takeback, the move that replaces the old one is new.
        let seen = self.memory.seen.filter(|_| !self.place.live);
        self.memory.seen = Some(seen.map_or(newest, |seen| seen.min(newest)));
    }

    /// How many moves have been played since the live position was last shown.
    pub fn new_moves(&self) -> usize {
        let (number, plies) = self.memory.seen.unwrap_or_default();
        let since = self.state.numbered_games().filter(|game| game.0 >= number);
        let total: usize = since.map(|(.., game)| game.plies.len()).sum();
        total.saturating_sub(plies)
    }
}
