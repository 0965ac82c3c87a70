//! Recorders and displays on a real broker.

use std::process::Command;

use kibitz::broadcast::{Broadcast, Publicity};
use kibitz::feed::CameraFrame;
use kibitz::game::{Game, GameResult};
use kibitz::settings::KeyAction;
use kibitz::table::{BoardCorners, ChangeSetup, GameClock, KeyPressed, Setup};
use kibitz_game::SavedGame;
use kibitz_tracker::tracking::Correction;
use shakmaty::Square;

use crate::support::broker::{Mosquitto, display};
use crate::support::program::Program;
use crate::support::stand::{Stand, unscored};
use kibitz_testing::footage::{FRAMES, OPENING, encode, filmed, script};
use kibitz_testing::server::{await_server, reserve_port, serve};
use kibitz_testing::{Home, Running, pgn, wait_until};

/// A stream of the short game, and the program as a recorder that waits for it to go on.
fn recorder(home: &Home, broker: &Mosquitto, flags: &str) -> (Running, Running) {
    home.write(
        "r.ron",
        "(stream_wait_seconds: 600, broadcast: (remote_control: true, scores: Never))",
    );
    let (port, url) = (reserve_port(), broker.url());
    let camera = serve(home, "game.mp4", port);
    await_server(port);
    let command = format!(
        "track http://127.0.0.1:{port}/live --publish {url} --config r.ron --out games {flags}"
    );
    (
        camera,
        home.start(&command.split_whitespace().collect::<Vec<_>>()),
    )
}

#[test]
fn an_operator_in_a_second_process_sets_up_and_corrects_a_recorder() {
    let (home, broker) = (Home::with_video(), Mosquitto::start());
    let (_camera, recorder) = recorder(&home, &broker, "--board 7 --time-control 600 --delay 900");
    let mut display = display(&broker);
    display.shows(7, &OPENING.join(" "));
    assert_eq!(
        display.app.world().resource::<Publicity>().delay.as_secs(),
        900
    );
    let left = |stand: &mut Stand| stand.get::<GameClock>(7).unwrap().reading().unwrap().left;
    let before = left(&mut display);
    display.until("White's clock running", |stand| {
        left(stand).white < before.white - 0.2
    });

    let (table, action) = (display.find(7).unwrap(), KeyAction::Pause);
    display.send(KeyPressed { table, action });
    display.until("the clock's key", |stand| {
        stand
            .get::<GameClock>(7)
            .unwrap()
            .reading()
            .unwrap()
            .is_paused
    });

    let journal = || {
        SavedGame::read(&home.files("games", ".journal")[0])
            .unwrap()
            .game
    };
    display.correct(7, Correction::Play("f1b5".parse().unwrap()));
    display.shows(7, "e2e4 e7e5 g1f3 b8c6 f1b5");
    assert_eq!(pgn::moves(&journal()), "e2e4 e7e5 g1f3 b8c6 f1b5");
    display.correct(7, Correction::Play("a1a8".parse().unwrap()));
    assert!(display.next_refusal().contains("a1a8 is not legal"));

    display.until("the camera", |stand| {
        stand.get::<CameraFrame>(7).unwrap().0.is_some()
    });
    let view = display
        .get::<CameraFrame>(7)
        .unwrap()
        .0
        .clone()
        .unwrap()
        .picture;
    assert_eq!(view.width(), FRAMES[0].picture.width());
    let mut profile = display.get::<Setup>(7).unwrap().profile().clone();
    profile.corners = display
        .get::<BoardCorners>(7)
        .unwrap()
        .0
        .unwrap()
        .corners()
        .ok();
    profile.white.name = "Menchik, Vera".to_owned();
    let (table, corners) = (
        display.find(7).unwrap(),
        profile.corners.map(|c| c.to_string()),
    );
    display.send(ChangeSetup { table, profile });
    display.until("the set-up", |s| {
        s.get::<Setup>(7)
            .unwrap()
            .profile()
            .corners
            .map(|c| c.to_string())
            == corners
    });
    display.correct(7, Correction::SetResult(Some(GameResult::Draw)));
    display.until("the result", |stand| stand.state(7).game.ending.is_some());
    assert_eq!(journal().tag("White"), Some("Menchik, Vera"));
    assert_eq!(journal().ending.unwrap().result, GameResult::Draw);

    // Frozen, it says nothing and its connection stays open.
    recorder.signal("STOP");
    display.awaits_online(7, false);
    display.correct(7, Correction::TakeBack);
    assert!(display.next_refusal().contains("offline"));
    recorder.signal("CONT");
    display.awaits_online(7, true);
}

