//! Acts that a developer adds to the exhibition.

use bevy::prelude::*;
use bevy_egui::egui;

use crate::ui::theme;

/// A day, which is as good as for ever.
const MAX_SECONDS: f32 = 86_400.0;

type Draw = Box<dyn FnMut(&mut egui::Ui, &mut World, f32) + Send + Sync>;

/// Lets an `App` take acts for the exhibition.
pub trait AddAct {
    /// Adds an act, which takes turns with the replays while nobody plays. A move ends it at once.
    ///
    /// `draw` fills the public screen below its header, where the shorter side is 720 points. It gets
    /// the seconds that the act has run. To animate, call `request_repaint` on the `Ui`'s context.
    fn add_act(
        &mut self,
        title: &str,
        seconds: f32,
        draw: impl FnMut(&mut egui::Ui, &mut World, f32) + Send + Sync + 'static,
    ) -> &mut Self;
}

pub(super) struct AddedAct {
    pub title: String,
    pub seconds: f32,
    draw: Draw,
}

#[derive(Resource, Default)]
pub(super) struct AddedActs(pub Vec<AddedAct>);

/// An act that the screen has left room for in this frame.
pub(super) struct DueAct {
    pub index: usize,
    pub context: egui::Context,
    pub room: egui::Rect,
    pub seconds_left: f32,
}

impl AddAct for App {
    fn add_act(
        &mut self,
        title: &str,
        seconds: f32,
        draw: impl FnMut(&mut egui::Ui, &mut World, f32) + Send + Sync + 'static,
    ) -> &mut Self {
        let (title, seconds, draw) = (
            title.to_owned(),
            seconds.clamp(0.0, MAX_SECONDS),
            Box::new(draw),
        );
        let mut acts = self.world_mut().get_resource_or_init::<AddedActs>();
        acts.0.push(AddedAct {
            title,
            seconds,
            draw,
        });
        self
    }
}

pub(super) fn draw_added_act(In(due): In<Option<DueAct>>, world: &mut World) {
    let Some(due) = due else { return };
    world.resource_scope(|world, mut acts: Mut<AddedActs>| {
        let act = &mut acts.0[due.index];
        let mut ui = theme::root_ui(&due.context, "added act");
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(due.room));
        ui.set_clip_rect(due.room);
        ui.style_mut().override_font_id = Some(kibitz_shell::font::text(28.0));
        (act.draw)(&mut ui, world, act.seconds - due.seconds_left);
    });
}
