//! `kibitz pair`, and the codes that a running `watch` or `track` prints for its phones.

use std::collections::HashMap;
use std::io::{IsTerminal, stderr};

use bevy::prelude::*;
use clap::Args;
use qrcodegen::{QrCode, QrCodeEcc};

use super::outcome::{Failure, Outcome};
use super::terminal::{draw, print, say};
use kibitz_ecs::feed::{CameraFeed, KibitzSet};
use kibitz_ecs::settings::Settings;
use kibitz_hall::phone::{CERTIFICATE_ADVICE, PhoneStatus, ask_for_new_code};

/// The light border round a code, in modules.
const QUIET_ZONE: i32 = 3;

#[derive(Args)]
pub(super) struct PairFlags {
    /// The phone's number, which is its board's unless the source gives another
    #[arg(value_name = "N", default_value_t = 1)]
    number: u16,
}

pub(super) fn run(flags: &PairFlags, settings: &Settings) -> Result<Outcome, Failure> {
    let link = ask_for_new_code(flags.number.into());
    let link = link.map_err(|error| Failure::new(error.to_string()))?;
    draw_code(&link);
    explain_warning(settings);
    print(&format!("{link}\n"))?;
    Ok(Outcome::Done)
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, print_new_codes.in_set(KibitzSet::Present));
}

fn print_new_codes(
    phones: Query<(Entity, &CameraFeed, &PhoneStatus), Changed<PhoneStatus>>,
    settings: Res<Settings>,
    mut printed: Local<HashMap<Entity, String>>,
) {
    let mut new = Vec::new();
    for (source, feed, status) in &phones {
        if let Some(link) = &status.link
            && printed.insert(source, link.clone()).as_ref() != Some(link)
        {
            new.push((&feed.label, link));
        }
    }
    // The shorter name first puts phone 9 before phone 10.
    new.sort_by_key(|(name, _)| (name.len(), *name));
    for (name, link) in &new {
        say(&format!("{name}: scan the code below, or open {link}"));
        draw_code(link);
    }
    if !new.is_empty() {
        explain_warning(&settings);
    }
}

fn explain_warning(settings: &Settings) {
    if settings.phone.certificate.as_os_str().is_empty() {
        say(CERTIFICATE_ADVICE);
    }
}

/// Two rows of modules to a line. The light ones are the ink, since a log is mostly read on black.
fn draw_code(link: &str) {
    let Ok(code) = QrCode::encode_text(link, QrCodeEcc::Low) else {
        return;
    };
    let (white_on_black, plain) = if stderr().is_terminal() {
        ("\x1b[97;40m", "\x1b[0m")
    } else {
        ("", "")
    };
    let span = -QUIET_ZONE..code.size() + QUIET_ZONE;
    let line = |y| {
        let glyph = |x| match (code.get_module(x, y), code.get_module(x, y + 1)) {
            (false, false) => '█',
            (false, true) => '▀',
            (true, false) => '▄',
            (true, true) => ' ',
        };
        let glyphs = String::from_iter(span.clone().map(glyph));
        format!("{white_on_black}{glyphs}{plain}\n")
    };
    draw(&String::from_iter(span.clone().step_by(2).map(line)));
}
