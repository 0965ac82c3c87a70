//! One account of all that has happened on the board.

use std::sync::Arc;

use shakmaty::{Bitboard, Board, Move};

use super::costs::{CONCEIVABLE, FIRM};
use super::interim::Interim;
use super::line::{Line, Origin, USUAL_GAP};
use kibitz_game::Ending;

/// Taking back more plies than this is analysis, not a second thought.
pub(super) const LONGEST_TAKEBACK: usize = 2;
/// Seconds for which a real move stands, at the least.
const FLEETING: f64 = 1.0;
/// Bounds the readings remembered for a whole game.
const MOST_RIVALS: usize = 96;

/// A game that fits the pictures almost as well as a story's, and will never fit them better.
#[derive(Clone)]
pub(super) struct Rival {
    pub line: Line,
    /// How much more it costs.
    pub gap: f32,
}

#[derive(Clone)]
pub(super) struct Story {
    /// The moves that lead to what stands on the board.
    pub line: Line,
    /// The game as it was played, once the board has left it.
    pub played: Option<Line>,
    /// The line as it was before the takebacks that are going on.
    pub wound_from: Option<Line>,
    /// The line that the last takebacks struck out, until the game has grown past it.
    pub replaced: Option<Line>,
    /// Variations that the board has left again.
    pub variations: Vec<Line>,
    /// A result that the moves themselves do not give.
    pub declared: Option<Ending>,
    /// The last picture that this story explains.
    pub picture: usize,
    /// What that picture shows. A square that a hand hid there still has its earlier piece.
    pub shown: Board,
    /// Present if that is no position of the game.
    pub interim: Option<Interim>,
    /// The squares on which pictures have fitted badly since the last move.
    pub strained: Bitboard,
    pub cost: f32,
    pub rivals: Arc<Vec<Rival>>,
}

impl Story {
    /// The story in which `picture` shows the end of `line`.
    pub fn new(line: Line, picture: usize) -> Self {
        Self {
            shown: line.placement(),
            interim: None,
            line,
            played: None,
            wound_from: None,
            replaced: None,
            variations: Vec::new(),
            declared: None,
            picture,
            strained: Bitboard::EMPTY,
            cost: 0.0,
            rivals: Arc::default(),
        }
    }

    /// The moves of the game itself.
    pub fn game(&self) -> &Line {
        self.played.as_ref().unwrap_or(&self.line)
    }

    /// The last picture that showed a position of this story, and what it showed.
    pub fn settled(&self) -> (usize, &Board) {
        match &self.interim {
            Some(Interim { settled, .. }) => (settled.0, &settled.1),
            None => (self.picture, &self.shown),
        }
    }

    pub fn ending(&self) -> Option<Ending> {
        self.declared.or_else(|| self.game().ending())
    }

    /// Takes moves back until `len` are left, at a video's stamp.
    pub fn wind_back(&mut self, len: usize, now: Option<f64>) {
        // A piece on its way back can pass for a move, but not for long.
        let is_fleeting = |(_, origin): &(Move, Origin)| {
            (origin.at.zip(now)).is_some_and(|(made, now)| now - made < FLEETING)
        };
        if let (Some(replaced), None) = (&self.replaced, &self.wound_from) {
            let newer = self.line.after(self.line.shared_len(replaced));
            let undoes_them = !newer.is_empty() && len + newer.len() <= self.line.len();
            if undoes_them && newer.iter().all(is_fleeting) {
                self.wound_from = self.replaced.take();
            }
        }

        let from = self
            .wound_from
            .get_or_insert_with(|| self.line.clone())
            .clone();
        // A long gap is one guess, and undoing it is no analysis.
        let mut undone = from.after(len);
        undone.dedup_by(|(_, later), (_, earlier)| {
            later.together >= USUAL_GAP && later.picture == earlier.picture
        });
        if undone.len() > LONGEST_TAKEBACK || self.ending().is_some() {
            match &self.played {
                None => {
                    self.played = Some(from);
                    // What replaced the last move may have been the first step of winding back.
                    if let Some(line) = self.replaced.take() {
                        self.remember(Rival { line, gap: FIRM });
                    }
                }
                Some(played) if played.shared_len(&from) < from.len() => self.keep_variation(from),
                Some(_) => {}
            }
        }
        self.line = self.line.cut(len).clone();
    }

    /// Goes on to a longer line.
    pub fn advance(&mut self, line: Line) {
        self.line = line;
        let struck = self.wound_from.take().or(self.replaced.take());
        self.replaced = struck.filter(|struck| struck.len() >= self.line.len());
        self.strained = Bitboard::EMPTY;
        // Pieces that are wound back and then forward to where they were resume the game.
        let is_back = |played: &mut Line| played.shared_len(&self.line) == played.len();
        if self.ending().is_none()
            && let Some(played) = self.played.take_if(is_back)
        {
            let later = self.line.after(played.len());
            self.line =
                (later.into_iter()).fold(played, |line, (legal, origin)| line.then(legal, origin));
        }
    }

    pub fn keep_variation(&mut self, line: Line) {
        self.variations
            .retain(|kept| kept.shared_len(&line) < kept.len());
        if self
            .variations
            .iter()
            .all(|kept| kept.shared_len(&line) < line.len())
        {
            self.variations.push(line);
        }
    }

    /// Whether every later picture will cost the two stories the same.
    pub fn has_same_future(&self, other: &Self) -> bool {
        self.picture == other.picture
            && self.line.position() == other.line.position()
            && self.shown == other.shown
            && self.interim.is_some() == other.interim.is_some()
            && self.declared == other.declared
            && self.played.is_some() == other.played.is_some()
    }

    /// Remembers a costlier story that is being dropped.
    pub fn absorb(&mut self, other: &Self) {
        for rival in other.readings(other.cost - self.cost) {
            self.remember(rival);
        }
    }

    /// This story's game and its rivals, for a story that is `gap` behind.
    pub fn readings(&self, gap: f32) -> impl Iterator<Item = Rival> {
        let own = Rival {
            line: self.game().clone(),
            gap: 0.0,
        };
        (std::iter::once(own).chain(self.rivals.iter().cloned()))
            .map(move |rival| Rival {
                gap: rival.gap + gap,
                ..rival
            })
            .filter(|rival| rival.gap < CONCEIVABLE)
    }

    pub fn remember(&mut self, rival: Rival) {
        let game = self.game().clone();
        if rival.line.has_same_moves(&game) {
            return;
        }
        // One rival stands for all that leave the game by the same move.
        let fork = rival.line.shared_len(&game) + 1;
        let same_fork = |kept: &Rival| kept.line.cut(fork).has_same_moves(rival.line.cut(fork));
        match self.rivals.iter().position(same_fork) {
            Some(kept) if self.rivals[kept].gap <= rival.gap => {}
            Some(kept) => Arc::make_mut(&mut self.rivals)[kept] = rival,
            None => {
                let rivals = Arc::make_mut(&mut self.rivals);
                rivals.push(rival);
                rivals.sort_by(|a, b| a.gap.total_cmp(&b.gap));
                rivals.truncate(MOST_RIVALS);
            }
        }
    }
}
