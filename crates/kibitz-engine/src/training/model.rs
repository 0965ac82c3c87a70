//! The network as a candle model, for training.
//!
//! Every recipe is exported to the one layout that the engine runs: a smaller kernel is padded with
//! zeros, and one signed plane becomes twelve whose weights are multiples of each other.

use candle_core::{Device, Result, Tensor, Var};
use fastrand::Rng;
use shakmaty::Role;

use super::Recipe;
use super::operations::{BiasRelu, FirstConvolution};
use super::recipe::Input;
use super::samples::TrainingSample;
use crate::engine::exchange::piece_value;
use crate::network::planes::*;
use crate::network::shape::{Shape, WHOLE_BOARD};
use crate::network::{Header, LOGIT_CENTIPAWNS, Network, STEP};

/// Each role's input in the signed plane: its value in rooks, with the king the highest.
const SIGNED: [f32; ROLES] = [0.2, 0.6, 0.65, 1.0, 1.8, 2.4];
/// The first layer's initial weights are at most this, so that about 25 of them sum to about 0.1.
const INITIAL_WEIGHT: f32 = 0.03;
/// Biases start above zero, so that no unit starts dead.
const INITIAL_BIAS: f32 = 0.05;
/// The output layer's initial weights are scaled by this, so that the direct path dominates at
/// first.
const OUTPUT_SHRINK: f32 = 0.2;

pub(super) struct Model {
    shape: Shape,
    input: Input,
    first: Var,
    direct: Var,
    /// The weights and biases of each of the shape's matrices.
    layers: Vec<[Var; 2]>,
}

/// The result of a forward pass over a batch.
pub(super) struct ForwardPass {
    /// The output of each hidden layer, with a column for each unit.
    pub hidden: Vec<Tensor>,
    /// The logits of the mover's chances, and of the five verdicts.
    pub scores: Tensor,
    pub verdicts: Tensor,
}

fn constant(values: impl IntoIterator<Item = f32>, shape: &[usize]) -> Result<Tensor> {
    Tensor::from_iter(values, &Device::Cpu)?.reshape(shape)
}

fn indices(values: impl IntoIterator<Item = usize>) -> Result<Tensor> {
    Tensor::from_iter(values.into_iter().map(|index| index as u32), &Device::Cpu)
}

fn signed(plane: usize) -> f32 {
    SIGNED[plane % ROLES] * if plane < ROLES { 1.0 } else { -1.0 }
}

impl Model {
    pub fn new(recipe: &Recipe) -> Result<Self> {
        let (shape, input) = (recipe.shape(), recipe.input);
        let mut rng = Rng::with_seed(recipe.seed);
        let mut random = |rows: usize, columns: usize, reach: f32| {
            let values = (0..rows * columns).map(|_| (2.0 * rng.f32() - 1.0) * reach);
            Var::from_tensor(&constant(values, &[rows, columns])?)
        };
        // The direct path begins as a count of material.
        let material = |index: usize| {
            let plane = index / HOMES;
            piece_value(Role::ALL[plane % ROLES]) as f32 * signed(plane).signum()
        };
        let (first_rows, direct): (_, Vec<f32>) = match input {
            Input::Twelve => (ROWS, (0..PLANES * HOMES).map(material).collect()),
            Input::Signed => (TAPS + HOMES, vec![piece_value(Role::Rook) as f32; HOMES]),
        };
        let first = random(first_rows, shape.convolutions[0].width, INITIAL_WEIGHT)?;
        let (matrices, pooling) = (shape.matrices(), shape.convolutions.len() - 1);
        let mut layers = Vec::new();
        for (index, &(mut inputs, outputs)) in matrices.iter().enumerate() {
            if input == Input::Signed && index == pooling {
                inputs /= ROLES;
            }
            let (shrink, bias) = if index + 1 == matrices.len() {
                (OUTPUT_SHRINK, 0.0)
            } else {
                (1.0, INITIAL_BIAS)
            };
            let weights = random(inputs, outputs, shrink * (3.0 / inputs as f32).sqrt())?;
            layers.push([weights, Var::new(vec![bias; outputs], &Device::Cpu)?]);
        }
        let direct: Vec<f32> = direct.iter().map(|cp| cp / LOGIT_CENTIPAWNS).collect();
        Ok(Self {
            shape,
            input,
            first,
            direct: Var::new(direct, &Device::Cpu)?,
            layers,
        })
    }

    /// All trainable variables. The direct path comes first.
    pub fn variables(&self) -> Vec<Var> {
        let own = [&self.direct, &self.first].into_iter();
        own.chain(self.layers.iter().flatten()).cloned().collect()
    }

    fn first_table(&self) -> Result<Tensor> {
        let size = self.shape.convolutions[0].size;
        if self.input == Input::Twelve && size == WHOLE_BOARD {
            return Ok(self.first.as_tensor().clone());
        }
        let (sources, factors): (Vec<usize>, Vec<f32>) = (0..ROWS)
            .map(|row| {
                let (plane, tap) = (row / TAPS % PLANES, row % TAPS);
                let ranks = (tap / KERNEL_FILES).abs_diff(CENTRE / KERNEL_FILES);
                let files = (tap % KERNEL_FILES).abs_diff(CENTRE % KERNEL_FILES);
                match (row.checked_sub(KERNEL_ROWS), self.input) {
                    (Some(_), Input::Twelve) => (row, 1.0),
                    (Some(bias), Input::Signed) => (TAPS + bias % HOMES, 1.0),
                    _ if ranks.max(files) > size / 2 => (0, 0.0),
                    (None, Input::Twelve) => (row, 1.0),
                    (None, Input::Signed) => (tap, signed(plane)),
                }
            })
            .unzip();
        let rows = self.first.index_select(&indices(sources)?, 0)?;
        rows.broadcast_mul(&constant(factors, &[ROWS, 1])?)
    }

