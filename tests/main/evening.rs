//! A whole club evening with the real program: three rounds on six boards, from a spreadsheet.

use std::fs::read_to_string;
use std::ops::RangeInclusive;

use kibitz_capture::Frame;
use serde_json::Value;

use crate::support::camera::Camera;
use crate::support::program::Program;
use crate::support::stand::fetch;
use kibitz_testing::footage::{SEVEN_GAMES, filmed, script};
use kibitz_testing::pgn::{games, moves};
use kibitz_testing::server::reserve_port;
use kibitz_testing::{Home, Running, wait_until};

/// Name, points, Buchholz and Sonneborn-Berger, worked out from FIDE's rules without Kibitz.
const TABLE: [&str; 13] = [
    "Capablanca 2.5 5.5 4.5",
    "Alekhine 2.5 3.5 2.5",
    "Menchik 2.5 3 2.25",
    "Lasker 2 6.5 4",
    "Nimzowitsch 2 3 0.5",
    "Bogoljubov 1.5 6.5 2.75",
    "Graf 1.5 5 2.25",
    "Euwe 1.5 5 1.75",
    "Colle 1.5 4.5 1.25",
    "Tartakower 1.5 4 1.75",
    "Yates 1 4 1",
    "Réti 0.5 4 0.25",
    "Marshall 0 4.5 0",
];

struct Evening {
    home: Home,
    page: u16,
    urls: String,
    cameras: Vec<Option<Camera>>,
    /// The photos of each of the seven games, from its start.
    photos: [Vec<Frame>; 7],
}

/// Which of the seven games a board plays in a round, both counted from 1.
fn game_of(round: usize, board: usize) -> usize {
    (board + 2 * round) % SEVEN_GAMES.len()
}

impl Evening {
    fn new() -> Self {
        let home = Home::new();
        home.write("evening.xlsx", include_bytes!("../samples/pairings.xlsx"));
        let photos = SEVEN_GAMES.map(|game| Vec::from_iter(filmed(&script(&[game])).photos()));
        let cameras = [(); 6].map(|()| Camera::showing(&photos[0][0].picture));
        Self {
            home,
            page: reserve_port(),
            urls: cameras.each_ref().map(|camera| &*camera.url).join(" "),
            cameras: cameras.map(Some).into(),
            photos,
        }
    }

    fn start(&self) -> Running {
        let Self { urls, page, .. } = self;
        let line = format!(
            "track {urls} --wait --pairings evening.xlsx --time-control 90 --out games \
             --serve 127.0.0.1:{page} --scores never"
        );
        let running = self.home.start(&Vec::from_iter(line.split(' ')));
        self.until("every camera", |games| {
            games.len() == 6 && games.iter().all(|it| it["is_online"] == true)
        });
        running
    }

    /// Runs `kibitz round` with these words, and returns what it prints.
    #[track_caller]
    fn say(&self, words: &str) -> String {
        let games = self.home.path("games");
        let mut arguments = vec!["round", "--out", games.to_str().unwrap()];
        arguments.extend(words.split(' '));
        Home::new().kibitz(&arguments).quietly()
    }

    fn get(&self, path: &str) -> String {
        let response = fetch(&format!("http://127.0.0.1:{}{path}", self.page));
        response.map(|it| it.into_body()).unwrap_or_default()
    }

    /// Waits for something to hold of the games on the page.
    #[track_caller]
    fn until(&self, what: &str, holds: impl Fn(&[Value]) -> bool) {
        wait_until(what, 100, || {
            let page: Value = serde_json::from_str(&self.get("/games.json")).unwrap_or_default();
            page["games"].as_array().is_some_and(|games| holds(games))
        });
    }

    /// Shows these plies on these boards, each until it has been read.
    fn play(&self, round: usize, boards: &[usize], plies: RangeInclusive<usize>) {
        for ply in plies {
            for &board in boards {
                self.show(board, &self.photos[game_of(round, board)][ply]);
            }
            self.until(&format!("ply {ply} of round {round}"), |games| {
                boards.iter().all(|board| {
                    let game = games.get(board - 1).unwrap_or(&Value::Null);
                    game["round"] == format!("{round}.{board}")
                        && game["moves"].as_array().unwrap().len() == ply
                })
            });
        }
    }

