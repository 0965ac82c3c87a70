//! The trained network: the first three stages of ResNet-18 and a small head, run on the CPU.

use std::sync::LazyLock;

use glam::{DVec2, Vec3};
use half::f16;
use ndarray::{Array1, Array2, Array4, ArrayView1};
use safetensors::SafeTensors;

use super::crop::{CROP_HEIGHT, CROP_WIDTH};

static WEIGHTS: &[u8] = include_bytes!("../../../../../assets/recogniser/weights.safetensors");
/// It takes 12 MB, so it is unpacked only when it is first needed.
static NETWORK: LazyLock<Network> = LazyLock::new(Network::built_in);

/// An empty square, pawn to king, and a square under an arm.
pub(super) const CLASSES: usize = 8;
pub(super) const EMPTY: usize = 0;
pub(super) const COVERED: usize = CLASSES - 1;
const BLOCKS: usize = 6;
/// Crops that are read together. More would be no quicker, and take more memory.
const BATCH: usize = 8;
/// As in training.
const MEAN: f32 = 0.45;
const DEVIATION: f32 = 0.226;

/// What the network makes of one crop.
#[derive(Clone)]
pub(super) struct Output {
    pub logits: [f32; CLASSES],
    /// The log odds that the piece is one of the lighter side's.
    pub lightness: f32,
    /// How far the true line of sight is from the assumed one, to the right and away.
    pub sight_error: DVec2,
    pub colour: Vec3,
    /// What the head decides by. Like pieces have like features.
    pub features: Array1<f32>,
}

/// Crops, rows, columns and channels.
type Images = Array4<f32>;

struct Layer {
    /// A row for each output.
    weights: Array2<f32>,
    bias: Array1<f32>,
}

struct Block {
    first: Layer,
    second: Layer,
    /// Present in a block that halves the picture.
    shortcut: Option<Layer>,
}

struct Network {
    stem: Layer,
    blocks: Vec<Block>,
    narrow: Layer,
    embedding: Layer,
    output: Layer,
}

pub(super) fn read(crops: &[&[u8]]) -> Vec<Output> {
    let batches = crops.chunks(BATCH);
    batches.flat_map(|batch| NETWORK.read(batch)).collect()
}

fn relu<D: ndarray::Dimension>(values: ndarray::Array<f32, D>) -> ndarray::Array<f32, D> {
    values.mapv_into(|value| value.max(0.0))
}

impl Layer {
    fn named(tensors: &SafeTensors, name: &str) -> Option<Self> {
        let values = |part: &str| {
            let tensor = tensors.tensor(&format!("{name}.{part}")).ok()?;
            let halves = tensor.data().as_chunks().0.iter();
            Some(Vec::from_iter(
                halves.map(|bytes| f16::from_le_bytes(*bytes).to_f32()),
            ))
        };
        let (weights, bias) = (values("weight")?, values("bias")?);
        let shape = (bias.len(), weights.len() / bias.len());
        Some(Self {
            weights: Array2::from_shape_vec(shape, weights).ok()?,
            bias: bias.into(),
        })
    }

    /// `inputs` has one input after another.
    fn apply(&self, inputs: &[f32]) -> Array2<f32> {
        let shape = (inputs.len() / self.weights.ncols(), self.weights.ncols());
        let rows = ndarray::ArrayView2::from_shape(shape, inputs).expect("the rows are whole");
        rows.dot(&self.weights.t()) + &self.bias
    }

    /// Lays the window of each output pixel out as a row, so that one product does the rest.
    fn convolve(&self, images: &Images, stride: usize) -> Images {
        let (count, height, width, channels) = images.dim();
        let side = (self.weights.ncols() / channels).isqrt();
        let (rows, columns, reach) = (height / stride, width / stride, side / 2);
        let pixels = images.as_slice().expect("images are in row order");
        let mut windows = vec![0.0; count * rows * columns * self.weights.ncols()];
        for (index, window) in windows.chunks_exact_mut(self.weights.ncols()).enumerate() {
            let (image, x) = (index / (rows * columns), index % columns * stride);
            let y = index / columns % rows * stride;
            let (left, right) = (x.saturating_sub(reach), (x + reach + 1).min(width));
            for row in y.saturating_sub(reach)..(y + reach + 1).min(height) {
                let from = ((image * height + row) * width + left) * channels;
                let to = ((row + reach - y) * side + left + reach - x) * channels;
                let length = (right - left) * channels;
                window[to..][..length].copy_from_slice(&pixels[from..][..length]);
            }
        }
        let shape = (count, rows, columns, self.bias.len());
        let outputs = self.apply(&windows).into_shape_clone(shape);
        outputs.expect("each window has an output")
    }
}

