//! The panels' colours, sizes and small shared widgets.

use bevy_egui::egui::{
    self, Color32, Context, FontFamily, FontId, RichText, Stroke, TextStyle, Ui, vec2,
};

use kibitz_ecs::settings::Theme;
use kibitz_shell::{Quality, font};

/// For marks on a camera's picture, which looks the same in every theme.
pub(super) mod on_picture {
    use bevy_egui::egui::Color32;

    pub const RED: Color32 = Color32::from_rgb(255, 110, 100);
    pub const GREEN: Color32 = Color32::from_rgb(96, 210, 140);
    pub const AMBER: Color32 = Color32::from_rgb(255, 190, 70);
}

/// The [`Theme`]'s colours for panels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Colours {
    pub panel: Color32,
    pub background: Color32,
    pub raised: Color32,
    pub text: Color32,
    pub faint: Color32,
    pub accent: Color32,
    /// For text on the accent.
    pub on_accent: Color32,
    pub sure: Color32,
    pub unsure: Color32,
    pub wrong: Color32,
    /// For an inaccuracy: the accent, light enough to read.
    pub slight: Color32,
    /// For each side's share of a score.
    pub white: Color32,
    pub black: Color32,
    /// The board's squares.
    pub light: Color32,
    pub dark: Color32,
}

impl Colours {
    fn of(theme: &Theme) -> Self {
        let panels = &theme.panels;
        let (text, accent) = (panels.text.egui(), panels.accent.egui());
        Self {
            panel: panels.panel.egui(),
            background: panels.background.egui(),
            raised: panels.raised.egui(),
            text,
            faint: panels.faint.egui(),
            accent,
            on_accent: panels.on(panels.accent).egui(),
            sure: panels.good.egui(),
            unsure: panels.warning.egui(),
            wrong: panels.bad.egui(),
            slight: accent.lerp_to_gamma(text, 0.45),
            light: theme.board.light.egui(),
            dark: theme.board.dark.egui(),
            white: theme.pieces.white.egui(),
            // The pieces' own black would be lost on a dark panel.
            black: theme
                .pieces
                .black
                .egui()
                .lerp_to_gamma(theme.pieces.white.egui(), 0.12),
        }
    }

    /// The colour of a move that has one of the marks from `!` to `?!`.
    pub fn of_marks(&self, glyphs: &[u8]) -> Option<Color32> {
        glyphs.iter().find_map(|glyph| match glyph {
            1 | 3 => Some(self.sure),
            2 => Some(self.unsure),
            4 => Some(self.wrong),
            5 | 6 => Some(self.slight),
            _ => None,
        })
    }
}

fn is_light(colour: Color32) -> bool {
    colour.intensity() > 0.6
}

/// The colours that were last applied to a context.
pub(super) fn colours(context: &Context) -> Colours {
    let applied = context.data(|data| data.get_temp(egui::Id::NULL));
    applied.unwrap_or_else(|| Colours::of(&Theme::default()))
}

/// Inter, then egui's own fonts for their symbols, then DejaVu for all else.
pub(super) fn install_fonts(context: &Context) {
    let mut fonts = font::definitions();
    let usual = fonts.families.entry(FontFamily::Proportional).or_default();
    usual.insert(0, "text".to_owned());
    usual.push("spare".to_owned());
    context.set_fonts(fonts);
}

/// For a context that may be new in any frame.
pub(super) fn apply_if_changed(context: &Context, theme: &Theme, quality: Quality) {
    if context.data(|data| data.get_temp(egui::Id::NULL)) != Some(Colours::of(theme)) {
        apply(context, theme, quality);
    }
}

