//! Hours of games, dropped sources and killed engines, after which nothing may have grown.
//! `scripts/soak` runs it at length.

mod gauges;
mod museum;

use std::process::Command;

use gauges::{Gauges, what_grew};
use museum::{Hour, Museum};

/// The hours in which tables, caches and the folder of pictures fill up.
const WARM_UP: usize = 2;

#[test]
fn nothing_grows_in_a_soak() {
    // The gauges are those of the whole process, so it needs one of its own.
    let Ok(hours) = std::env::var("KIBITZ_SOAK_HOURS") else {
        let mut own = Command::new(std::env::current_exe().unwrap());
        own.args(["--exact", "soak::nothing_grows_in_a_soak", "--nocapture"]);
        // So short a run is over before the allocator's own reserves have levelled, so it keeps none.
        own.envs([
            ("MALLOC_ARENA_MAX", "1"),
            ("MALLOC_MMAP_THRESHOLD_", "32768"),
        ]);
        let ran = own.env("KIBITZ_SOAK_HOURS", "brief").output().unwrap();
        let said = [ran.stdout, ran.stderr].concat();
        let said = String::from_utf8_lossy(&said);
        return assert!(ran.status.success() && said.contains("level"), "{said}");
    };
    let (hours, hour) = match &*hours {
        "brief" => (WARM_UP + 2, Hour::BRIEF),
        hours => (hours.parse().unwrap(), Hour::WHOLE),
    };
    assert!(hours >= WARM_UP + 2, "give at least {} hours", WARM_UP + 2);
    let mut museum = Museum::open(hour);
    println!("\nhour  games  moves  {}", Gauges::HEADING);
    let mut rows = Vec::new();
    for hour in 1..=hours {
        museum.pass_an_hour();
        let ((games, moves), row) = (museum.tally(), museum.gauges());
        println!("{hour:4} {games:6} {moves:6}  {row}");
        museum.check();
        rows.push(row);
    }
    assert_eq!(what_grew(&rows[WARM_UP..]), [""; 0], "these have grown");
    museum.close();
    println!("level");
}