    fn direct_path(&self) -> Result<Tensor> {
        match self.input {
            Input::Twelve => Ok(self.direct.as_tensor().clone()),
            Input::Signed => constant((0..PLANES).map(signed), &[PLANES, 1])?
                .matmul(&self.direct.unsqueeze(0)?)?
                .flatten_all(),
        }
    }

    fn weights(&self, layer: usize) -> Result<Tensor> {
        let weights = self.layers[layer][0].as_tensor();
        if self.input == Input::Twelve || layer + 1 != self.shape.convolutions.len() {
            return Ok(weights.clone());
        }
        // One plane tells the sides apart, and not the roles.
        let width = weights.dim(0)? / 2;
        let sources = (0..PLANES * width).map(|row| row / width / ROLES * width + row % width);
        weights.index_select(&indices(sources)?, 0)
    }

    pub fn run(&self, batch: &[&TrainingSample]) -> Result<ForwardPass> {
        let planes: Vec<Planes> = batch
            .iter()
            .map(|s| Planes::new(&s.board, s.mover))
            .collect();
        let marks = || {
            let numbered = planes.iter().enumerate();
            numbered.flat_map(|(sample, p)| p.marks().iter().map(move |mark| (sample, *mark)))
        };
        let zeros = |shape: &[usize]| Tensor::zeros(shape, candle_core::DType::F32, &Device::Cpu);
        let pieces =
            (self.direct_path()?).index_select(&indices(marks().map(|m| m.1.direct()))?, 0)?;
        let direct =
            zeros(&[batch.len()])?.index_add(&indices(marks().map(|m| m.0))?, &pieces, 0)?;
        let pools = indices(marks().map(|(sample, m)| sample * PLANES + usize::from(m.plane)))?;
        let sizes = self.shape.convolutions[1..].iter().map(|layer| layer.size);
        let taps = sizes.map(|size| (size > 1).then(|| neighbours(&planes, size)).transpose());
        let taps = taps.collect::<Result<Vec<_>>>()?;

        let mut values = self.first_table()?.apply_op1(FirstConvolution(planes))?;
        let mut hidden = Vec::new();
        for (layer, [_, biases]) in self.layers.iter().enumerate() {
            hidden.push(values.clone());
            let (rows, width) = values.dims2()?;
            if let Some(Some(taps)) = taps.get(layer) {
                let padded = Tensor::cat(&[&zeros(&[1, width])?, &values], 0)?;
                values = padded.index_select(taps, 0)?.reshape((rows, ()))?;
            } else if layer == taps.len() {
                let sums = zeros(&[batch.len() * PLANES, width])?.index_add(&pools, &values, 0)?;
                values = sums.reshape((batch.len(), ()))?;
            }
            values = values.matmul(&self.weights(layer)?)?;
            values = if layer + 1 == self.layers.len() {
                values.broadcast_add(biases)?
            } else {
                values.apply_op2(biases, BiasRelu)?
            };
        }
        let leanings = constant([-2.0, -1.0, 0.0, 1.0, 2.0], &[1, 5])?;
        Ok(ForwardPass {
            hidden,
            scores: (values.narrow(1, 0, 1)?.squeeze(1)? + &direct)?,
            verdicts: (values.narrow(1, 1, 5)? + direct.unsqueeze(1)?.matmul(&leanings)?)?,
        })
    }

    /// The network in the form that the engine runs.
    pub fn export(&self, recipe: String, data: String) -> Result<Network> {
        let flat = |tensor: &Tensor| tensor.flatten_all()?.to_vec1::<f32>();
        let first = flat(&self.first_table()?)?.into_iter();
        let mut rest = flat(&self.direct_path()?)?;
        for (layer, [_, biases]) in self.layers.iter().enumerate() {
            rest.extend([flat(&self.weights(layer)?)?, flat(biases)?].concat());
        }
        let shape = self.shape.clone();
        let header = Header {
            shape,
            recipe,
            data,
        };
        let first = first.map(|weight| (weight / STEP).round() as i16);
        Ok(Network::new(header, first, rest.into_iter()))
    }
}

/// For each piece of a batch and each tap of a kernel, the piece under it, from 1, or else 0.
fn neighbours(batch: &[Planes], size: usize) -> Result<Tensor> {
    let (mut under, mut first) = (Vec::new(), 1);
    for marks in batch.iter().map(Planes::marks) {
        for mark in marks {
            let start = under.len();
            under.resize(start + size * size, 0);
            for (piece, other) in (first..).zip(marks) {
                mark.tap(*other, size)
                    .into_iter()
                    .for_each(|tap| under[start + tap] = piece);
            }
        }
        first += marks.len();
    }
    indices(under)
}
