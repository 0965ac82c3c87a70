//! Reads a stage: the camera, lights and board anchor of a `.scn.ron` file.
//!
//! The file is a Bevy scene with only Kibitz's own components. So it survives changes in Bevy, and
//! can be checked before anything is spawned.

use std::any::TypeId;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bevy::asset::{AssetPath, LoadFromPath};
use bevy::prelude::*;
use bevy::reflect::TypeRegistry;
use bevy::world_serialization::serde::WorldDeserializer;

use crate::StageName;
use kibitz_ecs::settings::{SettingsError, read_text};

/// From just above the table to straight down, in degrees.
pub(crate) const ELEVATIONS: RangeInclusive<f32> = 10.0..=90.0;
const VERSION: u32 = 1;
/// Bevy lights with no more directional lights than this.
const MAX_LAMPS: usize = 10;

#[derive(Reflect)]
#[type_path = "kibitz"]
#[reflect(no_auto_register)]
struct Format {
    version: u32,
}

/// What surrounds the board.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq)]
#[type_path = "kibitz"]
#[reflect(no_auto_register)]
pub(crate) struct Backdrop {
    pub colour: (u8, u8, u8),
    /// The colour of the pool of light round the board.
    pub glow: (u8, u8, u8),
    /// The soft light from above, in candelas a square metre.
    pub daylight: f32,
}

/// Where the board stands.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq)]
#[type_path = "kibitz"]
#[reflect(no_auto_register)]
pub struct BoardAnchor {
    pub position: (f32, f32, f32),
    pub turn: f32,
}

/// Where the camera looks from, in degrees.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq)]
#[type_path = "kibitz"]
#[reflect(no_auto_register)]
pub(crate) struct Viewpoint {
    pub azimuth: f32,
    pub elevation: f32,
    pub field_of_view: f32,
}

/// A distant light.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
#[type_path = "kibitz"]
#[reflect(no_auto_register)]
pub(crate) struct Lamp {
    pub azimuth: f32,
    pub elevation: f32,
    pub colour: (u8, u8, u8),
    pub lux: f32,
    pub shadows: bool,
}

