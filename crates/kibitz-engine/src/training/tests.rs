use candle_core::{Device, Tensor, Var};
use shakmaty::{Chess, Color, Position};

use super::operations::{BiasRelu, FirstConvolution};
use super::recipe::Input;
use super::samples::{SampleCollector, Samples};
use super::*;
use crate::engine::exchange::material;
use crate::network::planes::*;
use crate::network::shape::Convolution;
use crate::network::{LOGIT_CENTIPAWNS, NetworkRunner};
use crate::{Score, read_fen};

/// Random games, labelled by their material.
pub(super) fn samples(games: u64, recipe: &Recipe) -> Samples {
    let mut collector = SampleCollector::default();
    for game in 0..games {
        let (mut rng, mut position) = (fastrand::Rng::with_seed(game), Chess::default());
        collector.begin_game("");
        for _ in 0..80 {
            if let Some(step) = rng.choice(position.legal_moves()) {
                position.play_unchecked(step);
            }
            let lead = material(position.board(), Color::White);
            collector.add(&position, Score::Centipawns(lead));
        }
    }
    collector.split(recipe).unwrap()
}

fn random(shape: &[usize]) -> Var {
    let mut rng = fastrand::Rng::with_seed(shape[0] as u64);
    let values = (0..shape.iter().product()).map(|_| rng.f32() - 0.5);
    let values = Tensor::from_iter(values, &Device::Cpu).unwrap();
    Var::from_tensor(&values.reshape(shape).unwrap()).unwrap()
}

fn assert_near(a: &Tensor, b: &Tensor) -> candle_core::Result<()> {
    let largest = |t: &Tensor| t.abs()?.max_all()?.to_scalar::<f32>();
    assert!(largest(a)? > 0.1 && largest(&(a - b)?)? < 1e-3);
    Ok(())
}

#[test]
fn the_first_layer_is_a_convolution_of_the_twelve_planes() -> candle_core::Result<()> {
    let position = read_fen("r3k2r/pp3ppp/2n5/3q4/3P4/1BN5/PP3PPP/1KRQ3R w - -").unwrap();
    let (board, table) = (position.board(), random(&[ROWS, 16]));
    let sparse = table.apply_op1(FirstConvolution(vec![Planes::new(board, Color::White)]))?;

    let mut planes = vec![0f32; PLANES * 64];
    let mut pieces: Vec<(usize, usize)> = board
        .iter()
        .map(|(square, p)| {
            (
                p.role as usize - 1 + p.color.fold_wb(0, ROLES),
                square.into(),
            )
        })
        .collect();
    pieces.sort();
    pieces
        .iter()
        .for_each(|(plane, square)| planes[plane * 64 + square] = 1.0);
    let planes = Tensor::from_vec(planes, (1, PLANES, 8, 8), &Device::Cpu)?;
    let planes = planes.pad_with_zeros(2, 7, 7)?.pad_with_zeros(3, 3, 7)?;
    let kernels = table.narrow(0, 0, KERNEL_ROWS)?;
    let kernels = kernels.reshape((ROLES, PLANES, 15, KERNEL_FILES, 16))?;
    // White's pieces on files a to d see the board unreflected.
    let unreflected = |(_, piece): &(_, &(usize, usize))| piece.0 < ROLES && piece.1 % 8 < 4;
    for (piece, &(role, square)) in pieces.iter().enumerate().filter(unreflected) {
        let bank = kernels.get(role)?.permute((3, 0, 1, 2))?.contiguous()?;
        let dense = planes.conv2d(&bank, 0, 1, 1, 1)?.reshape((16, 64))?;
        let bias = table.get(KERNEL_ROWS + role * HOMES + square / 8 * 4 + square % 8)?;
        assert_near(
            &(dense.t()?.get(square)? + bias)?.relu()?,
            &sparse.get(piece)?,
        )?;
    }
    Ok(())
}

#[test]
fn our_own_gradients_are_those_that_candle_derives() -> candle_core::Result<()> {
    let planes = Planes::new(Chess::default().board(), Color::Black);
    let rows = planes
        .marks()
        .iter()
        .flat_map(|mark| planes.field(*mark).all_rows());
    let rows = Tensor::from_iter(rows.map(|row| row as u32), &Device::Cpu)?;
    let (table, biases) = (random(&[ROWS, 32]), random(&[32]));
    let sums = table
        .index_select(&rows, 0)?
        .reshape((32, 33, 32))?
        .sum(1)?;
    let derived = sums.relu()?.broadcast_add(&biases)?.relu()?;
    let own = (table.apply_op1(FirstConvolution(vec![planes]))?).apply_op2(&biases, BiasRelu)?;
    let gradients = |output: Tensor| output.sqr()?.sum_all()?.backward();
    let (derived, own) = (gradients(derived)?, gradients(own)?);
    for variable in [table, biases] {
        assert_near(derived.get(&variable).unwrap(), own.get(&variable).unwrap())?;
    }
    Ok(())
}

#[test]
fn every_kind_of_network_plays_as_it_was_trained() -> candle_core::Result<()> {
    for (input, convolutions, dense) in [
        (Input::Twelve, &[(15, 32), (1, 16)][..], &[32][..]),
        (Input::Twelve, &[(5, 48), (3, 32)], &[]),
        (Input::Signed, &[(7, 64)], &[48, 16]),
    ] {
        let layers = convolutions.iter();
        let recipe = Recipe {
            input,
            convolutions: layers
                .map(|&(size, width)| Convolution { size, width })
                .collect(),
            dense: dense.to_vec(),
            batch: 32,
            ..Recipe::default()
        };
        let (model, samples) = (Model::new(&recipe)?, samples(6, &recipe));
        // Larger weights than a start has, so that a misplaced one shows.
        for variable in &model.variables()[2..] {
            variable.set(&(variable.as_tensor() * 3.0)?)?;
        }
        epoch::train_epoch(&model, &samples.learnt, &recipe, 1, &mut |_| {})?;
        let batch: Vec<_> = samples.held_out.iter().collect();
        let logits: Vec<f32> = model.run(&batch)?.scores.to_vec1()?;
        let mut judge = NetworkRunner::new(Arc::new(model.export(String::new(), String::new())?));
        for (sample, logit) in batch.into_iter().zip(logits) {
            let played = judge.score(&sample.board, sample.mover) as f32;
            let trained = logit * LOGIT_CENTIPAWNS;
            assert!(
                (played - trained).abs() < 12.0,
                "{played} {trained} {recipe:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_dead_layer_is_named() -> candle_core::Result<()> {
    let recipe = Recipe::default();
    let (model, samples) = (Model::new(&recipe)?, samples(4, &recipe));
    let network = Arc::new(model.export(String::new(), String::new())?);
    let measured = Epoch::of(network, &samples);
    health::check(&model, &recipe, &samples, &measured).unwrap();
    let first = &model.variables()[1];
    first.set(&first.abs()?.neg()?)?;
    let error = health::check(&model, &recipe, &samples, &measured).unwrap_err();
    assert!(
        error.0.contains("convolution 1 has died, with 0 of"),
        "{error}"
    );
    Ok(())
}
