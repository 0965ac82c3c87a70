//! A tracker with a clock beside the board.

use std::sync::LazyLock;

use kibitz_capture::Frame;
use kibitz_game::{Ending, Game, GameResult, Reason, Start};
use kibitz_sim::{Script, Seen};
use kibitz_tracker::tracking::ClockInput::{
    self, Pause, Press, Promote, Resume, SetControl, SetTime, Stop,
};
use kibitz_tracker::tracking::{Correction, Status, Tracker, TrackerEvent, TrackerOptions};
use shakmaty::{Color, Role};

use kibitz_testing::footage::{OPENING, filmed, script};
use kibitz_testing::pgn::first_game;

/// Frames, and for each ply a moment at which the arm is still leaving the board.
struct Film {
    start: Start,
    frames: Vec<Frame>,
    leaving: Vec<f64>,
}

/// The opening with two seconds' thought before each move, and six after the last.
static SLOW: LazyLock<Film> = LazyLock::new(|| {
    let moves = OPENING.iter();
    Film::of(
        &moves
            .fold(script(&[]), |s, uci| s.think(2.0).play(uci))
            .think(6.0),
    )
});

impl Film {
    fn of(script: &Script) -> Self {
        let truth = &script.truth()[0];
        let clear = truth.plies.iter().filter_map(|ply| match ply.seen {
            Seen::Clear(at) => Some(at - 0.15),
            _ => None,
        });
        Self {
            start: truth.start.clone(),
            frames: filmed(script).collect(),
            leaving: clear.collect(),
        }
    }

    /// The stamp of the last frame.
    fn end(&self) -> f64 {
        self.frames.last().unwrap().at
    }

    /// A press for each ply, and these.
    fn pressed_and(&self, more: &[(f64, ClockInput)]) -> Vec<(f64, ClockInput)> {
        [&presses(&self.leaving), more].concat()
    }

    fn track(&self, control: &str, mut inputs: Vec<(f64, ClockInput)>) -> Tracked {
        let mut options = TrackerOptions::default();
        (options.start, options.time_control) = (self.start.clone(), control.parse().ok());
        let (mut tracker, mut events) = (Tracker::new(options), Vec::new());
        inputs.sort_by(|a, b| b.0.total_cmp(&a.0));
        for frame in &self.frames {
            while let Some((at, input)) = inputs.pop_if(|input| input.0 <= frame.at) {
                events.extend(tracker.operate_clock(at, &input));
            }
            events.extend(tracker.see(frame));
        }
        Tracked { tracker, events }
    }
}

fn presses(stamps: &[f64]) -> Vec<(f64, ClockInput)> {
    stamps.iter().map(|at| (*at, Press)).collect()
}

struct Tracked {
    tracker: Tracker,
    events: Vec<TrackerEvent>,
}

impl Tracked {
    fn game(&self) -> &Game {
        &self.tracker.games()[0]
    }

    fn moves(&self) -> Vec<String> {
        let plies = self.game().plies.iter();
        plies.map(|ply| ply.uci.to_string()).collect()
    }

    fn pressed(&self) -> Vec<Option<f64>> {
        self.game().plies.iter().map(|ply| ply.pressed).collect()
    }

    /// A ply's time, counted from 1.
    fn spent(&self, ply: usize) -> f64 {
        self.game().plies[ply - 1].time.spent.unwrap()
    }

    fn correct(&mut self, correction: Correction) {
        self.tracker.correct(1, &correction).unwrap();
    }

    fn times(&self, at: f64) -> [f64; 2] {
        [Color::White, Color::Black].map(|side| self.left(at, side))
    }

