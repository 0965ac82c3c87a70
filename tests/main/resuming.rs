//! Killing the program during a live game, and starting it again.

use std::sync::LazyLock;
use std::time::Duration;

use kibitz::game::Game;
use kibitz_game::{Journal, SavedGame};
use kibitz_sim::{Footage, Look, Script};
use shakmaty::Square;

use crate::support::program::{Program, Ran};
use kibitz_testing::footage::{encode, filmed, script};
use kibitz_testing::pgn::{first_game, games};
use kibitz_testing::server::{await_server, reserve_port, serve_from};
use kibitz_testing::{Home, Running, wait_until};

const GAME: [&str; 14] = [
    "e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6", "b5c6", "d7c6", "e1g1", "c8g4", "h2h3", "h7h5",
    "d2d3", "d8f6",
];

/// Seconds for which each position stands: enough to hold a key frame and a clear picture.
const PAUSE: f64 = 1.5;

fn played(plies: usize) -> Script {
    (GAME[..plies].iter()).fold(script(&[]), |script, uci| script.play(uci).think(PAUSE))
}

fn film(footage: Footage) -> Vec<u8> {
    let home = Home::new();
    encode(&footage.collect::<Vec<_>>(), &home.path("film.mp4"));
    std::fs::read(home.path("film.mp4")).unwrap()
}

static FILM: LazyLock<Vec<u8>> = LazyLock::new(|| film(filmed(&played(GAME.len()))));

/// A camera at one address, which shows the game from any ply on.
struct Hall {
    home: Home,
    port: u16,
    /// What follows the port in the address.
    path: &'static str,
}

impl Hall {
    fn new() -> Self {
        let home = Home::new();
        home.write("whole.mp4", &*FILM);
        let port = reserve_port();
        Self {
            home,
            port,
            path: "live",
        }
    }

    fn start(&self, file: &str, ply: usize, settings: &str, flags: &[&str]) -> [Running; 2] {
        self.home.write(".config/kibitz/config.ron", settings);
        let from = if ply == 0 {
            0.0
        } else {
            played(ply).seconds() - 0.5
        };
        let server = serve_from(&self.home, file, self.port, from);
        await_server(self.port);
        let address = format!("http://ann:sesame@127.0.0.1:{}/{}", self.port, self.path);
        let usual = ["track", &address, "--events", "events", "--out", "kept"];
        self.home.write("events", "");
        [self.home.start(&[&usual, flags].concat()), server]
    }

    /// Follows the first so many plies, and leaves the program waiting for more.
    fn begin(&self, plies: usize, settings: &str, flags: &[&str]) -> Running {
        let seconds = played(plies).seconds();
        self.home
            .ffmpeg(&format!("-y -i whole.mp4 -t {seconds} -c copy part.mp4"));
        let settings = format!("(stream_wait_seconds: 3600, {settings})");
        let [kibitz, _server] = self.start("part.mp4", 0, &settings, flags);
        wait_until("the first moves", 10, || {
            self.home.moves("events") == GAME[..plies]
                && self.home.read("stderr").contains("stopped")
        });
        kibitz
    }

    /// Runs the program again, to the end of the film.
    fn finish(&self, file: &str, ply: usize, settings: &str, flags: &[&str]) -> Ran {
        let settings = format!("(stream_wait_seconds: 0, {settings})");
        let [kibitz, _server] = self.start(file, ply, &settings, flags);
        self.home.finish(kibitz)
    }

    /// The same for a board on which nobody plays after this ply, so that no game is joined.
    fn finish_idle(&self, ply: usize, settings: &str) -> Ran {
        let idle = film(filmed(&played(ply).think(3.0)));
        self.home.write("idle.mp4", idle);
        self.finish("idle.mp4", ply, settings, &[])
    }

    fn games(&self) -> Vec<Game> {
        let journals = self.home.files("kept", ".journal").into_iter();
        let games = journals.filter_map(|journal| match SavedGame::read(&journal) {
            Err(error) if error.is_harmless() => None,
            read => Some(read.unwrap().game),
        });
        games.collect()
    }

    fn saved(&self) -> Vec<Vec<String>> {
        self.games().iter().map(moves).collect()
    }

    fn pictures(&self) -> usize {
        let folders = self.home.files("kept", ".pictures");
        folders
            .iter()
            .map(|folder| self.home.files(folder.to_str().unwrap(), ".jpg").len())
            .sum()
    }
}

