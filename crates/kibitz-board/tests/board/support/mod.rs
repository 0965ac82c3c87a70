//! Helpers for these tests. The program's tests include some of the files too.

pub mod board;
pub mod scene;
