//! Pictures and replays of a game, drawn with no window.

mod band;
mod gif;
mod output;
mod renderer;
mod replay;
#[cfg(feature = "video")]
mod video;

use std::ops::RangeInclusive;
use std::path::Path;

use bevy::prelude::*;
use image::RgbaImage;

use super::Script;
use super::view::MAX_SIDE;
use kibitz_ecs::settings::{Settings, Theme, View};
use kibitz_game::Game;

/// In frames a second. Browsers slow a faster GIF down to ten.
const MAX_GIF_RATE: u32 = 50;

/// Why a picture or a replay could not be made: one line with the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FilmError(String);

impl FilmError {
    fn new(words: impl ToString) -> Self {
        Self(words.to_string())
    }
}

type Addition = Box<dyn FnOnce(&mut App)>;

/// A picture or a replay of a game. It needs no screen and no GPU, and the 2D view no renderer.
///
/// ```
/// # mod kibitz { pub use kibitz_game as game; pub use kibitz_board as scene; pub use kibitz_ecs::settings; }
/// use kibitz::game::Game;
/// use kibitz::scene::Film;
/// use kibitz::settings::View;
///
/// let mut game = Game::default();
/// game.play("e2e4".parse()?)?;
/// let picture = Film::new(game).view(View::Flat).size(320, 320).picture()?;
/// assert_eq!(picture.dimensions(), (320, 320));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Film {
    game: Game,
    settings: Settings,
    theme: Option<Theme>,
    script: Script,
    size: Option<UVec2>,
    rate: Option<u32>,
    flipped: bool,
    additions: Vec<Addition>,
    progress: Box<dyn FnMut(f32) -> bool>,
}

/// What a file's name asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Png,
    Jpeg,
    Gif,
    Mp4,
}

impl Kind {
    pub fn of(file: &Path) -> Result<Self, FilmError> {
        use Kind::*;
        let name = file.to_string_lossy().to_lowercase();
        let kinds = [
            (Png, ".png"),
            (Jpeg, ".jpg"),
            (Jpeg, ".jpeg"),
            (Gif, ".gif"),
            (Mp4, ".mp4"),
        ];
        let found = kinds.into_iter().find(|(_, ending)| name.ends_with(ending));
        found.map(|(kind, _)| kind).ok_or_else(|| {
            FilmError(format!(
                "{}: the name does not say what to make; end it in .png or .jpg for a position, or in \
                 .gif or .mp4 for a replay",
                file.display()
            ))
        })
    }

    pub fn is_still(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg)
    }
}

impl Film {
    /// In pixels. In a smaller picture no piece could be told from another.
    #[doc(hidden)]
    pub const SIDES: RangeInclusive<u32> = 64..=MAX_SIDE;

    /// Of this game, with the built-in settings.
    pub fn new(game: Game) -> Self {
        Self {
            script: Script::plain(&game),
            game,
            settings: Settings::default(),
            theme: None,
            size: None,
            rate: None,
            flipped: false,
            additions: Vec::new(),
            progress: Box::new(|_| true),
        }
    }

    /// Takes the view, the theme's name, the language, the shadows and the speed of a move from these settings.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Shows the 3D or the 2D board.
    pub fn view(mut self, view: View) -> Self {
        self.settings.view = view;
        self
    }

    /// In place of the theme that the settings name.
    pub fn theme(mut self, theme: Theme) -> Self {
        self.theme = Some(theme);
        self
    }

    /// Directs the replay. Without a script the whole game is played, a move a second, with
    /// its comments.
    pub fn script(self, script: Script) -> Self {
        Self { script, ..self }
    }

    /// In pixels, each from 64 to 4096. A video's are rounded up to even numbers.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.size = Some(uvec2(width, height));
        self
    }

    /// Frames a second. Otherwise a GIF has 20, and any other replay 30.
    pub fn rate(mut self, rate: u32) -> Self {
        self.rate = Some(rate.max(1));
        self
    }

    /// Whether it is seen from Black's side.
    pub fn flipped(self, flipped: bool) -> Self {
        Self { flipped, ..self }
    }

    /// Adds to the app that draws: a move animation, or the systems of an effect. For the 2D view
    /// that app has only Bevy's time and [`MotionPlugin`](super::MotionPlugin).
    pub fn with(mut self, addition: impl FnOnce(&mut App) + 'static) -> Self {
        self.additions.push(Box::new(addition));
        self
    }

    /// Reports the share of a replay that has been drawn. An answer of `false` gives the replay up.
    pub fn progress(mut self, report: impl FnMut(f32) -> bool + 'static) -> Self {
        self.progress = Box::new(report);
        self
    }

    /// Draws the game's last position. [`Game::until`] gives an earlier one.
    pub fn picture(mut self) -> Result<RgbaImage, FilmError> {
        let size = self.size_for(Kind::Png)?;
        let mut renderer = renderer::FilmRenderer::open(&mut self, size, true)?;
        renderer.begin()?;
        Ok(replay::picture(size, &[&renderer.pixels]))
    }

    /// Draws the replay, and hands over each frame in turn.
    pub fn frames(self, mut take: impl FnMut(&RgbaImage)) -> Result<(), FilmError> {
        self.draw_replay(Kind::Mp4, &mut |frame| {
            take(frame);
            Ok(())
        })
    }

    fn chosen_theme(&self) -> Result<Theme, FilmError> {
        let named = || Theme::named(&self.settings.theme).map_err(FilmError::new);
        self.theme.clone().map_or_else(named, Ok)
    }

    fn rate_for(&self, kind: Kind) -> u32 {
        match kind {
            Kind::Gif => self.rate.unwrap_or(20).min(MAX_GIF_RATE),
            _ => self.rate.unwrap_or(30),
        }
    }

    fn size_for(&self, kind: Kind) -> Result<UVec2, FilmError> {
        let size = self.size.unwrap_or(match (self.settings.view, kind) {
            (View::Flat, Kind::Gif) => uvec2(432, 480),
            (View::Flat, Kind::Mp4) => uvec2(720, 800),
            (View::Flat, _) => uvec2(800, 800),
            (_, Kind::Gif) => uvec2(640, 480),
            (_, Kind::Mp4) => uvec2(1280, 720),
            _ => uvec2(1280, 900),
        });
        let ((width, height), (least, most)) = (size.into(), Self::SIDES.into_inner());
        if !Self::SIDES.contains(&width) || !Self::SIDES.contains(&height) {
            return Err(FilmError(format!(
                "{width}×{height} pixels cannot be drawn; give sides from {least} to {most}"
            )));
        }
        Ok(if kind == Kind::Mp4 {
            size + size % 2
        } else {
            size
        })
    }
}