fn moves(game: &Game) -> Vec<String> {
    game.plies.iter().map(|ply| ply.uci.to_string()).collect()
}

#[test]
fn a_killed_game_goes_on_in_its_journal_with_the_moves_made_meanwhile() {
    let hall = Hall::new();
    drop(hall.begin(6, "", &[]));
    let journal = &hall.home.files("kept", ".journal")[0];
    let whole = std::fs::read_to_string(journal).unwrap();
    std::fs::write(journal, format!("{whole}0badf00d {{\"time\":\"20")).unwrap();

    let ran = hall.finish("whole.mp4", 8, "", &[]);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    assert!(
        ran.stderr.contains("last record was cut short"),
        "{}",
        ran.stderr
    );
    assert_eq!(hall.saved(), [GAME]);
    assert_eq!(hall.home.saved_pgns("kept"), [ran.stdout]);
    assert_eq!(hall.home.moves("events"), GAME[6..]);
    let longer = std::fs::read_to_string(journal).unwrap();
    assert!(longer.starts_with(&whole) && !longer.contains("sesame"));
    assert!(hall.pictures() > GAME.len());
}

#[test]
fn a_game_goes_on_as_its_next_part_after_a_restart_that_missed_many_moves() {
    let hall = Hall::new();
    drop(hall.begin(3, "", &["--white", "Menchik"]));
    let ran = hall.finish("whole.mp4", 11, "", &[]);
    let [first, rest] = &games(&ran.stdout)[..] else {
        panic!("{}{}", ran.stdout, ran.stderr);
    };
    assert!(ran.code == 3 && first.lost.is_some() && rest.continues(first));
    assert_eq!(
        (moves(first), moves(rest)),
        (to_strings(&GAME[..3]), to_strings(&GAME[11..]))
    );
    assert_eq!(rest.tag("White"), Some("Menchik"));
}

fn to_strings(moves: &[&str]) -> Vec<String> {
    moves.iter().copied().map(String::from).collect()
}

#[test]
fn a_camera_keeps_pictures_of_its_set_unless_none_are_to_be_kept() {
    for (settings, files) in [("", 1), ("keep_pictures: false", 0)] {
        let hall = Hall::new();
        hall.finish("whole.mp4", 0, settings, &[]);
        let kept = std::fs::read_dir(hall.home.path(".config/kibitz/cameras"));
        let names = kept
            .into_iter()
            .flatten()
            .map(|file| file.unwrap().file_name());
        let sets = names.filter(|name| name.to_string_lossy().ends_with(".set.json"));
        assert_eq!(sets.count(), files);
    }
}

#[test]
fn a_stream_that_differs_only_in_a_parameter_leaves_the_game_to_its_own() {
    let mut hall = Hall::new();
    hall.path = "sesame/video?channel=1&pwd=sesame";
    drop(hall.begin(6, "", &[]));
    hall.path = "sesame/video?channel=2&pwd=sesame";
    hall.finish("whole.mp4", 6, "", &[]);
    assert!(hall.saved().contains(&GAME.map(String::from)[..6].to_vec()));

    hall.path = "sesame/video?channel=1&pwd=changed";
    let ran = hall.finish("whole.mp4", 6, "", &[]);
    assert!(
        ran.stderr.contains("going on with it after ply 6"),
        "{}",
        ran.stderr
    );
    for journal in hall.home.files("kept", ".journal") {
        let saved = std::fs::read_to_string(journal).unwrap();
        assert!(!saved.contains("sesame") && !ran.stderr.contains("sesame"));
    }
}

#[test]
fn a_game_under_the_first_releases_name_for_its_stream_goes_on() {
    let mut hall = Hall::new();
    hall.path = "live?channel=1";
    let flags = ["--folder", "public"];
    drop(hall.begin(6, "", &flags));
    let path = &hall.home.files("kept", ".journal")[0];
    let (mut journal, mut saved) = Journal::open(path).unwrap();
    let former = format!("http://127.0.0.1:{}/live?…", hall.port);
    let broadcasts = hall.home.files("kept", ".jsonl");
    let name = crc32fast::hash(format!("{former}\npublic").as_bytes());
    let former_broadcast = hall.home.path(&format!("kept/.broadcast-{name:08x}.jsonl"));
    std::fs::rename(&broadcasts[0], former_broadcast).unwrap();
    let key = std::mem::replace(&mut saved.live.as_mut().unwrap().source, former);
    journal.save(&saved, &[]).unwrap();
    drop(journal);

    hall.finish("whole.mp4", 6, "", &flags);
    assert_eq!(hall.home.files("kept", ".jsonl"), broadcasts);
    assert_eq!(hall.saved(), [GAME]);
    assert_eq!(Journal::open(path).unwrap().1.live.unwrap().source, key);
}

