//! The weights and measures after the last whole epoch, from which training resumes.

use std::fmt::Display;
use std::path::PathBuf;

use candle_core::{Device, Tensor};
use serde::{Deserialize, Serialize};

use super::metrics::Epoch;
use super::model::Model;
use super::{Recipe, TrainError, save};
use crate::files::{self, FileError, FileFormat};

const FORMAT: FileFormat = FileFormat {
    magic: b"KIBITZCP",
    version: 1,
};

#[derive(Serialize, Deserialize)]
pub(super) struct TrainingCheckpoint {
    #[serde(skip)]
    pub path: PathBuf,
    pub recipe: Recipe,
    /// The checksum of the samples.
    pub samples: u32,
    pub epochs: Vec<Epoch>,
}

impl TrainingCheckpoint {
    pub fn save(&self, model: &Model) -> Result<(), TrainError> {
        let mut payload = Vec::new();
        for variable in model.variables() {
            let values: Vec<f32> = variable.flatten_all()?.to_vec1()?;
            payload.extend(values.into_iter().flat_map(f32::to_le_bytes));
        }
        let text = ron::to_string(self).unwrap_or_default();
        save(&self.path, &FORMAT.encode(&text, &payload))
    }

    /// Takes the epochs and the model's weights from the file, if there is one.
    pub fn resume(&mut self, model: &Model) -> Result<(), TrainError> {
        if !self.path.exists() {
            return Ok(());
        }
        let refuse = |fault: &dyn Display| {
            TrainError(format!(
                "{}: the checkpoint {fault}; give another --out, or --restart to replace it",
                self.path.display()
            ))
        };
        let bytes = files::read(&self.path).map_err(|error| refuse(&error))?;
        let (text, payload) = FORMAT.decode(&bytes).map_err(|error| refuse(&error))?;
        let saved: Self =
            ron::from_str(text).map_err(|error| refuse(&FileError::damaged(error)))?;
        if saved.recipe != self.recipe {
            return Err(refuse(&"comes from another recipe"));
        }
        if saved.samples != self.samples {
            return Err(refuse(&"comes from other positions"));
        }
        let mut values = payload.as_chunks().0.iter().map(|b| f32::from_le_bytes(*b));
        for variable in model.variables() {
            let values = values.by_ref().take(variable.elem_count());
            variable.set(&Tensor::from_iter(values, &Device::Cpu)?.reshape(variable.shape())?)?;
        }
        self.epochs = saved.epochs;
        Ok(())
    }
}
