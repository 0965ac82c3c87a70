//! Phones as cameras and remotes, through the requests that their page makes.

use std::net::TcpListener;
use std::process::{Command, Stdio};

use image::imageops;
use kibitz_capture::{Frame, Picture};
use kibitz_sim::{Footage, Look, Script};
use serde_json::{Value, json};

use crate::support::phone::{FOLDER, PHONE, Sender, printed_links};
use crate::support::program::Program;
use crate::support::stand::fetch;
use kibitz_testing::footage::{
    FRAMES, OPENING, OPENING_IN_PGN, SEVEN_GAMES, filmed, script, to_rgb,
};
use kibitz_testing::pgn::movetext;
use kibitz_testing::server::reserve_port;
use kibitz_testing::{Home, wait_until};

/// Sends every second frame, as a phone does that has kept them through a drop of five minutes.
fn send_frames(phone: &Sender, frames: impl IntoIterator<Item = Frame>) {
    for frame in frames.into_iter().step_by(2) {
        let taken = 300_000 + (frame.at * 1000.0).round() as u128;
        phone.send(&frame.picture.to_jpeg(), taken);
    }
}

fn send_game(phone: &Sender, script: Script) {
    send_frames(phone, filmed(&script.think(1.5)));
}

fn command(phone: &Sender, command: &Value) -> u16 {
    phone.post("command", command.to_string().as_bytes()).0
}

fn await_last_move(phone: &Sender, last: &str) -> Value {
    phone.await_view(last, |view| view["remote"]["last_move"] == last)["remote"].take()
}

#[test]
fn strangers_and_requests_that_are_too_large_or_too_fast_are_refused() {
    let home = Home::new();
    let _kibitz = home.start(&["track", PHONE]);
    let link = printed_links(&home, 1).remove(0);
    let jpeg = FRAMES[0].picture.to_jpeg();
    let mut stranger = Sender::new(&home, &link);
    assert_eq!(stranger.pair(&format!("{link}0")), 403);
    let phone = Sender::paired(&home, &link);
    assert_eq!(stranger.pair(&link), 403);
    for token in ["", link.split_once('#').unwrap().1, &phone.token[1..]] {
        token.clone_into(&mut stranger.token);
        let statuses = [
            stranger.post_frame(&jpeg, 0),
            stranger.get("view").0,
            stranger.get("games.pgn").0,
            stranger.post("command", b"{}").0,
        ];
        assert_eq!(statuses, [401; 4]);
    }
    assert_eq!(stranger.get("games.json").0, 404);
    assert_eq!(stranger.post("pair", &[b'0'; 5000]).0, 413);

    let long = [&jpeg[..], &[0; 1 << 20]].concat();
    let wide = Picture::from_fn(4000, 1001, |_, _| [90; 3]).to_jpeg();
    let statuses = [&long, &wide, &b"GIF89a".to_vec(), &jpeg].map(|it| phone.post_frame(it, 0));
    assert_eq!(statuses, [413, 413, 400, 204]);
    assert_eq!(phone.post("frame?run=1&taken=-1&sent=x", &jpeg).0, 400);
    assert_eq!(phone.post("command", b"{\"kind\":\"quit\"}").0, 400);
    wait_until("a refusal for speed", 0, || phone.get("view").0 == 429);
    wait_until("the phone's admission again", 100, || {
        phone.get("view").0 == 200
    });
}

#[test]
fn frames_that_come_late_keep_their_own_times_and_a_turned_phone_keeps_its_game() {
    let home = Home::new();
    let kibitz = home.start(&["track", PHONE, "--events", "events"]);
    let phone = Sender::paired(&home, &printed_links(&home, 1)[0]);
    let before = script(&OPENING[..2]).think(40.0);
    let turn_at = before.seconds() - 5.0;
    let turned = |frame: Frame| {
        let rgb = imageops::rotate90(&to_rgb(&frame.picture));
        let picture = Picture::from_fn(rgb.width() as usize, rgb.height() as usize, |x, y| {
            let [red, green, blue] = rgb[(x as u32, y as u32)].0;
            [blue, green, red]
        });
        let picture = picture.into();
        Frame { picture, ..frame }
    };
    let frames = filmed(&before.clone().play("g1f3 b8c6").think(1.5));
    // While nothing moves, the page sends one frame in two seconds.
    let idle = 10.0..turn_at;
    let frames = frames.filter(|it| !idle.contains(&it.at) || it.at % 2.0 < 0.15);
    send_frames(
        &phone,
        frames.map(|it| if it.at < turn_at { it } else { turned(it) }),
    );
    await_last_move(&phone, "2... Nc6");
    kibitz.signal("TERM");
    assert_eq!(movetext(&home.finish(kibitz).stdout), OPENING_IN_PGN);
    let events = home.events("events");
    let third = events.iter().find(|it| it["ply"] == 3).unwrap()["at"].as_f64();
    let seconds_into_move = third.unwrap() - before.seconds();
    assert!((0.0..5.0).contains(&seconds_into_move), "{events:?}");
}

