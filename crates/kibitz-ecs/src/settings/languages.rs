//! The languages that the settings name.

use std::fmt;

use bevy::prelude::*;

use super::file::{config_folder, unreadable};
use super::{Settings, SettingsError, read_file};
use kibitz_language::{Language, LanguageError, say};

/// The language of all that the public reads or hears, and a second one for a screen.
#[derive(Resource, Debug, Clone)]
#[non_exhaustive]
pub struct Languages {
    /// The setting `language`.
    pub first: Language,
    /// The setting `second_language`.
    pub second: Option<Language>,
}

/// The same words in one or two languages. As text they have a slash between.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Bilingual {
    pub first: String,
    /// `None` where they would be the same.
    pub second: Option<String>,
}

impl Bilingual {
    /// With a line for each language.
    pub fn lines(&self) -> String {
        self.joined("\n")
    }

    pub fn from_lines(text: &str) -> Self {
        let (first, second) = text.split_once('\n').unzip();
        Self {
            first: first.unwrap_or(text).to_owned(),
            second: second.map(str::to_owned),
        }
    }

    fn joined(&self, between: &str) -> String {
        let second = self.second.iter().map(|second| [between, second].concat());
        self.first.clone() + &String::from_iter(second)
    }
}

impl From<String> for Bilingual {
    fn from(first: String) -> Self {
        Self {
            first,
            second: None,
        }
    }
}

impl fmt::Display for Bilingual {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.joined(" / "))
    }
}

impl From<Language> for Languages {
    fn from(first: Language) -> Self {
        Self {
            first,
            second: None,
        }
    }
}

impl Languages {
    #[doc(hidden)]
    pub fn each(&self, words: impl Fn(&Language) -> String) -> Bilingual {
        let first = words(&self.first);
        let second = self.second.as_ref().map(words).filter(|it| *it != first);
        Bilingual { first, second }
    }

    /// A message that has no arguments.
    #[doc(hidden)]
    pub fn text(&self, id: &str) -> Bilingual {
        self.each(|language| say!(language, id))
    }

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
    let own = file.exists().then(|| read(&file));
    Language::new(code, own.transpose()?.as_deref()).map_err(|error| {
        let file = file.display();
        SettingsError(match error {
            LanguageError::Syntax { line, .. } => format!("{file}:{line}: {error}"),
            LanguageError::Unknown(_) => format!("{error}, or write {file}"),
            _ => error.to_string(),
        })
    })
}

/// Fluent indents with plain spaces only. Within the words, other spaces and joiners have a meaning.
fn read(file: &std::path::Path) -> Result<String, SettingsError> {
    let text = read_file(file).map_err(|error| unreadable(file, "the language", &error))?;
    let indented = |line: &str| match line.trim_start() {
        words if words.len() < line.len() => format!("    {words}\n"),
        words => format!("{words}\n"),
    };
    Ok(text.lines().map(indented).collect())
}

impl FromWorld for Languages {
    fn from_world(world: &mut World) -> Self {
        Self::load(&world.get_resource_or_init::<Settings>()).unwrap_or_else(|error| {
            tracing::warn!("{error}");
            Language::default().into()
        })
    }
}
