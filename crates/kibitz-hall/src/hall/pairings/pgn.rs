//! Pairings as a PGN of tags. Any moves are ignored.

use super::{PairingEntry, ParseError, cells, player_tags};
use kibitz_game::{Game, GameResult, PgnReader};

/// The tags besides the players' that hold for a game before it is played.
const COPIED_TAGS: [&str; 4] = ["Event", "Site", "Date", "Section"];

pub(super) fn is_pgn(text: &str) -> bool {
    let names_white = |tag: &str| {
        let name = tag.trim_start().split([' ', '\t', '"', '“']).next();
        name.is_some_and(|name| name.eq_ignore_ascii_case("white"))
    };
    text.split('[').skip(1).any(names_white)
}

pub(super) fn entries(text: &str) -> Result<Vec<PairingEntry>, ParseError> {
    let mut entries = Vec::new();
    for read in PgnReader::new(text.as_bytes()) {
        let read = read.map_err(|error| ParseError::Pgn(error.to_string()))?;
        let problem = || read.problems.last().map(ToString::to_string);
        entries.push(entry(
            read.game
                .as_ref()
                .ok_or_else(|| ParseError::Pgn(problem().unwrap_or_default()))?,
        ));
    }
    Ok(entries)
}

fn entry(game: &Game) -> PairingEntry {
    let given = |name: &str| {
        let tag = game
            .tags
            .iter()
            .find(|tag| tag.0.eq_ignore_ascii_case(name));
        let is_known = |value: &String| value.contains(|c| !"?.".contains(c));
        // A player who is not known yet is no bye.
        let is_player = name == "White" || name == "Black";
        let value = tag.map(|tag| cells::tidy(&tag.1));
        value.filter(|value| is_known(value) || (is_player && cells::is_unknown(value)))
    };
    let names = COPIED_TAGS
        .into_iter()
        .map(str::to_owned)
        .chain(player_tags());
    let round = given("Round").unwrap_or_default();
    // "3.2" is board 2 of round 3.
    let (round, board) = round.split_once('.').unwrap_or((&round, ""));
    let mut result = given("Result").unwrap_or_default();
    let is_unplayed = given("Termination").is_some_and(|how| cells::is_unplayed(&how))
        || game.ending.map(|ending| ending.result) == Some(GameResult::BothLose);
    // A flag fall is a "time forfeit", and has moves.
    if is_unplayed && game.plies.is_empty() {
        result += " forfeit";
    }
    PairingEntry {
        round: cells::round(round),
        boards: [&given("Board").unwrap_or_default(), board].map(cells::board),
        tags: names
            .filter_map(|name| Some((name.clone(), given(&name)?)))
            .collect(),
        result,
    }
}