#[test]
fn a_phone_is_told_what_is_wrong_with_its_view() {
    let home = Home::new();
    let _kibitz = home.start(&["track", PHONE, PHONE]);
    let (mut low, at_rest) = (Look::default(), script(&[]).think(2.0));
    low.elevation = 25.0;
    let rows = filmed(&at_rest).corners().map(|[_, row]| row as usize);
    let mut nearest = rows;
    nearest.sort_unstable();
    let cut = filmed(&at_rest).map(|frame| {
        let (width, height) = (frame.picture.width(), nearest[2] - 6);
        let top = frame.picture.bgr()[..width * height * 3].to_vec();
        let picture = Picture::from_bgr(width, height, top).unwrap().into();
        Frame { picture, ..frame }
    });
    let near_file = if rows[0] > rows[1] { "a" } else { "h" };
    let views = [
        (
            Vec::from_iter(cut),
            format!("The {near_file}-file is cut off"),
        ),
        (
            Footage::new(&at_rest, &low).collect(),
            "Raise the phone".to_owned(),
        ),
    ];
    for (link, (frames, advice)) in printed_links(&home, 2).iter().zip(views) {
        let phone = Sender::paired(&home, link);
        send_frames(&phone, frames);
        let view = phone.await_view("the pieces", |view| view["is_oriented"] == true);
        assert!(
            view["aim"].as_str().unwrap().starts_with(&advice),
            "{}",
            view["aim"]
        );
    }
}

#[test]
fn at_home_a_phone_settles_a_doubt_and_gives_the_names_and_the_result() {
    let home = Home::new();
    let kibitz = home.start(&["track", PHONE]);
    let phone = Sender::paired(&home, &printed_links(&home, 1)[0]);
    send_game(
        &phone,
        script(&["e2e4", "e7e5"])
            .play_unseen("g1f3 b8c6 b1c3")
            .think(3.0),
    );
    let has_doubt = |view: &Value| !view["remote"]["doubts"][0].is_null();
    let shown = phone.await_view("a doubt", has_doubt)["remote"].take();
    let (game, doubt) = (&shown["game"], &shown["doubts"][0]);
    let settle =
        |moves| json!({"kind": "settle", "game": game, "ply": doubt["ply"], "moves": moves});
    assert_eq!(command(&phone, &settle(json!(["a2a3"]))), 202);
    phone.await_view("a refusal", |view| view["remote"]["refusal"].is_string());
    let other = &doubt["readings"][1];
    assert_eq!(command(&phone, &settle(other["moves"].clone())), 202);
    command(
        &phone,
        &json!({"kind": "names", "white": "Vera\nM", "black": "Max"}),
    );
    command(
        &phone,
        &json!({"kind": "result", "game": game, "result": "Draw"}),
    );
    phone.await_view("the result", |view| view["remote"]["result"] == "1/2-1/2");

    let taken_home = phone.get("games.pgn").1;
    kibitz.signal("TERM");
    for pgn in [taken_home, home.finish(kibitz).stdout] {
        let (moves, chosen) = (movetext(&pgn), other["text"].as_str().unwrap());
        assert!(
            moves.contains(chosen) && moves.ends_with("1/2-1/2"),
            "{pgn}"
        );
        assert!(pgn.contains("[White \"Vera M\"]"), "{pgn}");
    }
}

#[test]
fn in_a_round_or_under_a_delay_each_phone_films_its_board_and_sees_no_move() {
    let pairings = std::path::absolute("tests/samples/pairings.csv").unwrap();
    for flags in [
        ["--pairings", pairings.to_str().unwrap()],
        ["--delay", "600"],
    ] {
        let (home, port) = (Home::new(), reserve_port().to_string());
        let common = [
            "track", PHONE, PHONE, "--events", "events", "--serve", &port,
        ];
        let _kibitz = home.start(&[&common[..], &flags].concat());
        let links = printed_links(&home, 2);
        for (board, link) in [1, 2].into_iter().zip(&links) {
            let (phone, game) = (Sender::paired(&home, link), SEVEN_GAMES[board]);
            send_game(&phone, script(&[game]));
            wait_until("the board's moves", 50, || {
                let events = home.events("events");
                let own = events.iter().filter(|it| it["board"] == board);
                own.filter_map(|it| it["uci"].as_str()).eq(game.split(' '))
            });
            let view = phone.await_view("the game", |view| view["is_playing"] == true);
            assert_eq!(
                (&view["boards"], &view["remote"]),
                (&json!([board]), &Value::Null)
            );
            let names = json!({"kind": "names", "white": "A", "black": "B"});
            assert_eq!(
                (phone.get("games.pgn").0, command(&phone, &names)),
                (403, 403)
            );
        }
        let public = fetch(&format!("http://127.0.0.1:{port}/view")).unwrap();
        assert_eq!(public.status(), 404);
    }
}

