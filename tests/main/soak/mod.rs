//! Hours of games, dropped sources and killed engines, after which nothing may have grown.
//! `scripts/soak` runs it at length.

mod gauges;
mod museum;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use gauges::{Gauges, what_grew};
use museum::{Hour, Museum};

use kibitz_testing::Running;

/// The hours in which tables, caches and the folder of pictures fill up.
const WARM_UP: usize = 2;

#[test]
fn nothing_grows_in_a_soak() {
    let hours = std::env::var("KIBITZ_SOAK_HOURS");
    if std::env::var_os("KIBITZ_SOAKING").is_none() {
        // The gauges are those of the whole process, so it needs one of its own.
        let mut own = Command::new(std::env::current_exe().unwrap());
        own.args(["--exact", "soak::nothing_grows_in_a_soak", "--nocapture"]);
        own.env("KIBITZ_SOAKING", "1");
        if hours.is_err() {
            // A brief run is over before the allocator's reserves have levelled, so it keeps none.
            own.envs([
                ("MALLOC_ARENA_MAX", "1"),
                ("MALLOC_MMAP_THRESHOLD_", "32768"),
            ]);
        }
        let mut soak = Running::new(own.stdout(Stdio::piped()));
        let lines = BufReader::new(soak.0.stdout.take().unwrap()).lines();
        let lines = lines.map(Result::unwrap).inspect(|line| println!("{line}"));
        let is_level = lines.filter(|line| line == "level").count() == 1;
        return assert!(soak.0.wait().unwrap().success() && is_level);
    }
    let (hours, hour) = match hours {
        Err(_) => (WARM_UP + 2, Hour::BRIEF),
        Ok(hours) => (hours.parse().unwrap(), Hour::WHOLE),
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
    // The allocator's reserves take several hours more to level.
    let settled = &rows[WARM_UP.max(hours / 3)..];
    assert_eq!(what_grew(settled), [""; 0], "these have grown");
    museum.close();
    println!("level");
}
