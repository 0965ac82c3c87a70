//! The left panel: the camera or the list of games, and the selected move.

use bevy::prelude::*;
use bevy_egui::egui;

use super::actions::UiAction;
use super::camera_panel::{CameraPanel, feed_ui};
use super::game_list::GameList;
use super::last_camera::RememberedCamera;
use super::move_card::MoveCard;
use super::opened::DocumentLoader;
use super::panel::{Panel, PanelContext};
use super::phone_panel::{PairingCode, paired_ui};
use super::splitters::{Edge, Splitters};
use super::theme;
use kibitz_ecs::feed::OpenSource;
use kibitz_ecs::settings::Profiles;
use kibitz_hall::phone::{PairPhone, PhoneStatus};

#[derive(Default)]
pub(super) struct LeftPanel {
    camera: CameraPanel,
    code: PairingCode,
    /// The table that the list and the card belong to.
    table: Option<Entity>,
    games: GameList,
    card: MoveCard,
}

pub(super) fn show_left_panel(
    mut context: PanelContext,
    (mut splitters, mut actions): (ResMut<Splitters>, MessageWriter<UiAction>),
    (remembered, mut sources): (Res<RememberedCamera>, MessageWriter<OpenSource>),
    (phones, profiles): (Query<&PhoneStatus>, Res<Profiles>),
    mut loader: ResMut<DocumentLoader>,
    mut commands: Commands,
    mut own: Local<LeftPanel>,
) {
    let Some(Panel {
        ui,
        mut view,
        table,
        queries,
        ..
    }) = context.panel()
    else {
        return;
    };
    if own.table.replace(table.entity) != Some(table.entity) {
        (own.games, own.card) = default();
    }
    splitters.panel_ui(ui, Edge::Left, |ui| {
        if let Some(camera) = queries.camera(&table).filter(|_| view.can.is_live) {
            if camera.feed.is_demo
                && let Some(origin) = remembered.ui(ui)
            {
                let source = camera.source;
                sources.write(OpenSource { source, origin });
                view.return_to_live();
            }
            theme::title_row_ui(ui, theme::caption("Camera"), |ui| {
                // The source of a board on another machine is chosen there.
                let is_ours = table.opened.is_none() && table.seen_by.is_some();
                if is_ours && ui.button("Choose a source…").clicked() {
                    actions.write(UiAction::ChooseSource);
                }
            });
            let (source, phone) = (camera.source, phones.get(camera.source).ok());
            if let Some(link) = phone.and_then(|phone| phone.link.as_ref()) {
                own.code.ui(ui, link, camera.settings);
            } else {
                own.camera.picture_ui(ui, &camera);
                feed_ui(ui, camera.feed);
                let scan = egui::Button::new("Scan the position");
                let scan = ui.add_enabled(camera.picture.is_some() && !loader.is_busy(), scan);
                if scan
                    .on_hover_text("Read the pieces, and analyse the position")
                    .clicked()
                {
                    loader.scan(&camera, &profiles);
                }
                if phone.is_some_and(|phone| paired_ui(ui, phone)) {
                    commands.write_message(PairPhone { source });
                    ui.ctx().request_repaint();
                }
            }
            ui.separator();
        } else if let Some(opened) = table
            .opened
            .filter(|_| table.state.first_part(table.state.number()) > 1)
        {
            own.games.ui(ui, &mut view, opened);
        }
        let pictures = table.pictures_of(view.place.number, view.place.ply);
        egui::ScrollArea::vertical()
            .id_salt("move")
            .min_scrolled_height(0.0)
            .show(ui, |ui| {
                own.card.ui(ui, &mut view, pictures, &queries.alarm)
            });
    });
}
