//! The link that opens a game on Lichess's analysis board.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use shakmaty::Chess;

use crate::{Game, Start, pgn};

const HOME: &str = "https://lichess.org/";
const ANALYSIS: &str = "https://lichess.org/analysis";
/// Lichess reads 2,048 characters of a request's first line.
const MAX_LINK_LENGTH: usize = 2000;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// A link to a game on Lichess's analysis board.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct LichessLink {
    /// The address.
    pub url: String,
    /// How many plies at the start did not fit. The link begins from the position after them.
    pub skipped: usize,
}

impl Game {
    /// The link to the moves of the game, or to its position if it has none. While the game is
    /// being played on Lichess, it leads to the site's first page and not to an analysis.
    pub fn lichess_link(&self) -> LichessLink {
        self.lichess_link_within(MAX_LINK_LENGTH)
    }

    #[doc(hidden)]
    pub fn lichess_link_within(&self, longest: usize) -> LichessLink {
        if self.forbids_advice() {
            let url = HOME.to_owned();
            return LichessLink { url, skipped: 0 };
        }
        // Lichess reads a plus as a space, and a browser does not send what follows a hash.
        let moves: Vec<String> = self
            .sans()
            .iter()
            .map(|name| escape(&name.san.to_string()))
            .collect();
        let positions = self.positions();
        let mut length: usize = moves.iter().map(|name| name.len() + 1).sum();
        for (skipped, name) in moves.iter().enumerate() {
            if length <= longest {
                let opening = self.opening(&positions[skipped]);
                if opening.len() + length - 1 <= longest {
                    let url = opening + &moves[skipped..].join("_");
                    return LichessLink { url, skipped };
                }
            }
            length -= name.len() + 1;
        }
        let rules = if self.start.is_chess960() {
            "chess960"
        } else {
            "standard"
        };
        LichessLink {
            url: format!("{ANALYSIS}/{rules}/{}", self.to_fen().replace(' ', "_")),
            skipped: moves.len(),
        }
    }

    /// All of a link that stands before its moves.
    fn opening(&self, position: &Chess) -> String {
        let start = Start::new(position.clone());
        let mut tags = String::new();
        if start.is_chess960() {
            tags += &pgn::tag("Variant", "Chess960");
        }
        if !start.is_usual() {
            tags += &pgn::tag("FEN", &start.to_string());
        }
        format!("{ANALYSIS}/pgn/{}", escape(&tags))
    }
}

fn escape(text: &str) -> String {
    utf8_percent_encode(&text.replace([' ', '\n'], "_"), ESCAPED).to_string()
}
