//! Imports run one way.

use std::fs;
use std::path::{Path, PathBuf};

/// The modules that know no Bevy, and what each may import.
const CORE: [(&str, &[&str]); 8] = [
    ("game", &[]),
    ("capture", &[]),
    ("vision", &["capture"]),
    ("tracking", &["game", "capture", "vision"]),
    ("analysis", &["game"]),
    ("tangram", &["capture"]),
    ("tabletop", &["capture"]),
    ("simulate", &["game", "capture"]),
];

/// The modules on Bevy. Each may import the core and those before it.
const ON_BEVY: [&str; 12] = [
    "settings",
    "feed",
    "shell",
    "table",
    "hall",
    "puzzle",
    "playroom",
    "broadcast",
    "scene",
    "ui",
    "cli",
    "fuzz",
];

const KNOW_NO_CHESS: [&str; 8] = [
    "capture", "vision", "tangram", "feed", "shell", "puzzle", "tabletop", "playroom",
];
const CHESS: [&str; 6] = [
    "hall",
    "game",
    "tracking",
    "analysis",
    "table",
    "pgn_reader",
];

/// The other exhibit, which only the settings and the command line may name.
const TANGRAM: [&str; 4] = ["tangram", "tabletop", "puzzle", "playroom"];

/// The modules and crates that a module must not name.
fn forbidden(module: &str) -> Vec<&'static str> {
    let core = CORE.iter().map(|(name, _)| *name);
    let mut names: Vec<&str> = match CORE.iter().find(|(name, _)| *name == module) {
        Some((_, allowed)) => (core.filter(|name| !allowed.contains(name)))
            .chain(ON_BEVY)
            .chain(["bevy", "bevy_egui"])
            .collect(),
        None => {
            let place = ON_BEVY.iter().position(|name| *name == module);
            ON_BEVY[place.unwrap_or_else(|| panic!("{module} has no layer"))..].to_vec()
        }
    };
    if KNOW_NO_CHESS.contains(&module) {
        names.extend(CHESS);
        // Vision scores placements of pieces, so it has their names.
        names.extend((module != "vision").then_some("shakmaty"));
    }
    if !TANGRAM.contains(&module) && !["settings", "cli"].contains(&module) {
        names.extend(TANGRAM);
    }
    names.retain(|name| *name != module);
    names
}

/// The top-level modules and the crates that code names, in a file so many modules deep.
fn imports(code: &str, depth: usize) -> Vec<String> {
    let lines = code.lines().filter(|l| !l.trim_start().starts_with("//"));
    let code = lines.collect::<Vec<_>>().join("\n");
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let name = |text: &str| {
        text.trim_start()
            .split(|c| !is_name(c))
            .next()
            .unwrap()
            .to_owned()
    };
    let mut found = Vec::new();
    for root in ["crate::".to_owned(), "super::".repeat(depth)] {
        for path in code.split(&root).skip(1) {
            found.push(name(path));
            let mut level = 0;
            for (at, letter) in path.char_indices().filter(|_| path.starts_with('{')) {
                level += i32::from(letter == '{') - i32::from(letter == '}');
                match (level, letter) {
                    (0, _) => break,
                    (1, '{' | ',') => found.push(name(&path[at + 1..])),
                    _ => {}
                }
            }
        }
    }
    let crates = ["bevy", "bevy_egui", "shakmaty", "pgn_reader"];
    let words = code.split(|c| !is_name(c));
    found.extend(
        words
            .filter(|word| crates.contains(word))
            .map(str::to_owned),
    );
    found
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path());
    let within = |path: PathBuf| {
        if path.is_dir() {
            sources(&path)
        } else {
            vec![path]
        }
    };
    paths
        .flat_map(within)
        .filter(|path| path.extension().is_some_and(|e| e == "rs"))
        .collect()
}

/// What the code of a file under `src` imports and must not.
fn trespasses(file: &Path, code: &str) -> Vec<String> {
    let file = file.with_extension("");
    let module = file.iter().next().unwrap().to_str().unwrap();
    if ["lib", "main"].contains(&module) {
        return Vec::new();
    }
    let depth = file.iter().filter(|part| *part != "mod").count();
    let (mut names, forbidden) = (imports(code, depth), forbidden(module));
    names.retain(|name| forbidden.contains(&name.as_str()));
    names
}

#[test]
fn no_module_imports_what_its_layer_forbids() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = sources(&src);
    assert!(files.contains(&src.join("table/mod.rs")));
    for file in files {
        let code = fs::read_to_string(&file).unwrap();
        let names = trespasses(file.strip_prefix(&src).unwrap(), &code);
        assert!(names.is_empty(), "{} imports {names:?}", file.display());
    }
}

/// These panic on a closed pipe, and pass the log by.
#[test]
fn nothing_but_a_test_prints_by_macro() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [sources(&root.join("src")), sources(&root.join("crates"))].concat();
    let is_test = |file: &&PathBuf| {
        let names = ["tests", "tests.rs", "benches", "examples"];
        (file.strip_prefix(root).unwrap().iter()).any(|part| names.iter().any(|name| part == *name))
    };
    for file in files.iter().filter(|file| !is_test(file)) {
        let code = fs::read_to_string(file).unwrap();
        let prints = |line: &&str| {
            ["print!(", "println!(", "dbg!("]
                .iter()
                .any(|m| line.contains(m))
        };
        let mut lines = code.lines().filter(|l| !l.trim_start().starts_with("//"));
        assert_eq!(lines.find(prints), None, "{}", file.display());
    }
}

#[test]
fn a_forbidden_import_is_noticed_however_it_is_written() {
    for (file, code, name) in [
        ("vision/a.rs", "use crate::game::Game;", "game"),
        (
            "vision/a.rs",
            "use crate::{capture::{A, ui}, tracking};",
            "tracking",
        ),
        (
            "simulate/a.rs",
            "let a = super::super::vision::b();",
            "vision",
        ),
        ("game/mod.rs", "use super::capture;", "capture"),
        (
            "tracking/a.rs",
            "#[derive(bevy::prelude::Component)]",
            "bevy",
        ),
        ("ui/a.rs", "use crate::puzzle::Race;", "puzzle"),
        ("playroom/a.rs", "use crate::table::Table;", "table"),
        ("tabletop/a.rs", "use crate::tangram::Piece;", "tangram"),
        ("feed/a.rs", "use shakmaty::Square;", "shakmaty"),
        ("table/a.rs", "use crate::scene::Stage;", "scene"),
    ] {
        assert_eq!(trespasses(Path::new(file), code), [name]);
    }
}

#[test]
fn the_examples_name_no_module_that_is_not_promised() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let lib = fs::read_to_string(root.join("src/lib.rs")).unwrap();
    let hidden: Vec<&str> = (lib.split("#[doc(hidden)]\npub ").skip(1))
        .flat_map(|rest| rest.split(';').next().unwrap().split([' ', '{', '}', ',']))
        .collect();
    assert!(hidden.contains(&"vision") && hidden.contains(&"hall"));
    for file in sources(&root.join("examples")) {
        let code = fs::read_to_string(&file).unwrap();
        let mut names = imports(&code.replace("kibitz::", "crate::"), 1);
        assert!(names.iter().any(|name| ON_BEVY.contains(&name.as_str())));
        names.retain(|name| hidden.contains(&name.as_str()));
        assert!(names.is_empty(), "{} names {names:?}", file.display());
    }
}
