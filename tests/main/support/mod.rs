//! Helpers for the program's tests. `kibitz-testing` has those that need no program.

pub mod board_api;
#[allow(dead_code, reason = "`kibitz-hall` uses the rest")]
#[path = "../../../crates/kibitz-hall/tests/hall/support/broker.rs"]
pub mod broker;
#[allow(dead_code, reason = "`kibitz-hall` uses the rest")]
#[path = "../../../crates/kibitz-hall/tests/hall/support/browser.rs"]
pub mod browser;
pub mod camera;
#[allow(dead_code, reason = "`kibitz-engine` uses the rest")]
#[path = "../../../crates/kibitz-engine/tests/engine/support/engines.rs"]
pub mod engines;
pub mod hall;
pub mod handset;
#[allow(dead_code, reason = "`kibitz-hall` uses the rest")]
#[path = "../../../crates/kibitz-hall/tests/hall/support/lichess.rs"]
pub mod lichess;
pub mod phone;
#[cfg(feature = "display")]
pub mod pictures;
pub mod program;
#[cfg(feature = "display")]
pub mod screen;
#[allow(dead_code, reason = "`kibitz-hall` uses the rest")]
#[path = "../../../crates/kibitz-hall/tests/hall/support/stand.rs"]
pub mod stand;
#[allow(dead_code, reason = "`kibitz-ecs` uses the rest")]
#[path = "../../../crates/kibitz-ecs/tests/ecs/support/table.rs"]
pub mod table;
pub mod visitor;
