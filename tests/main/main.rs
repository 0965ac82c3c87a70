//! The tests of the `kibitz` program, in one binary, with a module for each behaviour.
//! A test that needs only one crate's library is in that crate's `tests` folder.

#[cfg(feature = "display")]
mod advice;
mod analysis;
mod bad_input;
mod certificates;
mod colour;
mod commands;
mod delay;
mod doctor;
mod encodings;
mod engine;
mod engine_uci;
mod evening;
#[cfg(feature = "display")]
mod exhibition;
mod exports;
mod forged_pictures;
#[path = "../../fuzz/targets.rs"]
mod fuzz_targets;
mod fuzzed;
mod gaps;
mod hundred_boards;
mod installing;
mod keys;
#[cfg(all(feature = "display", target_os = "linux"))]
mod kiosk;
mod languages;
mod machines;
mod manual;
mod many_boards;
mod old_games;
mod opponent;
mod out_of_step;
mod own_files;
mod passwords;
mod phone_page;
mod phones;
mod photos;
mod playing_online;
mod presses;
mod pushing;
#[cfg(feature = "display")]
mod rendering;
mod resuming;
#[cfg(feature = "display")]
mod reviewing;
mod rounds;
mod saving;
mod serving;
#[expect(dead_code, reason = "the soak uses the rest")]
#[path = "../../benches/soak/gauges.rs"]
mod soak_gauges;
mod stopping;
mod streams;
mod support;
#[cfg(feature = "display")]
mod system_order;
mod tangram;
#[cfg(feature = "train")]
mod training;
mod unattended;
mod videos;
#[cfg(feature = "display")]
mod window;
