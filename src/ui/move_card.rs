//! The selected move: its time, its pictures, its notes, and any doubt about it.

use std::task::Poll;

use bevy_egui::egui::{self, Button, Color32, RichText, Ui, Vec2};
use shakmaty::Role;

use super::comment_field::CommentField;
use super::game_view::GameView;
use super::notation::{marks_ui, variation_buttons_ui};
use super::thumbnail::{PictureTexture, no_picture_ui};
use super::{labels, theme};
use kibitz_game::{Doubt, Ply};
use kibitz_shell::Alarm;
use kibitz_tracker::tracking::MovePictures;

/// The side of a picture that is pointed at, in points.
const ENLARGED: f32 = 400.0;

#[derive(Default)]
pub(super) struct MoveCard {
    /// Before and after, each small and enlarged.
    thumbnails: [[PictureTexture; 2]; 2],
    had_pictures: bool,
    comment: CommentField,
}

impl MoveCard {
    /// `pictures` are those of the shown ply.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        view: &mut GameView,
        pictures: Poll<Option<MovePictures>>,
        alarm: &Alarm,
    ) {
        jumps_ui(ui, view);
        let (tree, is_in_game) = (view.tree.clone(), view.place.path.is_empty());
        match view.node() {
            None if view.memory.is_correcting => return,
            None => {}
            Some(0) => start_ui(ui, view),
            Some(node) => {
                let title = RichText::new(labels::named(&tree, node)).heading();
                theme::title_row_ui(ui, title, |ui| {
                    if is_in_game {
                        facts_ui(ui, view, &tree[node].ply)
                    } else {
                        drop(ui.weak("A variation"))
                    }
                });
                match pictures {
                    _ if !is_in_game => {}
                    Poll::Ready(None) => self.had_pictures = false,
                    Poll::Ready(Some(pictures)) => self.pictures_ui(ui, &pictures),
                    // Reserve their room while they load, so that the widgets below do not jump.
                    Poll::Pending if self.had_pictures => ui.columns_const(|both: &mut [Ui; 2]| {
                        for ui in both {
                            no_picture_ui(ui, Vec2::splat(ui.available_width()), "");
                        }
                    }),
                    Poll::Pending => {}
                }
                if is_in_game && view.can.takes_corrections {
                    doubt_ui(ui, view, &tree[node].ply);
                }
                marks_ui(ui, view, node);
            }
        }
        self.comment.ui(ui, view, alarm);
        if let Some(node) = view.node() {
            ui.horizontal_wrapped(|ui| variation_buttons_ui(ui, view, node));
        }
    }

    fn pictures_ui(&mut self, ui: &mut Ui, pictures: &MovePictures) {
        self.had_pictures = true;
        let both = [
            (&pictures.before, "Before the move"),
            (&pictures.after, "After the move"),
        ];
        ui.columns(2, |columns| {
            let places = columns.iter_mut().zip(&mut self.thumbnails);
            for ((ui, [small, large]), (picture, name)) in places.zip(both) {
                let place = small.ui(ui, picture, Vec2::splat(ui.available_width()));
                let response = ui.interact(place, ui.id().with(name), egui::Sense::hover());
                response.on_hover_ui(|ui| {
                    ui.label(name);
                    large.ui(ui, picture, Vec2::splat(ENLARGED));
                });
            }
        });
    }
}

/// The buttons that lead to the next unsure move and the next mistake.
fn jumps_ui(ui: &mut Ui, view: &mut GameView) {
    let colours = theme::colours(ui);
    theme::title_row_ui(ui, theme::caption("Move"), |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        let mut jump_ui = |view: &mut GameView, plies: Vec<usize>, name, colour: Color32, hint| {
            let button = Button::new(RichText::new(format!("{name} ⏵")).size(13.5).color(colour));
            if !plies.is_empty() && ui.add(button).on_hover_text(hint).clicked() {
                view.jump_among(&plies, true);
            }
        };
        let (unsure, mistakes) = (view.unsure(), view.mistakes());
        let name = format!("{} unsure", unsure.len());
        jump_ui(
            view,
            unsure,
            name,
            colours.unsure,
            "The next unsure move (U)",
        );
        let name = labels::count(mistakes.len(), "mistake");
        jump_ui(view, mistakes, name, colours.wrong, "The next mistake (M)");
    });
}

fn start_ui(ui: &mut Ui, view: &GameView) {
    ui.heading("The start");
    let game = view.place.game;
    for tag in ["Event", "Site", "Date", "Round", "TimeControl"] {
        let value = kibitz_game::sheet::field(game, tag);
        let name = if tag == "TimeControl" { "Time" } else { tag };
        if !value.is_empty() {
            let sides = egui::Sides::new().height(14.0).shrink_right().truncate();
            sides.show(ui, |ui| ui.weak(name), |ui| ui.label(value));
        }
    }
    ui.weak("Drag a piece to try a move, and draw arrows with the right button. ? lists the keys.");
}

/// From right to left: the time that it took, and how sure it is.
fn facts_ui(ui: &mut Ui, view: &GameView, ply: &Ply) {
    let spent = view.place.game.seconds_spent()[view.place.ply - 1];
    if let Some(seconds) = spent {
        let mark = if ply.time.is_estimate { "~" } else { "" };
        let left = ply
            .time
            .left
            .map(|left| format!(", with {} left", labels::duration(left)));
        ui.label(format!("{mark}{}", labels::duration(seconds)))
            .on_hover_text(format!("The time spent on it{}", left.unwrap_or_default()));
    }
    if view.can.takes_corrections {
        let colours = theme::colours(ui);
        let colour = ply.doubt.as_ref().map_or(colours.sure, |_| colours.unsure);
        // Rounded down, so that 100% is never claimed for less.
        let sure = format!("{}% sure", (ply.confidence * 100.0).floor());
        ui.label(RichText::new(sure).size(13.0).color(colour));
    }
}

/// The buttons that settle a doubtful move or choose a promotion piece.
fn doubt_ui(ui: &mut Ui, view: &mut GameView, ply: &Ply) {
    if let Some(doubt) = &ply.doubt {
        let unsure = theme::colours(ui).unsure;
        ui.colored_label(unsure, format!("Unsure: {}", doubt.reason));
        ui.horizontal_wrapped(|ui| readings_ui(ui, view, ply, doubt));
    }
    let Some(chosen) = ply.uci.promotion() else {
        return;
    };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        for role in PROMOTIONS {
            let button = Button::new(format!("{role:?}")).selected(role == chosen);
            let hint = format!("This is what the pawn became ({})", role.upper_char());
            if ui.add(button).on_hover_text(hint).clicked() {
                view.promote(role);
            }
        }
    });
}

/// What a pawn may become.
pub(super) const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Knight, Role::Rook, Role::Bishop];

fn readings_ui(ui: &mut Ui, view: &mut GameView, ply: &Ply, doubt: &Doubt) {
    let number = view.place.ply;
    let before = view.place.positions[number - 1].clone();
    let own = theme::main_button(format!("✔ {}", labels::line(&before, &[ply.uci])));
    if ui.add(own).on_hover_text("Confirm this move").clicked() {
        view.replace(number, vec![ply.uci]);
    }
    for reading in &doubt.readings {
        let name = match reading[..] {
            [] => "No move".to_owned(),
            _ => labels::line(&before, reading),
        };
        if ui
            .button(name)
            .on_hover_text("This is what happened")
            .clicked()
        {
            view.replace(number, reading.clone());
        }
    }
}
