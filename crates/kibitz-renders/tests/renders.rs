//! The file that `scripts/train-recogniser` trains on.

use std::process::Command;

use kibitz_tracker::vision::recognition::{CROP_HEIGHT, CROP_WIDTH};

const LABEL_BYTES: usize = 8 * 4;
const SAMPLE_BYTES: usize = LABEL_BYTES + CROP_WIDTH * CROP_HEIGHT * 3;

fn render(scenes: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_kibitz-renders"));
    let status = command.arg(file.path()).args(["0", scenes]).status();
    assert!(status.unwrap().success());
    std::fs::read(file.path()).unwrap()
}

#[test]
fn a_seed_gives_the_same_samples_and_every_class_is_drawn() {
    let bytes = render("20");
    assert!(bytes.starts_with(&render("2")));
    let (samples, rest) = bytes.as_chunks::<SAMPLE_BYTES>();
    assert!(rest.is_empty());
    let mut classes = [0; 8];
    for sample in samples {
        let labels = sample[..LABEL_BYTES].as_chunks::<4>().0;
        assert!(labels.iter().all(|l| f32::from_le_bytes(*l).is_finite()));
        classes[f32::from_le_bytes(labels[0]) as usize] += 1;
    }
    assert!(!classes.contains(&0), "{classes:?}");
}
