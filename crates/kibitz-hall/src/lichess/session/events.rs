//! What a session does with the lines of its streams.

use std::time::{Duration, Instant};

use serde_json::Value;
use shakmaty::Color;

use super::{Report, Worker};
use crate::lichess::stream::Stream;
use crate::lichess::view::RunningGame;
use crate::lichess::wire::{Challenge, Event, GameFull, GameInfo};
use crate::lichess::{Answer, Link, Offer, OnlineGame, is_id};

/// A move that Lichess has taken shows in the game's stream well within this time.
const ECHO_WAIT: Duration = Duration::from_secs(5);
/// A stream that has stayed open for this long shows that the connection is sound again.
const SOUND_AFTER: Duration = Duration::from_secs(5);
/// Nobody wants to choose among more.
const MAX_CHALLENGES: usize = 10;

/// Lines of other kinds, such as chat, are skipped.
fn events_of(stream: Option<&mut Stream>) -> Vec<Event> {
    let lines = stream.map(Stream::take_lines).unwrap_or_default();
    let parse = |line: &Vec<u8>| serde_json::from_slice(line).ok();
    lines.iter().filter_map(parse).collect()
}

impl Worker {
    pub(super) fn read_streams(&mut self) {
        // A game's last state comes before the news that the next has begun.
        for event in events_of(self.followed.as_mut().and_then(|it| it.stream.as_mut())) {
            self.take_game_event(event);
        }
        for event in events_of(self.events.as_mut()) {
            self.take_account_event(event);
        }
        self.read_search();
        let mut has_dropped = self.events.take_if(|it| it.is_dead()).is_some();
        if let Some(followed) = &mut self.followed {
            let answered = followed
                .outgoing
                .as_ref()
                .and_then(|it| it.answered.as_ref());
            let is_overdue =
                followed.is_fresh && answered.is_some_and(|it| it.0.elapsed() > ECHO_WAIT);
            has_dropped |= followed
                .stream
                .take_if(|it| it.is_dead() || is_overdue)
                .is_some();
            followed.is_fresh &= followed.stream.is_some();
        }
        let game = self.followed.as_ref().map(|it| it.stream.as_ref());
        let streams = [self.events.as_ref()].into_iter().chain(game);
        let ages = streams.map(|stream| stream.map(|it| it.opened.elapsed()));
        match ages.min().flatten() {
            _ if has_dropped => self.back_off("the connection was lost"),
            Some(age) if Instant::now() >= self.not_before => {
                self.view.link = Link::Online;
                self.failures *= u32::from(age < SOUND_AFTER);
            }
            _ => {}
        }
        let claimable = self.view.game_in_play().and_then(|game| game.claimable_at);
        self.view.can_claim = claimable.is_some_and(|at| at <= Instant::now());
        self.view.search = self.search.as_ref().map(|it| it.request.describe());
    }

    fn take_account_event(&mut self, event: Event) {
        match event {
            Event::GameStart { game } if is_id(&game.game_id) => self.note_game(&game),
            Event::GameFinish { game } => self.view.running.retain(|it| it.id != game.game_id),
            Event::Challenge { challenge } => self.note_challenge(&challenge),
            Event::ChallengeCanceled { challenge } | Event::ChallengeDeclined { challenge } => {
                self.drop_challenge(&challenge.id);
            }
            _ => {}
        }
    }

    /// A game is taken up by itself, unless the board has a more urgent one.
    fn note_game(&mut self, info: &GameInfo) {
        let game = RunningGame {
            id: info.game_id.clone(),
            opponent: info.opponent.label(),
            user: info.color.parse().ok(),
            is_real_time: !matches!(&*info.speed, "correspondence" | "unlimited"),
            is_playable: info.compat.as_ref().is_none_or(|it| it.board),
        };
        self.drop_challenge(&game.id);
        let is_urgent = match &self.followed {
            Some(followed) => game.is_real_time && !followed.is_real_time,
            None => game.is_real_time || (self.search.is_none() && self.view.game.is_none()),
        };
        let is_over = self
            .view
            .game
            .as_ref()
            .is_some_and(|it| it.id == game.id && it.end.is_some());
        if is_over {
            return;
        }
        if game.is_real_time {
            self.search = None;
        }
        if game.is_playable && is_urgent {
            self.follow(game.id.clone(), game.is_real_time);
        } else if !game.is_playable && game.is_real_time {
            self.notify(format!(
                "Lichess does not let the game against {} be played on a board; play it there.",
                game.opponent
            ));
        }
        self.view.running.retain(|it| it.id != game.id);
        self.view.running.push(game);
    }

