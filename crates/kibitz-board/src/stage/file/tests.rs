use std::fs;

use super::*;

const VERSION_1: &str = include_str!("../../../../../tests/samples/stage-1.scn.ron");

fn load(file: &str, text: impl AsRef<[u8]>) -> Result<Stage, StageError> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("scenes")).unwrap();
    fs::write(folder.path().join("scenes").join(file), text).unwrap();
    Stage::load(StageName::Review, Some(folder.path()))
}

#[test]
fn each_built_in_stage_loads_when_the_user_has_none_of_its_name() {
    let review = load("exhibition.scn.ron", VERSION_1).unwrap();
    assert_eq!(review, Stage::built_in(StageName::Review));
    assert_ne!(review, Stage::built_in(StageName::Exhibition));
}

#[test]
fn a_users_stage_of_version_1_overrides_it_under_either_name_however_it_was_saved() {
    let from_windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    let utf16 = from_windows.encode_utf16().flat_map(u16::to_le_bytes);
    let pasted = VERSION_1.replace(' ', "\u{a0}");
    for text in [
        VERSION_1.into(),
        utf16.collect(),
        from_windows.into_bytes(),
        pasted.into(),
    ] {
        for file in ["review.scn.ron", "table.scn.ron"] {
            let stage = load(file, &text).unwrap();
            assert_eq!((stage.anchor.turn, stage.viewpoint.elevation), (90.0, 60.0));
            assert_eq!(
                (stage.backdrop.glow, stage.lamps[0].lux),
                ((4, 5, 6), 500.0)
            );
        }
    }
}

#[test]
fn a_broken_stage_names_the_line_and_the_cause() {
    for (good, bad, line, cause) in [
        (VERSION_1, "", 1, ""),
        ("turn: 90", "turn 90", 7, ""),
        ("turn: 90", "tunr: 90", 7, "tunr"),
        (", turn: 90", "", 7, "kibitz::BoardAnchor lacks a field"),
        ("kibitz::Lamp", "kibitz::Lump", 9, "kibitz::Lump"),
        ("version: 1", "version: 2", 3, "version 2"),
        (
            "\"kibitz::Format\": (version: 1),",
            "",
            1,
            "one kibitz::Format",
        ),
        ("view: 40", "view: NaN", 8, "field_of_view is NaN"),
        ("elevation: 45", "elevation: 95", 10, "elevation is 95"),
        ("(9, 9, 9)", "(9, 9)", 10, ""),
        ("1: (components", "0: (components", 7, ""),
    ] {
        let complaint = load("review.scn.ron", VERSION_1.replace(good, bad))
            .unwrap_err()
            .to_string();
        let place = format!("review.scn.ron: line {line}:");
        assert!(
            complaint.contains(&place) && complaint.contains(cause),
            "{bad}: {complaint}"
        );
    }
}
