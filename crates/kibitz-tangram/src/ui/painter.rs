//! What all parts of the screen paint with: colours, pieces, figures, words and time.

use std::cell::Cell;

use bevy::prelude::{Curve, FloatExt, Real, SmoothStepCurve, Time, Vec2};
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, pos2, vec2};

use crate::vision::{Figure, Piece, Polygon};
use kibitz_ecs::settings::{Language, Languages, PanelColours, TangramColours, Theme};
use kibitz_shell::font;

/// The colour of one of a set's pieces: its own, made bright, unless the set is black or grey.
pub(super) fn piece_colour(pieces: &[Piece], at: usize, colours: &TangramColours) -> Color32 {
    /// A colour whose channels differ by more than this is not a tinted grey.
    const COLOURFUL: u8 = 36;
    let range = |[r, g, b]: [u8; 3]| (r.min(g).min(b), r.max(g).max(b));
    let ranges = pieces.iter().map(|piece| range(piece.colour));
    if ranges.filter(|(low, high)| high - low > COLOURFUL).count() * 2 <= pieces.len() {
        return colours.tiles[pieces[at].shape as usize].egui();
    }
    let gain = 240.0 / f32::from(range(pieces[at].colour).1.max(1));
    let [r, g, b] = pieces[at]
        .colour
        .map(|value| (f32::from(value) * gain) as u8);
    Color32::from_rgb(r, g, b)
}

/// Maps units on the table to points on the screen.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    /// The place on the table that is shown at `centre`.
    pub middle: Vec2,
    pub centre: Pos2,
    /// Points for each unit.
    pub scale: f32,
}

impl Projection {
    /// The view in which these pieces just fit a rectangle.
    pub fn fitting<'a>(pieces: impl IntoIterator<Item = &'a Piece>, rect: Rect) -> Self {
        let (min, max) = corners(pieces).fold((Vec2::MAX, Vec2::MIN), |(min, max), c| {
            (min.min(c), max.max(c))
        });
        let size = (max - min).max(Vec2::ONE);
        Self {
            middle: min.midpoint(max),
            centre: rect.center(),
            scale: (rect.width() / size.x).min(rect.height() / size.y),
        }
    }

    /// The view in which a figure just fits a circle.
    pub fn round(figure: &Figure, centre: Pos2, radius: f32) -> Self {
        let projection = Self::fitting(figure.pieces(), Rect::from_pos(centre));
        let reach = corners(figure.pieces()).map(|c| c.distance(projection.middle));
        Self {
            scale: radius / reach.fold(1.0, f32::max),
            ..projection
        }
    }

    pub fn point(&self, place: Vec2) -> Pos2 {
        let Vec2 { x, y } = (place - self.middle) * self.scale;
        self.centre + vec2(x, y)
    }

    pub fn points(&self, polygon: &Polygon) -> Vec<Pos2> {
        polygon.iter().map(|&corner| self.point(corner)).collect()
    }
}

fn corners<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> impl Iterator<Item = Vec2> {
    pieces
        .into_iter()
        .flat_map(|piece| piece.corners().to_vec())
}

/// A painter for one frame, which records whether anything that it drew is moving.
pub(super) struct ExhibitPainter<'a> {
    pub painter: Painter,
    pub colours: &'a PanelColours,
    pub tangram: &'a TangramColours,
    pub languages: &'a Languages,
    pub reduces_motion: bool,
    seconds: f64,
    delta_seconds: f32,
    is_moving: std::rc::Rc<Cell<bool>>,
}

impl<'a> ExhibitPainter<'a> {
    pub fn new(
        painter: Painter,
        (theme, languages): (&'a Theme, &'a Languages),
        time: &Time<Real>,
        reduces_motion: bool,
    ) -> Self {
        Self {
            painter,
            colours: &theme.panels,
            tangram: &theme.tangram,
            languages,
            reduces_motion,
            seconds: time.elapsed_secs_f64(),
            delta_seconds: time.delta_secs(),
            is_moving: Default::default(),
        }
    }

    /// The same, painting nothing outside a rectangle.
    pub fn within(&self, rect: Rect) -> Self {
        Self {
            painter: self.painter.with_clip_rect(rect),
            is_moving: self.is_moving.clone(),
            ..*self
        }
    }

    /// The colour of a win.
    pub fn gold(&self) -> Color32 {
        self.colours.warning.egui()
    }

    pub fn is_moving(&self) -> bool {
        self.is_moving.get()
    }

    /// The phase of a motion with this period, from 0 to 1. With reduced motion it is fixed near
    /// the end.
    pub fn cycle(&self, seconds: f32) -> f32 {
        if self.reduces_motion {
            return 0.8;
        }
        self.is_moving.set(true);
        (self.seconds / f64::from(seconds)).fract() as f32
    }

