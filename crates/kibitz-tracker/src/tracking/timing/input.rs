//! What people do to a clock.

use serde::{Deserialize, Serialize};
use shakmaty::{Color, Role};

use kibitz_game::TimeControl;

/// One thing done to a board's clock. With its stamp it is all that a tracker learns of the clock,
/// so a list of them can be stored and given again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ClockInput {
    /// Completes a move. Before the first move it starts the first player's time.
    Press,
    /// Starts the first player's time, as soon as the pieces stand ready, or ends a pause.
    Start,
    /// Stops both sides' time.
    Pause,
    /// Ends a pause or a stop.
    Resume,
    /// Stops both sides' time where it stands, as when a round is closed. If the players go on
    /// all the same, the time has not stopped.
    Stop,
    /// Sets the seconds that a side has left.
    SetTime(#[serde(with = "side")] Color, f64),
    /// Changes the time control of this game, from its first move on, and of those after it.
    SetControl(Option<TimeControl>),
    /// Names the piece of the promotion that has just been made, or is just being made.
    Promote(#[serde(with = "piece")] Role),
}

/// shakmaty gives sides and pieces no stored form, so they are stored by their letters.
macro_rules! by_letter {
    ($module:ident, $kind:ty) => {
        mod $module {
            use serde::{Deserialize, Deserializer, Serializer, de};

            pub fn serialize<S: Serializer>(value: &$kind, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_char(value.char())
            }

            pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<$kind, D::Error> {
                let letter = char::deserialize(from)?;
                let fault = || de::Error::custom(format!("{letter} is no {}", stringify!($module)));
                <$kind>::from_char(letter).ok_or_else(fault)
            }
        }
    };
}

by_letter!(side, shakmaty::Color);
by_letter!(piece, shakmaty::Role);
