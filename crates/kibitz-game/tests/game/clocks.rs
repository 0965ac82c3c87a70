//! Time controls, and the times that a clock works out from stamps.

use kibitz_game::{Clock, Ending, Game, GameResult, Reason, TimeControl};
use shakmaty::Color::{Black, White};

/// Moves that can be played without end.
const SHUFFLE: [&str; 4] = ["g1f3", "g8f6", "f3g1", "f6g8"];

fn started(control: &str) -> Clock {
    let mut clock = Clock::new(Some(control.parse().unwrap()));
    clock.start(0.0);
    clock
}

/// A game whose plies the camera saw at these stamps.
fn seen(stamps: &[f64]) -> Game {
    let mut game = Game::default();
    for (at, uci) in stamps.iter().zip(SHUFFLE.iter().cycle()) {
        game.play(uci.parse().unwrap()).unwrap();
        game.plies.last_mut().unwrap().at = Some(*at);
    }
    game
}

fn pressed(stamps: &[f64]) -> Game {
    let mut game = seen(stamps);
    for ply in &mut game.plies {
        (ply.pressed, ply.at) = (ply.at, ply.at.map(|at| at + 0.7));
    }
    game
}

fn timed(clock: &Clock, mut game: Game) -> Game {
    clock.write_times(&mut game);
    game
}

fn left(control: &str, presses: &[f64]) -> Vec<f64> {
    let game = timed(&started(control), pressed(presses));
    game.plies.iter().map(|p| p.time.left.unwrap()).collect()
}

fn face(clock: &Clock, game: &Game, at: f64) -> (f64, f64) {
    let left = clock.reading(game, at).unwrap().left;
    (left.white, left.black)
}

#[test]
fn a_time_control_in_seconds_is_written_one_way() {
    for (typed, written) in [
        ("300", "300"),
        ("40/7200:20/3600:900+30", "40/7200:20/3600:900+30"),
        (" \"90m + 30s\" ", "5400+30"),
        ("300D5", "300d5"),
        ("1.5h b 2.5", "5400b2.5"),
        ("300+0", "300"),
        ("0+10", "0+10"),
        ("300+2vs4min", "300+2 vs 240"),
    ] {
        let control: TimeControl = typed.parse().unwrap();
        assert_eq!(control.to_string(), written);
        assert_eq!(written.parse(), Ok(control));
    }
}

#[test]
fn typed_times_under_180_are_minutes_and_are_shown_back_with_their_units() {
    for (typed, tag, words) in [
        ("5+3", "300+3", "5 min + 3 s"),
        ("15+10", "900+10", "15 min + 10 s"),
        ("15 min + 10 s", "900+10", "15 min + 10 s"),
        ("25", "1500", "25 min"),
        ("179", "10740", "179 min"),
        ("1.5d2", "90d2", "1 min 30 s with 2 s delay"),
        ("5b3", "300b3", "5 min with 3 s Bronstein delay"),
        ("5+200", "300+200", "5 min + 200 s"),
        ("5 vs 30s", "300 vs 30", "5 min vs 30 s"),
        (
            "40/120:30+30",
            "40/7200:1800+30",
            "120 min/40 moves, 30 min + 30 s",
        ),
        ("5400+30", "5400+30", "90 min + 30 s"),
        ("180+2", "180+2", "3 min + 2 s"),
        ("300+2 vs 120", "300+2 vs 120", "5 min + 2 s vs 2 min"),
        ("60s+1", "60+1", "1 min + 1 s"),
        ("1/24h", "1/86400", "24 h/move"),
    ] {
        let control = TimeControl::from_typed(typed).unwrap();
        assert_eq!((&*control.to_string(), &*control.in_words()), (tag, words));
        assert_eq!(TimeControl::from_typed(&control.to_typed()), Ok(control));
    }
}

#[test]
fn a_tag_is_in_seconds_and_the_scoresheet_says_so() {
    for (tag, words) in [
        ("900+10", "15 min + 10 s"),
        ("15+10", "15 s + 10 s"),
        ("*180", "*180"),
    ] {
        let mut game = Game::default();
        game.set_tag("TimeControl", tag);
        assert!(game.to_text().contains(&format!("Clock:  {words}\n")));
    }
}

#[test]
fn a_bad_time_control_is_refused_with_its_cause() {
    for (typed, cause) in [
        ("", "a time is missing"),
        ("300+", "a time is missing"),
        ("0", "gives no time"),
        ("-5", "not a time"),
        ("nan", "not a time"),
        ("1e3", "not a time"),
        ("5:00", "needs a number of moves"),
        ("0/300", "not a number of moves"),
        ("99999999999", "more than a year"),
    ] {
        let said = typed.parse::<TimeControl>().unwrap_err().to_string();
        assert!(said.contains(cause) && said.contains("5400+30"), "{said}");
    }
}

#[test]
fn each_kind_of_control_charges_a_move_by_its_rule() {
    // White takes 10 s and then 1 s, Black 2 s and then 7 s.
    let presses = [10.0, 12.0, 13.0, 20.0];
    assert_eq!(left("60", &presses), [50.0, 58.0, 49.0, 51.0]);
    assert_eq!(left("60+5", &presses), [55.0, 63.0, 59.0, 61.0]);
    assert_eq!(left("60d5", &presses), [55.0, 60.0, 55.0, 58.0]);
    assert_eq!(left("60b5", &presses), [55.0, 60.0, 55.0, 58.0]);
    assert_eq!(left("60 vs 30+1", &presses), [50.0, 29.0, 49.0, 23.0]);
    assert_eq!(left("1/60:30+5", &presses), [80.0, 88.0, 84.0, 86.0]);
    assert_eq!(left("1/60", &presses), [110.0, 118.0, 169.0, 171.0]);
}

