//! The fuzz target for MQTT messages. They are passed straight to both endpoints, with no broker.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use bevy::prelude::{Entity, default};

use super::broker::Broker;
use super::claims::RemoteBoard;
use super::link::{Endpoint, Incoming};
use super::listener::{Listener, Shared};
use super::outbox::Outbox;
use super::requests::RequestHandler;
use super::rounds::{merged, merged_history};
use super::wire::{self, BoardMessage, RemoteCommand, Request, topic};
use crate::broadcast::collect::aired;
use crate::broadcast::game::BroadcastGame;
use crate::broadcast::timeline::Timeline;
use kibitz_ecs::feed::lock;
use kibitz_ecs::table::ReplayCursor;
use kibitz_game::{self as game, Annotation, Game};

/// Between two messages. Each is a line with `KIND/NAME`, and then the payload.
const SEPARATOR: u8 = 0x1e;

pub fn broker(bytes: &[u8]) -> bool {
    let shared = Arc::new(Mutex::new(Shared::default()));
    lock(&shared).watched = Some(("recorder".to_owned(), 1));
    let mut display = Listener {
        name: "display".to_owned(),
        shared: shared.clone(),
        waker: default(),
        claims: default(),
    };
    let (outbox, mut is_any_read) = (Outbox::default(), false);
    for message in bytes.split(|byte| *byte == SEPARATOR) {
        let mut parts = message.splitn(2, |byte| *byte == b'\n');
        let topic = String::from_utf8_lossy(parts.next().unwrap_or_default());
        let (Some((kind, name)), Some(payload)) = (topic.split_once('/'), parts.next()) else {
            continue;
        };
        let incoming = Incoming {
            kind,
            name,
            payload,
            is_old: false,
        };
        let taken = match kind {
            topic::COMMAND => (RequestHandler::new("recorder", true)
                .0
                .receive(&outbox, incoming))
            .map(|()| check_request(wire::read(payload).expect("it has been read"))),
            _ => display.receive(&outbox, incoming),
        };
        is_any_read |= taken.is_ok();
    }
    for round in merged_history(lock(&shared).news.histories.values(), "") {
        assert!(round.standings().players.len() <= 2 * round.games.len());
        round
            .games
            .iter()
            .for_each(|one| drop(game::fuzz::check(&one.game)));
    }
    let news = std::mem::take(&mut lock(&shared).news.boards);
    let shown =
        |(number, remote): (usize, Option<_>)| Some((number, (Entity::PLACEHOLDER, remote?)));
    check_boards(&news.into_iter().filter_map(shown).collect());
    is_any_read
}

/// They can be shown, broadcast, and published again.
fn check_boards(boards: &BTreeMap<usize, (Entity, RemoteBoard)>) {
    assert!(!merged(boards).to_string().is_empty());
    let mut timeline = Timeline::default();
    for (&number, (_, remote)) in boards {
        let board = &*remote.board;
        let _ = remote.clock().reading();
        let place = ReplayCursor::default().place(&board.state);
        assert_eq!(place.end(), board.state.game.plies.len());
        assert!(board.state.numbered(board.state.number()).is_some());
        wire::read::<BoardMessage>(&wire::write(board)).expect("it can be published again");

        let games = aired(
            &board.state,
            board.on_air.as_ref(),
            &board.inherited,
            number,
        );
        let list = |one: &kibitz_ecs::table::AiredGame| {
            Arc::new(BroadcastGame::new(
                &one.key,
                number,
                1,
                Game::clone(&one.game),
            ))
        };
        timeline.note(number, &games.iter().map(list).collect(), 0.0);
    }
    crate::broadcast::fuzz::check(timeline, 0.0);
}

/// Names and notes leave a game's moves as they are, and its PGN readable.
fn check_request(request: Request) {
    let mut game = Game::default();
    game.play("e2e4".parse().expect("it is a move"))
        .expect("it is legal");
    let played = game.sans();
    match request.order {
        RemoteCommand::SetTags { tags, .. } => game.set_tags(&tags),
        RemoteCommand::SetUp(profile) => game.set_tags(&profile.tags()),
        RemoteCommand::Annotate { before, after, .. } => {
            drop(game.annotate(&Annotation::Review { before, after }))
        }
        _ => return,
    }
    assert_eq!(game::fuzz::check(&game).sans(), played);
}

/// What is shown of a broker names the same one, and its topics hold no wildcard.
pub(in crate::broadcast) fn broker_address(typed: &str) -> bool {
    let Ok(broker) = Broker::new(typed) else {
        return false;
    };
    let (shown, again) = (broker.to_string(), Broker::new(&broker.to_string()));
    assert!(!shown.contains('@') && again.is_ok_and(|again| again.to_string() == shown));
    assert!(rumqttc::valid_topic(&broker.prefix));
    true
}
