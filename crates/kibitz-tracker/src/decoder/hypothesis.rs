//! One account of all that has happened on the board.

use std::mem::discriminant;
use std::sync::Arc;

use kibitz_game::Ending;
use shakmaty::{Bitboard, Board, Position};

use super::costs::{CONCEIVABLE, ONCE_READ, Tally};
use super::excursion::{Excursion, disagreement};
use super::line::{Line, MAX_ROUTINE_GAP, Origin};
use super::observation::Facts;
use super::setup::Setup;
use crate::placement::differing_sides;

/// Taking back more plies than this is analysis, not a second thought.
const MAX_TAKEBACK: usize = 2;
/// Bounds the alternatives that are remembered for a whole game.
const MAX_ALTERNATIVES: usize = 96;
/// With so many squares emptied or set up again, the pieces are plainly being put away.
const CLEARED_SQUARES: usize = 4;
/// After a game, so many pieces in new places are another position, and no toppled king.
const PIECES_OF_A_POSITION: usize = 3;

/// What the players are doing with the pieces.
#[derive(Clone)]
pub(crate) enum Activity {
    /// The board shows the end of the line.
    AtRest,
    /// A move is half made or half taken back.
    MidMove { has_hand: bool },
    /// The kings give the result.
    KingsInCentre,
    /// Pieces stand where no legal moves have taken them.
    OffRules(Arc<Excursion>),
    /// Pieces only leave the board, or go to their starting squares.
    Clearing,
}

/// The game of another hypothesis, set against that of one which costs less.
#[derive(Clone)]
pub(crate) struct Alternative {
    pub line: Line,
    pub declared: Option<Ending>,
    /// How many plies the cheaper game had. Any later ones are the same in both.
    pub rejoins_at: usize,
    /// How much more it costs, and the difference in events that is part of that.
    pub gap: f32,
    pub tally: Tally,
    /// Hidden squares that would refute it, if it differs only there.
    pub hidden: Bitboard,
}

