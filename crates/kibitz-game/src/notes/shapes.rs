//! Arrows and rings, which PGN keeps in comments as `[%cal Ge2e4]` and `[%csl Rd5]`.

use shakmaty::Square;

use super::text::{arguments, remove_commands};

const ARROWS: &str = "cal";
const RINGS: &str = "csl";

/// An arrow that is drawn on the board, or a ring if it ends where it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Where it starts.
    pub from: Square,
    /// Where it points.
    pub to: Square,
    /// Its colour.
    pub colour: ShapeColour,
}

/// The colours that PGN knows for a [`Shape`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum ShapeColour {
    /// `G`.
    #[default]
    Green,
    /// `R`.
    Red,
    /// `B`.
    Blue,
    /// `Y`.
    Yellow,
}

impl ShapeColour {
    const ALL: [Self; 4] = [Self::Green, Self::Red, Self::Blue, Self::Yellow];

    fn letter(self) -> &'static str {
        ["G", "R", "B", "Y"][self as usize]
    }
}

impl Shape {
    /// The shapes in a move's comments. One that cannot be read is skipped.
    #[doc(hidden)]
    pub fn all_in(comments: &[String]) -> Vec<Self> {
        let lists = [RINGS, ARROWS].map(|name| arguments(comments, name));
        let words = lists.iter().flatten().flat_map(|list| list.split(','));
        words.filter_map(|word| Self::read(word.trim())).collect()
    }

    fn read(word: &str) -> Option<Self> {
        let (letter, squares) = word.split_at_checked(1)?;
        let mut colours = ShapeColour::ALL.into_iter();
        let colour = colours.find(|colour| colour.letter().eq_ignore_ascii_case(letter))?;
        let square = |name: &str| name.to_ascii_lowercase().parse().ok();
        let (from, to) = squares.split_at_checked(2)?;
        let to = square(if to.is_empty() { from } else { to })?;
        let from = square(from)?;
        Some(Self { from, to, colour })
    }

    /// There is at most one shape between two squares.
    pub(super) fn toggle(self, comments: &mut Vec<String>) {
        let mut shapes = Self::all_in(comments);
        let was_there = shapes.contains(&self);
        shapes.retain(|other| (other.from, other.to) != (self.from, self.to));
        shapes.extend((!was_there).then_some(self));
        Self::store(&shapes, comments);
    }

    /// Puts these shapes in place of those that the comments hold.
    pub(super) fn store(shapes: &[Self], comments: &mut Vec<String>) {
        remove_commands(comments, &[RINGS, ARROWS]);
        let (mut rings, mut arrows) = (Vec::new(), Vec::new());
        for Self { from, to, colour } in shapes {
            if from == to {
                rings.push(format!("{}{from}", colour.letter()))
            } else {
                arrows.push(format!("{}{from}{to}", colour.letter()))
            }
        }
        let commands: Vec<String> = [(RINGS, rings), (ARROWS, arrows)]
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(name, list)| format!("[%{name} {}]", list.join(",")))
            .collect();
        comments.extend((!commands.is_empty()).then(|| commands.join(" ")));
    }
}
