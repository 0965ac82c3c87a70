//! How long an engine's answer takes to reach the screen, in the real program on a virtual screen.
//!
//! usage: cargo bench --workspace --profile dev --bench reply
//! Exits 1 if the median with the 2D board is over 0.3 s.

#![allow(dead_code, reason = "the tests use the rest of their helpers")]

#[path = "../tests/main/support/camera.rs"]
mod camera;
#[path = "../tests/main/support/program.rs"]
mod program;
#[path = "../tests/main/support/screen.rs"]
mod screen;
#[path = "../tests/main/support/visitor.rs"]
mod visitor;

use std::os::unix::fs::PermissionsExt;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use kibitz_game::Start;
use kibitz_testing::{Home, Running, wait_until};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use program::Program;

const GOAL: Duration = Duration::from_millis(300);
const EXCHANGES: [(&str, &str); 5] = [
    ("e2e4", "e7e5"),
    ("g1f3", "b8c6"),
    ("f1b5", "a7a6"),
    ("b5a4", "g8f6"),
    ("d2d3", "f8e7"),
];
/// It answers with whatever is written to the pipe `answers`.
const ENGINE: &str = "#!/bin/sh
while read -r line; do case $line in
uci) echo uciok ;; isready) echo readyok ;; quit) exit ;;
go*) : > asked; read -r move < answers
    echo \"info depth 1 score cp 0 pv $move\"; echo \"bestmove $move\" ;;
esac; done
";
/// A point on the prompt's card, which turns green with a reply.
const CARD: (i16, i16) = (1255, 150);

fn measure(view: &str) -> Duration {
    let (home, screen) = (Home::new(), screen::Screen::new());
    let mut visitor = visitor::Visitor::new(&Start::default());
    let engine = home.write("engine", ENGINE);
    std::fs::set_permissions(&engine, PermissionsExt::from_mode(0o755)).unwrap();
    let pipe = std::process::Command::new("mkfifo")
        .arg(home.path("answers"))
        .status();
    assert!(pipe.unwrap().success());
    let settings = format!("(view: {view}, advice: Never, engine: (patience_seconds: 60.0))");
    home.write(".config/kibitz/config.ron", settings);
    let flags = ["--opponent", "engine", "--engine", engine.to_str().unwrap()];
    let mut command = home.command(&[&["watch", &visitor.camera.url], &flags[..]].concat());
    let _kibitz = Running::new(command.env("DISPLAY", &screen.display));
    visitor::await_words(&home, "Your move", 1);
    let (server, number) = x11rb::connect(Some(&screen.display)).unwrap();
    let is_green = || {
        let root = server.setup().roots[number].root;
        let image = server.get_image(ImageFormat::Z_PIXMAP, root, CARD.0, CARD.1, 1, 1, !0);
        let bgr = image.unwrap().reply().unwrap().data;
        bgr[1] > bgr[0].max(bgr[2])
    };
    let mut times = EXCHANGES.map(|(own, reply)| {
        visitor.play(own);
        wait_until("the search", 20, || {
            std::fs::remove_file(home.path("asked")).is_ok()
        });
        wait_until("the last reply's going", 20, || !is_green());
        // An engine thinks for about this long, and the player's move has landed by then.
        std::thread::sleep(Duration::from_secs(1));
        let answered = Instant::now();
        home.write("answers", format!("{reply}\n"));
        wait_until("the reply on the screen", 2, is_green);
        let time = answered.elapsed();
        visitor.play(reply);
        time
    });
    times.sort();
    let median = times[times.len() / 2];
    println!(
        "{view}: median {median:.0?}, slowest {:.0?}",
        times[times.len() - 1]
    );
    median
}

fn main() -> ExitCode {
    let [flat, _] = ["Flat", "Solid"].map(measure);
    ExitCode::from(u8::from(flat > GOAL))
}
