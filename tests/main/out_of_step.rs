//! What each output says while the board differs from the game, and what follows from that.

use kibitz::broadcast::Broadcast;
use kibitz::feed::Supply;
use kibitz::game::{Annotation, Game, GameResult};
use kibitz::table::*;
use kibitz_capture::{Frame, FrameKind, Picture};
use kibitz_game::SavedGame;
use kibitz_hall::hall::RoundCommand::{Close, Reopen, Start, StartLate};
use kibitz_sim::{Look, Script};
use shakmaty::Square::*;

use crate::saving::Board;
use crate::support::arbiter::Operator;
use crate::support::browser::Phone;
use crate::support::footage::{OPENING, filmed, photograph, script, to_rgb};
use crate::support::hall::{moves, tags};
use crate::support::program::{Home, Ran, first_game, movetext};
use crate::support::shared;
use crate::support::stand::{Stand, unscored};

const PAIRING: &str = "Board,White,Black\n1,Menchik,Euwe";
const ILLEGAL: &str = "illegal move 2. Ke1-e3";

fn track(home: &Home, script: &Script) -> Ran {
    photograph(script, &Look::default(), &home.path("photos"));
    home.kibitz(&["track", "photos", "--out", "kept", "--events", "events"])
}

#[track_caller]
fn assert_says(ran: &Ran, code: i32, beginnings: &[&str]) {
    let lines = Vec::from_iter(ran.stderr.lines());
    let mut pairs = lines.iter().zip(beginnings);
    let is_so = lines.len() == beginnings.len()
        && pairs.all(|(line, own)| line.starts_with(&format!("kibitz: {own}")));
    assert!(
        is_so && ran.code == code,
        "{}: {lines:#?}\n{}",
        ran.code,
        ran.stdout
    );
}

#[test]
fn an_illegal_move_that_is_put_right_is_said_twice_and_leaves_no_trace() {
    let home = Home::new();
    let script = script(&OPENING[..2]).illegal(A1, A5).put_right();
    let ran = track(&home, &script.play("g1f3"));
    let lines = [
        "warning: board 1: game 1 is out of step after ply 2 (illegal move",
        "board 1: game 1 is back in step",
    ];
    assert_says(&ran, 0, &lines);
    assert_eq!(movetext(&ran.stdout), "1. e4 e5 2. Nf3 *");
    assert_eq!(home.saved_pgns("kept"), [ran.stdout]);
    assert!(!home.read("events").contains("lost"));
}

#[test]
fn an_illegal_move_that_stands_is_said_again_when_its_game_is_closed() {
    let home = Home::new();
    let ran = track(&home, &script(&OPENING[..2]).illegal(A1, A5));
    let lines = [
        "warning: board 1: game 1 is out of step after ply 2 (illegal move",
        "warning: board 1: game 1 was closed as lost after ply 2 (illegal move",
    ];
    assert_says(&ran, 3, &lines);
    assert!(home.events("events").pop().unwrap()["lost"].is_string());
}

#[test]
fn pieces_astray_before_the_first_move_are_saved_only_if_they_stay_so() {
    let (home, astray) = (Home::new(), || script(&[]).illegal(A1, A5));
    let ran = track(&home, &astray().put_right());
    let lines = ["warning: board 1: game 1 is out", "board 1: game 1 is back"];
    assert_says(&ran, 0, &lines);
    assert_eq!(home.files("kept", ".journal").len(), 0);

    let home = Home::new();
    assert_eq!(track(&home, &astray()).code, 3);
    assert!(first_game(&home.saved_pgns("kept")[0]).lost.is_some());
}

#[test]
fn the_play_after_an_illegal_move_has_the_pairings_players_and_not_its_id() {
    let home = Home::new();
    home.write("round.csv", PAIRING);
    let photos = shared("footage/unruly/check-ignored/photos");
    let flags = ["--pairings", "round.csv", "--out", "kept"];
    let ran = home.kibitz(&[&["track", photos.to_str().unwrap()], &flags[..]].concat());
    assert_eq!(ran.code, 3, "{}", ran.stderr);
    let mut games = Vec::from_iter(home.saved_pgns("kept").iter().map(|pgn| first_game(pgn)));
    games.sort_by_key(|game| !game.start.is_usual());
    let facts = |game: &Game| (tags(game, "White Black"), game.tag("GameId").is_some());
    let expected = [true, false].map(|has_id| ("Menchik|Euwe".to_owned(), has_id));
    assert_eq!(Vec::from_iter(games.iter().map(facts)), expected);
    assert!(games[0].lost.is_some());
}

/// Ends board 1's game on an illegal move, and plays on in another record.
fn play_on_after_an_illegal_move(hall: &mut Operator) {
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/4K3/PPPP1PPP/RNBQ1BNR b kq - 1 2";
    hall.change(1, |state| state.game.lost = Some(ILLEGAL.to_owned()))
        .set_up(1, Game::new(fen.parse().unwrap()))
        .play(1, "b8c6 g1f3");
}

