//! Where a broadcast round takes its games.

use ureq::http::Uri;

use crate::broadcast::BroadcastError;
use crate::lichess::{Site, is_id};

/// A round, and its site.
#[derive(Debug, PartialEq)]
pub(in crate::broadcast) struct RoundUrl {
    pub site: Site,
    pub id: String,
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
        if uri.host().is_none() || !is_id(id) {
            return Err(no_round());
        }
        let site = Site::of(&text).map_err(|error| refuse(&error.to_string()))?;
        let id = id.to_owned();
        Ok(Self { site, id })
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
            let RoundUrl { site, id } = RoundUrl::new(typed, SITE).unwrap();
            assert_eq!([site.origin, id], ["https://lichess.example", "aB3dEf7h"]);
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