#[test]
fn pairings_go_from_a_server_to_the_recorder_and_come_back_on_its_boards() {
    let (home, broker) = (Home::with_video(), Mosquitto::start());
    let _recorder = recorder(&home, &broker, "");
    let office = Home::new();
    let _server = office.start(&["track", &broker.url(), "--out", "live", "--scores", "never"]);
    let round = || office.read("live/games.pgn");
    wait_until("the game", 50, || round().contains("Nc6"));
    let (desk, live) = (Home::new(), office.path("live"));
    desk.write(
        "round.csv",
        "Board,White,Black\n1,Menchik,Euwe\n2,Lasker,Capablanca\n",
    );
    let say = |words: &[&str]| {
        desk.kibitz(&[&["round", "--out", live.to_str().unwrap()], words].concat())
    };
    assert!(
        say(&["pair", "round.csv"])
            .quietly()
            .contains("Menchik - Euwe")
    );
    say(&["start", "--late"]).quietly();
    say(&["forfeit", "2", "black"]).quietly();
    say(&["swap", "9"]).refused(1, "9");
    wait_until("the round", 50, || {
        let brief = |game: &Game| {
            (
                game.tag("White").map(String::from),
                game.plies.len(),
                game.ending.is_some(),
            )
        };
        let expected = [
            (Some("Menchik".to_owned()), 4, false),
            (Some("Lasker".to_owned()), 0, true),
        ];
        pgn::games(&round()).iter().map(brief).eq(expected)
    });

    // A display that comes later has the earlier rounds too.
    for words in [&["result", "1", "1/2"][..], &["close"], &["next"]] {
        say(words).quietly();
    }
    display(&broker).until("the first round", |stand| {
        let round = stand.app.world().resource::<kibitz_hall::hall::Round>();
        let moves = round
            .earlier
            .first()
            .map(|it| pgn::moves(&it.games[0].game));
        let points = round.standings().players.into_iter().map(|it| it.points);
        moves == Some(OPENING.join(" ")) && points.eq([1.0, 0.5, 0.5, 0.0])
    });
}

#[test]
fn a_broker_with_a_password_and_tls_takes_only_those_who_know_both() {
    let keys = Home::new();
    let new_key = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    for command in [
        format!("openssl {new_key} -subj /CN=hall -keyout ca.key -out ca.pem"),
        format!(
            "openssl {new_key} -subj /CN=broker -keyout key.pem -out cert.pem -CA ca.pem -CAkey \
             ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
        ),
        "mosquitto_passwd -c -b passwords club open/sesame".to_owned(),
    ] {
        let (program, arguments) = command.split_once(' ').unwrap();
        let mut command = Command::new(program);
        let done = command
            .args(arguments.split(' '))
            .current_dir(keys.folder())
            .output();
        assert!(done.unwrap().status.success());
    }
    // The configuration that is shipped, with the test's own listener and folder.
    let shipped = include_str!("../../config/mosquitto.conf");
    let lines = shipped
        .replace("\nlistener 1883", "")
        .replace("/etc/mosquitto/kibitz.", "");
    let broker = Mosquitto::with(keys, &format!("{lines}certfile cert.pem\nkeyfile key.pem"));
    let (url, mut settings) = (
        format!("mqtts://club@127.0.0.1:{}", broker.port),
        unscored(),
    );
    settings.ca_file = broker.home.path("ca.pem");
    settings.password_file = broker.home.write("password", "open/sesame\n");
    let mut recorder = Stand::new(Broadcast::new(&settings).publishing(&url), [1]);
    recorder.set_moves(1, "e2e4");

    let home = Home::new();
    let trusting = format!(
        "(broadcast: (ca_file: {:?}, scores: Never))",
        settings.ca_file
    );
    home.write("trusting.ron", trusting);
    let wrong = url.replace('@', ":close/sesame@");
    let ran = home.kibitz(&["track", &wrong, "--config", "trusting.ron"]);
    ran.refused(1, "refused the login");
    assert!(!ran.stderr.contains("sesame"));
    home.kibitz(&["track", &url]).refused(1, "certificate");
    home.kibitz(&[
        "track",
        &url.replace("club@", ""),
        "--config",
        "trusting.ron",
    ])
    .refused(1, "refused the login");

    let mut command = home.command(&["track", &url, "--config", "trusting.ron", "--out", "live"]);
    let server = Running::new(command.env("KIBITZ_MQTT_PASSWORD", "open/sesame"));
    wait_until("the move", 20, || {
        home.read("live/games.pgn").contains("1. e4")
    });
    server.signal("TERM");
    assert!(home.finish(server).quietly().ends_with("1. e4 *\n"));
}

#[test]
fn a_display_tells_that_a_recorders_game_is_out_of_step_until_it_is_corrected() {
    let (home, broker) = (Home::new(), Mosquitto::start());
    let astray = script(&OPENING).illegal(Square::A1, Square::A5).think(3.0);
    encode(&Vec::from_iter(filmed(&astray)), &home.path("game.mp4"));
    let _running = recorder(&home, &broker, "");
    let broadcast = Broadcast::new(&unscored()).subscribing(&broker.url());
    let mut display = Stand::new(broadcast.and_then(|it| it.serving("0")), []);
    display.until("the loss", |stand| stand.games()[0]["is_lost"] == true);
    wait_until("the film's end", 10, || {
        home.read("stderr").contains("stopped")
    });
    display.correct(1, Correction::TakeBack);
    display.until("the return", |stand| stand.games()[0]["is_lost"] == false);
}
