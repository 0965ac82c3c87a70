//! A colour as a theme writes it.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

/// Red, green, blue and opacity in sRGB. As text it is `#rrggbb` or `#rrggbbaa`, as in CSS.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub [u8; 4]);

/// Text that is no colour.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no colour; write it like \"#ecd9b6\", or \"#ecd9b680\" to see through it")]
pub struct UnknownColour(String);

impl Colour {
    /// From `0xrrggbbaa`.
    #[doc(hidden)]
    pub const fn hex(digits: u32) -> Self {
        Self(digits.to_be_bytes())
    }

    /// The same colour, with its opacity multiplied by this.
    #[doc(hidden)]
    pub fn faded(self, share: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * share).round() as u8])
    }

    #[doc(hidden)]
    pub fn opaque(self) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, u8::MAX])
    }

    /// The contrast ratio of WCAG, from 1 to 21.
    #[doc(hidden)]
    pub fn contrast(self, other: Self) -> f32 {
        use bevy::color::Luminance;
        let [own, other] = [self, other].map(|it| it.bevy().luminance() + 0.05);
        own.max(other) / own.min(other)
    }

    /// For a panel.
    #[cfg(feature = "egui")]
    #[doc(hidden)]
    pub fn egui(self) -> bevy_egui::egui::Color32 {
        let [red, green, blue, alpha] = self.0;
        bevy_egui::egui::Color32::from_rgba_unmultiplied(red, green, blue, alpha)
    }

    /// For a material or a light.
    pub fn bevy(self) -> bevy::color::Color {
        let [red, green, blue, alpha] = self.0;
        bevy::color::Color::srgba_u8(red, green, blue, alpha)
    }
}

impl FromStr for Colour {
    type Err = UnknownColour;

    fn from_str(text: &str) -> Result<Self, UnknownColour> {
        let digits = text.trim().trim_start_matches('#');
        let digits = match digits.len() {
            3 | 4 => digits.chars().flat_map(|digit| [digit; 2]).collect(),
            _ => digits.to_owned(),
        };
        let is_hex = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        match u32::from_str_radix(&format!("{digits:f<8}"), 16) {
            Ok(value) if is_hex && matches!(digits.len(), 6 | 8) => Ok(Self::hex(value)),
            _ => Err(UnknownColour(text.to_owned())),
        }
    }
}

impl TryFrom<String> for Colour {
    type Error = UnknownColour;

    fn try_from(text: String) -> Result<Self, UnknownColour> {
        text.parse()
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match u32::from_be_bytes(self.0) {
            digits if digits & 0xff == 0xff => write!(f, "#{:06x}", digits >> 8),
            digits => write!(f, "#{digits:08x}"),
        }
    }
}
