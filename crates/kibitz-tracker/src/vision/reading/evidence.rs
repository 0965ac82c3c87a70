//! The compact form in which a picture is kept.

use std::sync::Arc;

use shakmaty::{Bitboard, ByColor, Role, Square};

use super::appearance::{Appearance, Features, LogOdds, MAX_LOG_ODDS};
use super::cell::{GROUNDS, Ground};
use super::change::{Noise, area, changed, solid};
use super::colour_planes::{Block, ColourPlanes};
use super::glare::Glare;
use super::light::in_light_of;
use super::plane::{LogColour, ramp};
use super::silhouettes::Silhouettes;
use super::view::View;
use crate::orientation::Orientation;
use crate::vision::Masks;
use crate::vision::lanes::*;
use crate::vision::warp::place_of;

/// Colours are quantised as offsets from this one.
const MIDDLE: LogColour = LogColour::new(4.2, 0.0, 0.0);
const COLOUR_SCALE: f32 = 64.0;
/// Log odds are quantised to this many steps per unit.
pub(super) const LOG_ODDS_SCALE: f32 = 32.0;
/// The share of a piece that a hand has to hide for its square to count as hidden.
const MIN_OCCLUDED_SHARE: f32 = 0.3;
/// The logarithm of the ratio of brightness below which two kinds of square differ only in hue.
const MIN_SQUARE_CONTRAST: f32 = 0.1;
const MASK_SIDE: usize = 128;

/// When a cell was last visible.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Visibility {
    Now,
    /// It is occluded, and holds what it showed before.
    Earlier,
    Never,
}

impl From<Visibility> for i32 {
    #[inline(always)]
    fn from(seen: Visibility) -> Self {
        seen as Self
    }
}

/// How a picture differs from an earlier one.
pub(super) struct Difference {
    /// The later picture's.
    pub colours: ColourPlanes,
    pub noise: Noise,
    /// The confidence that each cell has changed.
    pub changes: Vec<f32>,
    /// Whether each cell can be compared.
    pub usable: Vec<bool>,
}

/// One picture, small enough to keep for the whole game, so that it can be read again.
#[derive(Clone)]
pub(crate) struct Evidence {
    pub(super) silhouettes: Arc<Silhouettes>,
    colours: [Vec<i8>; 3],
    /// White's and Black's.
    pub(super) odds: [Vec<i8>; 2],
    pub(super) seen: Vec<Visibility>,
    pub(super) fill: [[f32; GROUNDS]; 2],
    /// The usual colours of the two kinds of square, and beside the board.
    pub(super) grounds: [LogColour; 3],
    /// Set when the odds come from colour mode.
    pub(super) painted: Option<super::paint::Painted>,
    /// The squares under a hand or outside the picture.
    pub hidden: Bitboard,
    pub(super) glare: Glare,
}

impl Evidence {
    pub(super) fn new(
        silhouettes: Arc<Silhouettes>,
        features: &Features,
        odds: &LogOdds,
        appearance: &Appearance,
        before: Option<&Self>,
    ) -> Self {
        let view = &silhouettes.view;
        let mut colours = [0, 1, 2]
            .map(|channel| quantise(&features.colours.0[channel], MIDDLE[channel], COLOUR_SCALE));
        let mut seen = vec![Visibility::Now; view.len()];
        for (index, _) in features
            .visible
            .iter()
            .enumerate()
            .filter(|(_, visible)| !**visible)
        {
            let before = before.filter(|before| before.seen[index] != Visibility::Never);
            seen[index] = before.map_or(Visibility::Never, |_| Visibility::Earlier);
            // Beside the board, whatever stays still becomes background.
            if before.is_none() || view.grounds[index] != Ground::Off {
                for (channel, plane) in colours.iter_mut().enumerate() {
                    plane[index] = before.map_or(0, |before| before.colours[channel][index]);
                }
            }
        }
        let is_hidden = |square: &Square| {
            let outline = silhouettes.outline(*square, Role::Pawn);
            let hidden = outline.mean(view.width, |at| {
                std::array::from_fn(|lane| f32::from(!features.visible[at..at + LANES][lane]))
            });
            hidden.with_prior(1.0, 0.01) > MIN_OCCLUDED_SHARE
        };
        Self {
            glare: Glare::default(),
            hidden: Square::ALL.into_iter().filter(is_hidden).collect(),
            silhouettes,
            colours,
            odds: odds
                .each_ref()
                .map(|odds| quantise(odds, 0.0, LOG_ODDS_SCALE)),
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

    /// Drops the cached outlines, unless a later picture shares them. They are redrawn when needed.
    pub fn drop_outlines(&mut self, later: &Self) {
        let own = &self.silhouettes;
        if !Arc::ptr_eq(own, &later.silhouettes) && !own.is_blank() {
            self.silhouettes = Arc::new(Silhouettes::new(own.view.clone(), own.pose));
        }
    }

    /// White's and Black's quantised log odds at one cell.
    pub(super) fn odds_at(&self, index: usize) -> [i8; 2] {
        [self.odds[0][index], self.odds[1][index]]
    }

    #[inline(always)]
    pub(super) fn colours_at<S: Simd>(&self, simd: S, at: usize) -> Block<S> {
        let [x, y, z] = &self.colours;
        let steps = Block(
            load_quantised(simd, x, at),
            load_quantised(simd, y, at),
            load_quantised(simd, z, at),
        );
        steps * splat(simd, COLOUR_SCALE.recip()) + Block::splat(simd, MIDDLE)
    }

    /// Which of a block's cells have been seen, now or earlier.
    #[inline(always)]
    pub(super) fn was_seen<S: Simd>(&self, simd: S, at: usize) -> mask32x8<S> {
        load_small(simd, &self.seen, at).simd_ne(Visibility::Never as i32)
    }

    pub(super) fn colours(&self) -> ColourPlanes {
        let mut colours = ColourPlanes::black(self.seen.len());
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
            .map(|(now, before)| (*now == Visibility::Now) & (*before != Visibility::Never))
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

    /// The area of the board that has started or stopped looking like a piece, in squares.
    pub fn occupancy_change_since(&self, before: &Self) -> f32 {
        const TURN: u8 = (MAX_LOG_ODDS * LOG_ODDS_SCALE) as u8;
        let mut turned = vec![false; self.seen.len()];
        for (now, before) in self.odds.iter().zip(&before.odds) {
            for (turned, (now, before)) in turned.iter_mut().zip(now.iter().zip(before)) {
                *turned |= now.abs_diff(*before) > TURN;
            }
        }
        for (turned, (now, before)) in turned.iter_mut().zip(self.seen.iter().zip(&before.seen)) {
            *turned &= (*now == Visibility::Now) & (*before == Visibility::Now);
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
                MAX_LOG_ODDS * 0.8,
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

/// Quantises a plane around a middle value.
fn quantise(plane: &[f32], middle: f32, steps_per_unit: f32) -> Vec<i8> {
    let mut steps = vec![0; plane.len()];
    vectorised!(|simd| for at in blocks(plane.len()) {
        store_quantised(
            (load(simd, plane, at) - middle) * steps_per_unit,
            &mut steps,
            at,
        );
    });
    steps
}
