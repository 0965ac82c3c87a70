//! The tests of `kibitz-hall`, in one binary, with a module for each behaviour.

mod delay;
mod event_page;
mod live_page;
mod machines;
mod out_of_step;
mod pairings;
mod pushing;
mod rounds;
mod serving;
mod standings;
#[allow(dead_code, reason = "the program's tests use the rest")]
mod support;
