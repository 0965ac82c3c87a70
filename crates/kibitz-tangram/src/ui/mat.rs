//! A team's pieces, mirrored live, over the outline that they are to fill.

use std::f32::consts::TAU;

use bevy_egui::egui::{self, Color32, Rect, Stroke};

use super::painter::{ExhibitPainter, Projection, piece_colour, smoothstep};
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
    projection: Option<Projection>,
    pieces: Vec<Piece>,
    /// How strongly the outline and the celebration show, from 0 to 1.
    outline: f32,
    celebration: f32,
}

impl Mat {
    pub fn draw(&mut self, canvas: &ExhibitPainter, rect: Rect, team: &Team) {
        let (seen, standing) = (&team.reading.sight.pieces, team.standing);
        let progress = &standing.progress;
        let shows_outline = !standing.has_won && (progress.placed() > 0 || standing.needs_hint);
        canvas.ease(&mut self.outline, f32::from(shows_outline), 0.3);
        canvas.ease(&mut self.celebration, f32::from(standing.has_won), 0.4);
        self.follow(canvas, seen);
        draw_pegboard(canvas, rect, team.colour);
        if seen.is_empty() {
            self.projection = None;
            let size = rect.size().min_elem() * 0.2;
            return icons::hand(canvas, rect.center(), size, canvas.colours.raised.egui());
        }
        let places = progress.places.iter().filter(|_| shows_outline);
        let projection = self.aim(canvas, rect, seen.iter().chain(places));
        celebration::behind(canvas, rect, team.colour, self.celebration);
        if self.outline > 0.02 {
            let ground = canvas.colours.background.egui();
            let shade = canvas
                .colours
                .raised
                .egui()
                .lerp_to_gamma(team.colour, 0.18);
            canvas.silhouette(
                &progress.places,
                projection,
                ground.lerp_to_gamma(shade, self.outline),
            );
        }
        canvas.tiles(&self.pieces, projection);
        if let Some((at, place)) = progress
            .hint
            .filter(|(at, _)| standing.needs_hint && *at < seen.len())
        {
            draw_hint(
                canvas,
                projection,
                &self.pieces[at],
                &place,
                piece_colour(seen, at, canvas.tangram),
            );
        }
        celebration::in_front(canvas, rect, self.celebration);
    }

    /// Moves each piece that is shown towards the nearest of its kind on the table.
    fn follow(&mut self, canvas: &ExhibitPainter, seen: &[Piece]) {
        let mut before = std::mem::take(&mut self.pieces);
        for goal in seen {
            let gap = |piece: &Piece| piece.centre.distance(goal.centre);
            let alike = (0..before.len()).filter(|&at| before[at].shape == goal.shape);
            let nearest = alike.min_by(|&a, &b| gap(&before[a]).total_cmp(&gap(&before[b])));
            let shown = nearest.map_or(*goal, |at| before.swap_remove(at));
            self.pieces
                .push(shown.towards(goal, canvas.easing_share(gap(&shown), PIECE_SECONDS)));
        }
    }

    /// Glides towards the view that holds these pieces.
    fn aim<'a>(
        &mut self,
        canvas: &ExhibitPainter,
        rect: Rect,
        pieces: impl Iterator<Item = &'a Piece>,
    ) -> Projection {
        let short = rect.size().min_elem();
        let mut goal = Projection::fitting(pieces, rect.shrink(short * 0.08));
        goal.scale = goal.scale.min(short / MIN_UNITS);
        let projection = self.projection.get_or_insert(goal);
        projection.centre = goal.centre;
        canvas.ease(&mut projection.middle.x, goal.middle.x, VIEW_SECONDS);
        canvas.ease(&mut projection.middle.y, goal.middle.y, VIEW_SECONDS);
        canvas.ease(&mut projection.scale, goal.scale, VIEW_SECONDS);
        *projection
    }
}

/// Faint dots in the team's colour.
fn draw_pegboard(canvas: &ExhibitPainter, rect: Rect, colour: Color32) {
    let pitch = rect.size().min_elem() / 11.0;
    let count = (rect.size() / pitch).round();
    let ink = canvas.colours.background.egui().lerp_to_gamma(colour, 0.16);
    for (x, y) in (1..count.x as u16).flat_map(|x| (1..count.y as u16).map(move |y| (x, y))) {
        let place = rect.lerp_inside(egui::vec2(x.into(), y.into()) / count);
        canvas.painter.circle_filled(place, pitch * 0.06, ink);
    }
}

/// Marks where a piece belongs, with a dotted line to it and a faint copy that moves along the
/// line.
fn draw_hint(
    canvas: &ExhibitPainter,
    projection: Projection,
    piece: &Piece,
    place: &Piece,
    colour: Color32,
) {
    let phase = canvas.cycle(HINT_SECONDS);
    let mut points = projection.points(&place.corners().grown(-0.03));
    canvas.fill(
        points.clone(),
        colour.gamma_multiply(0.3 + 0.1 * (phase * 2.0 * TAU).cos()),
    );
    points.push(points[0]);
    let (line, dash) = (
        Stroke::new(projection.scale * 0.07, colour),
        projection.scale * 0.2,
    );
    canvas
        .painter
        .extend(egui::Shape::dashed_line(&points, line, dash, dash * 0.6));
    let way = [piece, place].map(|end| projection.point(end.centre));
    let white = canvas.colours.text.egui();
    canvas.painter.extend(egui::Shape::dotted_line(
        &way,
        white,
        projection.scale * 0.3,
        projection.scale * 0.05,
    ));
    let ghost = piece.towards(place, smoothstep(phase, 0.1, 0.7));
    let strength = smoothstep(phase, 0.0, 0.15) * smoothstep(phase, 1.0, 0.85);
    let (fill, edge) = (
        colour.gamma_multiply(0.6 * strength),
        white.gamma_multiply(strength),
    );
    let points = projection.points(&ghost.corners().grown(-0.03));
    canvas.painter.add(egui::Shape::convex_polygon(
        points,
        fill,
        Stroke::new(projection.scale * 0.05, edge),
    ));
}
