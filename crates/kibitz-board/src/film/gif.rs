//! Writes a GIF with one palette, in which each frame holds only what has changed.

use std::io::{self, Write};

use bevy::math::{URect, UVec2, Vec4, uvec2};
use color_quant::NeuQuant;
use image::RgbaImage;

use kibitz_ecs::settings::{Colour, Theme};

/// The palette's last index is transparent, so that the previous frame shows through.
const TRANSPARENT: u8 = 255;
/// Colours that agree in this many bits of each channel share a palette index.
const BITS: u32 = 7;
/// A change in a pixel that is no larger, summed over its channels, is not worth storing.
const MAX_IGNORED_CHANGE: u32 = 4;

pub(super) struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    palette: NeuQuant,
    /// A cache of the palette index of each colour.
    index_cache: Vec<Option<u8>>,
    /// Each pixel as it was when it was last stored.
    stored: RgbaImage,
    /// The newest frame, which lasts until the picture next changes, and the second that it began.
    waiting: Option<(gif::Frame<'static>, f64)>,
}

impl<W: Write> GifWriter<W> {
    pub fn new(out: W, first: &RgbaImage, theme: &Theme) -> io::Result<Self> {
        let palette = palette(first, theme);
        let bytes = palette.color_map_rgb();
        let (width, height) = (first.width() as u16, first.height() as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &bytes).map_err(to_io_error)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(to_io_error)?;
        Ok(Self {
            encoder,
            palette,
            index_cache: vec![None; 1 << (3 * BITS)],
            stored: RgbaImage::new(first.width(), first.height()),
            waiting: None,
        })
    }

    pub fn add(&mut self, picture: &RgbaImage, second: f64) -> io::Result<()> {
        let mut indices = vec![TRANSPARENT; picture.pixels().len()];
        let mut changed = URect::EMPTY;
        let pixels = picture.enumerate_pixels().zip(self.stored.pixels_mut());
        for (((x, y, new), old), index) in pixels.zip(&mut indices) {
            let change: u32 = (0..4).map(|c| u32::from(new[c].abs_diff(old[c]))).sum();
            if change > MAX_IGNORED_CHANGE {
                let key = (0..3).fold(0, |key, c| key << BITS | usize::from(new[c] >> (8 - BITS)));
                *index = *self.index_cache[key]
                    .get_or_insert_with(|| self.palette.index_of(&new.0) as u8);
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
            transparent: Some(TRANSPARENT),
            dispose: gif::DisposalMethod::Keep,
            buffer: rows[min.y..=max.y].concat().into(),
            ..Default::default()
        };
        self.waiting = Some((frame, second));
        Ok(())
    }

    pub fn finish(mut self, second: f64) -> io::Result<()> {
        self.write_waiting(second)?;
        self.encoder.into_inner().map_err(to_io_error)?.flush()
    }

    fn write_waiting(&mut self, until: f64) -> io::Result<()> {
        let Some((mut frame, began)) = self.waiting.take() else {
            return Ok(());
        };
        frame.delay = ((until * 100.0).round() - (began * 100.0).round()) as u16;
        self.encoder.write_frame(&frame).map_err(to_io_error)
    }
}

fn to_io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// A palette for the first picture, and for the marks that may later be drawn on its squares.
fn palette(first: &RgbaImage, theme: &Theme) -> NeuQuant {
    const PIXEL_SAMPLES: usize = 50_000;
    const SAMPLES_PER_SHADE: usize = 150;
    /// Opacity and brightness. On the 3D board a mark may be more opaque, and may lie in shadow.
    const SHADES: [(f32, f32); 5] = [
        (0.35, 1.0),
        (0.7, 1.0),
        (1.0, 1.0),
        (1.15, 0.97),
        (1.15, 0.8),
    ];
    let pixels = first
        .pixels()
        .step_by((first.pixels().len() / PIXEL_SAMPLES) | 1);
    let mut samples = Vec::from_iter(pixels.map(|pixel| pixel.0));
    let channels = |colour: Colour| Vec4::from_array(colour.0.map(f32::from));
    let marks = &theme.marks;
    let marks = [
        marks.last_move,
        marks.check,
        marks.green,
        marks.red,
        marks.blue,
        marks.yellow,
    ];
    for square in [theme.board.light, theme.board.dark].map(channels) {
        for mark in marks.map(channels) {
            for (opacity, brightness) in SHADES {
                let mixed = square.lerp(mark, (opacity * mark.w / 255.0).min(1.0)) * brightness;
                samples
                    .extend([mixed.with_w(255.0).to_array().map(|c| c as u8); SAMPLES_PER_SHADE]);
            }
        }
    }
    NeuQuant::new(1, TRANSPARENT.into(), samples.as_flattened())
}
