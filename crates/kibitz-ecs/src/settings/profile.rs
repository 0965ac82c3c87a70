//! What is remembered for one camera.

use serde::{Deserialize, Serialize};

use super::Settings;
use kibitz_game::{Start, TimeControl};
use kibitz_tracker::tracking::TrackerOptions;
use kibitz_tracker::vision::{Colours, Corners, MaskMode};

/// How one camera's board is set up. The default says nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Profile {
    /// The corners of a1, h1, h8 and a8, whose order is the board's turn.
    pub corners: Option<Corners>,
    /// Whether White's pieces are the darker ones, which tells a board turned round since.
    pub white_is_darker: bool,
    /// Whether the camera shows left and right swapped, in place of the setting.
    pub mirrored: Option<bool>,
    /// The position that games start from.
    pub start: Start,
    /// What the piece masks come from.
    pub masks: MaskMode,
    /// Colour mode's ranges.
    pub colours: Colours,
    /// Who has the white pieces.
    pub white: Player,
    /// Who has the black pieces.
    pub black: Player,
    /// The tournament or match.
    pub event: String,
    /// The time that each side has.
    pub time_control: Option<TimeControl>,
}

/// One of the two players.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Player {
    /// Empty if it is not known.
    pub name: String,
    /// The Elo rating.
    pub rating: Option<u16>,
}

impl Profile {
    /// How to track the board. Corners that a person has `just_given` are obeyed; others are only
    /// remembered, and give way to a board that has been moved.
    #[doc(hidden)]
    pub fn tracker_options(&self, settings: &Settings, just_given: bool) -> TrackerOptions {
        let mut options = settings.tracker_options();
        options.corners = self.corners.filter(|_| just_given);
        options.remembered = self.corners.filter(|_| !just_given);
        options.white_is_darker = self.white_is_darker && self.corners.is_some();
        options.mirrored = self.mirrored.unwrap_or(settings.mirrored);
        options.start = self.start.clone();
        (options.masks, options.colours) = (self.masks, self.colours);
        options.time_control = self.time_control.clone();
        options
    }

    /// The names, ratings and event as PGN tags. The value of one that is not known is empty.
    pub fn tags(&self) -> Vec<(String, String)> {
        let rating = |player: &Player| player.rating.map(|r| r.to_string()).unwrap_or_default();
        let tags = [
            ("Event", self.event.clone()),
            ("White", self.white.name.clone()),
            ("Black", self.black.name.clone()),
            ("WhiteElo", rating(&self.white)),
            ("BlackElo", rating(&self.black)),
        ];
        tags.map(|(name, value)| (name.to_owned(), value.trim().to_owned()))
            .into()
    }

    /// Takes over what differs between `old` and `new`, and nothing that they share.
    #[doc(hidden)]
    pub fn adopt_changes(&mut self, old: &Self, new: &Self) {
        macro_rules! adopt {
            ($($field:ident),*) => {
                // Naming every field here makes the compiler notice a new one.
                let Self { $($field),* } = new;
                $(if *$field != old.$field { self.$field.clone_from($field); })*
            };
        }
        adopt! {
            corners, white_is_darker, mirrored, start, masks, colours, white, black, event,
            time_control
        }
    }
}
