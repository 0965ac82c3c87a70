//! libFuzzer round the target that `KIBITZ_FUZZ` names. `scripts/fuzz` builds and runs it.

#![no_main]

mod targets;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use targets::{TARGETS, Target};

/// The numbers at which arithmetic and conversions go wrong.
const EXTREMES: [&str; 16] = [
    "0",
    "1",
    "-1",
    "0.4",
    "255",
    "65535",
    "2147483647",
    "-2147483648",
    "4294967295",
    "9223372036854775807",
    "18446744073709551615",
    "1e39",
    "1e308",
    "-1e308",
    "1e-320",
    "null",
];

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("KIBITZ_FUZZ").unwrap_or_default();
    let found = TARGETS.iter().find(|target| target.0 == name);
    found.expect("scripts/fuzz names a target").1
});

fuzz_target!(|bytes: &[u8]| {
    TARGET(bytes);
});

// Most changes of bytes only spoil the syntax of JSON or RON. Another number leaves it whole.
fuzz_mutator!(
    |room: &mut [u8], length: usize, longest: usize, seed: u32| {
        let mut chance = fastrand::Rng::with_seed(seed.into());
        let changed = (chance.u8(..4) == 0).then(|| with_extreme(&room[..length], &mut chance));
        match changed.flatten().filter(|bytes| bytes.len() <= longest) {
            Some(bytes) => {
                room[..bytes.len()].copy_from_slice(&bytes);
                bytes.len()
            }
            None => fuzzer_mutate(room, length, longest),
        }
    }
);

/// The bytes with one of their numbers made an extreme.
fn with_extreme(bytes: &[u8], chance: &mut fastrand::Rng) -> Option<Vec<u8>> {
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || b"-.".contains(byte);
    let mut parts: Vec<&[u8]> = bytes
        .chunk_by(|a, b| is_numeric(a) == is_numeric(b))
        .collect();
    let numbers = (0..parts.len()).filter(|at| parts[*at].iter().any(u8::is_ascii_digit));
    let chosen = chance.choice(numbers.collect::<Vec<_>>())?;
    parts[chosen] = chance.choice(EXTREMES)?.as_bytes();
    Some(parts.concat())
}