impl Alternative {
    /// What earlier pictures were taken to show, and the board can no longer confirm or refute.
    pub(super) fn once_read(line: &Line, declared: Option<Ending>, instead_of: &Line) -> Self {
        Self {
            line: line.clone(),
            declared,
            rejoins_at: instead_of.len(),
            gap: ONCE_READ,
            tally: Tally::default(),
            hidden: Bitboard::EMPTY,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Hypothesis {
    pub setup: Setup,
    /// The legal moves that lead to the last position on the board.
    pub line: Line,
    pub activity: Activity,
    /// What stands on the board.
    pub board: Board,
    /// The game as it was played, once the board has left it.
    pub played: Option<Line>,
    /// The line as it was before the takebacks that are going on.
    pub rewound_from: Option<Line>,
    /// Whether the line has gone back to the start, so that its moves are another game's.
    pub has_restarted: bool,
    /// Whether the board has been left alone since the line's last move.
    pub has_paused: bool,
    /// Variations that the board has left again.
    pub variations: Vec<Line>,
    /// A result that the moves themselves do not give.
    pub declared: Option<Ending>,
    /// Why moves are missing, if the board has since gone on to something that is understood.
    pub loss: Option<Arc<str>>,
    /// The last picture that it explains, and what that shows: a hidden square is as last seen.
    pub picture: usize,
    pub shown: Board,
    /// How much of that picture it leaves unexplained.
    pub misfit: f32,
    /// The last picture that showed a position of the line, and what that showed.
    pub settled: (usize, Board),
    pub cost: f32,
    pub tally: Tally,
    pub alternatives: Arc<Vec<Alternative>>,
}

impl Hypothesis {
    /// The hypothesis that `picture` shows the end of `line`.
    pub fn new(setup: &Setup, line: Line, picture: usize) -> Self {
        Self {
            setup: setup.clone(),
            activity: Activity::AtRest,
            board: line.placement(),
            played: None,
            rewound_from: None,
            has_restarted: false,
            has_paused: true,
            variations: Vec::new(),
            declared: None,
            loss: None,
            picture,
            shown: line.placement(),
            misfit: 0.0,
            settled: (picture, line.placement()),
            cost: 0.0,
            tally: Tally::default(),
            alternatives: Arc::default(),
            line,
        }
    }

    /// Takes a picture to show this, and compares the next one with it.
    pub fn anchor(&mut self, picture: usize, shown: Board) {
        (self.picture, self.settled) = (picture, (picture, shown.clone()));
        self.shown = shown;
    }

    /// The moves of the game itself.
    pub fn game(&self) -> &Line {
        self.played.as_ref().unwrap_or(&self.line)
    }

    pub fn ending(&self) -> Option<Ending> {
        self.declared.or_else(|| self.game().ending())
    }

    pub fn is_at_rest(&self) -> bool {
        matches!(self.activity, Activity::AtRest | Activity::KingsInCentre)
    }

    pub fn excursion(&self) -> Option<&Excursion> {
        match &self.activity {
            Activity::OffRules(excursion) => Some(excursion),
            _ => None,
        }
    }

    /// Whether the kind of every piece on the board is known.
    pub fn is_followed(&self) -> bool {
        match &self.activity {
            Activity::OffRules(excursion) => excursion.is_followed,
            activity => !matches!(activity, Activity::Clearing),
        }
    }

    /// The squares on which the board differs from the end of the line.
    pub fn disorder(&self) -> Bitboard {
        differing_sides(&self.board, self.line.position().board())
    }

    /// Whether the pieces are plainly being put away, or stand ready for another game.
    pub fn is_cleared(&self) -> bool {
        match self.activity {
            Activity::Clearing => self.disorder().count() >= CLEARED_SQUARES,
            _ => self.is_at_rest() && self.has_restarted && self.line.len() == 0,
        }
    }

    /// Whether it is so, or many pieces have gone home and none anywhere else.
    pub fn is_tidied(&self) -> bool {
        self.is_cleared() || self.excursion().is_some_and(Excursion::is_setting_up)
    }

    /// Why the board differs from the game, unless that is understood.
    pub fn out_of_step(&self) -> Option<String> {
        let is_after_game = self.played.is_some() || self.ending().is_some();
        match &self.activity {
            Activity::OffRules(excursion) => {
                let astray = (self.disorder() & self.board.occupied()).count();
                let is_position = !excursion.is_followed && astray >= PIECES_OF_A_POSITION;
                (!excursion.is_after_game || is_position || excursion.is_loss())
                    .then(|| excursion.reason())
            }
            Activity::MidMove { has_hand: false } | Activity::Clearing
                if !is_after_game && !self.is_cleared() =>
            {
                Some(disagreement(self.disorder()))
            }
            _ => None,
        }
    }

    /// Takes moves back until `len` are left.
    pub(super) fn take_back(&mut self, len: usize) {
        let begun = || match self.line.parent().zip(self.line.last()) {
            // A move that is undone before it has stood may never have been made.
            Some((before, (last, origin))) if !self.has_paused => before.then(
                last,
                Origin {
                    is_held: true,
                    ..origin
                },
            ),
            _ => self.line.clone(),
        };
        let from = self.rewound_from.get_or_insert_with(begun).clone();
        // A long gap is one guess, and undoing it is no analysis.
        let mut undone = from.after(len);
        undone.dedup_by(|(_, later), (_, earlier)| {
            later.together >= MAX_ROUTINE_GAP && later.picture == earlier.picture
        });
        if undone.len() > MAX_TAKEBACK || self.ending().is_some() {
            match &self.played {
                None => self.played = Some(from),
                Some(played) if !from.leads_to(played) && !self.has_restarted => {
                    self.keep_variation(from)
                }
                Some(_) => {}
            }
        }
        self.line = self.line.cut(len).clone();
        self.has_restarted |=
            len == 0 && self.played.as_ref().is_some_and(|played| played.len() > 0);
    }

    /// Goes on to a longer line.
    pub fn advance(&mut self, line: Line) {
        (self.line, self.has_paused) = (line, false);
        // A piece on its way back can pass for one move, but not for two.
        self.rewound_from.take_if(|from| {
            from.leads_to(&self.line) || self.line.len() > from.shared_len(&self.line) + 1
        });
        if self.ending().is_none() {
            self.resume_game();
        }
    }

    /// Makes the line the game again, if it has come back to where the game was left.
    pub fn resume_game(&mut self) {
        if let Some(played) = self.played.take_if(|played| played.leads_to(&self.line)) {
            let later = self.line.after(played.len()).into_iter();
            self.line = later.fold(played, |line, (legal, origin)| line.then(legal, origin));
            self.has_restarted = false;
        }
    }

    pub fn keep_variation(&mut self, line: Line) {
        self.variations.retain(|kept| !kept.leads_to(&line));
        if !self.variations.iter().any(|kept| line.leads_to(kept)) {
            self.variations.push(line);
        }
    }

    /// The lines that were tried on the board, the one that stands there now last.
    pub fn all_variations(&self) -> Vec<Line> {
        let mut all = self.clone();
        if !self.has_restarted {
            all.keep_variation(self.line.clone());
        }
        all.variations
            .retain(|line| (1..line.len()).contains(&line.shared_len(self.game())));
        all.variations
    }

    /// Whether every later picture will cost the two the same, and do the same to their games.
    pub(super) fn has_same_future(&self, other: &Self) -> bool {
        let state = |it: &Self| {
            let flags = [
                it.declared.is_some(),
                it.played.is_some(),
                it.has_restarted,
                it.loss.is_some(),
                it.is_followed(),
            ];
            (it.picture, discriminant(&it.activity), flags)
        };
        let rewinds_alike = || match (&self.rewound_from, &other.rewound_from) {
            (Some(own), Some(other)) => own.has_same_moves(other),
            (own, other) => own.is_none() && other.is_none(),
        };
        if matches!(self.activity, Activity::Clearing) && self.is_cleared() && other.is_cleared() {
            // No later picture can tell one game from another.
            return state(self) == state(other)
                && self.setup.is(&other.setup)
                && differing_sides(&self.board, &other.board).is_empty();
        }
        state(self) == state(other)
            && (&self.shown, &self.board) == (&other.shown, &other.board)
            && self.line.position() == other.line.position()
            && self.setup.is(&other.setup)
            && (self.played.is_some() || rewinds_alike())
    }

    /// Whether another gives a reason for doubt. One that has only passed over pictures makes no
    /// claim on the moves in them.
    pub(super) fn is_contested_by(&self, other: &Self) -> bool {
        other.picture >= self.picture || !other.game().leads_to(self.game())
    }

    /// Another hypothesis and its alternatives, as alternatives to this one.
    pub fn alternatives_in<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = Alternative> + 'a {
        let own = Alternative {
            line: other.game().clone(),
            declared: other.declared,
            rejoins_at: self.game().len(),
            gap: 0.0,
            tally: Tally::default(),
            hidden: Bitboard::EMPTY,
        };
        let behind = |alternative: Alternative| Alternative {
            gap: alternative.gap + other.cost - self.cost,
            tally: alternative.tally + other.tally - self.tally,
            ..alternative
        };
        let all = std::iter::once(own).chain(other.alternatives.iter().cloned());
        all.map(behind)
            .filter(|alternative| alternative.gap < CONCEIVABLE)
    }

    /// Remembers a costlier hypothesis that is being dropped.
    pub fn absorb(&mut self, other: &Self) {
        for alternative in self.alternatives_in(other).collect::<Vec<_>>() {
            self.remember(alternative);
        }
    }

    /// Remembers a rival that differs only on hidden squares. The beam may drop it before they show.
    pub(super) fn remember_hidden(&mut self, other: &Self, facts: &Facts) {
        let hidden = differing_sides(&self.board, &other.board);
        let is_hidden = |square| facts.hidden.contains(self.setup.orientation.square(square));
        let is_rival = other.picture == self.picture
            && other.is_at_rest()
            && other.setup.is(&self.setup)
            && other.game().len() == self.game().len()
            && hidden.any()
            && hidden.into_iter().all(is_hidden);
        if let Some(Some(rival)) = is_rival.then(|| self.alternatives_in(other).next()) {
            self.remember(Alternative { hidden, ..rival });
        }
    }

    /// Forgets the alternatives that a picture with these hidden squares refutes.
    pub(super) fn forget_refuted(&mut self, hidden: Bitboard) {
        let is_open = |it: &Alternative| it.hidden.is_subset(hidden);
        if !self.alternatives.iter().all(is_open) {
            Arc::make_mut(&mut self.alternatives).retain(is_open);
        }
    }

    pub fn remember(&mut self, new: Alternative) {
        let same_result = |result: Option<Ending>| new.declared.is_none() || result == new.declared;
        if new.line.has_same_moves(self.game()) && same_result(self.declared) {
            return;
        }
        // One alternative stands for all that leave the game by the same move.
        let fork = new.line.shared_len(self.game()) + 1;
        let is_same = |kept: &Alternative| {
            kept.line.cut(fork).has_same_moves(new.line.cut(fork)) && same_result(kept.declared)
        };
        let same = self.alternatives.iter().position(is_same);
        if same.is_none_or(|same| self.alternatives[same].gap > new.gap) {
            let kept = Arc::make_mut(&mut self.alternatives);
            same.map(|same| kept.remove(same));
            kept.insert(kept.partition_point(|other| other.gap <= new.gap), new);
            kept.truncate(MAX_ALTERNATIVES);
        }
    }
}
