//! `kibitz render`, and the same through the library.

use bevy::prelude::*;
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, DynamicImage, RgbImage, imageops};
use kibitz::game::Game;
use kibitz::scene::{AddMoveAnimation, Film, Journey, MoveAnimation, Script};
use kibitz::settings::{Theme, View};

use crate::support::pictures::{assert_looks_like, open, unlikeness};
use crate::support::program::{Program, Ran};
use kibitz_testing::{Home, Running};

const OPERA: &str = include_str!("../../examples/opera.pgn");
const SHIPPED_SCRIPT: &str = include_str!("../../examples/opera.ron");
const MATE: &str = "1n1Rkb1r/p4ppp/4q3/4p1B1/4P3/8/PPP2PPP/2K5 b k - 1 17";

fn home() -> Home {
    let home = Home::new();
    home.write("opera.pgn", OPERA);
    home
}

fn render(home: &Home, arguments: &str) -> Ran {
    let mut command = home.command(&Vec::from_iter(format!("render {arguments}").split(' ')));
    // Compiling the shaders for each new home would take longer than the drawing.
    command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
    home.finish(Running::new(&mut command))
}

fn picture(home: &Home, arguments: &str) -> RgbImage {
    render(home, &format!("{arguments} --out it.png")).quietly();
    open(&home.path("it.png"))
}

/// Each frame of a GIF, with the second at which it ends.
fn frames(home: &Home, name: &str) -> Vec<(RgbImage, f64)> {
    let file = std::io::Cursor::new(std::fs::read(home.path(name)).unwrap());
    let mut end = 0.0;
    let timed = GifDecoder::new(file).unwrap().into_frames().map(|frame| {
        let frame = frame.unwrap();
        end += std::time::Duration::from(frame.delay()).as_secs_f64();
        (DynamicImage::from(frame.into_buffer()).into_rgb8(), end)
    });
    timed.collect()
}

#[test]
fn the_2d_board_looks_as_it_did() {
    let home = home();
    assert_looks_like(
        &picture(&home, "opera.pgn --view 2d --size 320"),
        "flat-mate",
    );
    let flipped = "opera.pgn --view 2d --size 320 --ply 21 --flip --theme contrast";
    assert_looks_like(&picture(&home, flipped), "flat-check-flipped");
}

#[test]
fn the_3d_board_looks_as_it_did() {
    assert_looks_like(&picture(&home(), "opera.pgn --size 400x300"), "solid-mate");
}

#[test]
fn a_fen_a_file_of_one_and_a_later_game_give_the_same_position() {
    let home = home();
    home.write("mate.fen", format!("\u{feff}\r\n{MATE}\r\n"));
    home.write("two.pgn", format!("1. d4 *\n\n[FEN \"{MATE}\"]\n\n*\n"));
    home.kibitz(&[
        "render", MATE, "--view", "2D", "--size", "160", "--out", "fen.JPG",
    ])
    .quietly();
    let from_file = picture(&home, "mate.fen --view 2d --size 160");
    assert_eq!(
        picture(&home, "two.pgn --game 2 --view 2d --size 160"),
        from_file
    );
    assert!(unlikeness(&open(&home.path("fen.JPG")), &from_file) < 0.01);
    assert!(unlikeness(&picture(&home, "two.pgn --view 2d --size 160"), &from_file) > 0.1);
}

