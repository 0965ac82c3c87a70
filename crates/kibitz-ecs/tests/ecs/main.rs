//! The tests of `kibitz-ecs`, in one binary, with a module for each behaviour.

mod advice;
mod corrections;
mod keys;
mod notes;
mod old_games;
mod opponent;
mod passwords;
mod profiles;
mod programme;
mod saving;
mod settings;
mod support;
mod tables;
mod themes;
mod visitors;
