//! Small pictures that stand in for words. Each reaches about `size` from its centre.

use std::f32::consts::TAU;

use bevy_egui::egui::{Color32, Pos2, Rect, Stroke, Vec2, vec2};

use super::painter::ExhibitPainter;

pub(super) fn star(canvas: &ExhibitPainter, centre: Pos2, size: f32, colour: Color32) {
    let point = |at: usize| {
        let reach = if at.is_multiple_of(2) {
            size
        } else {
            size * 0.48
        };
        centre + Vec2::angled((at as f32 / 10.0 - 0.25) * TAU) * reach
    };
    let arm = |at: usize| vec![point(2 * at + 9), point(2 * at), point(2 * at + 1), centre];
    canvas.union(&[0, 1, 2, 3, 4].map(arm), colour);
}

pub(super) fn crown(canvas: &ExhibitPainter, centre: Pos2, size: f32) {
    let at = |x: f32, y: f32| centre + vec2(x, y) * size;
    let spikes = [(-1.0, -0.45, -0.3), (1.0, -0.45, 0.3), (0.0, -0.75, 0.0)];
    let spike =
        |(x, y, foot): (f32, f32, f32)| vec![at(x, y), at(foot + 0.5, 0.45), at(foot - 0.5, 0.45)];
    for (x, y, _) in spikes {
        canvas
            .painter
            .circle_filled(at(x, y), size * 0.15, canvas.gold());
    }
    canvas.union(&spikes.map(spike), canvas.gold());
    let band = Rect::from_min_max(at(-0.84, 0.36), at(0.84, 0.7));
    canvas.painter.rect_filled(
        band,
        size * 0.1,
        canvas
            .gold()
            .lerp_to_gamma(canvas.tangram.tiles[0].egui(), 0.35),
    );
    canvas
        .painter
        .circle_filled(at(0.0, 0.04), size * 0.14, canvas.tangram.tiles[0].egui());
}

/// An open hand, which asks for pieces. The colour must be opaque.
pub(super) fn hand(canvas: &ExhibitPainter, centre: Pos2, size: f32, colour: Color32) {
    let at = |x: f32, y: f32| centre + vec2(x, y) * size;
    let fingers = [
        (at(-0.85, 0.0), at(-0.3, 0.6)),
        (at(-0.4, -0.75), at(-0.3, 0.2)),
        (at(-0.03, -0.9), at(-0.02, 0.2)),
        (at(0.34, -0.78), at(0.24, 0.2)),
        (at(0.68, -0.48), at(0.44, 0.35)),
    ];
    for (tip, root) in fingers {
        canvas
            .painter
            .line_segment([tip, root], Stroke::new(size * 0.27, colour));
        canvas.painter.circle_filled(tip, size * 0.135, colour);
    }
    canvas
        .painter
        .circle_filled(at(0.05, 0.38), size * 0.53, colour);
}

/// A camera that is struck through.
pub(super) fn no_camera(canvas: &ExhibitPainter, centre: Pos2, size: f32, colour: Color32) {
    let at = |x: f32, y: f32| centre + vec2(x, y) * size;
    canvas.painter.rect_filled(
        Rect::from_min_max(at(-1.0, -0.55), at(0.4, 0.55)),
        size * 0.2,
        colour,
    );
    canvas.fill(vec![at(0.3, 0.0), at(1.0, -0.5), at(1.0, 0.5)], colour);
    let stroke = Stroke::new(size * 0.22, canvas.colours.bad.egui());
    canvas
        .painter
        .line_segment([at(-0.9, 0.9), at(0.7, -0.9)], stroke);
}
