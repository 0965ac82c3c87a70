//! `--masks colour`.

use kibitz_sim::Look;

use crate::support::program::Program;
use kibitz_testing::Home;
use kibitz_testing::footage::{OPENING, photograph, script};

#[test]
fn a_wooden_set_gets_one_message_and_is_read_all_the_same() {
    let home = Home::new();
    photograph(&script(&OPENING), &Look::default(), &home.path("photos"));
    let run = home.kibitz(&["track", "photos", "--masks", "colour"]);
    assert!(run.stdout.contains("2. Nf3 Nc6"), "{}", run.stdout);
    assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
    assert!(run.stderr.contains("two strong colours"), "{}", run.stderr);
}
