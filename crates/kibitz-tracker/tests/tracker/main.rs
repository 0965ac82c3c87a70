//! The tracker's tests on simulated and real footage, with a module for each behaviour.

mod colour;
mod corrections;
mod joining;
mod mishaps;
mod orientation;
mod out_of_step;
mod pasted;
mod planes;
mod presses;
mod reading;
mod real_games;
mod video;
mod watching;

use kibitz_testing::footage::script;
use kibitz_testing::shared;
