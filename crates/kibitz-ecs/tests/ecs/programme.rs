//! What an exhibition shows when, with no window and no camera.

use kibitz_ecs::settings::{ExhibitionSettings, Replays, Settings};
use kibitz_ecs::table::GameState;
use kibitz_ecs::table::exhibit::{
    Act, BoardCandidate, Director, Highlight, IdleMonitor, IllegalReason, Programme,
    ProgrammeInput, Repertoire, RestorePlan, RestoreStep,
};
use kibitz_engine::Score;
use kibitz_game::{Game, PgnReader};
use kibitz_tracker::tracking::{Standing, Status};
use shakmaty::Square::*;
use shakmaty::{Board, Color, Position, Square};

use kibitz_testing::pgn::ucis;

const FOOLS_MATE: &str = "f2f3 e7e5 g2g4 d8h4";

fn game(moves: &str) -> Game {
    let mut game = Game::default();
    ucis(moves)
        .into_iter()
        .for_each(|uci| game.play(uci).unwrap());
    game
}

/// A board after these moves, on which a piece has then been carried against the rules.
fn carried(game: &Game, from: Square, to: Square) -> Standing {
    let board = game.position().board().clone();
    touched(&Standing::of(&board), from, Some(to))
}

/// The next picture, after a piece has been carried to a square or off the board.
fn touched(standing: &Standing, from: Square, to: Option<Square>) -> Standing {
    let mut sides = standing.sides.map(|squares| squares.without(from));
    if let Some((to, side)) = to.zip(standing.side_at(from)) {
        sides[side].add(to);
        sides[!side].discard(to);
    }
    standing.then(sides, &Board::new())
}

/// A programme with a table that a test sets by hand.
#[derive(Default)]
struct Screen {
    programme: Programme,
    repertoire: Repertoire,
    state: GameState,
    standing: Option<Standing>,
    now: f64,
}

impl Screen {
    fn see(&mut self, moves: &str) -> &Act {
        self.state = GameState::from_games([game(moves)]);
        self.standing = Some(Standing::of(self.state.game.position().board()));
        self.update()
    }

    fn update(&mut self) -> &Act {
        let glimpse = ProgrammeInput {
            state: &self.state,
            standing: self.standing.as_ref(),
            is_left: false,
            scores: &[],
        };
        let settings = ExhibitionSettings::default();
        self.programme
            .update(self.now, glimpse, &mut self.repertoire, &settings);
        self.programme.act()
    }

    /// Lets the act run out, and gives the next.
    fn next(&mut self) -> &Act {
        assert!(self.programme.deadline() > self.now);
        self.now = self.programme.deadline();
        self.update()
    }
}

#[test]
fn the_built_in_settings_are_what_a_partial_section_falls_back_on() {
    assert_eq!(
        Settings::default().exhibition,
        ExhibitionSettings::default()
    );
}

#[test]
fn every_classic_is_legal_to_its_end_with_its_checks_where_the_score_has_them() {
    let pgn = include_str!("../../../../assets/classics.pgn");
    let texts = pgn.split("[Event ").skip(1);
    let mut count = 0;
    for (entry, text) in PgnReader::new(pgn.as_bytes()).zip(texts) {
        let entry = entry.unwrap();
        assert_eq!(entry.problems, []);
        let game = entry.game.unwrap();
        let moves = text.split_once("\n\n").unwrap().1;
        let without_comments = moves.split(['{', '}']).step_by(2);
        let words = without_comments.flat_map(str::split_whitespace);
        let written: Vec<&str> = words
            .filter(|word| word.starts_with(char::is_alphabetic))
            .collect();
        let played: Vec<String> = game.sans().iter().map(ToString::to_string).collect();
        assert_eq!(played, written);
        assert!(game.ending.is_some());
        count += 1;
    }
    assert_eq!(count, 10);
}

#[test]
fn a_finished_game_gets_its_result_its_turning_points_and_then_a_call_to_tidy_up() {
    let mut screen = Screen::default();
    assert_eq!(screen.see(""), &Act::Wait);
    assert_eq!(screen.see("f2f3"), &Act::Live);
    assert!(matches!(screen.see(FOOLS_MATE), Act::Result(_)));
    assert!(matches!(screen.next(), Act::Reel(_, all) if all.len() == 1));
    screen.programme.end_reel(screen.now);
    assert!(matches!(screen.update(), Act::Tidy(chores) if chores.list.len() == 4));
    assert!(matches!(screen.next(), Act::Replay { ply: 0, .. }));
    screen.standing = screen.standing.map(|standing| touched(&standing, H4, None));
    assert!(
        matches!(screen.update(), Act::Tidy(_)),
        "a touch brings the guide back"
    );
    assert_eq!(screen.see(""), &Act::Wait);
}

