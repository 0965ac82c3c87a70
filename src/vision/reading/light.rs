//! Dividing out the light, by the squares that are bare.

use glam::Vec2;

use super::appearance::Appearance;
use super::grain::without_grain;
use super::plane::{Colour, median_colour};
use super::sampling::Sample;
use super::silhouettes::Cover;
use super::view::{Ground, NODES, NODES_A_SIDE, View};

/// The fewest cells of each colour around a node whose median means something.
const FEWEST_CELLS: usize = 5;
/// The fewest nodes in a median: with five, a moved piece or two cannot sway it.
const FEWEST_NODES: usize = 5;

/// How far the squares like a1, and the others, are from their remembered colours. The two differ
/// under glare, and when the camera changes its contrast.
pub(super) type Shift = [Colour; 2];

/// The picture as the first light would have shown it, without its grain.
pub(super) fn in_first_light(
    view: &View,
    sample: &Sample,
    appearance: &Appearance,
    cover: &Cover,
) -> Vec<Colour> {
    let measured = where_chequer_shows(measure(view, sample, appearance, cover), appearance);
    // From above, no piece covers half of a node's squares, so each node can speak for itself, and
    // a spot of glare is followed closely.
    // A node on the rim has too few cells for that, and its light is carried on beyond the board.
    let is_inner = |node: usize| {
        [node % NODES_A_SIDE, node / NODES_A_SIDE]
            .iter()
            .all(|along| (1..NODES_A_SIDE - 1).contains(along))
    };
    let own = |node: usize| measured[node].filter(|_| view.is_steep && is_inner(node));
    let shifts: Vec<Shift> = (0..NODES)
        .map(|node| own(node).unwrap_or_else(|| smooth(&measured, node)))
        .collect();
    let [even, odd] = appearance.squares;
    let axis = (even - odd) / (even - odd).length_squared().max(1e-4);
    let smooth = without_grain(view, &sample.colours);
    let cells = view.cells.iter().zip(&smooth);
    cells
        .map(|(cell, &colour)| {
            let [even_shift, odd_shift] = between_nodes(&shifts, cell.place);
            let span = (even + even_shift - odd - odd_shift).dot(axis).max(0.2);
            let like_even = ((colour - odd - odd_shift).dot(axis) / span).clamp(0.0, 1.0);
            colour - odd_shift.lerp(even_shift, like_even)
        })
        .collect()
}

/// An earlier picture in the local light of a later one. Unlike the bare squares, this tells the
/// light among the pieces too, since most of them have not moved.
pub(super) fn in_light_of(
    view: &View,
    earlier: &[Colour],
    later: &[Colour],
    usable: &[bool],
) -> Vec<Colour> {
    let mut offsets: Vec<Vec<Colour>> = vec![Vec::new(); NODES];
    for (index, cell) in view.cells.iter().enumerate().step_by(5) {
        if usable[index] && cell.ground != Ground::Off {
            offsets[usize::from(cell.node)].push(later[index] - earlier[index]);
        }
    }
    let measured: Vec<Option<[Colour; 1]>> = (offsets.iter())
        .map(|cells| (cells.len() >= FEWEST_CELLS).then(|| [median_colour(cells)]))
        .collect();
    let shifts: Vec<[Colour; 1]> = (0..NODES).map(|node| smooth(&measured, node)).collect();
    let cells = view.cells.iter().zip(earlier);
    cells
        .map(|(cell, colour)| colour + between_nodes(&shifts, cell.place)[0])
        .collect()
}

/// The shift at each node that has enough bare cells.
pub(super) fn measure(
    view: &View,
    sample: &Sample,
    appearance: &Appearance,
    cover: &Cover,
) -> Vec<Option<Shift>> {
    let mut offsets: Vec<[Vec<Colour>; 2]> = vec![Default::default(); NODES];
    for (index, cell) in view.cells.iter().enumerate() {
        let is_plain = matches!(cell.ground, Ground::Even | Ground::Odd);
        if is_plain && sample.inside[index] && cover.is_bare(index) {
            offsets[usize::from(cell.node)][cell.ground as usize]
                .push(sample.colours[index] - appearance.bare[index]);
        }
    }
    (offsets.iter())
        .map(|kinds| {
            let is_enough = kinds.iter().all(|cells| cells.len() >= FEWEST_CELLS);
            is_enough.then(|| [median_colour(&kinds[0]), median_colour(&kinds[1])])
        })
        .collect()
}

/// Leaves out the nodes under an arm, which has one colour for both kinds of square.
fn where_chequer_shows(shifts: Vec<Option<Shift>>, appearance: &Appearance) -> Vec<Option<Shift>> {
    let chequer = appearance.squares[0] - appearance.squares[1];
    let contrast = |shift: &Shift| chequer + shift[0] - shift[1];
    let usual = median_colour(&shifts.iter().flatten().map(contrast).collect::<Vec<_>>());
    let shows = |shift: &Shift| (contrast(shift) - usual).length() < 0.7 * usual.length();
    shifts
        .into_iter()
        .map(|shift| shift.filter(shows))
        .collect()
}

/// The median of the measured nodes nearest to one node.
fn smooth<const N: usize>(measured: &[Option<[Colour; N]>], node: usize) -> [Colour; N] {
    let distance = |other: usize| {
        (other % NODES_A_SIDE).abs_diff(node % NODES_A_SIDE).pow(2)
            + (other / NODES_A_SIDE).abs_diff(node / NODES_A_SIDE).pow(2)
    };
    let mut near: Vec<(usize, [Colour; N])> = (measured.iter().enumerate())
        .filter_map(|(other, shift)| Some((distance(other), (*shift)?)))
        .collect();
    near.sort_by_key(|(distance, _)| *distance);
    let reach = near
        .get(FEWEST_NODES - 1)
        .map_or(usize::MAX, |found| found.0);
    near.retain(|(distance, _)| *distance <= reach);
    std::array::from_fn(|kind| {
        median_colour(
            &near
                .iter()
                .map(|(_, shift)| shift[kind])
                .collect::<Vec<_>>(),
        )
    })
}

pub(super) fn between_nodes<const N: usize>(shifts: &[[Colour; N]], place: Vec2) -> [Colour; N] {
    let (file, rank) = ((place.x as usize).min(7), (place.y as usize).min(7));
    let (across, up) = (place.x - file as f32, place.y - rank as f32);
    let first = rank * NODES_A_SIDE + file;
    std::array::from_fn(|kind| {
        let row = |start: usize| shifts[start][kind].lerp(shifts[start + 1][kind], across);
        row(first).lerp(row(first + NODES_A_SIDE), up)
    })
}
