//! Helpers for these tests. The program's tests include some of the files too.

#[allow(dead_code, reason = "`kibitz-engine` uses the rest")]
#[path = "../../../../kibitz-engine/tests/engine/support/engines.rs"]
pub mod engines;
pub mod online;
pub mod table;
