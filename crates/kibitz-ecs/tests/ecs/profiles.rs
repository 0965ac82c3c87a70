//! What is remembered for a camera.

use std::fs;

use bevy::prelude::*;
use kibitz_capture::Address;
use kibitz_ecs::feed::Supply;
use kibitz_ecs::settings::{Profile, Profiles, Settings};
use kibitz_ecs::table::{
    ChangeSetup, Correction, GameCommand, GameState, Inspected, KibitzPlugins, SeenBy, Setup,
    Table, VisionTask,
};
use kibitz_game::{GameResult, Start};
use kibitz_sim::{Footage, Look, Script};
use kibitz_tracker::vision::MaskMode;
use tempfile::TempDir;

use kibitz_testing::footage::{FRAMES, OPENING};
use kibitz_testing::wait_until;

const VERSION_1: &str = include_str!("../../../../tests/samples/profile-1.ron");
/// Only its name is used. Nothing connects to it.
const CAMERA: &str = "rtsp://camera.test/board";

fn with_file(text: impl AsRef<[u8]>) -> (TempDir, Profiles) {
    let folder = tempfile::tempdir().unwrap();
    let profiles = Profiles::in_folder(folder.path());
    fs::write(profiles.file(CAMERA).unwrap(), text).unwrap();
    (folder, profiles)
}

fn sample() -> Profile {
    with_file(VERSION_1).1.load(CAMERA).unwrap()
}

#[test]
fn a_streams_profile_from_the_first_release_is_found_and_loses_its_key() {
    let folder = tempfile::tempdir().unwrap();
    let profiles = Profiles::in_folder(folder.path());
    let key = |typed: &str| Address::new(typed).camera_key().unwrap();
    for former in ["rtsp://camera.test/sesame", "http://camera.test/video?…"] {
        let text = VERSION_1.replace("usb 046d:0825 A1", former);
        fs::write(profiles.file(former).unwrap(), text).unwrap();
    }
    for _ in 0..2 {
        assert_eq!(
            profiles.load(&key("rtsp://camera.test/sesame")),
            Ok(sample())
        );
    }
    for file in fs::read_dir(folder.path()).unwrap().flatten() {
        let text = fs::read_to_string(file.path()).unwrap();
        assert!(!format!("{file:?} {text}").contains("sesame"), "{text}");
    }
    let [one, two] = [1, 2].map(|n| key(&format!("http://camera.test/video?channel={n}")));
    assert_eq!(profiles.load(&one), Ok(sample()));
    profiles.save(&one, &Profile::default()).unwrap();
    assert_eq!(profiles.load(&one), Ok(Profile::default()));
    assert_eq!(profiles.load(&two), Ok(sample()));
    let other = key("rtsp://camera.test/other");
    assert_eq!(profiles.load(&other), Ok(Profile::default()));
}

#[test]
fn a_profile_of_version_1_is_read_however_it_was_saved() {
    let profile = sample();
    let corners = profile.corners.unwrap().to_string();
    assert_eq!(corners, "351,649 929,649 925,75 355,75");
    assert_eq!(profile.start.to_string(), "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1");
    assert_eq!(
        (profile.masks, profile.mirrored),
        (MaskMode::Colour, Some(false))
    );
    assert_eq!(profile.colours.black.unwrap().hue, (348, 17));
    assert_eq!(
        (profile.colours.least_blob, profile.white_is_darker),
        (6, true)
    );
    assert_eq!(profile.time_control, "5400+30".parse().ok());
    let values: Vec<_> = profile.tags().into_iter().map(|tag| tag.1).collect();
    let names = ["Réti, Richard", "Алехин, Александр"];
    assert_eq!(values, ["Club \"open\"", names[0], names[1], "2550", ""]);

    let from_notepad = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    let utf16: Vec<u8> = from_notepad
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(with_file(utf16).1.load(CAMERA), Ok(profile));
}

#[test]
fn each_camera_has_a_file_of_its_own_whose_name_never_changes() {
    let (folder, profiles) = with_file("");
    let mut other = sample();
    other.white.name = "A \"quote\", a \\ and\ta\u{a0}line\nbreak".to_owned();
    profiles.save(CAMERA, &sample()).unwrap();
    profiles.save("rtsp://camera/test/board", &other).unwrap();
    assert_eq!(profiles.load(CAMERA), Ok(sample()));
    assert_eq!(profiles.load("rtsp://camera/test/board"), Ok(other));
    assert_eq!(profiles.load("camera 3"), Ok(Profile::default()));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert!(profiles.file("a").unwrap().ends_with("a-e40c292c.ron"));
}

#[test]
fn a_broken_profile_gets_one_line_and_is_kept_when_another_is_saved() {
    for (good, bad, cause) in [
        (
            "version: 1",
            "version: 2",
            ":2: this Kibitz reads version 1, not 2",
        ),
        ("masks: Colour", "masks: Color", ":9: `Color` is no choice"),
        ("925,75 355,75", "355,75 925,75", ":5: the corners cross"),
        (
            "\"5400+30\"",
            "\"soon\"",
            ":24: the time control cannot be read",
        ),
    ] {
        let text = VERSION_1.replace(good, bad);
        let (_folder, profiles) = with_file(&text);
        let setup = Setup::remembered(&profiles, &Address::new(CAMERA));
        let trouble = setup.trouble().unwrap();
        assert!(
            trouble.contains(cause) && !trouble.contains('\n'),
            "{trouble}"
        );
        assert_eq!(*setup.profile(), Profile::default());

        profiles.save(CAMERA, &sample()).unwrap();
        let kept = profiles.file(CAMERA).unwrap().with_extension("1.broken");
        assert_eq!(fs::read_to_string(kept).unwrap(), text);
        assert_eq!(profiles.load(CAMERA), Ok(sample()));
    }
}

