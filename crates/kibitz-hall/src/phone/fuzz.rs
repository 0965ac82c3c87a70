//! The fuzz target for what a phone sends, and for its saved pairing.

use std::time::Instant;

use axum::extract::Query;
use bevy::prelude::*;

use super::command::PhoneCommand;
use super::pairing::SavedPairing;
use super::timing::{FrameHeading, PhoneClock};
use kibitz_capture::{Address, JpegDecoder, jpeg_size};
use kibitz_ecs::table::GameState;

pub fn phone(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    frame(bytes)
        | command(bytes)
        | headings(&text)
        | address(&text)
        | SavedPairing::parse(&text).is_some()
}

fn frame(bytes: &[u8]) -> bool {
    let picture = jpeg_size(bytes).and_then(|_| JpegDecoder::new(1)?.decode(bytes));
    let pixels = picture.map(|picture| picture.bgr().len() / 3);
    pixels.inspect(|it| assert!(*it <= 1_000_000)).is_some()
}

fn command(bytes: &[u8]) -> bool {
    let Ok(command) = serde_json::from_slice::<PhoneCommand>(bytes) else {
        return false;
    };
    let mut game = kibitz_game::Game::default();
    game.play("e2e4".parse().expect("a move")).expect("legal");
    let mut state = GameState::from_games([game]);
    state.id = "game".to_owned();
    let target = (Entity::PLACEHOLDER, &state, &default());
    command.run(target, &mut World::new().commands()).is_ok()
}

/// The address of a frame on each line. No frame is ever dated after its arrival.
fn headings(text: &str) -> bool {
    let (mut clock, now) = (PhoneClock::default(), Instant::now());
    let heading = |line: &str| Query::<FrameHeading>::try_from_uri(&line.parse().ok()?).ok();
    let moments = text.lines().filter_map(heading).filter_map(|heading| {
        let moment = clock.moment_of(&heading, now)?;
        clock.accept(&heading);
        Some(moment)
    });
    moments.inspect(|moment| assert!(*moment <= now)).count() > 0
}

fn address(text: &str) -> bool {
    let address = Address::new(text).for_board(1);
    let again = address.phone().map(|phone| Address::new(phone.to_typed()));
    again.inspect(|again| assert_eq!(*again, address)).is_some()
}
