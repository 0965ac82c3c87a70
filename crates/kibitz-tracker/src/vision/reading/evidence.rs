//! What is kept of one picture.

use std::sync::Arc;

use shakmaty::{Bitboard, ByColor, Role, Square};

use super::appearance::{Appearance, Odds, SUREST, Sight};
use super::cell::{GROUNDS, Ground};
use super::change::{Noise, area, changed, solid};
use super::glare::Glare;
use super::light::in_light_of;
use super::plane::{Colour, ramp};
use super::silhouettes::Silhouettes;
use super::tones::{Block, Tones};
use super::view::View;
use crate::orientation::Orientation;
use crate::vision::Masks;
use crate::vision::lanes::*;
use crate::vision::warp::place_of;

/// Stored colours are whole steps from this one.
const MIDDLE: Colour = Colour::new(4.2, 0.0, 0.0);
const COLOUR_SCALE: f32 = 64.0;
/// Stored odds are whole steps from even.
pub(super) const LOG_ODDS_SCALE: f32 = 32.0;
/// The share of a piece that a hand has to hide for its square to count as hidden.
const HIDING_SHARE: f32 = 0.3;
/// The logarithm of the ratio of brightness below which two kinds of square differ only in hue.
const MIN_SQUARE_CONTRAST: f32 = 0.1;
const MASK_SIDE: usize = 128;

/// What is known of one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Seen {
    Now,
    /// It is hidden, and holds what it showed before.
    Earlier,
    Never,
}

impl From<Seen> for i32 {
    #[inline(always)]
    fn from(seen: Seen) -> Self {
        seen as Self
    }
}

/// How a picture differs from an earlier one.
pub(super) struct Difference {
    /// The later picture's.
    pub colours: Tones,
    pub noise: Noise,
    /// How surely each cell has changed.
    pub changes: Vec<f32>,
    /// Whether that can be told.
    pub usable: Vec<bool>,
}

