//! `kibitz tangram`, as a user runs it.

use std::path::Path;

use glam::{Affine2, vec2};
use kibitz_tangram::sim::Layout;
use kibitz_tangram::vision::BUILT_IN;

use super::support::{apart, layout, number, scatter, studio, video_frame};
use crate::support::program::Program;
use kibitz_testing::footage::{encode, to_rgb};
use kibitz_testing::{Home, shared};

const BOX: &str = include_str!("../../samples/figures-1/box.ron");

fn photograph(home: &Home, name: &str, layouts: &[Layout]) {
    to_rgb(&studio().photograph(layouts, &[]))
        .save(home.path(name))
        .unwrap();
}

/// With a swan on the left of `table.png`, and a scatter on the right.
fn home_with_a_table() -> Home {
    let home = Home::new();
    photograph(
        &home,
        "table.png",
        &apart([layout(number("swan")), scatter()]),
    );
    home
}

/// The side and the figure of each line that `--print` writes.
fn printed(home: &Home, arguments: &[&str]) -> String {
    let text = home
        .kibitz(&[&["tangram", "--print"], arguments].concat())
        .quietly();
    let line = |line: &str| {
        let (words, probability) = line.rsplit_once('\t').unwrap();
        assert!(
            (0.3..=1.0).contains(&probability.parse::<f32>().unwrap()),
            "{line}"
        );
        words.replace('\t', " ")
    };
    text.lines().map(line).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_sides_the_area_and_the_line_choose_what_is_printed() {
    let home = home_with_a_table();
    home.write("settings.ron", "(tangram: (area: (0.5, 0, 1, 1)))");
    for (flags, lines) in [
        ("", "left swan, right none"),
        ("--side left", "left swan"),
        ("--side right", "right none"),
        ("--side right --divide 0.02 --area 0,0,0.5,1", "right swan"),
        ("--side left --divide 0.02", "left none"),
        ("--side whole --area 0,0,0.5,1", "whole swan"),
        ("--side whole --config settings.ron", "whole none"),
    ] {
        let arguments: Vec<&str> = ["table.png"]
            .into_iter()
            .chain(flags.split_whitespace())
            .collect();
        assert_eq!(printed(&home, &arguments), lines, "{flags}");
    }
}

#[test]
fn a_video_prints_a_line_at_each_change() {
    let (home, mut studio) = (Home::new(), studio());
    let stages = [scatter(), layout(number("cat")), layout(number("house"))];
    let pictures = stages.map(|left| studio.photograph(&apart([left, layout(0)]), &[]));
    let frames = pictures
        .iter()
        .flat_map(|picture| [picture; 30])
        .enumerate();
    let frames: Vec<_> = frames
        .map(|(at, p)| video_frame(p.clone(), at as f64 / 10.0))
        .collect();
    encode(&frames, &home.path("table.mp4"));
    assert_eq!(
        printed(&home, &["table.mp4"]),
        "left none, right boat, left cat, left house"
    );
}

#[test]
fn with_no_source_the_simulated_teams_lay_a_boat() {
    let lines = printed(&Home::new(), &["--side", "left"]);
    assert!(
        lines.starts_with("left none") && lines.ends_with("left boat"),
        "{lines}"
    );
}

#[test]
fn a_figure_taught_from_one_photo_is_known_in_another() {
    let home = home_with_a_table();
    let mut rng = fastrand::Rng::with_seed(6);
    let figure = Layout::heap(&mut rng);
    photograph(&home, "one.png", &[figure.clone().by_hand(0.08, &mut rng)]);
    let turned = Affine2::from_scale_angle_translation(vec2(-1.2, 1.2), 2.0, vec2(1.0, 0.0));
    photograph(
        &home,
        "two.png",
        &[figure.by_hand(0.08, &mut rng).moved(turned)],
    );
    assert_eq!(
        printed(&home, &["two.png", "--side", "whole"]),
        "whole none"
    );
    let teach = |photo, name| home.kibitz(&["tangram", photo, "--teach", name]);
    let file = teach("one.png", "Rocket").quietly();
    assert_eq!(
        Path::new(file.trim()),
        home.path(".config/kibitz/figures/rocket.ron")
    );
    assert_eq!(
        printed(&home, &["two.png", "--side", "whole"]),
        "whole rocket"
    );
    teach("two.png", "rocket").refused(1, "there is a figure of this name");
    teach("two.png", "../up").refused(2, "no name for a figure");
    photograph(&home, "five.png", &[layout(0).keeping(5, &mut rng)]);
    teach("five.png", "raft").refused(1, "five.png: 5 of the seven pieces");
    assert_eq!(home.files(".config/kibitz/figures", "").len(), 1);
}

#[test]
fn a_figure_file_is_read_however_it_was_saved_and_a_wrong_one_is_refused_by_name() {
    let home = Home::new();
    photograph(&home, "box.png", &[Layout::read(BOX).unwrap()]);
    let arguments = ["box.png", "--side", "whole", "--figures", "mine"];
    home.write(
        "mine/Box.RON",
        format!("\u{feff}{}", BOX.replace('\n', "\r\n")),
    );
    assert_eq!(printed(&home, &arguments), "whole box");
    for (right, wrong, words) in [
        ("(shape: Square", "// (", "bad.ron: the square is missing"),
        (
            "Medium",
            "Small",
            "bad.ron: the medium triangle is missing and there are 3 small",
        ),
        (
            "(0.0, 2.82843)",
            "(0.0, 2.7)",
            "bad.ron: piece 7 (a parallelogram) overlaps piece 1",
        ),
        (
            "(0.0, 2.82843)",
            "(0.0, 1e30)",
            "bad.ron: piece 7 (a parallelogram) lies far",
        ),
        (
            "turn: 180",
            "turn: NaN",
            "bad.ron: piece 3 (a medium triangle) lies far",
        ),
        (
            "version: 1",
            "version: 2",
            "bad.ron: this Kibitz reads version 1",
        ),
        ("Medium", "Circle", "bad.ron:9: `Circle`"),
    ] {
        home.write("mine/bad.ron", BOX.replace(right, wrong));
        home.kibitz(&[&["tangram", "--print"], &arguments[..]].concat())
            .refused(1, words);
    }
}

#[test]
fn bad_flags_and_sources_are_one_line() {
    let home = home_with_a_table();
    for (flags, code, words) in [
        ("gone.png --print", 1, "gone.png: no such file"),
        (
            "table.png --print --figures gone",
            1,
            "gone: the figures cannot be read",
        ),
        (
            "table.png --print --area 0,0,640,360",
            2,
            "--area: that is no area",
        ),
        (
            "table.png --print --divide 50",
            2,
            "--divide: 50 is not on the table",
        ),
        ("--teach rocket", 2, "<SOURCE>"),
        ("table.png", 1, "use `kibitz tangram --print`"),
    ] {
        let arguments: Vec<&str> = ["tangram"].into_iter().chain(flags.split(' ')).collect();
        home.kibitz(&arguments).refused(code, words);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_museums_photos_are_all_right() {
    let folder = shared("tangram");
    let references = BUILT_IN.map(|(name, _)| format!("reference/{name}.jpg\twhole\t{name}\n"));
    let labels = std::fs::read_to_string(folder.join("labels.tsv")).unwrap() + &references.concat();
    assert_eq!(labels.lines().count(), 24);
    for line in labels.lines() {
        let [photo, side, figure] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let photo = folder.join(photo).display().to_string();
        assert_eq!(
            printed(&Home::new(), &[&photo, "--side", side]),
            format!("{side} {figure}"),
            "{photo}"
        );
    }
}
