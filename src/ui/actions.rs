//! What keys and buttons ask of the window itself, and not of a game.

use bevy::prelude::*;
use bevy_egui::EguiClipboard;
use bevy_egui::egui::Ui;

use super::board_panel::BoardViewing;
use super::help::HelpDialog;
use super::notices::Notice;
use super::opened::DocumentLoader;
use super::opponent::LichessDialog;
use super::pages::Page;
use super::panel::PanelContext;
use super::setup::SetupPage;
use kibitz_board::ChangeView;
use kibitz_ecs::table::Speech;
use kibitz_hall::lichess::{Lichess, LichessCommand};

#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum UiAction {
    Flip,
    SwitchView,
    ResetView,
    ShowHelp,
    ChooseSource,
    /// Closes the file or the game that was opened.
    CloseOpened,
    OpenFile,
    ShowLichess,
    ToggleSpeech,
    Paste,
    Notify(&'static str),
}

pub(super) fn apply_actions(
    mut context: PanelContext,
    mut actions: MessageReader<UiAction>,
    (mut board, mut help): (BoardViewing, ResMut<HelpDialog>),
    (mut page, mut setup): (ResMut<NextState<Page>>, ResMut<SetupPage>),
    (mut clipboard, mut loader): (ResMut<EguiClipboard>, ResMut<DocumentLoader>),
    (mut notice, mut lichess, mut speech): (ResMut<Notice>, ResMut<LichessDialog>, ResMut<Speech>),
    mut commands: Commands,
) {
    for action in actions.read() {
        let Some(panel) = context.panel() else {
            continue;
        };
        match action {
            UiAction::Flip => board.change(ChangeView::Flip),
            UiAction::SwitchView => board.change(ChangeView::Switch),
            UiAction::ResetView => board.change(ChangeView::Reset),
            UiAction::ShowHelp => help.is_open = true,
            UiAction::ChooseSource => {
                page.set(Page::SetUp);
                setup.show_sources();
            }
            UiAction::CloseOpened => panel.queries.close_opened(&mut commands),
            UiAction::OpenFile => loader.choose(&panel.queries.waker),
            UiAction::ShowLichess => {
                lichess.open();
                if Lichess::check_login(&panel.queries.settings.broadcast).is_ok() {
                    commands.write_message(LichessCommand::Connect);
                }
            }
            UiAction::ToggleSpeech => speech.is_on ^= true,
            UiAction::Paste => {
                let text = clipboard.get_text().unwrap_or_default();
                loader.paste(text, &panel.queries.waker);
            }
            UiAction::Notify(text) => notice.tell(text),
        }
        panel.ui.ctx().request_repaint();
    }
}

/// Also requests an update, in which the message is read.
pub(super) fn send(commands: &mut Commands, ui: &Ui, message: impl Message) {
    commands.write_message(message);
    ui.ctx().request_repaint();
}
