//! The figures in play: the built-in ones, and the user's files over them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, ops};

use bevy::prelude::*;

use crate::vision::{Figure, FigureFile};
use kibitz_ecs::settings::{config_folder, read_ron, write_new};
use kibitz_game::cause;

const FORM: &str = "write a figure like `(pieces: [(shape: Large, at: (0, 0), turn: 45), ...])`";

/// Longer names do not fit on the screen.
const MAX_LETTERS: usize = 40;

/// The figures that are recognised and raced for.
#[derive(Resource, Clone)]
pub struct Figures(pub(super) Arc<[Figure]>);

/// Why a figure cannot be read or kept: one line with its file, the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FiguresError(String);

impl Default for Figures {
    fn default() -> Self {
        Self(Figure::built_in().into())
    }
}

impl ops::Deref for Figures {
    type Target = [Figure];

    fn deref(&self) -> &[Figure] {
        &self.0
    }
}

impl Figures {
    /// Where the user's figures are, unless another folder is named.
    pub fn usual_folder() -> Option<PathBuf> {
        Some(config_folder()?.join("figures"))
    }

    /// The built-in figures and those in a folder. A file replaces the figure of its name.
    pub fn load(folder: &Path) -> Result<Self, FiguresError> {
        let entries = fs::read_dir(folder).map_err(|error| {
            let (name, cause) = (folder.display(), cause(&error));
            FiguresError(format!(
                "{name}: the figures cannot be read ({cause}); give a folder"
            ))
        })?;
        let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| {
            file.extension()
                .is_some_and(|e| e.eq_ignore_ascii_case("ron"))
        });
        files.sort();
        let mut figures = Figure::built_in();
        for file in files {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            // Editors and other systems leave hidden copies.
            if stem.starts_with('.') {
                continue;
            }
            let refuse = |why: String| FiguresError(format!("{}: {why}", file.display()));
            let name = Self::name(&stem).map_err(|e| refuse(e.to_string()))?;
            let written: FigureFile =
                read_ron(&file, "the figure", FORM).map_err(|e| FiguresError(e.to_string()))?;
            let figure = written.check(&name).map_err(|e| refuse(e.to_string()))?;
            match figures.iter_mut().find(|other| other.name == name) {
                Some(other) => *other = figure,
                None => figures.push(figure),
            }
        }
        Ok(Self(figures.into()))
    }

    /// The name that a figure is filed and printed under.
    pub fn name(typed: &str) -> Result<String, FiguresError> {
        let name = typed.trim().to_lowercase();
        let is_plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_ '".contains(c));
        match name.chars().count() {
            _ if name == "none" => Err(FiguresError(
                "`none` stands for no figure; choose another name".into(),
            )),
            1..=MAX_LETTERS if is_plain => Ok(name),
            _ => Err(FiguresError(format!(
                "that is no name for a figure; use up to {MAX_LETTERS} letters, digits and hyphens"
            ))),
        }
    }

    /// Writes a new figure's file into a folder, and gives its path. It replaces no file.
    pub fn keep(figure: &Figure, folder: &Path) -> Result<PathBuf, FiguresError> {
        let file = folder.join(format!("{}.ron", figure.name));
        match write_new(&file, &figure.to_ron()) {
            Ok(()) => Ok(file),
            Err(_) if file.exists() => Err(FiguresError(format!(
                "{}: there is a figure of this name already; remove it, or choose another name",
                file.display()
            ))),
            Err(error) => Err(FiguresError(format!(
                "{}: cannot be written ({}); give another folder with --figures",
                file.display(),
                cause(&error)
            ))),
        }
    }
}
