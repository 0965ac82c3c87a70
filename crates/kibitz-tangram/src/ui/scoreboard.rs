//! Between the teams: the target in its clock, and a tower of seven steps for each.

use std::f32::consts::TAU;

use bevy::prelude::Vec2;
use bevy_egui::egui::{self, Color32, Pos2, Rect, Stroke, pos2, vec2};

use super::icons;
use super::layout::cut;
use super::painter::{ExhibitPainter, Projection, smoothstep};
use super::screen::Notices;
use super::team::Team;
use crate::plugin::{Phase, Race};
use crate::vision::{Figure, PIECES};
use kibitz_shell::font;

/// With less than this share of the round left, the clock's ring changes colour.
const WARNING_SHARE: f32 = 0.15;

#[derive(Default)]
pub(super) struct Scoreboard {
    /// How many steps of each tower are lit.
    heights: [f32; 2],
}

impl Scoreboard {
    pub fn draw(
        &mut self,
        canvas: &ExhibitPainter,
        rect: Rect,
        race: &Race,
        target: &Figure,
        teams: &[Team],
        notices: Notices,
    ) {
        let short = rect.size().min_elem();
        let is_upright = rect.height() > rect.width();
        let (dial, rest) = cut(
            rect,
            (short / rect.size().max_elem()).min(0.45),
            short * 0.04,
        );
        let (names, mut rest) = cut(rest, if is_upright { 0.19 } else { 0.42 }, short * 0.06);
        draw_dial(
            canvas,
            dial.center(),
            dial.size().min_elem() / 2.0,
            race,
            target,
        );
        canvas.names(
            target,
            Rect::from_center_size(names.center(), vec2(names.width(), short * 0.33)),
        );
        if notices.has_no_camera || notices.is_stand_in {
            let foot;
            (rest, foot) = rest.split_top_bottom_at_y(rest.bottom() - short * 0.27);
            draw_notice(canvas, foot.with_min_y(foot.top() + short * 0.04), notices);
        }
        if let (Phase::Countdown, Some((left, _))) = (race.phase(), race.time_left()) {
            return draw_count(canvas, rest, left);
        }
        let width = rest.width() / 2.0;
        for (at, (team, height)) in teams.iter().zip(&mut self.heights).enumerate() {
            canvas.ease(height, team.standing.score as f32, 0.25);
            let x = rest.center().x + (at as f32 - (teams.len() - 1) as f32 / 2.0) * width * 0.9;
            let tower =
                Rect::from_center_size(pos2(x, rest.center().y), vec2(width * 0.7, rest.height()));
            draw_tower(canvas, tower, *height, team);
        }
    }
}

/// The target's outline. After the round it shows the solution, and then the pieces moving apart.
fn draw_dial(canvas: &ExhibitPainter, centre: Pos2, radius: f32, race: &Race, target: &Figure) {
    let (colours, width) = (canvas.colours, radius * 0.09);
    let ring = radius - width / 2.0;
    let is_over = !matches!(race.phase(), Phase::Countdown | Phase::Racing);
    let face = if is_over { colours.panel } else { colours.text };
    canvas
        .painter
        .circle_filled(centre, radius - 1.5 * width, face.egui());
    canvas.painter.circle_stroke(
        centre,
        radius - width,
        Stroke::new(width, colours.raised.egui()),
    );
    let (share, colour) = match (race.phase(), race.time_left()) {
        (Phase::Racing, Some((_, share))) if (share as f32) < WARNING_SHARE => {
            (share as f32, colours.bad.egui())
        }
        (Phase::Racing, Some((_, share))) => (share as f32, colours.good.egui()),
        (Phase::TimeUp, _) => (1.0, colours.bad.egui()),
        (Phase::Won | Phase::Clearing, _) => (1.0, canvas.gold()),
        _ => (1.0, colours.good.egui()),
    };
    let along =
        |at: u8| centre + egui::Vec2::angled((0.75 - share * f32::from(at) / 96.0) * TAU) * ring;
    canvas
        .painter
        .line((0..=96).map(along).collect(), Stroke::new(width, colour));
    for end in [0, 96] {
        canvas
            .painter
            .circle_filled(along(end), width / 2.0, colour);
    }
    let mut projection = Projection::round(target, centre, radius * 0.78);
    let mut pieces = *target.pieces();
    if race.phase() == Phase::Clearing {
        let apart = smoothstep(canvas.cycle(2.0), 0.2, 0.7);
        projection.scale /= 1.0 + 0.65 * apart;
        for (at, piece) in pieces.iter_mut().enumerate() {
            piece.centre += (piece.centre - projection.middle) * apart * 0.9;
            piece.turn = Vec2::from_angle(apart * (at as f32 - 3.3) * 0.3).rotate(piece.turn);
        }
    }
    if is_over {
        canvas.tiles(&pieces, projection)
    } else {
        canvas.silhouette(&pieces, projection, colours.background.egui())
    }
}

