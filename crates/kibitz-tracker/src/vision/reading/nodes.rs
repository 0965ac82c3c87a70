//! Values at the points where squares meet, and between them.

use std::sync::LazyLock;

use glam::Vec2;

use super::colour_planes::Block;
use super::plane::LogColour;
use crate::vision::lanes::*;

/// The points where squares meet, the rim included, on each side of the board.
pub(super) const NODES_PER_SIDE: usize = 9;
pub(super) const NODES: usize = NODES_PER_SIDE * NODES_PER_SIDE;

/// The fewest nodes in a median. With five, one or two moved pieces cannot change it.
const MIN_NODES: usize = 5;

/// For each node, all nodes by their squared distance from it.
static NEAREST_FIRST: LazyLock<[[(usize, usize); NODES]; NODES]> = LazyLock::new(|| {
    std::array::from_fn(|node| {
        let mut others = std::array::from_fn(|other| {
            let across = (other % NODES_PER_SIDE).abs_diff(node % NODES_PER_SIDE);
            let up = (other / NODES_PER_SIDE).abs_diff(node / NODES_PER_SIDE);
            (across.pow(2) + up.pow(2), other)
        });
        others.sort_unstable();
        others
    })
});

/// The median of the measured nodes nearest to one node.
pub(super) fn smooth<const N: usize>(
    measured: &[Option<[LogColour; N]>],
    node: usize,
) -> [LogColour; N] {
    let (mut near, mut reach) = (Vec::with_capacity(4 * MIN_NODES), usize::MAX);
    for &(distance, other) in &NEAREST_FIRST[node] {
        if distance > reach {
            break;
        }
        near.extend(measured[other]);
        if near.len() >= MIN_NODES {
            reach = distance;
        }
    }
    // Sorts the three channels at once, and each on its own.
    for sorted in 1..near.len() {
        for index in (0..sorted).rev() {
            let (low, high) = near.split_at_mut(index + 1);
            for (low, high) in low[index].iter_mut().zip(&mut high[0]) {
                (*low, *high) = (low.min(*high), low.max(*high));
            }
        }
    }
    near.get(near.len() / 2)
        .copied()
        .unwrap_or([LogColour::ZERO; N])
}

/// Interpolates linearly between the values at the two ends of a block of cells.
#[inline(always)]
pub(super) fn spread<S: Simd>(
    simd: S,
    values: &[LogColour; NODES],
    [first, last]: [NodeOffset; 2],
) -> Block<S> {
    let (first, last) = (between_nodes(values, first), between_nodes(values, last));
    let along = lane_indices(simd) * (1.0 / (LANES - 1) as f32);
    Block::splat(simd, first) + Block::splat(simd, last - first) * along
}

/// A place on the board, as the node below and to the left of it and the offset from there.
#[derive(Clone, Copy)]
pub(super) struct NodeOffset {
    node: usize,
    way: Vec2,
}

impl NodeOffset {
    pub fn new(place: Vec2) -> Self {
        let corner = place.floor().clamp(Vec2::ZERO, Vec2::splat(7.0));
        Self {
            node: corner.y as usize * NODES_PER_SIDE + corner.x as usize,
            way: place - corner,
        }
    }
}

#[inline(always)]
fn between_nodes(values: &[LogColour; NODES], NodeOffset { node, way }: NodeOffset) -> LogColour {
    let square = &values[node..][..NODES_PER_SIDE + 2];
    let near = square[0].lerp(square[1], way.x);
    near.lerp(
        square[NODES_PER_SIDE].lerp(square[NODES_PER_SIDE + 1], way.x),
        way.y,
    )
}
