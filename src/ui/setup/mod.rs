//! The set-up page: the source, the players, the board and the colours.

mod board;
mod colours;
mod form;
mod live_mask;
mod range_slider;
mod sources;

use std::sync::Arc;

use bevy::prelude::{Commands, Entity, MessageWriter, ResMut, Resource};
use bevy_egui::egui::{self, RichText, Ui};

use self::board::BoardTab;
use self::colours::ColoursTab;
use self::form::PlayersForm;
use self::sources::SourcesTab;
use super::pages::tabs_ui;
use super::panel::PanelContext;
use super::phone_panel::for_board;
use super::theme;
use kibitz_capture::Picture;
use kibitz_ecs::feed::{CameraFeed, OpenSource, Origin, Waker};
use kibitz_ecs::settings::{Profile, Settings};
use kibitz_ecs::table::{ChangeSetup, GameState, Setup};
use kibitz_tracker::tracking::Inspection;
use kibitz_tracker::vision::{Grid, Masks};

pub(super) const NO_CAMERA: &str = "This board has no camera.";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum SetupTab {
    Source,
    #[default]
    Players,
    Board,
    Colours,
}

const TABS: [(SetupTab, &str); 4] = [
    (SetupTab::Source, "Source"),
    (SetupTab::Players, "Players"),
    (SetupTab::Board, "Corners and position"),
    (SetupTab::Colours, "Colours"),
];

/// What the set-up and the inspector see of a table that has a camera.
pub(super) struct CameraTable<'a> {
    pub source: Entity,
    pub setup: &'a Setup,
    pub state: &'a GameState,
    pub feed: &'a CameraFeed,
    pub picture: Option<&'a Arc<Picture>>,
    pub grid: Option<Grid>,
    pub masks: Option<&'a Masks>,
    pub inspection: Option<&'a Inspection>,
    pub settings: &'a Settings,
    pub waker: &'a Waker,
}

impl CameraTable<'_> {
    /// Whether the last game has been played, so that changes are for the next.
    fn is_over(&self) -> bool {
        let game = &self.state.game;
        game.ending.is_some() || (self.feed.state.is_over() && !game.plies.is_empty())
    }

    pub fn is_mirrored(&self) -> bool {
        let own = self.setup.profile().mirrored;
        own.unwrap_or(self.settings.mirrored)
    }
}

#[derive(Resource, Default)]
pub(super) struct SetupPage {
    tab: SetupTab,
    draft: ProfileDraft,
    sources: SourcesTab,
    form: PlayersForm,
    board: BoardTab,
    colours: ColoursTab,
}

/// The set-up as it is being edited.
#[derive(Default)]
struct ProfileDraft {
    profile: Profile,
    /// The table's, as it was last seen.
    in_use: Profile,
    /// What was last asked for, which the table may not show yet.
    sent: Profile,
}

impl ProfileDraft {
    /// Adopts a change that was made elsewhere, and returns whether there was one.
    fn follow(&mut self, in_use: &Profile) -> bool {
        let has_changed = *in_use != self.in_use && *in_use != self.sent;
        if has_changed {
            self.profile.adopt_changes(&self.sent, in_use);
            self.sent.clone_from(in_use);
        }
        self.in_use.clone_from(in_use);
        has_changed
    }

    fn unsent(&mut self) -> Option<Profile> {
        (self.profile != self.sent).then(|| {
            self.sent.clone_from(&self.profile);
            self.profile.clone()
        })
    }
}

pub(super) fn show_setup(
    mut context: PanelContext,
    mut page: ResMut<SetupPage>,
    mut commands: Commands,
    mut sources: MessageWriter<OpenSource>,
) {
    let Some(mut panel) = context.panel() else {
        return;
    };
    theme::page_ui(panel.ui, |ui| {
        let Some(table) = panel.queries.camera(&panel.live) else {
            return drop(ui.weak(NO_CAMERA));
        };
        if let Some(origin) = page.ui(ui, &table) {
            let (source, origin) = (table.source, for_board(origin, panel.live.table.board));
            sources.write(OpenSource { source, origin });
            panel.queries.close_opened(&mut commands);
            panel.view.return_to_live();
        }
    });
}

/// Runs on every page, since the click that ends an edit may also have left the set-up.
pub(super) fn send_setup(
    mut context: PanelContext,
    mut page: ResMut<SetupPage>,
    mut changes: MessageWriter<ChangeSetup>,
) {
    if let Some(panel) = context.panel()
        && let Some(profile) = page.finished_change(panel.ui.ctx())
    {
        let table = panel.live.entity;
        changes.write(ChangeSetup { table, profile });
        panel.ui.ctx().request_repaint();
    }
}

impl SetupPage {
    pub fn show_sources(&mut self) {
        (self.tab, self.sources) = (SetupTab::Source, self.sources.cleared());
    }

    /// Returns the source that was chosen.
    fn ui(&mut self, ui: &mut Ui, table: &CameraTable) -> Option<Origin> {
        if self.draft.follow(table.setup.profile()) {
            self.form = PlayersForm::default();
        }
        if tabs_ui(ui, &mut self.tab, &TABS) && self.tab == SetupTab::Source {
            self.show_sources();
        }
        let footnote = RichText::new(match table.setup.camera() {
            Some(camera) => format!("Remembered for {camera}"),
            None => "Only a camera's or a stream's set-up is remembered".to_owned(),
        });
        theme::bare(egui::Panel::bottom("set-up footnote")).show(ui, |ui| {
            ui.add(egui::Label::new(footnote.small().weak()).truncate());
        });
        let (profile, height) = (&mut self.draft.profile, ui.available_height());
        let mut chosen = None;
        let scroll = egui::ScrollArea::vertical().id_salt(self.tab as u8);
        scroll.auto_shrink(false).show(ui, |ui| match self.tab {
            SetupTab::Source => chosen = self.sources.ui(ui, table),
            SetupTab::Players => self.form.ui(ui, profile, table.is_over()),
            SetupTab::Board => self.board.ui(ui, profile, table, height),
            SetupTab::Colours => self.colours.ui(ui, profile, table, height),
        });
        chosen
    }

    /// The changed set-up, once no slider is held and no field is being typed in.
    fn finished_change(&mut self, context: &egui::Context) -> Option<Profile> {
        self.sources.forget_when_hidden();
        let is_busy = context.text_edit_focused() || context.input(|i| i.pointer.any_down());
        (!is_busy).then(|| self.draft.unsent())?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_is_sent_once_and_outlasts_the_tables_late_answer() {
        let mut draft = ProfileDraft::default();
        draft.profile.event = "Monday".to_owned();
        let first = draft.unsent().unwrap();
        assert!(!draft.follow(&Profile::default()));
        assert_eq!(draft.unsent(), None);
        draft.profile.white.name = "Vera".to_owned();
        assert!(!draft.follow(&first));
        assert_eq!(draft.unsent().unwrap().white.name, "Vera");
    }

    #[test]
    fn another_cameras_profile_is_shown_and_not_sent_back() {
        let mut draft = ProfileDraft::default();
        draft.profile.event = "Monday".to_owned();
        let sent = draft.unsent().unwrap();
        draft.follow(&sent);
        assert!(draft.follow(&Profile::default()));
        assert_eq!((draft.unsent(), &*draft.profile.event), (None, ""));
    }
}
