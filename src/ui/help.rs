//! The list of keys.

use bevy::prelude::{Local, ResMut, Resource};
use bevy_egui::egui::{self, Context, Event, RichText, Ui};

use super::panel::PanelContext;
use super::{labels, theme};
use kibitz_ecs::settings::{KeyAction, Keys};

type Section = (&'static str, &'static [(&'static str, &'static str)]);

const LOOKING: Section = (
    "Looking back",
    &[
        ("Left  Right  wheel", "One move back or on"),
        ("Up  Down", "The start, the end"),
        ("L", "Back to live"),
        ("A", "Play back, or pause"),
        ("+  -", "Faster, slower"),
        ("M  Shift+M", "Next, previous mistake"),
        ("U  Shift+U", "Next, previous unsure move"),
        ("[  ]", "Previous, next game"),
    ],
);
const TRYING: Section = (
    "Variations and notes",
    &[
        ("Drag a piece", "Try a move"),
        ("Shift+Right  Left", "Into, out of a variation"),
        ("Shift+Up  Down", "Between variations"),
        ("Esc", "Back to the game"),
        ("Del", "Delete from this move on"),
        ("T", "Write a comment"),
        ("Right button", "Draw an arrow or a ring"),
        ("… with Shift, Alt", "In red, blue; both: yellow"),
        ("X", "Clear the arrows"),
        ("Ctrl+Z", "Undo"),
    ],
);
const BOARD: Section = (
    "The board",
    &[
        ("F", "Flip"),
        ("V", "2D or 3D"),
        ("H", "Show or hide advice"),
        ("S", "Say the moves aloud"),
        ("Drag elsewhere", "Turn the 3D board"),
        ("Ctrl+wheel", "Zoom"),
    ],
);
const FILES: Section = (
    "Opening and copying",
    &[
        ("Ctrl+O, or drop", "Open games or a video"),
        ("Ctrl+V", "Paste a FEN or PGN"),
        ("Ctrl+C", "Copy the FEN"),
        ("Ctrl+Shift+C", "Copy the PGN"),
    ],
);
const CORRECTING: Section = (
    "Correcting the record",
    &[
        ("C", "Begin or end correcting"),
        ("Enter", "Replace the game's move"),
        ("Shift+Enter", "Insert before it"),
    ],
);
const CLOCK: [(KeyAction, &str); 17] = [
    (KeyAction::Press, "Press the clock"),
    (KeyAction::Pause, "Pause the clock"),
    (KeyAction::Queen, "Promote to a queen"),
    (KeyAction::Rook, "… a rook"),
    (KeyAction::Bishop, "… a bishop"),
    (KeyAction::Knight, "… a knight"),
    (KeyAction::WhiteResigns, "White resigns"),
    (KeyAction::BlackResigns, "Black resigns"),
    (KeyAction::Draw, "Agree a draw"),
    (KeyAction::ClaimFlag, "Claim the flag"),
    (KeyAction::Confirm, "Say yes, on Lichess"),
    (KeyAction::SetUp, "The set-up"),
    (KeyAction::Start, "Start the clock"),
    (KeyAction::Stop, "Close the game"),
    (KeyAction::Restart, "Start the next game"),
    (KeyAction::Print, "Print the scoresheet"),
    (KeyAction::Lichess, "Open on Lichess"),
];

#[derive(Resource, Default)]
pub(super) struct HelpDialog {
    pub is_open: bool,
}

pub(super) fn show_help(
    mut context: PanelContext,
    mut help: ResMut<HelpDialog>,
    mut was_open: Local<bool>,
) {
    if help.is_open
        && let Some(panel) = context.panel()
    {
        help.is_open = help_ui(panel.ui.ctx(), &panel.queries.settings.keys, *was_open);
    }
    *was_open = help.is_open;
}

/// Returns whether the list stays open. `was_open` is false in the frame of the key that opens it.
fn help_ui(context: &Context, keys: &Keys, was_open: bool) -> bool {
    let frame = theme::floating(context).inner_margin(18);
    let dialog = egui::Modal::new("keys".into()).frame(frame);
    let dialog = dialog.show(context, |ui| {
        let room = context.viewport_rect().size() - egui::vec2(70.0, 130.0);
        ui.set_width(room.x.min(1040.0));
        theme::title_row_ui(ui, RichText::new("Keys and mouse").heading(), |ui| {
            if ui.button("Close").clicked() {
                ui.close();
            }
        });
        let scroll = egui::ScrollArea::vertical().min_scrolled_height(room.y);
        scroll.max_height(room.y).show(ui, |ui| {
            ui.columns_const(|[first, second, third]| {
                let columns = [(first, [LOOKING, BOARD]), (second, [TRYING, FILES])];
                for (ui, sections) in columns {
                    sections
                        .iter()
                        .for_each(|(title, rows)| section_ui(ui, title, rows));
                }
                section_ui(third, CORRECTING.0, CORRECTING.1);
                section_ui(third, "The clock", &clock_rows(keys));
            });
        });
    });
    let again = Event::Text("?".to_owned());
    let is_asked_again = was_open && context.input(|input| input.events.contains(&again));
    !dialog.should_close() && !is_asked_again
}

/// The clock's keys, as the settings bind them.
fn clock_rows(keys: &Keys) -> Vec<(String, &'static str)> {
    let rows = CLOCK
        .into_iter()
        .map(|(action, what)| (labels::key_names(keys, action), what));
    rows.filter(|(names, _)| !names.is_empty()).collect()
}

fn section_ui(ui: &mut Ui, title: &str, rows: &[(impl AsRef<str>, &str)]) {
    /// Room for the longest name of a key, in points.
    const KEYS_WIDTH: f32 = 128.0;
    ui.add_space(8.0);
    ui.label(theme::caption(title));
    ui.spacing_mut().interact_size.y = 16.0;
    let grid = egui::Grid::new(title).num_columns(2);
    grid.min_col_width(KEYS_WIDTH).show(ui, |ui| {
        for (keys, what) in rows {
            ui.label(RichText::new(keys.as_ref()).size(14.0));
            ui.add(egui::Label::new(RichText::new(*what).size(14.0).weak()).wrap());
            ui.end_row();
        }
    });
}
