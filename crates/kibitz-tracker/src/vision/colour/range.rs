//! A range of hue, saturation and value.

use glam::Vec3A;
use serde::{Deserialize, Serialize};

use crate::vision::ImagePoint;
use kibitz_capture::Picture;

/// The hue range on each side of a clicked colour, in degrees. Shading shifts a hue by less.
const CLICK_HUES: f32 = 14.0;
/// The shares of a clicked saturation and value that a highlight and a shaded side still have.
const CLICK_SHARES: (f32, f32) = (0.65, 0.35);

/// A colour as hue in degrees, and saturation and value in percent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Hsv {
    pub hue: f32,
    pub saturation: f32,
    pub value: f32,
}

impl Hsv {
    /// From blue, green and red, each from 0 to 255.
    pub fn of(bgr: Vec3A) -> Self {
        let bgr = bgr.clamp(Vec3A::ZERO, Vec3A::splat(255.0));
        let [blue, green, red] = bgr.to_array();
        let most = bgr.max_element();
        let chroma = (most - bgr.min_element()).max(1e-3);
        let sixths = if most == red {
            (green - blue) / chroma
        } else if most == green {
            2.0 + (blue - red) / chroma
        } else {
            4.0 + (red - green) / chroma
        };
        Self {
            hue: (sixths * 60.0).rem_euclid(360.0),
            saturation: 100.0 * chroma / most.max(1.0),
            value: most / 2.55,
        }
    }
}

/// The colours that count as one side's paint. Each pair is an inclusive range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColourRange {
    /// Degrees from 0 to 360. When the first is the greater, it wraps round through red.
    pub hue: (u16, u16),
    /// Percent.
    pub saturation: (u8, u8),
    /// Percent.
    pub value: (u8, u8),
}

impl ColourRange {
    /// The range of the paint at a point of a picture. `None` outside it.
    pub fn at(picture: &Picture, point: ImagePoint) -> Option<Self> {
        let near = (0..25u8).filter_map(|tap| {
            let offset = glam::Vec2::new(f32::from(tap % 5), f32::from(tap / 5)) - 2.0;
            crate::vision::warp::colour_at(picture, point.vector().as_vec2() + offset)
        });
        let (sum, count) = near.fold((Vec3A::ZERO, 0.0), |(sum, n), bgr| (sum + bgr, n + 1.0));
        let paint = (count > 0.0).then(|| Hsv::of(sum / count))?;
        Some(Self::from_least(
            (paint.hue - CLICK_HUES, paint.hue + CLICK_HUES),
            paint.saturation * CLICK_SHARES.0,
            paint.value * CLICK_SHARES.1,
        ))
    }

    /// The range with no upper limit to saturation and value. The hues may lie past 0 or 360.
    pub(super) fn from_least(hue: (f32, f32), saturation: f32, value: f32) -> Self {
        let degrees = |hue: f32| hue.round().rem_euclid(360.0) as u16;
        Self {
            hue: (degrees(hue.0), degrees(hue.1)),
            saturation: (saturation.round() as u8, 100),
            value: (value.round() as u8, 100),
        }
    }

    /// Whether a pixel, given as blue, green and red, has this paint.
    pub fn contains(&self, bgr: [u8; 3]) -> bool {
        self.holds(Hsv::of(Vec3A::from_array(bgr.map(f32::from))))
    }

    pub(crate) fn holds(&self, colour: Hsv) -> bool {
        let within = |(first, last): (u8, u8), percent: f32| {
            percent >= f32::from(first) - 0.5 && percent <= f32::from(last) + 0.5
        };
        let (first, last) = self.hue;
        let (is_past, is_short) = (colour.hue >= first.into(), colour.hue <= last.into());
        let has_hue = if first <= last {
            is_past && is_short
        } else {
            is_past || is_short
        };
        has_hue && within(self.saturation, colour.saturation) && within(self.value, colour.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_on_red_gives_a_range_that_wraps_round() {
        let picture = Picture::from_fn(20, 20, |_, _| [20, 20, 200]);
        let range = ColourRange::at(&picture, ImagePoint { x: 0.0, y: 9.0 }).unwrap();
        assert_eq!(range.hue, (346, 14));
        let (bluish, yellowish, shaded) = ([45, 20, 200], [20, 45, 200], [9, 9, 90]);
        assert!(range.contains(bluish) && range.contains(yellowish) && range.contains(shaded));
        let (orange, pink, green) = ([20, 110, 200], [170, 170, 220], [20, 200, 20]);
        assert!(!range.contains(orange) && !range.contains(pink) && !range.contains(green));
    }

    #[test]
    fn a_click_beside_the_picture_gives_no_range() {
        let picture = Picture::from_fn(20, 20, |_, _| [20, 20, 200]);
        let beside = ImagePoint { x: 40.0, y: 9.0 };
        assert_eq!(ColourRange::at(&picture, beside), None);
    }
}
