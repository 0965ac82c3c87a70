//! The one integration-test binary, with a module for each behaviour.

mod advice;
mod analysis;
mod bad_input;
mod certificates;
mod clocks;
mod colour;
mod commands;
mod delay;
mod doctor;
mod ecs;
mod encodings;
mod engine;
mod engine_uci;
#[cfg(feature = "display")]
mod exhibition;
mod exports;
mod forged_pictures;
#[path = "../../fuzz/targets.rs"]
mod fuzz_targets;
mod fuzzed;
mod hundred_boards;
mod installing;
mod keys;
#[cfg(all(feature = "display", target_os = "linux"))]
mod kiosk;
mod library;
mod live_page;
#[cfg(feature = "display")]
mod looks;
mod machines;
mod manual;
mod many_boards;
#[cfg(feature = "display")]
mod motion;
mod notes;
mod old_games;
mod out_of_step;
mod own_files;
mod pairings;
mod passwords;
mod pgn;
mod photos;
mod presses;
mod profiles;
mod programme;
mod pushing;
#[cfg(feature = "display")]
mod rendering;
mod resuming;
#[cfg(feature = "display")]
mod reviewing;
mod rounds;
mod saving;
mod serving;
mod settings;
mod soak;
mod stopping;
mod streams;
mod support;
mod tangram;
#[cfg(feature = "train")]
mod training;
mod uci_client;
mod unattended;
mod videos;
#[cfg(feature = "display")]
mod visitors;
#[cfg(feature = "display")]
mod window;
