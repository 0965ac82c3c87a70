//! The folder of camera profiles.

use std::path::{Path, PathBuf};
use std::{fs, io};

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use super::checks::version_up_to;
use super::file::{config_folder, parse, write_ron};
use super::text::read_plain;
use super::{Profile, SettingsError};
use kibitz_capture::is_same_camera;
use kibitz_game::cause;

const VERSION: u32 = 1;
/// The most letters of a camera's key in a file's name. A checksum tells the rest apart.
const MAX_NAME_LENGTH: usize = 60;
const FORM: &str = "write the profile like `(version: 1, profile: (event: \"Club night\"))`";

/// Where profiles are kept, one file for each camera. The default keeps none.
#[derive(Resource, Debug, Clone, Default)]
pub struct Profiles(Option<PathBuf>);

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ProfileFile {
    #[serde(deserialize_with = "version_up_to::<_, VERSION>")]
    version: u32,
    /// For people to read.
    camera: String,
    pub profile: Profile,
}

impl ProfileFile {
    pub fn new(camera: &str, profile: Profile) -> Self {
        Self {
            version: VERSION,
            camera: camera.to_owned(),
            profile,
        }
    }
}

impl Profiles {
    /// In `cameras/` under the user's config folder.
    pub fn usual() -> Self {
        Self(config_folder().map(|folder| folder.join("cameras")))
    }

    /// In another folder, which is made when there is a profile for it.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self(Some(folder.into()))
    }

    /// The file of a camera, given by its [key](kibitz_capture::Address::camera_key).
    pub fn file(&self, camera: &str) -> Option<PathBuf> {
        let words = camera.split(|c: char| !c.is_ascii_alphanumeric());
        let mut name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
        name.truncate(MAX_NAME_LENGTH);
        // FNV-1a, since the names must stay the same in every release.
        let step = |sum: u32, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        let checksum = camera.bytes().fold(0x811c_9dc5, step);
        Some(self.0.as_ref()?.join(format!("{name}-{checksum:08x}.ron")))
    }

    /// A camera's profile, or the default one if it has none.
    pub fn load(&self, camera: &str) -> Result<Profile, SettingsError> {
        let Some(path) = self.file(camera) else {
            return Ok(Profile::default());
        };
        if !path.exists()
            && let Some(profile) = self.migrate(camera)
        {
            return Ok(profile);
        }
        load(&path).map_err(|fault| {
            SettingsError(format!(
                "{}{fault} (this camera starts without its profile, and the file is kept)",
                path.display()
            ))
        })
    }

    /// The profile of a stream that Kibitz 0.1 saved under its address. That may hold a key, so
    /// the file gets the stream's name, unless other streams may share it.
    fn migrate(&self, camera: &str) -> Option<Profile> {
        let files = fs::read_dir(self.0.as_ref()?).ok()?.flatten();
        let (path, stored) = files
            .map(|file| file.path())
            .filter(|path| path.is_file())
            .find_map(|path| {
                let text = read_plain(&path).ok()?;
                let stored = parse::<ProfileFile>(&text, FORM).ok()?;
                let is_its =
                    is_same_camera(&stored.camera, camera) && self.file(&stored.camera)? == path;
                is_its.then_some((path, stored))
            })?;
        let is_shared = stored.camera.ends_with('…');
        if !is_shared
            && self.save(camera, &stored.profile).is_ok()
            && let Err(error) = fs::remove_file(path)
        {
            let cause = cause(&error);
            tracing::warn!("{camera}: its former profile cannot be removed ({cause}); remove it");
        }
        Some(stored.profile)
    }

    /// Replaces a camera's profile, whole or not at all. A file that cannot be read as a profile
    /// is first renamed to end in `.broken`.
    pub fn save(&self, camera: &str, profile: &Profile) -> Result<(), SettingsError> {
        let Some(path) = self.file(camera) else {
            return Ok(());
        };
        let stored = ProfileFile::new(camera, profile.clone());
        write_ron(&path, &stored, load(&path).is_err()).map_err(|error| {
            SettingsError(format!(
                "{}: the set-up is in use but cannot be saved ({}); make room, or allow writing \
                 there",
                path.display(),
                cause(&error)
            ))
        })
    }
}

/// Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
enum ProfileFault {
    #[error(": {}; mend or remove it", cause(.0))]
    Unreadable(io::Error),
    #[error(":{0}: {1}")]
    Syntax(usize, String),
}

fn load(path: &Path) -> Result<Profile, ProfileFault> {
    let text = match read_plain(path) {
        Err(error) if !path.exists() && error.kind() != io::ErrorKind::PermissionDenied => {
            return Ok(Profile::default());
        }
        read => read.map_err(ProfileFault::Unreadable)?,
    };
    match parse::<ProfileFile>(&text, FORM) {
        Ok(stored) => Ok(stored.profile),
        Err((line, fault)) => Err(ProfileFault::Syntax(line, fault)),
    }
}
