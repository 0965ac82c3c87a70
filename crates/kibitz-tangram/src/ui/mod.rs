//! The tangram exhibit's screen. It only reads the [`Play`] that is on show, and knows no chess.

mod bars;
mod camera;
mod celebration;
mod controls;
mod icons;
mod layout;
mod mat;
mod painter;
mod scoreboard;
mod screen;
mod team;

use std::time::Duration;

use bevy::app::PluginGroupBuilder;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use self::controls::Controls;
use self::painter::ExhibitPainter;
use self::screen::ExhibitScreen;
use crate::plugin::{Figures, OnShow, Play};
use kibitz_ecs::feed::{CameraFeed, ThemePlugin};
use kibitz_ecs::settings::{Languages, Settings, Theme};
use kibitz_shell::{Alarm, Branding, Kiosk, KioskContext, KioskPass, Quality, ShellPlugins, font};

/// The window, or with a [`Kiosk`] the public screen. Add it after the `PuzzlePlugin`.
pub struct PlayroomPlugins;

impl PluginGroup for PlayroomPlugins {
    fn build(self) -> PluginGroupBuilder {
        ShellPlugins.build().add(ThemePlugin).add(plugin)
    }
}

fn plugin(app: &mut App) {
    app.add_systems(KioskPass, show_public_screen)
        .add_systems(EguiPrimaryContextPass, show_window);
}

/// All that the exhibit is drawn from.
#[derive(SystemParam)]
struct ExhibitQueries<'w, 's> {
    tables: Query<'w, 's, &'static Play>,
    feeds: Query<'w, 's, &'static CameraFeed>,
    on_show: Res<'w, OnShow>,
    figures: Res<'w, Figures>,
    theme: Res<'w, Theme>,
    languages: Res<'w, Languages>,
    branding: Res<'w, Branding>,
    settings: Res<'w, Settings>,
    quality: Res<'w, Quality>,
    alarm: Res<'w, Alarm>,
    time: Res<'w, Time<Real>>,
    screen: Local<'s, ExhibitScreen>,
}

impl ExhibitQueries<'_, '_> {
    fn draw(&mut self, context: &egui::Context) {
        let canvas = ExhibitPainter::new(
            context.layer_painter(egui::LayerId::background()),
            (&self.theme, &self.languages),
            &self.time,
            self.settings.reduced_motion,
        );
        self.branding.use_font(context);
        let whole = context.viewport_rect();
        canvas
            .painter
            .rect_filled(whole, 0, canvas.colours.background.egui());
        let whole = paint_header(
            &canvas,
            whole,
            &self.branding,
            &self.settings.exhibition.title,
        );
        if self.on_show.is_changed() {
            *self.screen = ExhibitScreen::default();
        }
        if let Some(play) = self
            .on_show
            .table
            .and_then(|table| self.tables.get(table).ok())
        {
            let notices = screen::Notices {
                is_stand_in: self.on_show.is_stand_in,
                has_no_camera: self.feeds.iter().any(|feed| feed.state.is_failing()),
            };
            self.screen
                .draw(&canvas, whole, play, &self.figures, notices);
        }
        // An unchanged screen is still redrawn each second, to notice that the table has gone idle.
        self.alarm.within(Duration::from_millis(
            match (canvas.is_moving(), *self.quality) {
                (false, _) => 1000,
                (true, Quality::Plain) => 200,
                (true, _) => 10,
            },
        ));
    }
}

/// The logo and the title, if there is either. Returns the rest of the screen.
fn paint_header(
    canvas: &ExhibitPainter,
    whole: egui::Rect,
    branding: &Branding,
    title: &str,
) -> egui::Rect {
    if title.is_empty() && !branding.has_logo() {
        return whole;
    }
    let unit = whole.size().min_elem() / 56.0;
    let (header, rest) = whole.split_top_bottom_at_y(whole.top() + 4.2 * unit);
    let header = header
        .shrink2(egui::vec2(unit, 0.0))
        .with_min_y(header.top() + unit);
    let logo = branding.paint_logo(
        &canvas.painter,
        header.with_max_x(header.left() + header.width() / 4.0),
    );
    let room = header.width() - 2.0 * logo.map_or(0.0, |width| width + unit);
    let (font, colour) = (
        font::strong((2.2 * unit).round()),
        canvas.colours.text.egui(),
    );
    canvas.text(
        &title.replace(char::is_control, " "),
        header.center(),
        font,
        room,
        colour,
    );
    rest
}

fn show_public_screen(mut kiosk: KioskContext, mut exhibit: ExhibitQueries) {
    if let Some(context) = kiosk.context() {
        exhibit.draw(&context);
    }
}

/// Beside a public screen the window holds the controls alone.
fn show_window(
    mut contexts: EguiContexts,
    mut exhibit: ExhibitQueries,
    mut controls: Controls,
    kiosk: Option<Res<Kiosk>>,
) {
    let Ok(context) = contexts.ctx_mut() else {
        return;
    };
    let family = font::text(1.0).family;
    if !context.fonts(|fonts| fonts.families().contains(&family)) {
        // The fonts are available from the next pass on.
        context.set_fonts(font::definitions());
        context.set_theme(egui::Theme::Dark);
        return context.request_repaint();
    }
    if kiosk.is_none() {
        exhibit.draw(context);
    }
    controls.show(context, kiosk.is_some());
}