#[test]
fn the_shipped_script_shows_its_caption_its_arrow_and_its_camera_move() {
    // Each is the only difference between the script's frame and that of the script without it.
    let home = home();
    let frame_at = |seconds: f64, without: &str| {
        let lines = SHIPPED_SCRIPT
            .lines()
            .filter(|line| !line.contains(without));
        home.write("it.ron", Vec::from_iter(lines).join("\n"));
        render(
            &home,
            "opera.pgn --script it.ron --view 2d --size 216x240 --fps 5 --out it.gif",
        )
        .quietly();
        frames(&home, "it.gif")
            .into_iter()
            .find(|frame| frame.1 > seconds)
            .unwrap()
            .0
    };
    let part = |frame: &RgbImage, [x, y, width, height]: [u32; 4]| {
        imageops::crop_imm(frame, x, y, width, height).to_image()
    };
    let (board, band, b_file) = ([0, 0, 216, 216], [0, 216, 216, 24], [27, 0, 27, 216]);
    for (step, seconds, shows_in, spares) in [
        ("Caption", 4.1, band, board),
        ("Arrow", 4.1, b_file, band),
        ("Camera", 7.5, board, band),
    ] {
        let (with, without) = (frame_at(seconds, "//"), frame_at(seconds, step));
        let unlike = |area| unlikeness(&part(&with, area), &part(&without, area));
        assert!(unlike(shows_in) > 0.05 && unlike(spares) < 0.005, "{step}");
    }
}

#[test]
fn a_script_of_version_1_with_every_step_plays_to_the_end() {
    let home = home();
    home.write("it.ron", include_str!("../samples/script-1.ron"));
    let flat = "opera.pgn --view 2d --size 216x240 --fps 5";
    render(&home, &format!("{flat} --script it.ron --out it.gif")).quietly();
    render(&home, &format!("{flat} --flip --out plain.gif")).quietly();
    let [scripted, plain] = ["it.gif", "plain.gif"].map(|name| {
        let (last, _) = frames(&home, name).pop().unwrap();
        imageops::crop_imm(&last, 0, 0, 216, 216).to_image()
    });
    assert!(unlikeness(&scripted, &plain) < 0.01);
}

#[test]
fn the_shipped_script_directs_the_3d_board() {
    let home = home();
    home.write("it.ron", SHIPPED_SCRIPT);
    render(
        &home,
        "opera.pgn --script it.ron --size 320x240 --fps 2 --out it.gif",
    )
    .quietly();
    let closed_in = frames(&home, "it.gif")
        .into_iter()
        .find(|frame| frame.1 > 7.6);
    assert_looks_like(&closed_in.unwrap().0, "solid-script");
}

#[test]
fn a_video_has_even_sides_lasts_as_long_as_its_moves_and_ends_on_the_last_position() {
    let home = home();
    render(
        &home,
        "opera.pgn --view 2d --ply 4 --size 159x177 --fps 3 --out it.mp4",
    )
    .quietly();
    home.ffmpeg("-i it.mp4 %02d.bmp");
    assert_eq!(home.files("", ".bmp").len(), (1 + 4 + 2) * 3);
    let board = imageops::crop_imm(&open(&home.path("21.bmp")), 0, 0, 160, 161).to_image();
    let unlike = |ply| {
        unlikeness(
            &board,
            &picture(
                &home,
                &format!("opera.pgn --view 2d --ply {ply} --size 160x161"),
            ),
        )
    };
    assert!(
        unlike(4) < 0.03 && unlike(3) > unlike(4) + 0.02,
        "{} {}",
        unlike(4),
        unlike(3)
    );
}

#[test]
fn the_highlights_of_the_opera_game_take_under_half_a_minute() {
    let home = home();
    let flags = "opera.pgn --highlights --view 2d --size 90x160 --fps 2";
    render(&home, &format!("{flags} --out it.gif")).quietly();
    let seconds = frames(&home, "it.gif").last().unwrap().1;
    assert!((15.0..30.0).contains(&seconds), "{seconds}");
    render(&home, &format!("{flags} --out it.png")).refused(2, "--highlights");
}

/// Waits on d5 for the whole of its time.
struct Detour;

impl MoveAnimation for Detour {
    fn pose(&self, _: &Journey, _: f32) -> Transform {
        Transform::from_translation(kibitz::scene::centre(shakmaty::Square::D5))
    }
}

