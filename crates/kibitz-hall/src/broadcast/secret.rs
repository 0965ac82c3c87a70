//! A token or a password, from the environment or a file.

use std::path::Path;

use super::BroadcastError;
use kibitz_ecs::settings::read_file;
use kibitz_game::cause;

/// It has no `Debug` and no `Display`, so it cannot be logged by accident.
#[derive(Clone)]
pub(super) struct Secret(pub String);

impl Secret {
    /// The variable's value, or else the first line of the file that a setting names, if it does.
    pub fn find(
        variable: &str,
        file: &Path,
        setting: &str,
    ) -> Result<Option<Self>, BroadcastError> {
        let first_line = |text: &str| {
            let line = text.lines().map(str::trim).find(|line| !line.is_empty());
            line.map(|line| Self(line.to_owned()))
        };
        let given = std::env::var(variable).ok().and_then(|v| first_line(&v));
        if given.is_some() || file.as_os_str().is_empty() {
            return Ok(given);
        }
        // The file is not named: somebody may have written the secret itself in its place.
        let refuse = |why: &str| {
            BroadcastError(format!(
                "the file named by `{setting}` cannot be used ({why}); correct the setting, or \
                 set {variable}"
            ))
        };
        first_line(&read_file(file).map_err(|error| refuse(&cause(&error)))?)
            .map(Some)
            .ok_or_else(|| refuse("it is empty"))
    }
}
