//! A session's requests, the most urgent first, and what it does when one fails.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::Worker;
use crate::lichess::stream::Stream;
use crate::lichess::wire::User;
use crate::lichess::{Body, Failure, Link};
use kibitz_game::cause;

/// The wait after a first failure. It doubles up to the second, since a clock may be running.
const BACK_OFF: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(8));
/// Lichess asks for a full minute after a 429.
const RATE_LIMIT_PAUSE: Duration = Duration::from_secs(61);
/// The games that are running come first on the event stream. No seek is made before they have.
const EVENTS_WAIT: Duration = Duration::from_secs(1);

impl Failure {
    /// Whether Lichess has turned down this very request, so that repeating it would not help.
    fn is_final(&self) -> bool {
        self.status
            .is_some_and(|status| status < 500 && ![401, 429].contains(&status))
    }
}

impl Worker {
    /// Returns whether there was a request to make.
    pub(super) fn make_request(&mut self) -> bool {
        if self.view.link == Link::Refused {
            return false;
        }
        let outcome = self
            .ask_account()
            .or_else(|| self.open_game())
            .or_else(|| self.send_move())
            .or_else(|| self.open_events())
            .or_else(|| self.send_answer())
            .or_else(|| self.open_search());
        match &outcome {
            Some(Err(failure)) if matches!(failure.status, Some(401 | 403)) => {
                (self.view.link, self.events) = (Link::Refused, None);
                self.notify(format!(
                    "Lichess does not take the login ({}); log in again, or give a token with the \
                     scope board:play.",
                    failure.cause
                ));
            }
            Some(Err(failure)) if failure.status == Some(429) => {
                self.not_before = Instant::now() + RATE_LIMIT_PAUSE;
                self.view.link = Link::Interrupted("it asks for a minute's rest".to_owned());
            }
            Some(Err(failure)) => self.back_off(&failure.cause),
            _ => {}
        }
        outcome.is_some()
    }

    pub(super) fn back_off(&mut self, cause: &str) {
        let wait = BACK_OFF
            .0
            .saturating_mul(2_u32.saturating_pow(self.failures));
        self.not_before = self.not_before.max(Instant::now() + wait.min(BACK_OFF.1));
        self.failures = self.failures.saturating_add(1);
        // One drop that is mended at once is not worth telling.
        if self.failures > 1 && matches!(self.view.link, Link::Connecting | Link::Online) {
            self.view.link = Link::Interrupted(cause.to_owned());
        }
    }

    fn open(&self, path: &str, body: Body) -> Result<Stream, Failure> {
        Stream::read(self.client.open(path, body)?).map_err(|error| Failure {
            status: None,
            cause: cause(&error),
        })
    }

    fn ask_account(&mut self) -> Option<Result<(), Failure>> {
        self.view.account.is_none().then(|| {
            let user: User = self.client.request("account", Body::None)?;
            (self.view.account, self.account_id) = (Some(user.label()), user.id);
            Ok(())
        })
    }

    fn open_events(&mut self) -> Option<Result<(), Failure>> {
        self.events.is_none().then(|| {
            self.events = Some(self.open("stream/event", Body::None)?);
            // The new stream begins with those that are still there.
            self.view.running.clear();
            self.view.challenges.clear();
            Ok(())
        })
    }

    fn open_game(&mut self) -> Option<Result<(), Failure>> {
        let followed = self.followed.as_ref().filter(|it| it.stream.is_none())?;
        Some(
            match self.open(&format!("board/game/stream/{}", followed.id), Body::None) {
                Err(failure) if failure.is_final() => {
                    (self.followed, self.view.game) = (None, None);
                    let cause = failure.cause;
                    self.notify(format!(
                        "The game cannot be followed ({cause}); play it on Lichess."
                    ));
                    Ok(())
                }
                Err(failure) => Err(failure),
                Ok(stream) => {
                    self.followed.as_mut()?.stream = Some(stream);
                    Ok(())
                }
            },
        )
    }

    fn send_move(&mut self) -> Option<Result<(), Failure>> {
        let followed = self.followed.as_mut().filter(|it| it.is_fresh)?;
        let game = self.view.game.as_ref()?;
        let outgoing = followed.outgoing.as_mut();
        let outgoing =
            outgoing.filter(|it| it.answered.is_none() && it.after == game.line.plies())?;
        let path = format!("board/game/{}/move/{}", followed.id, outgoing.uci);
        let failure = match self.client.request::<Value>(&path, Body::Form(&[])) {
            Ok(_) => {
                outgoing.answered = Some((Instant::now(), "Lichess has lost it".to_owned()));
                return Some(Ok(()));
            }
            Err(failure) if failure.status == Some(429) => return Some(Err(failure)),
            Err(failure) => failure,
        };
        // It may have arrived all the same. Only a new stream can tell.
        (followed.stream, followed.is_fresh) = (None, false);
        if !failure.is_final() {
            return Some(Err(failure));
        }
        let reason = format!("Lichess has refused it ({})", failure.cause);
        outgoing.answered = Some((Instant::now(), reason));
        Some(Ok(()))
    }

    /// An answer that may have arrived is not repeated, since the game may have gone on.
    fn send_answer(&mut self) -> Option<Result<(), Failure>> {
        let path = self.answers.pop_front()?;
        Some(match self.client.request::<Value>(&path, Body::Form(&[])) {
            Err(failure) if failure.status == Some(429) => {
                self.answers.push_front(path);
                Err(failure)
            }
            Err(failure) if failure.status == Some(401) => Err(failure),
            Err(failure) => {
                self.notify(format!("Lichess has not done that ({}).", failure.cause));
                Ok(())
            }
            Ok(_) => Ok(()),
        })
    }

    fn open_search(&mut self) -> Option<Result<(), Failure>> {
        self.events
            .as_ref()
            .filter(|it| it.opened.elapsed() >= EVENTS_WAIT)?;
        let mut search = self.search.take_if(|it| it.stream.is_none())?;
        if self.view.running.iter().any(|game| game.is_real_time) {
            return Some(Ok(()));
        }
        let (path, fields) = (search.request.path(), search.request.fields());
        let opened = if search.request.is_streamed() {
            self.open(&path, Body::Form(&fields)).map(Some)
        } else {
            let answer = self.client.request::<Value>(&path, Body::Form(&fields));
            answer.map(|_| None)
        };
        Some(match opened {
            Ok(stream) => {
                search.stream = stream;
                self.search = search.stream.is_some().then_some(search);
                Ok(())
            }
            Err(failure) if matches!(failure.status, Some(401 | 429)) => {
                self.search = Some(search);
                Err(failure)
            }
            Err(failure) => {
                self.notify(format!(
                    "No game was started ({}); try again.",
                    failure.cause
                ));
                Ok(())
            }
        })
    }
}
