//! Saved games: their files, a disk that fails, and correcting a game on another day.

use std::fs;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use kibitz::feed::Supply;
use kibitz::game::{Game, GameResult};
use kibitz::table::*;
use kibitz_game::SavedGame;
use kibitz_sim::Look;
use kibitz_tracker::tracking::Correction;

use crate::support::footage::{FRAMES, OPENING, OPENING_IN_PGN, photograph, script};
use crate::support::program::{Home, movetext};
use crate::support::{shared, wait_until};

/// The moves that the photos of the lost game leave out, after 1. e4 e5.
const MISSED: &str = "g1f3 b8c6 f1c4 f8c5 d2d3 g8f6 b1c3 d7d6 h2h3";
const PUT_RIGHT: &str = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. d3 Nf6 5. Nc3 d6 6. h3 a6 7. Be3 *";

/// One table in an app with no window.
pub struct Board {
    pub app: App,
    pub table: Entity,
    refusals: Vec<String>,
}

impl Board {
    pub fn new(outputs: Outputs) -> Self {
        let mut app = App::new();
        app.insert_resource(outputs);
        app.add_plugins((KibitzPlugins, MinimalPlugins));
        let table = app.world_mut().spawn(Table { board: 1 }).id();
        Self {
            app,
            table,
            refusals: Vec::new(),
        }
    }

    pub fn asked_to_open(journal: &Path) -> Self {
        let mut board = Self::new(Outputs::default());
        let (table, journal) = (board.table, journal.to_owned());
        board.send(OpenSavedGame { table, journal });
        board.update_until(|board| !board.game().plies.is_empty() || !board.refusals.is_empty());
        board
    }

    pub fn send(&mut self, message: impl Message) {
        self.app.world_mut().write_message(message);
    }

    pub fn get<C: Component>(&self) -> &C {
        self.app.world().get(self.table).unwrap()
    }

    pub fn game(&self) -> &Game {
        &self.get::<GameState>().game
    }

    pub fn update_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        wait_until("a state of the table", 2, || {
            self.app.update();
            let mut refusals = self
                .app
                .world_mut()
                .resource_mut::<Messages<CommandRefused>>();
            self.refusals
                .extend(refusals.drain().map(|refusal| refusal.reason));
            is_so(self)
        });
    }

    /// The game's moves after a correction that changes it.
    pub fn corrected(&mut self, correction: Correction) -> String {
        let (table, before) = (self.table, self.game().clone());
        self.send(GameCommand {
            table,
            game: 1,
            correction,
        });
        self.update_until(|board| *board.game() != before || !board.refusals.is_empty());
        assert_eq!(self.refusals, [""; 0]);
        let mut game = self.game().clone();
        game.plies.iter_mut().for_each(|ply| ply.time = default());
        movetext(&game.to_pgn())
    }

    fn replace(&mut self, ply: usize, moves: &str) -> String {
        let moves = moves.split(' ').map(|uci| uci.parse().unwrap()).collect();
        self.corrected(Correction::Replace { ply, moves })
    }
}

/// Tracks photos that leave too many moves out, and gives the journal.
fn lost_game(home: &Home) -> PathBuf {
    let script = script(&OPENING[..2]).play_unseen(MISSED).play("a7a6 c1e3");
    photograph(&script, &Look::default(), &home.path("photos"));
    assert_eq!(home.kibitz(&["track", "photos", "--out", "kept"]).code, 3);
    home.files("kept", ".journal").remove(0)
}

/// A copy of a game that version 1 saved.
pub fn sample(home: &Home, name: &str) -> PathBuf {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/games-1");
    let pictures = samples.join(format!("{name}.pictures"));
    for picture in home.files(pictures.to_str().unwrap(), ".jpg") {
        let file = picture.strip_prefix(&samples).unwrap().display();
        home.write(&format!("kept/{file}"), fs::read(&picture).unwrap());
    }
    let journal = fs::read(samples.join(format!("{name}.journal"))).unwrap();
    home.write(&format!("kept/{name}.journal"), journal)
}

