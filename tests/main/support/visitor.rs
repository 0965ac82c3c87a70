//! A simulated player in front of a camera on loopback, in real time.

use kibitz_game::Start;
use kibitz_sim::{Player, Script};
use kibitz_testing::{Home, wait_until};

use super::camera::Camera;

/// Milliseconds from one frame to the next.
const FRAME_TIME: u64 = 90;

pub struct Visitor {
    pub camera: Camera,
    pub player: Player,
}

impl Visitor {
    pub fn new(start: &Start) -> Self {
        let mut player = Player::careful(start);
        let camera = Camera::showing(&player.next().unwrap().picture);
        Self { camera, player }
    }

    /// Does all of these steps before the camera.
    pub fn act(&mut self, steps: impl FnOnce(Script) -> Script) {
        self.player.act(steps);
        wait_until("the player's last step", FRAME_TIME, || {
            self.camera.show(&self.player.next().unwrap().picture);
            self.player.is_idle()
        });
    }

    pub fn play(&mut self, moves: &str) {
        self.act(|script| script.play(moves));
    }

    /// Waits for the events file `events` to give the next ply as a reply, and carries that out.
    pub fn obey(&mut self, home: &Home) -> String {
        let (ply, mut reply) = (self.player.script().truth()[0].plies.len() + 1, None);
        wait_until("a reply", 20, || {
            let mut events = home.events("events").into_iter();
            reply = events.rfind(|it| it["event"] == "reply" && it["ply"] == ply);
            reply.is_some()
        });
        let uci = reply.unwrap()["uci"].as_str().unwrap().to_owned();
        self.play(&uci);
        uci
    }
}

/// Waits until the program has logged these words so many times.
pub fn await_words(home: &Home, words: &str, times: usize) {
    wait_until(words, 20, || {
        home.read("stderr").matches(words).count() >= times
    });
}
