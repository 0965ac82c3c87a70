//! Where a broadcast round takes its games.

use std::net::IpAddr;

use ureq::http::Uri;

use crate::broadcast::BroadcastError;

const ID_LENGTH: usize = 8;

pub(super) fn is_id(text: &str) -> bool {
    text.len() == ID_LENGTH && text.bytes().all(|c| c.is_ascii_alphanumeric())
}

/// A round, and the scheme, host and port of its site.
#[derive(Debug, PartialEq)]
pub(in crate::broadcast) struct RoundUrl {
    pub site: String,
    pub id: String,
    pub is_local: bool,
}

impl RoundUrl {
    /// Reads a round's id, which is then on `site`, or any address of the round or of its games.
    pub fn new(typed: &str, site: &str) -> Result<Self, BroadcastError> {
        // What was typed is never quoted, since it may be the token.
        let refuse = |why: &str| BroadcastError(why.to_owned());
        let no_round = || {
            refuse(
                "that names no broadcast round; give the round's address on Lichess, or the 8 \
                 letters and digits at its end",
            )
        };
        let text = match typed.trim() {
            text if text.contains("://") => text.to_owned(),
            text if text.contains('/') => format!("https://{text}"),
            id => format!("{}/api/broadcast/round/{id}", site.trim_end_matches('/')),
        };
        let uri: Uri = text.parse().map_err(|_| no_round())?;
        let steps: Vec<&str> = uri.path().split('/').filter(|s| !s.is_empty()).collect();
        let id = match steps[..] {
            ["api", "broadcast", "round", id, ..] | ["broadcast", _, _, id, ..] => id,
            _ => return Err(no_round()),
        };
        let (Some(host), true) = (uri.host(), is_id(id)) else {
            return Err(no_round());
        };
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        let is_local = host == "localhost" || address.is_ok_and(|address| address.is_loopback());
        let scheme = match uri.scheme_str() {
            Some("https") => "https",
            Some("http") if is_local => "http",
            _ => return Err(refuse("the token would travel unencrypted; use https://")),
        };
        let port = uri.port().map_or(String::new(), |port| format!(":{port}"));
        let (site, id) = (format!("{scheme}://{host}{port}"), id.to_owned());
        Ok(Self { site, id, is_local })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SITE: &str = "https://lichess.example/";

    #[test]
    fn a_round_is_known_by_its_id_or_by_any_of_its_addresses() {
        for typed in [
            " aB3dEf7h\n",
            "https://lichess.example/broadcast/club-open/round-12/aB3dEf7h",
            "lichess.example/broadcast/openopen/round-1/aB3dEf7h/gameGame#boards",
            "https://lichess.example/api/broadcast/round/aB3dEf7h/push",
        ] {
            let RoundUrl { site, id, .. } = RoundUrl::new(typed, SITE).unwrap();
            assert_eq!([site, id], ["https://lichess.example", "aB3dEf7h"]);
        }
    }

    #[test]
    fn a_tournament_a_token_and_plain_http_are_refused_without_being_quoted() {
        for typed in [
            "https://lichess.example/broadcast/club-open/aB3dEf7h",
            "lip_aB3dEf7haB3dEf7h",
            "http://lichess.example/broadcast/a/b/aB3dEf7h",
        ] {
            assert!(!RoundUrl::new(typed, SITE).unwrap_err().0.contains("aB3d"));
        }
    }
}
