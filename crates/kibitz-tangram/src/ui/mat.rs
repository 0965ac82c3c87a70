//! A team's pieces, mirrored live, over the outline that they are to fill.

use std::f32::consts::TAU;

use bevy_egui::egui::{self, Color32, Rect, Stroke};

use super::paint::{Easel, View, paint_of, step};
use super::team::Team;
use super::{celebration, icons};
use crate::vision::Piece;

/// The mat shows at least so many units across, so that a lone piece does not fill it.
const MIN_UNITS: f32 = 5.5;

/// How long the view takes to follow the pieces, and a piece to follow the table, in seconds.
const VIEW_SECONDS: f32 = 0.7;
const PIECE_SECONDS: f32 = 0.12;

/// A hint's piece glides to its place once in so many seconds.
const HINT_SECONDS: f32 = 2.4;

#[derive(Default)]
pub(super) struct Mat {
    view: Option<View>,
    pieces: Vec<Piece>,
    /// How strongly the outline and the celebration show, from 0 to 1.
    outline: f32,
    joy: f32,
}

impl Mat {
    pub fn draw(&mut self, easel: &Easel, rect: Rect, team: &Team) {
        let (seen, standing) = (&team.reading.sight.pieces, team.standing);
        let progress = &standing.progress;
        let shows_outline = !standing.has_won && (progress.placed() > 0 || standing.needs_hint);
        easel.ease(&mut self.outline, f32::from(shows_outline), 0.3);
        easel.ease(&mut self.joy, f32::from(standing.has_won), 0.4);
        self.follow(easel, seen);
        draw_pegboard(easel, rect, team.colour);
        if seen.is_empty() {
            self.view = None;
            let size = rect.size().min_elem() * 0.2;
            return icons::hand(easel, rect.center(), size, easel.colours.raised.egui());
        }
        let places = progress.places.iter().filter(|_| shows_outline);
        let view = self.aim(easel, rect, seen.iter().chain(places));
        celebration::behind(easel, rect, team.colour, self.joy);
        if self.outline > 0.02 {
            let ground = easel.colours.background.egui();
            let shade = easel.colours.raised.egui().lerp_to_gamma(team.colour, 0.18);
            easel.silhouette(
                &progress.places,
                view,
                ground.lerp_to_gamma(shade, self.outline),
            );
        }
        easel.tiles(&self.pieces, view);
        if let Some((at, place)) = progress
            .hint
            .filter(|(at, _)| standing.needs_hint && *at < seen.len())
        {
            draw_hint(easel, view, &self.pieces[at], &place, paint_of(seen, at));
        }
        celebration::in_front(easel, rect, self.joy);
    }

    /// Moves each piece that is shown towards the nearest of its kind on the table.
    fn follow(&mut self, easel: &Easel, seen: &[Piece]) {
        let mut before = std::mem::take(&mut self.pieces);
        for goal in seen {
            let gap = |piece: &Piece| piece.centre.distance(goal.centre);
            let alike = (0..before.len()).filter(|&at| before[at].shape == goal.shape);
            let nearest = alike.min_by(|&a, &b| gap(&before[a]).total_cmp(&gap(&before[b])));
            let shown = nearest.map_or(*goal, |at| before.swap_remove(at));
            self.pieces
                .push(shown.towards(goal, easel.closing(gap(&shown), PIECE_SECONDS)));
        }
    }

    /// Glides towards the view that holds these pieces.
    fn aim<'a>(
        &mut self,
        easel: &Easel,
        rect: Rect,
        pieces: impl Iterator<Item = &'a Piece>,
    ) -> View {
        let short = rect.size().min_elem();
        let mut goal = View::fitting(pieces, rect.shrink(short * 0.08));
        goal.scale = goal.scale.min(short / MIN_UNITS);
        let view = self.view.get_or_insert(goal);
        view.centre = goal.centre;
        easel.ease(&mut view.middle.x, goal.middle.x, VIEW_SECONDS);
        easel.ease(&mut view.middle.y, goal.middle.y, VIEW_SECONDS);
        easel.ease(&mut view.scale, goal.scale, VIEW_SECONDS);
        *view
    }
}

/// Faint dots in the team's colour.
fn draw_pegboard(easel: &Easel, rect: Rect, colour: Color32) {
    let pitch = rect.size().min_elem() / 11.0;
    let count = (rect.size() / pitch).round();
    let ink = easel.colours.background.egui().lerp_to_gamma(colour, 0.16);
    for (x, y) in (1..count.x as u16).flat_map(|x| (1..count.y as u16).map(move |y| (x, y))) {
        let place = rect.lerp_inside(egui::vec2(x.into(), y.into()) / count);
        easel.painter.circle_filled(place, pitch * 0.06, ink);
    }
}

/// Marks a place in its piece's colour, with a dotted way there and a ghost that travels it.
fn draw_hint(easel: &Easel, view: View, piece: &Piece, place: &Piece, colour: Color32) {
    let phase = easel.cycle(HINT_SECONDS);
    let mut points = view.points(&place.corners().grown(-0.03));
    easel.fill(
        points.clone(),
        colour.gamma_multiply(0.3 + 0.1 * (phase * 2.0 * TAU).cos()),
    );
    points.push(points[0]);
    let (line, dash) = (Stroke::new(view.scale * 0.07, colour), view.scale * 0.2);
    easel
        .painter
        .extend(egui::Shape::dashed_line(&points, line, dash, dash * 0.6));
    let way = [piece, place].map(|end| view.point(end.centre));
    let white = easel.colours.text.egui();
    easel.painter.extend(egui::Shape::dotted_line(
        &way,
        white,
        view.scale * 0.3,
        view.scale * 0.05,
    ));
    let ghost = piece.towards(place, step(phase, 0.1, 0.7));
    let strength = step(phase, 0.0, 0.15) * step(phase, 1.0, 0.85);
    let (fill, edge) = (
        colour.gamma_multiply(0.6 * strength),
        white.gamma_multiply(strength),
    );
    let points = view.points(&ghost.corners().grown(-0.03));
    easel.painter.add(egui::Shape::convex_polygon(
        points,
        fill,
        Stroke::new(view.scale * 0.05, edge),
    ));
}
