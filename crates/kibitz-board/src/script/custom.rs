//! A developer's own steps, each under the name that a script calls it by.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use ron::error::SpannedResult;
use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

/// A custom step with its arguments, which takes its progress.
pub(super) type StepAction = Box<dyn Fn(&mut World, f32) + Send + Sync>;
type StepReader = Box<dyn Fn(&str) -> SpannedResult<StepAction> + Send + Sync>;

#[derive(Resource, Default)]
pub(super) struct CustomSteps(pub BTreeMap<String, StepReader>);

/// Lets an `App` take steps for scripts.
pub trait AddScriptStep {
    /// Offers a step to scripts as `Custom(name: "…", with: …)`, in place of any of that name.
    ///
    /// `show` gets the step's arguments and its progress, each time that this changes. It gets 1 at
    /// the end and when the script is interrupted, and 0 when a seek goes back before the step. So
    /// it should set what it shows from the progress alone, and not count on earlier calls.
    fn add_script_step<Arguments: DeserializeOwned + Send + Sync + 'static>(
        &mut self,
        name: &str,
        show: impl Fn(&mut World, &Arguments, f32) + Send + Sync + 'static,
    ) -> &mut Self;
}

impl AddScriptStep for App {
    fn add_script_step<Arguments: DeserializeOwned + Send + Sync + 'static>(
        &mut self,
        name: &str,
        show: impl Fn(&mut World, &Arguments, f32) + Send + Sync + 'static,
    ) -> &mut Self {
        let show = Arc::new(show);
        let read = move |text: &str| -> SpannedResult<StepAction> {
            let ron = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
            let (arguments, show): (Arguments, _) = (ron.from_str(text)?, show.clone());
            Ok(Box::new(move |world, progress| {
                show(world, &arguments, progress)
            }))
        };
        let mut steps = self.world_mut().get_resource_or_init::<CustomSteps>();
        steps.0.insert(name.to_owned(), Box::new(read));
        self
    }
}
