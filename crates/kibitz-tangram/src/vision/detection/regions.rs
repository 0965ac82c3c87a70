//! Regions that edges enclose, at several strengths of edge.

use glam::{Vec2, vec2};

use super::working_image::STRENGTH_PER_LEVEL;

/// A region with fewer working pixels is too small to have a shape.
const MIN_PIXELS: u32 = 14;

/// No piece covers more than this share of the picture.
const MAX_SHARE: f32 = 0.25;

/// How many strengths are tried at most, each of which costs a pass over the picture.
const MAX_LEVELS: usize = 5;

/// Pixels side by side in a row, from `start` up to but without `end`.
#[derive(Clone, Copy)]
pub(super) struct PixelRun {
    pub y: u32,
    pub start: u32,
    pub end: u32,
}

/// Connected pixels with no edge between them, which do not touch the picture's border.
pub(super) struct Region {
    /// From the top, and from the left within a row.
    pub runs: Vec<PixelRun>,
    pub area: f32,
    pub centre: Vec2,
}

/// The edge thresholds, weakest first. They run from just above this picture's noise to a third of
/// its strongest edges, so no single one has to suit every piece.
pub(super) fn levels(edges: &[i16]) -> Vec<i16> {
    let mut sample: Vec<i16> = edges.iter().copied().step_by(101).collect();
    let mut quantile = |share: f32| {
        let at = (sample.len() as f32 * share) as usize;
        f32::from(*sample.select_nth_unstable(at).1)
    };
    // Even a picture without noise has eight-bit quantisation steps.
    let weakest = (2.0 * quantile(0.5)).max(2.5 * STRENGTH_PER_LEVEL);
    let span = (quantile(0.997) / 3.0 / weakest).max(1.5);
    let steps = ((span.ln() / 1.5_f32.ln()).round() as usize).clamp(1, MAX_LEVELS - 1);
    let level = |step| (weakest * span.powf(step as f32 / steps as f32)) as i16;
    (0..=steps).map(level).collect()
}

/// The regions whose pixels all have weaker edges than `level`.
pub(super) fn regions(edges: &[i16], width: usize, level: i16) -> Vec<Region> {
    let (runs, roots) = joined_runs(edges, width, level);
    let last_row = (edges.len() / width - 1) as u32;
    let mut areas = vec![0_u32; runs.len()];
    for (run, &root) in runs.iter().zip(&roots) {
        let is_at_border =
            run.y == 0 || run.y == last_row || run.start == 0 || run.end == width as u32;
        let pixels = if is_at_border {
            u32::MAX
        } else {
            run.end - run.start
        };
        areas[root as usize] = areas[root as usize].saturating_add(pixels);
    }
    let sizes = MIN_PIXELS..=(edges.len() as f32 * MAX_SHARE) as u32;
    let mut places = vec![0_u32; runs.len()];
    let mut regions: Vec<Region> = Vec::new();
    for (at, (run, &root)) in runs.iter().zip(&roots).enumerate() {
        let area = areas[root as usize];
        if !sizes.contains(&area) {
            continue;
        }
        if root as usize == at {
            places[at] = regions.len() as u32;
            regions.push(Region {
                runs: Vec::new(),
                area: area as f32,
                centre: Vec2::ZERO,
            });
        }
        let region = &mut regions[places[root as usize] as usize];
        let middle = vec2((run.start + run.end - 1) as f32 / 2.0, run.y as f32);
        region.centre += middle * (run.end - run.start) as f32 / region.area;
        region.runs.push(*run);
    }
    regions
}

/// The runs below a level, and for each the first run of its region.
fn joined_runs(edges: &[i16], width: usize, level: i16) -> (Vec<PixelRun>, Vec<u32>) {
    let (mut runs, mut parents) = (Vec::<PixelRun>::new(), Vec::<u32>::new());
    let mut above = 0..0;
    for (y, row) in edges.chunks_exact(width).enumerate() {
        let first = runs.len();
        add_runs(row, level, y as u32, &mut runs);
        for at in first..runs.len() {
            parents.push(at as u32);
            while !above.is_empty() && runs[above.start].end <= runs[at].start {
                above.start += 1;
            }
            for other in above.clone().take_while(|&o| runs[o].start < runs[at].end) {
                let (one, two) = (root(&mut parents, at), root(&mut parents, other));
                parents[one.max(two)] = one.min(two) as u32;
            }
        }
        above = first..runs.len();
    }
    for at in 0..parents.len() {
        parents[at] = parents[parents[at] as usize];
    }
    (runs, parents)
}

/// A bit for each of up to 64 pixels, set where the edge is weaker than `level`.
fn flat_bits(pixels: &[i16], level: i16) -> u64 {
    /// Gathers the lowest bits of eight bytes into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut is_flat = [0_u8; 64];
    match <&[i16; 64]>::try_from(pixels) {
        // Most of a table is flat, and this is the quickest way to find that out.
        Ok(block) if block.iter().copied().fold(0, i16::max) < level => return u64::MAX,
        Ok(block) => is_flat = block.map(|edge| u8::from(edge < level)),
        Err(_) => is_flat
            .iter_mut()
            .zip(pixels)
            .for_each(|(f, &edge)| *f = u8::from(edge < level)),
    }
    let eights = is_flat.as_chunks::<8>().0.iter().rev();
    eights.fold(0, |bits, &eight| {
        (bits << 8) | (u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56)
    })
}

fn add_runs(row: &[i16], level: i16, y: u32, runs: &mut Vec<PixelRun>) {
    let (mut start, mut before) = (0, 0);
    // An empty block follows, which closes the last run.
    for (block, pixels) in row.chunks(64).chain([&row[..0]]).enumerate() {
        let bits = flat_bits(pixels, level);
        let mut changes = bits ^ ((bits << 1) | before);
        while changes != 0 {
            let bit = changes.trailing_zeros();
            let x = block as u32 * 64 + bit;
            match (bits >> bit) & 1 {
                1 => start = x,
                _ => runs.push(PixelRun { y, start, end: x }),
            }
            changes &= changes - 1;
        }
        before = bits >> 63;
    }
}

fn root(parents: &mut [u32], mut at: usize) -> usize {
    while parents[at] as usize != at {
        parents[at] = parents[parents[at] as usize];
        at = parents[at] as usize;
    }
    at
}

impl Region {
    /// The region with each row's gaps filled, as a clockwise outline through the rows' ends.
    pub fn row_ends(&self) -> Vec<Vec2> {
        let rows = || self.runs.chunk_by(|a, b| a.y == b.y);
        let right = rows().map(|row| vec2(row[row.len() - 1].end as f32 - 0.5, row[0].y as f32));
        let left = rows().map(|row| vec2(row[0].start as f32 - 0.5, row[0].y as f32));
        right.chain(left.rev()).collect()
    }

    /// Points spread over the region.
    pub fn samples(&self) -> impl Iterator<Item = Vec2> {
        let runs = self.runs.iter().step_by(self.runs.len().div_ceil(7));
        runs.map(|run| vec2(((run.start + run.end) / 2) as f32, run.y as f32))
    }
}
