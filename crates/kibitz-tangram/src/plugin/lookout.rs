//! The thread that reads a table's frames and referees its race.

use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, Thread};

use super::{Figures, Phase, Play, Race};
use crate::vision::{Field, Side, Watcher};
use kibitz_capture::{Frame, FrameKind};
use kibitz_ecs::feed::{FrameQueue, PanicGuard, Subscriber, Waker, lock};

/// Something that happened on a side.
pub(super) enum Event {
    Seen(Side, Option<usize>, f32),
    Won(Side, usize),
}

/// What the thread and the app leave for each other.
#[derive(Default)]
pub(super) struct Tray {
    pub play: Option<Play>,
    pub events: Vec<Event>,
    /// Whether the source has ended and all its frames are read.
    pub is_finished: bool,
    pub new_field: Option<Field>,
    pub wants_next_round: bool,
    /// The figure that is being raced for, until the round is over.
    pub target: Option<usize>,
}

pub(super) struct Lookout {
    this: Weak<Self>,
    pub tray: Arc<Mutex<Tray>>,
    referee: Mutex<Referee>,
    thread: Mutex<Option<Thread>>,
    waker: Waker,
}

struct Referee {
    field: Field,
    figures: Figures,
    watcher: Watcher,
    race: Race,
    /// The race before its first frame, for each new supply.
    fresh: Race,
    /// The figure last announced for each side.
    announced: Vec<Option<usize>>,
}

impl Lookout {
    pub fn new(
        field: Field,
        figures: Figures,
        race: Race,
        tray: Arc<Mutex<Tray>>,
        waker: Waker,
    ) -> Arc<Self> {
        let referee = Referee {
            watcher: Watcher::new(field.clone(), figures.0.clone()),
            field,
            figures,
            fresh: race.clone(),
            race,
            announced: Vec::new(),
        };
        Arc::new_cyclic(|this| Self {
            this: this.clone(),
            tray,
            referee: Mutex::new(referee),
            thread: Mutex::default(),
            waker,
        })
    }

    fn watch(&self, queue: &FrameQueue) {
        // A thread for an earlier supply holds this until it has read its last frame.
        let mut referee = lock(&self.referee);
        let field = referee.field.clone();
        referee.look_at(field);
        referee.race = referee.fresh.clone();
        lock(&self.tray).is_finished = false;
        let mut guard = PanicGuard::new("reading the tangram table");
        loop {
            let is_closed = queue.is_closed();
            while let Some(arrival) = queue.take() {
                guard.look(&arrival.frame, |frame| {
                    referee.step(frame.clone(), &self.tray)
                });
                self.waker.wake();
            }
            if is_closed {
                break;
            }
            thread::park();
        }
        lock(&self.tray).is_finished = true;
        self.waker.wake();
    }
}

impl Subscriber for Lookout {
    fn begin(&self, queue: FrameQueue) {
        let Some(this) = self.this.upgrade() else {
            return;
        };
        let builder = thread::Builder::new().name("tangram".to_owned());
        match builder.spawn(move || this.watch(&queue)) {
            Ok(started) => *lock(&self.thread) = Some(started.thread().clone()),
            Err(error) => {
                tracing::error!("the table cannot be watched ({error}); close other programs");
                lock(&self.tray).is_finished = true;
            }
        }
    }

    fn notify(&self) {
        if let Some(thread) = &*lock(&self.thread) {
            thread.unpark();
        }
    }
}

impl Referee {
    fn look_at(&mut self, field: Field) {
        self.watcher = Watcher::new(field.clone(), self.figures.0.clone());
        self.field = field;
        self.announced.clear();
    }

    fn step(&mut self, frame: Frame, tray: &Mutex<Tray>) {
        let new_field = lock(tray).new_field.take();
        if let Some(field) = new_field {
            self.look_at(field);
        }
        let readings = self.watcher.look(&frame);
        let was_won = self.race.standings().iter().any(|team| team.has_won);
        self.race
            .follow(&readings, frame.at, frame.kind == FrameKind::Photo);
        let mut tray = lock(tray);
        let teams = self
            .field
            .sides
            .iter()
            .zip(&readings)
            .zip(self.race.standings());
        for (at, ((&side, reading), standing)) in teams.enumerate() {
            if self.announced.get(at) != Some(&reading.figure) {
                let probability = reading.odds.of_figure(reading.figure);
                tray.events
                    .push(Event::Seen(side, reading.figure, probability));
            }
            if standing.has_won && !was_won {
                tray.events.push(Event::Won(side, self.race.target()));
            }
        }
        self.announced = readings.iter().map(|reading| reading.figure).collect();
        if std::mem::take(&mut tray.wants_next_round) {
            self.race.next_round(&readings);
        }
        let is_on = matches!(self.race.phase(), Phase::Racing | Phase::Won);
        tray.target = is_on.then(|| self.race.target());
        tray.play = Some(Play {
            frame,
            field: self.field.clone(),
            readings,
            race: self.race.clone(),
        });
    }
}
