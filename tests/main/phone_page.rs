//! The phone's page in Chromium, from the printed address to the PGN.

use std::process::Command;
use std::time::Duration;

use image::{GrayImage, Luma};
use kibitz_sim::Look;
use serde_json::json;

use crate::support::browser::Phone;
use crate::support::handset::{Handset, clips};
use crate::support::phone::{PHONE, printed_links};
use crate::support::program::Program;
use kibitz_testing::pgn::movetext;
use kibitz_testing::{Home, wait_until};

const GAME: [&str; 7] = ["e2e4", "e7e5", "f1c4", "b8c6", "d1h5", "g8f6", "h5f7"];
const GAME_IN_PGN: &str = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";
const THINKING: Duration = Duration::from_secs(1);
const NAME: &str = "<b>Vera</b> \"Menchik\"";

/// What a phone's scanner reads from the code on a terminal with light text.
fn scan(home: &Home) -> String {
    let drawn = || {
        let text = home.read("stderr");
        let lines = text.lines().filter(|line| line.starts_with('█'));
        Vec::from_iter(lines.map(|line| Vec::from_iter(line.chars())))
    };
    wait_until("the code", 20, || home.read("stderr").contains("Safari"));
    let lines = drawn();
    let (width, height) = (lines[0].len() as u32 * 8, lines.len() as u32 * 16);
    let picture = GrayImage::from_fn(width, height, |x, y| {
        let inked = if y % 16 < 8 { "█▀" } else { "█▄" };
        Luma([255 * u8::from(inked.contains(lines[y as usize / 16][x as usize / 8]))])
    });
    picture.save(home.path("code.png")).unwrap();
    let mut scanner = Command::new("zbarimg");
    let read = scanner.args(["-q", "--raw"]).arg(home.path("code.png"));
    let read = read.output().expect("scripts/test installs zbarimg").stdout;
    String::from_utf8(read).unwrap().trim().to_owned()
}

fn is_dark(page: &Phone) -> bool {
    page.read("document.body.classList.contains('dark')") == true
}

fn devtools(page: &Phone, command: &str, parameters: serde_json::Value) {
    page.ask(
        "goog/cdp/execute",
        json!({"cmd": command, "params": parameters}),
    );
}

/// The browser's wake lock and battery, which a headless one lacks.
const POWER: &str = "window.locks = 0;
    navigator.wakeLock.request = async () => { locks++; return (window.lock = { released: false, release() {} }); };
    navigator.getBattery = async () => (window.battery = { level: 0.9, charging: false });";

#[test]
fn a_scanned_code_leads_to_a_whole_game_through_a_reload_a_drop_and_a_locked_screen() {
    let (home, look) = (Home::new(), Look::default());
    let kibitz = home.start(&[
        "track",
        PHONE,
        "--events",
        "events",
        "--time-control",
        "15+10",
    ]);
    let link = printed_links(&home, 1).remove(0);
    assert_eq!(scan(&home), link);
    let clips = clips(&GAME, &look);
    let phone = Handset::new(&home, &link, &look, &clips[0]);
    let page = &phone.browser;
    let play = |ply: usize| phone.film(&clips[ply], THINKING);
    devtools(
        page,
        "Page.addScriptToEvaluateOnNewDocument",
        json!({"source": POWER}),
    );

    page.open(&link);
    assert_eq!(
        page.read("all('button').filter((e) => e.offsetWidth).length"),
        1
    );
    page.tap("#start");
    page.shows("#aim", "The view is good. Play when you are ready.");
    assert_eq!(page.read("[location.hash, locks]"), json!(["", 1]));
    assert_eq!(page.read("all('#grid')[0].getBBox().width > 200"), true);
    assert!(!is_dark(page) && page.shows_whole("#aim"));
    play(1);
    page.shows("#move", "1. e4");
    assert!(is_dark(page) && page.text("#white time").starts_with("15:"));
    assert_eq!(page.complaints(), json!([]));

    page.ask("refresh", json!({}));
    page.shows("#move", "1. e4");
    play(2);
    page.shows("#move", "1... e5");

    phone.wifi.set_down(true);
    page.shows("#link", "No connection. Play on: the moves are kept.");
    // More plies than one picture could explain for sure.
    (3..=5).for_each(play);
    assert_eq!(home.moves("events"), GAME[..2]);
    phone.wifi.set_down(false);
    page.shows("#move", "3. Qh5");

    // A locked screen takes the camera and the wake lock away.
    page.read("(all('video')[0].srcObject.getTracks()[0].stop(), lock.released = true)");
    page.read("document.dispatchEvent(new Event('visibilitychange'))");
    wait_until("the camera's return", 50, || {
        page.read("all('video')[0].srcObject.active && locks === 2") == true
    });
    page.read("battery.level = 0.15");
    page.shows("#power", "The battery is at 15%. Plug the phone in.");
    (6..=7).for_each(play);
    page.shows("#move", "4. Qxf7#");
    assert!(!is_dark(page));

    page.tap("summary");
    page.read(&format!("all('#white-name')[0].value = {NAME:?}"));
    page.tap("#save-names");
    page.shows("#white bdi", NAME);
    let downloads = json!({"behavior": "allow", "downloadPath": home.path("downloads")});
    devtools(page, "Browser.setDownloadBehavior", downloads);
    page.tap("#download");
    wait_until("the download", 50, || {
        !home.files("downloads", ".pgn").is_empty()
    });
    let pgn = home.saved_pgns("downloads").concat();
    assert_eq!(movetext(&pgn), GAME_IN_PGN);
    assert!(
        pgn.contains(r#"[White "<b>Vera</b> \"Menchik\""]"#),
        "{pgn}"
    );

    kibitz.signal("TERM");
    let ran = home.finish(kibitz);
    assert_eq!((ran.code, movetext(&ran.stdout)), (0, GAME_IN_PGN.into()));
    assert!(
        ran.stderr.contains("its battery is at 15%"),
        "{}",
        ran.stderr
    );
    let events = home.events("events");
    assert!(events.iter().all(|it| it["event"] != "doubt"), "{events:?}");
}

#[test]
fn a_used_code_is_refused_in_words_and_an_unpaired_phone_stops_filming() {
    let (home, look) = (Home::new(), Look::default());
    let _kibitz = home.start(&["track", PHONE]);
    let link = printed_links(&home, 1).remove(0);
    let phone = Handset::new(&home, &link, &look, &clips(&[], &look)[0]);
    let page = &phone.browser;
    page.open(&link);
    page.tap("#start");
    page.shows("#link", "Filming");

    let mut pair = home.command(&["pair"]);
    let printed = pair.stdout(std::process::Stdio::piped()).output().unwrap();
    page.shows(
        "#fault",
        "This phone is not paired. Scan the code that Kibitz shows.",
    );
    assert_eq!(page.read("all('video')[0].srcObject.active"), false);
    for (link, selector, words) in [
        (
            &*link,
            "#fault",
            "This code has been used, or has expired. Ask for a new one at the computer.",
        ),
        (str::from_utf8(&printed.stdout).unwrap(), "#link", "Filming"),
    ] {
        page.open("about:blank");
        page.open(link.trim());
        page.tap("#start");
        page.shows(selector, words);
    }
}
