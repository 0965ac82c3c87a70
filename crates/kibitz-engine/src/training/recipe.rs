//! What to train, and how.

use std::path::Path;

use ron::extensions::Extensions;
use serde::{Deserialize, Serialize};
use struct_patch::Patch;

use super::TrainError;
use crate::files;
use crate::network::shape::{Convolution, Output, Shape};

const SHIPPED: &str = include_str!("../../../../assets/network/recipe.ron");
const VERSION: u32 = 1;
/// A larger batch does not fit a small computer's memory.
const MAX_BATCH: usize = 1 << 16;

/// How a position is shown to the network.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Input {
    /// A plane of ones for each kind of piece.
    Twelve,
    /// One plane of the pieces' values, the opponent's negative.
    Signed,
}

/// `assets/network/recipe.ron` explains each field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Patch)]
#[patch(attribute(derive(Default, Deserialize)))]
#[patch(attribute(serde(rename = "Recipe", default, deny_unknown_fields)))]
pub struct Recipe {
    pub(super) version: u32,
    pub seed: u64,
    pub(super) input: Input,
    pub(super) convolutions: Vec<Convolution>,
    pub(super) dense: Vec<usize>,
    pub(super) output: Output,
    pub games: u64,
    pub depth: u32,
    pub(super) held_out: f64,
    pub epochs: usize,
    pub(super) batch: usize,
    pub(super) learning_rate: f64,
    pub(super) weight_decay: f64,
}

impl Default for Recipe {
    fn default() -> Self {
        ron::from_str(SHIPPED).expect("a test reads the built-in recipe")
    }
}

impl Recipe {
    /// The built-in recipe, overlaid by a file.
    pub fn open(path: &Path) -> Result<Self, TrainError> {
        let name = path.display();
        let text = files::read(path).and_then(|bytes| files::text(&bytes));
        let text = text
            .map_err(|fault| TrainError(format!("{name}: the recipe {fault}; give a RON file")))?;
        let ron = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        let changes: RecipePatch = ron.from_str(&(text + "\n")).map_err(|error| {
            TrainError(format!(
                "{name}:{}: {}; write a recipe like `(input: Signed, dense: [32, 16], epochs: 4)`",
                error.span.end.line, error.code
            ))
        })?;
        let mut recipe = Self::default();
        recipe.apply(changes);
        recipe
            .check()
            .map_err(|fault| TrainError(format!("{name}: {fault}")))?;
        Ok(recipe)
    }

    fn check(&self) -> Result<(), TrainError> {
        let rules = [
            (self.version <= VERSION, "this version needs a newer Kibitz"),
            (self.games >= 2, "`games` must be 2 or more"),
            (self.depth >= 1, "`depth` must be 1 or more"),
            (self.epochs >= 1, "`epochs` must be 1 or more"),
            (
                (1..=MAX_BATCH).contains(&self.batch),
                "`batch` must be from 1 to 65536",
            ),
            (
                self.held_out > 0.0 && self.held_out < 1.0,
                "`held_out` must lie between 0 and 1",
            ),
            (
                self.learning_rate.is_normal() && self.learning_rate > 0.0,
                "`learning_rate` must be above 0",
            ),
            (
                self.weight_decay.is_finite() && self.weight_decay >= 0.0,
                "`weight_decay` must be 0 or more",
            ),
        ];
        match rules.into_iter().find(|(holds, _)| !holds) {
            Some((_, fault)) => Err(TrainError(fault.to_owned())),
            None => self
                .shape()
                .check()
                .map_err(|error| TrainError(error.to_string())),
        }
    }

    pub(super) fn shape(&self) -> Shape {
        Shape {
            convolutions: self.convolutions.clone(),
            dense: self.dense.clone(),
            output: self.output,
        }
    }

    pub(super) fn to_ron(&self) -> String {
        ron::to_string(self).unwrap_or_default()
    }
}