/// The largest value in each 3×3 window, at every other pixel. Negative values become zero.
fn pool(images: &Images) -> Images {
    let (count, height, width, channels) = images.dim();
    let pixels = images.as_slice().expect("images are in row order");
    let mut pooled = Images::zeros((count, height / 2, width / 2, channels));
    let outputs = pooled.as_slice_mut().expect("images are in row order");
    for (index, output) in outputs.chunks_exact_mut(channels).enumerate() {
        let (x, row) = (index % (width / 2) * 2, index / (width / 2) * 2);
        let top = if row % height == 0 { row } else { row - 1 };
        for (row, x) in (top..row + 2).flat_map(|r| (x.max(1) - 1..x + 2).map(move |x| (r, x))) {
            let pixel = &pixels[(row * width + x) * channels..][..channels];
            for (largest, value) in output.iter_mut().zip(pixel) {
                *largest = largest.max(*value);
            }
        }
    }
    pooled
}

impl Network {
    fn built_in() -> Self {
        let tensors = SafeTensors::deserialize(WEIGHTS).expect("the built-in weights are whole");
        let layer = |name: &str| Layer::named(&tensors, name).expect("each layer is built in");
        let block = |index: usize| Block {
            first: layer(&format!("blocks.{index}.first")),
            second: layer(&format!("blocks.{index}.second")),
            shortcut: Layer::named(&tensors, &format!("blocks.{index}.shortcut")),
        };
        Self {
            stem: layer("stem"),
            blocks: (0..BLOCKS).map(block).collect(),
            narrow: layer("narrow"),
            embedding: layer("embedding"),
            output: layer("output"),
        }
    }

    fn read(&self, crops: &[&[u8]]) -> Vec<Output> {
        let levels = crops.iter().copied().flatten();
        let levels = levels.map(|level| (f32::from(*level) / 255.0 - MEAN) / DEVIATION);
        let shape = (crops.len(), CROP_HEIGHT, CROP_WIDTH, 3);
        let images = Images::from_shape_vec(shape, levels.collect()).expect("crops have one size");
        let mut images = pool(&self.stem.convolve(&images, 2));
        for block in &self.blocks {
            let stride = 1 + usize::from(block.shortcut.is_some());
            let inner = relu(block.first.convolve(&images, stride));
            if let Some(shortcut) = &block.shortcut {
                images = shortcut.convolve(&images, stride);
            }
            images = relu(block.second.convolve(&inner, 1) + images);
        }
        let features = Vec::from_iter(relu(self.narrow.convolve(&images, 1)));
        let embeddings = relu(self.embedding.apply(&features));
        let outputs = self.output.apply(&Vec::from_iter(embeddings));
        let features = features.chunks(self.embedding.weights.ncols());
        let rows = outputs.rows().into_iter().zip(features);
        rows.map(|(row, features)| Output::new(row, features))
            .collect()
    }
}

impl Output {
    pub fn class(&self) -> usize {
        let classes = (0..CLASSES).max_by(|a, b| self.logits[*a].total_cmp(&self.logits[*b]));
        classes.unwrap_or(EMPTY)
    }

    pub fn is_piece(&self) -> bool {
        !matches!(self.class(), EMPTY | COVERED)
    }

    fn new(row: ArrayView1<f32>, features: &[f32]) -> Self {
        // The order is that of `Sample::labels` in kibitz-renders. The height only helps training.
        let [lightness, _height, right, away, red, green, blue] =
            std::array::from_fn(|index| row[CLASSES + index]);
        Self {
            logits: std::array::from_fn(|class| row[class]),
            lightness,
            sight_error: DVec2::new(right.into(), away.into()),
            colour: Vec3::new(red, green, blue),
            features: features.to_vec().into(),
        }
    }
}
