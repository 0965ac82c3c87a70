//! The flags that name an engine.

use std::path::PathBuf;

use clap::Args;

use super::outcome::Failure;
use super::value_error::ValueError;
use kibitz_ecs::settings::{EngineSettings, MAX_SEARCH_SECONDS};

#[derive(Args)]
pub(super) struct EngineFlags {
    /// A UCI engine, or "built-in", in place of the one that is usual here
    #[arg(long, value_name = "PROGRAM")]
    engine: Option<PathBuf>,
    /// One of the engine's UCI options, like Threads=2; repeat it for more
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    engine_option: Vec<(String, String)>,
}

fn option(text: &str) -> Result<(String, String), ValueError> {
    let parts = text
        .split_once('=')
        .filter(|(name, _)| !name.trim().is_empty());
    let (name, value) = parts.ok_or(ValueError::EngineOption)?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// Reads a flag that gives an engine time to think.
pub(super) fn thinking_seconds(text: &str) -> Result<f32, ValueError> {
    let seconds = text.trim().replace(',', ".").parse().ok();
    seconds
        .filter(|seconds| *seconds > 0.0 && *seconds <= MAX_SEARCH_SECONDS)
        .ok_or(ValueError::ThinkingTime)
}

impl EngineFlags {
    /// Applies the flags to the settings. If the program changes, the old one's arguments and
    /// options are dropped.
    pub fn apply(&self, engine: &mut EngineSettings) -> Result<(), Failure> {
        if let Some(program) = self.engine.as_ref().filter(|p| **p != engine.program) {
            engine.program.clone_from(program);
            (engine.arguments, engine.options) = (Vec::new(), Vec::new());
            if engine.command().is_some_and(|c| c.locate().is_none()) {
                return Err(Failure::usage(format!(
                    "--engine: there is no program {}; give the path of a UCI engine, or built-in",
                    program.display()
                )));
            }
        }
        engine.options.extend(self.engine_option.iter().cloned());
        Ok(())
    }
}
