//! The names of openings, from the list that Lichess keeps and the crate `esca` carries.

use std::fmt;

use shakmaty::fen::Fen;
use shakmaty::{Chess, EnPassantMode};

/// The longest named line has 36 plies, and a game may lose a few moves on its way there.
const MAX_NAMED_PLY: usize = 50;

/// An opening. As text it is like `C60 Ruy Lopez`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// Its code in the Encyclopaedia of Chess Openings.
    pub eco: &'static str,
    /// Its name, like `Sicilian Defense: Najdorf Variation`.
    pub name: &'static str,
}

impl Opening {
    /// The last of a game's positions that has a name, by whatever moves it was reached.
    ///
    /// ```
    /// # mod kibitz { pub use ::kibitz_engine as analysis; pub use kibitz_game as game; }
    /// use kibitz::{analysis::Opening, game::Game};
    ///
    /// let mut game = Game::default();
    /// game.play("e2e4".parse()?)?;
    /// game.play("c7c5".parse()?)?;
    /// assert_eq!(Opening::of(&game.positions()).unwrap().name, "Sicilian Defense");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of(positions: &[Chess]) -> Option<Self> {
        positions
            .iter()
            .take(MAX_NAMED_PLY + 1)
            .rev()
            .find_map(|position| {
                let fen = Fen::from_position(position, EnPassantMode::PseudoLegal).to_string();
                let named = esca::openings::lookup(&esca::Position::from_fen(&fen).ok()?)?;
                Some(Self {
                    eco: named.eco,
                    name: named.name,
                })
            })
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.eco, self.name)
    }
}
