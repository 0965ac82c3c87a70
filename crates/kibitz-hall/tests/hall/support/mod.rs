//! Helpers for these tests. The program's tests include some of the files too.

pub mod arbiter;
pub mod broker;
pub mod browser;
pub mod lichess;
pub mod stand;