#[test]
fn added_acts_take_turns_with_the_replays_and_the_first_move_ends_one() {
    let mut screen = Screen::default();
    screen.repertoire.added_acts = vec![5.0, 7.0];
    screen.see("");
    let mut shown = Vec::new();
    while shown.len() < 5 {
        match *screen.next() {
            Act::Added(index) => shown.push(Some(index)),
            Act::Replay { ply: 0, .. } => shown.push(None),
            _ => {}
        }
    }
    assert_eq!(shown, [Some(0), None, Some(1), None, Some(0)]);
    assert_eq!(screen.programme.deadline(), screen.now + 5.0);
    assert_eq!(screen.see("e2e4"), &Act::Live);
}

#[test]
fn every_title_and_comment_of_the_classics_is_translated() {
    let pgn = include_str!("../../../../assets/classics.pgn");
    let german = kibitz_ecs::settings::Language::new("de", None).unwrap();
    for game in PgnReader::new(pgn.as_bytes()).map(|entry| entry.unwrap().game.unwrap()) {
        let comments = game
            .plies
            .iter()
            .map(|ply| &ply.comments)
            .chain([&game.comments]);
        let texts = comments
            .map(|it| kibitz_game::prose(it))
            .filter(|it| !it.is_empty());
        for text in texts.chain(game.tag("Event").map(String::from)) {
            assert_ne!(german.translate(&text), text);
        }
    }
}

#[test]
fn an_idle_screen_replays_one_game_after_another_until_the_first_move() {
    let mut screen = Screen::default();
    screen.see("");
    let mut events = Vec::new();
    while events.len() < 3 {
        if let Act::Replay { game, ply } = screen.next()
            && *ply == game.plies.len()
        {
            events.push(game.tag("Event").unwrap().to_owned());
        }
    }
    assert_eq!(
        events,
        [
            "The Immortal Game",
            "The Game of the Century",
            "The King Hunt"
        ]
    );
    assert_eq!(screen.see("e2e4"), &Act::Live);
    assert_eq!(screen.programme.deadline(), f64::INFINITY);
}

#[test]
fn saved_games_take_turns_with_the_classics() {
    let mut repertoire = Repertoire::default();
    assert_eq!(repertoire.choose(Replays::Saved), None);
    repertoire.set_saved(vec![game(FOOLS_MATE).into()]);
    let is_saved = |_| repertoire.choose(Replays::Both).unwrap().tags.is_empty();
    assert_eq!([0; 4].map(is_saved), [false, true, false, true]);
}

#[test]
fn the_blunder_that_lost_a_game_is_among_its_highlights() {
    let mate = Score::Mate {
        winner: Color::Black,
        moves: 1,
    };
    let scores = [0, -40, -50]
        .map(Score::Centipawns)
        .into_iter()
        .chain([mate, mate]);
    let highlights = Highlight::of(&game(FOOLS_MATE), &scores.map(Some).collect::<Vec<_>>());
    let told = highlights
        .iter()
        .map(|highlight| (highlight.ply, highlight.mistake.is_some()));
    assert_eq!(told.collect::<Vec<_>>(), [(3, true), (4, false)]);
}

#[test]
fn an_illegal_move_is_named_with_the_way_back() {
    for (moves, from, to, offence) in [
        (
            "",
            G1,
            G3,
            IllegalReason::WrongPattern(shakmaty::Role::Knight),
        ),
        (
            "",
            E2,
            E5,
            IllegalReason::WrongPattern(shakmaty::Role::Pawn),
        ),
        ("", F1, C4, IllegalReason::Blocked),
        ("e2e4", D2, D4, IllegalReason::OutOfTurn(Color::Black)),
        ("e2e4 f7f6 d1h5", A7, A6, IllegalReason::CheckIgnored),
        ("e2e4 e7e5 d1h5", F7, F6, IllegalReason::KingExposed),
    ] {
        let (game, position) = (game(moves), game(moves).position());
        let chores = RestorePlan::to_restore(&carried(&game, from, to), position.board());
        let piece = position.board().piece_at(from).unwrap();
        assert_eq!(
            chores.list,
            [RestoreStep::Carry {
                piece,
                from: to,
                to: from
            }]
        );
        assert_eq!(IllegalReason::of(&position, &chores), Some(offence));
    }
}

#[test]
fn an_illegal_capture_asks_for_the_taken_piece_too() {
    let chores = RestorePlan::to_restore(&carried(&game(""), D1, D8), &Board::new());
    let back = RestoreStep::Carry {
        piece: Color::White.queen(),
        from: D8,
        to: D1,
    };
    assert_eq!(
        chores.list,
        [back, RestoreStep::Place(Color::Black.queen(), D8)]
    );
}

#[test]
fn a_rook_on_the_bishops_square_is_sent_home_and_swapped_sides_need_no_work() {
    let castled = game("e2e4 e7e5 g1f3 g8f6 f1c4 f6g8 e1g1").position();
    let chores = RestorePlan::to_set_up(&Standing::of(castled.board()), &Board::new());
    let mut wanted: Vec<Square> = chores.wanted().map(|(_, square)| square).collect();
    wanted.sort();
    assert_eq!(wanted, [E1, F1, G1, H1, E2, E7]);
    assert!(
        chores
            .list
            .iter()
            .all(|chore| matches!(chore, RestoreStep::Carry { .. }))
    );

    let mut swapped = Standing::of(castled.board());
    swapped.sides = shakmaty::ByColor::new_with(|side| Board::new().by_color(!side));
    assert_eq!(RestorePlan::to_set_up(&swapped, &Board::new()).list, []);
}

