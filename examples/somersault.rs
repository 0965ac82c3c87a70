//! A new move animation, in which each piece turns a somersault. docs/extending.md walks through it.
//!
//! `cargo run --example somersault -- somersault.gif`

use std::error::Error;
use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use kibitz::game::Game;
use kibitz::scene::{AddMoveAnimation, Film, Journey, MoveAnimation};
use kibitz::settings::Theme;

/// How high a piece flies, in squares.
const HEIGHT: f32 = 1.6;
/// The point that it turns about, above its foot.
const WAIST: Vec3 = Vec3::new(0.0, 0.5, 0.0);

struct Somersault;

impl MoveAnimation for Somersault {
    fn pose(&self, journey: &Journey, progress: f32) -> Transform {
        let eased = SmoothStepCurve.sample_clamped(progress);
        let axis = Vec3::Y.cross(journey.to - journey.from);
        let turn = Quat::from_axis_angle(axis.normalize_or(Vec3::X), eased * TAU);
        let waist = journey.along(eased) + WAIST + Vec3::Y * HEIGHT * (progress * PI).sin();
        Transform::from_translation(waist - turn * WAIST).with_rotation(turn)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1);
    let mut game = Game::default();
    for uci in ["e2e4", "e7e5", "g1f3"] {
        game.play(uci.parse()?)?;
    }

    // A theme's file would say `animation: "somersault"`.
    let mut theme = Theme::default();
    theme.animation = "somersault".to_owned();

    Film::new(game)
        .with(|app| {
            app.add_move_animation("somersault", Somersault);
        })
        .theme(theme)
        .size(480, 360)
        .save(file.as_deref().unwrap_or("somersault.gif"))?;
    Ok(())
}
