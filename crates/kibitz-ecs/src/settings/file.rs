//! Finding and reading the user's file. Kibitz never writes to it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bevy::prelude::Message;
use directories::ProjectDirs;
use ron::error::SpannedError;
use ron::extensions::Extensions;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::text::read_plain;
use super::values::SettingsPatch;
use super::{Languages, Settings};
use kibitz_game::Replacement;
use kibitz_game::cause;

const FORM: &str = "write the settings like `(mirrored: true, move_seconds: 0.5, shadows: Off)`";

/// Why the user's settings were refused: one line with the file, the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(pub(super) String);

/// A theme or a stage was refused, and the last good one stays. It holds one line with the file,
/// the line in it and the cause.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
pub struct FileRefused(pub String);

impl FileRefused {
    /// Also warns of it on the terminal.
    pub fn logged(complaint: String) -> Self {
        tracing::warn!("{complaint}");
        Self(complaint)
    }
}

fn folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "kibitz")
}

/// Where the user's settings, profiles and stage are.
pub fn config_folder() -> Option<PathBuf> {
    Some(folders()?.config_dir().to_owned())
}

/// Where the window saves what is exported: the user's documents, or else the home folder.
pub fn exports_folder() -> PathBuf {
    let user = directories::UserDirs::new();
    let folder = user
        .as_ref()
        .map(|user| user.document_dir().unwrap_or(user.home_dir()));
    folder.unwrap_or(Path::new(".")).join("Kibitz")
}

/// Where games are saved unless the user says otherwise.
pub fn games_folder() -> Option<PathBuf> {
    Some(folders()?.data_dir().join("games"))
}

/// Where the phones' pairings and the certificate are kept.
pub fn phones_folder() -> Option<PathBuf> {
    Some(folders()?.data_dir().join("phones"))
}

impl Settings {
    /// The built-in settings overlaid by this file, or else by the user's own if there is one.
    pub fn load(file: Option<&Path>) -> Result<Self, SettingsError> {
        let usual = || Some(config_folder()?.join("config.ron")).filter(|p| p.exists());
        let Some(path) = file.map(Path::to_owned).or_else(usual) else {
            return Ok(Self::default());
        };
        let name = path.display();
        let text = read_plain(&path).map_err(|error| {
            SettingsError(format!(
                "{name}: the settings cannot be read ({}); give a RON file with --config",
                cause(&error)
            ))
        })?;
        let overlay: SettingsPatch = parse(&text, FORM)
            .map_err(|(line, fault)| SettingsError(format!("{name}:{line}: {fault}")))?;
        let settings = overlay.over(Self::default());
        Languages::load(&settings).map(|_| settings)
    }
}

/// What a RON file holds. `what` names it in an error message, and `form` tells how to write it.
pub fn read_ron<T: Default + DeserializeOwned>(
    path: &Path,
    what: &str,
    form: &str,
) -> Result<T, SettingsError> {
    parse(&read_text(path, what)?, form)
        .map_err(|(line, fault)| SettingsError(format!("{}:{line}: {fault}", path.display())))
}

/// A small text file, however it was saved. `what` names it in an error message.
pub fn read_text(path: &Path, what: &str) -> Result<String, SettingsError> {
    read_plain(path).map_err(|error| unreadable(path, what, &error))
}

pub(super) fn unreadable(path: &Path, what: &str, error: &io::Error) -> SettingsError {
    let (name, cause) = (path.display(), cause(error));
    SettingsError(format!(
        "{name}: {what} cannot be read ({cause}); check its name"
    ))
}

/// Replaces a file, whole or not at all. One that `is_broken` is first renamed to end in `.broken`.
pub(super) fn write_ron(path: &Path, stored: &impl Serialize, is_broken: bool) -> io::Result<()> {
    let file = draft(path, &(to_ron(stored).map_err(io::Error::other)? + "\n"))?;
    if is_broken {
        let mut names = (1..).map(|copy| path.with_extension(format!("{copy}.broken")));
        fs::rename(path, names.find(|name| !name.exists()).unwrap_or_default())?;
    }
    file.finish()
}

/// Makes a file that is not there yet, whole or not at all.
pub fn write_new(path: &Path, text: &str) -> io::Result<()> {
    draft(path, text)?.finish_as_new()
}

fn draft(path: &Path, text: &str) -> io::Result<Replacement> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = Replacement::of(path)?;
    file.write_all(text.as_bytes()).map(|()| file)
}

pub(super) fn to_ron(stored: &impl Serialize) -> ron::Result<String> {
    dialect().to_string_pretty(stored, ron::ser::PrettyConfig::new().depth_limit(3))
}

/// RON in which an optional value needs no `Some`.
fn dialect() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// What a text holds, or the line of the fault and its description. `form` tells how to write it.
pub(super) fn parse<T: Default + DeserializeOwned>(
    text: &str,
    form: &str,
) -> Result<T, (usize, String)> {
    let ron = dialect();
    // With `()` added, only a file that has nothing but comments parses as `()`.
    if ron.from_str::<()>(&format!("{text}\n()")).is_ok() {
        return Ok(T::default());
    }
    ron.from_str(&format!("{text}\n"))
        .map_err(|error| (line_of(&error, text), describe(&error.code, form)))
}

/// RON reports something missing at the next token or at the end, which may be lines further on.
/// So this gives the last line before it that has more than a comment.
fn line_of(error: &SpannedError, text: &str) -> usize {
    let place = error.span.end;
    let mut lines: Vec<String> = text.lines().take(place.line).map(Into::into).collect();
    if error.code == ron::Error::ExpectedComma
        && let Some(last) = lines.get_mut(place.line.saturating_sub(1))
    {
        *last = last.chars().take(place.col.saturating_sub(1)).collect();
    }
    let has_words = |line: &String| !line.trim().is_empty() && !line.trim().starts_with("//");
    lines.iter().rposition(has_words).unwrap_or(0) + 1
}

fn describe(error: &ron::Error, form: &str) -> String {
    use ron::Error::*;
    match error {
        Message(message) => message.clone(),
        NoSuchStructField {
            expected, found, ..
        } => format!(
            "there is no setting `{found}`; choose from {}",
            expected.join(", ")
        ),
        NoSuchEnumVariant {
            expected, found, ..
        } => format!(
            "`{found}` is no choice here; write {}",
            expected.join(" or ")
        ),
        DuplicateStructField { field, .. } => format!("`{field}` is set twice; remove one"),
        ExpectedString => "this setting is text; write it in double quotes, like \"p\"".to_owned(),
        ExpectedArray if form == FORM => {
            "this setting is a program and its arguments; write it like [\"lp\", \"-d\", \"hall\"]"
                .to_owned()
        }
        ExpectedBoolean => "this setting is on or off; write true or false".to_owned(),
        ExpectedFloat | ExpectedInteger => {
            "this setting is a number; write it without quotes or a unit".to_owned()
        }
        other => format!("{}; {form}", other.to_string().to_lowercase()),
    }
}
