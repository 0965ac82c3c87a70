//! What a camera is asked for, and locking its focus and exposure once they have settled.

use opencv::videoio::{
    CAP_PROP_AUTO_EXPOSURE, CAP_PROP_AUTOFOCUS, CAP_PROP_FOURCC, CAP_PROP_FPS,
    CAP_PROP_FRAME_HEIGHT, CAP_PROP_FRAME_WIDTH,
};
use serde::Deserialize;

use super::Picture;

/// Seconds that a camera gets to find its focus and exposure, and to show what a lock did.
const SETTLE_SECONDS: f64 = 2.0;
const LOCK_SECONDS: f64 = 0.7;
/// Some cameras jump to a stale value when they are locked. That changes brightness or sharpness
/// by more than this factor, which noise does not.
const MAX_JUMP_FACTOR: f32 = 1.3;

/// What a camera is asked for. It gives the nearest that it has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CameraSettings {
    /// Width and height in pixels.
    pub size: (u16, u16),
    /// Frames a second.
    pub rate: u16,
    /// Whether it sends compressed frames, which lets several share a USB bus.
    pub mjpeg: bool,
    /// Whether the focus is held once it has settled, so that it does not follow an arm.
    pub lock_focus: bool,
    /// Likewise the exposure.
    pub lock_exposure: bool,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            size: (1280, 720),
            rate: 30,
            mjpeg: true,
            lock_focus: true,
            lock_exposure: true,
        }
    }
}

/// The number of an OpenCV property, and its value.
pub(super) type Property = (i32, i32);

/// Something that a camera adjusts by itself.
#[derive(Clone, Copy)]
struct Control {
    automatic: Property,
    locked: Property,
    /// What it changes in a picture.
    measure: fn(&Picture) -> f32,
}

const FOCUS: Control = Control {
    automatic: (CAP_PROP_AUTOFOCUS, 1),
    locked: (CAP_PROP_AUTOFOCUS, 0),
    measure: sharpness,
};

/// The values are Video4Linux's: aperture priority and manual.
const EXPOSURE: Control = Control {
    automatic: (CAP_PROP_AUTO_EXPOSURE, 3),
    locked: (CAP_PROP_AUTO_EXPOSURE, 1),
    measure: brightness,
};

impl CameraSettings {
    /// The format, in the order in which drivers need it.
    pub(super) fn format(&self) -> Vec<Property> {
        let mjpeg = (CAP_PROP_FOURCC, i32::from_le_bytes(*b"MJPG"));
        let mut properties = Vec::from_iter(self.mjpeg.then_some(mjpeg));
        properties.extend([
            (CAP_PROP_FRAME_WIDTH, self.size.0.into()),
            (CAP_PROP_FRAME_HEIGHT, self.size.1.into()),
            (CAP_PROP_FPS, self.rate.into()),
        ]);
        properties
    }
}

/// The controls that are to be locked. One that a person has set by hand is left alone.
#[derive(Default)]
pub(super) struct ControlLocks {
    /// Each with its measure just before it was locked.
    controls: Vec<(Control, Option<f32>)>,
    /// When the next step is due, in seconds since the first picture.
    due: Option<f64>,
}

impl ControlLocks {
    /// `value` gives a property as the camera has it now.
    pub fn new(settings: &CameraSettings, value: impl Fn(i32) -> i32) -> Self {
        let wanted = [
            (settings.lock_focus, FOCUS),
            (settings.lock_exposure, EXPOSURE),
        ];
        let is_automatic = |control: &Control| value(control.automatic.0) == control.automatic.1;
        Self {
            controls: wanted
                .into_iter()
                .filter(|(is_wanted, control)| *is_wanted && is_automatic(control))
                .map(|(_, control)| (control, None))
                .collect(),
            due: Some(SETTLE_SECONDS),
        }
    }

    /// What to ask of the camera after a picture that came at this time.
    pub fn after(&mut self, picture: &Picture, seconds: f64) -> Vec<Property> {
        let mut properties = Vec::new();
        if self.due.take_if(|due| seconds >= *due).is_some() {
            for (control, before) in &mut self.controls {
                let now = (control.measure)(picture);
                match before.replace(now) {
                    None => {
                        properties.push(control.locked);
                        self.due = Some(seconds + LOCK_SECONDS);
                    }
                    Some(before) if now.max(before) > MAX_JUMP_FACTOR * now.min(before) => {
                        properties.push(control.automatic);
                    }
                    Some(_) => {}
                }
            }
        }
        properties
    }

    /// The properties that put the camera back as it was.
    pub fn original_properties(&self) -> Vec<Property> {
        self.controls.iter().map(|c| c.0.automatic).collect()
    }
}

fn greens(picture: &Picture) -> impl Iterator<Item = f32> + Clone {
    picture.bgr().iter().skip(1).step_by(3).map(|&g| g.into())
}

fn brightness(picture: &Picture) -> f32 {
    let sum: f64 = greens(picture).map(f64::from).sum();
    1.0 + (sum / (picture.width() * picture.height()) as f64) as f32
}

/// The size of the steps between neighbours, which brightness alone does not change.
fn sharpness(picture: &Picture) -> f32 {
    let steps = greens(picture).zip(greens(picture).skip(1));
    let energy: f64 = steps.map(|(a, b)| f64::from((a - b).powi(2))).sum();
    (1.0 + energy).sqrt() as f32 / brightness(picture)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stripes of this brightness, with hard edges or with soft ones.
    fn stripes(level: u8, is_sharp: bool) -> Picture {
        let hard = [0, 0, 0, 0, 4, 4, 4, 4];
        let soft = [0, 1, 2, 3, 4, 3, 2, 1];
        let profile = if is_sharp { hard } else { soft };
        Picture::from_fn(64, 8, |x, _| [level / 4 * profile[x % 8]; 3])
    }

    /// What a camera is asked for in its first seconds, if after a lock it shows `locked`.
    fn asked(settings: CameraSettings, focus: i32, locked: &Picture) -> Vec<(u8, Property)> {
        let value = |property| if property == FOCUS.locked.0 { focus } else { 3 };
        let (mut locks, settled) = (ControlLocks::new(&settings, value), stripes(200, true));
        (0..8)
            .flat_map(|second| {
                let picture = if second > 2 { locked } else { &settled };
                let properties = locks.after(picture, second.into());
                properties
                    .into_iter()
                    .map(move |property| (second, property))
            })
            .collect()
    }

    #[test]
    fn focus_and_exposure_are_locked_once_they_have_settled() {
        let properties = asked(CameraSettings::default(), 1, &stripes(196, true));
        assert_eq!(properties, [(2, FOCUS.locked), (2, EXPOSURE.locked)]);
    }

    #[test]
    fn a_lock_that_spoils_the_picture_is_undone() {
        let properties = |locked| asked(CameraSettings::default(), 1, &locked).split_off(2);
        assert_eq!(properties(stripes(80, true)), [(3, EXPOSURE.automatic)]);
        assert_eq!(properties(stripes(200, false)), [(3, FOCUS.automatic)]);
    }

    #[test]
    fn a_control_set_by_hand_or_not_to_be_locked_is_left_alone() {
        let settings = CameraSettings {
            lock_exposure: false,
            ..CameraSettings::default()
        };
        assert_eq!(asked(settings, 0, &stripes(80, false)), []);
    }
}
