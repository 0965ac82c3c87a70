//! The 2D board in an egui panel.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::sync::{Arc, Mutex};

use bevy::math::{Vec2, Vec3Swizzles, vec2};
use bevy_egui::egui::emath::{GuiRounding, Rot2};
use bevy_egui::egui::{self, Color32, Painter, Pos2, Rect, Shape};
use shakmaty::{Piece, Square};

use super::{Diagram, DiagramLayout, DiagramTarget, Sprite, artwork};
use crate::centre;
use crate::geometry::square_at;
use crate::patches::Outline;
use kibitz_ecs::feed::lock;
use kibitz_ecs::settings::{Colour, Theme};

/// Enough for the whole set in four sizes. Beyond that, unused textures are dropped.
const TEXTURES_KEPT: usize = 48;
/// On a smaller board, in points, coordinates could not be read.
const MIN_LETTER: f32 = 5.0;

/// Each piece at each size in pixels, and the pass that last used it.
type Textures = Arc<Mutex<HashMap<(Piece, u32), (egui::TextureHandle, u64)>>>;

impl Diagram {
    /// Paints the board as large as it fits, in the middle of a rectangle. Returns the part that it
    /// fills.
    pub fn paint(&self, painter: &Painter, rect: Rect, theme: &Theme) -> Rect {
        let pieces = self.board.iter();
        let sprites = pieces.map(|(square, piece)| Sprite::new(piece, centre(square).xz()));
        self.paint_with(sprites.collect(), painter, rect, theme)
    }

    /// Where a square lies when the board is painted in this rectangle.
    pub fn square_rect(&self, rect: Rect, square: Square) -> Rect {
        let layout = self.layout_in(rect);
        square_round(layout.point(centre(square).xz()), layout.length(1.0))
    }

    /// The square at a point when the board is painted in this rectangle.
    pub fn square_at(&self, rect: Rect, point: Pos2) -> Option<Square> {
        let DiagramLayout { middle, step } = self.layout_in(rect);
        square_at((vec2(point.x, point.y) - middle) / step)
    }

    pub(crate) fn paint_with(
        &self,
        sprites: Vec<Sprite>,
        mut painter: &Painter,
        rect: Rect,
        theme: &Theme,
    ) -> Rect {
        let layout = self.layout_in(rect);
        if rect.is_positive() && rect.is_finite() {
            self.draw(sprites, &mut painter, layout, theme);
        }
        square_round(layout.middle, layout.length(8.0))
    }

    fn layout_in(&self, rect: Rect) -> DiagramLayout {
        self.layout(
            vec2(rect.center().x, rect.center().y),
            rect.size().min_elem(),
        )
    }
}

/// Paints one piece of the 2D set, in the middle of a rectangle.
pub fn paint_piece(mut painter: &Painter, rect: Rect, piece: Piece, opacity: f32) {
    let sprite = Sprite::new(piece, vec2(rect.center().x, rect.center().y));
    painter.piece(Sprite { opacity, ..sprite }, rect.size().min_elem());
}

fn point(at: Vec2) -> Pos2 {
    egui::pos2(at.x, at.y)
}

fn square_round(middle: Vec2, side: f32) -> Rect {
    Rect::from_center_size(point(middle), egui::Vec2::splat(side))
}

fn texture(context: &egui::Context, piece: Piece, side: u32) -> egui::TextureId {
    let textures: Textures = context
        .data_mut(|data| Arc::clone(data.get_temp_mut_or_default(egui::Id::new("piece textures"))));
    let (mut textures, pass) = (lock(&textures), context.cumulative_pass_nr());
    if textures.len() > TEXTURES_KEPT && !textures.contains_key(&(piece, side)) {
        textures.retain(|_, (_, used)| *used + 1 >= pass);
    }
    let (texture, used) = textures.entry((piece, side)).or_insert_with(|| {
        let picture = artwork::picture(piece, side);
        let image = egui::ColorImage::from_rgba_premultiplied(
            [picture.width() as usize; 2],
            picture.data(),
        );
        (
            context.load_texture("piece", image, Default::default()),
            pass,
        )
    });
    *used = pass;
    texture.id()
}

impl DiagramTarget for &Painter {
    fn fill(&mut self, outline: Outline, colour: Colour) {
        let (colour, mut mesh) = (colour.egui(), egui::Mesh::default());
        self.add(match outline {
            // As a bare mesh it has no soft edge, so no seam shows between squares.
            Outline::Tile(tile) => {
                let tile = Rect::from_min_max(point(tile.min), point(tile.max));
                mesh.add_colored_rect(tile.round_to_pixels(self.pixels_per_point()), colour);
                mesh.into()
            }
            Outline::Fan(corners) => {
                let corners = corners.into_iter().map(point).collect();
                Shape::convex_polygon(corners, colour, egui::Stroke::NONE)
            }
            Outline::Ring(at, 0.0, outer) => Shape::circle_filled(point(at), outer, colour),
            Outline::Ring(at, inner, outer) => {
                Shape::circle_stroke(point(at), inner, (outer - inner, colour))
            }
            Outline::Glow(at, inner, outer) => {
                const SIDES: u32 = 32;
                mesh.colored_vertex(point(at), colour);
                for side in 0..SIDES {
                    let way = Vec2::from_angle(side as f32 * TAU / SIDES as f32);
                    mesh.colored_vertex(point(at + way * inner), colour);
                    mesh.colored_vertex(point(at + way * outer), Color32::TRANSPARENT);
                    let (here, next) = (1 + 2 * side, 1 + 2 * ((side + 1) % SIDES));
                    mesh.indices.extend([
                        0,
                        here,
                        next,
                        here,
                        here + 1,
                        next + 1,
                        here,
                        next + 1,
                        next,
                    ]);
                }
                mesh.into()
            }
        });
    }

    fn piece(&mut self, sprite: Sprite, side: f32) {
        let scale = self.pixels_per_point();
        let pixels = (side * scale).round().max(1.0);
        // On whole pixels the texture is shown as it was drawn.
        let rect = square_round(sprite.at, pixels / scale * sprite.size);
        let rect = Rect::from_min_size(rect.min.round_to_pixels(scale), rect.size());
        let mut mesh = egui::Mesh::with_texture(texture(self.ctx(), sprite.piece, pixels as u32));
        let tint = Color32::WHITE.gamma_multiply(sprite.opacity.clamp(0.0, 1.0));
        mesh.add_rect_with_uv(rect, square_round(Vec2::splat(0.5), 1.0), tint);
        mesh.rotate(Rot2::from_angle(sprite.turn), rect.center());
        self.add(mesh);
    }

    fn letter(&mut self, letter: char, middle: Vec2, size: f32, colour: Colour) {
        if size >= MIN_LETTER {
            let font = egui::FontId::monospace((size * 1.1).round());
            self.text(
                point(middle),
                egui::Align2::CENTER_CENTER,
                letter,
                font,
                colour.egui(),
            );
        }
    }
}