/// A stage that has been checked.
#[derive(Resource, Debug, Clone, PartialEq)]
pub(crate) struct Stage {
    pub backdrop: Backdrop,
    pub anchor: BoardAnchor,
    pub viewpoint: Viewpoint,
    pub lamps: Vec<Lamp>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StageError {
    #[error(transparent)]
    Unreadable(#[from] SettingsError),
    #[error("{}: line {line}: {cause}; mend or remove the file", path.display())]
    Invalid {
        path: PathBuf,
        line: usize,
        cause: String,
    },
}

/// What is wrong with a stage, and where.
struct StagePartError {
    /// The path of a type, and which of its mentions in the file, from 0.
    part: (&'static str, usize),
    /// The field of that part, if one is at fault.
    field: &'static str,
    cause: String,
}

impl StagePartError {
    fn new<T: TypePath>(index: usize, field: &'static str, cause: String) -> Self {
        let part = (T::type_path(), index);
        Self { part, field, cause }
    }

    /// Counts from 1. A part that is missing has no line, and gets the first.
    fn line(&self, text: &str) -> usize {
        let lines = text
            .lines()
            .map(|line| line.split("//").next().unwrap_or(line));
        let code = lines.collect::<Vec<_>>().join("\n");
        let part = code.match_indices(self.part.0).nth(self.part.1);
        let start = part.map_or(0, |(start, _)| start);
        let place = start + code[start..].find(self.field).unwrap_or(0);
        code[..place].matches('\n').count() + 1
    }
}

impl StageName {
    /// The possible paths of the user's stage in a config folder. The first that exists is used.
    pub(super) fn files(self, config_folder: &Path) -> Vec<PathBuf> {
        let names: &[&str] = match self {
            Self::Review => &["review", "table"],
            Self::Exhibition => &["exhibition"],
        };
        let file = |name| config_folder.join(format!("scenes/{name}.scn.ron"));
        names.iter().map(file).collect()
    }
}

impl Stage {
    pub fn built_in(name: StageName) -> Self {
        let text = match name {
            StageName::Review => include_str!("../../../../scenes/review.scn.ron"),
            StageName::Exhibition => include_str!("../../../../scenes/exhibition.scn.ron"),
        };
        Self::parse(text).expect("a test reads the built-in stages")
    }

    /// The user's stage if there is one, else the built-in one.
    pub fn load(name: StageName, config_folder: Option<&Path>) -> Result<Self, StageError> {
        let mut files = config_folder
            .into_iter()
            .flat_map(|folder| name.files(folder));
        let Some(path) = files.find(|file| file.exists()) else {
            return Ok(Self::built_in(name));
        };
        let text = read_text(&path, "the stage")?;
        Self::parse(&text).map_err(|(line, cause)| StageError::Invalid { path, line, cause })
    }

    fn parse(text: &str) -> Result<Self, (usize, String)> {
        let mut type_registry = TypeRegistry::new();
        type_registry.register::<(Format, Backdrop, BoardAnchor, Viewpoint, Lamp)>();
        let reader = WorldDeserializer {
            type_registry: &type_registry,
            load_from_path: &mut NoAssets,
        };
        let scene = ron::Options::default()
            .from_str_seed(text, reader)
            .map_err(|error| (error.span.start.line, error.code.to_string()))?;
        let components = scene
            .entities
            .into_iter()
            .flat_map(|entity| entity.components);
        let parts: Vec<_> = components.chain(scene.resources).collect();
        Self::from_parts(&parts).map_err(|fault| (fault.line(text), fault.cause))
    }

    fn from_parts(parts: &[Box<dyn PartialReflect>]) -> Result<Self, StagePartError> {
        let Format { version } = one(parts)?;
        if version != VERSION {
            let cause =
                format!("it has version {version}, and this Kibitz reads version {VERSION}");
            return Err(StagePartError::new::<Format>(0, "version", cause));
        }
        let stage = Self {
            backdrop: one(parts)?,
            anchor: one(parts)?,
            viewpoint: one(parts)?,
            lamps: all(parts, MAX_LAMPS)?,
        };
        stage.check().map(|()| stage)
    }

    fn check(&self) -> Result<(), StagePartError> {
        const ANGLES: RangeInclusive<f32> = -360.0..=360.0;
        const BRIGHTNESSES: RangeInclusive<f32> = 0.0..=100_000.0;
        within::<Backdrop>(0, "daylight", self.backdrop.daylight, BRIGHTNESSES)?;
        within::<BoardAnchor>(0, "turn", self.anchor.turn, ANGLES)?;
        for coordinate in <[f32; 3]>::from(self.anchor.position) {
            within::<BoardAnchor>(0, "position", coordinate, -8.0..=8.0)?;
        }
        within::<Viewpoint>(0, "azimuth", self.viewpoint.azimuth, ANGLES)?;
        within::<Viewpoint>(0, "elevation", self.viewpoint.elevation, ELEVATIONS)?;
        within::<Viewpoint>(
            0,
            "field_of_view",
            self.viewpoint.field_of_view,
            10.0..=90.0,
        )?;
        self.lamps.iter().enumerate().try_for_each(|(index, lamp)| {
            within::<Lamp>(index, "azimuth", lamp.azimuth, ANGLES)?;
            within::<Lamp>(index, "elevation", lamp.elevation, -90.0..=90.0)?;
            within::<Lamp>(index, "lux", lamp.lux, BRIGHTNESSES)
        })
    }
}

fn within<T: TypePath>(
    index: usize,
    field: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<(), StagePartError> {
    let cause = || {
        format!(
            "{field} is {value}, not from {} to {}",
            range.start(),
            range.end()
        )
    };
    range
        .contains(&value)
        .then_some(())
        .ok_or_else(|| StagePartError::new::<T>(index, field, cause()))
}

fn all<T: FromReflect + TypePath>(
    parts: &[Box<dyn PartialReflect>],
    most: usize,
) -> Result<Vec<T>, StagePartError> {
    let name = T::type_path();
    let read = |(index, part): (usize, &dyn PartialReflect)| {
        let fault = |cause| StagePartError::new::<T>(index, "", cause);
        if index >= most {
            return Err(fault(format!("this {name} is one too many")));
        }
        T::from_reflect(part).ok_or_else(|| fault(format!("a {name} lacks a field")))
    };
    let own = parts
        .iter()
        .map(Box::as_ref)
        .filter(|part| part.represents::<T>());
    own.enumerate().map(read).collect()
}

fn one<T: FromReflect + TypePath>(parts: &[Box<dyn PartialReflect>]) -> Result<T, StagePartError> {
    let missing = || StagePartError::new::<T>(0, "", format!("it needs one {}", T::type_path()));
    all(parts, 1)?.pop().ok_or_else(missing)
}

/// No component of a stage names an asset, so this is never asked.
struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, _: AssetPath<'static>) -> UntypedHandle {
        Handle::<Image>::default().untyped()
    }
}

#[cfg(test)]
mod tests;
