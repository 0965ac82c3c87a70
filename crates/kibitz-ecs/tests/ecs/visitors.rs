//! A day in a museum: visitors scramble the pieces and walk away, in front of the real tracker.
//! `scripts/day` runs a long one.

use std::ops::Range;

use fastrand::Rng;
use kibitz_ecs::settings::ExhibitionSettings;
use kibitz_ecs::table::GameState;
use kibitz_ecs::table::exhibit::{
    Act, IdleMonitor, Programme, ProgrammeInput, Repertoire, RestorePlan, RestoreStep,
};
use kibitz_game::Start;
use kibitz_sim::{Footage, Look, Script};
use kibitz_tracker::tracking::{Correction, Tracker, TrackerOptions};
use shakmaty::uci::UciMove;
use shakmaty::{Board, CastlingMode, Position, Rank, Square};

const FRAMES_A_SECOND: f64 = 5.0;
/// While nobody is at the board, only one frame in so many is drawn.
const THINNING: usize = 100;

/// What the screen must show at a moment.
#[derive(Debug, Clone)]
enum Sign {
    /// These moves, live.
    Live(Vec<UciMove>),
    /// The way from the first placement back to the second.
    Undo(Board, Board),
    /// The way from this placement to the start.
    Tidy(Board),
    Result,
    Replay,
    Ready,
}

/// A script, with the signs that it calls for and the times in which nobody is there.
struct Day {
    script: Script,
    rng: Rng,
    signs: Vec<(f64, Sign)>,
    lulls: Vec<Range<f64>>,
}

impl Day {
    fn new(seed: u64) -> Self {
        Self {
            script: Script::seeded(&Start::default(), seed),
            rng: Rng::with_seed(seed),
            signs: Vec::new(),
            lulls: Vec::new(),
        }
    }

    fn then(mut self, step: impl FnOnce(Script) -> Script) -> Self {
        self.script = step(self.script);
        self
    }

    fn expect(self, sign: impl FnOnce(&Script) -> Sign) -> Self {
        let mut day = self.then(|script| script.think(1.5));
        day.signs.push((day.script.seconds(), sign(&day.script)));
        day.then(|script| script.think(0.4))
    }

    fn lull(mut self, seconds: f32) -> Self {
        let from = self.script.seconds();
        self.lulls.push(from + 2.0..from + f64::from(seconds) - 2.0);
        self.then(|script| script.think(seconds.into()))
    }

    fn play(mut self, plies: usize) -> Self {
        for _ in 0..plies {
            let moves = self.script.position().legal_moves();
            let uci = self
                .rng
                .choice(moves)
                .unwrap()
                .to_uci(CastlingMode::Standard);
            self = self.then(|script| script.play(&uci.to_string()));
        }
        self.expect(|script| Sign::Live(script.truth().last().unwrap().moves()))
    }

    /// The king of the side to move leaps into the other half of the board.
    fn cheat(mut self) -> Self {
        let position = self.script.position().clone();
        let rank = position.turn().relative_rank(Rank::Fifth);
        let free = Square::ALL
            .into_iter()
            .filter(|square| square.rank() == rank && position.board().piece_at(*square).is_none());
        let to = self.rng.choice(free.collect::<Vec<_>>()).unwrap();
        let from = position.board().king_of(position.turn()).unwrap();
        self.then(|script| script.illegal(from, to))
            .expect(|script| Sign::Undo(script.placement(), position.board().clone()))
    }

    fn untidy(self) -> Self {
        self.expect(|script| Sign::Tidy(script.placement()))
    }

    fn set_up(self) -> Self {
        self.then(|script| script.new_game(&Start::default()).think(1.0))
            .expect(|_| Sign::Ready)
    }