#[test]
fn a_piece_keeps_its_name_from_square_to_square_and_one_that_was_not_followed_has_none() {
    let pushed = Standing::of(game("f2f3").position().board());
    let replaced = touched(&touched(&pushed, F3, None), G1, Some(F3));
    assert_eq!(replaced.named.piece_at(F3), Some(Color::White.knight()));

    let mut sides = touched(&replaced, F3, None).sides;
    sides.white.add(D4);
    let returned = touched(&replaced, F3, None).then(sides, &Board::new());
    let chores = RestorePlan::to_set_up(&returned, &Board::new());
    assert_eq!(chores.list[0], RestoreStep::Lift(Color::White, D4));
}

#[test]
fn a_game_whose_pieces_are_taken_off_keeps_the_guide_up_as_long_as_a_lost_one() {
    let (mut screen, settings) = (Screen::default(), ExhibitionSettings::default());
    screen.see("e2e4");
    screen.state.status = Status::AwaitingPieces;
    assert!(matches!(screen.update(), Act::Tidy(_)));
    let seconds = settings.lost_seconds + settings.idle_seconds;
    assert_eq!(screen.programme.deadline(), f64::from(seconds));
}

#[test]
fn an_unlock_code_is_digits() {
    let read = |code| ron::from_str::<ExhibitionSettings>(&format!("(unlock_code: \"{code}\")"));
    assert_eq!(read("0407").unwrap().unlock_code, "0407");
    assert!(read("open").is_err() && read("1234567890123").is_err());
}

#[test]
fn a_game_is_closed_once_after_its_set_time_and_never_if_it_is_put_right() {
    let settings = ExhibitionSettings::default();
    let (mut steward, playing) = (
        IdleMonitor::default(),
        GameState::from_games([game("e2e4")]),
    );
    let mut lost = playing.clone();
    lost.status = Status::Lost { squares: vec![A1] };
    let story = [
        (0.0, &playing),
        (10.0, &lost),
        (99.0, &playing),
        (200.0, &lost),
        (289.0, &lost),
    ];
    assert!(
        story
            .iter()
            .all(|(now, state)| !steward.watch(*now, state, &settings))
    );
    assert_eq!(
        [290.0, 291.0].map(|now| steward.watch(now, &lost, &settings)),
        [true, false]
    );

    let (mut steward, over) = (
        IdleMonitor::default(),
        GameState::from_games([game(FOOLS_MATE)]),
    );
    let closes = [0.0, 599.0, 600.0, 9000.0].map(|now| steward.watch(now, &over, &settings));
    assert_eq!(closes, [false, false, true, false]);
}

#[test]
fn the_director_stays_a_while_goes_to_a_result_and_leaves_no_board_out() {
    let mut games = [game("e2e4"), game("d2d4"), game("f2f3 e7e5 g2g4"), game("")];
    let mut director = Director::default();
    let mut choose = |now, games: &[Game]| {
        let rivals = (1..).zip(games).map(|(board, game)| BoardCandidate {
            board,
            game,
            is_playing: !game.plies.is_empty() && game.ending.is_none(),
            time_left: None,
        });
        director
            .choose(now, &rivals.collect::<Vec<_>>(), false)
            .unwrap()
    };
    assert_eq!(choose(0.0, &games), 1);
    games[2] = game(FOOLS_MATE);
    assert_eq!([5.0, 13.0].map(|now| choose(now, &games)), [1, 3]);
    let mut shown: Vec<usize> = (7..150)
        .map(|step| choose(f64::from(step) * 2.0, &games))
        .collect();
    shown.dedup();
    assert!(
        shown.contains(&1) && shown.contains(&2) && shown.len() < 10,
        "{shown:?}"
    );
    assert!(!shown.contains(&3) && !shown.contains(&4), "{shown:?}");
}

#[test]
fn after_play_off_the_rules_the_pieces_go_back_to_the_first_parts_start() {
    let mut first_part = game("e2e4 e7e5");
    first_part.lost = Some("illegal move 2. Ke1-e3".to_owned());
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/4K3/PPPP1PPP/RNBQ1BNR b kq - 1 2";
    let mut rest = Game::new(fen.parse().unwrap());
    rest.set_part(Some(2));
    let mut screen = Screen {
        standing: Some(Standing::of(rest.position().board())),
        state: GameState::from_games([first_part, rest]),
        ..Screen::default()
    };
    screen.state.status = Status::AwaitingPieces;
    let act = screen.update();
    let is_home = matches!(act, Act::Tidy(chores) if chores.target == Board::new());
    assert!(is_home, "{act:?}");
}
