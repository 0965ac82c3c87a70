//! The address of a phone whose browser is the camera.

use std::fmt;

const NAME: &str = "phone";

/// `phone` or `phone://HOST:PORT`. A number may follow, as in `phone 2` or `phone://HOST:PORT/2`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PhoneAddress {
    /// Where to listen, in place of the setting.
    pub listen: Option<String>,
    number: Option<usize>,
}

impl PhoneAddress {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_at_checked(NAME.len())?;
        name.eq_ignore_ascii_case(NAME).then_some(())?;
        let (listen, number) = match rest.strip_prefix("://") {
            Some(rest) => rest.split_once('/').unwrap_or((rest, "")),
            None if rest.is_empty() || rest.starts_with(' ') => ("", rest.trim()),
            None => return None,
        };
        let number = match number {
            "" => None,
            number => Some(number.parse::<u16>().ok()?.into()),
        };
        let listen = (!listen.is_empty()).then(|| listen.to_owned());
        // It is shown in messages, so it must not hold a password.
        (!rest.contains(['@', '?'])).then_some(Self { listen, number })
    }

    /// The phone of this board, unless the address has a number of its own.
    pub fn for_board(mut self, board: usize) -> Self {
        self.number.get_or_insert(board);
        self
    }

    /// What its pairing, its profile and its games are kept under, whichever phone is paired.
    pub fn number(&self) -> usize {
        self.number.unwrap_or(1)
    }

    /// The text that is read as this address again.
    pub fn to_typed(&self) -> String {
        match &self.listen {
            Some(listen) => format!("{NAME}://{listen}/{}", self.number()),
            None => self.to_string(),
        }
    }
}

impl fmt::Display for PhoneAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{NAME} {}", self.number())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phone_takes_the_number_of_its_board_unless_it_has_one() {
        let typed = |text| Some(PhoneAddress::parse(text)?.for_board(3).to_typed());
        for (text, expected) in [
            ("phone", "phone 3"),
            ("Phone 12", "phone 12"),
            ("phone://[::1]:8443", "phone://[::1]:8443/3"),
            ("phone://den:8443/2", "phone://den:8443/2"),
        ] {
            assert_eq!(typed(text).as_deref(), Some(expected));
            assert_eq!(typed(expected).as_deref(), Some(expected));
        }
        for other in [
            "phones",
            "phone.mp4",
            "phone one",
            "phone2",
            "phone://a:b@den",
        ] {
            assert_eq!(typed(other), None, "{other}");
        }
    }
}
