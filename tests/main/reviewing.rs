//! Reviewing in the real window, with keys and the mouse. Each step waits for its effect on the
//! screen, in the window's title or on the disk.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{RecvTimeoutError, Sender};
use image::RgbImage;
use kibitz::settings::Theme;
use kibitz_sim::Script;
use shakmaty::Square;
use shakmaty::Square::*;

use crate::support::program::Program;
use crate::support::screen::Screen;
use kibitz_testing::footage::{encode, filmed};
use kibitz_testing::pgn::movetext_of_saved;
use kibitz_testing::{Home, Running, wait_until};

/// The buttons of the mouse, as X numbers them.
const LEFT: u8 = 1;
const RIGHT: u8 = 3;
const WHEEL_UP: u8 = 4;

/// Kibitz in a window with the 2D board.
struct Reviewer {
    kibitz: Running,
    screen: Screen,
    home: Home,
}

impl Reviewer {
    fn start(home: Home, arguments: &[&str]) -> Self {
        let settings = "(view: Flat, reduced_motion: true, advice: Never)";
        home.write(".config/kibitz/config.ron", settings);
        let screen = Screen::new();
        let mut command = home.command(&[arguments, &["--out", "kept"]].concat());
        let kibitz = Running::new(command.env("DISPLAY", &screen.display));
        Self {
            kibitz,
            screen,
            home,
        }
    }

    fn wait(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        wait_until(what, 200, || {
            assert!(!self.kibitz.has_ended(), "{}", self.home.read("stderr"));
            is_so(self)
        });
    }

    fn sees_title(&mut self, title: &str) {
        self.wait(title, |person| person.screen.title() == title);
    }

    /// Waits until there is a piece on one square and none on another.
    fn sees_move(&mut self, from: Square, to: Square) {
        self.wait(&format!("{from}{to} on the board"), |person| {
            let picture = person.screen.picture();
            let board = Squares::in_picture(&picture);
            board.is_some_and(|board| {
                board.has_piece(&picture, to) && !board.has_piece(&picture, from)
            })
        });
    }

    fn finds_saved(&mut self, movetext: &str) {
        self.wait(movetext, |person| {
            movetext_of_saved(&person.home) == [movetext]
        });
    }

    fn pointing_at(&self, square: Square) -> String {
        let board = Squares::in_picture(&self.screen.picture()).unwrap();
        let (x, y) = board.pixel(square, 0.5);
        format!("mousemove {x} {y}")
    }

    fn drag(&self, button: u8, from: Square, to: Square) {
        let [from, to] = [from, to].map(|square| self.pointing_at(square));
        self.screen
            .xdotool(&format!("{from} mousedown {button} {to} mouseup {button}"));
    }

    fn click(&self, button: u8, square: Square) {
        self.screen
            .xdotool(&format!("{} click {button}", self.pointing_at(square)));
    }

    fn close(self) -> Home {
        self.kibitz.signal("TERM");
        self.home.finish(self.kibitz).quietly();
        self.home
    }
}

/// Where the board is on the screen, with White at the bottom.
struct Squares {
    left: f32,
    top: f32,
    side: f32,
}

impl Squares {
    /// From the rows and the columns that have many pixels of the dark squares' colour.
    fn in_picture(picture: &RgbImage) -> Option<Self> {
        let dark = Theme::default().board.dark.0;
        let (mut columns, mut rows) = ([0; 1280], [0; 720]);
        for (x, y, pixel) in picture.enumerate_pixels() {
            let is_dark = pixel.0.iter().zip(dark).all(|(a, b)| a.abs_diff(b) <= 2);
            columns[x as usize] += u32::from(is_dark);
            rows[y as usize] += u32::from(is_dark);
        }
        let is_board = |count: &u32| *count > 100;
        let (left, right) = (
            columns.iter().position(is_board)?,
            columns.iter().rposition(is_board)?,
        );
        Some(Self {
            left: left as f32,
            top: rows.iter().position(is_board)? as f32,
            side: (right + 1 - left) as f32 / 8.0,
        })
    }

    /// The point that lies so far across a square, at a pawn's waist.
    fn pixel(&self, square: Square, across: f32) -> (u32, u32) {
        let x = self.left + (f32::from(u8::from(square.file())) + across) * self.side;
        let y = self.top + (7.65 - f32::from(u8::from(square.rank()))) * self.side;
        (x as u32, y as u32)
    }

    fn has_piece(&self, picture: &RgbImage, square: Square) -> bool {
        let [middle, edge] = [0.5, 0.08].map(|across| picture[self.pixel(square, across)].0);
        middle.iter().zip(edge).any(|(a, b)| a.abs_diff(b) > 20)
    }
}

/// A pawn is about to promote: which piece it became is a correction that the pictures allow.
const START: &str = "rn1qkbnr/1bpppppp/P7/8/8/8/1PPPPPPP/RNBQKBNR w KQkq - 1 4";

