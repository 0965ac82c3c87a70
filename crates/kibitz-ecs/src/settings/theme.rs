//! The colours, materials and move animation of everything that is shown.

use std::path::{Path, PathBuf};

use bevy::prelude::Resource;
use serde::Deserialize;

use super::checks::known_version;
use super::file::{config_folder, parse, read_ron};
use super::{Colour, Settings, SettingsError};

const BUILT_IN: [(&str, &str); 4] = [
    ("wood", include_str!("../../../../config/themes/wood.ron")),
    ("stone", include_str!("../../../../config/themes/stone.ron")),
    ("paper", include_str!("../../../../config/themes/paper.ron")),
    (
        "contrast",
        include_str!("../../../../config/themes/contrast.ron"),
    ),
];

/// The newest form of the file that this release reads.
const VERSION: u32 = 1;

const FORM: &str = "write a theme like `(animation: \"slide\", board: (dark: \"#769656\"))`";

/// Declares a part of a theme, with what each field is when a file leaves it out.
macro_rules! part {
    ($(#[$about:meta])* $part:ident {
        $($(#[$doc:meta])* $shown:vis $field:ident: $kind:ty = $default:expr,)*
    }) => {
        $(#[$about])*
        #[derive(Debug, Clone, PartialEq, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $part {
            $($(#[$doc])* $shown $field: $kind,)*
        }

        impl Default for $part {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

part! {
    /// How the board and the panels look. The default is `config/themes/wood.ron`.
    #[derive(Resource)]
    #[allow(clippy::manual_non_exhaustive, reason = "the private field checks a file's version")]
    Theme {
        #[serde(deserialize_with = "known_version::<_, VERSION>")]
        version: () = (),
        /// The name of the move animation.
        pub animation: String = "lift".to_owned(),
        /// The squares and their frame.
        pub board: BoardLook = BoardLook::default(),
        /// The pieces of the 3D board.
        pub pieces: PieceLook = PieceLook::default(),
        /// What is drawn on the squares.
        pub marks: MarkColours = MarkColours::default(),
        /// Everything round the board.
        pub panels: PanelColours = PanelColours::default(),
        /// The teams and the tiles of the tangram exhibit.
        pub tangram: TangramColours = TangramColours::default(),
        /// A PNG, JPEG or SVG file, which a public screen shows at its top.
        pub logo: Option<PathBuf> = None,
        /// A TTF or OTF file, which a public screen writes in.
        pub font: Option<PathBuf> = None,
    }
}

part! {
    /// The look of the board.
    BoardLook {
        /// What the 3D board is made of.
        pub material: Substance = Substance::Wood,
        /// The light squares.
        pub light: Colour = Colour::hex(0xe6cfa5ff),
        /// The dark squares.
        pub dark: Colour = Colour::hex(0xa0714dff),
        /// The border of the 3D board.
        pub frame: Colour = Colour::hex(0x43291cff),
        /// The coordinates and the inlaid line on that border.
        pub lettering: Colour = Colour::hex(0xdcc08fff),
        /// The cloth round the 3D board, in place of the stage's.
        pub backdrop: Option<Colour> = None,
    }
}

part! {
    /// The look of the 3D pieces.
    PieceLook {
        /// What they are made of.
        pub material: Substance = Substance::Wood,
        /// White's pieces.
        pub white: Colour = Colour::hex(0xf9ebccff),
        /// Black's pieces.
        pub black: Colour = Colour::hex(0x2a2220ff),
        /// A folder with their shapes as glTF: `pawn.glb` or `pawn.gltf`, and so on.
        pub models: Option<PathBuf> = None,
    }
}

part! {
    /// The colours of marks and arrows. They are laid over the squares, so most can be seen through.
    MarkColours {
        /// The two squares of the last move.
        pub last_move: Colour = Colour::hex(0xe8d03a80),
        /// Under a king in check or mate.
        pub check: Colour = Colour::hex(0xf02a1eff),
        /// The piece about to be moved, and where it can go.
        pub picked: Colour = Colour::hex(0x1c7fe0a0),
        /// Squares that disagree with the game.
        pub wrong: Colour = Colour::hex(0xff2626ff),
        /// The first of the four pens that PGN knows.
        pub green: Colour = Colour::hex(0x1e9640d0),
        /// The second pen.
        pub red: Colour = Colour::hex(0xd42a20d0),
        /// The third pen.
        pub blue: Colour = Colour::hex(0x1f62d0d0),
        /// The fourth pen.
        pub yellow: Colour = Colour::hex(0xf5a000d0),
        /// The engine's best move.
        pub engine: Colour = Colour::hex(0x2f8fe8b8),
    }
}

part! {
    /// The colours of panels and their text.
    PanelColours {
        /// Behind everything.
        pub background: Colour = Colour::hex(0x111318ff),
        /// A panel.
        pub panel: Colour = Colour::hex(0x1a1d24ff),
        /// A button or a card on a panel.
        pub raised: Colour = Colour::hex(0x2c313cff),
        /// Text.
        pub text: Colour = Colour::hex(0xeceef2ff),
        /// Text that matters less.
        pub faint: Colour = Colour::hex(0x98a0b0ff),
        /// The ground of what is selected or running.
        pub accent: Colour = Colour::hex(0x2c68beff),
        /// What is sure or done.
        pub good: Colour = Colour::hex(0x60d28cff),
        /// What is unsure.
        pub warning: Colour = Colour::hex(0xffbe46ff),
        /// What is wrong.
        pub bad: Colour = Colour::hex(0xff6e64ff),
    }
}

part! {
    /// The colours of the tangram exhibit.
    TangramColours {
        /// The left team. Every kind of colour vision tells the built-in orange from the blue.
        pub left: Colour = Colour::hex(0xff9e40ff),
        /// The right team.
        pub right: Colour = Colour::hex(0x48beffff),
        /// The five shapes, where the real pieces have no colours.
        pub tiles: [Colour; 5] = [0xfa5c58ff, 0xffd03eff, 0x4ad07cff, 0xb074f6ff, 0x42a0faff].map(Colour::hex),
    }
}

impl TangramColours {
    #[doc(hidden)]
    pub fn of_team(&self, is_right: bool) -> Colour {
        if is_right { self.right } else { self.left }
    }
}

impl PanelColours {
    /// Whichever of the text and the background reads better on a fill.
    #[doc(hidden)]
    pub fn on(&self, fill: Colour) -> Colour {
        if self.text.contrast(fill) > self.background.contrast(fill) {
            self.text
        } else {
            self.background
        }
    }
}

/// What a board or its pieces are made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Substance {
    /// Grained, with a satin finish.
    Wood,
    /// Plain and glossy.
    Lacquer,
    /// Veined and polished.
    Stone,
}

impl Theme {
    /// The theme that the settings name. If it is missing or broken, gives the built-in one of
    /// that name, or else the default, and one line that says why.
    pub fn load(settings: &Settings) -> (Self, Option<String>) {
        match Self::named(&settings.theme) {
            Ok(theme) => (theme, None),
            Err(error) => {
                let theme = Self::built_in(&settings.theme).unwrap_or_default();
                (theme, Some(error.to_string()))
            }
        }
    }

    /// The user's theme of this name, or else the built-in one. A name that ends in `.ron` is a path.
    pub fn named(name: &str) -> Result<Self, SettingsError> {
        match Self::file(name).filter(|file| file.exists() || is_path(name)) {
            Some(file) => {
                let mut theme: Self = read_ron(&file, "the theme", FORM)?;
                let files = [&mut theme.logo, &mut theme.font, &mut theme.pieces.models];
                for path in files.into_iter().flatten() {
                    *path = file.parent().unwrap_or(&file).join(&path);
                }
                theme.complete_if_light();
                Ok(theme)
            }
            None => Self::built_in(name).ok_or_else(|| {
                let names = BUILT_IN.map(|(name, _)| name).join(", ");
                SettingsError(format!(
                    "there is no theme `{name}`; choose from {names}, or give a .ron file"
                ))
            }),
        }
    }

    /// Where the user's theme of this name is, or would be.
    #[doc(hidden)]
    pub fn file(name: &str) -> Option<PathBuf> {
        if is_path(name) {
            Some(name.into())
        } else {
            Some(config_folder()?.join(format!("themes/{name}.ron")))
        }
    }

    /// The colours that a file leaves out are made for dark panels. On light ones `paper`'s stand in.
    fn complete_if_light(&mut self) {
        let (mut dark, white) = (Self::default(), Colour([u8::MAX; 4]));
        let panels = &self.panels;
        let ground = if panels.panel == dark.panels.panel {
            panels.background
        } else {
            panels.panel
        };
        let is_light = ground.contrast(white) < ground.contrast(dark.panels.background);
        let Some(mut light) = Self::built_in("paper").filter(|_| is_light) else {
            return;
        };
        let defaults = dark
            .colours_on_panels()
            .into_iter()
            .zip(light.colours_on_panels());
        for (own, (dark, light)) in self.colours_on_panels().into_iter().zip(defaults) {
            *own = if own == dark { *light } else { *own };
        }
    }

    fn colours_on_panels(&mut self) -> [&mut Colour; 11] {
        let PanelColours {
            background,
            panel,
            raised,
            text,
            faint,
            accent,
            good,
            warning,
            bad,
        } = &mut self.panels;
        let TangramColours { left, right, .. } = &mut self.tangram;
        [
            background, panel, raised, text, faint, accent, good, warning, bad, left, right,
        ]
    }

    fn built_in(name: &str) -> Option<Self> {
        let is_named = |(other, _): &&(&str, &str)| other.eq_ignore_ascii_case(name.trim());
        let (_, text) = BUILT_IN.iter().find(is_named)?;
        Some(parse(text, FORM).expect("a test reads the built-in themes"))
    }
}

fn is_path(name: &str) -> bool {
    (Path::new(name).extension()).is_some_and(|ending| ending.eq_ignore_ascii_case("ron"))
}
