//! Writes a GIF with one palette, in which each frame holds only what has changed.

use std::io::{self, Write};

use bevy::math::{URect, UVec2, Vec3, Vec4, Vec4Swizzles, uvec2};
use image::RgbaImage;

use kibitz_ecs::settings::{Colour, Theme};

/// The palette's last place lets the frame before show through.
const CLEAR: u8 = 255;
/// Colours that agree in this many bits of each channel share a place in the palette.
const BITS: u32 = 7;
/// A change in a pixel that is no larger, summed over its channels, is not worth storing.
const UNSEEN_CHANGE: u32 = 4;

pub(super) struct Gif<W: Write> {
    encoder: gif::Encoder<W>,
    palette: Vec<Vec3>,
    /// The palette's place for each colour that has been met.
    places: Vec<Option<u8>>,
    /// Each pixel as it was when it was last stored.
    stored: RgbaImage,
    /// The newest frame, which lasts until the picture next changes, and the second that it began.
    waiting: Option<(gif::Frame<'static>, f64)>,
}

impl<W: Write> Gif<W> {
    pub fn new(out: W, first: &RgbaImage, theme: &Theme) -> io::Result<Self> {
        let palette = palette(first, theme);
        let bytes = Vec::from_iter(
            palette
                .iter()
                .flat_map(|c| c.round().to_array().map(|c| c as u8)),
        );
        let (width, height) = (first.width() as u16, first.height() as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &bytes).map_err(unwrapped)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(unwrapped)?;
        Ok(Self {
            encoder,
            palette,
            places: vec![None; 1 << (3 * BITS)],
            stored: RgbaImage::new(first.width(), first.height()),
            waiting: None,
        })
    }

    pub fn add(&mut self, picture: &RgbaImage, second: f64) -> io::Result<()> {
        let mut indices = vec![CLEAR; picture.pixels().len()];
        let mut changed = URect::EMPTY;
        let pixels = picture.enumerate_pixels().zip(self.stored.pixels_mut());
        for (((x, y, new), old), index) in pixels.zip(&mut indices) {
            let change: u32 = (0..4).map(|c| u32::from(new[c].abs_diff(old[c]))).sum();
            if change > UNSEEN_CHANGE {
                let key = (0..3).fold(0, |key, c| key << BITS | usize::from(new[c] >> (8 - BITS)));
                *index = *self.places[key]
                    .get_or_insert_with(|| nearest(&self.palette, rgba(new.0).xyz()) as u8);
                (*old, changed) = (*new, changed.union_point(uvec2(x, y)));
            }
        }
        if changed == URect::EMPTY {
            return Ok(());
        }
        self.write_waiting(second)?;
        let (min, max) = (changed.min.as_usizevec2(), changed.max.as_usizevec2());
        let rows = Vec::from_iter(
            indices
                .chunks(picture.width() as usize)
                .map(|row| &row[min.x..=max.x]),
        );
        let size = changed.size() + UVec2::ONE;
        let frame = gif::Frame {
            left: min.x as u16,
            top: min.y as u16,
            width: size.x as u16,
            height: size.y as u16,
            transparent: Some(CLEAR),
            dispose: gif::DisposalMethod::Keep,
            buffer: rows[min.y..=max.y].concat().into(),
            ..Default::default()
        };
        self.waiting = Some((frame, second));
        Ok(())
    }

    pub fn finish(mut self, second: f64) -> io::Result<()> {
        self.write_waiting(second)?;
        self.encoder.into_inner().map_err(unwrapped)?.flush()
    }

    fn write_waiting(&mut self, until: f64) -> io::Result<()> {
        let Some((mut frame, began)) = self.waiting.take() else {
            return Ok(());
        };
        frame.delay = ((until * 100.0).round() - (began * 100.0).round()) as u16;
        self.encoder.write_frame(&frame).map_err(unwrapped)
    }
}

fn unwrapped(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

fn rgba(channels: [u8; 4]) -> Vec4 {
    Vec4::from_array(channels.map(f32::from))
}

fn nearest(palette: &[Vec3], colour: Vec3) -> usize {
    let distances = palette
        .iter()
        .map(|other| other.distance_squared(colour))
        .enumerate();
    distances
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |(place, _)| place)
}

/// The colours of the first picture, and those that marks will make on its squares, by k-means.
fn palette(first: &RgbaImage, theme: &Theme) -> Vec<Vec3> {
    const SAMPLES: usize = 10_000;
    const ROUNDS: usize = 6;
    let pixels = first.pixels().step_by((first.pixels().len() / SAMPLES) | 1);
    let mut samples = Vec::from_iter(pixels.map(|pixel| rgba(pixel.0).xyz()));
    let (marks, board) = (&theme.marks, &theme.board);
    let inks = [
        marks.last_move,
        marks.check,
        marks.green,
        marks.red,
        marks.blue,
        marks.yellow,
    ];
    let mix = |ground: Colour, ink: Colour, cover: f32| {
        let ink = rgba(ink.0);
        rgba(ground.0)
            .xyz()
            .lerp(ink.xyz(), (cover * ink.w / 255.0).min(1.0))
    };
    for (ground, ink) in [board.light, board.dark]
        .into_iter()
        .flat_map(|ground| inks.map(|ink| (ground, ink)))
    {
        // A mark on the 3D board may be thicker than on the flat one, and may lie in shadow.
        for (cover, light) in [
            (0.35, 1.0),
            (0.7, 1.0),
            (1.0, 1.0),
            (1.15, 0.97),
            (1.15, 0.8),
        ] {
            samples.extend([mix(ground, ink, cover) * light; 12]);
        }
    }

    // Half the first guesses are the samples farthest from those before them, so that rare colours
    // get a place. The rest follow the common ones.
    let mut palette = vec![Vec3::ZERO, Vec3::splat(255.0)];
    let mut gaps = Vec::from_iter(samples.iter().map(|sample| sample.length_squared()));
    let mut random = fastrand::Rng::with_seed(0);
    while palette.len() < usize::from(CLEAR) {
        let (newest, is_common) = (palette[palette.len() - 1], palette.len() % 2 == 0);
        let pairs = gaps.iter_mut().zip(&samples).map(|(gap, sample)| {
            *gap = gap.min(sample.distance_squared(newest));
            (
                if is_common {
                    gap.min(9.0) * random.f32()
                } else {
                    *gap
                },
                *sample,
            )
        });
        palette.extend(
            pairs
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, sample)| sample),
        );
    }
    for _ in 0..ROUNDS {
        let mut sums = vec![Vec4::ZERO; palette.len()];
        samples
            .iter()
            .for_each(|sample| sums[nearest(&palette, *sample)] += sample.extend(1.0));
        for (colour, sum) in palette.iter_mut().zip(sums).filter(|(_, sum)| sum.w > 0.0) {
            *colour = sum.xyz() / sum.w;
        }
    }
    palette
}