#[test]
fn a_program_registers_its_own_animation_and_renders_it() {
    let (home, mut game, mut theme) = (Home::new(), Game::default(), Theme::default());
    let script = Script::load(&home.write("it.ron", "(steps: [Pause(0.25), Play(1)])")).unwrap();
    game.play("e2e4".parse().unwrap()).unwrap();
    theme.animation = "detour".to_owned();
    let film = |view| {
        Film::new(game.clone())
            .view(view)
            .theme(theme.clone())
            .script(script.clone())
    };
    assert!(
        film(View::Flat)
            .picture()
            .unwrap_err()
            .to_string()
            .contains("choose from lift, slide")
    );

    for (view, d5) in [(View::Flat, (70, 71)), (View::Solid, (74, 68))] {
        let mut frames = Vec::new();
        (film(view).size(160, 178).rate(4))
            .with(|app| _ = app.add_move_animation("detour", Detour))
            .frames(|frame| frames.push(DynamicImage::from(frame.clone()).into_rgb8()))
            .unwrap();
        let on_d5 = |frame| imageops::crop_imm(frame, d5.0 - 6, d5.1 - 6, 12, 12).to_image();
        let has_pawn = frames
            .iter()
            .map(|frame| unlikeness(&on_d5(frame), &on_d5(&frames[0])) > 0.2);
        assert_eq!(
            Vec::from_iter(has_pawn),
            [false, false, true, false, false],
            "{view:?}"
        );
    }
}

#[test]
fn bad_input_gets_one_line_and_leaves_the_old_file() {
    let home = home();
    home.write("old.gif", "old");
    home.write(
        "square.ron",
        "(steps: [\n  Pause(1),\n  Ring(square: \"z9\"),\n])",
    );
    home.write("step.ron", "(steps: [\n  Wait(1),\n])");
    home.write("long.ron", "(steps: [Pause(1), PlayTo(34)])");
    home.write("empty.ron", "");
    for (arguments, code, words) in [
        ("opera.pgn --out it.svg", 2, ".png or .jpg"),
        (
            "opera.pgn --out it.png --script step.ron",
            2,
            ".gif or .mp4",
        ),
        ("opera.pgn --out it.png --size 10", 2, "from 64 to 4096"),
        ("opera.pgn --out it.png --game 2", 2, "from 1 to 1"),
        ("opera.pgn --out it.png --ply 34", 1, "only 33 plies"),
        ("opera.pgn --out nowhere/it.png", 1, "nowhere/it.png"),
        ("missing.pgn --out it.png", 1, "missing.pgn"),
        ("8/8/8/8/8/8/8/K7 --out it.png", 1, "a king is missing"),
        (
            "opera.pgn --out old.gif --theme teak",
            1,
            "wood, stone, paper, contrast",
        ),
        (
            "opera.pgn --out old.gif --script square.ron",
            1,
            "square.ron:3: `z9`",
        ),
        (
            "opera.pgn --out old.gif --script step.ron",
            1,
            "step.ron:2: `Wait`",
        ),
        ("opera.pgn --out old.gif --script long.ron", 1, "step 2"),
        ("opera.pgn --out old.gif --script empty.ron", 1, "no steps"),
    ] {
        render(&home, &format!("{arguments} --view 2d")).refused(code, words);
    }
    assert_eq!(
        (home.read("old.gif").as_str(), home.files("", ".gif").len()),
        ("old", 1)
    );
    assert_eq!(home.files("", ".png").len(), 0);
}

#[test]
fn without_a_vulkan_driver_2d_is_drawn_and_3d_says_what_to_install() {
    let home = home();
    let without_driver = |view| {
        let mut command = home.command(&["render", "opera.pgn", "--out", "it.png", "--view", view]);
        command.env("VK_ICD_FILENAMES", home.path("none.json"));
        home.finish(Running::new(&mut command))
    };
    without_driver("3d").refused(1, "mesa-vulkan-drivers");
    without_driver("2d").quietly();
}
