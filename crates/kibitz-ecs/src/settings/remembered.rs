//! Two small files that Kibitz itself writes: the last camera, and the Lichess login.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::SettingsError;
use super::checks::version_up_to;
use super::file::{config_folder, read_ron, to_ron, write_ron};
use kibitz_game::cause;

const VERSION: u32 = 1;

/// The source that the window last watched, as it would be typed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LastCamera {
    #[serde(deserialize_with = "version_up_to::<_, VERSION>")]
    version: u32,
    pub source: String,
}

/// It has no `Debug`, so that it cannot be logged by accident.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LichessLogin {
    #[serde(deserialize_with = "version_up_to::<_, VERSION>")]
    version: u32,
    /// The token is sent to this site and to no other.
    pub site: String,
    pub token: String,
}

fn unwritable(path: &Path, error: &io::Error) -> SettingsError {
    let (path, cause) = (path.display(), cause(error));
    SettingsError(format!(
        "{path}: it cannot be saved ({cause}); make room, or allow writing there"
    ))
}

impl LastCamera {
    pub fn usual_file() -> Option<PathBuf> {
        Some(config_folder()?.join("last-camera.ron"))
    }

    /// `None` if there is no such file.
    pub fn load(path: &Path) -> Result<Option<Self>, SettingsError> {
        let read = || read_ron(path, "the last camera", "remove the file");
        path.exists().then(read).transpose()
    }

    pub fn save(path: &Path, source: String) -> Result<(), SettingsError> {
        let (version, is_broken) = (VERSION, Self::load(path).is_err());
        write_ron(path, &Self { version, source }, is_broken).map_err(|e| unwritable(path, &e))
    }
}

impl LichessLogin {
    pub fn usual_file() -> Option<PathBuf> {
        Some(config_folder()?.join("lichess.ron"))
    }

    /// `None` if there is no such file. A fault is not quoted, since it may hold the token.
    pub fn load(path: &Path) -> Result<Option<Self>, SettingsError> {
        let unreadable = |_| {
            SettingsError(format!(
                "{}: the Lichess login is damaged, or from a newer Kibitz; log in again",
                path.display()
            ))
        };
        let read = || read_ron(path, "the login", "").map_err(unreadable);
        path.exists().then(read).transpose()
    }

    /// Only the user can read the file.
    pub fn save(path: &Path, site: String, token: String) -> Result<(), SettingsError> {
        let (version, folder) = (VERSION, path.parent().unwrap_or(path));
        let write = || -> io::Result<()> {
            let text = to_ron(&Self {
                version,
                site,
                token,
            })
            .map_err(io::Error::other)?;
            std::fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            writeln!(file, "{text}")?;
            file.as_file().sync_all()?;
            Ok(file.persist(path).map(drop)?)
        };
        write().map_err(|error| unwritable(path, &error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(name: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../tests/samples")
            .join(name)
    }

    #[test]
    fn the_first_versions_open() {
        let camera = LastCamera::load(&sample("last-camera-1.ron")).unwrap();
        assert_eq!(camera.unwrap().source, "0");
        let login = LichessLogin::load(&sample("lichess-1.ron"))
            .unwrap()
            .unwrap();
        assert_eq!([login.site, login.token], ["https://lichess.org", "sample"]);
    }

    #[test]
    fn a_login_is_private_and_a_damaged_one_is_not_quoted() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/lichess.ron");
        LichessLogin::save(&path, "site".to_owned(), "secret".to_owned()).unwrap();
        assert_eq!(LichessLogin::load(&path).unwrap().unwrap().token, "secret");
        #[cfg(unix)]
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077,
            0
        );
        std::fs::write(&path, "(token: secret)").unwrap();
        let refusal = LichessLogin::load(&path).err().unwrap().to_string();
        assert!(refusal.contains("log in again") && !refusal.contains("secret"));
    }
}
