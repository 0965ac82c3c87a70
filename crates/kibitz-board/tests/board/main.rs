//! The tests of `kibitz-board`, in one binary, with a module for each behaviour.

mod animation;
mod motion;
mod scripts;
mod stage;
mod support;
