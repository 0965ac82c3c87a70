//! `kibitz doctor`.

use std::io::Write;
use std::net::TcpListener;
use std::ops::Range;
use std::thread;
use std::time::{Duration, Instant};

use crate::support::program::{Program, Ran};
use kibitz_testing::server::reserve_port;
use kibitz_testing::{Home, Running, wait_until};

/// Names a photo, so that no camera of this computer is opened.
fn doctor(home: &Home, more: &[&str], variables: &[(&str, &str)]) -> Ran {
    image::RgbImage::new(48, 32)
        .save(home.path("it.png"))
        .unwrap();
    let mut command = home.command(&[&["doctor", "it.png"], more].concat());
    home.finish(Running::new(command.envs(variables.iter().copied())))
}

/// The report's line with this mark and these words. Unless all is well, it has a way out.
#[track_caller]
fn line<'a>(ran: &'a Ran, mark: &str, words: &str) -> &'a str {
    let mut lines = ran.stdout.lines().map(str::trim);
    let line = lines.find(|line| line.starts_with(mark) && line.contains(words));
    let line = line.unwrap_or_else(|| panic!("no `{mark}` with `{words}` in\n{}", ran.stdout));
    assert!(mark == "ok" || line.contains("; "), "{line}");
    line
}

/// Serves one client a video of 25 frames a second, but sends `rate` of them a second and `most`
/// in all.
fn stream(home: &Home, size: &str, rate: u32, most: u32) -> String {
    home.ffmpeg(&format!(
        "-y -f lavfi -i testsrc=s={size}:r=25:d=30 -pix_fmt gray film.y4m"
    ));
    let film = std::fs::read(home.path("film.y4m")).unwrap();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("tcp://{}", server.local_addr().unwrap());
    thread::spawn(move || {
        let (mut client, _) = server.accept()?;
        let (head, frames) =
            film.split_at(film.iter().position(|byte| *byte == b'\n').unwrap() + 1);
        client.write_all(head)?;
        let began = Instant::now();
        (0..most)
            .zip(frames.chunks(frames.len() / 750))
            .try_for_each(|(number, frame)| {
                let due = began + Duration::from_secs(number.into()) / rate;
                thread::sleep(due.saturating_duration_since(Instant::now()));
                client.write_all(frame)
            })
    });
    address
}

#[test]
fn what_is_optional_is_missing_with_its_package_and_nothing_is_made() {
    let home = Home::new();
    let ran = doctor(&home, &[], &[("PATH", "/nonexistent")]);
    assert_eq!((ran.code, &*ran.stderr), (0, ""), "{}", ran.stdout);
    line(&ran, "missing", "cups-client");
    line(&ran, "missing", "xdg-utils");
    for words in [
        "it.png: 48×32, a recording",
        "Stockfish",
        "opening book",
        "FFmpeg",
        "kibitz/games",
    ] {
        line(&ran, "ok", words);
    }
    if cfg!(feature = "display") {
        line(&ran, "missing", "a screen");
    } else {
        assert!(ran.stdout.contains("built without a window"));
    }
    assert!(!home.path(".config").exists() && !home.path(".local").exists());
}

#[test]
fn broken_settings_and_folders_are_faults_and_the_rest_is_still_checked() {
    let home = Home::new();
    home.write(".config/kibitz/config.ron", "(\n    mirored: true,\n)");
    home.write(".config/kibitz/themes/wood.ron", "(board: 3)");
    home.write(".config/kibitz/figures/kite.ron", "(");
    home.write(".local/share", "a file");
    let ran = doctor(&home, &[], &[]);
    assert_eq!(ran.code, 1);
    for words in [
        "config.ron:2: there is no setting",
        "wood.ron:1",
        "kite.ron",
        "games cannot be written",
    ] {
        line(&ran, "FAULT", words);
    }
    line(&ran, "ok", "FFmpeg");
}

#[test]
fn what_the_settings_name_must_work() {
    let home = Home::new();
    let settings = r#"(print_command: ["no-printer"], engine: (program: "no-engine", weights: "it.png", book: "no-book"))"#;
    home.write("my.ron", settings);
    let ran = doctor(&home, &["--config", "my.ron"], &[]);
    assert_eq!(ran.code, 1);
    line(&ran, "ok", "my.ron");
    for words in ["no-printer", "no-engine", "it.png: the weights", "no-book"] {
        line(&ran, "FAULT", words);
    }
}

/// Checks what `doctor` says of four streams, and whether it has measured their rates well.
fn measures_four_streams() -> bool {
    let home = Home::new();
    let (whole, halting) = (
        stream(&home, "128x96", 25, 750),
        stream(&home, "160x120", 10, 750),
    );
    let (dying, absent) = (stream(&home, "96x64", 1000, 100), reserve_port());
    home.write(
        "hall.ron",
        format!("(boards: [(source: {halting:?}), (source: {whole:?})])"),
    );
    let absent = format!("http://ann:sesame@127.0.0.1:{absent}/live");
    let ran = doctor(&home, &[&whole, &dying, &absent, "--hall", "hall.ron"], &[]);
    println!("{}", ran.stdout);
    assert_eq!(ran.code, 1);
    line(&ran, "FAULT", "the stream gives no video");
    assert_eq!(ran.stdout.matches(&whole).count(), 1);
    assert!(!ran.stdout.contains("sesame") && !ran.stderr.contains("sesame"));

    let has_rate = |size, range: Range<f64>| {
        let rest = ran.stdout.split_once(size).unwrap_or_default().1;
        let rate = rest.split(' ').next().unwrap().parse();
        rate.is_ok_and(|rate| range.contains(&rate))
    };
    let is_measured = has_rate("128×96 at ", 19.0..32.0)
        && has_rate("160×120 at ", 6.0..14.0)
        && !ran.stdout.contains("96×64 at ");
    if is_measured {
        line(&ran, "ok", "128×96 at ");
        line(&ran, "slow", "160×120 at ");
        line(&ran, "FAULT", "96×64, but its pictures stopped");
    }
    is_measured
}

#[test]
fn sources_are_opened_together_and_each_gets_its_size_and_its_rate() {
    // A busy computer holds the streams up, and then the measurement is repeated.
    wait_until("the right rates", 0, measures_four_streams);
}

#[cfg(feature = "display")]
#[test]
fn the_monitors_and_the_renderer_are_asked() {
    let (home, screen) = (
        Home::new(),
        crate::support::screen::Screen::of_size((640, 480)),
    );
    let ran = doctor(&home, &[], &[("DISPLAY", &screen.display)]);
    assert!(line(&ran, "ok", "monitor 1").ends_with("640×480"));
    assert!(!ran.stdout.contains("a Vulkan driver:"), "{}", ran.stdout);

    let nowhere = home.path("nothing").display().to_string();
    let lacking =
        ["WAYLAND_DISPLAY", "VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, &*nowhere));
    let ran = doctor(&home, &[], &lacking);
    line(&ran, "missing", "mesa-vulkan-drivers");
    line(&ran, "FAULT", "the screen does not answer");
}
