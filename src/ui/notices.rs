//! A brief message over the board: something refused, a fault in a file, or something done.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, RichText, Ui};

use super::panel::UiFrame;
use super::theme;
use kibitz_ecs::settings::FileRefused;
use kibitz_ecs::table::{CommandRefused, EngineNotice, PlayerNotice};
use kibitz_shell::Alarm;

/// A notice stays for this long, plus the time that a slow reader needs.
const SECONDS_TO_NOTICE: f64 = 2.0;
const SECONDS_PER_LETTER: f64 = 0.07;

#[derive(Resource, Default)]
pub(super) struct Notice {
    text: Option<String>,
    is_warning: bool,
    /// When it disappears, on egui's clock. It is set when the notice is first drawn.
    until: Option<f64>,
}

impl Notice {
    pub fn warn(&mut self, text: String) {
        (self.text, self.is_warning, self.until) = (Some(text), true, None);
    }

    pub fn tell(&mut self, text: &str) {
        (self.text, self.is_warning, self.until) = (Some(text.to_owned()), false, None);
    }

    /// Floats it over the top of the room that is left.
    fn ui(&mut self, ui: &mut Ui, alarm: &Alarm) {
        let Some(text) = &self.text else { return };
        let now = ui.input(|input| input.time);
        let lasts = SECONDS_TO_NOTICE + SECONDS_PER_LETTER * text.len() as f64;
        let Ok(left) = Duration::try_from_secs_f64(*self.until.get_or_insert(now + lasts) - now)
        else {
            return *self = Self::default();
        };
        alarm.within(left);
        let (room, colours) = (
            ui.available_rect_before_wrap().shrink(10.0),
            theme::colours(ui),
        );
        let colour = if self.is_warning {
            colours.wrong
        } else {
            colours.text
        };
        let area = egui::Area::new("notice".into()).pivot(Align2::CENTER_TOP);
        let area = area.fixed_pos(room.center_top()).interactable(false);
        area.default_width(room.width()).show(ui.ctx(), |ui| {
            ui.set_max_width(room.width());
            let label = egui::Label::new(RichText::new(text).color(colour)).wrap();
            theme::floating(ui).show(ui, |ui| ui.add(label));
        });
    }
}

pub(super) fn show_notice(
    mut frame: ResMut<UiFrame>,
    mut notice: ResMut<Notice>,
    alarm: Res<Alarm>,
) {
    if let Some(ui) = &mut frame.ui {
        notice.ui(ui, &alarm);
    }
}

pub(super) fn collect_notices(
    mut refusals: MessageReader<CommandRefused>,
    mut files: MessageReader<FileRefused>,
    mut engines: MessageReader<EngineNotice>,
    mut players: MessageReader<PlayerNotice>,
    mut notice: ResMut<Notice>,
) {
    if let Some(PlayerNotice(words)) = players.read().last() {
        notice.tell(words);
    }
    if let Some(news) = engines.read().last() {
        notice.warn(news.0.clone());
    }
    if let Some(FileRefused(complaint)) = files.read().last() {
        notice.warn(complaint.clone());
    }
    if let Some(refusal) = refusals.read().last() {
        notice.warn(format!("Not done: {}", refusal.reason));
    }
}
