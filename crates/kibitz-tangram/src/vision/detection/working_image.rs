//! The picture at working size, and the strength of its edges.

use glam::{UVec2, Vec2, Vec3, Vec3A};

use kibitz_capture::Picture;

/// Working values per grey level. The extra bits keep the precision that averaging gains in dim
/// light.
const STEPS_PER_LEVEL: u32 = 4;

/// The edge strength of a step of one grey level: three channels through Sobel's four weights.
pub(super) const STRENGTH_PER_LEVEL: f32 = (3 * 4 * STEPS_PER_LEVEL) as f32;

/// A part of a picture, shrunk by a whole factor. Pixel centres have whole coordinates.
pub(super) struct WorkingImage {
    pub width: usize,
    pub height: usize,
    pub factor: usize,
    /// The picture's pixel at which the part begins.
    pub origin: UVec2,
    /// Blue, green and red of each pixel in turn.
    values: Vec<i16>,
}

impl WorkingImage {
    /// `None` if the part is too small to have an edge.
    pub fn of(picture: &Picture, origin: UVec2, size: UVec2, factor: usize) -> Option<Self> {
        let (width, height) = (size.x as usize / factor, size.y as usize / factor);
        if width.min(height) < 3 {
            return None;
        }
        let mut values = Vec::with_capacity(width * height * 3);
        let mut sums = vec![0_u16; width * factor * 3];
        let share = (STEPS_PER_LEVEL << 20) / (factor * factor) as u32;
        let row = |y: usize| {
            let start = (origin.y as usize + y) * picture.width() + origin.x as usize;
            &picture.bgr()[start * 3..][..width * factor * 3]
        };
        for y in (0..height).map(|y| y * factor) {
            for (sum, &byte) in sums.iter_mut().zip(row(y)) {
                *sum = u16::from(byte);
            }
            for bytes in (y + 1..y + factor).map(row) {
                for (sum, &byte) in sums.iter_mut().zip(bytes) {
                    *sum += u16::from(byte);
                }
            }
            let scaled = |sum: u32| ((sum * share) >> 20) as i16;
            let total = |block: &[[u16; 3]], c: usize| block.iter().map(|p| u32::from(p[c])).sum();
            let pixel = |block: &[[u16; 3]]| [0, 1, 2].map(|c| scaled(total(block, c)));
            let columns = sums.as_chunks::<3>().0;
            // The usual factors have loops of their own, which the compiler unrolls.
            match factor {
                1 => values.extend(sums.iter().map(|&sum| sum as i16 * STEPS_PER_LEVEL as i16)),
                2 => values.extend(columns.as_chunks().0.iter().flat_map(|[one, two]| {
                    [one[0] + two[0], one[1] + two[1], one[2] + two[2]].map(|sum| sum as i16)
                })),
                3 => values.extend(columns.as_chunks::<3>().0.iter().flat_map(|b| pixel(b))),
                _ => values.extend(columns.chunks_exact(factor).flat_map(pixel)),
            }
        }
        Some(Self {
            width,
            height,
            factor,
            origin,
            values,
        })
    }

    /// Where a point lies in the picture, whose top left corner is zero.
    pub fn in_picture(&self, point: Vec2) -> Vec2 {
        (point + 0.5) * self.factor as f32 + self.origin.as_vec2()
    }

    /// The colour at a point, in grey levels.
    pub fn colour(&self, point: Vec2) -> Vec3 {
        let last = Vec2::new(self.width as i32 as f32, self.height as i32 as f32) - 1.001;
        let point = point.max(Vec2::ZERO).min(last);
        let corner = point.as_ivec2();
        let part = point - corner.as_vec2();
        let row = |y: i32| {
            let pair = &self.values[(y as usize * self.width + corner.x as usize) * 3..][..6];
            let pixel = |p: &[i16]| Vec3A::new(p[0].into(), p[1].into(), p[2].into());
            pixel(pair).lerp(pixel(&pair[3..]), part.x)
        };
        (row(corner.y).lerp(row(corner.y + 1), part.y) / STEPS_PER_LEVEL as f32).into()
    }

    /// Sobel's gradient, summed over the channels, so that a change of hue alone is an edge too.
    pub fn edges(&self) -> Vec<i16> {
        let (width, inner) = (self.width, (self.width - 2) * 3);
        let mut edges = Vec::with_capacity(width * self.height);
        let mut by_channel = vec![0; inner];
        edges.resize(width + 1, 0);
        for y in 0..self.height - 2 {
            let row = |dy: usize, dx: usize| &self.values[((y + dy) * width + dx) * 3..][..inner];
            let (a, b, c) = (row(0, 0), row(0, 1), row(0, 2));
            let (d, f) = (row(1, 0), row(1, 2));
            let (g, h, i) = (row(2, 0), row(2, 1), row(2, 2));
            let out = &mut by_channel[..inner];
            for x in 0..inner {
                let across = (c[x] + 2 * f[x] + i[x] - a[x] - 2 * d[x] - g[x]).abs();
                let down = (g[x] + 2 * h[x] + i[x] - a[x] - 2 * b[x] - c[x]).abs();
                out[x] = across.max(down) + (across.min(down) >> 1);
            }
            edges.extend(out.as_chunks().0.iter().map(|[b, g, r]| b + g + r));
            edges.extend([0; 2]);
        }
        edges.resize(width * self.height, 0);
        edges
    }
}

/// The mean difference of two colours' channels, in grey levels.
pub(super) fn contrast(one: Vec3, other: Vec3) -> f32 {
    (one - other).abs().element_sum() / 3.0
}

/// Whether two colours may be one surface, in light that differs by up to this ratio.
pub(super) fn is_same_paint(one: Vec3, other: Vec3, light: f32) -> bool {
    /// Grey levels that noise and flare add to any colour.
    const NOISE: f32 = 4.0;
    /// The share of its brightness by which a surface's hue varies.
    const TINT: f32 = 0.06;
    let ratio = (one.element_sum() + 1.0) / (other.element_sum() + 1.0);
    let lit = other * ratio.clamp(1.0 / light, light);
    contrast(one, lit) < NOISE + TINT * one.element_sum() / 3.0
}

/// The median of some values. There must be at least one.
pub(super) fn median(values: &mut [f32]) -> f32 {
    *values
        .select_nth_unstable_by(values.len() / 2, f32::total_cmp)
        .1
}

/// The median of each channel, unless there are no colours.
pub(super) fn median_colour(colours: impl IntoIterator<Item = Vec3>) -> Option<Vec3> {
    let colours: Vec<Vec3> = colours.into_iter().collect();
    let channel = |c: usize| median(&mut colours.iter().map(|v| v[c]).collect::<Vec<_>>());
    (!colours.is_empty()).then(|| [0, 1, 2].map(channel).into())
}
