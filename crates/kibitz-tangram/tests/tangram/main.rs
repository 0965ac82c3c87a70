//! The tests of `kibitz-tangram`, in one binary, with a module for each behaviour.

mod racing;
mod seeing;
mod support;
