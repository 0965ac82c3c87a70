//! The 2D board in a picture, with no renderer.

use std::collections::HashMap;

use bevy::prelude::*;
use resvg::tiny_skia::{self as skia, FillRule, PathBuilder, Pixmap};
use shakmaty::Piece;

use super::{Diagram, DiagramTarget, Sprite, artwork};
use crate::aim::CameraAim;
use crate::lettering::{Lettering, ink, paint, sheet};
use crate::patches::Outline;
use kibitz_ecs::settings::{Colour, Theme};
use kibitz_game::typeset::Typeface;

/// Draws boards of one size, and keeps the pieces that it has drawn.
pub(crate) struct Raster {
    pub sheet: Pixmap,
    pieces: HashMap<Piece, (u32, Pixmap)>,
}

impl Raster {
    pub fn new(size: UVec2) -> Self {
        Self {
            sheet: sheet(size.x, size.y),
            pieces: HashMap::new(),
        }
    }

    /// The 2D board uses only the zoom and the focus of `aim`.
    pub fn draw(
        &mut self,
        diagram: &Diagram,
        sprites: Vec<Sprite>,
        aim: &CameraAim,
        theme: &Theme,
    ) {
        self.sheet.fill(ink(theme.panels.background));
        let size = uvec2(self.sheet.width(), self.sheet.height()).as_vec2();
        let side = size.min_element() * aim.zoom;
        let overhang = ((side - size) / 2.0).max(Vec2::ZERO);
        let shift = (aim.focus * diagram.facing() * side / 8.0).clamp(-overhang, overhang);
        diagram.draw(
            sprites,
            self,
            diagram.layout(size / 2.0 - shift, side),
            theme,
        );
    }
}

impl DiagramTarget for Raster {
    fn fill(&mut self, outline: Outline, colour: Colour) {
        let (mut path, mut paint) = (PathBuilder::new(), paint(colour));
        match outline {
            Outline::Tile(tile) => {
                let (min, max) = (tile.min.round(), tile.max.round());
                if let Some(tile) = skia::Rect::from_ltrb(min.x, min.y, max.x, max.y) {
                    path.push_rect(tile);
                }
                paint.anti_alias = false;
            }
            Outline::Fan(corners) => {
                path.move_to(corners[0].x, corners[0].y);
                corners[1..].iter().for_each(|at| path.line_to(at.x, at.y));
                path.close();
            }
            Outline::Ring(at, inner, outer) => {
                path.push_circle(at.x, at.y, outer);
                path.push_circle(at.x, at.y, inner);
            }
            Outline::Glow(at, inner, outer) => {
                path.push_circle(at.x, at.y, outer);
                let stops = [(inner / outer, colour), (1.0, colour.faded(0.0))];
                let stops =
                    stops.map(|(share, colour)| skia::GradientStop::new(share, ink(colour)));
                let (at, spread) = (skia::Point::from_xy(at.x, at.y), skia::SpreadMode::Pad);
                let glow =
                    skia::RadialGradient::new(at, 0.0, at, outer, stops.into(), spread, default());
                paint.shader = glow.unwrap_or(paint.shader);
            }
        }
        if let Some(path) = path.finish() {
            self.sheet
                .fill_path(&path, &paint, FillRule::EvenOdd, default(), None);
        }
    }

    fn piece(&mut self, sprite: Sprite, side: f32) {
        let pixels = side.round().max(1.0) as u32;
        let draw = || (pixels, artwork::picture(sprite.piece, pixels));
        let kept = self.pieces.entry(sprite.piece).or_insert_with(draw);
        if kept.0 != pixels {
            *kept = draw();
        }
        let (picture, shown) = (&kept.1, pixels as f32 * sprite.size);
        let (corner, scale) = (
            (sprite.at - shown / 2.0).round(),
            shown / picture.width() as f32,
        );
        let place = skia::Transform::from_scale(scale, scale)
            .post_translate(corner.x, corner.y)
            .post_rotate_at(sprite.turn.to_degrees(), sprite.at.x, sprite.at.y);
        let manner = skia::PixmapPaint {
            opacity: sprite.opacity,
            quality: skia::FilterQuality::Bilinear,
            ..default()
        };
        self.sheet
            .draw_pixmap(0, 0, picture.as_ref(), &manner, place, None);
    }

    fn letter(&mut self, letter: char, middle: Vec2, size: f32, colour: Colour) {
        let lettering = Lettering::new(Typeface::SansBold, size * 0.92);
        lettering.centre(&mut self.sheet, &letter.to_string(), middle.into(), colour);
    }
}
