//! Follows a script's cues, a frame at a time.

use std::time::Duration;

use bevy::prelude::*;
use image::RgbaImage;

use super::band::band;
use super::renderer::FilmRenderer;
use super::script::Cue;
use super::{Film, FilmError, Kind};
use crate::{ChangeView, DrawOnBoard};
use kibitz_ecs::settings::Theme;

/// The band under the board is this part of a frame's height.
const BAND_PARTS: u32 = 10;
/// A cue this near to a frame's time, in seconds, is not left for the next by a rounding error.
const CUE_TOLERANCE: f32 = 0.001;

/// What the cues so far have asked for.
#[derive(Default)]
struct ScriptState {
    ply: usize,
    caption: String,
    drawing: DrawOnBoard,
}

impl ScriptState {
    fn follow(&mut self, cue: Cue, renderer: &mut FilmRenderer) {
        let world = renderer.app.world_mut();
        match cue {
            Cue::Show(ply) => (self.ply, self.drawing.arrows) = (ply, Vec::new()),
            Cue::Caption(text) => self.caption = text,
            Cue::Camera(shot) => _ = world.write_message(ChangeView::Direct(shot)),
            Cue::Arrow(arrow) => self.drawing.arrows.push(arrow),
            Cue::Clear => self.drawing.arrows.clear(),
            Cue::Flip => _ = world.write_message(ChangeView::Flip),
        }
        world.write_message(DrawOnBoard {
            layer: "script",
            ..self.drawing.clone()
        });
        renderer.show(self.ply);
    }
}

impl Film {
    pub(super) fn draw_replay(
        mut self,
        kind: Kind,
        take: &mut dyn FnMut(&RgbaImage) -> Result<(), FilmError>,
    ) -> Result<(), FilmError> {
        let timeline = self.script.timeline(self.game.sans().len())?;
        let (size, rate) = (self.size_for(kind)?, self.rate_for(kind));
        let band_size = size.with_y(size.y / BAND_PARTS);
        let mut renderer = FilmRenderer::open(&mut self, size.with_y(size.y - band_size.y), false)?;
        let (mut state, mut cues) = (ScriptState::default(), timeline.cues.into_iter().peekable());
        state.follow(Cue::Show(timeline.first_ply), &mut renderer);
        // Cues that take no time at the very start are applied before the first frame.
        let is_initial = |(at, cue): &(f32, Cue)| match cue {
            Cue::Show(_) => false,
            Cue::Camera(shot) => at + shot.seconds == 0.0,
            _ => *at == 0.0,
        };
        while let Some((_, cue)) = cues.next_if(is_initial) {
            state.follow(cue, &mut renderer);
        }
        renderer.begin()?;

        // The script waits for a move in slow motion, and so falls behind by so many frames.
        let (mut frame, mut waited) = (RgbaImage::default(), 0);
        for number in 0_u32.. {
            waited += u32::from(renderer.is_in_slow_motion());
            let (now, mut is_cued) = (
                number.saturating_sub(waited) as f32 / rate as f32 + CUE_TOLERANCE,
                number == 0,
            );
            while let Some((_, cue)) = cues.next_if(|(at, _)| *at <= now) {
                state.follow(cue, &mut renderer);
                is_cued = true;
            }
            let step = Duration::from_secs(u64::from(number > 0)) / rate;
            if renderer.advance(step)? || is_cued {
                let colours = &renderer.app.world().resource::<Theme>().panels;
                let band = band(band_size, &self.game, state.ply, &state.caption, colours);
                frame = picture(size, &[&renderer.pixels, band.data()]);
            }
            take(&frame)?;
            if !(self.progress)((now / timeline.seconds).min(1.0)) {
                return Err(FilmError::new(
                    "the replay was given up; nothing has been written",
                ));
            }
            let is_last = now + 1.0 / rate as f32 >= timeline.seconds && cues.peek().is_none();
            if is_last && !renderer.is_anything_moving() {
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
