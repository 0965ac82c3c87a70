//! A phone as the source: choosing it, the code that pairs it, and its state.

use bevy_egui::egui::{self, Color32, ColorImage, TextureHandle, TextureOptions, Ui, Vec2};
use qrcodegen::{QrCode, QrCodeEcc};

use super::theme;
use kibitz_capture::Address;
use kibitz_ecs::feed::{CameraFeed, Origin};
use kibitz_ecs::settings::Settings;
use kibitz_hall::phone::{CERTIFICATE_ADVICE, PhoneStatus};

/// The light border round the code, in modules.
const QUIET_ZONE: i32 = 3;
/// The code's largest share of the panel's height.
const CODE_SHARE: f32 = 0.38;

/// The button that makes a phone the source.
pub(super) fn choose_phone_ui(ui: &mut Ui, feed: &CameraFeed) -> Option<Origin> {
    let is_in_use = Address::new(&feed.label).phone().is_some() && !feed.state.is_over();
    let row = ui.horizontal_wrapped(|ui| {
        let button = ui.add_enabled(!is_in_use, theme::main_button("Use a phone"));
        ui.weak("Scan a code, and its browser is the camera");
        button.clicked()
    });
    ui.add_space(10.0);
    row.inner.then(|| Origin::Typed("phone".to_owned()))
}

/// The origin as the source of this board, so that each board has its own phone.
pub(super) fn for_board(origin: Origin, board: usize) -> Origin {
    let Origin::Typed(text) = &origin else {
        return origin;
    };
    let address = Address::new(text).for_board(board);
    let phone = address.phone();
    phone.map_or(origin, |phone| Origin::Typed(phone.to_typed()))
}

/// The code that pairs a phone, with its link.
#[derive(Default)]
pub(super) struct PairingCode(Option<(String, TextureHandle)>);

impl PairingCode {
    pub fn ui(&mut self, ui: &mut Ui, link: &str, settings: &Settings) {
        if self.0.as_ref().is_none_or(|(shown, _)| shown != link) {
            let load = |image| {
                ui.ctx()
                    .load_texture("code", image, TextureOptions::NEAREST)
            };
            self.0 = image_of(link).map(|image| (link.to_owned(), load(image)));
        }
        if let Some((_, texture)) = &self.0 {
            let room = ui
                .available_width()
                .min(ui.max_rect().height() * CODE_SHARE);
            // Each module gets the same whole number of pixels.
            let modules = texture.size_vec2().x / ui.pixels_per_point();
            let side = (room / modules).floor().max(1.0) * modules;
            ui.vertical_centered(|ui| ui.image((texture.id(), Vec2::splat(side))));
        }
        ui.label("Scan this with a phone on the same Wi-Fi as this computer.");
        if settings.phone.certificate.as_os_str().is_empty() {
            ui.label(egui::RichText::new(CERTIFICATE_ADVICE).small().weak());
        }
        if ui.button("Copy the address").clicked() {
            ui.ctx().copy_text(link.to_owned());
        }
    }
}

/// What is shown once a phone is paired. Returns whether another is to be paired.
pub(super) fn paired_ui(ui: &mut Ui, status: &PhoneStatus) -> bool {
    if let Some(percent) = status.low_battery {
        let warning = format!("The phone's battery is at {percent}%; plug it in");
        theme::notice_ui(ui, theme::colours(ui).unsure, &warning);
    }
    let button = ui.button("Pair another phone");
    let hint = "This phone stops being the camera. The game goes on.";
    button.on_hover_text(hint).clicked()
}

fn image_of(link: &str) -> Option<ColorImage> {
    let code = QrCode::encode_text(link, QrCodeEcc::Low).ok()?;
    let span = -QUIET_ZONE..code.size() + QUIET_ZONE;
    let places = span.clone().flat_map(|y| span.clone().map(move |x| (x, y)));
    let colour = |(x, y)| Color32::from_gray(if code.get_module(x, y) { 0 } else { 255 });
    let pixels = places.map(colour).collect();
    Some(ColorImage::new([span.len(); 2], pixels))
}