    /// Each visit begins and ends with the pieces at home.
    fn visit(mut self, kind: usize, settings: &ExhibitionSettings) -> Self {
        let (plies, pieces) = (self.rng.usize(2..=4), self.rng.usize(4..=6));
        let scramble = |script: Script| script.scramble(pieces);
        let day = match kind {
            // An illegal move is put right, and later the players walk away.
            0 => self
                .play(plies)
                .cheat()
                .then(Script::put_right)
                .play(1)
                .lull(settings.abandoned_seconds + 10.0),
            // A child joins in, and goes on after the game has been closed.
            1 => self
                .play(plies)
                .then(scramble)
                .lull(settings.lost_seconds + 10.0)
                .untidy()
                .then(|script| script.scramble(2)),
            // A real game.
            2 => self
                .then(|script| script.play("f2f3 e7e5 g2g4 d8h4"))
                .expect(|_| Sign::Result)
                .lull(50.0),
            // An illegal move is left standing, and the screen has turned to a replay when
            // somebody picks up a piece.
            3 => self
                .play(plies)
                .cheat()
                .lull(settings.lost_seconds + settings.idle_seconds + 50.0)
                .expect(|_| Sign::Replay)
                .then(|script| script.scramble(1)),
            // The pieces are scrambled before any move.
            _ => self.then(scramble).lull(settings.lost_seconds + 10.0),
        };
        let day = day.untidy().set_up();
        day.lull(settings.idle_seconds + 30.0)
            .expect(|_| Sign::Replay)
    }
}

/// Whether doing the chores gives the target, piece for piece, and none is named wrongly.
fn lead_to(chores: &RestorePlan, from: &Board, target: &Board) -> bool {
    let mut board = from.clone();
    for chore in &chores.list {
        let is_there = match *chore {
            RestoreStep::Carry { piece, from, .. } => board.remove_piece_at(from) == Some(piece),
            RestoreStep::Lift(side, from) => {
                board.remove_piece_at(from).is_some_and(|p| p.color == side)
            }
            RestoreStep::Place(..) => true,
        };
        if !is_there {
            return false;
        }
    }
    chores
        .wanted()
        .for_each(|(piece, square)| board.set_piece_at(square, piece));
    board == *target
}

fn shows(sign: &Sign, act: &Act, state: &GameState) -> bool {
    match (sign, act) {
        (Sign::Live(moves), Act::Live) => state.game.plies.iter().map(|ply| &ply.uci).eq(moves),
        (Sign::Undo(from, to), Act::Undo(chores)) => lead_to(chores, from, to),
        (Sign::Tidy(from), Act::Tidy(chores)) => lead_to(chores, from, &Board::new()),
        (Sign::Ready, Act::Wait) => state.game.plies.is_empty(),
        (Sign::Result, Act::Result(_)) | (Sign::Replay, Act::Replay { .. }) => true,
        _ => false,
    }
}

#[test]
fn pieces_that_hide_or_replace_each_other_are_each_sent_home() {
    for (case, carried) in [
        ("a king's head over an empty square", "b1b5 e8c3 a7a5"),
        ("a pawn behind a queen", "b1a6 d8b3 g2a3"),
        ("a rook behind a king", "g7g4 e1b5 a8a5"),
        ("a bishop that leaves from behind a queen", "h1h5 c1a3 e7e3"),
        ("a knight where a pawn stood", "f2f5 f5b5 g1f5"),
    ] {
        let script = carried
            .split(' ')
            .fold(Script::new(&Start::default()), |script, way| {
                script.illegal(way[..2].parse().unwrap(), way[2..].parse().unwrap())
            });
        let mut tracker = Tracker::new(TrackerOptions::default());
        for photo in Footage::new(&script, &Look::default()).photos() {
            tracker.see(&photo);
        }
        let chores = RestorePlan::to_set_up(tracker.standing().unwrap(), &Board::new());
        let is_carry = |chore: &RestoreStep| matches!(chore, RestoreStep::Carry { .. });
        assert!(
            lead_to(&chores, &script.placement(), &Board::new())
                && chores.list.iter().all(is_carry),
            "{case}: {:?}",
            chores.list
        );
    }
}

#[test]
fn a_day_of_scrambles_and_walk_aways_needs_no_operator() {
    let number = |name| {
        std::env::var(name)
            .ok()
            .map(|text| text.parse::<u64>().unwrap())
    };
    watch_a_day(
        0..number("KIBITZ_VISITS").unwrap_or(5),
        number("KIBITZ_SEED").unwrap_or(1),
    );
}

