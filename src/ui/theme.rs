//! The panels' colours, sizes and small shared widgets.

use bevy_egui::egui::{self, Color32, FontId, RichText, Stroke, TextStyle, Ui, vec2};

use crate::scene::Quality;

pub(super) const PANEL: Color32 = Color32::from_rgb(26, 29, 36);
pub(super) const WELL: Color32 = Color32::from_rgb(17, 19, 24);
pub(super) const RAISED: Color32 = Color32::from_rgb(44, 49, 60);
pub(super) const TEXT: Color32 = Color32::from_rgb(236, 238, 242);
pub(super) const FAINT: Color32 = Color32::from_rgb(152, 160, 176);
pub(super) const ACCENT: Color32 = Color32::from_rgb(44, 104, 190);
pub(super) const SURE: Color32 = Color32::from_rgb(96, 210, 140);
pub(super) const UNSURE: Color32 = Color32::from_rgb(255, 190, 70);
pub(super) const WRONG: Color32 = Color32::from_rgb(255, 110, 100);

pub(super) fn apply(context: &egui::Context, quality: Quality) {
    context.set_theme(egui::Theme::Dark);
    // One slow frame between press and release must not undo a click.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.global_style_mut(|style| {
        for (kind, size) in [
            (TextStyle::Body, 15.0),
            (TextStyle::Button, 15.0),
            (TextStyle::Small, 12.0),
            (TextStyle::Heading, 21.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 7.0);
        style.spacing.button_padding = vec2(10.0, 5.0);
        style.spacing.interact_size.y = 28.0;
        style.spacing.menu_margin = 10.into();
        style.interaction.selectable_labels = false;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        if quality == Quality::Plain {
            style.animation_time = 0.0;
        }

        let visuals = &mut style.visuals;
        // A blinking cursor would keep a still window drawing.
        visuals.text_cursor.blink = false;
        (
            visuals.panel_fill,
            visuals.window_fill,
            visuals.extreme_bg_color,
        ) = (PANEL, PANEL, WELL);
        (visuals.window_corner_radius, visuals.menu_corner_radius) = (10.into(), 8.into());
        visuals.weak_text_color = Some(FAINT);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, TEXT);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
        let hovered = Color32::from_rgb(62, 69, 84);
        for (look, fill) in [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, hovered),
            (&mut widgets.open, hovered),
            (&mut widgets.active, ACCENT),
        ] {
            (look.bg_fill, look.weak_bg_fill) = (fill, fill);
            look.fg_stroke.color = TEXT;
            look.corner_radius = 6.into();
        }
    });
}

/// The title of a part of a panel.
pub(super) fn caption(text: &str) -> RichText {
    RichText::new(text.to_uppercase())
        .small()
        .extra_letter_spacing(1.2)
        .color(FAINT)
}

/// The button that most people will want.
pub(super) fn main_button(text: impl Into<String>) -> egui::Button<'static> {
    egui::Button::new(text.into()).fill(ACCENT)
}

/// The menu that a button opens.
pub(super) fn menu(button: &egui::Response) -> egui::Popup<'static> {
    egui::Popup::menu(button).style(|style: &mut egui::Style| {
        style.spacing.item_spacing.y = 4.0;
    })
}

/// The frame of something that floats over the board.
pub(super) fn floating() -> egui::Frame {
    egui::Frame::new()
        .fill(PANEL)
        .stroke(Stroke::new(1.0, RAISED))
        .corner_radius(10)
        .inner_margin(10)
}

/// Words on a tinted ground, for what must not be overlooked.
pub(super) fn notice_ui(ui: &mut Ui, colour: Color32, text: &str) {
    let frame = egui::Frame::new()
        .fill(PANEL.lerp_to_gamma(colour, 0.14))
        .corner_radius(6)
        .inner_margin(8);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(egui::Label::new(RichText::new(text).color(colour)).wrap());
    });
}

/// A row with a title on the left and controls on the right.
pub(super) fn title_row_ui(ui: &mut Ui, title: RichText, controls: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.label(title);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), controls);
    });
}

/// A panel that only keeps room at an edge of another.
pub(super) fn bare(panel: egui::Panel) -> egui::Panel {
    (panel.frame(egui::Frame::new()).show_separator_line(false)).resizable(false)
}

/// A line of text to type in, of this width with its frame.
pub(super) fn field_ui(ui: &mut Ui, text: &mut String, hint: &str, width: f32) {
    /// Several times the longest real name of a player or an event.
    const MOST_LETTERS: usize = 300;
    let field = egui::TextEdit::singleline(text).hint_text(hint).margin(6);
    ui.add(field.char_limit(MOST_LETTERS).desired_width(width));
}
