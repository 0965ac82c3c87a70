//! Reads a stage: the camera, lights and board anchor of a `.scn.ron` file.
//!
//! The file is a Bevy scene of Kibitz's own components only, so it outlasts Bevy's changes and
//! can be checked whole before anything is spawned.

use std::any::TypeId;
use std::ops::RangeInclusive;
use std::path::Path;
use std::{fs, io};

use bevy::asset::{AssetPath, LoadFromPath};
use bevy::prelude::*;
use bevy::reflect::TypeRegistry;
use bevy::world_serialization::serde::WorldDeserializer;

use crate::settings::plain_text;

/// Where the stage lies, in the source tree and in the user's config folder.
const FILE: &str = "scenes/table.scn.ron";
const BUILT_IN: &str = include_str!("../../scenes/table.scn.ron");
const VERSION: u32 = 1;
/// Bevy lights with no more directional lights than this.
const MOST_LAMPS: usize = 10;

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
pub(super) struct Backdrop {
    pub colour: (u8, u8, u8),
    /// The colour of the pool of light round the board.
    pub glow: (u8, u8, u8),
    /// The soft light from above, in candelas a square metre.
    pub daylight: f32,
}

/// Where the board stands. The pieces and the marks are children of its entity.
#[derive(Component, Reflect, Debug, Clone, Copy, Default, PartialEq)]
#[type_path = "kibitz"]
#[reflect(no_auto_register)]
pub(super) struct BoardAnchor {
    pub position: (f32, f32, f32),
    pub turn: f32,
}

/// Where the camera looks from, in degrees.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq)]
#[type_path = "kibitz"]
#[reflect(no_auto_register)]
pub(super) struct Viewpoint {
    pub azimuth: f32,
    pub elevation: f32,
    pub field_of_view: f32,
}

/// A distant light.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
#[type_path = "kibitz"]
#[reflect(no_auto_register)]
pub(super) struct Lamp {
    pub azimuth: f32,
    pub elevation: f32,
    pub colour: (u8, u8, u8),
    pub lux: f32,
    pub shadows: bool,
}

/// A stage that has been checked.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Stage {
    pub backdrop: Backdrop,
    pub anchor: BoardAnchor,
    pub viewpoint: Viewpoint,
    pub lamps: Vec<Lamp>,
}

impl Stage {
    /// The user's stage if there is one, else the built-in one. A bad file gives the built-in one
    /// and a complaint.
    pub fn load(config_folder: Option<&Path>) -> (Self, Option<String>) {
        let built_in = || Self::parse(BUILT_IN).expect("a test reads the built-in stage");
        let Some(path) = config_folder.map(|folder| folder.join(FILE)) else {
            return (built_in(), None);
        };
        let read = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return (built_in(), None),
            Err(error) => Err(error.to_string()),
            Ok(bytes) => Self::parse(&plain_text(&bytes)),
        };
        match read {
            Ok(stage) => (stage, None),
            Err(cause) => {
                let path = path.display();
                let complaint = format!(
                    "{path}: {cause}; mend or remove the file, the built-in stage is shown meanwhile"
                );
                (built_in(), Some(complaint))
            }
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut type_registry = TypeRegistry::new();
        type_registry.register::<(Format, Backdrop, BoardAnchor, Viewpoint, Lamp)>();
        let reader = WorldDeserializer {
            type_registry: &type_registry,
            load_from_path: &mut NoAssets,
        };
        let scene = ron::Options::default()
            .from_str_seed(text, reader)
            .map_err(|error| format!("line {}: {}", error.span.start.line, error.code))?;
        let components = scene
            .entities
            .into_iter()
            .flat_map(|entity| entity.components);
        let parts: Vec<_> = components.chain(scene.resources).collect();

        let Format { version } = one(&parts)?;
        if version != VERSION {
            return Err(format!(
                "it has version {version}, and this Kibitz reads version {VERSION}"
            ));
        }
        let stage = Self {
            backdrop: one(&parts)?,
            anchor: one(&parts)?,
            viewpoint: one(&parts)?,
            lamps: all(&parts)?,
        };
        stage.check().map(|()| stage)
    }