    /// Sets the pieces up again on these boards, until that has closed their games.
    fn set_up(&self, boards: &[usize]) {
        let closed = || {
            let journals = self
                .home
                .files("games", ".journal")
                .into_iter()
                .flat_map(read_to_string);
            journals.filter(|text| text.contains("\"Closed\"")).count()
        };
        let before = closed();
        boards
            .iter()
            .for_each(|board| self.show(*board, &self.photos[0][0]));
        wait_until("the games' end", 100, || closed() >= before + boards.len());
    }

    fn show(&self, board: usize, photo: &Frame) {
        self.cameras[board - 1]
            .as_ref()
            .unwrap()
            .show(&photo.picture);
    }

    /// Enters a result for each board, but for a dash.
    fn enter(&self, results: &str) {
        for (board, result) in (1..).zip(results.split(' ')).filter(|it| it.1 != "-") {
            self.say(&format!("result {board} {result}"));
        }
    }
}

#[test]
fn three_rounds_with_every_mishap_end_in_the_right_standings() {
    let (mut evening, all) = (Evening::new(), [1, 2, 3, 4, 5, 6]);
    let running = evening.start();
    evening.play(1, &all, 1..=4);
    // The third is a mistake.
    evening.enter("1-0 1/2 0-1 0-1 1/2 0-1");
    evening.say("close");
    evening.set_up(&all);

    evening.say("start");
    evening.say("forfeit 5 white");
    let playing = [1, 2, 3, 4, 6];
    evening.play(2, &playing, 1..=2);
    // This is a SIGKILL.
    drop(running);
    let running = evening.start();
    evening.play(2, &playing, 3..=4);
    evening.enter("0-1 1/2 0-1 1-0 - 1-0");
    evening.say("close");
    evening.set_up(&playing);

    evening.say("start");
    evening.say("result 3 1-0 --round 1");
    evening.play(3, &all, 1..=3);
    evening.until("a running clock", |games| {
        games[5]["clock"]["running"] == "black"
    });
    evening.cameras[5] = None;
    evening.until("the dead camera", |games| {
        games[5]["fault"] == "camera_lost" && games[5]["clock"]["running"].is_null()
    });
    evening.play(3, &all[..5], 4..=4);
    evening.enter("1/2 1-0 0-1 1/2 1-0");
    assert!(
        evening
            .say("close")
            .contains("No result on board 6 (Marshall - Nimzowitsch)")
    );
    evening.say("result 6 0-1");

    wait_until("the public standings", 100, || {
        let standings: Value = serde_json::from_str(&evening.get("/standings.json")).unwrap();
        let row = |it: &Value| {
            let number = |name| it[name].as_f64().unwrap();
            let [points, first, second] = ["points", "buchholz", "sonneborn_berger"].map(number);
            format!("{} {points} {first} {second}", it["name"].as_str().unwrap())
        };
        standings["players"]
            .as_array()
            .unwrap()
            .iter()
            .map(row)
            .eq(TABLE)
    });
    for round in 1..=3 {
        let played = all.map(
            |board| match (round, board, SEVEN_GAMES[game_of(round, board)]) {
                (2, 5, _) => "",
                (3, 6, game) => game.rsplit_once(' ').unwrap().0,
                (.., game) => game,
            },
        );
        let served = games(&evening.get(&format!("/games.pgn?round={round}")));
        assert_eq!(Vec::from_iter(served.iter().map(moves)), played);
    }
    assert!(
        games(&evening.get("/games.pgn"))
            .iter()
            .all(|it| it.tag("Event") == Some("Winter Open"))
    );
    let printed = evening.say("standings");
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split(','));
        [cells[1], cells[4], cells[5], cells[6]].join(" ")
    };
    assert_eq!(Vec::from_iter(printed.lines().skip(1).map(row)), TABLE);

    drop(running);
    assert_eq!(evening.say("standings"), printed);
    let saved = |ending| read_to_string(&evening.home.files("games/rounds", ending)[0]);
    assert_eq!(saved("-standings.csv").unwrap(), printed);
    assert_eq!(
        saved("-results.trf").unwrap(),
        evening.say("results --format trf")
    );
}
