//! Normalises the light, using the empty squares.

use super::appearance::Appearance;
use super::colour_planes::{Block, ColourPlanes};
use super::denoise::denoise;
use super::median::{Medians, median_colour};
use super::nodes::{NODES, NODES_PER_SIDE, smooth, spread};
use super::plane::LogColour;
use super::sample::Sample;
use super::silhouettes::Cover;
use super::view::View;
use crate::vision::lanes::*;

/// The fewest cells of each colour around a node that give a reliable median.
const MIN_CELLS: usize = 5;
/// How far the squares like a1, and the others, are from their remembered colours. The two differ
/// under glare, and when the camera changes its contrast.
pub(super) type Shift = [LogColour; 2];

/// A picture with its light normalised.
pub(super) struct Normalised {
    /// The colours as they would be in the first picture's light, denoised.
    pub colours: ColourPlanes,
    /// The shift at each node that has enough bare cells.
    pub measured: Vec<Option<Shift>>,
}

pub(super) fn in_first_light(
    view: &View,
    sample: &Sample,
    appearance: &Appearance,
    cover: &Cover,
) -> Normalised {
    let measured = measure(view, sample, appearance, cover);
    let trusted = where_chequer_shows(&measured, appearance);
    // From above, no piece covers half of a node's squares, so each node is measured on its own,
    // which follows a spot of glare closely. A node on the rim has too few cells for that, and its
    // light is extrapolated beyond the board.
    let is_inner = |node: usize| {
        [node % NODES_PER_SIDE, node / NODES_PER_SIDE]
            .iter()
            .all(|along| (1..NODES_PER_SIDE - 1).contains(along))
    };
    let own = |node: usize| trusted[node].filter(|_| view.is_steep && is_inner(node));
    let shifts: [Shift; NODES] =
        std::array::from_fn(|node| own(node).unwrap_or_else(|| smooth(&trusted, node)));
    let [even_shifts, odd_shifts] = [0, 1].map(|kind| shifts.map(|shift| shift[kind]));
    let [even, odd] = appearance.squares;
    let axis = (even - odd) / (even - odd).length_squared().max(1e-4);
    let mut colours = denoise(view, &sample.colours);
    vectorised!(
        |simd| for (at, ends) in blocks(view.len()).zip(&view.block_ends) {
            let (even_shift, odd_shift) = (
                spread(simd, &even_shifts, *ends),
                spread(simd, &odd_shifts, *ends),
            );
            let colour = colours.load(simd, at);
            let span = ((even_shift - odd_shift).dot(axis) + (even - odd).dot(axis)).max(0.2);
            let like_even = (colour - Block::splat(simd, odd) - odd_shift).dot(axis) / span;
            colours.store(
                colour - odd_shift.lerp(even_shift, like_even.max(0.0).min(1.0)),
                at,
            );
        }
    );
    Normalised { colours, measured }
}

/// Matches an earlier picture to the local light of a later one. This works among the pieces too,
/// since most of them have not moved.
pub(super) fn in_light_of(
    view: &View,
    mut earlier: ColourPlanes,
    later: &ColourPlanes,
    usable: &[bool],
) -> ColourPlanes {
    let mut medians = Medians::default();
    let measured: Vec<Option<[LogColour; 1]>> = view
        .patches
        .iter()
        .map(|patch| {
            let cells = patch.probes.iter().filter(|index| usable[**index]);
            let offsets = cells.map(|&index| later.at(index) - earlier.at(index));
            medians.of(offsets, MIN_CELLS).map(|shift| [shift])
        })
        .collect();
    let shifts = std::array::from_fn(|node| smooth(&measured, node)[0]);
    vectorised!(
        |simd| for (at, ends) in blocks(view.len()).zip(&view.block_ends) {
            earlier.store(earlier.load(simd, at) + spread(simd, &shifts, *ends), at);
        }
    );
    earlier
}

fn measure(
    view: &View,
    sample: &Sample,
    appearance: &Appearance,
    cover: &Cover,
) -> Vec<Option<Shift>> {
    let mut medians = Medians::default();
    let mut shift_of = |cells: &[usize]| {
        let bare = cells
            .iter()
            .filter(|&&index| sample.inside[index] && cover.is_bare(index));
        let offsets = bare.map(|&index| sample.colours.at(index) - appearance.bare.at(index));
        medians.of(offsets, MIN_CELLS)
    };
    view.patches
        .iter()
        .map(|patch| Some([shift_of(&patch.plain[0])?, shift_of(&patch.plain[1])?]))
        .collect()
}

/// Leaves out the nodes under an arm, which has one colour for both kinds of square.
fn where_chequer_shows(shifts: &[Option<Shift>], appearance: &Appearance) -> Vec<Option<Shift>> {
    let chequer = appearance.squares[0] - appearance.squares[1];
    let contrast = |shift: &Shift| chequer + shift[0] - shift[1];
    let usual = median_colour(shifts.iter().flatten().map(contrast));
    let shows = |shift: &Shift| (contrast(shift) - usual).length() < 0.7 * usual.length();
    shifts.iter().map(|shift| shift.filter(shows)).collect()
}