#[test]
fn remembered_corners_are_a_hint_and_a_flags_are_obeyed() {
    let (_folder, profiles) = with_file(VERSION_1);
    let setup = Setup::remembered(&profiles, &Address::new(CAMERA)).overruled(|_| {});
    let options = setup.tracker_options(&Settings::default());
    assert_eq!(
        (options.corners, options.remembered),
        (None, sample().corners)
    );
    let setup = setup.overruled(|profile| profile.corners = sample().corners);
    let options = setup.tracker_options(&Settings::default());
    assert_eq!(
        (options.corners, options.remembered),
        (sample().corners, None)
    );
}

#[test]
fn a_change_reaches_the_game_and_the_profile_but_a_flag_is_not_saved() {
    let (_folder, profiles) = with_file("(profile: (event: \"Monday\"))");
    let setup = Setup::remembered(
        &profiles,
        &Address::new("rtsp://me:secret@camera.test/board"),
    )
    .overruled(|profile| profile.time_control = "300".parse().ok());
    let mut profile = setup.profile().clone();
    let mut app = App::new();
    app.insert_resource(profiles.clone())
        .add_plugins((KibitzPlugins, MinimalPlugins));
    let supply = Supply::frames("Opening", FRAMES.iter().cloned()).flat_out();
    let source = app.world_mut().spawn(supply).id();
    let table = (
        Table { board: 1 },
        SeenBy(source),
        setup,
        Inspected::default(),
    );
    let table = app.world_mut().spawn(table).id();
    wait_until("the game is read", 10, || {
        app.update();
        app.world().get::<VisionTask>(table).unwrap().is_finished()
    });

    (profile.masks, profile.white.name) = (MaskMode::Colour, "Vera".to_owned());
    app.world_mut()
        .write_message(ChangeSetup { table, profile });
    wait_until("colour mode has been tried", 10, || {
        app.update();
        let Inspected(seen) = app.world().get(table).unwrap();
        seen.as_ref().is_some_and(|seen| seen.ranges.is_some())
    });
    let game = &app.world().get::<GameState>(table).unwrap().game;
    assert_eq!(game.plies.len(), OPENING.len());
    assert_eq!(game.tag("Event"), Some("Monday"));
    let saved = profiles.load(CAMERA).unwrap();
    assert_eq!((&*saved.event, &*saved.white.name), ("Monday", "Vera"));
    assert_eq!((saved.masks, saved.time_control), (MaskMode::Colour, None));
    let text = fs::read_to_string(profiles.file(CAMERA).unwrap()).unwrap();
    assert!(!text.contains("secret"));
}

#[test]
fn an_entered_position_holds_for_one_game_and_is_never_saved() {
    let (_folder, profiles) = with_file(VERSION_1);
    let start: Start = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"
        .parse()
        .unwrap();
    let mut app = App::new();
    app.insert_resource(profiles.clone())
        .add_plugins((KibitzPlugins, MinimalPlugins));
    let (send, frames) = crossbeam_channel::unbounded();
    let supply = Supply::frames("Camera", frames.into_iter()).flat_out();
    let source = app.world_mut().spawn(supply).id();
    let setup = Setup::remembered(&profiles, &Address::new(CAMERA));
    let table = (Table { board: 1 }, SeenBy(source), setup);
    let table = app.world_mut().spawn(table).id();
    let mut profile = Profile::default();
    profile.start = start.clone();
    app.world_mut()
        .write_message(ChangeSetup { table, profile });
    app.update();
    assert!(profiles.load(CAMERA).unwrap().start.is_usual());

    let script = Script::new(&start).play("f1b5 a7a6");
    for photo in Footage::new(&script, &Look::default()).photos() {
        send.send(photo).unwrap();
    }
    wait_until("the moves", 10, || {
        app.update();
        app.world()
            .get::<GameState>(table)
            .unwrap()
            .game
            .plies
            .len()
            == 2
    });
    let in_use = |app: &App| {
        app.world()
            .get::<Setup>(table)
            .unwrap()
            .profile()
            .start
            .clone()
    };
    app.update();
    assert_eq!(in_use(&app), start);
    let (game, correction) = (1, Correction::SetResult(Some(GameResult::Draw)));
    app.world_mut().write_message(GameCommand {
        table,
        game,
        correction,
    });
    wait_until("the usual position", 10, || {
        app.update();
        in_use(&app).is_usual()
    });
}

#[test]
fn pictures_of_a_set_from_version_1_are_read_and_any_other_file_is_left_alone() {
    let (_folder, profiles) = with_file(VERSION_1);
    let path = profiles.file(CAMERA).unwrap().with_extension("set.json");
    let sample = include_str!("../../../../tests/samples/set-1.json");
    fs::write(&path, sample).unwrap();
    let (set, _) = profiles.known_set(CAMERA).unwrap();
    let [read, stored] = [serde_json::to_string(&set).unwrap().as_str(), sample]
        .map(|text| serde_json::from_str::<serde_json::Value>(text).unwrap());
    assert_eq!(read, stored["pictures"]);
    for other in [&sample.replacen("1", "2", 1), &sample[..900], ""] {
        fs::write(&path, other).unwrap();
        assert!(profiles.known_set(CAMERA).is_none());
        assert_eq!(fs::read_to_string(&path).unwrap(), other);
    }
}
