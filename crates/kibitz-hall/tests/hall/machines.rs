//! Recorders and displays on a real broker.

use std::sync::Arc;

use kibitz_capture::Picture;
use kibitz_ecs::table::{DoubtPictures, GameClock};
use kibitz_hall::broadcast::Broadcast;
use kibitz_tracker::tracking::{Correction, MovePictures};

use crate::support::broker::{Mosquitto, display};
use crate::support::stand::{Stand, unscored};
use kibitz_testing::footage::OPENING;

#[test]
fn only_a_recorder_that_allows_it_is_commanded_and_shows_its_pictures() {
    let broker = Mosquitto::start();
    let flat = |grey| Arc::new(Picture::from_bgr(16, 16, vec![grey; 768]).unwrap());
    let _recorders = [(1, false), (2, true)].map(|(board, is_allowed)| {
        let mut settings = unscored();
        settings.remote_control = is_allowed;
        let mut stand = Stand::new(Broadcast::new(&settings).publishing(&broker.url()), [board]);
        let (table, before, after) = (stand.find(board).unwrap(), flat(40), flat(200));
        let doubts = DoubtPictures([((1, 1), MovePictures { before, after })].into());
        stand.app.world_mut().entity_mut(table).insert(doubts);
        stand.set_moves(board, "e2e4");
        stand
    });
    let mut display = display(&broker);
    display.shows(1, "e2e4");
    display.until("the pictures", |s| {
        s.get::<DoubtPictures>(2).is_some_and(|d| !d.0.is_empty())
    });
    let pictures = &display.get::<DoubtPictures>(2).unwrap().0[&(1, 1)];
    assert_eq!((&pictures.before, &pictures.after), (&flat(40), &flat(200)));
    assert!(display.get::<DoubtPictures>(1).unwrap().0.is_empty());
    display.correct(1, Correction::TakeBack);
    assert!(display.next_refusal().contains("remote_control: true"));
}

#[test]
fn the_first_form_of_a_board_is_read_and_what_is_no_board_is_passed_over() {
    let broker = Mosquitto::start();
    // A board that has been offline for half a day is not shown, so the sample is written just now.
    let now = jiff::Timestamp::now().as_second().to_string();
    let sample =
        &include_str!("../../../../tests/samples/board-1.json").replace("1798203032", &now);
    let beat = format!(r#"{{"version":1,"now":{now}}}"#);
    let later = sample.replacen("\"version\":1", "\"version\":2", 1);
    let options = rumqttc::MqttOptions::new("other", "127.0.0.1", broker.port);
    let (client, mut connection) = rumqttc::Client::new(options, 8);
    let messages = [
        ("recorder/sample", &*beat),
        ("board/1", "{"),
        ("board/2", &later),
        (
            "doubts/3",
            "{\"version\":1,\"doubts\":[[1,1]],\"lengths\":[9,9]}\nshort",
        ),
        ("board/3", sample),
    ];
    for (topic, message) in messages {
        client
            .publish(
                format!("kibitz/{topic}"),
                rumqttc::QoS::AtLeastOnce,
                true,
                message,
            )
            .unwrap();
    }
    let is_ack = |event: &_| {
        matches!(
            event,
            Ok(rumqttc::Event::Incoming(rumqttc::Packet::PubAck(_)))
        )
    };
    connection.iter().filter(is_ack).nth(messages.len() - 1);
    let mut display = display(&broker);
    display.shows(3, &OPENING.join(" "));
    assert!(display.get::<GameClock>(3).unwrap().reading().is_some());
    assert_eq!((display.find(1), display.find(2)), (None, None));
}