#[test]
fn a_phone_keeps_its_game_and_profile_through_a_restart_and_another_can_take_over() {
    let (home, source) = (Home::new(), format!("phone://127.0.0.1:{}", reserve_port()));
    let killed = home.start(&["track", &source]);
    let first = Sender::paired(&home, &printed_links(&home, 1)[0]);
    command(
        &first,
        &json!({"kind": "names", "white": "Vera", "black": "Max"}),
    );
    let stages = [2, 3].map(|plies| script(&OPENING[..plies]));
    let from = |stage: usize| {
        let game = stages[stage]
            .clone()
            .think(6.0)
            .play(OPENING[stage + 2])
            .think(1.5);
        let start = stages[stage].seconds();
        filmed(&game).filter(move |frame| frame.at > start + 1.0)
    };
    send_game(&first, stages[0].clone());
    await_last_move(&first, "1... e5");
    drop(killed);

    let kibitz = home.start(&["track", &source]);
    let unused = printed_links(&home, 1).remove(0);
    let mut returned = Sender::new(&home, &unused);
    returned.token.clone_from(&first.token);
    send_frames(&returned, from(0));
    assert_eq!(await_last_move(&returned, "2. Nf3")["white"], "Vera");
    assert_eq!(Sender::new(&home, &unused).pair(&unused), 403);

    let mut pair = Command::new(env!("CARGO_BIN_EXE_kibitz"));
    pair.arg("pair")
        .env("HOME", home.folder())
        .env_remove("XDG_DATA_HOME");
    let printed = pair.stdin(Stdio::null()).output().unwrap().stdout;
    let second = Sender::paired(&home, str::from_utf8(&printed).unwrap().trim());
    assert_eq!(returned.get("view").0, 401);
    let began = second.now();
    for (frame, taken) in from(1).zip((began..).step_by(100)).step_by(2) {
        wait_until("the frame's time", 10, || second.now() >= taken);
        let path = format!("frame?run=2&taken={taken}&sent={}", second.now());
        second.post(&path, &frame.picture.to_jpeg());
    }
    await_last_move(&second, "2... Nc6");
    kibitz.signal("TERM");
    assert_eq!(movetext(&home.finish(kibitz).stdout), OPENING_IN_PGN);
    home.kibitz(&["pair"]).refused(1, "no Kibitz of this user");
    let mode = std::os::unix::fs::MetadataExt::mode(&home.path(FOLDER).metadata().unwrap());
    assert_eq!(mode & 0o777, 0o700);
}

#[test]
fn a_users_own_certificate_is_served_and_a_bad_start_says_why() {
    let home = Home::new();
    let mut openssl = Command::new("openssl");
    openssl.args(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=own".split(' '),
    );
    openssl
        .args("-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE".split(' '));
    openssl.args(["-keyout", "key.pem", "-out", "own.pem"]);
    assert!(
        openssl
            .current_dir(home.folder())
            .output()
            .unwrap()
            .status
            .success()
    );
    home.write(
        ".config/kibitz/config.ron",
        "(phone: (certificate: \"own.pem\"))",
    );
    home.kibitz(&["track", PHONE])
        .refused(1, "it has no private key");

    let certificate = home.read("own.pem");
    home.write("own.pem", home.read("key.pem") + &certificate);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let source = format!("phone://{}", taken.local_addr().unwrap());
    home.kibitz(&["track", &source])
        .refused(1, "choose another port");
    home.kibitz(&["track", "phone://127.0.0.1"])
        .refused(1, "and a port");
    home.kibitz(&["tangram", "phone", "--print"])
        .refused(1, "`kibitz track` only");

    let _kibitz = home.start(&["track", "phone://localhost:0"]);
    let link = printed_links(&home, 1).remove(0);
    assert_eq!(Sender::trusting(&certificate, &link).pair(&link), 200);
}

#[cfg(feature = "display")]
#[test]
fn the_window_shows_the_code_until_a_phone_is_paired() {
    let (home, screen) = (Home::new(), crate::support::screen::Screen::new());
    let mut watch = home.command(&["watch", PHONE]);
    watch.env("DISPLAY", &screen.display);
    let _watch = kibitz_testing::Running::new(watch.env("XDG_RUNTIME_DIR", home.folder()));
    let link = printed_links(&home, 1).remove(0);
    let scan = || {
        screen.picture().save(home.path("screen.png")).unwrap();
        let mut scanner = Command::new("zbarimg");
        scanner.args(["-q", "--raw", "-Sdisable", "-Sqrcode.enable"]);
        String::from_utf8(
            scanner
                .arg(home.path("screen.png"))
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    };
    wait_until("the code on the screen", 500, || scan().trim() == link);
    Sender::paired(&home, &link);
    wait_until("the code's end", 500, || scan().is_empty());
}
