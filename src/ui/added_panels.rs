//! Panels that a developer adds to the window.

use bevy::prelude::*;
use bevy_egui::{EguiContext, PrimaryEguiContext, egui};

type Draw = Box<dyn FnMut(&mut egui::Ui, &mut World) + Send + Sync>;

/// Lets an `App` take panels.
pub trait AddPanel {
    /// Adds a panel that floats over the operator's window, where it can be moved and folded up.
    /// `draw` runs with each frame of that window, and so never in a film or on a public screen.
    fn add_panel(
        &mut self,
        title: &str,
        draw: impl FnMut(&mut egui::Ui, &mut World) + Send + Sync + 'static,
    ) -> &mut Self;
}

#[derive(Resource, Default)]
pub(super) struct AddedPanels(Vec<(String, Draw)>);

impl AddPanel for App {
    fn add_panel(
        &mut self,
        title: &str,
        draw: impl FnMut(&mut egui::Ui, &mut World) + Send + Sync + 'static,
    ) -> &mut Self {
        let mut panels = self.world_mut().get_resource_or_init::<AddedPanels>();
        panels.0.push((title.to_owned(), Box::new(draw)));
        self
    }
}

pub(super) fn show_added_panels(world: &mut World) {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let Ok(context) = contexts
        .single_mut(world)
        .map(|mut it| it.get_mut().clone())
    else {
        return;
    };
    world.try_resource_scope(|world, mut panels: Mut<AddedPanels>| {
        for (title, draw) in &mut panels.0 {
            let panel = egui::Window::new(&*title)
                .default_pos(context.viewport_rect().left_center())
                .default_width(200.0);
            panel.show(&context, |ui| draw(ui, world));
        }
    });
}
