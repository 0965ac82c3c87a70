//! Real streams, served on loopback by ffmpeg.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::time::Duration;

use crate::support::program::Program;
use kibitz_testing::footage::{FRAMES, OPENING, OPENING_IN_PGN, encode, script};
use kibitz_testing::pgn::movetext;
use kibitz_testing::server::{await_server, reserve_port, serve};
use kibitz_testing::{Home, wait_until};

#[test]
fn a_stream_faster_than_real_time_gives_the_same_game_as_its_file() {
    let home = Home::with_video();
    home.kibitz(&["track", "game.mp4", "--events", "file"])
        .quietly();
    home.write(".config/kibitz/config.ron", "(stream_wait_seconds: 0)");
    let port = reserve_port();
    let _server = serve(&home, "game.mp4", port);
    await_server(port);
    let address = format!("http://ann:sesame@127.0.0.1:{port}/live?key=sesame");
    let ran = home.kibitz(&["track", &address, "--events", "stream", "--out", "kept"]);

    assert_eq!((ran.code, &*movetext(&ran.stdout)), (0, OPENING_IN_PGN));
    assert!(
        ran.stderr.lines().last().unwrap().contains("gave up after"),
        "{}",
        ran.stderr
    );
    assert!(ran.stdout.contains("[Date \"2"), "{}", ran.stdout);
    let told = |name| {
        let events = home.events(name).into_iter();
        events
            .map(|e| format!("{} {} {}", e["event"], e["uci"], e["at"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(told("stream"), told("file"));
    let kept = home.saved_pgns("kept").concat();
    assert_eq!(kept, ran.stdout);
    assert!(
        ![kept, ran.stderr, home.read("stream")]
            .concat()
            .contains("sesame")
    );
}

#[test]
fn a_stream_that_drops_and_returns_is_one_game_until_ctrl_c() {
    let home = Home::new();
    let cut = (script(&OPENING[..2]).seconds() * 10.0) as usize;
    encode(&FRAMES[..cut], &home.path("before.mp4"));
    encode(&FRAMES[cut..], &home.path("after.mp4"));
    let port = reserve_port();
    let times_stopped = || home.read("stderr").matches("have stopped").count();

    let _first = serve(&home, "before.mp4", port);
    await_server(port);
    let mut kibitz = home.start(&[
        "track",
        &format!("http://127.0.0.1:{port}/live"),
        "--events",
        "e",
    ]);
    wait_until("the drop", 20, || times_stopped() == 1);
    // Longer than a stream without a game is waited for.
    std::thread::sleep(Duration::from_secs(8));
    let _second = serve(&home, "after.mp4", port);
    wait_until("the second drop", 20, || {
        assert!(!kibitz.has_ended(), "{}", home.read("stderr"));
        times_stopped() == 2
    });
    kibitz.signal("INT");

    let ran = home.finish(kibitz);
    assert_eq!((ran.code, &*movetext(&ran.stdout)), (0, OPENING_IN_PGN));
    let events = home.events("e");
    assert!(events.iter().map(|e| e["at"].as_f64().unwrap()).is_sorted());
}

#[test]
fn a_file_that_is_served_again_and_again_is_tracked_once() {
    let home = Home::with_video();
    home.write(".config/kibitz/config.ron", "(stream_wait_seconds: 1)");
    home.ffmpeg("-i game.mp4 -c copy game.ts");
    let file = std::fs::read(home.path("game.ts")).unwrap();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/game.ts", server.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in server.incoming().flatten() {
            let request = BufReader::new(&client).lines().map_while(Result::ok);
            request.take_while(|line| !line.is_empty()).for_each(drop);
            let _ = client.write_all(&[&b"HTTP/1.0 200 OK\r\n\r\n"[..], &file].concat());
        }
    });
    let ran = home.kibitz(&["track", &address, "--events", "e"]);
    assert_eq!((ran.code, &*movetext(&ran.stdout)), (0, OPENING_IN_PGN));
    assert_eq!(home.moves("e"), OPENING);
}
