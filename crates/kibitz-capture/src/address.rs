//! What a person typed for a source, and how to show it without its password.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};

use super::PhoneAddress;
use super::login::escape_login;
use super::secrets::{split_scheme, without_secrets};

/// Where pictures come from. Neither `Display` nor `Debug` shows a password or a key.
#[derive(Clone, PartialEq, Eq)]
pub struct Address(pub(super) Location);

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Location {
    Camera(u16),
    Path(PathBuf),
    Phone(PhoneAddress),
    Url { scheme: String, rest: String },
}

impl Address {
    /// Reads a camera number, a phone, a stream's address or a path. A file that exists wins over the rest.
    ///
    /// Text may be pasted: spaces and quotes round it, `file://` and `~/` are understood.
    pub fn new(typed: impl AsRef<OsStr>) -> Self {
        let path = Path::new(typed.as_ref());
        let Some(text) = path.to_str().filter(|_| !path.exists()) else {
            return Self(Location::Path(path.into()));
        };
        let text = text.trim_matches(|c: char| c.is_whitespace() || "\"'“”‘’".contains(c));
        if let Some(phone) = PhoneAddress::parse(text) {
            return Self(Location::Phone(phone));
        }
        let home = || Some(std::env::home_dir()?.join(text.strip_prefix("~/")?));
        Self(match (text.parse(), split_scheme(text)) {
            (Ok(number), _) => Location::Camera(number),
            (_, Some((scheme, rest))) if scheme == "file" => Location::Path(rest.into()),
            (_, Some((scheme, rest))) => Location::Url {
                scheme,
                rest: escape_login(rest),
            },
            _ => Location::Path(home().unwrap_or_else(|| text.into())),
        })
    }

    /// The file, folder or device, if the address is a path.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Location::Path(path) => Some(path),
            _ => None,
        }
    }

    /// The phone, if the address is one.
    pub fn phone(&self) -> Option<&PhoneAddress> {
        match &self.0 {
            Location::Phone(phone) => Some(phone),
            _ => None,
        }
    }

    /// The address as the source of this board. Each board that names `phone` has its own.
    pub fn for_board(self, board: usize) -> Self {
        match self.0 {
            Location::Phone(phone) => Self(Location::Phone(phone.for_board(board))),
            other => Self(other),
        }
    }

    /// Whether it names a camera, a stream or a pipe, as far as can be told without opening it.
    pub fn seems_live(&self) -> bool {
        match &self.0 {
            Location::Path(path) if path.exists() => !path.is_file() && !path.is_dir(),
            Location::Path(path) => path.starts_with("/dev"),
            Location::Camera(_) | Location::Phone(_) | Location::Url { .. } => true,
        }
    }

    /// A text that names it again. It may hold a password.
    pub fn as_typed(&self) -> Option<String> {
        match &self.0 {
            Location::Camera(number) => Some(number.to_string()),
            Location::Path(path) => std::path::absolute(path)
                .ok()?
                .into_os_string()
                .into_string()
                .ok(),
            Location::Phone(phone) => Some(phone.to_typed()),
            Location::Url { scheme, rest } => Some(format!("{scheme}://{rest}")),
        }
    }

    /// Whether Kibitz fetches it over a network.
    pub fn is_stream(&self) -> bool {
        matches!(self.0, Location::Url { .. })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Location::Camera(number) => write!(f, "camera {number}"),
            Location::Phone(phone) => phone.fmt(f),
            Location::Path(path) if path.exists() => path.display().fmt(f),
            Location::Path(path) => f.write_str(&without_secrets(&path.to_string_lossy())),
            Location::Url { scheme, rest } => {
                f.write_str(&without_secrets(&format!("{scheme}://{rest}")))
            }
        }
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Address({self})")
    }
}
