//! What is kept of one picture.

use std::sync::Arc;

use shakmaty::{Bitboard, Role, Square};

use super::appearance::{Appearance, Odds, SUREST, Sight};
use super::change::{Noise, area_on_board, solid};
use super::glare::Glare;
use super::light::in_light_of;
use super::plane::{Colour, Mean, ramp, slopes};
use super::silhouettes::Silhouettes;
use super::view::{GROUNDS, Ground, View};
use crate::vision::Masks;
use crate::vision::warp::place_of;

/// Stored colours are whole steps from this one.
const MIDDLE: Colour = Colour::new(4.2, 0.0, 0.0);
const STEPS_A_COLOUR: f32 = 64.0;
/// Stored odds are whole steps from even.
pub(super) const STEPS_AN_ODD: f32 = 32.0;
/// The share of a piece that a hand has to hide for its square to count as hidden.
const HIDING_SHARE: f32 = 0.3;
const MASK_SIDE: usize = 128;

/// What is known of one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Seen {
    Now,
    /// It is hidden, and holds what it showed before.
    Earlier,
    Never,
}

/// How a picture differs from an earlier one.
pub(super) struct Difference {
    /// The later picture's.
    pub colours: Vec<Colour>,
    pub noise: Noise,
    /// How surely each cell has changed.
    pub changes: Vec<f32>,
    /// Whether that can be told.
    pub usable: Vec<bool>,
}

/// One picture, small enough to keep for the whole game, so that it can be read again.
pub(crate) struct Evidence {
    pub(super) silhouettes: Arc<Silhouettes>,
    colours: Vec<[i8; 3]>,
    pub(super) odds: Vec<[i8; 2]>,
    pub(super) seen: Vec<Seen>,
    pub(super) fill: [[f32; GROUNDS]; 2],
    /// The usual colours of the two kinds of square, and beside the board.
    pub(super) grounds: [Colour; 3],
    /// Set when the odds come from colour mode.
    pub(super) painted: Option<super::paint::Painted>,
    /// The squares under a hand or outside the picture.
    pub hidden: Bitboard,
    pub(super) glare: Glare,
}

impl Evidence {
    pub(super) fn new(
        silhouettes: Arc<Silhouettes>,
        sight: &Sight,
        odds: &[Odds],
        appearance: &Appearance,
        before: Option<&Self>,
    ) -> Self {
        let steps = |value: f32| (value + 0.5f32.copysign(value)) as i8;
        let stored = |index: usize| {
            ((sight.colours[index] - MIDDLE) * STEPS_A_COLOUR)
                .to_array()
                .map(steps)
        };
        let (colours, seen) = (0..sight.colours.len())
            .map(
                |index| match before.filter(|before| before.seen[index] != Seen::Never) {
                    _ if sight.visible[index] => (stored(index), Seen::Now),
                    // Beside the board, what stays where it is becomes part of the room.
                    Some(_) if silhouettes.view.cells[index].ground == Ground::Off => {
                        (stored(index), Seen::Earlier)
                    }
                    Some(before) => (before.colours[index], Seen::Earlier),
                    None => ([0; 3], Seen::Never),
                },
            )
            .unzip();
        let is_hidden = |square: &Square| {
            let outline = silhouettes.outline(*square, Role::Pawn);
            let mut hidden = Mean::default();
            for (index, share) in outline.cells(silhouettes.view.width) {
                hidden.add(f32::from(!sight.visible[index]), share);
            }
            hidden.with_prior(1.0, 0.01) > HIDING_SHARE
        };
        Self {
            glare: Glare::default(),
            hidden: Square::ALL.into_iter().filter(is_hidden).collect(),
            silhouettes,
            colours,
            odds: odds
                .iter()
                .map(|odds| odds.map(|side| steps(side * STEPS_AN_ODD)))
                .collect(),
            seen,
            fill: appearance.fill,
            painted: None,
            grounds: [
                appearance.squares[0],
                appearance.squares[1],
                appearance.beside,
            ],
        }
    }

    pub(super) fn view(&self) -> &View {
        &self.silhouettes.view
    }

    pub(super) fn colours(&self) -> Vec<Colour> {
        (self.colours.iter())
            .map(|steps| Colour::from_array(steps.map(f32::from)) / STEPS_A_COLOUR + MIDDLE)
            .collect()
    }

    pub(super) fn difference_from(&self, before: &Self) -> Difference {
        let view = self.view();
        let usable: Vec<bool> = (self.seen.iter().zip(&before.seen))
            .map(|(now, before)| *now == Seen::Now && *before != Seen::Never)
            .collect();
        let new = self.colours();
        let old = in_light_of(view, &before.colours(), &new, &usable);
        let (old_slopes, new_slopes) = (slopes(&old, view.width), slopes(&new, view.width));
        let noise = Noise::between(view, &old, &new, &usable);
        let changes = noise.changes((&old, &old_slopes), (&new, &new_slopes), &usable);
        Difference {
            colours: new,
            noise,
            changes,
            usable,
        }
    }

    /// The area of the board that has changed since an earlier picture, in squares.
    pub fn change_since(&self, before: &Self) -> f32 {
        area_on_board(
            self.view(),
            &solid(self.view(), &self.difference_from(before).changes),
        )
    }

    /// The area of the board that has begun or ceased to look like a piece, in squares.
    pub fn traffic_since(&self, before: &Self) -> f32 {
        let turned = |index: usize| {
            let ([white, black], [was_white, was_black]) = (self.odds[index], before.odds[index]);
            let is_seen = self.seen[index] == Seen::Now && before.seen[index] == Seen::Now;
            f32::from(
                is_seen
                    && f32::from(white.abs_diff(was_white).max(black.abs_diff(was_black)))
                        > SUREST * STEPS_AN_ODD,
            )
        };
        let turned: Vec<f32> = (0..self.odds.len()).map(turned).collect();
        area_on_board(self.view(), &solid(self.view(), &turned))
    }

    /// How much each place on the board looks like a white or a black piece.
    pub fn masks(&self) -> Masks {
        let mask = |side: usize| {
            (0..MASK_SIDE * MASK_SIDE)
                .map(|pixel| place_of(pixel % MASK_SIDE, pixel / MASK_SIDE, MASK_SIDE, 0.0))
                .map(|place| {
                    self.view()
                        .index_of(place)
                        .map_or(0, |index| self.odds[index][side])
                })
                .map(|steps| {
                    (ramp(f32::from(steps) / STEPS_AN_ODD, 0.0, SUREST * 0.8) * 255.0) as u8
                })
                .collect()
        };
        Masks {
            width: MASK_SIDE,
            height: MASK_SIDE,
            white: mask(0),
            black: mask(1),
        }
    }
}
