//! A token or a password, from the environment or a file.

use std::path::Path;

use kibitz_ecs::settings::read_file;
use kibitz_game::cause;

/// It has no `Debug` and no `Display`, so it cannot be logged by accident.
#[derive(Clone)]
pub(crate) struct Secret(pub String);

/// Why a secret's file cannot be read: one line with the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SecretError(String);

impl Secret {
    fn first_line(text: &str) -> Option<Self> {
        let line = text.lines().map(str::trim).find(|line| !line.is_empty());
        line.map(|line| Self(line.to_owned()))
    }

    pub fn of_variable(variable: &str) -> Option<Self> {
        Self::first_line(&std::env::var(variable).ok()?)
    }

    /// The variable's value, or else the first line of the file that a setting names, if it does.
    pub fn find(variable: &str, file: &Path, setting: &str) -> Result<Option<Self>, SecretError> {
        let given = Self::of_variable(variable);
        if given.is_some() || file.as_os_str().is_empty() {
            return Ok(given);
        }
        // The file is not named: somebody may have written the secret itself in its place.
        let refuse = |why: &str| {
            SecretError(format!(
                "the file named by `{setting}` cannot be used ({why}); correct the setting, or \
                 set {variable}"
            ))
        };
        Self::first_line(&read_file(file).map_err(|error| refuse(&cause(&error)))?)
            .map(Some)
            .ok_or_else(|| refuse("it is empty"))
    }
}
