//! Hours of games, dropped sources and killed engines, after which nothing may have grown.
//!
//! usage: scripts/soak [HOURS]

#[cfg(feature = "display")]
#[path = "../../crates/kibitz-board/tests/board/support/board.rs"]
mod board;
#[expect(dead_code, reason = "`kibitz-engine` uses the rest")]
#[path = "../../crates/kibitz-engine/tests/engine/support/engines.rs"]
mod engines;
mod gauges;
mod museum;

use gauges::{Gauges, what_grew};
use museum::Museum;

/// The hours in which tables, caches and the folder of pictures fill up.
const WARM_UP: usize = 2;

fn main() {
    let given = std::env::args().find_map(|word| word.parse().ok());
    let hours: usize = given.unwrap_or(24);
    assert!(hours >= WARM_UP + 2, "give at least {} hours", WARM_UP + 2);
    let mut museum = Museum::open();
    println!("\nhour  games  moves  {}", Gauges::HEADING);
    let mut rows = Vec::new();
    for hour in 1..=hours {
        museum.pass_an_hour();
        let ((games, moves), row) = (museum.tally(), museum.gauges());
        println!("{hour:4} {games:6} {moves:6}  {row}");
        museum.check();
        rows.push(row);
    }
    // The allocator's reserves take several hours more to level.
    let settled = &rows[WARM_UP.max(hours / 3)..];
    assert_eq!(what_grew(settled), [""; 0], "these have grown");
    museum.close();
    println!("level");
}