/// Plays four moves into the pipe `camera`. It stays at the second move until it is told to go
/// on, and at the last until the sender is dropped.
fn camera(home: &Home) -> Sender<()> {
    let first_half = Script::new(&START.parse().unwrap())
        .play("a6b7 g8f6")
        .think(1.5);
    let halfway = (first_half.seconds() * 10.0) as usize - 2;
    let whole = first_half.play("b7a8q e7e6").think(1.5);
    let frames: Vec<_> = filmed(&whole).collect();
    encode(&frames, &home.path("game.mp4"));
    home.ffmpeg("-i game.mp4 game.y4m");
    let (film, pipe) = (
        fs::read(home.path("game.y4m")).unwrap(),
        home.path("camera"),
    );
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let (go_on, told) = crossbeam_channel::bounded(1);
    thread::spawn(move || -> std::io::Result<()> {
        let (heading, film) = film.split_at(film.iter().position(|&b| b == b'\n').unwrap() + 1);
        let frame = film.len() / frames.len();
        let mut pipe = File::create(pipe)?;
        pipe.write_all(heading)?;
        for part in <[_; 2]>::from(film.split_at(halfway * frame)) {
            pipe.write_all(part)?;
            while told.recv_timeout(Duration::from_millis(500)) == Err(RecvTimeoutError::Timeout) {
                pipe.write_all(&part[part.len() - frame..])?;
            }
        }
        Ok(())
    });
    go_on
}

#[test]
fn a_player_steps_back_tries_a_variation_corrects_a_move_and_returns_to_live() {
    let home = Home::new();
    let go_on = camera(&home);
    let mut player = Reviewer::start(home, &["watch", "camera", "--fen", START]);
    player.sees_move(G8, F6);

    player.screen.press("Left");
    player.sees_title("Kibitz: after 4. axb7");
    go_on.send(()).unwrap();
    player.sees_title("Kibitz: after 4. axb7, 2 new moves");
    player.sees_move(F6, G8);

    player.drag(LEFT, C7, C5);
    player.sees_title("Kibitz: trying 4… c5, 2 new moves");
    player.sees_move(C7, C5);
    player.drag(RIGHT, D2, D4);
    player.finds_saved("4. axb7 Nf6 (4... c5 {[%cal Gd2d4]}) 5. bxa8=Q e6 *");
    player.screen.press("t s h a r p Return");
    let notes = "4. axb7 Nf6 (4... c5 {[%cal Gd2d4]} {sharp})";
    let [as_read, corrected] = ["Q", "N"].map(|piece| format!("{notes} 5. bxa8={piece} e6 *"));
    player.finds_saved(&as_read);

    player.screen.press("Escape c");
    player.sees_title("Kibitz: correcting, after 4. axb7, 2 new moves");
    player.click(WHEEL_UP, A4);
    player.sees_title("Kibitz: correcting, at the start, 2 new moves");
    player.screen.press("Right Right");
    player.sees_title("Kibitz: correcting, after 4… Nf6, 2 new moves");
    player.click(LEFT, B7);
    player.click(LEFT, A8);
    player.screen.press("n");
    player.sees_title("Kibitz: correcting, trying 5. bxa8=N, 2 new moves");
    assert_eq!(movetext_of_saved(&player.home), [as_read]);
    player.screen.press("Return");
    player.finds_saved(&corrected);

    player.screen.press("l");
    player.sees_title("Kibitz");
    player.sees_move(E7, E6);
    assert_eq!(movetext_of_saved(&player.close()), [corrected]);
}

const TWO_GAMES: &str = "[White \"Player A\"]\n\n1. d4 d5 *\n\n\
    [White \"Player B\"]\n\n1. f3? e5 2. g4?? (2. e4 {Better.}) Qh4# 0-1\n";

#[test]
fn a_file_is_replayed_and_a_position_copied_from_it_is_pasted_and_explored() {
    let home = Home::new();
    home.write("games.pgn", TWO_GAMES);
    let mut player = Reviewer::start(home, &["replay", "games.pgn"]);
    player.sees_title("Kibitz: Player A – Black, at the start");
    player.screen.press("plus plus space");
    player.sees_title("Kibitz: Player A – Black, after 1… d5");
    player.screen.press("bracketright m m shift+Down");
    player.sees_title("Kibitz: Player B – Black, trying 2. e4");

    player.screen.press("ctrl+c Escape");
    player.sees_title("Kibitz: Player B – Black, after 1… e5");
    player.screen.press("ctrl+v");
    player.sees_title("Kibitz: Analysis, at the start");
    player.sees_move(E2, E4);
    player.drag(LEFT, F8, C5);
    player.finds_saved("2... Bc5 *");
    assert_eq!(player.close().read("games.pgn"), TWO_GAMES);
}

#[test]
fn what_cannot_be_replayed_is_one_line() {
    let home = Home::new();
    home.write("games.pgn", TWO_GAMES);
    home.write("letter.txt", "See you at eight.");
    for (arguments, words) in [
        ("gone.pgn", "gone.pgn: it cannot be read"),
        ("letter.txt", "holds no game"),
        ("games.pgn --game 3", "from 1 to 2"),
        ("games.pgn", "there is no screen"),
    ] {
        let arguments = Vec::from_iter(["replay"].into_iter().chain(arguments.split(' ')));
        home.kibitz(&arguments).refused(1, words);
    }
}
