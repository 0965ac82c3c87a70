//! The appearance model of this board and these pieces.

use super::cell::{GROUNDS, Ground};
use super::colour_planes::{Block, ColourPlanes};
use super::histogram::{Bins, Histogram};
use super::median::median_colour;
use super::plane::{LogColour, Mean};
use super::sample::Sample;
use super::silhouettes::Cover;
use super::view::View;
use crate::vision::lanes::*;

/// The cap on one cell's log odds, so that no single cell decides.
pub(super) const MAX_LOG_ODDS: f32 = 3.5;
/// The density of an outlier colour. A colour that no model explains counts for neither side.
const OUTLIER_DENSITY: f32 = 0.1;
/// The share of the histograms' counts that is kept at each update.
const HISTOGRAM_DECAY: f32 = 0.85;
/// The learning rate of a cell's background colour.
const BACKGROUND_LEARNING_RATE: f32 = 0.35;
/// The share of bare cells assumed to lie in a shadow that has not been seen yet.
const SHADOW_SHARE: f32 = 0.06;

/// For White and for Black, the log odds at each cell of a piece of that side against the empty
/// board.
pub(super) type LogOdds = [Vec<f32>; 2];

/// A picture, normalised to the light of the first one, as the appearance model takes it.
#[derive(Clone)]
pub(super) struct Features {
    pub colours: ColourPlanes,
    /// How steeply the brightness changes at each cell.
    pub textures: Vec<f32>,
    /// Inside the picture and under no hand.
    pub visible: Vec<bool>,
}