/// Two pawns are taken off in the second visit, and three legal moves nearly fit what is left.
#[test]
fn a_scramble_that_passes_for_moves_is_still_a_scramble() {
    watch_a_day(0..2, 28257);
}

/// Black pawns come to stand on the light squares round a white queen, where the light is measured.
#[test]
fn stray_pieces_do_not_pass_for_a_change_of_light() {
    watch_a_day(11..12, 25619);
}

#[test]
fn a_game_leaves_the_screen_in_a_long_think_and_its_next_move_brings_it_back() {
    let think = ExhibitionSettings::default().abandoned_seconds + 300.0;
    let day = Day::new(1).play(3).lull(think).expect(|_| Sign::Replay);
    watch(&day.play(1).play(1), 0.0, 1);
}

/// The camera is switched on just before the first of these visits.
fn watch_a_day(visits: Range<u64>, seed: u64) {
    let settings = ExhibitionSettings::default();
    let visit = |day: Day, number: u64| day.visit(number as usize % 5, &settings);
    let mut morning = (0..visits.start).fold(Day::new(seed), visit);
    morning.signs.clear();
    let switched_on = (morning.script.seconds() - 3.0).max(0.0);
    let day = visits.clone().fold(morning, visit);
    watch(&day, switched_on, visits.count());
}

fn watch(day: &Day, switched_on: f64, visits: usize) {
    let settings = ExhibitionSettings::default();
    let mut tracker = Tracker::new(TrackerOptions::default());
    let (mut steward, mut programme) = (IdleMonitor::default(), Programme::default());
    let (mut repertoire, mut reel_began) = (Repertoire::default(), 0.0);
    let mut footage = Footage::new(&day.script, &Look::default()).at_rate(FRAMES_A_SECOND);
    let (mut signs, mut wrong) = (day.signs.iter().peekable(), Vec::new());
    let mut skipped = (switched_on * FRAMES_A_SECOND) as usize;
    while let Some(frame) = footage.nth(skipped) {
        let lull = day.lulls.iter().find(|lull| lull.contains(&frame.at));
        let left = lull.map_or(0.0, |lull| (lull.end - frame.at) * FRAMES_A_SECOND);
        skipped = (left as usize).min(THINNING);

        tracker.see(&frame);
        let mut state = GameState::default();
        if let Some((last, earlier)) = tracker.games().split_last() {
            state.earlier = vec![Default::default(); earlier.len()];
            state.game = last.clone();
        }
        state.status = tracker.status();
        if steward.watch(frame.at, &state, &settings) {
            tracker
                .correct(state.number(), &Correction::NewGame)
                .unwrap();
        }
        let glimpse = ProgrammeInput {
            state: &state,
            standing: tracker.standing(),
            is_left: steward.has_given_up(),
            scores: &[],
        };
        // The screen plays the reel, in about seven seconds for each highlight.
        match programme.act() {
            Act::Reel(_, all) if frame.at > reel_began + 7.0 * all.len() as f64 => {
                programme.end_reel(frame.at);
            }
            Act::Reel(..) => {}
            _ => reel_began = frame.at,
        }
        programme.update(frame.at, glimpse, &mut repertoire, &settings);
        if let Some((at, sign)) = signs.next_if(|(at, _)| frame.at >= *at)
            && !shows(sign, programme.act(), &state)
        {
            let act: String = format!("{:?}", programme.act()).chars().take(700).collect();
            wrong.push(format!(
                "at {at:.0} s, {}: wanted {sign:?}\n  but saw {act}",
                state.status
            ));
        }
    }
    let (all, hours) = (day.signs.len(), day.script.seconds() / 3600.0);
    println!(
        "{visits} visits in {hours:.1} hours: {} of {all} screens right",
        all - wrong.len()
    );
    assert!(
        signs.next().is_none() && wrong.is_empty(),
        "{}",
        wrong.join("\n")
    );
}
