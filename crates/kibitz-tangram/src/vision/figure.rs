//! A figure, and the file that places its seven pieces.

use std::fmt::Write;

use glam::Vec2;
use serde::Deserialize;

use super::matching::Pattern;
use super::piece::{PIECES, Piece, Shape};

/// The newest form of the file that this release reads.
const VERSION: u32 = 1;

/// How far two pieces may overlap, in units. It allows for coordinates rounded to two decimals.
pub(super) const MAX_OVERLAP: f32 = 0.02;

/// The seven pieces end to end are 14 units long, so a wider figure has a mistyped number.
const MAX_WIDTH: f32 = 20.0;

macro_rules! built_in {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../../../config/figures/", $name, ".ron")))),*]
    };
}

/// The name and the file of each figure that comes with Kibitz.
pub const BUILT_IN: [(&str, &str); 12] = built_in!(
    "boat" "bowl" "bridge" "cat" "fox" "hammer" "heart" "house" "mountain" "rabbit" "swan" "turtle"
);

/// Seven pieces that do not overlap, upright, with a name.
#[derive(Debug, Clone)]
pub struct Figure {
    /// The name of its file, without the ending.
    pub name: String,
    /// What the screen calls it in English.
    pub english: String,
    /// What the screen calls it in French.
    pub french: String,
    pieces: [Piece; PIECES],
    pub(super) pattern: Pattern,
}

/// What is wrong with a figure, and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FigureError(pub(super) String);

/// A figure's file as it is written.
#[derive(Debug, Default, Deserialize)]
#[serde(rename = "Figure", deny_unknown_fields)]
pub struct FigureFile {
    version: Option<u32>,
    english: Option<String>,
    french: Option<String>,
    pieces: Vec<PieceEntry>,
}

#[derive(Debug, Deserialize)]
#[serde(rename = "Piece", deny_unknown_fields)]
struct PieceEntry {
    shape: Shape,
    at: (f32, f32),
    #[serde(default)]
    turn: f32,
    #[serde(default)]
    flipped: bool,
}

impl FigureFile {
    /// The figure, if the file holds one.
    pub fn check(self, name: &str) -> Result<Figure, FigureError> {
        if let Some(other) = self.version.filter(|v| !(1..=VERSION).contains(v)) {
            return Err(FigureError(format!(
                "this Kibitz reads version {VERSION} of a figure, not {other}; update Kibitz"
            )));
        }
        let place =
            |line: &PieceEntry| Piece::placed(line.shape, line.at.into(), line.turn, line.flipped);
        let pieces: Vec<Piece> = self.pieces.iter().map(place).collect();
        let mut figure = Figure::new(name, &pieces)?;
        figure.english = self.english.unwrap_or(figure.english);
        figure.french = self.french.unwrap_or_else(|| figure.english.clone());
        Ok(figure)
    }
}

impl Figure {
    /// The twelve that come with Kibitz.
    pub fn built_in() -> Vec<Self> {
        let ron = ron::Options::default()
            .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
        let read = |(name, text): (&str, &str)| {
            let file: FigureFile = ron.from_str(text).ok()?;
            file.check(name).ok()
        };
        let expected = |file| read(file).expect("a test reads the built-in figures");
        BUILT_IN.map(expected).into()
    }

    pub(super) fn new(name: &str, pieces: &[Piece]) -> Result<Self, FigureError> {
        let mut pieces = whole_set(pieces)?;
        check_places(&pieces)?;
        pieces.sort_by_key(|piece| piece.shape);
        let mut letters = name.chars();
        let capital = letters.next().into_iter().flat_map(char::to_uppercase);
        let title = capital.chain(letters).collect::<String>().replace('_', " ");
        Ok(Self {
            name: name.to_owned(),
            english: title.clone(),
            french: title,
            pattern: Pattern::of(&pieces),
            pieces,
        })
    }

    /// Its pieces, in the order of [`Shape`].
    pub fn pieces(&self) -> &[Piece; PIECES] {
        &self.pieces
    }

    /// The text of its file.
    pub fn to_ron(&self) -> String {
        let mut text = format!(
            "(\n    version: {VERSION},\n    english: {:?},\n    french: {:?},\n    pieces: [\n",
            self.english, self.french
        );
        for piece in &self.pieces {
            let Vec2 { x, y } = piece.corners()[0];
            let turn = piece.turn.to_angle().to_degrees().rem_euclid(360.0);
            let flipped = if piece.flipped { ", flipped: true" } else { "" };
            let _ = writeln!(
                text,
                "        (shape: {:?}, at: ({x:.3}, {y:.3}), turn: {turn:.1}{flipped}),",
                piece.shape
            );
        }
        text + "    ],\n)\n"
    }
}

fn whole_set(pieces: &[Piece]) -> Result<[Piece; PIECES], FigureError> {
    let fault = |shape: Shape| {
        let count = pieces.iter().filter(|piece| piece.shape == shape).count();
        match (count, shape.in_a_set()) {
            (count, wanted) if count == wanted => None,
            (0, 1) => Some(format!("the {shape} is missing")),
            (0, _) => Some(format!("both {shape}s are missing")),
            (1, _) => Some(format!("a {shape} is missing")),
            (count, _) => Some(format!("there are {count} {shape}s")),
        }
    };
    let faults: Vec<String> = Shape::ALL.into_iter().filter_map(fault).collect();
    let set = pieces.try_into().ok().filter(|_| faults.is_empty());
    set.ok_or_else(|| {
        FigureError(format!(
            "{}; a figure has two large triangles, a medium one, two small ones, the square and \
             the parallelogram",
            faults.join(" and ")
        ))
    })
}

fn check_places(pieces: &[Piece]) -> Result<(), FigureError> {
    let title = |at: usize| format!("piece {} (a {})", at + 1, pieces[at].shape);
    for (at, piece) in pieces.iter().enumerate() {
        let is_near = piece.centre.distance(pieces[0].centre) < MAX_WIDTH;
        if !is_near {
            return Err(FigureError(format!(
                "{} lies far from the rest; give `at` in sides of the square",
                title(at)
            )));
        }
        let overlaps = |other: &Piece| piece.corners().overlap(&other.corners()) > MAX_OVERLAP;
        if let Some(other) = pieces[..at].iter().position(overlaps) {
            return Err(FigureError(format!(
                "{} overlaps {}; move or turn one of them",
                title(at),
                title(other)
            )));
        }
    }
    Ok(())
}
