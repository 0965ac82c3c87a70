//! The fuzzer's seeds, which include every failure that it has found.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use crate::fuzz_targets::TARGETS;

#[test]
fn every_target_passes_its_seeds_and_accepts_some() {
    for (name, target) in TARGETS {
        let mut accepted = 0;
        for seed in fs::read_dir(Path::new("fuzz/seeds").join(name)).unwrap() {
            let path = seed.unwrap().path();
            let bytes = fs::read(&path).unwrap();
            let outcome = catch_unwind(|| target(&bytes));
            accepted += usize::from(outcome.unwrap_or_else(|_| panic!("{path:?} fails")));
        }
        assert!(accepted > 0, "no seed of {name} gets past its parser");
    }
}
