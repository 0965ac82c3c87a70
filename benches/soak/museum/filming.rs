//! What the two cameras show.

use std::time::Duration;

use kibitz::feed::{CameraFeed, CameraFrame, CloseSource, FeedState, OpenSource, Origin};
use kibitz::game::Start;
use kibitz_sim::{Footage, Look, Script};
use shakmaty::{CastlingMode, Position, Role};

use super::Museum;
use kibitz_testing::footage::encode;
use kibitz_testing::server::{await_server, serve};
use kibitz_testing::wait_until;

const FRAMES_A_SECOND: f64 = 1.0;
/// At the first board, which stands ready for the rest of the hour.
const GAMES_AN_HOUR: usize = 6;
const PLIES: usize = 44;
const THINK_SECONDS: f64 = 8.0;

fn look() -> Look {
    let mut look = Look::default();
    (look.width, look.height) = (320, 240);
    look
}

impl Museum {
    /// Random moves, but none of a king's unless it must, since that could tell a result.
    fn play(&mut self, mut script: Script, plies: usize, think_seconds: f64) -> Script {
        self.shown.0 += 1;
        for ply in 0..plies {
            let mut moves = script.position().legal_moves().to_vec();
            self.rng.shuffle(&mut moves);
            moves.sort_by_key(|one| one.role() == Role::King || one.is_promotion());
            let Some(next) = moves.first() else { break };
            let uci = next.to_uci(CastlingMode::Standard).to_string();
            script = script.play(&uci).think(think_seconds);
            if ply == plies / 2 {
                script = script.dropout(think_seconds, false);
            }
            self.shown.1 += 1;
        }
        script
    }

    pub(super) fn film_an_hour(&mut self) {
        let mut script = Script::seeded(&Start::default(), self.rng.u64(..)).think(4.0);
        for _ in 0..GAMES_AN_HOUR {
            script = self.play(script, PLIES, THINK_SECONDS);
            script = script.new_game(&Start::default()).think(6.0);
        }
        let length = script.seconds().max(3600.0).ceil();
        let rest = length - script.seconds();
        let footage = Footage::new(&script.think(rest), &look()).at_rate(FRAMES_A_SECOND);
        self.reels.send((footage, self.seconds)).unwrap();
        self.seconds += length + 1.0;
        let mut is_over = false;
        while !is_over {
            wait_until("a frame", 0, || {
                let is_asked = self
                    .updates
                    .recv_timeout(Duration::from_millis(500))
                    .is_ok();
                self.app.update();
                let CameraFrame(frame) = self.app.world().get(self.sources[0]).unwrap();
                is_over = frame
                    .as_ref()
                    .is_some_and(|frame| frame.at >= self.seconds - 2.0);
                is_asked || is_over
            });
        }
    }

    pub(super) fn stream_a_game(&mut self, is_opened_anew: bool) {
        let script = Script::seeded(&Start::default(), self.rng.u64(..)).think(1.0);
        let script = self.play(script, 6, 0.3).think(0.5);
        let clip = self.home.path("clip.mp4");
        let _ = std::fs::remove_file(&clip);
        encode(&Vec::from_iter(Footage::new(&script, &look())), &clip);
        let (source, port) = (self.sources[1], self.port);
        if is_opened_anew {
            self.app.world_mut().write_message(CloseSource { source });
            self.app.update();
        }
        let mut server = serve(&self.home, "clip.mp4", port);
        if is_opened_anew {
            await_server(port);
            let origin = Origin::Typed(format!("http://127.0.0.1:{port}/live"));
            self.app
                .world_mut()
                .write_message(OpenSource { source, origin });
            self.app.update();
        }
        wait_until("the stream's end", 100, || server.has_ended());
        wait_until("its drop", 200, || {
            self.app.update();
            self.app.world().get::<CameraFeed>(source).unwrap().state == FeedState::Reconnecting
        });
    }
}
