//! What the commands print and write.

use kibitz_sim::{Look, demo_moves};
use kibitz_tracker::vision::Corners;
use shakmaty::Square;

use crate::support::program::Program;
use kibitz_testing::Home;
use kibitz_testing::footage::{OPENING, OPENING_IN_PGN, filmed, photograph, script};
use kibitz_testing::pgn::movetext;

const SAVED: &str = ".local/share/kibitz/games";

#[test]
fn with_no_screen_the_demo_is_printed_and_not_saved() {
    let home = Home::new();
    let mut game = kibitz::game::Game::default();
    demo_moves()
        .into_iter()
        .for_each(|uci| game.play(uci).unwrap());
    assert_eq!(
        movetext(&home.kibitz(&[]).quietly()),
        movetext(&game.to_pgn())
    );
    assert!(home.saved_pgns(SAVED).is_empty());
}

#[test]
fn track_prints_the_game_and_announces_each_move() {
    let home = Home::with_video();
    let pgn = home
        .kibitz(&["track", "game.mp4", "--events", "e"])
        .quietly();
    assert_eq!(movetext(&pgn), OPENING_IN_PGN);
    assert!(pgn.contains("[Date \"????.??.??\"]"), "{pgn}");
    assert_eq!(home.saved_pgns(SAVED), [pgn]);
    assert_eq!(home.moves("e"), OPENING);

    let mut before = 0.0;
    for (ply, event) in (1..=4).zip(home.events("e")) {
        assert_eq!(
            [&event["board"], &event["game"], &event["ply"]],
            [1, 1, ply]
        );
        let at = event["at"].as_f64().unwrap();
        assert!(at > before && event["compute_ms"].as_f64().unwrap() > 0.0);
        before = at;
    }
}

#[test]
fn each_game_gets_a_file_and_none_overwrites_another() {
    let home = Home::new();
    let evening = script(&["f2f3", "e7e5", "g2g4", "d8h4"])
        .clear_up()
        .new_game(&Default::default());
    photograph(
        &evening.play("d2d4"),
        &Look::default(),
        &home.path("photos"),
    );
    for _ in 0..2 {
        let printed = home.kibitz(&["track", "photos", "--out", "kept"]).quietly();
        assert_eq!(movetext(&printed), "1. f3 e5 2. g4 Qh4# 0-1 1. d4 *");
    }
    let mut kept: Vec<_> = home
        .saved_pgns("kept")
        .iter()
        .map(|pgn| movetext(pgn))
        .collect();
    kept.sort();
    let (first, second) = ("1. f3 e5 2. g4 Qh4# 0-1", "1. d4 *");
    assert_eq!(kept, [second, second, first, first]);
    assert!(home.saved_pgns(SAVED).is_empty());
}

#[test]
fn a_lost_game_is_printed_and_exits_with_3() {
    let home = Home::new();
    let scramble = script(&["e2e4", "e7e5"])
        .illegal(Square::A1, Square::D5)
        .illegal(Square::H8, Square::C4)
        .illegal(Square::C1, Square::H5);
    photograph(&scramble, &Look::default(), &home.path("photos"));
    let ran = home.kibitz(&["track", "photos", "--events", "e"]);
    assert_eq!(ran.code, 3, "{}", ran.stdout);
    assert!(
        movetext(&ran.stdout).starts_with("1. e4 e5 {") && ran.stdout.contains("{lost:"),
        "{}",
        ran.stdout
    );
    let last = home.events("e").pop().unwrap();
    assert!(
        last["event"] == "ended" && last["lost"].is_string(),
        "{last}"
    );
}

#[test]
fn the_flag_for_a_mirrored_picture_overlays_the_settings() {
    let home = Home::new();
    photograph(
        &script(&OPENING),
        &Look::default().mirrored(),
        &home.path("mirrored"),
    );
    photograph(&script(&OPENING), &Look::default(), &home.path("plain"));
    home.write("on.ron", "(mirrored: true)");
    for flags in [
        "track mirrored --mirrored",
        "track mirrored --config on.ron",
        "track plain --config on.ron --mirrored=false",
    ] {
        let pgn = home.kibitz(&flags.split(' ').collect::<Vec<_>>()).quietly();
        assert_eq!(movetext(&pgn), OPENING_IN_PGN, "{flags}");
    }
}

#[test]
fn locate_prints_the_corners_and_draws_them() {
    let home = Home::new();
    photograph(&script(&[]), &Look::default(), home.folder());
    let flags = [
        "locate", "1.png", "--out", "grid.png", "--warped", "flat.jpg",
    ];
    let corners: Corners = home.kibitz(&flags).quietly().parse().unwrap();
    let open = |name| image::open(home.path(name)).unwrap().into_rgb8();
    let (photo, grid) = (open("1.png"), open("grid.png"));
    for (found, [x, y]) in corners
        .points()
        .into_iter()
        .zip(filmed(&script(&[])).corners())
    {
        assert!((found.x - f64::from(x)).hypot(found.y - f64::from(y)) < 5.0);
        let (x, y) = (found.x as u32, found.y as u32);
        let near = [(x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1)];
        assert!(near.into_iter().any(|pixel| grid[pixel] != photo[pixel]));
    }
    assert_eq!(open("flat.jpg").dimensions(), (800, 800));
}
