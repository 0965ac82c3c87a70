//! Moving through a game and its variations.

use shakmaty::uci::UciMove;

use super::Desk;
use kibitz_ecs::table::ReplayCursor;

/// The glyphs `?`, `??` and `?!`.
const MISTAKES: [u8; 3] = [2, 4, 6];

impl Desk<'_> {
    /// Any other way of looking ends the playback.
    pub fn look(&mut self, cursor: ReplayCursor) {
        let number = self.place.number;
        self.place = cursor.place(self.state);
        if self.place.number != number {
            self.tree = self.draft.tree_of(self.place.game).1;
            self.found_mistakes.clear();
        }
        self.cursor = Some(cursor);
        self.draft.base = Some(self.base());
        (self.draft.picked, self.draft.promoting) = (None, None);
        self.draft.playback.stop();
    }

    /// Shows the position after a ply. The last one of the current game follows the game.
    pub fn look_at(&mut self, ply: usize) {
        if ply < self.place.end() {
            self.look(ReplayCursor::at(self.place.number, ply))
        } else {
            self.look_at_game(self.place.number)
        }
    }

    /// Shows the end of a game.
    pub fn look_at_game(&mut self, number: usize) {
        let mut cursor = ReplayCursor::default();
        cursor.game = (number != self.state.number()).then_some(number);
        self.look(cursor);
    }

    /// Shows the end of a line from the game's start.
    pub fn look_along(&mut self, line: Vec<UciMove>) {
        let cursor = ReplayCursor::at(self.place.number, 0).along(line);
        let place = cursor.place(self.state);
        if place.path.is_empty() {
            self.look_at(place.ply)
        } else {
            self.look(ReplayCursor::at(place.number, place.ply).along(place.path))
        }
    }

    pub fn look_at_node(&mut self, node: usize) {
        self.look_along(self.tree.line(node));
    }

    /// Stays on this position even if it is the live one.
    pub fn hold_still(&mut self) {
        if self.place.live {
            self.look(ReplayCursor::at(self.place.number, self.place.ply));
        }
    }

    /// At a table that gets no more moves, it only leaves the variation.
    pub fn return_to_live(&mut self) {
        self.draft.is_correcting = false;
        if self.can.is_live {
            self.look(ReplayCursor::default())
        } else {
            self.look_at(self.place.ply)
        }
    }

    /// The next move of the line that is shown.
    pub fn next(&self) -> Option<usize> {
        self.tree.next(self.node()?)
    }

    /// Goes one move back or on, along the game or the variation that is shown.
    pub fn step(&mut self, is_forward: bool) {
        let mut line = self.place.line();
        match self.next() {
            _ if !is_forward => drop(line.pop()),
            Some(next) => line.push(self.tree[next].ply.uci),
            None => {}
        }
        self.look_along(line);
    }

    /// Goes into the first variation that leaves here.
    pub fn enter_variation(&mut self) {
        match self.node().and_then(|node| self.tree.forks(node).first()) {
            Some(&fork) => self.look_at_node(fork),
            None => self.step(true),
        }
    }

    /// Goes back to where the variation that is shown leaves its line.
    pub fn leave_variation(&mut self) {
        let tree = self.tree.clone();
        let mut way_back = tree.ancestry(self.node().unwrap_or(0));
        match way_back.find(|&node| tree.next(tree[node].parent) != Some(node)) {
            Some(first) => self.look_at_node(tree[first].parent),
            None => self.look_at(self.place.ply),
        }
    }

    /// Shows the next or the previous of the moves that were tried in place of this one.
    pub fn switch_variation(&mut self, is_forward: bool) {
        let Some(node) = self.node().filter(|&node| node > 0) else {
            return;
        };
        let rivals = &self.tree[self.tree[node].parent].children;
        let own = rivals.iter().position(|&rival| rival == node).unwrap_or(0);
        let by = if is_forward { 1 } else { rivals.len() - 1 };
        self.look_at_node(rivals[(own + by) % rivals.len()]);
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
            glyphs.iter().any(|g| MISTAKES.contains(g)) || self.found_mistakes.contains(ply)
        };
        (1..=self.tree.played()).filter(is_mistake).collect()
    }

    /// Shows the next or the previous of some plies, and goes round at either end.
    pub fn jump_among(&mut self, plies: &[usize], is_forward: bool) {
        let here = self.place.ply;
        let target = if is_forward {
            plies.iter().find(|&&ply| ply > here).or(plies.first())
        } else {
            plies.iter().rfind(|&&ply| ply < here).or(plies.last())
        };
        if let Some(&ply) = target {
            self.look_at(ply);
        }
    }

    pub(super) fn note_what_is_seen(&mut self) {
        let newest = (self.state.number(), self.state.game.plies.len());
        // After a takeback, the move that replaces the old one is new.
        let seen = self.draft.seen.filter(|_| !self.place.live);
        self.draft.seen = Some(seen.map_or(newest, |seen| seen.min(newest)));
    }

    /// How many moves have been played since the live position was last shown.
    pub fn new_moves(&self) -> usize {
        let (number, plies) = self.draft.seen.unwrap_or_default();
        let since = self.state.numbered_games().filter(|game| game.0 >= number);
        let total: usize = since.map(|(.., game)| game.plies.len()).sum();
        total.saturating_sub(plies)
    }
}