    fn check(&self) -> Result<(), String> {
        let within = |name: &str, value: f32, range: RangeInclusive<f32>| {
            let complaint = || {
                format!(
                    "{name} is {value}, not from {} to {}",
                    range.start(),
                    range.end()
                )
            };
            range.contains(&value).then_some(()).ok_or_else(complaint)
        };
        let angle = |name, value| within(name, value, -360.0..=360.0);
        let brightness = |name, value| within(name, value, 0.0..=100_000.0);
        brightness("daylight", self.backdrop.daylight)?;
        angle("turn", self.anchor.turn)?;
        for coordinate in <[f32; 3]>::from(self.anchor.position) {
            within("a position", coordinate, -8.0..=8.0)?;
        }
        angle("azimuth", self.viewpoint.azimuth)?;
        within(
            "the camera's elevation",
            self.viewpoint.elevation,
            super::view::ELEVATIONS,
        )?;
        within("field_of_view", self.viewpoint.field_of_view, 10.0..=90.0)?;
        within(
            "the number of lamps",
            self.lamps.len() as f32,
            0.0..=MOST_LAMPS as f32,
        )?;
        self.lamps.iter().try_for_each(|lamp| {
            angle("azimuth", lamp.azimuth)?;
            within("a lamp's elevation", lamp.elevation, -90.0..=90.0)?;
            brightness("lux", lamp.lux)
        })
    }
}

fn all<T: FromReflect + TypePath>(parts: &[Box<dyn PartialReflect>]) -> Result<Vec<T>, String> {
    parts
        .iter()
        .filter(|part| part.represents::<T>())
        .map(|part| {
            T::from_reflect(part.as_ref())
                .ok_or_else(|| format!("a {} lacks a field", T::type_path()))
        })
        .collect()
}

fn one<T: FromReflect + TypePath>(parts: &[Box<dyn PartialReflect>]) -> Result<T, String> {
    let [only] = <[T; 1]>::try_from(all(parts)?)
        .map_err(|found| format!("it needs one {} and has {}", T::type_path(), found.len()))?;
    Ok(only)
}

/// No component of a stage names an asset, so this is never asked.
struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, _: AssetPath<'static>) -> UntypedHandle {
        Handle::<Image>::default().untyped()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = r#"(
        resources: {
            "kibitz::Format": (version: 1),
            "kibitz::Backdrop": (colour: (1, 2, 3), glow: (4, 5, 6), daylight: 7),
        },
        entities: {
            1: (components: {"kibitz::BoardAnchor": (position: (0, 0, 1), turn: 90)}),
            2: (components: {"kibitz::Viewpoint": (azimuth: 10, elevation: 60, field_of_view: 40)}),
            3: (components: {"kibitz::Lamp":
                (azimuth: 0, elevation: 45, colour: (9, 9, 9), lux: 500, shadows: true)}),
        },
    )"#;

    fn load(text: impl AsRef<[u8]>) -> (Stage, Option<String>) {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("scenes")).unwrap();
        fs::write(folder.path().join(FILE), text).unwrap();
        Stage::load(Some(folder.path()))
    }

    #[test]
    fn the_built_in_stage_loads_when_the_user_has_none() {
        let folder = tempfile::tempdir().unwrap();
        let (stage, complaint) = Stage::load(Some(folder.path()));
        assert_eq!(complaint, None);
        assert!(stage.lamps.iter().any(|lamp| lamp.shadows));
    }

    #[test]
    fn a_users_stage_of_version_1_overrides_it_however_it_was_saved() {
        let from_windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
        let utf16 = from_windows.encode_utf16().flat_map(u16::to_le_bytes);
        let pasted = VERSION_1.replace(' ', "\u{a0}");
        for text in [
            VERSION_1.into(),
            utf16.collect(),
            from_windows.into_bytes(),
            pasted.into(),
        ] {
            let (stage, complaint) = load(text);
            assert_eq!(complaint, None);
            assert_eq!((stage.anchor.turn, stage.viewpoint.elevation), (90.0, 60.0));
            assert_eq!(
                (stage.backdrop.glow, stage.lamps[0].lux),
                ((4, 5, 6), 500.0)
            );
        }
    }

    #[test]
    fn a_broken_stage_gives_the_built_in_one_and_names_the_cause() {
        for (good, bad, cause) in [
            (VERSION_1, "", "line 1"),
            ("turn: 90", "turn 90", "line 7"),
            ("turn: 90", "tunr: 90", "tunr"),
            (", turn: 90", "", "kibitz::BoardAnchor lacks a field"),
            ("kibitz::Lamp", "kibitz::Lump", "kibitz::Lump"),
            ("version: 1", "version: 2", "version 2"),
            (
                "\"kibitz::Format\": (version: 1),",
                "",
                "one kibitz::Format",
            ),
            ("view: 40", "view: NaN", "field_of_view is NaN"),
            ("(9, 9, 9)", "(9, 9)", "line 10"),
            ("1: (components", "0: (components", "line 7"),
        ] {
            let (stage, complaint) = load(VERSION_1.replace(good, bad));
            let complaint = complaint.unwrap_or_default();
            assert!(
                complaint.contains(cause) && complaint.contains(FILE),
                "{bad}: {complaint}"
            );
            assert_eq!(stage, Stage::load(None).0);
        }
    }
}
