//! The broadcast's flags.

use kibitz::broadcast::Broadcast;

use crate::support::program::Program;
use crate::support::stand::{Stand, unscored};
use kibitz_testing::Home;
use kibitz_testing::server::reserve_port;

fn served(boards: usize) -> Stand {
    Stand::new(Broadcast::new(&unscored()).serving("0"), 1..=boards)
}

#[test]
fn a_bad_flag_is_refused_in_one_line() {
    let (home, taken) = (Home::with_video(), served(1));
    let taken = taken.address.unwrap().to_string();
    let round = format!("http://127.0.0.1:{}/broadcast/a/b/aB3dEf7h", reserve_port());
    for (flag, value, code, words) in [
        ("--serve", &*taken, 1, "choose another port"),
        ("--serve", "99999", 1, "write a port like 8080"),
        ("--delay", "-5", 2, "give seconds from 0"),
        ("--delay", "15m", 2, "like 900"),
        ("--scores", "maybe", 2, "always, after, never"),
        ("--push", "round 3", 1, "names no broadcast round"),
        ("--push", &round, 1, "LICHESS_TOKEN"),
        ("--publish", "localhost", 1, "like mqtt://host"),
        ("--folder", "game.mp4/live", 1, "cannot be written"),
    ] {
        home.kibitz(&["track", "game.mp4", flag, value])
            .refused(code, words);
    }
}
