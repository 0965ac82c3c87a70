//! What pictures of known positions teach about one set.
//!
//! The pictures are kept, and nothing that the network made of them, so that any release can learn
//! from them again. That work is put off until a position has to be recognised.

use std::sync::{Arc, OnceLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use ndarray::Array1;
use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board};

use super::network::{CLASSES, EMPTY, Output};
use super::viewpoint::upright_outputs;
use crate::vision::{Evidence, Framing, Grid};
use kibitz_capture::Picture;

/// Each takes a fifth of a second to learn from.
const MAX_PICTURES: usize = 3;
/// The empty squares that are learnt from: a quarter of the board, of both colours.
const SOME_SQUARES: Bitboard = Bitboard(0x1188_4422_4411_2288);
/// The log odds that an identical example gives its class.
const EXAMPLE_WEIGHT: f32 = 8.0;
/// That falls by a factor of e each time that the cosine of their features falls by this much.
const EXAMPLE_WIDTH: f32 = 0.5;

/// The newest pictures of known positions that one camera has seen.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct KnownSet(Vec<Arc<KnownPicture>>);

#[derive(Serialize, Deserialize)]
struct KnownPicture {
    /// The placement, as in a FEN.
    shows: String,
    #[serde(flatten)]
    framing: Framing,
    /// In Base64.
    jpeg: String,
    #[serde(skip)]
    examples: OnceLock<Examples>,
}

/// What each of some pictures has shown.
#[derive(Clone, Default)]
pub(crate) struct Examples(Vec<Arc<PictureExamples>>);

struct PictureExamples {
    /// What the features of the set's pieces have in common, which tells no kind from another.
    mean: Array1<f32>,
    /// Classes, each with the direction from that mean to one square's features.
    directions: Vec<(usize, Array1<f32>)>,
}

fn direction(features: &Array1<f32>, mean: &Array1<f32>) -> Array1<f32> {
    let offset = features - mean;
    &offset / offset.dot(&offset).sqrt().max(f32::EPSILON)
}

impl KnownSet {
    /// Keeps the board's part of a frame. `evidence` was read from it.
    pub(crate) fn add(
        &mut self,
        picture: &Picture,
        grid: &Grid,
        evidence: &Evidence,
        shows: &Board,
    ) {
        if let Some((framing, jpeg)) = Framing::cut_in_detail(picture, grid, evidence) {
            self.0
                .drain(..self.0.len().saturating_sub(MAX_PICTURES - 1));
            self.0.push(Arc::new(KnownPicture {
                shows: shows.to_string(),
                framing,
                jpeg: BASE64_STANDARD.encode(jpeg),
                examples: OnceLock::new(),
            }));
        }
    }

    /// A picture that cannot be read teaches nothing.
    pub(crate) fn examples(&self) -> Examples {
        let newest = self.0.iter().rev().take(MAX_PICTURES);
        let each = newest.map(|it| it.examples.get_or_init(|| it.learn().unwrap_or_default()));
        Examples(each.flat_map(|examples| examples.0.clone()).collect())
    }
}

impl KnownPicture {
    fn learn(&self) -> Option<Examples> {
        let jpeg = BASE64_STANDARD.decode(&self.jpeg).ok()?;
        let (picture, board) = (self.framing.paste(&jpeg)?, self.shows.parse().ok()?);
        let grid = Some(self.framing.grid()).filter(|grid| grid.corners().is_ok())?;
        Some(Examples::of(&picture, &grid, &board))
    }
}

impl Examples {
    pub fn of(picture: &Picture, grid: &Grid, shows: &Board) -> Self {
        let squares = shows.occupied() | SOME_SQUARES;
        let classes = squares
            .into_iter()
            .map(|at| shows.role_at(at).map_or(EMPTY, usize::from));
        let all = Vec::from_iter(classes.zip(upright_outputs(picture, grid, squares)));
        let pieces = all.iter().filter(|it| it.0 != EMPTY);
        let sum = pieces.map(|it| it.1.features.clone()).reduce(|a, b| a + b);
        let examples = sum.map(|sum| {
            let mean = sum / shows.occupied().count() as f32;
            let towards = |(class, it): &(usize, Output)| (*class, direction(&it.features, &mean));
            let directions = all.iter().map(towards).collect();
            Arc::new(PictureExamples { mean, directions })
        });
        Self(Vec::from_iter(examples))
    }

    /// The log odds that each class gains by its nearest example. Another set's are all far away.
    pub(super) fn support(&self, output: &Output) -> [f32; CLASSES] {
        let of_cosine = |cosine: f32| EXAMPLE_WEIGHT * ((cosine - 1.0) / EXAMPLE_WIDTH).exp();
        // A kind with no example is neither likelier nor less likely for that.
        let mut support = [of_cosine(0.0); CLASSES];
        for picture in &self.0 {
            let own = direction(&output.features, &picture.mean);
            for (class, example) in &picture.directions {
                support[*class] = of_cosine(example.dot(&own)).max(support[*class]);
            }
        }
        support
    }
}
