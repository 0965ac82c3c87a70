//! Paints the animated board into a panel, in whichever view is chosen.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::{EguiTextureHandle, EguiUserTextures, egui};

use super::motion::GhostPose;
use super::shown::{MainBoard, MarkedDiagram};
use super::{BoardPicture, Figure, Viewing};
use kibitz_ecs::settings::{Theme, View};

/// The share of its panel's shorter side that the 2D board fills.
pub(super) const FLAT_FILL: f32 = 0.96;

/// The [`BoardPicture`], as every egui context knows it.
#[derive(Resource)]
pub(super) struct PanelTexture(egui::TextureId);

pub(super) fn share_picture(
    mut commands: Commands,
    picture: Res<BoardPicture>,
    textures: Option<ResMut<EguiUserTextures>>,
) {
    if let Some(mut textures) = textures {
        let id = textures.add_image(EguiTextureHandle::Weak(picture.0.id()));
        commands.insert_resource(PanelTexture(id));
    }
}

/// Paints the board. Whoever uses it also sends [`ChangeView::Resize`](super::ChangeView::Resize).
#[derive(SystemParam)]
pub struct BoardPainter<'w, 's> {
    figures: Query<'w, 's, &'static Figure>,
    ghost: Res<'w, GhostPose>,
    texture: Option<Res<'w, PanelTexture>>,
    viewing: Res<'w, Viewing>,
    marked: Single<'w, 's, &'static MarkedDiagram, With<MainBoard>>,
    theme: Res<'w, Theme>,
}

impl BoardPainter<'_, '_> {
    /// Fills the whole rectangle.
    pub fn paint(&self, painter: &egui::Painter, rect: egui::Rect) {
        if let (View::Solid, Some(texture)) = (self.viewing.view, &self.texture) {
            let whole = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(1.0));
            painter.image(texture.0, rect, whole, egui::Color32::WHITE);
            return;
        }
        painter.rect_filled(rect, 0.0, self.theme.panels.background.egui());
        let figures = self.figures.iter().filter_map(Figure::sprite);
        let sprites = figures.chain(self.ghost.sprite()).collect();
        let room = rect.scale_from_center(FLAT_FILL);
        self.marked.paint_with(sprites, painter, room, &self.theme);
    }
}
