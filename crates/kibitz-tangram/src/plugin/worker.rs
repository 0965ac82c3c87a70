//! Reads a table's frames and referees its race, away from the ECS.

use std::mem;
use std::sync::{Arc, Mutex};

use super::{Figures, Phase, Play, Race};
use crate::vision::{Field, Side, Watcher};
use kibitz_capture::{Frame, FrameKind};
use kibitz_ecs::feed::{FrameHandler, PanicGuard, Waker, WorkerInput, lock};

pub(super) enum PuzzleCommand {
    SetField(Field),
    NextRound,
}

/// Something that happened on a side.
pub(super) enum PuzzleEvent {
    Seen(Side, Option<usize>, f32),
    Won(Side, usize),
}

/// What the worker leaves for the app.
#[derive(Default)]
pub(super) struct PuzzleOutput {
    pub play: Option<Play>,
    pub events: Vec<PuzzleEvent>,
    /// Whether the source has ended and all its frames are read.
    pub is_finished: bool,
    /// The figure that is being raced for, until the round is over.
    pub target: Option<usize>,
}

pub(super) struct PuzzleWorker {
    race_tracker: RaceTracker,
    output: Arc<Mutex<PuzzleOutput>>,
    guard: PanicGuard,
    waker: Waker,
}

struct RaceTracker {
    field: Field,
    figures: Figures,
    watcher: Watcher,
    race: Race,
    /// The race before its first frame, for each new supply.
    fresh: Race,
    /// The figure last announced for each side.
    announced: Vec<Option<usize>>,
    wants_next_round: bool,
}

impl PuzzleWorker {
    pub fn new(
        field: Field,
        figures: Figures,
        race: Race,
        output: Arc<Mutex<PuzzleOutput>>,
        waker: Waker,
    ) -> Self {
        let race_tracker = RaceTracker {
            watcher: Watcher::new(field.clone(), figures.0.clone()),
            field,
            figures,
            fresh: race.clone(),
            race,
            announced: Vec::new(),
            wants_next_round: false,
        };
        Self {
            race_tracker,
            output,
            guard: PanicGuard::new("reading the tangram table"),
            waker,
        }
    }
}

impl FrameHandler for PuzzleWorker {
    type Command = PuzzleCommand;

    fn handle(&mut self, input: WorkerInput<PuzzleCommand>) {
        let race_tracker = &mut self.race_tracker;
        match input {
            WorkerInput::Begin(_) => {
                race_tracker.set_field(race_tracker.field.clone());
                race_tracker.race = race_tracker.fresh.clone();
                lock(&self.output).is_finished = false;
            }
            WorkerInput::Frame(queued, _) => {
                let step = |frame: &Frame| race_tracker.step(frame.clone(), &self.output);
                self.guard.run_on(&queued.frame, step);
            }
            WorkerInput::End => lock(&self.output).is_finished = true,
            WorkerInput::Command(PuzzleCommand::SetField(field), _) => {
                race_tracker.set_field(field)
            }
            WorkerInput::Command(PuzzleCommand::NextRound, _) => {
                race_tracker.wants_next_round = true
            }
        }
        self.waker.wake();
    }
}

impl RaceTracker {
    fn set_field(&mut self, field: Field) {
        self.watcher = Watcher::new(field.clone(), self.figures.0.clone());
        self.field = field;
        self.announced.clear();
    }

    fn step(&mut self, frame: Frame, output: &Mutex<PuzzleOutput>) {
        let readings = self.watcher.look(&frame);
        let was_won = self.race.standings().iter().any(|team| team.has_won);
        self.race
            .follow(&readings, frame.at, frame.kind == FrameKind::Photo);
        let mut output = lock(output);
        let teams = self.field.sides.iter().zip(&readings);
        for (at, ((&side, reading), standing)) in teams.zip(self.race.standings()).enumerate() {
            if self.announced.get(at) != Some(&reading.figure) {
                let probability = reading.odds.of_figure(reading.figure);
                let seen = PuzzleEvent::Seen(side, reading.figure, probability);
                output.events.push(seen);
            }
            if standing.has_won && !was_won {
                let won = PuzzleEvent::Won(side, self.race.target());
                output.events.push(won);
            }
        }
        self.announced = readings.iter().map(|reading| reading.figure).collect();
        if mem::take(&mut self.wants_next_round) {
            self.race.next_round(&readings);
        }
        let is_on = matches!(self.race.phase(), Phase::Racing | Phase::Won);
        output.target = is_on.then(|| self.race.target());
        output.play = Some(Play {
            frame,
            field: self.field.clone(),
            readings,
            race: self.race.clone(),
        });
    }
}
