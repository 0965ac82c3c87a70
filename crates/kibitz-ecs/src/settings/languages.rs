//! The languages that the settings name.

use bevy::prelude::*;

use super::file::{config_folder, read_text};
use super::{Settings, SettingsError};
use kibitz_language::{Language, LanguageError};

/// The language of all that the public reads or hears, and a second one for a screen.
#[derive(Resource, Debug, Clone)]
#[non_exhaustive]
pub struct Languages {
    /// The setting `language`.
    pub first: Language,
    /// The setting `second_language`.
    pub second: Option<Language>,
}

impl Languages {
    /// Those that the settings name, with the user's files in `languages/`.
    pub fn load(settings: &Settings) -> Result<Self, SettingsError> {
        let second = Some(settings.second_language.trim()).filter(|code| !code.is_empty());
        Ok(Self {
            first: load(settings.language.trim())?,
            second: second.map(load).transpose()?,
        })
    }
}

fn load(code: &str) -> Result<Language, SettingsError> {
    let folder = config_folder().unwrap_or_default();
    let file = folder.join(format!("languages/{code}.ftl"));
    let own = file.exists().then(|| read_text(&file, "the language"));
    Language::new(code, own.transpose()?.as_deref()).map_err(|error| {
        let file = file.display();
        SettingsError(match error {
            LanguageError::Syntax { line, .. } => format!("{file}:{line}: {error}"),
            LanguageError::Unknown(_) => format!("{error}, or write {file}"),
            _ => error.to_string(),
        })
    })
}

impl FromWorld for Languages {
    fn from_world(world: &mut World) -> Self {
        Self::load(&world.get_resource_or_init::<Settings>()).unwrap_or_else(|error| {
            tracing::warn!("{error}");
            Self {
                first: Language::default(),
                second: None,
            }
        })
    }
}
