//! What a table's camera sees, as components.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use kibitz_tracker::tracking::MovePictures;
use kibitz_tracker::vision::{Grid, Masks};

/// Where the board lies in its camera's picture, once it has been found.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq)]
pub struct BoardCorners(pub Option<Grid>);

/// The piece masks of the last picture that was read, once they have been learnt.
#[derive(Component, Debug, Clone, Default)]
pub struct PieceMasks(pub Option<Arc<Masks>>);

/// The pictures before and after each doubtful move, by game and ply.
#[derive(Component, Debug, Clone, Default)]
pub struct DoubtPictures(pub BTreeMap<(usize, usize), MovePictures>);
