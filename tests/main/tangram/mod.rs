//! `kibitz tangram`.

mod commands;
#[allow(dead_code, reason = "`kibitz-tangram` uses the rest")]
#[path = "../../../crates/kibitz-tangram/tests/tangram/support.rs"]
mod support;
#[cfg(feature = "display")]
mod window;
