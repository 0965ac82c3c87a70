//! Plays a script, a frame at a time.

use std::time::Duration;

use bevy::prelude::*;
use image::RgbaImage;

use super::band::band;
use super::renderer::FilmRenderer;
use super::{Film, FilmError, Kind};
use kibitz_ecs::settings::{Languages, Theme};

/// The band under the board is this part of a frame's height.
const BAND_PARTS: u32 = 10;
/// How long a film waits after its script for effects to end, in seconds.
const MAX_EFFECT_SECONDS: f64 = 10.0;

impl Film {
    pub(super) fn draw_replay(
        mut self,
        kind: Kind,
        take: &mut dyn FnMut(&RgbaImage) -> Result<(), FilmError>,
    ) -> Result<(), FilmError> {
        let (size, rate) = (self.size_for(kind)?, self.rate_for(kind));
        let band_size = size.with_y(size.y / BAND_PARTS);
        let mut renderer = FilmRenderer::open(&mut self, size.with_y(size.y - band_size.y), false)?;
        let seconds = renderer
            .play(&self.script, &self.game)
            .map_err(FilmError::new)?;
        renderer.begin()?;

        let (mut frame, mut shown) = (RgbaImage::default(), None);
        for number in 0_u32.. {
            let time_of = |frame: u32| Duration::from_secs(frame.into()) / rate;
            let (now, next) = (time_of(number), time_of(number + 1).as_secs_f64());
            let has_changed = renderer.advance(now - time_of(number.saturating_sub(1)))?;
            let (ply, caption) = renderer.shown();
            if shown.replace((ply, caption.clone())) != shown || has_changed {
                let world = renderer.app.world();
                let look = (
                    &world.resource::<Theme>().panels,
                    &world.resource::<Languages>().first,
                );
                let band = band(band_size, &self.game, ply, &caption, look);
                frame = picture(size, &[&renderer.pixels, band.data()]);
            }
            take(&frame)?;
            if !(self.progress)((next / seconds).min(1.0) as f32) {
                return Err(FilmError::new(
                    "the replay was given up; nothing has been written",
                ));
            }
            let is_waiting = renderer.has_running_effect() && next < seconds + MAX_EFFECT_SECONDS;
            if renderer.has_played_by(next) && !is_waiting && !renderer.is_anything_moving() {
                break;
            }
        }
        Ok(())
    }
}

/// An opaque picture of these parts, one below the other.
pub(super) fn picture(size: UVec2, parts: &[&[u8]]) -> RgbaImage {
    let mut bytes = parts.concat();
    bytes.resize(4 * size.element_product() as usize, 0);
    bytes
        .iter_mut()
        .skip(3)
        .step_by(4)
        .for_each(|alpha| *alpha = u8::MAX);
    RgbaImage::from_raw(size.x, size.y, bytes).unwrap_or_default()
}
