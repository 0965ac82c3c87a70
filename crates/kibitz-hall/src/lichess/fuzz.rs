//! A fuzz target for the lines of a game's stream, and for a study's address.

use shakmaty::Color;

use super::study::study_id;
use super::wire::Event;
use super::{OnlineGame, is_id};

pub fn stream(bytes: &[u8]) -> bool {
    assert!(study_id(&String::from_utf8_lossy(bytes)).is_none_or(is_id));
    let mut game = None;
    for line in bytes.split(|byte| *byte == b'\n') {
        match (serde_json::from_slice(line), &mut game) {
            (Ok(Event::GameFull(full)), _) => {
                game = OnlineGame::new("aB3dEf7h", String::new(), Color::White, &full)
            }
            (Ok(Event::GameState(state)), Some(game)) => drop(game.update(&state)),
            (Ok(Event::OpponentGone(news)), Some(game)) => game.note_absence(&news),
            _ => {}
        }
    }
    game.is_some_and(|game| {
        let reading = game.clock().reading();
        assert!(reading.is_none_or(|it| it.left.iter().all(|left| *left >= 0.0)));
        true
    })
}
