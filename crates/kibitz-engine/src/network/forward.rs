//! From a position to a score and a verdict.

use std::mem;
use std::sync::Arc;

use fearless_simd::Level;
use shakmaty::{Board, Color};

use super::planes::{HOMES, PLANES, PieceFeature, Planes};
use super::shape::{OUTPUTS, Output};
use super::{Network, STEP, vector};
use crate::score::CHANCES_SLOPE;
use crate::{Score, Verdict};

/// The network's score is the logit of the mover's winning chances. This is one logit in centipawns.
pub(crate) const LOGIT_CENTIPAWNS: f32 = 1.0 / CHANCES_SLOPE;
/// A typical score under each verdict, for a network that gives only verdicts.
const VERDICT_CENTIPAWNS: [f32; 5] = [-500.0, -115.0, 0.0, 115.0, 500.0];
/// Far below any mate, whatever the weights.
pub(super) const MAX_CENTIPAWNS: f32 = 5000.0;

/// A network, with the memory that it works in.
pub(crate) struct NetworkRunner {
    pub network: Arc<Network>,
    matrices: Vec<(usize, usize)>,
    level: Level,
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

impl NetworkRunner {
    /// With `KIBITZ_PORTABLE` set it uses only the instructions that every processor of its kind has.
    pub fn new(network: Arc<Network>) -> Self {
        match std::env::var_os("KIBITZ_PORTABLE") {
            Some(_) => Self::on(network, Level::baseline()),
            None => Self::on(network, Level::new()),
        }
    }

    pub(super) fn on(network: Arc<Network>, level: Level) -> Self {
        Self {
            matrices: network.header.shape.matrices(),
            network,
            level,
            inputs: Vec::new(),
            outputs: Vec::new(),
        }
    }

    pub fn instructions(&self) -> &'static str {
        vector::name(self.level)
    }

    /// The mover's centipawns.
    pub fn score(&mut self, board: &Board, mover: Color) -> i32 {
        let (logit, verdicts) = self.run(&Planes::new(board, mover));
        let centipawns = match self.network.header.shape.output {
            Output::Score | Output::Both => logit * LOGIT_CENTIPAWNS,
            Output::Verdict => {
                let highest = verdicts.into_iter().fold(f32::MIN, f32::max);
                let odds = verdicts.map(|logit| (logit - highest).exp());
                let weighted = odds
                    .iter()
                    .zip(VERDICT_CENTIPAWNS)
                    .map(|(odds, score)| odds * score);
                weighted.sum::<f32>() / odds.iter().sum::<f32>()
            }
        };
        centipawns.clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS).round() as i32
    }

    /// The likeliest verdict.
    pub fn verdict(&mut self, board: &Board, mover: Color) -> Verdict {
        if self.network.header.shape.output == Output::Score {
            return Score::for_mover(mover, self.score(board, mover)).verdict();
        }
        let (_, mut logits) = self.run(&Planes::new(board, mover));
        if mover == Color::Black {
            logits.reverse();
        }
        let likeliest = logits
            .into_iter()
            .zip(Verdict::ALL)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        likeliest.map_or(Verdict::Equal, |(_, verdict)| verdict)
    }

    /// The logits of the mover's chances, and of each verdict from the mover's worst to the best.
    fn run(&mut self, planes: &Planes) -> (f32, [f32; 5]) {
        let (marks, level) = (planes.marks(), self.level);
        let (inputs, outputs) = (&mut self.inputs, &mut self.outputs);
        let (direct, mut weights) = self.network.rest.get().split_at(PLANES * HOMES);
        let mut layers = self.matrices.iter().map(|(inputs, outputs)| {
            let layer;
            (layer, weights) = weights.split_at((inputs + 1) * outputs);
            layer.split_at(inputs * outputs)
        });

        let convolutions = &self.network.header.shape.convolutions;
        let mut width = convolutions[0].width;
        inputs.resize(marks.len() * width, 0.0);
        for (mark, output) in marks.iter().zip(inputs.chunks_exact_mut(width)) {
            vector::convolve(
                level,
                self.network.first.get(),
                planes.field(*mark),
                STEP,
                output,
            );
        }
        for (convolution, layer) in convolutions[1..].iter().zip(&mut layers) {
            convolve(level, marks, convolution.size, layer, inputs, outputs);
            rectify(outputs);
            mem::swap(inputs, outputs);
            width = convolution.width;
        }

        outputs.clear();
        outputs.resize(PLANES * width, 0.0);
        for (mark, channels) in marks.iter().zip(inputs.chunks_exact(width)) {
            let sums = &mut outputs[usize::from(mark.plane) * width..][..width];
            sums.iter_mut()
                .zip(channels)
                .for_each(|(sum, channel)| *sum += channel);
        }
        for (matrix, biases) in layers {
            // The first dense layer's inputs are never negative, so rectifying does not change them.
            rectify(outputs);
            mem::swap(inputs, outputs);
            outputs.clear();
            outputs.extend_from_slice(biases);
            vector::accumulate(level, inputs, matrix, outputs);
        }
        debug_assert_eq!(outputs.len(), OUTPUTS);

        let direct: f32 = marks.iter().map(|mark| direct[mark.direct()]).sum();
        let verdict = |index: usize| outputs[1 + index] + direct * (index as f32 - 2.0);
        (outputs[0] + direct, std::array::from_fn(verdict))
    }
}

/// A convolution after the first, from one row of channels for each piece to another.
fn convolve(
    level: Level,
    marks: &[PieceFeature],
    size: usize,
    (kernel, biases): (&[f32], &[f32]),
    inputs: &[f32],
    outputs: &mut Vec<f32>,
) {
    let tap_weights = kernel.len() / size.pow(2);
    let rows = inputs.chunks_exact(tap_weights / biases.len());
    outputs.clear();
    for (mark, own) in marks.iter().zip(rows.clone()) {
        let start = outputs.len();
        outputs.extend_from_slice(biases);
        if size == 1 {
            vector::accumulate(level, own, kernel, &mut outputs[start..]);
            continue;
        }
        for (other, row) in marks.iter().zip(rows.clone()) {
            if let Some(tap) = mark.tap(*other, size) {
                vector::accumulate(
                    level,
                    row,
                    &kernel[tap * tap_weights..],
                    &mut outputs[start..],
                );
            }
        }
    }
}

fn rectify(values: &mut [f32]) {
    values.iter_mut().for_each(|value| *value = value.max(0.0));
}
