//! Writing the comment of the move that is shown.

use std::time::Duration;

use bevy_egui::egui::{Key, TextEdit, Ui};
use shakmaty::uci::UciMove;

use super::game_view::GameView;
use kibitz_game::{Annotation, is_tracker_comment, prose};
use kibitz_shell::Alarm;

/// What has been typed is saved after a pause this long, in seconds.
const PAUSE: f64 = 1.5;
/// A page of text.
const MAX_LETTERS: usize = 4000;

#[derive(Default)]
pub(super) struct CommentField {
    /// The game's number and the line that the text belongs to.
    place: (usize, Vec<UciMove>),
    /// Its comment as the game last had it.
    stored: String,
    text: String,
    /// When the text was last changed, until it is saved.
    typed: Option<f64>,
    is_writing: bool,
}

impl CommentField {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut GameView, alarm: &Alarm) {
        let place = (view.place.number, view.place.line());
        let stored = view.notes().map(|ply| {
            let mut comments = ply.comments.clone();
            comments.retain(|comment| !(place.1.is_empty() && is_tracker_comment(comment)));
            prose(&comments)
        });
        let (id, stored) = (ui.id().with("comment"), stored.unwrap_or_default());
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        if place != self.place || (stored != self.stored && !has_focus) {
            self.save(view);
            (self.place, self.text) = (place, stored.clone());
        }
        self.stored = stored;

        let field = TextEdit::multiline(&mut self.text).id(id).desired_rows(2);
        let field = field
            .hint_text("Write a comment (T)")
            .return_key(None)
            .char_limit(MAX_LETTERS)
            .desired_width(f32::INFINITY);
        let is_wanted = std::mem::take(&mut view.memory.wants_to_comment);
        if is_wanted {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = ui.add(field.margin(6));
        if is_wanted {
            field.scroll_to_me(None);
        }
        let (now, has_entered) = ui.input(|input| (input.time, input.key_pressed(Key::Enter)));
        if field.changed() {
            self.typed = Some(now);
        }
        if (has_focus || is_wanted) && has_entered {
            field.surrender_focus();
        }
        let is_writing = ui.memory(|memory| memory.has_focus(id));
        let was_writing = std::mem::replace(&mut self.is_writing, is_writing);
        if is_writing && !was_writing {
            view.stop_following();
        } else if was_writing && !is_writing && view.place.live {
            view.go_to_ply(view.place.ply);
        }
        match self.typed.map(|typed| typed + PAUSE - now) {
            Some(wait) if wait > 0.0 && is_writing => alarm.within(Duration::from_secs_f64(wait)),
            _ => self.save(view),
        }
    }

    fn save(&mut self, view: &mut GameView) {
        if self.typed.take().is_some() {
            let (number, line) = self.place.clone();
            let comment = Annotation::Comment(line, self.text.clone());
            if number == view.place.number {
                view.annotate(comment)
            } else {
                view.memory.annotations.push((number, comment))
            }
        }
    }
}
