//! `kibitz render`: a position or a replay, drawn with no screen.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use clap::{Args, ValueEnum};

use super::arguments::protect;
use super::games::{GameFlags, Handled, ply_count};
use super::outcome::{Failure, Outcome};
use super::progress::Progress;
use super::stopping::flag_interruption;
use super::value_error::ValueError;
use kibitz_board::{Film, FilmKind, Script};
use kibitz_capture::Address;
use kibitz_ecs::settings::{Languages, Settings, View, read_text};
use kibitz_game::{Game, Start};

#[derive(Args)]
#[command(
    mut_arg("file", |file| file.help("A PGN file, a saved game, a folder of either, - for standard input, or a FEN")),
    mut_arg("game", |game| game.help("Which game, counting from 1 [default: 1]"))
)]
pub(super) struct RenderFlags {
    #[command(flatten)]
    games: GameFlags,
    /// What to make: a position (.png, .jpg) or a replay (.gif, .mp4)
    #[arg(long, value_name = "OUT")]
    out: PathBuf,
    /// Which board to draw [default: that of the settings, 3d]
    #[arg(long, ignore_case = true)]
    view: Option<ViewFlag>,
    /// Stop after this many plies; 0 is the starting position [default: all]
    #[arg(long, value_name = "N", value_parser = ply_count)]
    ply: Option<usize>,
    /// Direct the replay from this RON script
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Replay only the sacrifices, the mistakes, the big captures and the last move
    #[arg(long, conflicts_with = "script")]
    highlights: bool,
    /// Width and height in pixels, like 1920x1080, or one number for a square
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u32, u32)>,
    /// Frames a second [default: 20 for a GIF, 30 for a video]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=60))]
    fps: Option<u32>,
    /// wood, stone, paper, contrast, or a theme of your own
    #[arg(long, value_name = "NAME")]
    theme: Option<String>,
    /// Look from Black's side
    #[arg(long)]
    flip: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum ViewFlag {
    #[value(name = "2d")]
    Flat,
    #[value(name = "3d")]
    Solid,
}

fn size(text: &str) -> Result<(u32, u32), ValueError> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|side| Film::SIDES.contains(side))
    };
    (side(width).zip(side(height))).ok_or(ValueError::Size)
}

impl RenderFlags {
    /// Whether the output is a 2D picture, which needs neither Mesa nor FFmpeg.
    pub fn is_diagram(&self) -> bool {
        let is_video = matches!(FilmKind::of(&self.out), Ok(FilmKind::Mp4));
        matches!(self.view, Some(ViewFlag::Flat)) && !is_video
    }
}

pub(super) fn run(flags: &RenderFlags, mut settings: Settings) -> Result<Outcome, Failure> {
    let kind =
        FilmKind::of(&flags.out).map_err(|error| Failure::usage(format!("--out {error}")))?;
    if kind.is_still() && flags.script.is_some() {
        let message = "--script: a script directs a replay; end --out in .gif or .mp4";
        return Err(Failure::usage(message.to_owned()));
    }
    if kind.is_still() && flags.highlights {
        let message = "--highlights: these are a replay; end --out in .gif or .mp4";
        return Err(Failure::usage(message.to_owned()));
    }
    settings.theme = flags.theme.clone().unwrap_or(settings.theme);
    settings.view = match flags.view {
        Some(ViewFlag::Flat) => View::Flat,
        Some(ViewFlag::Solid) => View::Solid,
        None => settings.view,
    };
    protect(&Address::new(&flags.games.file), "--out", &flags.out)?;

    let (Some(game), outcome) = chosen_game(&flags.games)? else {
        return Ok(Outcome::Failed);
    };
    let (plies, ply) = (game.plies.len(), flags.ply.unwrap_or(usize::MAX));
    if flags.ply.is_some_and(|ply| ply > plies) {
        let message = format!("--ply: the game has only {plies} plies; give no more than that");
        return Err(Failure::new(message));
    }
    let languages = Languages::load(&settings)?;
    let mut film = Film::new(game.until(ply))
        .settings(settings)
        .with(super::extension::extend)
        .flipped(flags.flip);
    if let Some(script) = &flags.script {
        film = film.script(Script::load(script)?);
    }
    if flags.highlights {
        film = film.script(Script::highlights(&game.until(ply), &languages));
    }
    if let Some((width, height)) = flags.size {
        film = film.size(width, height);
    }
    if let Some(rate) = flags.fps {
        film = film.rate(rate);
    }
    if !kind.is_still() {
        film = film.progress(progress_bar());
    }
    film.save(&flags.out)?;
    Ok(outcome)
}

/// Shows a replay's progress, and returns whether to go on. Ctrl-C then leaves no draft behind.
fn progress_bar() -> impl FnMut(f32) -> bool {
    let is_stopped = flag_interruption();
    let progress = Progress::new();
    move |share| {
        progress.show("drawing", share.into());
        !is_stopped.load(Ordering::Relaxed)
    }
}

/// A game with a faulty move is drawn as far as it goes, and the command then counts as failed.
fn chosen_game(flags: &GameFlags) -> Result<(Option<Game>, Outcome), Failure> {
    let (file, number) = (flags.file.clone(), flags.game.unwrap_or(1));
    match fen_in(&file) {
        Some(_) if number > 1 => Err(Failure::usage(
            "--game: a FEN is one position; leave the flag out".to_owned(),
        )),
        Some(fen) => Ok((Some(Game::new(fen.parse::<Start>()?)), Outcome::Done)),
        None => {
            let (games, mut chosen) = (
                GameFlags {
                    file,
                    game: Some(number),
                },
                None,
            );
            let outcome = games.each(|game, _| {
                chosen = Some(game);
                Ok(Handled::Stop)
            })?;
            Ok((chosen, outcome))
        }
    }
}

/// The argument itself if it looks like a FEN, or else the file's first line if that does.
fn fen_in(path: &Path) -> Option<String> {
    let text = if path.exists() {
        read_text(Some(path).filter(|path| path.is_file())?, "the FEN").ok()?
    } else {
        path.to_string_lossy().into_owned()
    };
    let line = text.trim().lines().next()?;
    let placement = line.split_whitespace().next()?.trim_matches(['"', '\'']);
    let is_fen = placement.matches('/').count() >= 6
        && !placement.starts_with('/')
        && !placement.contains(['.', '[', '{']);
    is_fen.then(|| line.to_owned())
}
