//! Locks the operator's shortcuts, since visitors can reach a keyboard that serves as a clock.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_egui::EguiInput;
use bevy_egui::egui::{Event, Key, Modifiers};

use super::kiosk::{PublicCamera, PublicWindow};
use kibitz_ecs::settings::Settings;

/// Seconds for which a screen returns how to unlock it: when it is new, and after a key that it
/// ignores.
const HINT_SECONDS: f64 = 6.0;
/// Seconds in which the code has to be typed.
const ASKING_SECONDS: f64 = 15.0;
/// Seconds after which it locks itself again, since an operator may forget to.
const OPEN_SECONDS: f64 = 60.0;

#[derive(Debug, Clone, PartialEq)]
enum LockState {
    Locked,
    /// Locked, with a hint on how to unlock it.
    Hinting,
    /// With the digits so far.
    Asking(String),
    Open,
}

/// Times are those of `Time<Real>`.
#[derive(Resource, Debug)]
pub(super) struct Lock {
    state: LockState,
    /// When the state returns to [`LockState::Locked`].
    until: f64,
}

impl Default for Lock {
    fn default() -> Self {
        Self {
            state: LockState::Hinting,
            until: HINT_SECONDS,
        }
    }
}

impl Lock {
    pub fn is_open(&self) -> bool {
        self.state == LockState::Open
    }

    /// The hint to show, and until when.
    pub fn notice(&self) -> Option<(String, f64)> {
        let words = match &self.state {
            LockState::Locked => return None,
            LockState::Hinting => "Ctrl+Alt+U  unlocks the keys".to_owned(),
            LockState::Asking(typed) => format!("Type the code  {}", "•".repeat(typed.len())),
            LockState::Open => {
                "Ctrl+O  controls      Ctrl+Q  quit      Ctrl+Alt+U  lock".to_owned()
            }
        };
        Some((words, self.until))
    }

    fn pass_time(&mut self, now: f64) {
        if now >= self.until {
            self.state = LockState::Locked;
        }
    }

    /// Handles a key, and returns whether it is passed on. The clock's keys never use Ctrl or Alt.
    fn press(&mut self, key: Key, held: Modifiers, code: &str, now: f64) -> bool {
        let is_toggle = key == Key::U && held.ctrl && held.alt;
        let is_digit = matches!(key.name().as_bytes(), [b'0'..=b'9']);
        let (state, seconds) = match &mut self.state {
            LockState::Open | LockState::Asking(_) if is_toggle => (LockState::Locked, 0.0),
            _ if is_toggle && code.is_empty() => (LockState::Open, OPEN_SECONDS),
            _ if is_toggle => (LockState::Asking(String::new()), ASKING_SECONDS),
            LockState::Open => return true,
            LockState::Asking(typed) if is_digit => {
                typed.push_str(key.name());
                if typed.len() < code.len() {
                    return false;
                } else if typed == code {
                    (LockState::Open, OPEN_SECONDS)
                } else {
                    (LockState::Hinting, HINT_SECONDS)
                }
            }
            LockState::Locked if held.ctrl && matches!(key, Key::O | Key::Q) => {
                (LockState::Hinting, HINT_SECONDS)
            }
            _ => return !(held.ctrl || held.alt),
        };
        (self.state, self.until) = (state, now + seconds);
        false
    }
}

/// Removes the keys that the lock blocks from the public screen's input.
pub(super) fn filter_keys(
    mut lock: ResMut<Lock>,
    mut input: Single<&mut EguiInput, With<PublicCamera>>,
    (settings, time): (Res<Settings>, Res<Time<Real>>),
) {
    let (code, now) = (&settings.exhibition.unlock_code, time.elapsed_secs_f64());
    lock.pass_time(now);
    input.0.events.retain(|event| match *event {
        Event::Key {
            key,
            pressed: true,
            repeat,
            modifiers,
            ..
        } => !repeat && lock.press(key, modifiers, code, now),
        _ => true,
    });
}

/// Keeps Alt+F4 from closing the public window while it is locked.
pub(super) fn filter_close_requests(
    lock: Res<Lock>,
    mut requests: ResMut<Messages<WindowCloseRequested>>,
    public: Query<(), With<PublicWindow>>,
    mut exit: MessageWriter<AppExit>,
) {
    let mut all = requests.get_cursor();
    if all
        .read(&requests)
        .any(|closed| public.contains(closed.window))
    {
        requests.clear();
        exit.write_batch(lock.is_open().then_some(AppExit::Success));
    }
}

/// For a system that reads the keyboard itself, and not through egui.
#[derive(SystemParam)]
pub struct KeyGuard<'w, 's> {
    lock: Option<Res<'w, Lock>>,
    public: Query<'w, 's, (), With<PublicWindow>>,
}

impl KeyGuard<'_, '_> {
    /// Whether a key in this window is the operator's.
    pub fn admits(&self, window: Entity) -> bool {
        !self.public.contains(window) || self.lock.as_ref().is_some_and(|lock| lock.is_open())
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;

    /// Those of the keys that get through. `!` is Ctrl+Alt+U, `q` is Ctrl+Q, and `~` is a minute.
    fn passed(code: &str, keys: &str) -> String {
        let (mut lock, mut now) = (Lock::default(), 100.0);
        let passes = |name: &char| {
            now += if *name == '~' { OPEN_SECONDS } else { 1.0 };
            lock.pass_time(now);
            let (key, held) = match name {
                '~' => return false,
                '!' => (Key::U, Modifiers::CTRL | Modifiers::ALT),
                'q' => (Key::Q, Modifiers::CTRL),
                _ => (Key::from_name(&name.to_string()).unwrap(), Modifiers::NONE),
            };
            lock.press(key, held, code, now)
        };
        keys.chars().filter(passes).collect()
    }

    #[test]
    fn only_the_clocks_keys_pass_until_it_is_unlocked_and_it_locks_itself_again() {
        assert_eq!(passed("", "qp1q"), "p1");
        assert_eq!(passed("", "q!qp!q"), "qp");
        assert_eq!(passed("", "!q~qp"), "qp");
    }

    #[test]
    fn a_code_has_to_be_right_and_in_time_and_the_clock_works_meanwhile() {
        assert_eq!(passed("407", "!q4p07q"), "pq");
        assert_eq!(passed("407", "!408q7q"), "7");
        assert_eq!(passed("407", "!40~7q"), "7");
        assert_eq!(passed("407", "407q"), "407");
    }

    #[test]
    fn the_public_window_closes_only_once_it_is_unlocked() {
        for (state, exits) in [(LockState::Locked, 0), (LockState::Open, 1)] {
            let mut world = World::new();
            world.insert_resource(Lock { state, until: 0.0 });
            world.init_resource::<Messages<AppExit>>();
            world.init_resource::<Messages<WindowCloseRequested>>();
            let window = world.spawn(PublicWindow).id();
            world.write_message(WindowCloseRequested { window });
            world.run_system_once(filter_close_requests).unwrap();
            let requests = world.resource::<Messages<WindowCloseRequested>>();
            assert!(requests.is_empty(), "Bevy would close the window");
            assert_eq!(world.resource::<Messages<AppExit>>().len(), exits);
        }
    }
}
