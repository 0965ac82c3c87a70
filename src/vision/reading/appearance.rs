//! What this board and these pieces look like.

use super::histogram::{Bins, Histogram};
use super::plane::{Colour, Mean, median_colour};
use super::sampling::Sample;
use super::silhouettes::Cover;
use super::view::{GROUNDS, Ground, View};

/// The most that one cell's colour may say, as log odds: no cell decides alone.
pub(super) const SUREST: f32 = 3.5;
/// The density of a colour that nothing learnt explains. Such a colour counts for neither side.
const STRANGE: f32 = 0.1;
/// The share of what is learnt that outlives a move.
const MEMORY: f32 = 0.85;
/// How much of the way a cell's remembered colour moves to a new sight of it.
const FRESHNESS: f32 = 0.35;
/// The share of bare cells assumed to lie in a shadow that has not been seen yet.
const SHADOW_SHARE: f32 = 0.06;

/// For White and for Black, the log odds of a piece of that side against the bare ground.
pub(super) type Odds = [f32; 2];

/// A picture in the light of the first one, ready to be compared with what is learnt.
pub(super) struct Sight {
    pub colours: Vec<Colour>,
    pub slopes: Vec<Colour>,
    /// Inside the picture and under no hand.
    pub visible: Vec<bool>,
}

#[derive(Clone)]
pub(super) struct Appearance {
    /// The usual colours of the squares like a1 and of the others.
    pub squares: [Colour; 2],
    /// The usual colour beside the board.
    pub beside: Colour,
    /// Each cell as an ideal board would show it.
    pub ideal: Vec<Colour>,
    /// Each cell as it was last seen bare, or else as the ideal.
    pub bare: Vec<Colour>,
    pub seen_bare: Vec<bool>,
    /// For each side and ground, the share of an outline's cells that show the piece. It is low
    /// where a piece is hard to tell from its square, and then a bare look proves little.
    pub fill: [[f32; GROUNDS]; 2],
    around_ideal: [Histogram; GROUNDS],
    around_bare: [Histogram; GROUNDS],
    piece_colours: [Colour; 2],
    pieces: [Histogram; 2],
}

impl Appearance {
    /// Knows only the usual colours of the ground.
    pub fn of_ground(view: &View, sample: &Sample) -> Self {
        let usual = |ground: Ground| {
            let cells =
                (0..view.len()).filter(|&i| sample.inside[i] && view.cells[i].ground == ground);
            median_colour(&cells.map(|i| sample.colours[i]).collect::<Vec<_>>())
        };
        let [even, odd, off] = [Ground::Even, Ground::Odd, Ground::Off].map(usual);
        let ideal: Vec<Colour> = (view.cells.iter())
            .map(|cell| match cell.ground {
                Ground::Off => off,
                _ => mix(even, odd, cell.even_share),
            })
            .collect();
        Self {
            squares: [even, odd],
            beside: off,
            bare: ideal.clone(),
            ideal,
            seen_bare: vec![false; view.len()],
            fill: [[0.6; GROUNDS]; 2],
            around_ideal: Default::default(),
            around_bare: Default::default(),
            piece_colours: Default::default(),
            pieces: Default::default(),
        }
    }

    /// A blank slate that keeps what `earlier` found about how far pieces fill their outlines.
    pub fn with_fill_of(&self, earlier: &Self) -> Self {
        Self {
            fill: earlier.fill,
            ..self.clone()
        }
    }

    /// Centres each side's histogram. Call it before anything is learnt.
    pub fn set_piece_colours(&mut self, colours: [Colour; 2]) {
        self.piece_colours = colours;
    }

    /// The odds of a piece at each cell; even where nothing is visible.
    pub fn odds(&self, view: &View, sight: &Sight) -> Vec<Odds> {
        let odds_at = |index: usize| {
            let (colour, slope) = (sight.colours[index], sight.slopes[index].x);
            let ground = view.cells[index].ground as usize;
            let mut bare =
                self.around_ideal[ground].density(Bins::of(colour - self.ideal[index], slope));
            if self.seen_bare[index] {
                let bins = Bins::of(colour - self.bare[index], slope);
                bare = 0.5 * bare + 0.5 * self.around_bare[ground].density(bins);
            }
            let pieces = [0, 1].map(|side| {
                self.pieces[side].density(Bins::of(colour - self.piece_colours[side], slope))
            });
            // Outlines are rough, so a little of each piece falls on cells that count as bare.
            let bare = bare + (pieces[0] + pieces[1]) * (-SUREST).exp() + STRANGE;
            let least = (-SUREST).exp();
            pieces.map(|piece| match (piece + STRANGE) / bare {
                odds if odds <= least => -SUREST,
                odds => odds.ln(),
            })
        };
        (0..view.len())
            .map(|index| {
                if sight.visible[index] {
                    odds_at(index)
                } else {
                    [0.0; 2]
                }
            })
            .collect()
    }

    /// Learns from a picture of a known placement, given the odds that were read from it.
    pub fn learn(&mut self, view: &View, sight: &Sight, odds: &[Odds], cover: &Cover) {
        let mut fills = [[Mean::default(); GROUNDS]; 2];
        for index in (0..view.len()).filter(|&index| sight.visible[index]) {
            let (colour, slope) = (sight.colours[index], sight.slopes[index].x);
            let ground = view.cells[index].ground as usize;
            if cover.is_bare(index) {
                self.learn_bare(index, ground, colour, slope, odds[index]);
                continue;
            }
            for (side, share) in cover.sides(index).into_iter().enumerate() {
                if share > 0.3 {
                    let fill = self.fill[side][ground];
                    let piece = fill * odds[index][side].exp();
                    let is_piece = piece / (piece + 1.0 - fill);
                    fills[side][ground].add(is_piece, share);
                    let bins = Bins::of(colour - self.piece_colours[side], slope);
                    self.pieces[side].add(bins, share * is_piece);
                }
            }
        }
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
            histogram.settle(MEMORY);
        }
    }

    fn learn_bare(&mut self, index: usize, ground: usize, colour: Colour, slope: f32, odds: Odds) {
        // Beside the board, what looks like a piece is its frame or a captured one.
        let looks_bare = odds[0].max(odds[1]) < 0.0 || ground == Ground::Off as usize;
        let weight = if looks_bare { 1.0 } else { 0.3 };
        let shadow = Colour::X * (0.08 + 0.07 * (index % 7) as f32);
        let add = |histogram: &mut Histogram, offset: Colour| {
            histogram.add(Bins::of(offset, slope), weight);
            histogram.add(
                Bins::of(offset - shadow, slope + 0.2 * shadow.x),
                weight * SHADOW_SHARE,
            );
        };
        add(&mut self.around_ideal[ground], colour - self.ideal[index]);
        if self.seen_bare[index] {
            add(&mut self.around_bare[ground], colour - self.bare[index]);
        }
        if looks_bare {
            let step = if self.seen_bare[index] {
                FRESHNESS
            } else {
                1.0
            };
            self.bare[index] = self.bare[index].lerp(colour, step);
            self.seen_bare[index] = true;
        }
    }
}

/// The colour of a cell that shows a share of one colour and the rest of another.
fn mix(first: Colour, second: Colour, first_share: f32) -> Colour {
    let lights = (
        first.x.exp() * first_share,
        second.x.exp() * (1.0 - first_share),
    );
    let light = lights.0 + lights.1;
    second.lerp(first, lights.0 / light).with_x(light.ln())
}