    /// The share of a gap to close in this frame, in an easing that takes about `seconds`.
    pub fn easing_share(&self, gap: f32, seconds: f32) -> f32 {
        if self.reduces_motion || gap.abs() < 0.004 {
            return 1.0;
        }
        self.is_moving.set(true);
        -(-self.delta_seconds / seconds).exp_m1()
    }

    pub fn ease(&self, value: &mut f32, goal: f32, seconds: f32) {
        *value += (goal - *value) * self.easing_share(goal - *value, seconds);
    }

    pub fn fill(&self, points: Vec<Pos2>, colour: Color32) {
        self.painter
            .add(egui::Shape::convex_polygon(points, colour, Stroke::NONE));
    }

    /// Convex parts as one shape, with no line between them. The colour must be opaque.
    pub fn union(&self, parts: &[Vec<Pos2>], colour: Color32) {
        // Soft edges leave seams, which a layer with hard edges then covers.
        let mut cover = egui::Mesh::default();
        for part in parts {
            self.fill(part.clone(), colour);
            let first = cover.vertices.len() as u32;
            part.iter().for_each(|&p| cover.colored_vertex(p, colour));
            (2..part.len() as u32)
                .for_each(|at| cover.add_triangle(first, first + at - 1, first + at));
        }
        self.painter.add(egui::Shape::mesh(cover));
    }

    /// The outline of some pieces, filled.
    pub fn silhouette(&self, pieces: &[Piece], projection: Projection, colour: Color32) {
        let part =
            |piece: &Piece| projection.points(&piece.corners().grown(0.1 / projection.scale));
        self.union(&pieces.iter().map(part).collect::<Vec<_>>(), colour);
    }

    /// A set's pieces as painted wooden tiles, lit from the top left.
    pub fn tiles(&self, pieces: &[Piece], projection: Projection) {
        for (drop, darkness) in [(0.13, 40), (0.09, 50)] {
            for piece in pieces {
                let shadow = piece.corners().map(|c| c + Vec2::new(0.4, 1.0) * drop);
                self.fill(
                    projection.points(&shadow),
                    Color32::from_black_alpha(darkness),
                );
            }
        }
        for (at, piece) in pieces.iter().enumerate() {
            self.tile(piece, projection, piece_colour(pieces, at, self.tangram));
        }
    }

    pub fn tile(&self, piece: &Piece, projection: Projection, colour: Color32) {
        let [outer, inner] =
            [-0.012, -0.075].map(|by| projection.points(&piece.corners().grown(by)));
        self.fill(outer.clone(), colour);
        for at in 0..outer.len() {
            let next = (at + 1) % outer.len();
            let light = (outer[next] - outer[at])
                .normalized()
                .rot90()
                .dot(vec2(-0.5, -0.86));
            let tint = if light > 0.0 {
                Color32::WHITE
            } else {
                Color32::BLACK
            };
            let bevel = vec![outer[at], outer[next], inner[next], inner[at]];
            self.fill(bevel, colour.lerp_to_gamma(tint, 0.34 * light.abs()));
        }
    }

    /// Text centred on a point, made smaller if it is wider than `room`.
    pub fn text(&self, text: &str, centre: Pos2, mut font: FontId, room: f32, colour: Color32) {
        let galley = self
            .painter
            .layout_no_wrap(text.to_owned(), font.clone(), colour);
        font.size = (font.size * (room / galley.size().x).min(1.0))
            .floor()
            .max(1.0);
        self.painter
            .text(centre, Align2::CENTER_CENTER, text, font, colour);
    }

    /// A figure's name, over that in the second language, filling a rectangle.
    pub fn names(&self, figure: &Figure, rect: Rect) {
        let size = (rect.height() * 0.42).round();
        let line = |share: f32| pos2(rect.center().x, rect.lerp_inside(vec2(0.0, share)).y);
        let (text, faint) = (self.colours.text.egui(), self.colours.faint.egui());
        let names = self.languages.each(|language| name_of(figure, language));
        let height = if names.second.is_some() { 0.26 } else { 0.5 };
        self.text(
            &names.first,
            line(height),
            font::title(size),
            rect.width(),
            text,
        );
        if let Some(second) = &names.second {
            let font = font::strong((size * 0.8).round());
            self.text(second, line(0.76), font, rect.width(), faint);
        }
    }
}

/// The language's message for it, or else a name from the figure's own file.
fn name_of(figure: &Figure, language: &Language) -> String {
    let is_french = language.code().split('-').next() == Some("fr");
    let own = if is_french {
        &figure.french
    } else {
        &figure.english
    };
    language
        .find(&format!("figure-{}", figure.name))
        .unwrap_or_else(|| own.clone())
}

/// A smooth step as a value goes from one bound to the other.
pub(super) fn smoothstep(value: f32, from: f32, to: f32) -> f32 {
    SmoothStepCurve.sample_clamped(f32::inverse_lerp(from, to, value))
}