    fn note_challenge(&mut self, challenge: &Challenge) {
        let is_own = challenge.challenger.id == self.account_id;
        self.drop_challenge(&challenge.id);
        let has_room = self.view.challenges.len() < MAX_CHALLENGES;
        if !is_own && is_id(&challenge.id) && challenge.variant.is_chess() && has_room {
            let kind = if challenge.rated { "rated" } else { "casual" };
            let clock = challenge.time_control.show.as_deref().unwrap_or("no clock");
            let (name, clock) = (challenge.challenger.label(), self.client.quote(clock));
            self.view.challenges.push(Offer {
                words: format!("{name} challenges you to a {kind} game, with {clock}."),
                yes: Answer::Challenge(challenge.id.clone(), true),
                no: Some(Answer::Challenge(challenge.id.clone(), false)),
            });
        }
    }

    fn drop_challenge(&mut self, id: &str) {
        let is_it = |it: &Offer| matches!(&it.yes, Answer::Challenge(own, _) if own == id);
        self.view.challenges.retain(|it| !is_it(it));
    }

    fn read_search(&mut self) {
        let Some((search, lines)) = self.search.as_mut().and_then(|search| {
            let lines = search.stream.as_mut()?.take_lines();
            Some((search, lines))
        }) else {
            return;
        };
        let mut verdict = None;
        for line in lines {
            let line: Value = serde_json::from_slice(&line).unwrap_or_default();
            let id = line["id"].as_str().filter(|id| is_id(id));
            search.challenge = id.map(str::to_owned).or(search.challenge.take());
            verdict = line["done"].as_str().map(str::to_owned).or(verdict);
        }
        // Its end does not tell a seek that was taken from one that was cut off, so it is not renewed.
        if search.stream.as_ref().is_some_and(Stream::has_ended) {
            self.search = None;
            if verdict.is_some_and(|it| it == "declined") {
                self.notify("Your challenge was declined.".to_owned());
            }
        }
    }

    fn take_game_event(&mut self, event: Event) {
        let understood = match (event, &mut self.view.game) {
            (Event::GameFull(full), _) => self.take_whole_game(&full),
            (Event::GameState(state), Some(game)) => game.update(&state),
            (Event::OpponentGone(news), Some(game)) => return game.note_absence(&news),
            _ => return,
        };
        let (Some(()), Some(game)) = (understood, &self.view.game) else {
            if self.followed.take().is_some() {
                self.notify("Kibitz cannot follow that game; play it on Lichess.".to_owned());
            }
            self.view.game = None;
            return;
        };
        if let Some(followed) = &mut self.followed {
            followed
                .outgoing
                .take_if(|it| it.after != game.line.plies());
        }
        if game.end.is_some() {
            self.view.running.retain(|it| it.id != game.id);
            self.followed = None;
            let next = self
                .view
                .running
                .iter()
                .find(|it| it.is_real_time && it.is_playable);
            if let Some(id) = next.map(|it| it.id.clone()) {
                // The end is reported first, so that the record gets its result.
                self.report(Report::View(Box::new(self.view.clone())));
                self.follow(id, true);
            }
        }
    }

    fn take_whole_game(&mut self, full: &GameFull) -> Option<()> {
        let followed = self.followed.as_mut()?;
        let is_users = |side: &Color| {
            self.account_id.is_some()
                && side.fold_wb(&full.white, &full.black).id == self.account_id
        };
        let listed = self.view.running.iter().find(|it| it.id == followed.id);
        let user = listed
            .and_then(|it| it.user)
            .or_else(|| Color::ALL.into_iter().find(is_users))?;
        let site = format!("{}/{}", self.client.site.origin, followed.id);
        let game = OnlineGame::new(&followed.id, site, user, full)?;
        followed.is_fresh = true;
        let plies = game.line.plies();
        let refused = followed
            .outgoing
            .take_if(|it| it.after == plies && it.answered.is_some());
        if let Some((_, reason)) = refused
            .and_then(|it| it.answered)
            .filter(|_| game.end.is_none())
        {
            self.report(Report::MoveRefused(reason));
        }
        self.view.game = Some(game);
        Some(())
    }
}
