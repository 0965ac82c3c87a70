//! The panels that can be resized, and the memory of their sizes.

use bevy::prelude::{ResMut, Resource};
use bevy_egui::egui::{self, CursorIcon, Rangef, Rect, Sense, Ui};

use super::job::Job;
use super::panel::PanelContext;
use super::theme;
use kibitz_ecs::feed::Waker;
use kibitz_ecs::settings::PanelSizes;

/// How far from a panel's edge it can be grabbed, in points.
pub(super) const GRIP: f32 = 4.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Edge {
    Left,
    Right,
    Bottom,
}

/// Each panel has an exact size, because with egui's resizing wide contents widen it permanently.
#[derive(Resource)]
pub(super) struct Splitters {
    sizes: PanelSizes,
    saved: PanelSizes,
    saving: Job<()>,
    /// The panels of this frame, and the sizes that each may have.
    shown: Vec<(Edge, Rect, Rangef)>,
}

impl Default for Splitters {
    fn default() -> Self {
        let loaded = PanelSizes::usual_file().map(|file| PanelSizes::load(&file));
        let warn = |error: &_| tracing::warn!("{error}");
        let sizes = loaded
            .and_then(|sizes| sizes.inspect_err(warn).ok())
            .unwrap_or_default();
        Self {
            sizes,
            saved: sizes,
            saving: Job::default(),
            shown: Vec::new(),
        }
    }
}

/// Runs after all panels, so that the grips lie on top.
pub(super) fn show_grips(mut context: PanelContext, mut splitters: ResMut<Splitters>) {
    if let Some(panel) = context.panel() {
        splitters.grips_ui(panel.ui, &panel.queries.waker);
    }
}

impl Splitters {
    fn size(&mut self, edge: Edge) -> &mut Option<f32> {
        match edge {
            Edge::Left => &mut self.sizes.left,
            Edge::Right => &mut self.sizes.right,
            Edge::Bottom => &mut self.sizes.bottom,
        }
    }

    pub fn panel_ui(&mut self, ui: &mut Ui, edge: Edge, contents: impl FnOnce(&mut Ui)) {
        let window = ui.ctx().viewport_rect().size();
        // The default, minimum and maximum size. The maximum leaves room for the board.
        let (panel, usual, least, most) = match edge {
            Edge::Left => (egui::Panel::left("left"), 0.235, 260.0, window.x * 0.34),
            Edge::Right => (egui::Panel::right("right"), 0.24, 272.0, window.x * 0.38),
            Edge::Bottom => (egui::Panel::bottom("bottom"), 0.15, 56.0, window.y * 0.4),
        };
        let usual = usual * window[usize::from(edge == Edge::Bottom)];
        let range = Rangef::new(least, most.max(least));
        let size = self.size(edge).filter(|size| size.is_finite());
        let size = range.clamp(size.unwrap_or(usual)).round();
        let panel = panel.frame(theme::panel(ui)).resizable(false);
        let place = panel.exact_size(size).show(ui, contents).response.rect;
        self.shown.push((edge, place, range));
    }

    /// A double click restores the default size.
    fn grips_ui(&mut self, ui: &mut Ui, waker: &Waker) {
        for (edge, panel, range) in std::mem::take(&mut self.shown) {
            let (line, icon) = match edge {
                Edge::Left => (panel.with_min_x(panel.max.x), CursorIcon::ResizeColumn),
                Edge::Right => (panel.with_max_x(panel.min.x), CursorIcon::ResizeColumn),
                Edge::Bottom => (panel.with_max_y(panel.min.y), CursorIcon::ResizeRow),
            };
            let sense = Sense::CLICK | Sense::DRAG;
            let grip = ui.interact(line.expand(GRIP), ui.id().with(edge), sense);
            if grip.hovered() || grip.dragged() {
                ui.ctx().set_cursor_icon(icon);
                ui.painter()
                    .rect_filled(line.expand(1.0), 0, theme::colours(ui).accent);
            }
            let is_dragged = grip.dragged() || grip.drag_stopped();
            if grip.double_clicked() {
                *self.size(edge) = None;
            } else if let Some(at) = grip.interact_pointer_pos().filter(|_| is_dragged) {
                let size = match edge {
                    Edge::Left => at.x - panel.left(),
                    Edge::Right => panel.right() - at.x,
                    Edge::Bottom => panel.bottom() - at.y,
                };
                *self.size(edge) = Some(range.clamp(size).round());
            }
        }
        self.saving.take();
        let is_settled = !self.saving.is_running() && !ui.input(|input| input.pointer.any_down());
        if self.sizes != self.saved && is_settled {
            let sizes = self.sizes;
            self.saved = sizes;
            self.saving = Job::start(waker, move || {
                if let Some(Err(error)) = PanelSizes::usual_file().map(|file| sizes.save(&file)) {
                    tracing::warn!("{error}");
                }
            });
        }
    }
}