fn says_moves_are_missing(hall: &Operator) -> bool {
    hall.round().to_string().contains("moves are missing")
}

#[test]
fn a_pairing_keeps_its_first_part_however_short_that_is() {
    for first_part in ["", "e2e4", "e2e4 e7e5 g1f3 b8c6"] {
        let mut hall = Operator::of(1);
        hall.loads(PAIRING).says(Start).play(1, first_part);
        play_on_after_an_illegal_move(&mut hall);
        assert_eq!(hall.round().games[0].other_game, Some(2));
        hall.new_game(1, "d2d4 d7d5 c2c4");
        assert_eq!(hall.on_air(1).unwrap(), [first_part]);
        assert!(says_moves_are_missing(&hall));
    }
}

#[test]
fn the_rest_of_a_warm_up_takes_no_seat_and_a_late_start_counts_the_first_part() {
    let mut hall = Operator::of(1);
    hall.loads(PAIRING).play(1, "e2e4 e7e5").says(Start);
    play_on_after_an_illegal_move(&mut hall);
    assert_eq!(hall.on_air(1).unwrap(), [""]);
    assert_eq!(hall.new_game(1, "d2d4").on_air(1).unwrap(), ["d2d4"]);

    let mut hall = Operator::of(1);
    play_on_after_an_illegal_move(hall.loads(PAIRING).play(1, "e2e4 e7e5"));
    assert_eq!(hall.says(StartLate).on_air(1).unwrap(), ["e2e4 e7e5"]);
}

#[test]
fn a_round_says_that_moves_are_missing_for_as_long_as_they_are() {
    let mut hall = Operator::of(1);
    hall.loads(PAIRING).says(Start);
    let says_after = |hall: &mut Operator, is_lost: bool| {
        let lost = is_lost.then(|| ILLEGAL.to_owned());
        says_moves_are_missing(hall.change(1, |state| state.game.lost = lost))
    };
    for moves in ["", "e2e4"] {
        assert!(says_after(hall.play(1, moves), true));
        assert!(!says_after(&mut hall, false));
    }
    // Tidying up after the close is no loss, but one from before it stays until it is put right.
    assert!(!says_after(hall.says(Close), true));
    assert!(says_moves_are_missing(hall.says(Reopen).says(Close)));
    assert!(!says_after(&mut hall, false));
}

#[test]
fn the_live_page_says_that_moves_are_missing_in_each_of_its_forms() {
    let mut stand = Stand::new(Broadcast::new(&unscored()).serving("0"), 1..=2);
    let set_lost = |stand: &mut Stand, is_lost: bool| {
        stand.state(2).game.lost = is_lost.then(|| ILLEGAL.to_owned());
        stand.until("is_lost", |stand| stand.games()[1]["is_lost"] == is_lost);
    };
    stand.set_moves(2, "e2e4");
    let phone = Phone::new();
    for (path, news) in [
        ("/", "#boards [href='#board=2'] .news"),
        ("/overlay?board=2", ".news"),
        ("/#board=2", "#table .news"),
    ] {
        phone.open(&stand.url(path));
        set_lost(&mut stand, true);
        phone.shows(news, "Moves are missing");
        set_lost(&mut stand, false);
        phone.shows(news, "1. e4");
    }
    stand.end(2, GameResult::Draw);
    set_lost(&mut stand, true);
    phone.shows("#table .news", "Moves are missing · Draw");
    set_lost(&mut stand, false);

    // A later game that has no move to show is listed for what it lacks, and is no part of the PGN.
    stand.begin_next_game(2);
    stand.state(2).game.lost = Some(ILLEGAL.to_owned());
    stand.until("it", |stand| stand.games()[2]["is_lost"] == true);
    assert_eq!(stand.fetch("/games.pgn").matches("[Event ").count(), 1);
}

#[test]
fn the_note_of_a_mirrored_picture_is_said_once_and_stays_beside_a_persons_comment() {
    let home = Home::new();
    let script = script(&OPENING[..2]).play("d1h5 b8c6 f1c4 d8f6 g1f3 g8e7 d2d3 d7d6");
    for (number, frame) in filmed(&script).photos().enumerate() {
        let mirrored = image::imageops::flip_horizontal(&to_rgb(&frame.picture));
        let file = home.write(&format!("photos/{number}.png"), "");
        mirrored.save(file).unwrap();
    }
    let ran = home.kibitz(&["track", "photos", "--out", "kept"]);
    assert_says(&ran, 0, &["board 1: game 1: note: the picture is mirrored"]);
    let note = first_game(&ran.stdout).comments.remove(0);

    let journal = home.files("kept", ".journal").remove(0);
    for text in ["Day two.", "Day three."] {
        let mut board = Board::asked_to_open(&journal);
        board.annotate(Annotation::Comment(Vec::new(), text.to_owned()));
        board.corrected(Correction::TakeBack);
        let saved = SavedGame::read(&journal).unwrap().game;
        assert_eq!(saved.comments, [&note, text]);
    }
}

