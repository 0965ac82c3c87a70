//! The whole `kibitz` program with a step for scripts, a script for each check, an act and a panel.
//!
//! `cargo run --example exhibit -- replay examples/opera.pgn`
//! `cargo run --example exhibit -- --exhibition`

use std::f32::consts::PI;
use std::process::ExitCode;

use bevy::prelude::*;
use kibitz::prelude::*;

/// Both kings jump so many squares high. In a file: `Custom(name: "hop", with: 0.8, seconds: 0.5)`.
fn hop(world: &mut World, height: &f32, progress: f32) {
    for mut figure in world.query::<&mut Figure>().iter_mut(world) {
        if let (Role::King, Some(square)) = (figure.piece().role, figure.square()) {
            let place = centre(square) + Vec3::Y * *height * (progress * PI).sin();
            figure.hold((progress < 1.0).then_some(Transform::from_translation(place)));
        }
    }
}

/// A script that is playing already, such as a film's, goes on.
fn stage_checks(mut checks: MessageReader<KingChecked>, mut player: ResMut<ScriptPlayer>) {
    if let Some(check) = checks.read().last().filter(|_| !player.is_playing()) {
        player.play(Script::new([
            Step::Caption("Check!".to_owned()),
            Step::camera(Shot::close_on(check.square)),
            Step::custom("hop", "0.8", 0.5),
            Step::Pause(2.0),
        ]));
    }
}

fn opening_hours(ui: &mut egui::Ui, _: &mut World, _seconds: f32) {
    let words = egui::RichText::new("The chess club meets on Fridays at six").size(48.0);
    ui.centered_and_justified(|ui| ui.label(words));
}

fn script_panel(ui: &mut egui::Ui, world: &mut World) {
    if ui.button("Hop").clicked() {
        let script = Script::new([Step::custom("hop", "1.5", 1.0)]);
        world.resource_mut::<ScriptPlayer>().play(script);
    }
}

fn main() -> ExitCode {
    kibitz::run_with(|app| {
        app.add_script_step("hop", hop)
            .add_systems(Update, stage_checks.in_set(BoardSet::Dress))
            .add_act("The club", 15.0, opening_hours)
            .add_panel("Kings", script_panel);
    })
}