pub(super) fn apply(context: &Context, theme: &Theme, quality: Quality) {
    let colours = Colours::of(theme);
    context.data_mut(|data| data.insert_temp(egui::Id::NULL, colours));
    context.set_theme(if is_light(colours.panel) {
        egui::Theme::Light
    } else {
        egui::Theme::Dark
    });
    // One slow frame between press and release must not undo a click.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.global_style_mut(|style| {
        for (kind, size) in [
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Small, 11.5),
            (TextStyle::Heading, 19.0),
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
        ) = (colours.panel, colours.panel, colours.background);
        (visuals.window_corner_radius, visuals.menu_corner_radius) = (10.into(), 8.into());
        visuals.weak_text_color = Some(colours.faint);
        visuals.selection.bg_fill = colours.accent;
        visuals.selection.stroke = Stroke::new(1.0, colours.on_accent);
        (visuals.warn_fg_color, visuals.error_fg_color) = (colours.unsure, colours.wrong);
        visuals.hyperlink_color = colours.slight;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, colours.raised);
        let hovered = colours.raised.lerp_to_gamma(colours.text, 0.1);
        for (look, fill) in [
            (&mut widgets.noninteractive, colours.panel),
            (&mut widgets.inactive, colours.raised),
            (&mut widgets.hovered, hovered),
            (&mut widgets.open, hovered),
            (&mut widgets.active, colours.accent),
        ] {
            (look.bg_fill, look.weak_bg_fill) = (fill, fill);
            look.fg_stroke.color = colours.text;
            look.corner_radius = 6.into();
        }
    });
}

/// The title of a part of a panel.
pub(super) fn caption(text: &str) -> RichText {
    RichText::new(text.to_uppercase())
        .small()
        .extra_letter_spacing(1.2)
        .weak()
}

/// The highlighted default button.
pub(super) fn main_button(text: impl Into<String>) -> egui::Button<'static> {
    egui::Button::new(text.into()).selected(true)
}

/// A button as wide as there is room.
pub(super) fn wide_button(ui: &mut Ui, enabled: bool, text: &str, hint: &str) -> egui::Response {
    let button = egui::Button::new((egui::Atom::grow(), text, egui::Atom::grow()));
    let button = button.gap(0.0).wrap_mode(egui::TextWrapMode::Extend);
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 2.0);
    let response = ui.add_enabled(enabled, button.min_size(vec2(ui.available_width(), 28.0)));
    ui.spacing_mut().button_padding.x = padding;
    response.on_hover_text(hint)
}

/// The frame of a panel at the window's edge.
pub(super) fn panel(context: &Context) -> egui::Frame {
    let frame = egui::Frame::new().fill(colours(context).panel);
    frame.inner_margin(egui::Margin::symmetric(14, 10))
}

/// Fills the room that the panels at the edges have left.
pub(super) fn page_ui(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let page = egui::CentralPanel::default().frame(panel(ui));
    page.show(ui, contents);
}

/// A `Ui` that covers a whole window.
pub(super) fn root_ui(context: &Context, id: &'static str) -> Ui {
    let whole = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    Ui::new(context.clone(), id.into(), whole)
}

/// The menu that a button opens.
pub(super) fn menu(button: &egui::Response) -> egui::Popup<'static> {
    egui::Popup::menu(button).style(|style: &mut egui::Style| {
        style.spacing.item_spacing.y = 4.0;
    })
}

/// The frame of something that floats over the board.
pub(super) fn floating(context: &Context) -> egui::Frame {
    let colours = colours(context);
    egui::Frame::new()
        .fill(colours.panel)
        .stroke(Stroke::new(1.0, colours.raised))
        .corner_radius(10)
        .inner_margin(10)
}

/// Text on a tinted background, for warnings and errors.
pub(super) fn notice_ui(ui: &mut Ui, colour: Color32, text: &str) {
    let frame = egui::Frame::new()
        .fill(colours(ui).panel.lerp_to_gamma(colour, 0.14))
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

/// A panel without a frame, which reserves room at an edge of another panel.
pub(super) fn bare(panel: egui::Panel) -> egui::Panel {
    panel
        .frame(egui::Frame::new())
        .show_separator_line(false)
        .resizable(false)
}

/// A line of text to type in, of this width with its frame.
pub(super) fn field_ui(ui: &mut Ui, text: &mut String, hint: &str, width: f32) {
    /// Several times the longest real name of a player or an event.
    const MAX_LETTERS: usize = 300;
    let field = egui::TextEdit::singleline(text).hint_text(hint).margin(6);
    ui.add(field.char_limit(MAX_LETTERS).desired_width(width));
}
