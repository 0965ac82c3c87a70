//! Real photos with known placements, by the set that they show.

use std::error::Error;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use kibitz_capture::{Frame, FrameKind, read_photo};
use kibitz_game::{Game, Start};
use kibitz_tracker::tracking::{Tracker, TrackerOptions};
use shakmaty::{Board, Position};

pub type Fallible<T> = Result<T, Box<dyn Error>>;

/// No choice of model or constant was made by these.
pub const HELD_OUT: [&str; 3] = ["club-black-top", "glare-low", "yellow-green-low"];

/// A game with a photo of each position.
pub struct PhotoGame {
    pub name: String,
    pub game: Game,
    pub photos: Vec<PathBuf>,
    /// Its corners, if they are needed, and no start.
    pub options: TrackerOptions,
}

fn footage(part: &str) -> PathBuf {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    shared.join("footage").join(part)
}

fn listing(folder: &Path) -> Fallible<Vec<PathBuf>> {
    let entries = folder
        .read_dir()
        .map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut paths = entries
        .map(|it| Ok(it?.path()))
        .collect::<Fallible<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The set that a game is played with.
pub fn set_of(game: &str) -> &str {
    let numbered = game.trim_end_matches(|letter: char| letter.is_ascii_digit());
    numbered.trim_end_matches('-').trim_end_matches("-strays")
}

pub fn games() -> Fallible<Vec<PhotoGame>> {
    let mut games = Vec::new();
    for folder in listing(&footage("games"))?
        .iter()
        .filter(|it| it.join("photos").exists())
    {
        let (mut options, mut start) = (TrackerOptions::default(), Start::default());
        let arguments = read_to_string(folder.join("args")).unwrap_or_default();
        match Vec::from_iter(arguments.lines())[..] {
            ["--fen", fen] => start = fen.parse()?,
            ["--corners", corners] => options.corners = Some(corners.parse()?),
            _ => {}
        }
        let mut game = Game::new(start);
        for allowed in read_to_string(folder.join("truth.uci"))?.split_whitespace() {
            game.play(allowed.split('|').next().unwrap_or(allowed).parse()?)?;
        }
        games.push(PhotoGame {
            name: name_of(folder),
            photos: listing(&folder.join("photos"))?,
            game,
            options,
        });
    }
    Ok(games)
}

impl PhotoGame {
    /// A tracker that has been shown the photos from one on, and is told after each.
    pub fn tracked(&self, first: usize, mut each: impl FnMut(&Tracker)) -> Fallible<Tracker> {
        let mut tracker = Tracker::new(self.options.clone());
        for (at, path) in (0..).zip(&self.photos[first..]) {
            tracker.see(&Frame {
                picture: read_photo(path)?.into(),
                at: f64::from(at),
                kind: FrameKind::Photo,
            });
            each(&tracker);
        }
        Ok(tracker)
    }

    /// The ply that each photo shows. Some games lack a photo, and tracking them tells which.
    pub fn plies(&self) -> Fallible<Vec<usize>> {
        if self.photos.len() == self.game.plies.len() + 1 {
            return Ok((0..self.photos.len()).collect());
        }
        let mut plies = Vec::new();
        self.tracked(0, |it| {
            plies.push(it.games().first().map_or(0, |game| game.plies.len()))
        })?;
        Ok(plies)
    }
}

/// One photo to scan.
pub struct Photo {
    pub set: String,
    pub path: PathBuf,
    pub truth: Board,
    pub options: TrackerOptions,
    /// The same set in the starting position, from another game if there is one.
    pub like: Option<PathBuf>,
}

/// The single photos, and so many of each set's photos from its games.
pub fn photos(per_set: usize) -> Fallible<Vec<Photo>> {
    /// The first photos look too much like the start.
    const FIRST_PHOTO: usize = 6;
    let mut photos = Vec::new();
    for folder in listing(&footage("positions"))? {
        for row in read_to_string(folder.join("truth.tsv"))?.lines() {
            let (file, placement) = row.split_once('\t').ok_or("a row has two columns")?;
            photos.push(Photo {
                set: name_of(&folder),
                path: folder.join(file),
                truth: placement.parse()?,
                options: TrackerOptions::default(),
                like: None,
            });
        }
    }
    for games in games()?.chunk_by(|a, b| set_of(&a.name) == set_of(&b.name)) {
        let mut all = Vec::new();
        for game in games {
            let positions = game.game.positions();
            let shown = game
                .plies()?
                .into_iter()
                .map(|ply| &positions[ply])
                .zip(&game.photos);
            let other = games
                .iter()
                .find(|it| it.name != game.name && it.game.start.is_usual());
            all.extend(shown.skip(FIRST_PHOTO).map(|(position, path)| Photo {
                set: set_of(&game.name).to_owned(),
                path: path.clone(),
                truth: position.board().clone(),
                options: game.options.clone(),
                like: other.unwrap_or(game).photos.first().cloned(),
            }));
        }
        let step = all.len().div_ceil(per_set);
        photos.extend(all.into_iter().skip(step / 2).step_by(step));
    }
    Ok(photos)
}