#[test]
fn a_simple_delay_runs_first_and_a_bronstein_delay_is_given_back() {
    let game = Game::default();
    let simple = started("60d5").reading(&game, 3.0).unwrap();
    assert_eq!((simple.left.white, simple.delay_left), (60.0, 2.0));
    assert_eq!(face(&started("60b5"), &game, 3.0), (57.0, 60.0));
}

#[test]
fn the_clock_can_be_read_at_any_stamp() {
    let (clock, game) = (started("60"), pressed(&[10.0, 12.0]));
    let faces = [-1.0, 4.0, 11.0, 20.0].map(|at| face(&clock, &game, at));
    assert_eq!(
        faces,
        [(60.0, 60.0), (56.0, 60.0), (50.0, 59.0), (42.0, 58.0)]
    );
    let running = [-1.0, 4.0, 11.0].map(|at| clock.reading(&game, at).unwrap().running);
    assert_eq!(running, [None, Some(White), Some(Black)]);
}

#[test]
fn a_pause_costs_nobody_and_a_correction_holds() {
    let (mut clock, game) = (started("60"), pressed(&[10.0, 120.0]));
    clock.pause(15.0);
    assert_eq!(clock.reading(&game, 50.0).unwrap().running, None);
    clock.correct(50.0, White, 100.0);
    clock.resume(115.0);
    assert_eq!(face(&clock, &game, 121.0), (99.0, 50.0));
    clock.correct(125.0, White, 20.0);
    assert_eq!(face(&clock, &game, 127.0), (18.0, 50.0));
    assert_eq!(timed(&clock, game).plies[1].time.spent, Some(10.0));
}

#[test]
fn a_takeback_gives_the_time_back() {
    let (mut clock, mut game) = (started("60+2"), pressed(&[10.0, 50.0, 90.0]));
    let before = face(&clock, &game, 10.0);
    game.plies.truncate(1);
    clock.take_back(100.0);
    assert_eq!(face(&clock, &game, 100.0), before);
    assert_eq!(clock.reading(&game, 101.0).unwrap().flag, None);
    let replayed = timed(&clock, pressed(&[10.0, 103.0]));
    assert_eq!(replayed.plies[1].time.spent, Some(3.0));
}

#[test]
fn a_move_is_completed_by_its_press_and_a_forgotten_press_makes_estimates() {
    let (clock, mut game) = (started("60"), pressed(&[10.0, 12.0, 20.0]));
    game.plies[2].pressed = None;
    assert_eq!(clock.reading(&game, 25.0).unwrap().running, Some(White));
    game.plies
        .push(pressed(&[1.0, 2.0, 3.0, 30.0]).plies.remove(3));
    let estimates = timed(&clock, game)
        .plies
        .into_iter()
        .map(|p| p.time.is_estimate);
    assert!(estimates.eq([false, false, true, true]));
}

#[test]
fn moves_from_one_picture_share_their_time() {
    let game = timed(&Clock::new(None), seen(&[5.0, 11.0, 11.0, 12.0]));
    let spent = game.plies.iter().map(|ply| ply.time.spent);
    assert!(spent.eq([None, Some(3.0), Some(3.0), Some(1.0)]));
}

#[test]
fn a_flag_falls_at_zero_and_a_correction_raises_it() {
    let (mut clock, game) = (started("60+1"), pressed(&[10.0]));
    let flag = |clock: &Clock, game: &Game, at| {
        let flag = clock.reading(game, at).unwrap().flag;
        flag.map(|flag| (flag.side, flag.is_estimate))
    };
    assert_eq!(flag(&clock, &game, 70.9), None);
    assert_eq!(flag(&clock, &game, 71.0), Some((Black, false)));
    assert_eq!(flag(&clock, &pressed(&[62.0]), 63.0), Some((White, false)));
    assert_eq!(flag(&clock, &seen(&[10.0]), 99.0), Some((Black, true)));
    clock.correct(80.0, Black, 120.0);
    assert_eq!(flag(&clock, &game, 99.0), None);
}

#[test]
fn a_lone_king_cannot_win_on_time() {
    let game = Game::new("4k3/8/8/8/8/8/8/Q3K3 w - - 0 1".parse().unwrap());
    let claims = [White, Black].map(|side| Ending::on_time(side, &game.position()));
    assert_eq!(
        claims.map(|end| end.result),
        [GameResult::Draw, GameResult::WhiteWins]
    );
    assert_eq!(claims.map(|end| end.reason), [Reason::Flag; 2]);
}

#[test]
fn times_are_written_in_tenths_and_estimates_say_so() {
    let exact = timed(&started("5400+30"), pressed(&[30.04, 33.3])).to_pgn();
    assert!(
        exact.contains("1. Nf3 {[%clk 1:30:00.0] [%emt 0:00:30.0]}"),
        "{exact}"
    );
    assert!(exact.contains("[%emt 0:00:03.3]") && exact.contains("[TimeControl \"5400+30\"]"));
    assert!(!exact.contains("estimated"));
    let estimated = timed(&started("60"), seen(&[1.0, 2.0])).to_pgn();
    assert!(estimated.contains("[MoveTimes \"estimated\"]"));
}

#[test]
fn a_stored_clock_is_read_back() {
    let stored = r#"{"control":"60+2","started":0.0,"interventions":[[5.0,"Pause"],[6.0,{"SetBlack":9.0}]]}"#;
    let clock: Clock = serde_json::from_str(stored).unwrap();
    assert_eq!(face(&clock, &Game::default(), 99.0), (57.0, 9.0));
    assert_eq!(serde_json::to_string(&clock).unwrap(), stored);
}
