//! The tests of `kibitz-capture`, in one binary, with a module for each behaviour.

mod photos;
mod videos;
