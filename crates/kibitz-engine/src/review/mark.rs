//! The three degrees of a bad move.

use std::fmt;

/// How bad a move is, by the winning chances that it cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mark {
    /// `?!`, from 0.1.
    Inaccuracy,
    /// `?`, from 0.2.
    Mistake,
    /// `??`, from 0.3.
    Blunder,
}

impl Mark {
    /// All three, the mildest first.
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// The thresholds are Lichess's, so that players get the marks that they are used to.
    pub(super) fn for_cost(chances: f32) -> Option<Self> {
        match chances {
            0.3.. => Some(Self::Blunder),
            0.2.. => Some(Self::Mistake),
            0.1.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    /// Its number as a PGN glyph.
    #[doc(hidden)]
    pub fn glyph(self) -> u8 {
        match self {
            Self::Inaccuracy => 6,
            Self::Mistake => 2,
            Self::Blunder => 4,
        }
    }

    /// As it is written after a move.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }

    /// Like `1 inaccuracy` or `2 blunders`.
    #[doc(hidden)]
    pub fn counted(self, count: usize) -> String {
        let word = self.to_string().to_lowercase();
        match count {
            1 => format!("1 {word}"),
            _ => format!("{count} {}s", word.replace('y', "ie")),
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
