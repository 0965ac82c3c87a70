//! The display server that the environment names. Only Linux has one.

use std::any::Any;
use std::env;
use std::error::Error;

use x11rb::connection::Connection;
use x11rb::protocol::randr::ConnectionExt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DisplayServer {
    Wayland,
    X11,
}

impl DisplayServer {
    /// The one that a window opens on.
    pub fn named() -> Option<Self> {
        let names = [
            ("WAYLAND_DISPLAY", Self::Wayland),
            ("WAYLAND_SOCKET", Self::Wayland),
            ("DISPLAY", Self::X11),
        ];
        let is_set = |name: &str| env::var_os(name).is_some_and(|value| !value.is_empty());
        let found = names.into_iter().find(|(name, _)| is_set(name));
        found.filter(|_| cfg!(target_os = "linux")).map(|it| it.1)
    }

    /// Tests whether it answers, which winit can try only once in a process. Keep the returned
    /// connection until the window is open: an X server resets when its last client leaves.
    pub fn connect(self) -> Result<Box<dyn Any>, Box<dyn Error>> {
        if self == Self::X11 {
            let (server, screen) = x11rb::connect(None)?;
            // Under X11, winit keeps to the monitors that it finds at first.
            let root = server.setup().roots[screen].root;
            let found = server.randr_get_screen_resources_current(root)?.reply()?;
            for &crtc in &found.crtcs {
                let info = server.randr_get_crtc_info(crtc, found.config_timestamp)?;
                if info.reply()?.width > 0 {
                    return Ok(Box::new(server));
                }
            }
            return Err("it has no monitor".into());
        }
        #[cfg(unix)]
        if let (Some(name), None) = (
            env::var_os("WAYLAND_DISPLAY"),
            env::var_os("WAYLAND_SOCKET"),
        ) {
            let folder = env::var_os("XDG_RUNTIME_DIR").unwrap_or_default();
            std::os::unix::net::UnixStream::connect(std::path::Path::new(&folder).join(name))?;
        }
        Ok(Box::new(()))
    }
}
