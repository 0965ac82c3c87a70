//! Corrections of live and saved games.

use kibitz_capture::{Frame, FrameKind, Picture};
use kibitz_ecs::feed::Supply;
use kibitz_ecs::table::*;
use kibitz_game::{Game, GameResult, SavedGame};
use kibitz_sim::Script;

use crate::support::table::Board;
use kibitz_testing::footage::{OPENING, filmed, script};
use kibitz_testing::pgn::moves;
use kibitz_testing::{Home, shared};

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
#[ignore = "needs ../shared"]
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
