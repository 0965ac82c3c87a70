//! The sizes of the window's panels, which Kibitz itself writes down.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::SettingsError;
use super::checks::version_up_to;
use super::file::{config_folder, read_ron, write_ron};
use kibitz_game::cause;

const VERSION: u32 = 1;
const FORM: &str = "remove the file, and the panels get their usual sizes";

/// In points. A panel that nobody has resized has none, and follows the window.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PanelSizes {
    #[serde(deserialize_with = "version_up_to::<_, VERSION>")]
    version: u32,
    pub left: Option<f32>,
    pub right: Option<f32>,
    pub bottom: Option<f32>,
}

impl PanelSizes {
    pub fn usual_file() -> Option<PathBuf> {
        Some(config_folder()?.join("panels.ron"))
    }

    pub fn load(path: &Path) -> Result<Self, SettingsError> {
        if path.exists() {
            read_ron(path, "the panels' sizes", FORM)
        } else {
            Ok(Self::default())
        }
    }

    /// A file that cannot be read is first renamed to end in `.broken`.
    pub fn save(mut self, path: &Path) -> Result<(), SettingsError> {
        self.version = VERSION;
        write_ron(path, &self, Self::load(path).is_err()).map_err(|error| {
            SettingsError(format!(
                "{}: the panels' sizes cannot be saved ({}); make room, or allow writing there",
                path.display(),
                cause(&error)
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_form_still_opens_and_a_newer_one_is_refused_and_kept() {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples/panels-1.ron");
        let sizes = PanelSizes::load(&sample).unwrap();
        let read = [sizes.left, sizes.right, sizes.bottom];
        assert_eq!(read, [Some(280.0), Some(360.0), None]);

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("panels.ron");
        std::fs::write(&path, "(version: 2)").unwrap();
        let refusal = PanelSizes::load(&path).unwrap_err().to_string();
        assert!(refusal.contains("update Kibitz"), "{refusal}");
        sizes.save(&path).unwrap();
        assert_eq!(PanelSizes::load(&path), Ok(sizes));
        assert!(path.with_extension("1.broken").exists());
    }
}
