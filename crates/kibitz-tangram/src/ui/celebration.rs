//! Rays, confetti and a crown for the team that has won.

use std::f32::consts::TAU;

use bevy_egui::egui::{self, Color32, Mesh, Rect, Vec2, vec2};

use super::icons;
use super::painter::ExhibitPainter;

const RAYS: u32 = 12;
const CONFETTI_PIECES: usize = 70;

/// Slowly turning rays. `strength` is from 0 to 1.
pub(super) fn behind(canvas: &ExhibitPainter, rect: Rect, colour: Color32, strength: f32) {
    if strength < 0.02 {
        return;
    }
    let (turn, reach) = (canvas.cycle(3.0), rect.size().max_elem() * 0.62);
    let mut rays = Mesh::default();
    for ray in 0..RAYS {
        rays.colored_vertex(
            rect.center(),
            colour
                .lerp_to_gamma(canvas.gold(), 0.3)
                .gamma_multiply(0.75 * strength),
        );
        for edge in [0.0, 0.55] {
            let way = Vec2::angled((ray as f32 + edge + turn) * TAU / RAYS as f32);
            rays.colored_vertex(rect.center() + way * reach, Color32::TRANSPARENT);
        }
        rays.add_triangle(3 * ray, 3 * ray + 1, 3 * ray + 2);
    }
    canvas.painter.add(egui::Shape::mesh(rays));
}

/// The crown, and falling confetti of small triangles and squares.
pub(super) fn in_front(canvas: &ExhibitPainter, rect: Rect, strength: f32) {
    if strength < 0.02 {
        return;
    }
    let size = rect.size().min_elem();
    // The same seed in every frame keeps each bit of confetti on its own path.
    let mut rng = fastrand::Rng::with_seed(7);
    for scrap in (0..CONFETTI_PIECES).filter(|_| !canvas.reduces_motion) {
        let fall = (canvas.cycle(3.0 + 3.0 * rng.f32()) + rng.f32()).fract();
        let sway = 0.03 * (TAU * (2.0 * fall + rng.f32())).sin();
        let centre = rect.lerp_inside(vec2(rng.f32() + sway, 1.1 * fall - 0.05));
        let (spin, radius) = (
            TAU * (fall * 2.0 + rng.f32()),
            size * (0.014 + 0.016 * rng.f32()),
        );
        let corner = |at: usize| centre + Vec2::angled(spin + at as f32 * TAU / 4.0) * radius;
        let colour = canvas.tangram.tiles[scrap % canvas.tangram.tiles.len()]
            .egui()
            .gamma_multiply(strength);
        canvas.fill((0..3 + scrap % 2).map(corner).collect(), colour);
    }
    let hop = (canvas.cycle(1.2) * TAU / 2.0).sin() * size * 0.02;
    let centre = rect.center_top() + vec2(0.0, size * 0.13 - hop);
    icons::crown(canvas, centre, size * 0.11 * strength);
}