#[test]
fn with_no_pictures_kept_the_board_is_learnt_again_from_the_last_position() {
    let hall = Hall::new();
    drop(hall.begin(5, "keep_pictures: false", &[]));
    hall.finish("whole.mp4", 6, "keep_pictures: false", &[]);
    assert_eq!(hall.saved(), [GAME]);
    assert_eq!(hall.home.files("kept", "").len(), 3);
}

#[test]
fn the_game_goes_on_after_the_camera_has_been_moved() {
    let hall = Hall::new();
    drop(hall.begin(6, "", &[]));
    let mut look = Look::default();
    (look.azimuth, look.width, look.height) = (250.0, 560, 420);
    let moved = Footage::new(&played(9), &look);
    let skipped = (played(6).seconds() * 10.0) as usize - 8;
    encode(
        &moved.skip(skipped).collect::<Vec<_>>(),
        &hall.home.path("moved.mp4"),
    );
    hall.finish("moved.mp4", 0, "", &[]);
    assert_eq!(hall.saved(), [&GAME[..9]]);
}

#[test]
fn the_starting_position_begins_a_new_game_and_leaves_the_old_one_whole() {
    for (plies, settings) in [(1, ""), (6, ""), (1, "keep_pictures: false")] {
        let hall = Hall::new();
        drop(hall.begin(plies, settings, &[]));
        drop(hall.begin(3, settings, &[]));
        let mut saved = hall.saved();
        saved.sort_by_key(|moves| moves.len() == 3);
        assert_eq!(saved, [&GAME[..plies], &GAME[..3]]);
    }
}

#[test]
fn a_game_that_was_stopped_in_order_is_lost_until_the_board_shows_it() {
    let hall = Hall::new();
    let kibitz = hall.begin(2, "", &[]);
    kibitz.signal("TERM");
    assert_eq!(hall.home.finish(kibitz).code, 0);
    let ran = hall.finish_idle(12, "");
    assert_eq!(ran.code, 3, "{}", ran.stderr);
    assert!(ran.stderr.contains("closed as lost"), "{}", ran.stderr);
    assert_eq!(hall.saved(), [&GAME[..2]]);
    assert!(hall.games()[0].lost.is_some());
    let ran = hall.finish("whole.mp4", 2, "", &[]);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    assert_eq!(hall.saved(), [GAME]);
}

#[test]
fn a_game_that_is_killed_while_it_is_out_of_step_goes_on_once_the_pieces_are_back() {
    let hall = Hall::new();
    let astray = played(2).illegal(Square::A1, Square::A5).think(3.0);
    hall.home.write("astray.mp4", film(filmed(&astray)));
    let running = hall.start("astray.mp4", 0, "(stream_wait_seconds: 3600)", &[]);
    wait_until("the illegal move", 10, || {
        hall.home.read("stderr").contains("out of step")
    });
    drop(running);
    assert!(hall.games()[0].lost.is_some());
    let ran = hall.finish("whole.mp4", 2, "", &[]);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    assert_eq!(hall.saved(), [GAME]);
}

#[test]
fn a_game_is_not_taken_from_another_process_nor_when_resuming_is_off() {
    let hall = Hall::new();
    let first = hall.begin(6, "", &[]);
    // Stopped, so that it does not take the second server's one connection.
    first.signal("STOP");
    assert_eq!(hall.finish_idle(8, "").code, 1);
    let held = SavedGame::read(&hall.home.files("kept", ".journal")[0]).unwrap();
    assert!(held.delete().unwrap_err().is_in_use());
    assert!(held.set_result(None).unwrap_err().is_in_use());
    drop(first);
    assert_eq!(hall.finish_idle(8, "resume_minutes: 0").code, 1);
    assert_eq!(hall.saved(), [&GAME[..6]]);
}

