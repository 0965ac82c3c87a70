//! Two custom operations that candle would do slowly, each with its gradient.

use candle_core::{CpuStorage, CustomOp1, CustomOp2, Device, Layout, Result, Shape, Tensor};

use crate::network::planes::{Planes, ROLES, ROWS};
use crate::network::shape::LANES;

fn values<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    let Some((start, end)) = layout.contiguous_offsets() else {
        candle_core::bail!("a tensor is not contiguous")
    };
    Ok(&storage.as_slice()?[start..end])
}

/// Back-propagates through a ReLU, given its output and the gradient after it.
fn relu_backward(result: &Tensor, gradient: &Tensor) -> Result<Vec<f32>> {
    let mut gradient: Vec<f32> = gradient.flatten_all()?.to_vec1()?;
    let result: Vec<f32> = result.flatten_all()?.to_vec1()?;
    for (gradient, result) in gradient.iter_mut().zip(result) {
        *gradient = if result > 0.0 { *gradient } else { 0.0 };
    }
    Ok(gradient)
}

fn add(sums: &mut [f32], row: &[f32]) {
    for (sums, row) in (sums.as_chunks_mut::<LANES>().0.iter_mut()).zip(row.as_chunks::<LANES>().0)
    {
        *sums = std::array::from_fn(|lane| sums[lane] + row[lane]);
    }
}

/// The first convolution, rectified: from its table to a row of channels for each piece of a batch.
pub(super) struct FirstConvolution(pub Vec<Planes>);

impl FirstConvolution {
    /// Calls back with each piece's number in the batch and its rows of the table. It goes role by
    /// role, because one bank of kernels fits the processor's cache and six do not.
    fn each_piece(&self, mut work: impl FnMut(usize, &[usize])) {
        let mut rows = Vec::new();
        for role in 0..ROLES {
            let marks = self
                .0
                .iter()
                .flat_map(|p| p.marks().iter().map(move |mark| (p, *mark)));
            for (piece, (planes, mark)) in marks.enumerate().filter(|(_, m)| m.1.role() == role) {
                rows.clear();
                rows.extend(planes.field(mark).all_rows());
                work(piece, &rows);
            }
        }
    }
}

impl CustomOp1 for FirstConvolution {
    fn name(&self) -> &'static str {
        "first-convolution"
    }

    fn cpu_fwd(&self, storage: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let table = values(storage, layout)?.as_chunks::<LANES>().0;
        let blocks = table.len() / ROWS;
        let pieces: usize = self.0.iter().map(|planes| planes.marks().len()).sum();
        let mut output = vec![[0.0; LANES]; pieces * blocks];
        self.each_piece(|piece, rows| {
            for block in 0..blocks {
                let mut sums = [0.0f32; LANES];
                rows.iter()
                    .for_each(|row| add(&mut sums, &table[row * blocks + block]));
                output[piece * blocks + block] = sums.map(|sum| sum.max(0.0));
            }
        });
        let shape = (pieces, blocks * LANES).into();
        Ok((CpuStorage::F32(output.into_flattened()), shape))
    }

    fn bwd(&self, table: &Tensor, result: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let gradient = relu_backward(result, gradient)?;
        let (gradient, blocks) = (gradient.as_chunks::<LANES>().0, table.dim(1)? / LANES);
        let mut sums = vec![[0.0; LANES]; ROWS * blocks];
        self.each_piece(|piece, rows| {
            for block in 0..blocks {
                let gradient = gradient[piece * blocks + block];
                rows.iter()
                    .for_each(|row| add(&mut sums[row * blocks + block], &gradient));
            }
        });
        Tensor::from_vec(sums.into_flattened(), table.shape(), &Device::Cpu).map(Some)
    }
}

/// Adds biases to each row, and rectifies it.
pub(super) struct BiasRelu;

impl CustomOp2 for BiasRelu {
    fn name(&self) -> &'static str {
        "activation"
    }

    fn cpu_fwd(
        &self,
        rows: &CpuStorage,
        layout: &Layout,
        biases: &CpuStorage,
        biases_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (mut output, biases) = (
            values(rows, layout)?.to_vec(),
            values(biases, biases_layout)?,
        );
        output
            .chunks_exact_mut(biases.len())
            .for_each(|row| add(row, biases));
        output.iter_mut().for_each(|value| *value = value.max(0.0));
        Ok((CpuStorage::F32(output), layout.shape().clone()))
    }

    fn bwd(
        &self,
        rows: &Tensor,
        biases: &Tensor,
        result: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let gradient = relu_backward(result, gradient)?;
        let mut sums = vec![0.0; biases.elem_count()];
        gradient
            .chunks_exact(sums.len())
            .for_each(|row| add(&mut sums, row));
        Ok((
            Some(Tensor::from_vec(gradient, rows.shape(), &Device::Cpu)?),
            Some(Tensor::from_vec(sums, biases.shape(), &Device::Cpu)?),
        ))
    }
}
