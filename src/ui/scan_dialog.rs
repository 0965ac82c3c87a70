//! The dialog in which a scanned position is checked against its photo, before it is analysed.

use std::sync::Arc;

use bevy::prelude::{NextState, ResMut, Resource};
use bevy_egui::egui::Vec2;

use super::opened::DocumentLoader;
use super::pages::Page;
use super::panel::PanelContext;
use super::position_editor::{BOARD_SIDE, PositionEditor};
use super::thumbnail::PictureTexture;
use kibitz_capture::Picture;
use kibitz_tracker::tracking::Scan;

#[derive(Resource, Default)]
pub(super) struct ScanDialog {
    editor: PositionEditor,
    name: String,
    hint: &'static str,
    photo: Option<Arc<Picture>>,
    texture: PictureTexture,
}

impl ScanDialog {
    pub fn open(&mut self, name: String, scan: &Scan, photo: Arc<Picture>) {
        self.editor
            .open_with_doubts(scan.setup.clone(), scan.doubtful);
        (self.name, self.photo) = (name, Some(photo));
        self.hint = if scan.may_be_turned {
            "White may be on another side. Turn the board if so, and check the framed squares."
        } else if scan.doubtful.any() {
            "Check the framed squares, and who is to move."
        } else {
            "Check who is to move."
        };
    }
}

pub(super) fn show_scan_dialog(
    context: PanelContext,
    mut dialog: ResMut<ScanDialog>,
    (mut loader, mut page): (ResMut<DocumentLoader>, ResMut<NextState<Page>>),
) {
    let (
        Some(ui),
        ScanDialog {
            editor,
            name,
            hint,
            photo: Some(photo),
            texture,
        },
    ) = (context.frame.ui.as_ref(), &mut *dialog)
    else {
        return;
    };
    let words = ("Is this the position?", *hint, "Analyse");
    let chosen = editor.ui_beside(ui.ctx(), words, BOARD_SIDE, |ui| {
        texture.live_ui(ui, photo, Vec2::splat(BOARD_SIDE), false);
    });
    if let Some(start) = chosen {
        loader.study(name.clone(), start);
        page.set(Page::Board);
        ui.ctx().request_repaint();
    }
}