#[test]
fn the_clocks_go_on_from_where_they_stood() {
    let hall = Hall::new();
    // Each press comes as its position has begun to stand, counted from the start of a stream.
    let pressed = |ply: usize| played(ply).seconds() - PAUSE;
    let presses = |plies: std::ops::RangeInclusive<usize>, from: f64| -> String {
        plies
            .map(|ply| format!("{:.2}\tp\n", pressed(ply) - from))
            .collect()
    };
    hall.home.write("presses", presses(1..=6, 0.0));
    drop(hall.begin(6, "", &["--presses", "presses", "--time-control", "300+2"]));
    let before = hall.games().remove(0);

    let from = (played(6).seconds() - 0.5).floor();
    hall.home.write("presses", presses(7..=GAME.len(), from));
    hall.finish("whole.mp4", 6, "", &["--presses", "presses"]);
    let after = hall.games().remove(0);
    assert_eq!(
        (after.plies.len(), after.tag("TimeControl")),
        (GAME.len(), Some("300+2"))
    );
    let mut left = [300.0, 300.0];
    for (index, ply) in after.plies.iter().enumerate() {
        let spent = ply.time.spent.unwrap_or(0.0);
        left[index % 2] += 2.0 - spent;
        assert!(!ply.time.is_estimate && (ply.time.left.unwrap() - left[index % 2]).abs() < 0.001);
        // The turn in which the program died is charged only for what was seen of it.
        let allowed = if index == 6 { PAUSE } else { 0.02 };
        let truth = pressed(index + 1) - pressed(index);
        assert!(
            index == 0 || (spent - truth).abs() < allowed,
            "{index}: {spent}, {truth}"
        );
    }
    assert!(before.plies.iter().all(|ply| ply.pressed.is_some()));
}

/// `scripts/kills` runs this with many more kills.
#[test]
fn kills_at_random_moments_lose_no_move_that_was_announced() {
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (kills, seed) = (number("KIBITZ_KILLS", 4), number("KIBITZ_SEED", 1));
    let mut chance = fastrand::Rng::with_seed(seed);
    let (mut hall, mut ply) = (Hall::new(), 0);
    let (mut announced, mut unannounced, mut missed, mut games) = (0, 0, 0, 0);
    for kill in 1..=kills {
        let size = || -> u64 {
            let journals = hall.home.files("kept", ".journal");
            journals
                .iter()
                .map(|file| file.metadata().unwrap().len())
                .sum()
        };
        let known = hall.saved().concat().len();
        let [kibitz, _server] = hall.start("whole.mp4", ply, "(stream_wait_seconds: 3600)", &[]);
        // Most kills aim at the milliseconds in which a record's other files are being written.
        let records = chance.usize(0..=6);
        for _ in 0..records {
            let before = size();
            wait_until("a record", 0, || {
                std::thread::sleep(Duration::from_micros(200));
                size() != before || hall.home.read("stderr").contains("stopped")
            });
        }
        let longest = if records == 0 { 1_000_000 } else { 20_000 };
        std::thread::sleep(Duration::from_micros(chance.u64(0..longest)));
        drop(kibitz);

        let (saved, told) = (hall.saved(), hall.home.moves("events"));
        let context = format!("kill {kill} of seed {seed}: {told:?} were told, {saved:?} saved");
        assert!(saved.len() <= 1, "{context}");
        let saved = saved.concat();
        let least = known + told.len();
        assert!(
            saved.len() >= least && saved == GAME[..saved.len()],
            "{context}"
        );
        assert_eq!(told, GAME[known..least], "{context}");
        if !told.is_empty() {
            let pgn = hall.home.saved_pgns("kept").concat();
            let game = first_game(&pgn);
            assert!(
                pgn.trim_end().ends_with('*') && game.plies.len() >= least,
                "{context}"
            );
            let sheet = std::fs::read_to_string(&hall.home.files("kept", ".txt")[0]).unwrap();
            assert!(
                sheet.contains(&game.sans()[least - 1].to_string()),
                "{context}"
            );
        }
        announced += told.len();
        unannounced += saved.len() - least;

        ply = GAME
            .len()
            .min(saved.len() + chance.usize(0..=saved.len().min(2)));
        missed += ply - saved.len();
        if saved.len() >= GAME.len() - 2 || kill == kills {
            let ran = hall.finish("whole.mp4", ply, "", &[]);
            assert_eq!(hall.saved(), [GAME], "{context}\n{}", ran.stderr);
            assert_eq!(hall.home.saved_pgns("kept"), [ran.stdout]);
            (hall, ply, games) = (Hall::new(), 0, games + 1);
        }
    }
    println!(
        "{kills} kills lost none of {announced} announced moves; {unannounced} more were saved and \
         not yet announced; all {games} games ended whole, with {missed} moves made while it was down"
    );
}
