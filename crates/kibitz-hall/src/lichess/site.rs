//! The site that a token may be sent to.

use std::net::IpAddr;

use ureq::http::Uri;

use super::LichessError;

const ID_LENGTH: usize = 8;

/// Whether it can name a game, a round or a study. Nothing else goes into a request's path.
pub(crate) fn is_id(text: &str) -> bool {
    text.len() == ID_LENGTH && text.bytes().all(|c| c.is_ascii_alphanumeric())
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Site {
    /// The scheme, the host and the port.
    pub origin: String,
    pub is_local: bool,
}

impl Site {
    /// The site of any address on it.
    pub fn of(address: &str) -> Result<Self, LichessError> {
        let uri: Uri = address.trim().parse().map_err(|_| LichessError::BadSite)?;
        let host = uri.host().ok_or(LichessError::BadSite)?;
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        let is_local = host == "localhost" || address.is_ok_and(|address| address.is_loopback());
        let scheme = match uri.scheme_str() {
            Some("https") => "https",
            Some("http") if is_local => "http",
            _ => return Err(LichessError::Unencrypted),
        };
        let port = uri.port().map_or(String::new(), |port| format!(":{port}"));
        let origin = format!("{scheme}://{host}{port}");
        Ok(Self { origin, is_local })
    }
}