#[test]
fn a_lost_game_is_put_right_another_day_and_its_later_moves_are_read_from_the_pictures() {
    let home = Home::new();
    for journal in [lost_game(&home), sample(&home, "lost")] {
        let before = fs::read(&journal).unwrap();
        let mut board = Board::asked_to_open(&journal);
        assert_eq!(*board.game(), SavedGame::read(&journal).unwrap().game);
        assert_eq!(
            (board.game().plies.len(), board.game().lost.is_some()),
            (2, true)
        );
        assert_eq!(fs::read(&journal).unwrap(), before);
        assert!(Board::asked_to_open(&journal).refusals[0].contains("is open on a board"));

        assert_eq!(board.replace(3, MISSED), PUT_RIGHT);
        let game = board.game().clone();
        assert_eq!(
            fs::read_to_string(journal.with_extension("pgn")).unwrap(),
            game.to_pgn()
        );
        assert_eq!(
            fs::read_to_string(journal.with_extension("txt")).unwrap(),
            game.to_text()
        );
        board.app.world_mut().despawn(board.table);
        assert_eq!(*Board::asked_to_open(&journal).game(), game);
    }
}

#[test]
fn a_version_1_game_without_pictures_keeps_its_times_and_its_later_moves() {
    let home = Home::new();
    let mut board = Board::asked_to_open(&sample(&home, "pressed"));
    let times = |game: &Game| game.plies.iter().map(|ply| ply.time).collect::<Vec<_>>();
    let before = times(board.game());
    assert!(
        before
            .iter()
            .all(|time| time.left.is_some() && !time.is_estimate)
    );
    assert_eq!(board.replace(2, "e7e6"), "1. e4 e6 2. Nf3 Nc6 *");
    assert_eq!(times(board.game()), before);
    assert_eq!(board.corrected(Correction::TakeBack), "1. e4 e6 2. Nf3 *");
    let result = Correction::SetResult(Some(GameResult::Draw));
    assert_eq!(board.corrected(result), "1. e4 e6 2. Nf3 1/2-1/2");
}

#[test]
fn a_game_opens_though_its_pictures_are_damaged() {
    let home = Home::new();
    let journal = sample(&home, "lost");
    for picture in home.files("kept/lost.pictures", ".jpg") {
        fs::write(&picture, &fs::read(&picture).unwrap()[..999]).unwrap();
    }
    let mut board = Board::asked_to_open(&journal);
    assert_eq!(board.replace(1, "d2d4"), "1. d4 e5 *");
}

#[test]
fn a_doubt_keeps_its_readings_and_its_pictures_until_it_is_confirmed() {
    let home = Home::new();
    let script = script(&[]).play_unseen("e2e4 e7e5 g1f3").play("b8c6 f1c4");
    photograph(&script, &Look::default(), &home.path("photos"));
    home.kibitz(&["track", "photos", "--out", "kept"]).quietly();
    let mut board = Board::asked_to_open(&home.files("kept", ".journal")[0]);
    let doubts = |game: &Game| {
        game.plies
            .iter()
            .map(|p| p.doubt.clone())
            .collect::<Vec<_>>()
    };
    let before = doubts(board.game());
    assert!(!before[0].as_ref().unwrap().readings.is_empty());
    assert!(board.get::<DoubtPictures>().0.contains_key(&(1, 1)));
    board.corrected(Correction::TakeBack);
    assert_eq!(doubts(board.game()), before[..4]);
    board.replace(1, &board.game().plies[0].uci.to_string());
    assert_eq!(board.game().plies[0].doubt, None);
}

#[test]
#[ignore = "needs ../shared"]
fn real_games_read_the_same_from_their_saved_pictures() {
    let games = shared("footage/games");
    for name in ["yellow-green-low-1", "handheld"] {
        let (home, photos) = (Home::new(), games.join(name).join("photos"));
        home.kibitz(&["track", photos.to_str().unwrap(), "--out", "kept"])
            .quietly();
        let mut board = Board::asked_to_open(&home.files("kept", ".journal")[0]);
        let (table, before) = (board.table, board.game().sans());
        // This drops the moves after the first, which only the pictures can bring back.
        let (ply, moves) = (1, vec![board.game().plies[0].uci]);
        let correction = Correction::Insert { ply, moves };
        board.send(GameCommand {
            table,
            game: 1,
            correction,
        });
        board.update_until(|_| true);
        let tags = vec![("Round".to_owned(), "1".to_owned())];
        board.send(SetTags {
            table,
            game: Some(1),
            tags,
        });
        board.update_until(|board| board.game().tag("Round").is_some());
        assert!(before.len() > 30 && board.game().sans() == before, "{name}");
    }
}