    fn left(&self, at: f64, side: Color) -> f64 {
        self.tracker.clock().unwrap().reading(at).unwrap().left[side]
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
}

#[test]
fn presses_time_the_moves_exactly_and_the_first_starts_the_clock() {
    let p = &SLOW.leaving;
    let tracked = SLOW.track("60+2", SLOW.pressed_and(&[(1.0, Press)]));
    assert_eq!(tracked.moves(), OPENING);
    for (ply, from) in (1..).zip([1.0, p[0], p[1], p[2]]) {
        assert_near(tracked.spent(ply), p[ply - 1] - from);
    }
    let last = tracked.game().plies[3].time;
    assert_near(last.left.unwrap(), 64.0 - (p[1] - p[0]) - (p[3] - p[2]));
    assert!(!tracked.game().to_pgn().contains("estimated"));
    assert!(tracked.game().plies.iter().all(|ply| ply.doubt.is_none()));
}

#[test]
fn bounces_and_held_keys_count_once_and_presses_with_no_move_are_reported() {
    let p = &SLOW.leaving;
    let held = (0..30).map(|repeat| p[1] + 0.5 + f64::from(repeat) / 30.0);
    let stray: Vec<f64> = held.chain([p[0] + 0.03, p[2] + 1.5, p[3] + 3.0]).collect();
    let mut tracked = SLOW.track("", SLOW.pressed_and(&presses(&stray)));
    assert_eq!(tracked.tracker.clock().unwrap().unmatched_presses(), 2);
    tracked.tracker.finish();
    let unmatched = tracked.tracker.take_unmatched_keys(true);
    assert_eq!(unmatched, [p[2] + 1.5, p[3] + 3.0]);
    assert_eq!(tracked.moves(), OPENING);
    assert!(
        tracked
            .pressed()
            .into_iter()
            .eq(p.iter().copied().map(Some))
    );
}

#[test]
fn a_forgotten_press_loses_no_move_and_a_late_one_counts() {
    let p = &SLOW.leaving;
    let tracked = SLOW.track("60", presses(&[p[0] + 1.8, p[2], p[3]]));
    assert_eq!(tracked.moves(), OPENING);
    assert_eq!(
        tracked.pressed(),
        [Some(p[0] + 1.8), None, Some(p[2]), Some(p[3])]
    );
    assert!(tracked.game().plies[1].time.is_estimate);
}

#[test]
fn with_no_clock_the_times_are_estimates_and_end_no_game() {
    let p = &SLOW.leaving;
    let tracked = SLOW.track("1", vec![(p[3] + 1.0, SetTime(Color::White, 1.0))]);
    assert_eq!(
        (tracked.moves(), tracked.game().ending),
        (OPENING.map(String::from).into(), None)
    );
    assert_eq!(tracked.game().flag_after, None);
    assert!((tracked.spent(3) - (p[2] - p[1])).abs() < 0.5);
    assert!(
        tracked
            .game()
            .to_pgn()
            .contains("[MoveTimes \"estimated\"]")
    );
}

#[test]
fn photos_give_no_times() {
    let mut film = Film::of(&script(&[]));
    film.frames = filmed(&script(&OPENING)).photos().collect();
    let tracked = film.track(
        "60",
        [presses(&[0.9, 1.9, 2.9]), vec![(0.1, ClockInput::Start)]].concat(),
    );
    assert_eq!(tracked.moves(), OPENING);
    assert!(!tracked.game().to_pgn().contains("[%") && tracked.tracker.clock().is_none());
}

#[test]
fn a_flag_is_noted_and_ends_no_game_and_a_corrected_time_raises_it() {
    let p = &SLOW.leaving;
    let control = format!("{:.1} vs 60", p[2] - p[1] + 3.0);
    let mut tracked = SLOW.track(&control, SLOW.pressed_and(&[]));
    assert_eq!(
        (tracked.game().ending, tracked.game().flag_after),
        (None, Some(4))
    );
    assert_eq!(tracked.tracker.status(), Status::WhiteToMove);
    let is_end = |event: &TrackerEvent| matches!(event, TrackerEvent::Ended { .. });
    assert!(!tracked.events.iter().any(is_end));

    tracked
        .tracker
        .operate_clock(p[3] + 10.0, &SetTime(Color::White, 30.0));
    assert_eq!(tracked.game().flag_after, None);
    assert_near(tracked.left(p[3] + 12.0, Color::White), 28.0);
}

#[test]
fn moves_after_a_flag_stay_in_the_game_also_when_it_is_claimed() {
    let mut tracked = SLOW.track("1 vs 60", SLOW.pressed_and(&[]));
    let (clock, end) = (tracked.tracker.clock().unwrap(), SLOW.end());
    assert_eq!(clock.claim(tracked.game(), SLOW.leaving[1]), None);
    let claim = clock.claim(tracked.game(), end).unwrap();
    assert_eq!(
        (claim.result, claim.reason),
        (GameResult::BlackWins, Reason::Flag)
    );
    tracked.correct(Correction::End(claim));
    assert_eq!(tracked.moves(), OPENING);
    assert_eq!(tracked.tracker.status(), Status::Ended(claim));
    let read = first_game(&tracked.game().to_pgn());
    assert_eq!((read.ending, read.flag_after), (Some(claim), Some(2)));
}

#[test]
fn a_result_stops_the_clocks_where_they_stood_until_it_is_cleared() {
    let (mut tracked, end) = (SLOW.track("60+2", SLOW.pressed_and(&[])), SLOW.end());
    let stood = tracked.times(end);
    assert!(stood[0] < tracked.game().plies[2].time.left.unwrap());
    tracked.correct(Correction::End(Ending::resignation(Color::White)));
    tracked.tracker.operate_clock(end + 100.0, &Press);
    assert_eq!(tracked.times(end + 100.0), stood);
    assert_eq!(tracked.game().flag_after, None);

    tracked.correct(Correction::SetResult(None));
    assert_eq!(tracked.game().ending, None);
    assert_near(tracked.left(end + 110.0, Color::White), stood[0] - 10.0);
}

#[test]
fn a_result_leaves_an_unpressed_moves_time_with_its_player() {
    let pressed = presses(&SLOW.leaving[..3]);
    let (mut tracked, end) = (SLOW.track("60", pressed), SLOW.end());
    let stood = tracked.times(end);
    tracked.correct(Correction::SetResult(Some(GameResult::Draw)));
    assert_eq!(tracked.times(end + 5.0), stood);
}

#[test]
fn a_stop_holds_the_clocks_unless_the_players_go_on() {
    let p = &SLOW.leaving;
    let mut tracked = SLOW.track("60", SLOW.pressed_and(&[(p[1] + 1.0, Stop)]));
    assert_near(tracked.spent(3), p[2] - p[1]);

    let (end, stood) = (SLOW.end(), tracked.times(SLOW.end()));
    tracked.tracker.operate_clock(end, &Stop);
    assert_eq!(tracked.times(end + 100.0), stood);
    tracked.tracker.operate_clock(end + 100.0, &Resume);
    assert_near(tracked.left(end + 101.0, Color::White), stood[0] - 1.0);
}

#[test]
fn a_press_in_time_saves_a_move_that_is_read_after_the_time_would_have_run_out() {
    let p = &SLOW.leaving;
    let early = p[2] - 0.4;
    let control = format!("{:.3} vs 60", early - p[1] + 0.05);
    let mut inputs = presses(&[p[0], p[1], early]);
    inputs.push((p[2] + 1.0, Pause));
    let tracked = SLOW.track(&control, inputs);
    assert_eq!(tracked.pressed()[2], Some(early));
    assert_eq!(tracked.game().flag_after, None);
}

#[test]
fn a_pause_costs_no_time() {
    let p = &SLOW.leaving;
    let pause = [(p[1] + 0.5, Pause), (p[1] + 2.0, Resume)];
    let tracked = SLOW.track("60", SLOW.pressed_and(&pause));
    assert_near(tracked.spent(3), p[2] - p[1] - 1.5);
}

#[test]
fn a_takeback_by_hand_gives_the_time_back_and_a_replaced_move_keeps_its_own() {
    let (p, end) = (&SLOW.leaving, SLOW.frames.last().unwrap().at);
    let mut tracked = SLOW.track("60", SLOW.pressed_and(&[]));
    let moves = vec!["b8a6".parse().unwrap()];
    tracked
        .tracker
        .correct(1, &Correction::Replace { ply: 4, moves })
        .unwrap();
    assert_near(tracked.spent(4), p[3] - p[2]);

    tracked.tracker.correct(1, &Correction::TakeBack).unwrap();
    assert_near(tracked.left(end + 1.0, Color::White), 60.0 - (p[2] - p[1]));
    assert_near(tracked.left(end + 1.0, Color::Black), 59.0 - (p[1] - p[0]));
}

#[test]
fn a_move_taken_back_on_the_board_gives_the_time_back() {
    let slipped = script(&["e2e4 e7e5"]).slip("d2d4");
    let film = Film::of(&slipped.clone().think(2.0).play("g1f3").think(1.0));
    let slip = Film::of(&script(&["e2e4 e7e5 d2d4"])).leaving[2];
    let tracked = film.track("60", film.pressed_and(&[(slip, Press)]));
    assert_eq!(tracked.moves(), OPENING[..3]);
    assert_eq!(tracked.pressed()[2], Some(film.leaving[2]));
    // The script rests a moment after the piece is back.
    let since_put_back = film.leaving[2] - slipped.seconds();
    assert!(
        (0.0..1.5).contains(&(tracked.spent(3) - since_put_back)),
        "{}",
        tracked.spent(3)
    );
}

#[test]
fn a_key_before_or_after_the_press_names_a_piece_that_is_taken_unseen() {
    let start: Start = "rn2k2r/P4ppp/8/8/8/8/5PPP/R3K2R w - - 0 1".parse().unwrap();
    let film = Film::of(
        &Script::new(&start)
            .think(1.0)
            .play_unseen("a7b8n a8b8")
            .think(1.5),
    );
    for key in [2.2, 2.8] {
        let tracked = film.track("", vec![(2.5, Press), (key, Promote(Role::Knight))]);
        assert_eq!(tracked.moves(), ["a7b8n", "a8b8"]);
        assert!(
            !tracked
                .events
                .iter()
                .any(|e| matches!(e, TrackerEvent::Revised { .. }))
        );
    }
}

#[test]
fn each_of_two_promotions_gets_its_own_key_and_a_stray_key_changes_neither() {
    let start: Start = "r7/4P1kp/8/8/8/8/3p2KP/R7 w - - 0 1".parse().unwrap();
    let both = Script::new(&start).play("e7e8q").think(1.0).play("d2d1q");
    let film = Film::of(&both.play("h2h3").think(10.0));
    let p = &film.leaving;
    let keys = [
        (p[0] + 0.3, Promote(Role::Rook)),
        (p[1] - 1.0, Promote(Role::Bishop)),
        (p[2] + 9.9, Promote(Role::Knight)),
    ];
    let mut tracked = film.track("", film.pressed_and(&keys));
    assert_eq!(tracked.tracker.take_unmatched_keys(true), [p[2] + 9.9]);
    assert_eq!(tracked.moves(), ["e7e8r", "d2d1b", "h2h3"]);
    assert!(
        tracked.game().plies[..2]
            .iter()
            .all(|ply| ply.doubt.is_none())
    );
}

#[test]
fn each_input_keeps_its_stored_form() {
    let control = SetControl("300+2".parse().ok());
    let inputs = [
        Press,
        ClockInput::Start,
        Pause,
        Resume,
        SetTime(Color::Black, 1.5),
        control,
        Promote(Role::Rook),
        Stop,
    ];
    let stored = r#"["Press","Start","Pause","Resume",{"SetTime":["b",1.5]},{"SetControl":"300+2"},{"Promote":"r"},"Stop"]"#;
    assert_eq!(serde_json::to_string(&inputs).unwrap(), stored);
    assert_eq!(
        serde_json::from_str::<Vec<ClockInput>>(stored).unwrap(),
        inputs
    );
}
