//! When a camera's focus and exposure are locked, so that they do not follow an arm.

use serde::{Deserialize, Serialize};

use crate::{CameraSettings, Picture};

/// Seconds for which the board must be in view before a lock, so that the camera has settled on it.
const SETTLE_SECONDS: f64 = 2.0;
/// Seconds between looks at the picture. A lock has shown its effect by the next.
const LOOK_SECONDS: f64 = 0.7;
/// Seconds for which the board must be gone, or the light changed, to end a lock. No arm stays
/// that long.
const RELEASE_SECONDS: f64 = 10.0;
/// Noise does not change brightness or sharpness by this factor. The room's light does, and so does
/// a camera that jumps to a stale value when it is locked.
const MAX_CHANGE_FACTOR: f32 = 1.3;

/// Something that a camera adjusts by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Control {
    Focus,
    Exposure,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Automatic,
    Locked,
}

impl Control {
    pub fn wanted(settings: &CameraSettings) -> impl Iterator<Item = Self> + use<> {
        let focus = settings.lock_focus.then_some(Self::Focus);
        focus
            .into_iter()
            .chain(settings.lock_exposure.then_some(Self::Exposure))
    }

    /// What it changes in a picture.
    fn measure(self, picture: &Picture) -> f32 {
        match self {
            Self::Focus => sharpness(picture),
            Self::Exposure => brightness(picture),
        }
    }
}

/// Each `measure` is from just before the lock, and each time is in seconds.
#[derive(Clone, Copy)]
enum LockState {
    Automatic {
        board_since: Option<f64>,
    },
    JustLocked {
        measure: f32,
    },
    Locked {
        measure: f32,
        right_at: f64,
    },
    /// Its lock spoilt the picture, so it stays automatic.
    Unfit,
}

impl LockState {
    const FREE: Self = Self::Automatic { board_since: None };

    fn mode(self) -> Mode {
        match self {
            Self::Automatic { .. } | Self::Unfit => Mode::Automatic,
            Self::JustLocked { .. } | Self::Locked { .. } => Mode::Locked,
        }
    }

    fn after(self, control: Control, picture: &Picture, has_board: bool, now: f64) -> Self {
        let is_like = |before: f32| {
            let measure = control.measure(picture);
            measure.max(before) <= MAX_CHANGE_FACTOR * measure.min(before)
        };
        let locked = |measure| Self::Locked {
            measure,
            right_at: now,
        };
        match self {
            Self::Automatic { .. } if !has_board => Self::FREE,
            Self::Automatic { board_since } => match board_since.unwrap_or(now) {
                since if now - since >= SETTLE_SECONDS => Self::JustLocked {
                    measure: control.measure(picture),
                },
                since => Self::Automatic {
                    board_since: Some(since),
                },
            },
            Self::JustLocked { measure } if is_like(measure) => locked(measure),
            Self::JustLocked { .. } | Self::Unfit => Self::Unfit,
            // Sharpness changes with the pieces and with the light, so it does not end a lock.
            Self::Locked { measure, .. }
                if has_board && (control == Control::Focus || is_like(measure)) =>
            {
                locked(measure)
            }
            Self::Locked { right_at, .. } if now - right_at >= RELEASE_SECONDS => Self::FREE,
            Self::Locked { .. } => self,
        }
    }
}

pub(super) struct ControlLocks {
    controls: Vec<(Control, LockState)>,
    next_look: f64,
}

impl ControlLocks {
    /// For controls that are automatic now. One that a person has set by hand is left alone.
    pub fn new(controls: impl Iterator<Item = Control>) -> Self {
        Self {
            controls: controls.map(|control| (control, LockState::FREE)).collect(),
            next_look: 0.0,
        }
    }

    /// What to change after a picture that came at this time, in seconds.
    pub fn after(&mut self, picture: &Picture, has_board: bool, now: f64) -> Vec<(Control, Mode)> {
        let mut changes = Vec::new();
        if now >= self.next_look {
            self.next_look = now + LOOK_SECONDS;
            for (control, state) in &mut self.controls {
                let before = state.mode();
                *state = state.after(*control, picture, has_board, now);
                changes.extend((state.mode() != before).then(|| (*control, state.mode())));
            }
        }
        changes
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
    use super::Control::{Exposure, Focus};
    use super::Mode::{Automatic, Locked};
    use super::*;

    /// The changes in a minute with a picture each second. `scene` gives a second's brightness,
    /// whether it is sharp, and whether the board is found.
    fn changes(scene: impl Fn(u8) -> (u8, bool, bool)) -> Vec<(u8, Control, Mode)> {
        let mut locks = ControlLocks::new(Control::wanted(&CameraSettings::default()));
        let mut all = Vec::new();
        for second in 0..60 {
            let (level, is_sharp, has_board) = scene(second);
            let (hard, soft) = ([0, 0, 0, 0, 4, 4, 4, 4], [0, 1, 2, 3, 4, 3, 2, 1]);
            let profile = if is_sharp { hard } else { soft };
            let stripes = Picture::from_fn(64, 8, |x, _| [level / 4 * profile[x % 8]; 3]);
            let changes = locks.after(&stripes, has_board, second.into());
            all.extend(
                changes
                    .into_iter()
                    .map(|change| (second, change.0, change.1)),
            );
        }
        all
    }

    #[test]
    fn the_locks_wait_for_the_board_and_end_when_it_is_gone() {
        let expected = [
            (22, Focus, Locked),
            (22, Exposure, Locked),
            (49, Focus, Automatic),
            (49, Exposure, Automatic),
        ];
        assert_eq!(changes(|at| (200, true, (20..40).contains(&at))), expected);
    }

    #[test]
    fn exposure_follows_the_room_and_not_an_arm() {
        let is_dim = |at| (10..15).contains(&at) || at >= 30;
        let later = changes(|at| (if is_dim(at) { 80 } else { 200 }, true, true)).split_off(2);
        assert_eq!(later, [(39, Exposure, Automatic), (42, Exposure, Locked)]);
    }

    #[test]
    fn a_lock_that_spoils_the_picture_is_undone_for_good() {
        let darker = changes(|at| (if at > 2 { 80 } else { 200 }, true, true));
        assert_eq!(darker[2..], [(3, Exposure, Automatic)]);
        assert_eq!(
            changes(|at| (200, at <= 2, true))[2..],
            [(3, Focus, Automatic)]
        );
    }
}