#[test]
fn a_disk_that_fails_is_shown_and_then_catches_up_with_nothing_missing() {
    let home = Home::new();
    let mut board = Board::new(Outputs::default().with_games(&home.path("kept")).unwrap());
    let (send, frames) = crossbeam_channel::unbounded();
    let world = board.app.world_mut();
    let source = world
        .spawn(Supply::frames("Camera", frames.into_iter()).flat_out())
        .id();
    world.entity_mut(board.table).insert(SeenBy(source));
    let tags = vec![("White".to_owned(), "../\"Zoë\"\n{x}".to_owned())];
    board.send(SetTags {
        table: board.table,
        game: None,
        tags,
    });
    let (early, late) = FRAMES.split_at((script(&OPENING[..2]).seconds() * 10.0) as usize);
    early
        .iter()
        .for_each(|frame| send.send(frame.clone()).unwrap());
    board.update_until(|board| !board.game().plies.is_empty());

    // Nothing is read-only to root, but nobody can write inside a file.
    fs::rename(home.path("kept"), home.path("away")).unwrap();
    home.write("kept", "");
    late.iter()
        .for_each(|frame| send.send(frame.clone()).unwrap());
    drop(send);
    board.update_until(|board| board.get::<VisionTask>().is_finished());
    assert_eq!(board.game().plies.len(), OPENING.len());
    assert!(
        board
            .get::<SavingFault>()
            .0
            .as_ref()
            .unwrap()
            .contains("cannot be written")
    );

    fs::remove_file(home.path("kept")).unwrap();
    // If saving has just made the folder anew, the game is written there from its start.
    let _ = fs::rename(home.path("away"), home.path("kept"));
    board.update_until(|board| board.get::<SavingFault>().0.is_none());
    let [journal] = &home.files("kept", ".journal")[..] else {
        panic!()
    };
    assert_eq!(SavedGame::read(journal).unwrap().game, *board.game());
    assert_eq!(home.saved_pgns("kept"), [board.game().to_pgn()]);
    assert_eq!(board.game().tag("White"), Some("../\"Zoë\"\n{x}"));
    let pictures = home.files(journal.with_extension("pictures").to_str().unwrap(), ".jpg");
    assert!(pictures.len() >= OPENING.len() - 1);
    assert!(
        pictures
            .iter()
            .all(|file| file.metadata().unwrap().len() < 40_000)
    );
}

#[test]
fn export_reads_a_journal_or_a_folder_and_counts_each_game_once() {
    let home = Home::with_video();
    let pgn = home
        .kibitz(&["track", "game.mp4", "--out", "kept"])
        .quietly();
    assert_eq!(movetext(&pgn), OPENING_IN_PGN);
    let journal = home.files("kept", ".journal").remove(0);
    let export = |path: &Path| home.kibitz(&["export", path.to_str().unwrap()]);
    assert_eq!(export(&journal).quietly(), pgn);
    home.write("kept/other.pgn", "1. d4 *");
    let both = export(Path::new("kept")).quietly();
    assert!(both.starts_with(&pgn) && both.matches("[Event").count() == 2);

    let text = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, text.clone() + "0badf00d {\"ti").unwrap();
    let torn = export(&journal);
    assert_eq!((torn.code, &torn.stdout), (0, &pgn));
    assert!(torn.stderr.contains("cut short"));
    fs::write(&journal, text.replacen("g1f3", "g1h3", 1)).unwrap();
    let damaged = export(&journal);
    assert!(damaged.stdout.contains("e5") && !damaged.stdout.contains("2. "));
    assert!(damaged.code == 1 && damaged.stderr.contains("is damaged"));
    export(&home.write("notes.journal", "Dear diary")).refused(1, "not the journal of a game");
}
