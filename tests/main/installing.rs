//! What an installed Kibitz brings along, and the user's files that replace it.

use std::process::Command;

use crate::support::broker::Mosquitto;
use crate::support::program::Program;
use crate::support::stand::fetch;
use kibitz_testing::server::reserve_port;
use kibitz_testing::{Home, wait_until};

const RED_SQUARE: &str = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>\
    <rect width='9' height='9' fill='red'/></svg>";

/// The names of the crates that a build with these flags compiles.
fn crates(flags: &[&str]) -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args("tree --locked --prefix none --edges normal,build".split(' '));
    let ran = cargo
        .args(flags)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(
        ran.status.success(),
        "{}",
        String::from_utf8_lossy(&ran.stderr)
    );
    let names = str::from_utf8(&ran.stdout).unwrap().lines();
    names
        .filter_map(|line| Some(line.split(' ').next()?.to_owned()))
        .collect()
}

#[test]
fn the_recorder_is_built_without_a_renderer() {
    let (whole, recorder) = (crates(&[]), crates(&["--no-default-features"]));
    for name in [
        "wgpu",
        "winit",
        "egui",
        "bevy_render",
        "resvg",
        "cpal",
        "candle-core",
    ] {
        let is_in = |crates: &[String]| crates.iter().any(|other| other == name);
        assert!(is_in(&whole) && !is_in(&recorder), "{name}");
    }
}

#[test]
fn cargo_install_builds_with_the_settings_that_are_tested() {
    let manifest = include_str!("../../Cargo.toml");
    let lines = |table: String| {
        let rest = manifest.split_once(&format!("\n[{table}]\n")).unwrap().1;
        let lines = rest.lines().take_while(|line| !line.starts_with('['));
        Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with('#')))
    };
    for part in ["", ".package"] {
        assert_eq!(
            lines(format!("profile.release{part}")),
            lines(format!("profile.dev{part}"))
        );
    }
}

#[test]
fn completions_and_manual_pages_need_no_settings() {
    let home = Home::new();
    home.write(".config/kibitz/config.ron", "(");
    for shell in ["zsh", "fish", "bash"] {
        assert!(
            home.kibitz(&["completions", shell])
                .quietly()
                .contains("time-control")
        );
    }
    let ask = "source stdout; COMP_WORDS=(kibitz track --pai); COMP_CWORD=2; _kibitz kibitz --pai track; echo $COMPREPLY";
    let answer = Command::new("bash")
        .args(["-c", ask])
        .current_dir(home.folder())
        .output();
    assert_eq!(answer.unwrap().stdout, b"--pairings\n");

    home.kibitz(&["manpages", "man/man1"]).quietly();
    assert!(home.read("man/man1/kibitz.1").contains("EXIT STATUS"));
    assert!(
        home.read("man/man1/kibitz-round-swap.1")
            .contains(".nf\nkibitz round swap 2\n")
    );
    home.kibitz(&["manpages", "stdout/man1"])
        .refused(1, "cannot be written");
}

#[test]
fn the_users_page_and_pieces_are_served_beside_the_built_in_ones() {
    let home = Home::new();
    home.write(
        ".config/kibitz/page/page.css",
        "\u{feff}body { color: teal }",
    );
    home.write(".config/kibitz/pieces/black-pawn.svg", RED_SQUARE);
    let (broker, page) = (Mosquitto::start(), reserve_port());
    let _server = home.start(&["track", &broker.url(), "--serve", &page.to_string()]);
    let get = |path| fetch(&format!("http://127.0.0.1:{page}{path}")).map(|r| r.into_body());
    wait_until("the page", 50, || get("/").is_some());
    assert_eq!(get("/page.css").unwrap().trim(), "body { color: teal }");
    assert_eq!(
        get("/overlay.js").unwrap(),
        include_str!("../../assets/page/overlay.js")
    );
    let pieces = get("/pieces.css").unwrap();
    let red: Vec<&str> = pieces
        .lines()
        .filter(|rule| rule.contains("%27red%27"))
        .collect();
    assert!(matches!(red[..], [rule] if rule.starts_with(".black-pawn ")));
}

#[cfg(feature = "display")]
#[test]
fn the_users_pieces_and_theme_are_drawn_and_a_broken_piece_is_a_warning() {
    let home = Home::new();
    home.write(".config/kibitz/pieces/white-king.svg", RED_SQUARE);
    home.write(".config/kibitz/pieces/black-king.svg", "<svg");
    home.write(
        ".config/kibitz/themes/wood.ron",
        r##"(board: (light: "#00ff00"))"##,
    );
    let fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1";
    let ran = home.kibitz(&[
        "render", fen, "--view", "2d", "--size", "160", "--out", "it.png",
    ]);
    assert_eq!(
        (ran.code, ran.stderr.lines().count()),
        (0, 1),
        "{}",
        ran.stderr
    );
    assert!(ran.stderr.contains("pieces/black-king.svg"));
    let picture = image::open(home.path("it.png")).unwrap().into_rgb8();
    assert_eq!(
        [picture[(90, 150)].0, picture[(10, 90)].0],
        [[255, 0, 0], [0, 255, 0]]
    );
}
