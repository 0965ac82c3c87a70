//! The set-up page: the source, the players, the board and the colours.

mod board;
mod colours;
mod form;
mod live_mask;
mod range_slider;
mod sources;

use std::sync::Arc;

use bevy_egui::egui::{self, RichText, Ui};

use self::board::BoardTab;
use self::colours::ColoursTab;
use self::form::Form;
use self::sources::SourcesTab;
use super::pages::tabs_ui;
use super::theme;
use kibitz_capture::Picture;
use kibitz_ecs::feed::{CameraFeed, Origin, Waker};
use kibitz_ecs::settings::{Profile, Settings};
use kibitz_ecs::table::{GameState, Setup};
use kibitz_tracker::tracking::Inspection;
use kibitz_tracker::vision::Grid;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    Source,
    #[default]
    Players,
    Board,
    Colours,
}

const TABS: [(Tab, &str); 4] = [
    (Tab::Source, "Source"),
    (Tab::Players, "Players"),
    (Tab::Board, "Corners and position"),
    (Tab::Colours, "Colours"),
];

/// What the set-up and the inspector see of a table that has a camera.
pub(super) struct Watched<'a> {
    pub setup: &'a Setup,
    pub state: &'a GameState,
    pub feed: &'a CameraFeed,
    pub picture: Option<&'a Arc<Picture>>,
    pub grid: Option<Grid>,
    pub inspection: Option<&'a Inspection>,
    pub settings: &'a Settings,
    pub waker: &'a Waker,
}

impl Watched<'_> {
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

#[derive(Default)]
pub(super) struct SetupPage {
    tab: Tab,
    draft: Draft,
    sources: SourcesTab,
    form: Form,
    board: BoardTab,
    colours: ColoursTab,
}

/// The set-up as it is being edited.
#[derive(Default)]
struct Draft {
    profile: Profile,
    /// The table's, as it was last seen.
    in_use: Profile,
    /// What was last asked for, which the table may not show yet.
    sent: Profile,
}

impl Draft {
    /// Follows a change that did not come from here, and says whether there was one.
    fn follow(&mut self, in_use: &Profile) -> bool {
        let is_news = *in_use != self.in_use && *in_use != self.sent;
        if is_news {
            self.profile.adopt_changes(&self.sent, in_use);
            self.sent.clone_from(in_use);
        }
        self.in_use.clone_from(in_use);
        is_news
    }

    fn unsent(&mut self) -> Option<Profile> {
        (self.profile != self.sent).then(|| {
            self.sent.clone_from(&self.profile);
            self.profile.clone()
        })
    }
}

impl SetupPage {
    pub fn show_sources(&mut self) {
        (self.tab, self.sources) = (Tab::Source, self.sources.afresh());
    }

    /// Gives the source that was chosen.
    pub fn ui(&mut self, ui: &mut Ui, table: &Watched) -> Option<Origin> {
        if self.draft.follow(table.setup.profile()) {
            self.form = Form::default();
        }
        if tabs_ui(ui, &mut self.tab, &TABS) && self.tab == Tab::Source {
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
            Tab::Source => chosen = self.sources.ui(ui, table),
            Tab::Players => self.form.ui(ui, profile, table.is_over()),
            Tab::Board => self.board.ui(ui, profile, table, height),
            Tab::Colours => self.colours.ui(ui, profile, table, height),
        });
        chosen
    }

    /// The changed set-up, once no slider is held and no field is being typed in. Call it in
    /// every frame, since the page may have been left with a click.
    pub fn finished_change(&mut self, context: &egui::Context) -> Option<Profile> {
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
        let mut draft = Draft::default();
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
        let mut draft = Draft::default();
        draft.profile.event = "Monday".to_owned();
        let sent = draft.unsent().unwrap();
        draft.follow(&sent);
        assert!(draft.follow(&Profile::default()));
        assert_eq!((draft.unsent(), &*draft.profile.event), (None, ""));
    }
}
