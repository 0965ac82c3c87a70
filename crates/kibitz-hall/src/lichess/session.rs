//! The thread that talks to Lichess. It makes one request at a time, and sends a move only when a
//! fresh stream shows that Lichess does not have it.

mod events;
mod requests;

use std::collections::VecDeque;
use std::io;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Select, Sender, TryRecvError, unbounded};
use shakmaty::uci::UciMove;

use super::stream::Stream;
use super::{Answer, Client, GameRequest, SessionView};
use kibitz_ecs::feed::Waker;

/// How often the waits are checked while nothing comes.
const TICK: Duration = Duration::from_millis(200);

pub(super) enum Order {
    /// The move to send after so many plies, or none.
    Move(Option<(usize, UciMove)>),
    /// Opens a seek or a challenge, or with `None` closes it.
    Search(Option<GameRequest>),
    TakeUp(String),
    Answer(Answer),
}

pub(super) enum Report {
    View(Box<SessionView>),
    Notice(String),
    /// Lichess does not have the move, for this reason.
    MoveRefused(String),
}

/// The thread ends when this is dropped.
pub(super) struct Session {
    orders: Sender<Order>,
    pub reports: Receiver<Report>,
}

impl Session {
    pub fn start(client: Client, waker: Waker) -> io::Result<Self> {
        let ((orders, inbox), (outbox, reports)) = (unbounded(), unbounded());
        let worker = Worker {
            client,
            outbox,
            waker,
            view: SessionView::default(),
            account_id: None,
            events: None,
            followed: None,
            search: None,
            answers: VecDeque::new(),
            not_before: Instant::now(),
            failures: 0,
        };
        let builder = thread::Builder::new().name("lichess".to_owned());
        builder.spawn(move || worker.run(&inbox))?;
        Ok(Self { orders, reports })
    }

    pub fn order(&self, order: Order) {
        // The thread ends only with this.
        drop(self.orders.send(order));
    }
}

/// The game on the board.
struct FollowedGame {
    id: String,
    is_real_time: bool,
    stream: Option<Stream>,
    /// Whether the open stream has given the whole game.
    is_fresh: bool,
    outgoing: Option<Outgoing>,
}

struct Outgoing {
    after: usize,
    uci: UciMove,
    /// When Lichess answered it, and what to say if the game then does not have it.
    answered: Option<(Instant, String)>,
}

struct Search {
    request: GameRequest,
    stream: Option<Stream>,
    /// A challenge's id, by which it is withdrawn.
    challenge: Option<String>,
}

struct Worker {
    client: Client,
    outbox: Sender<Report>,
    waker: Waker,
    view: SessionView,
    account_id: Option<String>,
    events: Option<Stream>,
    followed: Option<FollowedGame>,
    search: Option<Search>,
    /// The paths that are still to be posted to.
    answers: VecDeque<String>,
    /// No request is made before this.
    not_before: Instant,
    /// How many requests and streams have failed in a row.
    failures: u32,
}

impl Worker {
    fn run(mut self, orders: &Receiver<Order>) {
        let mut reported = SessionView::default();
        loop {
            loop {
                match orders.try_recv() {
                    Ok(order) => self.obey(order),
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => return,
                }
            }
            self.read_streams();
            if self.view != reported {
                reported.clone_from(&self.view);
                self.report(Report::View(Box::new(reported.clone())));
            }
            if Instant::now() < self.not_before || !self.make_request() {
                self.wait(orders);
            }
        }
    }

    fn wait(&self, orders: &Receiver<Order>) {
        let game = self.followed.as_ref().and_then(|it| it.stream.as_ref());
        let mut select = Select::new();
        select.recv(orders);
        for stream in self.events.iter().chain(game) {
            select.recv(&stream.lines);
        }
        select.ready_timeout(TICK).ok();
    }

    fn obey(&mut self, order: Order) {
        match order {
            Order::Move(wanted) => {
                let outgoing = wanted.map(|(after, uci)| Outgoing {
                    after,
                    uci,
                    answered: None,
                });
                if let Some(followed) = &mut self.followed {
                    followed.outgoing = outgoing;
                }
            }
            Order::Search(request) => {
                let old = self.search.take().and_then(|it| it.challenge);
                self.answers
                    .extend(old.map(|id| format!("challenge/{id}/cancel")));
                self.search = request.map(|request| Search {
                    request,
                    stream: None,
                    challenge: None,
                });
            }
            Order::TakeUp(id) => self.follow(id, true),
            Order::Answer(answer) => {
                let game = self.view.game_in_play().map(|game| &*game.id);
                let path = answer
                    .path(game)
                    .filter(|path| !self.answers.contains(path));
                self.answers.extend(path);
            }
        }
    }

    fn follow(&mut self, id: String, is_real_time: bool) {
        if self.followed.as_ref().is_none_or(|it| it.id != id) {
            self.view.game = None;
            self.followed = Some(FollowedGame {
                id,
                is_real_time,
                stream: None,
                is_fresh: false,
                outgoing: None,
            });
        }
    }

    fn report(&self, report: Report) {
        drop(self.outbox.send(report));
        self.waker.wake();
    }

    fn notify(&self, words: String) {
        self.report(Report::Notice(words));
    }
}
