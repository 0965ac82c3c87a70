//! The thread on which an opponent chooses its moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use shakmaty::Position;
use shakmaty::uci::UciMove;

use crate::feed::Waker;
use crate::settings::EngineSettings;
use kibitz_engine::{Analyst, BUILT_IN_NAME, Book, GameLine, Level, Limit, Score};
use kibitz_game::Game;

/// From this level on, the built-in engine knows its opening book.
const MIN_BOOK_LEVEL: Level = Level::CLUB;

pub(in crate::table) struct ChosenMove {
    pub uci: UciMove,
    /// The name of the engine that chose it.
    pub engine: Arc<str>,
    /// The score before it. A move from the book has none.
    pub score: Option<Score>,
}

struct MoveRequest {
    level: Level,
    limit: Limit,
    game_line: Arc<GameLine>,
    stop: Arc<AtomicBool>,
    answer: Sender<ChosenMove>,
}

/// A search that is running. Dropping it stops the search.
struct PendingSearch {
    game_line: Arc<GameLine>,
    stop: Arc<AtomicBool>,
    answer: Receiver<ChosenMove>,
}

impl Drop for PendingSearch {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

/// The thread and its engine end when this is dropped.
pub(in crate::table) struct MoveSearch {
    requests: Sender<MoveRequest>,
    notices: Receiver<String>,
    pending: Option<PendingSearch>,
}

impl MoveSearch {
    /// No move comes sooner than `pace` after it was asked for.
    pub fn start(settings: EngineSettings, pace: Duration, waker: Waker) -> Self {
        let ((requests, open), (notify, notices)) = (unbounded(), unbounded());
        let own = notify.clone();
        let work = move || run_searches(&settings, pace, &open, &own, &waker);
        let builder = thread::Builder::new().name("opponent".to_owned());
        if let Err(error) = builder.spawn(work) {
            let _ = notify.send(format!("the engine cannot start ({error}); begin again"));
        }
        Self {
            requests,
            notices,
            pending: None,
        }
    }

    /// Looks for a move in this game, and in no other.
    pub fn set_game(&mut self, game: Option<&Game>, level: Level, limit: Limit) {
        let game_line = game.map(GameLine::of);
        if game_line.as_ref() == self.pending.as_ref().map(|pending| &*pending.game_line) {
            return;
        }
        self.pending = game_line.map(|game_line| {
            let (game_line, stop) = (Arc::new(game_line), Arc::<AtomicBool>::default());
            let (sender, answer) = bounded(1);
            let _ = self.requests.send(MoveRequest {
                level,
                limit,
                game_line: game_line.clone(),
                stop: stop.clone(),
                answer: sender,
            });
            PendingSearch {
                game_line,
                stop,
                answer,
            }
        });
    }

    /// The move, once it has been chosen, if the game has not changed meanwhile.
    pub fn take_move(&mut self, game: impl FnOnce() -> Game) -> Option<ChosenMove> {
        let answer = self.pending.as_ref()?.answer.try_recv().ok()?;
        let (pending, game) = (self.pending.take()?, game());
        (game.ending.is_none() && *pending.game_line == GameLine::of(&game)).then_some(answer)
    }

    pub fn take_notices(&self) -> impl Iterator<Item = String> {
        self.notices.try_iter()
    }
}

fn run_searches(
    settings: &EngineSettings,
    pace: Duration,
    requests: &Receiver<MoveRequest>,
    notices: &Sender<String>,
    waker: &Waker,
) {
    let notify = |text| drop(notices.send(text));
    let choice = settings.choice();
    let book = match settings.book() {
        _ if choice.program.is_some() => None,
        Some(path) => Book::open(&path).map_err(|e| notify(e.to_string())).ok(),
        None => Book::installed(),
    };
    let (mut analyst, mut random) = (Analyst::new(choice), fastrand::Rng::new());
    for request in requests {
        if request.stop.load(Ordering::Relaxed) {
            continue;
        }
        let due = Instant::now() + pace;
        let query = request
            .game_line
            .query(request.game_line.end(), request.limit);
        let position = query.position();
        let book = book.as_ref().filter(|_| request.level >= MIN_BOOK_LEVEL);
        let answer = match book.and_then(|it| it.draw(&request.game_line.positions, &mut random)) {
            Some(known) => Some(ChosenMove {
                uci: known.to_uci(position.castles().mode()),
                engine: BUILT_IN_NAME.into(),
                score: None,
            }),
            None => {
                let analysis =
                    request
                        .level
                        .choose(&mut analyst, query, &request.stop, &mut random);
                analysis.chosen.map(|uci| ChosenMove {
                    uci,
                    score: analysis.score(),
                    engine: analysis.engine,
                })
            }
        };
        analyst.take_notices().into_iter().for_each(notify);
        if let Some(answer) = answer.filter(|_| !request.stop.load(Ordering::Relaxed)) {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            // Nobody listens if the game has changed.
            let _ = request.answer.send(answer);
        }
        waker.wake();
    }
}
