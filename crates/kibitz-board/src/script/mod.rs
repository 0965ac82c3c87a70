//! Scripts: sequences of moves, camera shots, captions, arrows, sounds and a developer's own steps.

mod custom;
mod playback;
mod player;
mod state;
mod step;
mod timeline;

use std::path::Path;

use bevy::prelude::*;
use serde::Deserialize;

pub use custom::AddScriptStep;
pub use player::ScriptPlayer;
pub(crate) use step::NamedSquare;
pub use step::Step;
pub(crate) use timeline::{ScriptError, Timeline};

use crate::BoardSet;
use crate::requests::BeforeRequests;
use kibitz_ecs::settings::{SettingsError, known_version, read_ron};

/// The newest form of the file that this release reads.
const VERSION: u32 = 1;

const FORM: &str = "write a script like `(steps: [Caption(\"A trap\"), Play(4), Pause(2.0)])`";

/// A sequence of [`Step`]s, for a [`Film`](crate::Film) or the [`ScriptPlayer`].
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    #[serde(deserialize_with = "known_version::<_, VERSION>")]
    version: (),
    steps: Vec<Step>,
}

impl Script {
    /// Of these steps, in order.
    pub fn new(steps: impl IntoIterator<Item = Step>) -> Self {
        Self {
            version: (),
            steps: steps.into_iter().collect(),
        }
    }

    /// Reads a RON file. A fault names its line.
    pub fn load(file: &Path) -> Result<Self, SettingsError> {
        let mut script: Self = read_ron(file, "the script", FORM)?;
        find_sounds(&mut script.steps, file.parent().unwrap_or(file));
        Ok(script)
    }
}

/// A sound's file is named from the script's folder.
fn find_sounds(steps: &mut [Step], folder: &Path) {
    for step in steps {
        match step {
            Step::InOrder(steps) | Step::Together(steps) => find_sounds(steps, folder),
            Step::Sound(name) if name.contains('.') => {
                *name = folder.join(&name).to_string_lossy().into_owned();
            }
            _ => {}
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    let is_busy = |player: Res<ScriptPlayer>| player.is_busy();
    let systems = (
        player::play_script.in_set(BeforeRequests::Script),
        player::run_custom_steps
            .after(BoardSet::Move)
            .before(BoardSet::Dress),
    );
    app.init_resource::<ScriptPlayer>()
        .init_resource::<custom::CustomSteps>()
        .add_message::<crate::sounds::PlaySound>()
        .add_systems(Update, systems.distributive_run_if(is_busy));
}
