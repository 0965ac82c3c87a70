//! How far a team has come with a given figure, and what to do next.

use super::{least_by, placement};
use crate::vision::figure::Figure;
use crate::vision::piece::{PIECES, Piece};

/// A piece whose corners are this near to their places, in units, is where it belongs.
const PLACED: f32 = 0.38;

/// Pieces that lie another way fill the outline if they stick out less than this, in units: as a
/// root mean square, and at the worst corner.
const FILLED: f32 = 0.075;
const WORST_CORNER: f32 = 0.3;

/// A team's pieces, compared with one figure.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Progress {
    /// For each piece on the table, whether it is where it belongs.
    pub is_placed: Vec<bool>,
    /// The figure's pieces, laid on the table where the team is building it.
    pub places: Vec<Piece>,
    /// A piece on the table, and the empty place that it could go to next.
    pub hint: Option<(usize, Piece)>,
}

impl Progress {
    /// Compares the pieces of one set with a figure.
    pub fn of(pieces: &[Piece], figure: &Figure) -> Self {
        let pieces = &pieces[..pieces.len().min(PIECES)];
        if let Some(filled) = Self::filled(pieces, figure) {
            return filled;
        }
        let Some(best) = placement::best(pieces, figure.pieces(), 1) else {
            return Self::default();
        };
        let mut taken = best
            .places
            .map(|p| p.filter(|(_, error)| *error < PLACED).map(|(slot, _)| slot));
        // Two pieces that do not touch match by chance too often, so they count as one.
        let paired: Vec<usize> = (0..PIECES).filter(|&at| taken[at].is_some()).collect();
        if let [one, two] = paired[..]
            && pieces[one].corners().overlap(&pieces[two].corners()) < -PLACED
        {
            taken[two] = None;
        }
        let places = figure.pieces().map(|slot| slot.moved(&best.transform));
        let is_placed: Vec<bool> = taken[..pieces.len()].iter().map(Option::is_some).collect();
        let placed = || pieces.iter().zip(&is_placed).filter(|(_, is)| **is);
        let gap = |place: &Piece| {
            let gaps = placed().map(|(piece, _)| -piece.corners().overlap(&place.corners()));
            gaps.fold(f32::INFINITY, f32::min)
        };
        let loose_for = |slot: usize| {
            let loose = (0..pieces.len()).filter(|&at| !is_placed[at]);
            let alike = loose.filter(|&at| pieces[at].shape == places[slot].shape);
            let nearest = least_by(alike, |&at| pieces[at].centre.distance(places[slot].centre));
            Some((nearest?, places[slot]))
        };
        // Take the first in the figure's order that touches what is built, so that the hint is
        // stable.
        let hints = (0..PIECES)
            .filter(|&slot| !taken.contains(&Some(slot)))
            .filter_map(loose_for);
        Self {
            hint: least_by(hints, |(_, place)| gap(place).max(PLACED)),
            places: places.into(),
            is_placed,
        }
    }

    fn filled(pieces: &[Piece], figure: &Figure) -> Option<Self> {
        let outline = &figure.pattern.outline;
        let filling = (pieces.len() == PIECES).then(|| outline.fill(pieces))??;
        let is_inside = |&corner: &_| {
            outline
                .offset_to_figure(filling.transform.apply(corner))
                .length()
                < WORST_CORNER
        };
        let all_inside = pieces
            .iter()
            .all(|piece| piece.corners().iter().all(is_inside));
        let back = filling.transform.inverse();
        // Shrunk a little, one figure may fit into another, but it then does not reach that one's
        // corners.
        let is_reached = |&corner: &_| {
            let corner = back.apply(corner);
            let gap = |piece: &Piece| piece.corners().nearest_to(corner).distance(corner);
            pieces.iter().any(|piece| gap(piece) < WORST_CORNER)
        };
        let all_reached = figure
            .pieces()
            .iter()
            .all(|slot| slot.corners().iter().all(is_reached));
        (filling.error < FILLED && all_inside && all_reached).then(|| Self {
            is_placed: vec![true; PIECES],
            places: figure
                .pieces()
                .iter()
                .map(|slot| slot.moved(&back))
                .collect(),
            hint: None,
        })
    }

    /// How many pieces are where they belong. A single piece matches anywhere, so it counts as
    /// none.
    pub fn placed(&self) -> usize {
        let count = self.is_placed.iter().filter(|is| **is).count();
        if count < 2 { 0 } else { count }
    }

    /// Whether the figure is finished.
    pub fn is_complete(&self) -> bool {
        self.placed() == PIECES
    }
}
