//! The whole `kibitz` program, with captures in slow motion and a king that topples when mated.
//!
//! `cargo run --example toppling -- render examples/opera.pgn --out opera.mp4`
//! `cargo run --example toppling -- --exhibition`

use std::f32::consts::PI;
use std::process::ExitCode;

use bevy::prelude::*;
use kibitz::prelude::*;

/// How many times longer a capture takes.
const SLOWNESS: f32 = 3.0;

struct SlowCapture;

impl MoveAnimation for SlowCapture {
    fn pose(&self, journey: &Journey, progress: f32) -> Transform {
        let height = Vec3::Y * (progress * PI).sin();
        Transform::from_translation(
            journey.along(SmoothStepCurve.sample_clamped(progress)) + height,
        )
    }

    fn seconds(&self, _: &MoveFacts, usual: f32) -> f32 {
        SLOWNESS * usual
    }

    /// The captured piece glows red on its way off the board.
    fn tint(&self, journey: &Journey, progress: f32) -> Color {
        let is_taken = journey.facts.captured == Some(journey.piece);
        let glow = f32::from(is_taken) * (progress * PI).sin();
        Color::WHITE.mix(&Color::srgb(4.0, 0.1, 0.1), glow)
    }
}

struct Topple;

impl MoveAnimation for Topple {
    fn reaction(&self, journey: &Journey, progress: f32) -> Option<Transform> {
        let back = journey.piece.color.fold_wb(1.0, -1.0);
        let fall = Quat::from_rotation_x(back * 1.45 * BounceOutCurve.sample_clamped(progress));
        // It falls backwards, over the rim of its foot.
        let rim = Vec3::Z * back * 0.35;
        Some(Transform::from_translation(journey.to + rim - fall * rim).with_rotation(fall))
    }
}

fn is_mated_king(journey: &Journey) -> bool {
    let facts = journey.facts;
    let loser = facts.piece.map(|mover| !mover.color);
    facts.kind == MoveKind::Move && facts.is_mate && Some(journey.piece) == loser.map(Side::king)
}

fn main() -> ExitCode {
    kibitz::run_with(|app| {
        app.add_animation_rule(|journey| journey.facts.is_capture(), SlowCapture)
            .add_animation_rule(is_mated_king, Topple);
    })
}