/// The number, over as many dots for those who cannot read it.
fn draw_count(canvas: &ExhibitPainter, rect: Rect, seconds_left: f64) {
    let (count, size) = (seconds_left.ceil().max(1.0), rect.size().min_elem());
    let font = font::title((size * 0.7).round());
    canvas.text(
        &count.to_string(),
        rect.center() - vec2(0.0, size * 0.12),
        font,
        size,
        canvas.gold(),
    );
    for dot in 0..3 {
        let colour = if f64::from(dot) < count {
            canvas.gold()
        } else {
            canvas.colours.raised.egui()
        };
        let centre = rect.center() + vec2((dot - 1) as f32 * 0.24, 0.36) * size;
        canvas.painter.circle_filled(centre, size * 0.08, colour);
    }
}

/// A step for each piece that is in place, up to a star.
fn draw_tower(canvas: &ExhibitPainter, rect: Rect, height: f32, team: &Team) {
    let unlit = canvas.colours.raised.egui();
    let row = rect.height() / (PIECES as f32 + 2.0);
    for at in 0..PIECES {
        let centre = rect.center_bottom() - vec2(0.0, (at as f32 + 0.5) * row);
        let size = vec2(rect.width() * (1.0 - 0.06 * at as f32), row * 0.8);
        let colour = unlit.lerp_to_gamma(team.colour, (height - at as f32).clamp(0.0, 1.0));
        canvas
            .painter
            .rect_filled(Rect::from_center_size(centre, size), row * 0.25, colour);
    }
    let colour: Color32 = if team.standing.has_won {
        canvas.gold()
    } else {
        unlit
    };
    icons::star(
        canvas,
        rect.center_top() + vec2(0.0, row * 1.05),
        row * 0.95,
        colour,
    );
}

fn draw_notice(canvas: &ExhibitPainter, rect: Rect, notices: Notices) {
    let (height, ink) = (
        rect.height(),
        canvas.colours.on(canvas.colours.accent).egui(),
    );
    canvas
        .painter
        .rect_filled(rect, height / 2.0, canvas.colours.accent.egui());
    let icon = rect.left_center() + vec2(height * 0.62, 0.0);
    let lines = if notices.has_no_camera {
        icons::no_camera(canvas, icon, height * 0.3, ink);
        canvas.languages.text("tangram-no-camera")
    } else {
        let wave = (canvas.cycle(1.4) * TAU).sin() * height * 0.06;
        icons::hand(canvas, icon + vec2(wave, 0.0), height * 0.34, ink);
        canvas.languages.text("tangram-invitation")
    };
    let room = rect
        .with_min_x(rect.left() + height)
        .shrink2(vec2(height * 0.2, 0.0));
    let heights = [if lines.second.is_some() { 0.31 } else { 0.5 }, 0.69];
    for (line, y) in [&lines.first].into_iter().chain(&lines.second).zip(heights) {
        let font = font::strong((height * 0.32).round());
        canvas.text(
            line,
            room.lerp_inside(vec2(0.5, y)),
            font,
            room.width(),
            ink,
        );
    }
}
