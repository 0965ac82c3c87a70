//! Checks on a value as it is read, so that an error has its line.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// A number within a range. `unit` follows "give" in the message.
pub fn within<'de, D: Deserializer<'de>, T: Deserialize<'de> + PartialOrd + Display>(
    range: RangeInclusive<T>,
    unit: &str,
    from: D,
) -> Result<T, D::Error> {
    let (amount, least, most) = (T::deserialize(from)?, range.start(), range.end());
    if range.contains(&amount) {
        Ok(amount)
    } else {
        Err(D::Error::custom(format!(
            "{amount} is out of range; give {unit} from {least} to {most}"
        )))
    }
}

/// The version of a file, of which this release reads those up to `NEWEST`.
pub(super) fn version_up_to<'de, D: Deserializer<'de>, const NEWEST: u32>(
    from: D,
) -> Result<u32, D::Error> {
    match u32::deserialize(from)? {
        known if (1..=NEWEST).contains(&known) => Ok(known),
        other => Err(D::Error::custom(format!(
            "this Kibitz reads version {NEWEST}, not {other}; update Kibitz, or write \
             `version: {NEWEST}`"
        ))),
    }
}

/// The same for a file that Kibitz never writes, and whose version it need not keep.
pub fn known_version<'de, D: Deserializer<'de>, const NEWEST: u32>(
    from: D,
) -> Result<(), D::Error> {
    version_up_to::<_, NEWEST>(from).map(drop)
}
