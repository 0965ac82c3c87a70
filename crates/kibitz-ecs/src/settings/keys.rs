//! Keys, and what each is bound to.

use std::fmt;
use std::str::FromStr;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The keys that have a word for a name. The others are letters, digits and `f1` to `f12`.
const WORDS: [&str; 4] = ["space", "enter", "tab", "backspace"];
/// The letters that the window keeps for looking round a game.
const WINDOW_KEYS: [&str; 4] = ["f", "h", "l", "u"];

/// A key of a keyboard, or of a clock that acts as one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Key(String);

/// A name that is no key's.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no key; write a letter, a digit, f1 to f12, space, enter, tab or backspace")]
pub struct UnknownKey(String);

impl FromStr for Key {
    type Err = UnknownKey;

    fn from_str(text: &str) -> Result<Self, UnknownKey> {
        let name = text.to_ascii_lowercase();
        let is_key = matches!(name.as_bytes(), [b'a'..=b'z' | b'0'..=b'9'])
            || WORDS.contains(&name.as_str())
            || (1..=12).any(|number| name == format!("f{number}"));
        is_key
            .then_some(Self(name))
            .ok_or_else(|| UnknownKey(text.to_owned()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What a key can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case", field_identifier)]
#[non_exhaustive]
pub enum KeyAction {
    /// Presses the clock.
    Press,
    /// Names a queen as the promoted piece.
    Queen,
    /// Names a rook.
    Rook,
    /// Names a bishop.
    Bishop,
    /// Names a knight.
    Knight,
    /// Pauses the clock, or ends the pause.
    Pause,
    /// Opens the set-up.
    SetUp,
    /// Starts the clock.
    Start,
    /// Closes the game.
    Stop,
    /// Closes the game, and starts the next one's clock as soon as the pieces stand ready.
    Restart,
    /// Prints the scoresheet.
    Print,
    /// Opens the game on Lichess.
    Lichess,
    /// Ends the game with White's resignation.
    WhiteResigns,
    /// Ends the game with Black's resignation.
    BlackResigns,
    /// Ends the game in an agreed draw.
    Draw,
    /// Ends the game on time, if a flag has fallen.
    ClaimFlag,
    /// Says yes to what an online game asks: a move that is unsure, or an offer.
    Confirm,
}

impl KeyAction {
    /// Whether it gives the game a result.
    #[doc(hidden)]
    pub fn is_result(self) -> bool {
        matches!(
            self,
            Self::WhiteResigns | Self::BlackResigns | Self::Draw | Self::ClaimFlag
        )
    }
}

impl fmt::Display for KeyAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SetUp => f.write_str("set_up"),
            Self::WhiteResigns => f.write_str("white_resigns"),
            Self::BlackResigns => f.write_str("black_resigns"),
            Self::ClaimFlag => f.write_str("claim_flag"),
            other => f.write_str(&format!("{other:?}").to_lowercase()),
        }
    }
}

impl Serialize for KeyAction {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

/// Why a key cannot be bound to an action.
#[derive(Debug, thiserror::Error)]
pub(super) enum BindingError {
    #[error("the window uses the key `{0}` itself; give `{1}` another")]
    Reserved(Key, KeyAction),
    #[error(
        "the key `{0}` is bound to both `{1}` and `{2}`; give one of them another key, or \"\" for \
         none"
    )]
    BoundTwice(Key, KeyAction, KeyAction),
}

/// The keys of each action. No key has two actions.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Keys(Vec<(KeyAction, Vec<Key>)>);

impl Keys {
    /// What a key does.
    pub fn action(&self, key: &Key) -> Option<KeyAction> {
        let (action, _) = self.0.iter().find(|(_, keys)| keys.contains(key))?;
        Some(*action)
    }

    /// The keys that do something.
    pub fn of(&self, action: KeyAction) -> &[Key] {
        let found = self.0.iter().find(|(other, _)| *other == action);
        found.map_or(&[], |(_, keys)| keys)
    }

    /// Leaves an action without a key.
    #[doc(hidden)]
    pub fn unbind(&mut self, action: KeyAction) {
        self.0.retain(|(other, _)| *other != action);
    }

    /// Each key that is bound.
    pub(super) fn all(&self) -> impl Iterator<Item = (KeyAction, &Key)> {
        self.0
            .iter()
            .flat_map(|(action, keys)| keys.iter().map(|key| (*action, key)))
    }

    /// These bindings in place of those that `base` has for the same actions.
    pub(super) fn over(self, mut base: Self) -> Result<Self, BindingError> {
        for (action, keys) in &mut base.0 {
            if let Some((_, own)) = self.0.iter().find(|(other, _)| other == action) {
                keys.clone_from(own);
            } else if action.is_result() || *action == KeyAction::Confirm {
                // Many clocks have no use for these, so the user's own bindings may take their keys.
                keys.retain(|key| self.action(key).is_none());
            }
        }
        for (action, key) in base.all() {
            if WINDOW_KEYS.contains(&key.0.as_str()) {
                return Err(BindingError::Reserved(key.clone(), action));
            }
            if let Some(first) = base.action(key).filter(|first| *first != action) {
                return Err(BindingError::BoundTwice(key.clone(), first, action));
            }
        }
        Ok(base)
    }
}

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_struct("Keys", &[], Self::default())
    }
}

impl<'de> Visitor<'de> for Keys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("keys like (press: \"p\")")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(action) = map.next_key::<KeyAction>()? {
            if self.0.iter().any(|(other, _)| *other == action) {
                return Err(M::Error::custom(format!(
                    "`{action}` is set twice; write both keys in one text, like \"p enter\""
                )));
            }
            let names: String = map.next_value()?;
            let names = if names == " " { "space" } else { &names };
            let keys = names.split([' ', ',']).filter(|name| !name.is_empty());
            let keys: Result<_, _> = keys.map(str::parse::<Key>).collect();
            self.0.push((action, keys.map_err(M::Error::custom)?));
        }
        Ok(self)
    }
}
