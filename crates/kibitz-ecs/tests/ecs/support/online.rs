//! A tracker and an online match with no app between them, and an opponent who replies at once.

use kibitz_capture::Frame;
use kibitz_ecs::table::{BoardMatch, GameState, MatchAction, MatchLine, Prompt};
use kibitz_sim::{Mishap, Player};
use kibitz_tracker::tracking::{Correction, Tracker, TrackerOptions};
use shakmaty::uci::UciMove;
use shakmaty::{Color, Position};

/// Seconds after its move at which a player answers a question, and at which one who has heard
/// nothing enters the move in the window.
const ANSWER_AFTER: f64 = 3.0;
const PATIENCE: f64 = 12.0;

pub struct Seat {
    pub tracker: Tracker,
    pub board_match: BoardMatch,
    pub line: MatchLine,
}

impl Seat {
    pub fn new(options: TrackerOptions, user: Color) -> Self {
        let line = MatchLine::new(options.start.position());
        Self {
            tracker: Tracker::new(options),
            board_match: BoardMatch::online(user, line.clone(), Vec::new()),
            line,
        }
    }

    pub fn see(&mut self, frame: &Frame) {
        self.tracker.see(frame);
        let mut state = GameState::from_games(self.tracker.games().iter().cloned());
        state.id = "game".repeat(self.tracker.games().len());
        state.status = self.tracker.status();
        for action in self.board_match.follow(&state, &self.tracker.rest()) {
            if let MatchAction::Correct(game, correction) = action {
                self.tracker.correct(game, &correction).unwrap();
            }
        }
    }

    /// The opponent's site has taken a move, of either side.
    pub fn accept(&mut self, uci: UciMove) {
        self.line.push(uci).unwrap();
        self.board_match.set_line(self.line.clone());
    }

    /// Answers the question truly, and returns whether the move was among those offered.
    pub fn answer(&mut self, played: UciMove) -> bool {
        let Prompt::Confirm(question) = self.board_match.prompt().clone() else {
            return false;
        };
        let played = played.to_move(&question.before).unwrap();
        let is_offered = question.read == played || question.others.contains(&played);
        if is_offered {
            self.board_match
                .confirm((played != question.read).then_some(played));
        }
        is_offered
    }
}

#[derive(Debug, Default)]
pub struct Tally {
    pub moves: usize,
    /// Why each question was asked.
    pub questions: Vec<String>,
    /// The prompt at each move that had to be entered in the window.
    pub entered: Vec<String>,
    pub wrong: Vec<String>,
    pub mishaps: Vec<Mishap>,
}

/// Plays so many moves of a simulated player. A wrong move ends the game.
pub fn play(mut player: Player, user: Color, moves: usize) -> Tally {
    let mut options = TrackerOptions::default();
    (options.start, options.mirrored) = (player.start.clone(), player.look.is_mirrored());
    let (mut seat, mut tally) = (Seat::new(options, user), Tally::default());
    while !player.is_idle() {
        seat.see(&player.next().unwrap());
    }
    while tally.moves < moves && tally.wrong.is_empty() {
        let position = seat.line.end().clone();
        let reply = player.choose(&position).filter(|_| position.turn() != user);
        let reply = reply.map(|it| it.to_uci(position.castles().mode()));
        reply.into_iter().for_each(|it| seat.accept(it));
        let Some(own) = player.respond(reply) else {
            break;
        };
        tally.moves += 1;
        let (done, mut has_answered, mut has_entered) = (player.script().seconds(), false, false);
        let sent = loop {
            let frame = player.next().unwrap();
            seat.see(&frame);
            match (
                seat.board_match.outgoing(),
                seat.board_match.prompt().clone(),
            ) {
                (Some((_, sent)), _) => break Some(sent),
                _ if frame.at > done + 2.0 * PATIENCE => break None,
                (_, Prompt::Confirm(question))
                    if frame.at > done + ANSWER_AFTER && seat.answer(own) =>
                {
                    tally
                        .questions
                        .extend((!has_answered && !has_entered).then_some(question.reason));
                    has_answered = true;
                }
                (_, prompt) if frame.at > done + PATIENCE && !has_entered => {
                    tally.entered.push(
                        prompt
                            .wording(kibitz_ecs::table::Style::Written, &Default::default())
                            .line(),
                    );
                    let all = [seat.line.ucis_from(0), vec![own]].concat();
                    let _ = seat
                        .tracker
                        .correct(seat.tracker.games().len(), &Correction::SetMoves(all));
                    has_entered = true;
                }
                _ => {}
            }
        };
        match sent {
            Some(sent) if sent == own => seat.accept(own),
            Some(sent) => tally.wrong.push(format!("{sent} for {own}")),
            None => break,
        }
    }
    tally.mishaps = player.mishaps;
    tally
}
