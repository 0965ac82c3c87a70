//! Themes and their files.

use bevy::prelude::*;
use kibitz_ecs::feed::ThemePlugin;
use kibitz_ecs::settings::{Colour, FileRefused, Settings, Substance, Theme};

use kibitz_testing::{Home, wait_until};

const THEME_1: &str = include_str!("../../../../tests/samples/theme-1.ron");

fn theme(home: &Home, text: impl AsRef<[u8]>) -> Result<Theme, String> {
    let file = home.write("my.ron", text);
    Theme::named(file.to_str().unwrap()).map_err(|error| error.to_string())
}

fn heard<M: Message>(app: &mut App) -> Vec<M> {
    app.world_mut()
        .resource_mut::<Messages<M>>()
        .drain()
        .collect()
}

fn next_refusal(app: &mut App) -> String {
    let mut refusals = Vec::new();
    wait_until("a refusal", 50, || {
        app.update();
        refusals = heard::<FileRefused>(app);
        !refusals.is_empty()
    });
    refusals.remove(0).0
}

#[test]
fn a_theme_changes_only_what_it_names_in_the_wooden_one() {
    let home = Home::new();
    assert_eq!(
        theme(&home, include_str!("../../../../config/themes/wood.ron")),
        Ok(Theme::default())
    );
    let mut expected = Theme::default();
    (expected.animation, expected.board.material) = ("slide".to_owned(), Substance::Stone);
    (expected.board.dark, expected.marks.check) =
        (Colour([0x76, 0x96, 0x56, 255]), Colour([255, 0, 0, 0x88]));
    assert_eq!(theme(&home, THEME_1), Ok(expected));
    assert_ne!(Theme::named("stone").unwrap(), Theme::default());
}

/// In linear light, as one sees it who lacks red or green cones (Viénot, Brettel and Mollon, 1999).
fn without_a_cone(colour: LinearRgba) -> [LinearRgba; 2] {
    [(0.112, 0.004), (0.293, -0.022)].map(|(red_share, tint)| {
        let yellow = colour.green.lerp(colour.red, red_share);
        LinearRgba::rgb(
            yellow,
            yellow,
            (colour.blue + tint * (colour.red - colour.green)).max(0.0),
        )
    })
}

#[test]
fn every_built_in_theme_is_readable_and_so_is_one_that_only_makes_the_panels_light() {
    let home = kibitz_testing::Home::new();
    let own = home.write(
        "own.ron",
        r##"(panels: (panel: "#ffffff", text: "#101010"))"##,
    );
    for name in ["wood", "stone", "paper", "contrast", own.to_str().unwrap()] {
        let Theme {
            panels, tangram, ..
        } = Theme::named(name).unwrap();
        let inks = [
            panels.text,
            panels.faint,
            panels.good,
            panels.warning,
            panels.bad,
        ];
        let grounds = [panels.background, panels.panel, panels.raised];
        let pairs = inks
            .iter()
            .flat_map(|ink| grounds.map(|ground| (*ink, ground)));
        let fills = [panels.accent, panels.warning, panels.bad, panels.raised];
        for (ink, ground) in pairs.chain(fills.map(|fill| (panels.on(fill), fill))) {
            assert!(ink.contrast(ground) >= 4.5, "{name}: {ink} on {ground}");
        }
        for team in [tangram.left, tangram.right] {
            assert!(team.contrast(panels.background) >= 3.0, "{name}: {team}");
        }
    }
}

#[test]
fn the_contrast_theme_is_legible_and_its_colours_differ_for_the_colour_blind() {
    let theme = Theme::named("contrast").unwrap();
    let (marks, panels) = (&theme.marks, &theme.panels);
    let ratio = Colour::contrast;
    for text in [
        panels.text,
        panels.faint,
        panels.good,
        panels.warning,
        panels.bad,
    ] {
        assert!(ratio(text, panels.panel) > 7.0, "{text}");
    }
    assert!(
        ratio(panels.text, panels.accent) > 7.0 && ratio(theme.board.light, theme.board.dark) > 3.0
    );

    let pens = [
        marks.green,
        marks.red,
        marks.blue,
        marks.yellow,
        marks.engine,
    ];
    let squares = [marks.last_move, marks.check, marks.picked];
    for kin in [
        &pens[..],
        &squares,
        &[panels.good, panels.warning, panels.bad],
    ] {
        for (a, b) in (0..kin.len()).flat_map(|a| (0..a).map(move |b| (kin[a], kin[b]))) {
            let seen = |colour: Colour| {
                without_a_cone(colour.bevy().into()).map(|seen| Oklaba::from(seen).to_vec3())
            };
            let gap = (0..2)
                .map(|eye| seen(a)[eye].distance(seen(b)[eye]))
                .fold(1.0, f32::min);
            assert!(gap > 0.15, "{a} and {b}: {gap}");
        }
    }
}

#[test]
fn a_saved_theme_is_reloaded_and_a_broken_one_leaves_the_last_and_names_its_line() {
    let (home, mut settings, mut app) = (Home::new(), Settings::default(), App::new());
    settings.theme = home.write("my.ron", "()").display().to_string();
    app.insert_resource(settings).add_plugins(ThemePlugin);
    let saved = theme(&home, THEME_1).unwrap();
    wait_until("the new theme", 50, || {
        app.update();
        *app.world().resource::<Theme>() == saved
    });
    home.write("my.ron", THEME_1.replace("#769656", "green"));
    assert!(next_refusal(&mut app).contains("my.ron:4: `green` is no colour"));
    assert_eq!(*app.world().resource::<Theme>(), saved);
}