/// A table that saves in `kept`, and is shown photos one by one.
struct Camera {
    board: Board,
    photos: std::vec::IntoIter<Frame>,
    sender: crossbeam_channel::Sender<Frame>,
}

impl Camera {
    fn new(home: &Home, script: &Script) -> Self {
        Self::with_photos(home, filmed(script).photos().collect())
    }

    fn with_photos(home: &Home, photos: Vec<Frame>) -> Self {
        let mut board = Board::saving_in(home);
        let (sender, frames) = crossbeam_channel::unbounded();
        let supply = Supply::frames("Photos", frames.into_iter()).flat_out();
        let source = board.app.world_mut().spawn(supply).id();
        let mut table = board.app.world_mut().entity_mut(board.table);
        table.insert(SeenBy(source));
        let photos = photos.into_iter();
        Self {
            board,
            photos,
            sender,
        }
    }

    fn show(&mut self, photos: usize, is_read: impl Fn(&Game) -> bool) {
        for photo in self.photos.by_ref().take(photos) {
            self.sender.send(photo).unwrap();
        }
        self.board.update_until(|board| is_read(board.game()));
    }

    /// The game has two plies and a result, and two more plies behind that.
    fn behind_a_result(home: &Home) -> Self {
        let mut camera = Self::new(home, &script(&OPENING));
        camera.show(3, |game| game.plies.len() == 2);
        let result = Correction::SetResult(Some(GameResult::BlackWins));
        camera.board.corrected(result);
        camera.show(usize::MAX, |game| {
            game.variations.iter().any(|line| line.plies.len() == 2)
        });
        camera
    }
}

fn saved_game(home: &Home) -> Game {
    let journal = home.files("kept", ".journal").remove(0);
    SavedGame::read(&journal).unwrap().game
}

#[test]
fn no_move_removes_a_move_from_a_live_game_and_from_a_saved_one() {
    let home = Home::new();
    let no_move = |ply| Correction::Replace { ply, moves: vec![] };
    let mut camera = Camera::new(&home, &script(&OPENING));
    camera.show(usize::MAX, |game| game.plies.len() == 4);
    camera.board.corrected(no_move(4));
    assert_eq!(moves(&saved_game(&home)), "e2e4 e7e5 g1f3");
    drop(camera);

    Board::asked_to_open(&home.files("kept", ".journal")[0]).corrected(no_move(3));
    assert_eq!(moves(&saved_game(&home)), "e2e4 e7e5");
}

#[test]
fn clearing_a_result_brings_back_the_moves_behind_it_on_the_table() {
    for is_reopened in [false, true] {
        let home = Home::new();
        let mut camera = Camera::behind_a_result(&home);
        if is_reopened {
            drop(camera);
            let mut board = Board::asked_to_open(&home.files("kept", ".journal")[0]);
            board.corrected(Correction::SetResult(None));
        } else {
            camera.board.corrected(Correction::SetResult(None));
        }
        let game = saved_game(&home);
        assert_eq!(moves(&game), OPENING.join(" "));
        assert_eq!((game.ending, game.variations), (None, vec![]));
    }
}

#[test]
fn typed_names_pass_to_the_second_part_and_a_result_leaves_the_first_lost() {
    let home = Home::new();
    let photo = |number: u32| {
        let name = format!("footage/unruly/check-ignored/photos/{number:03}.jpg");
        let rgb = image::open(shared(&name)).unwrap().into_rgb8();
        let picture = Picture::from_fn(rgb.width() as usize, rgb.height() as usize, |x, y| {
            let [red, green, blue] = rgb.get_pixel(x as u32, y as u32).0;
            [blue, green, red]
        });
        Frame {
            picture: picture.into(),
            at: number.into(),
            kind: FrameKind::Photo,
        }
    };
    let mut camera = Camera::with_photos(&home, (0..50).map(photo).collect());
    camera.show(3, |game| game.plies.len() == 2);
    let (table, game) = (camera.board.table, Some(1));
    let tags = vec![("White".to_owned(), "Menchik".to_owned())];
    camera.board.send(SetTags { table, game, tags });
    camera.show(0, |game| game.tag("White").is_some());
    camera.show(usize::MAX, |game| !game.start.is_usual());
    assert_eq!(camera.board.game().tag("White"), Some("Menchik"));

    let board = &mut camera.board;
    let first = |board: &Board| board.get::<GameState>().earlier[0].clone();
    let reason = first(board).lost.clone();
    assert!(reason.is_some());
    for result in [Some(GameResult::WhiteWins), None] {
        let correction = Correction::SetResult(result);
        board.send(GameCommand {
            table,
            game: 1,
            correction,
        });
        board.update_until(|board| first(board).ending.map(|it| it.result) == result);
        assert_eq!(first(board).lost, reason);
    }
}
