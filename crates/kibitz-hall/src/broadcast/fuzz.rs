//! Fuzz targets for the saved timeline and for addresses. No address is connected to.

use super::game::now;
use super::lichess::RoundUrl;
pub use super::mqtt::fuzz::broker;
use super::mqtt::fuzz::broker_address;
use super::publicity::PublicRules;
use super::snapshot::Snapshot;
use super::store::read;
use super::timeline::Timeline;
use kibitz_capture::without_secrets;
use kibitz_ecs::settings::Scores;

/// Nothing is held back for longer than the delay, and all of it can be printed.
pub(super) fn check(mut timeline: Timeline, delay: f64) {
    timeline.release(now());
    assert_eq!(timeline.oldest_waiting(), None);
    let scores = Scores::Always;
    let snapshot = Snapshot::default().next(&timeline, &Vec::new(), PublicRules { delay, scores });
    let snapshot = snapshot.expect("there is always a first");
    let json: serde_json::Value = serde_json::from_slice(snapshot.json()).expect("it is JSON");
    assert_eq!(
        json["games"].as_array().map(Vec::len),
        Some(snapshot.games.len())
    );
    for printed in &snapshot.games {
        kibitz_game::fuzz::check(&printed.listed.game);
    }
}

pub fn timeline(bytes: &[u8]) -> bool {
    (read(bytes).map(|(timeline, delay)| check(timeline, delay))).is_some()
}

/// The address of a stream, a broker or a round. What is shown has no login, and a token travels
/// unencrypted to this computer only.
pub fn addresses(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    assert!(!(text.contains(':') && without_secrets(&text).contains('@')));
    let round = RoundUrl::new(&text, "https://lichess.example");
    let round = round
        .inspect(|round| assert!(round.site.is_local || round.site.origin.starts_with("https://")));
    broker_address(&text) || round.is_ok()
}