/// One picture, small enough to keep for the whole game, so that it can be read again.
#[derive(Clone)]
pub(crate) struct Evidence {
    pub(super) silhouettes: Arc<Silhouettes>,
    colours: [Vec<i8>; 3],
    /// White's and Black's.
    pub(super) odds: [Vec<i8>; 2],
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
        odds: &Odds,
        appearance: &Appearance,
        before: Option<&Self>,
    ) -> Self {
        let view = &silhouettes.view;
        let mut colours = [0, 1, 2]
            .map(|channel| in_steps(&sight.colours.0[channel], MIDDLE[channel], COLOUR_SCALE));
        let mut seen = vec![Seen::Now; view.len()];
        for (index, _) in sight
            .visible
            .iter()
            .enumerate()
            .filter(|(_, visible)| !**visible)
        {
            let before = before.filter(|before| before.seen[index] != Seen::Never);
            seen[index] = before.map_or(Seen::Never, |_| Seen::Earlier);
            // Beside the board, what stays where it is becomes part of the room.
            if before.is_none() || view.grounds[index] != Ground::Off {
                for (channel, plane) in colours.iter_mut().enumerate() {
                    plane[index] = before.map_or(0, |before| before.colours[channel][index]);
                }
            }
        }
        let is_hidden = |square: &Square| {
            let outline = silhouettes.outline(*square, Role::Pawn);
            let hidden = outline.mean(view.width, |at| {
                std::array::from_fn(|lane| f32::from(!sight.visible[at..at + LANES][lane]))
            });
            hidden.with_prior(1.0, 0.01) > HIDING_SHARE
        };
        Self {
            glare: Glare::default(),
            hidden: Square::ALL.into_iter().filter(is_hidden).collect(),
            silhouettes,
            colours,
            odds: odds
                .each_ref()
                .map(|odds| in_steps(odds, 0.0, LOG_ODDS_SCALE)),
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

    /// Whether the squares like a1 are plainly the lighter ones.
    pub fn is_a1_light(&self) -> bool {
        self.grounds[0].x - self.grounds[1].x > MIN_SQUARE_CONTRAST
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.seen.len() * (self.colours.len() + self.odds.len() + 1)
    }

    /// Lets go of its pieces' outlines, unless a later picture has them too. They are drawn again
    /// if they are needed.
    pub fn lighten(&mut self, later: &Self) {
        let own = &self.silhouettes;
        if !Arc::ptr_eq(own, &later.silhouettes) && !own.is_blank() {
            self.silhouettes = Arc::new(Silhouettes::new(own.view.clone(), own.pose));
        }
    }

    /// White's and Black's odds at one cell, in steps.
    pub(super) fn odds_at(&self, index: usize) -> [i8; 2] {
        [self.odds[0][index], self.odds[1][index]]
    }

    #[inline(always)]
    pub(super) fn colours_at<S: Simd>(&self, simd: S, at: usize) -> Block<S> {
        let [x, y, z] = &self.colours;
        let steps = Block(
            load_steps(simd, x, at),
            load_steps(simd, y, at),
            load_steps(simd, z, at),
        );
        steps * splat(simd, COLOUR_SCALE.recip()) + Block::splat(simd, MIDDLE)
    }

    /// Which of a block's cells have been seen, now or earlier.
    #[inline(always)]
    pub(super) fn was_seen<S: Simd>(&self, simd: S, at: usize) -> mask32x8<S> {
        load_small(simd, &self.seen, at).simd_ne(Seen::Never as i32)
    }

    pub(super) fn colours(&self) -> Tones {
        let mut colours = Tones::black(self.seen.len());
        vectorised!(|simd| for at in blocks(self.seen.len()) {
            colours.store(self.colours_at(simd, at), at);
        });
        colours
    }

    pub(super) fn difference_from(&self, before: &Self) -> Difference {
        let view = self.view();
        let usable: Vec<bool> = self
            .seen
            .iter()
            .zip(&before.seen)
            .map(|(now, before)| (*now == Seen::Now) & (*before != Seen::Never))
            .collect();
        let colours = self.colours();
        let old = in_light_of(view, before.colours(), &colours, &usable);
        let noise = Noise::between(view, &old, &colours, &usable);
        Difference {
            changes: noise.changes(view, &old, &colours, &usable),
            colours,
            noise,
            usable,
        }
    }

    /// The area of the board that has changed since an earlier picture, in squares.
    pub fn change_since(&self, before: &Self) -> f32 {
        self.solid_area(&changed(&self.difference_from(before).changes))
    }

    /// The area of the board that has begun or ceased to look like a piece, in squares.
    pub fn traffic_since(&self, before: &Self) -> f32 {
        const TURN: u8 = (SUREST * LOG_ODDS_SCALE) as u8;
        let mut turned = vec![false; self.seen.len()];
        for (now, before) in self.odds.iter().zip(&before.odds) {
            for (turned, (now, before)) in turned.iter_mut().zip(now.iter().zip(before)) {
                *turned |= now.abs_diff(*before) > TURN;
            }
        }
        for (turned, (now, before)) in turned.iter_mut().zip(self.seen.iter().zip(&before.seen)) {
            *turned &= (*now == Seen::Now) & (*before == Seen::Now);
        }
        self.solid_area(&turned)
    }

    fn solid_area(&self, marked: &[bool]) -> f32 {
        area(&self.view().areas_in_play, &solid(self.view(), marked))
    }

    /// How much each place on the board looks like a white or a black piece.
    pub fn masks(&self, orientation: Orientation) -> Masks {
        let view = self.view();
        let cells = view.mask_cells.get_or_init(|| {
            (0..MASK_SIDE * MASK_SIDE)
                .map(|pixel| place_of(pixel % MASK_SIDE, pixel / MASK_SIDE, MASK_SIDE))
                .map(|place| view.index_of(place).map(|index| index as u32))
                .collect()
        });
        let shades: [u8; 256] = std::array::from_fn(|steps| {
            (ramp(
                f32::from(steps as u8 as i8) / LOG_ODDS_SCALE,
                0.0,
                SUREST * 0.8,
            ) * 255.0) as u8
        });
        let [white, black] = self.odds.each_ref().map(|odds| {
            let shade = |index: u32| shades[usize::from(odds[index as usize] as u8)];
            let mut mask: Vec<u8> = cells.iter().map(|cell| cell.map_or(0, shade)).collect();
            orientation.turn_picture(&mut mask, MASK_SIDE);
            mask
        });
        let ByColor { white, black } = orientation.by_side(ByColor { white, black });
        Masks {
            width: MASK_SIDE,
            height: MASK_SIDE,
            white,
            black,
        }
    }
}

/// A plane as whole steps from a middle value.
fn in_steps(plane: &[f32], middle: f32, steps_a_unit: f32) -> Vec<i8> {
    let mut steps = vec![0; plane.len()];
    vectorised!(|simd| for at in blocks(plane.len()) {
        store_steps(
            (load(simd, plane, at) - middle) * steps_a_unit,
            &mut steps,
            at,
        );
    });
    steps
}
