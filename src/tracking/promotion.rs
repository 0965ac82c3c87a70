//! What a promoted piece's shape says about it.

use shakmaty::{Board, ByRole, Position, Role, Square};

use super::archive::Archive;
use super::costs;
use super::line::Line;
use crate::vision::{Evidence, Shape, Specimen};

/// How much better than a queen another shape may fit and still raise no doubt.
const LOOKS_OTHERWISE: f32 = 1.0;
/// How much better it has to fit to be believed. Queens are nearly all of promotions, and some are
/// borrowed from another set or are a rook upside down.
const IS_OTHERWISE: f32 = 6.0;
/// The most examples of one kind of piece that are looked at.
const MOST_EXAMPLES: usize = 12;

/// The kinds of piece as this game's pictures have shown them.
pub(super) struct Shapes(ByRole<Shape>);

impl Shapes {
    pub fn learn(archive: &Archive, line: &Line) -> Self {
        // The last move read from a picture leads to the placement that it shows.
        let mut pictures: Vec<(usize, &Board)> = (line.ancestry())
            .map(|line| (line.last().map_or(0, |(_, origin)| origin.picture), line.position().board()))
            .collect();
        pictures.dedup_by_key(|picture| picture.0);
        let promoted_roles: Vec<Role> = line.after(0).iter().filter_map(|(legal, _)| legal.promotion()).collect();
        Self(ByRole::new_with(|role| {
            let mut seen: Vec<Square> = Vec::new();
            let mut examples = Vec::new();
            // A piece that was itself guessed at is no example.
            let pictures = pictures.iter().filter(|picture| picture.0 == 0 || !promoted_roles.contains(&role));
            for (picture, board) in pictures.filter(|_| role != Role::King) {
                let Some(exhibit) = archive.get(*picture) else {
                    continue;
                };
                for square in board.by_role(role) {
                    if examples.len() < MOST_EXAMPLES && !seen.contains(&square) {
                        seen.push(square);
                        examples.push(Specimen::new(&exhibit.evidence, board, square));
                    }
                }
            }
            Shape::learn(role, examples)
        }))
    }

    pub fn fits(&self, evidence: &Evidence, board: &Board, square: Square) -> ByRole<f32> {
        let specimen = Specimen::new(evidence, board, square);
        self.0.map(|shape| specimen.fit(shape))
    }

    /// The cost of each piece that a pawn may have become on a square, a queen's being none.
    ///
    /// A shape alone never makes another piece sure: the queen stays close enough to be named.
    pub fn costs(&self, evidence: &Evidence, board: &Board, square: Square) -> ByRole<f32> {
        let fits = self.fits(evidence, board, square);
        // A pawn that is not replaced counts as a queen.
        let queen = fits.queen.max(fits.pawn - IS_OTHERWISE);
        let mut costs = fits.map(|fit| match fit - queen {
            lead if lead < LOOKS_OTHERWISE => costs::UNDERPROMOTION,
            lead if lead < IS_OTHERWISE => (costs::DOUBTFUL - 0.1) * (IS_OTHERWISE - lead) / (IS_OTHERWISE - LOOKS_OTHERWISE),
            lead => -costs::FIRM * (1.0 - IS_OTHERWISE / lead),
        });
        costs.queen = 0.0;
        costs
    }
}
