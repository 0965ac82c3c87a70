//! The settings, the user's other files, and the folders that Kibitz writes to.

use std::io::Write;
use std::path::Path;

use super::finding::Finding;
use kibitz_ecs::settings::{Settings, Theme, config_folder, games_folder};
use kibitz_game::cause;
use kibitz_tangram::plugin::Figures;

/// The settings, or the built-in ones if the user's are broken.
pub(super) fn settings(named: Option<&Path>) -> (Settings, Finding) {
    let settings = match Settings::load(named) {
        Ok(settings) => settings,
        Err(error) => return (Settings::default(), Finding::fault(error)),
    };
    let usual = config_folder().unwrap_or_default().join("config.ron");
    let file = named.unwrap_or(&usual);
    let text = if file.exists() {
        file.display().to_string()
    } else {
        format!("the built-in ones; change them in {}", file.display())
    };
    (settings, Finding::ok(text))
}

pub(super) fn examine(settings: &Settings) -> Vec<Finding> {
    let (Some(games), Some(config)) = (games_folder(), config_folder()) else {
        return vec![Finding::fault(
            "there is no home folder; set HOME, or give --out",
        )];
    };
    let mut findings = vec![
        writable("saved games", &games),
        writable("profiles, themes and stages", &config),
    ];
    findings.extend(Theme::named(&settings.theme).err().map(Finding::fault));
    let figures = Figures::usual_folder().filter(|folder| folder.exists());
    findings.extend(figures.and_then(|folder| Figures::load(&folder).err().map(Finding::fault)));
    findings
}

/// A folder that does not exist yet is not created. Its nearest existing parent is tried instead.
fn writable(content: &str, folder: &Path) -> Finding {
    let nearest = folder.ancestors().find(|folder| folder.exists());
    let (nearest, name) = (nearest.unwrap_or(folder), folder.display());
    // Write a byte, since a full disk still accepts an empty file.
    let tried = tempfile::tempfile_in(nearest).and_then(|mut file| file.write_all(b"?"));
    match tried {
        Ok(()) => Finding::ok(format!("{content}: {name}")),
        Err(error) => Finding::fault(format!(
            "{content}: {name} cannot be written ({}); check the permissions and the free space \
             of {}",
            cause(&error),
            nearest.display()
        )),
    }
}
