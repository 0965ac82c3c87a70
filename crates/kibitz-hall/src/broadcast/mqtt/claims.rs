//! Tracks which recorders are online, and which recorder owns each board.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::wire::BoardMessage;

/// Seconds without a heartbeat after which a recorder is offline. It sends one each second.
const OFFLINE_AFTER_SECONDS: f64 = 8.0;

/// A board is dropped this many seconds after its recorder went away, because the broker also
/// retains last week's boards.
const MAX_ABSENCE_SECONDS: f64 = 12.0 * 3600.0;

/// A board as it is to be shown.
#[derive(Clone)]
pub(super) struct RemoteBoard {
    pub board: Arc<BoardMessage>,
    pub is_online: bool,
    /// When the recorder wrote it, by this machine's time.
    pub written: f64,
}

#[derive(Default)]
pub(super) struct Claims {
    /// When each recorder was last heard, and its own time then.
    beats: HashMap<String, (f64, f64)>,
    /// Each recorder's latest message for a board, with its time. Recorders are in the order in
    /// which they first appeared.
    boards: BTreeMap<usize, Vec<(Arc<BoardMessage>, f64)>>,
    /// The recorder, sequence number and online state that `changes` last returned.
    shown: BTreeMap<usize, (String, u64, bool)>,
    contested: BTreeSet<usize>,
}

impl Claims {
    /// `own` is the recorder's time, or `None` if it has gone.
    pub fn receive_heartbeat(&mut self, recorder: &str, own: Option<f64>, now: f64) {
        match own {
            Some(own) => self.beats.insert(recorder.to_owned(), (now, own)),
            None => self.beats.remove(recorder),
        };
    }

    pub fn clear_heartbeats(&mut self) {
        self.beats.clear();
    }

    /// `None` means that the board was removed.
    pub fn receive_board(&mut self, number: usize, board: Option<BoardMessage>, now: f64) {
        let Some(board) = board else {
            self.boards.remove(&number);
            return;
        };
        let offset = self
            .beats
            .get(&board.recorder)
            .map_or(0.0, |(incoming, own)| incoming - own);
        let written = (board.now + offset).min(now);
        let claims = self.boards.entry(number).or_default();
        match claims
            .iter_mut()
            .find(|old| old.0.recorder == board.recorder)
        {
            Some(old) if old.0.sequence >= board.sequence => {}
            Some(old) => *old = (Arc::new(board), written),
            None => claims.push((Arc::new(board), written)),
        }
    }

    /// The boards that changed since the last call. `None` means that a board was removed.
    pub fn changes(&mut self, now: f64) -> Vec<(usize, Option<RemoteBoard>)> {
        self.beats
            .retain(|_, (incoming, _)| now - *incoming < OFFLINE_AFTER_SECONDS);
        let gone = self
            .shown
            .extract_if(.., |number, _| !self.boards.contains_key(number));
        let mut changes: Vec<_> = gone.map(|(number, _)| (number, None)).collect();
        let is_online = |board: &BoardMessage| self.beats.contains_key(&board.recorder);
        for (&number, claims) in &mut self.boards {
            // A restarted recorder takes over once the old one has fallen silent.
            let newest = claims.last().map(|claim| claim.0.clone());
            claims.retain(|c| is_online(&c.0) || newest.iter().any(|n| Arc::ptr_eq(n, &c.0)));
            if let [_, (rival, since)] = &claims[..]
                && is_online(rival)
                && now - since > 2.0 * OFFLINE_AFTER_SECONDS
                && self.contested.insert(number)
            {
                tracing::warn!("two recorders have board {number}; give one another --board");
            }
            let Some((board, written)) = claims.first() else {
                continue;
            };
            let is_online = is_online(board);
            let mark = (board.recorder.clone(), board.sequence, is_online);
            let shown = self.shown.get(&number);
            let is_stale = shown.is_none() && !is_online && now - written > MAX_ABSENCE_SECONDS;
            if !is_stale && shown != Some(&mark) {
                self.shown.insert(number, mark);
                let (board, written) = (board.clone(), *written);
                changes.push((
                    number,
                    Some(RemoteBoard {
                        board,
                        is_online,
                        written,
                    }),
                ));
            }
        }
        changes
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use kibitz_ecs::table::GameState;

    impl Claims {
        fn say(&mut self, recorder: &str, sequence: u64, own: f64, now: f64) {
            let state = GameState::default();
            let board =
                json!({"recorder": recorder, "sequence": sequence, "now": own, "state": state});
            self.receive_board(1, serde_json::from_value(board).ok(), now);
        }

        fn news(&mut self, now: f64) -> String {
            let shown = self.changes(now).into_iter().filter_map(|change| change.1);
            let words = |s: RemoteBoard| {
                format!("{} {} {}", s.board.recorder, s.board.sequence, s.is_online)
            };
            shown.map(words).collect()
        }
    }

    #[test]
    fn a_second_recorder_waits_until_the_first_falls_silent() {
        let mut claims = Claims::default();
        claims.receive_heartbeat("a", Some(0.0), 0.0);
        claims.say("a", 2, 0.0, 0.0);
        claims.say("a", 1, 0.0, 0.0);
        assert_eq!(claims.news(0.0), "a 2 true");
        claims.receive_heartbeat("b", Some(5.0), 5.0);
        claims.say("b", 1, 5.0, 5.0);
        assert_eq!(claims.news(5.0), "");
        assert_eq!(claims.news(9.0), "b 1 true");
        assert_eq!(claims.news(14.0), "b 1 false");
    }

    #[test]
    fn last_weeks_board_is_left_out_but_a_recorder_with_a_wrong_date_is_not() {
        let (mut claims, now) = (Claims::default(), 1e6);
        claims.say("a", 1, 100.0, now);
        assert_eq!(claims.news(now), "");
        claims.receive_heartbeat("b", Some(130.0), now);
        claims.say("b", 1, 100.0, now);
        assert_eq!(
            claims.changes(now)[0].1.as_ref().unwrap().written,
            now - 30.0
        );
    }
}
