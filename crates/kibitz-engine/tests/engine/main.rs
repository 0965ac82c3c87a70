//! The tests of `kibitz-engine`, in one binary, with a module for each behaviour.

mod scores;
mod search;
mod support;
mod uci_client;