impl Features {
    pub fn new(view: &View, colours: ColourPlanes, visible: Vec<bool>) -> Self {
        Self {
            textures: colours.textures(view.width),
            colours,
            visible,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Appearance {
    /// The usual colours of the squares like a1 and of the others.
    pub squares: [LogColour; 2],
    /// The usual colour beside the board.
    pub beside: LogColour,
    /// Each cell as an ideal board would show it.
    pub ideal: ColourPlanes,
    /// Each cell as it was last seen bare, or else as the ideal.
    pub bare: ColourPlanes,
    pub seen_bare: Vec<bool>,
    /// For each side and ground, the share of an outline's cells in which the piece is visible. It
    /// is low where a piece resembles its square, and then an empty-looking cell is weak evidence.
    pub fill: [[f32; GROUNDS]; 2],
    around_ideal: [Histogram; GROUNDS],
    around_bare: [Histogram; GROUNDS],
    piece_colours: [LogColour; 2],
    pieces: [Histogram; 2],
}

impl Appearance {
    /// Knows only the usual colours of the ground.
    pub fn of_ground(view: &View, sample: &Sample) -> Self {
        let usual = |ground: Ground| {
            let cells =
                (0..view.len()).filter(|&i| sample.inside[i] && view.cells[i].ground == ground);
            median_colour(cells.map(|i| sample.colours.at(i)))
        };
        let [even, odd, off] = [Ground::Even, Ground::Odd, Ground::Off].map(usual);
        let ideal: ColourPlanes = view
            .cells
            .iter()
            .map(|cell| match cell.ground {
                Ground::Even => even,
                Ground::Odd => odd,
                Ground::Off => off,
                Ground::Seam => mix(even, odd, cell.even_share),
            })
            .collect();
        Self {
            squares: [even, odd],
            beside: off,
            bare: ideal.clone(),
            ideal,
            seen_bare: vec![false; view.len()],
            fill: [[0.6; GROUNDS]; 2],
            around_ideal: std::array::from_fn(|_| Histogram::new()),
            around_bare: std::array::from_fn(|_| Histogram::new()),
            piece_colours: Default::default(),
            pieces: std::array::from_fn(|_| Histogram::new()),
        }
    }

    /// A new model that keeps only `earlier`'s estimate of how much pieces fill their outlines.
    pub fn with_fill_of(&self, earlier: &Self) -> Self {
        Self {
            fill: earlier.fill,
            ..self.clone()
        }
    }

    /// Centres each side's histogram. Call it before anything is learnt.
    pub fn set_piece_colours(&mut self, colours: [LogColour; 2]) {
        self.piece_colours = colours;
    }

    /// The log odds of a piece at each cell. They are zero where nothing is visible.
    pub fn odds(&self, view: &View, features: &Features) -> LogOdds {
        let mut odds = [vec![0.0; view.len()], vec![0.0; view.len()]];
        let least = (-MAX_LOG_ODDS).exp();
        vectorised!(|simd| for at in blocks(view.len()) {
            let visible = load_flags(simd, &features.visible, at);
            if visible.all_false() {
                continue;
            }
            let [ideal, last, white, black] = self.bins(simd, features, at);
            let mut densities = [[0.0; LANES]; 4];
            for (lane, ground) in view.grounds[at..at + LANES].iter().enumerate() {
                densities[0][lane] = self.around_ideal[*ground as usize].density(&ideal, lane);
                densities[1][lane] = self.around_bare[*ground as usize].density(&last, lane);
                densities[2][lane] = self.pieces[0].density(&white, lane);
                densities[3][lane] = self.pieces[1].density(&black, lane);
            }
            let (ideal, last) = (load(simd, &densities[0], 0), load(simd, &densities[1], 0));
            let pieces = [load(simd, &densities[2], 0), load(simd, &densities[3], 0)];
            let bare = load_flags(simd, &self.seen_bare, at).select((ideal + last) * 0.5, ideal);
            // Outlines are rough, so a little of each piece falls on cells that count as bare.
            let per_bare = 1.0 / (bare + (pieces[0] + pieces[1]) * least + OUTLIER_DENSITY);
            for (odds, piece) in odds.iter_mut().zip(pieces) {
                store(
                    only(
                        visible,
                        ln((piece + OUTLIER_DENSITY) * per_bare).max(-MAX_LOG_ODDS),
                    ),
                    odds,
                    at,
                );
            }
        });
        odds
    }

    /// A block's bins around the ideal board, the board as last seen, White's and Black's colour.
    #[inline(always)]
    fn bins<S: Simd>(&self, simd: S, features: &Features, at: usize) -> [Bins; 4] {
        let (colours, textures) = (
            features.colours.load(simd, at),
            load(simd, &features.textures, at),
        );
        [
            Bins::of(colours - self.ideal.load(simd, at), textures),
            Bins::of(colours - self.bare.load(simd, at), textures),
            Bins::of(
                colours - Block::splat(simd, self.piece_colours[0]),
                textures,
            ),
            Bins::of(
                colours - Block::splat(simd, self.piece_colours[1]),
                textures,
            ),
        ]
    }

    /// Updates the model from a picture of a known placement, given the log odds computed from it.
    pub fn learn(&mut self, view: &View, features: &Features, odds: &LogOdds, cover: &Cover) {
        let mut fills = [[Mean::default(); GROUNDS]; 2];
        vectorised!(|simd| for at in blocks(view.len()) {
            let (visible, grounds) = (
                load_flags(simd, &features.visible, at),
                view.grounds_at(simd, at),
            );
            let odds = [load(simd, &odds[0], at), load(simd, &odds[1], at)];
            let is_bare = cover.are_bare(simd, at);
            // Beside the board, what looks like a piece is its frame or a captured one.
            let looks_bare = odds[0].max(odds[1]).simd_lt(0.0) | grounds.are(Ground::Off);
            self.learn_bare(view, features, at, visible & is_bare, looks_bare);
            for (side, shares) in [&cover.white, &cover.black].into_iter().enumerate() {
                let shares = load(simd, shares, at);
                let counts = visible & shares.simd_gt(0.3);
                if counts.all_false() {
                    continue;
                }
                let fill = grounds.choose(self.fill[side]);
                let piece = fill * exp(odds[side]);
                let is_piece = piece / (piece + 1.0 - fill);
                let offsets =
                    features.colours.load(simd, at) - Block::splat(simd, self.piece_colours[side]);
                let bins = Bins::of(offsets, load(simd, &features.textures, at));
                for lane in lanes_of(counts) {
                    fills[side][view.grounds[at + lane] as usize].add(is_piece[lane], shares[lane]);
                    self.pieces[side].add(&bins, lane, shares[lane] * is_piece[lane]);
                }
            }
        });
        for (fill, seen) in self
            .fill
            .as_flattened_mut()
            .iter_mut()
            .zip(fills.as_flattened())
        {
            *fill = seen.with_prior(*fill, 400.0).clamp(0.3, 0.85);
        }
        let grounds = self.around_ideal.iter_mut().chain(&mut self.around_bare);
        for histogram in grounds.chain(&mut self.pieces) {
            histogram.update_density(HISTOGRAM_DECAY);
        }
    }

    /// Learns from those of a block's cells that should be bare.
    #[inline(always)]
    fn learn_bare<S: Simd>(
        &mut self,
        view: &View,
        features: &Features,
        at: usize,
        counts: mask32x8<S>,
        looks_bare: mask32x8<S>,
    ) {
        let simd = counts.token();
        let (colours, textures) = (
            features.colours.load(simd, at),
            load(simd, &features.textures, at),
        );
        let weights = looks_bare.select(splat(simd, 1.0), splat(simd, 0.3));
        // Each lane stands for a shadow of another depth.
        let shadows = 0.08 + lane_indices(simd) * 0.06;
        let (last, was_seen) = (
            self.bare.load(simd, at),
            load_flags(simd, &self.seen_bare, at),
        );
        for (histograms, expected, counts) in [
            (&mut self.around_ideal, self.ideal.load(simd, at), counts),
            (&mut self.around_bare, last, counts & was_seen),
        ] {
            let offsets = colours - expected;
            let lit = Bins::of(offsets, textures);
            let shaded = Bins::of(
                Block(offsets.0 - shadows, offsets.1, offsets.2),
                textures + shadows * 0.2,
            );
            for lane in lanes_of(counts) {
                let histogram = &mut histograms[view.grounds[at + lane] as usize];
                histogram.add(&lit, lane, weights[lane]);
                histogram.add(&shaded, lane, weights[lane] * SHADOW_SHARE);
            }
        }
        let steps = was_seen.select(splat(simd, BACKGROUND_LEARNING_RATE), splat(simd, 1.0));
        self.bare
            .store(last.lerp(colours, only(counts & looks_bare, steps)), at);
        store_flags(was_seen | (counts & looks_bare), &mut self.seen_bare, at);
    }
}

/// The colour of a cell that shows a share of one colour and the rest of another.
fn mix(first: LogColour, second: LogColour, first_share: f32) -> LogColour {
    let lights = (
        first.x.exp() * first_share,
        second.x.exp() * (1.0 - first_share),
    );
    let light = lights.0 + lights.1;
    second.lerp(first, lights.0 / light).with_x(light.ln())
}
