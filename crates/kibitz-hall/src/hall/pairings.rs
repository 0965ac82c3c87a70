//! Who plays whom, from a PGN of tags, a TRF, a CSV or a workbook.

mod cells;
mod columns;
mod pgn;
mod spreadsheet;
mod table;
mod title;
mod trf;

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub(super) use self::cells::{name_key, round as round_name};
pub(super) use self::trf::columns as trf_columns;
use kibitz_game::{GameResult, cause, whole_text};

/// The suffixes that follow `White` or `Black` in the tags about a player.
pub(super) const PLAYER_TAGS: [&str; 6] = ["", "Elo", "Title", "FideId", "Team", "Country"];

/// Far more than the pairings of any event take as text.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// Names and values of PGN tags.
pub(super) type Tags = Vec<(String, String)>;

/// The pairings of one round or of several.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pairings {
    pub(super) sheets: Vec<RoundPairings>,
    /// The round that is meant, if somebody has said.
    #[serde(default)]
    pub(super) chosen: Option<String>,
}

/// One round's pairings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct RoundPairings {
    /// Empty if the file does not say.
    pub name: String,
    pub pairs: Vec<PairedPlayers>,
    pub byes: Vec<Bye>,
    /// Whether the file has a result for each pair.
    pub is_played: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PairedPlayers {
    pub board: usize,
    pub tags: Tags,
    pub absent: Option<Absent>,
    /// It counts only in a round before the one that is played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<GameResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Bye {
    pub player: String,
    pub points: Points,
    /// The player's rating and other tags, as White's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Tags,
}

/// Who did not come to a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Absent {
    /// Black wins.
    White,
    /// White wins.
    Black,
    /// Nobody wins.
    Both,
}

/// What a bye is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Points {
    /// As a loss.
    Zero,
    /// As a draw.
    Half,
    /// As a win.
    One,
}

/// Why pairings were refused: one line with the file, the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PairingsError(String);

/// Why a file's text holds no pairings that can be used.
#[derive(Debug, thiserror::Error)]
pub(super) enum ParseError {
    #[error("it holds no pairings; name both players of each game")]
    Empty,
    #[error("no columns of players were found; head them White and Black")]
    NoPlayerColumns,
    #[error(
        "line {0} has more cells than there are headings; put a name that holds a comma in double \
         quotes"
    )]
    TooManyCells(u64),
    #[error("it is neither text nor a workbook; save the pairings as .xlsx, .ods, CSV, TRF or PGN")]
    NotText,
    #[error("it is too large for pairings; check the file's name")]
    LargeText,
    #[error("it is damaged, or no workbook; save the pairings as .xlsx, .ods or CSV")]
    Workbook,
    #[error("the workbook is too large; save the pairings in one of their own")]
    LargeWorkbook,
    #[error("line {0} is no player's line of a TRF, or repeats a number; export the file again")]
    TrfLine(usize),
    #[error("player {0} and the opponent disagree on round {1}; export the TRF again")]
    TrfOpponent(usize, usize),
    /// The PGN reader's own message.
    #[error("{0}")]
    Pgn(String),
}

/// One game of a PGN or one row of a table, as it is written there.
#[derive(Default)]
struct PairingEntry {
    round: String,
    /// Candidates for its board number, the likelier first.
    boards: [Option<usize>; 2],
    tags: Tags,
    result: String,
}

/// The names of the tags that are about one player or the other.
pub(crate) fn player_tags() -> impl Iterator<Item = String> {
    PLAYER_TAGS
        .iter()
        .flat_map(|end| ["White", "Black"].map(|side| side.to_owned() + end))
}

/// A tag's value, or an empty string.
pub(super) fn value<'a>(tags: &'a [(String, String)], name: &str) -> &'a str {
    let tag = tags.iter().find(|tag| tag.0 == name);
    tag.map_or("", |tag| &tag.1)
}

impl Pairings {
    /// Reads a file. Its content decides the format, not its name.
    pub fn load(path: &Path) -> Result<Self, PairingsError> {
        let refuse = |fault: String| PairingsError(format!("{}: {fault}", path.display()));
        let mut bytes = Vec::new();
        let read = |file: File| file.take(spreadsheet::MAX_BYTES).read_to_end(&mut bytes);
        File::open(path).and_then(read).map_err(|error| {
            let cause = cause(&error);
            refuse(format!(
                "the pairings cannot be read ({cause}); check the file's name"
            ))
        })?;
        Self::parse(&bytes, path).map_err(|error| refuse(error.to_string()))
    }

    /// `path` is for a warning.
    pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Self, ParseError> {
        let entries = if bytes.starts_with(spreadsheet::SIGNATURE) {
            spreadsheet::entries(bytes)
        } else if bytes.len() > MAX_TEXT_BYTES {
            Err(ParseError::LargeText)
        } else {
            match whole_text(bytes).map_err(|_| ParseError::NotText)? {
                text if trf::is_trf(&text) => trf::entries(&text),
                text if pgn::is_pgn(&text) => pgn::entries(&text),
                text => table::entries(&text),
            }
        };
        let mut rounds: Vec<Vec<PairingEntry>> = Vec::new();
        for entry in entries? {
            match rounds.iter_mut().find(|same| same[0].round == entry.round) {
                Some(round) => round.push(entry),
                None => rounds.push(vec![entry]),
            }
        }
        rounds.sort_by(|a, b| natord::compare(&a[0].round, &b[0].round));
        let sheets: Vec<RoundPairings> = rounds
            .into_iter()
            .map(|round| RoundPairings::of(round, path))
            .collect();
        if sheets.iter().all(|sheet| sheet.pairs.is_empty()) {
            Err(ParseError::Empty)
        } else {
            Ok(Self {
                sheets,
                chosen: None,
            })
        }
    }

    pub fn has_several_rounds(&self) -> bool {
        self.sheets.len() > 1
    }

    /// Selects one round of the file. Pairings that name no round take this name.
    pub fn of_round(mut self, name: &str) -> Result<Self, PairingsError> {
        let name = cells::round(name);
        match &mut self.sheets[..] {
            [only] if only.name.is_empty() => only.name.clone_from(&name),
            sheets if sheets.iter().all(|sheet| sheet.name != name) => {
                let names: Vec<&str> = sheets.iter().map(|sheet| &*sheet.name).collect();
                let names = names.join(", ");
                let fault = format!("the pairings have no round {name}; choose from {names}");
                return Err(PairingsError(fault));
            }
            _ => {}
        }
        self.chosen = Some(name);
        Ok(self)
    }
}

impl RoundPairings {
    pub fn has_results(&self) -> bool {
        self.is_played || self.pairs.iter().any(|pair| pair.result.is_some())
    }

    fn of(entries: Vec<PairingEntry>, path: &Path) -> Self {
        let mut sheet = Self {
            name: entries[0].round.clone(),
            is_played: true,
            ..Self::default()
        };
        let mut numbers = Vec::new();
        for PairingEntry {
            boards,
            mut tags,
            result,
            ..
        } in entries
        {
            let [white, black] = ["White", "Black"].map(|colour| value(&tags, colour));
            let has_result = result.contains(|c: char| c.is_numeric() || "+=".contains(c));
            let bye = |player: &str, nobody, side: usize| {
                if cells::is_vacant(nobody) && !has_result {
                    tracing::warn!(
                        "{}: {player} has no opponent, and gets a bye of one point; name the \
                         opponent, or write bye and the points",
                        path.display()
                    );
                }
                Bye {
                    player: player.to_owned(),
                    points: cells::bye_points(nobody, &result, side),
                    tags: Vec::from_iter(PLAYER_TAGS[1..].iter().filter_map(|suffix| {
                        let own = value(&tags, &format!("{}{suffix}", ["White", "Black"][side]));
                        (!own.is_empty()).then(|| (format!("White{suffix}"), own.to_owned()))
                    })),
                }
            };
            let is_unknown = [white, black].map(cells::is_unknown);
            match [white, black].map(cells::is_nobody) {
                [true, true] => {}
                [true, _] | [_, true] if is_unknown.contains(&true) => {}
                [false, true] => sheet.byes.push(bye(white, black, 0)),
                [true, false] => sheet.byes.push(bye(black, white, 1)),
                [false, false] if is_unknown == [true; 2] => {}
                [false, false] => {
                    if is_unknown.contains(&true) {
                        tracing::warn!(
                            "{}: {white} - {black} lacks a name; write it, or bye if there is no \
                             opponent",
                            path.display()
                        );
                    }
                    tags.retain(|tag| !cells::is_unknown(&tag.1));
                    let absent = cells::absent(&result);
                    let result = cells::result(&result).filter(|_| absent.is_none());
                    sheet.is_played &= absent.is_some() || result.is_some();
                    sheet.pairs.push(PairedPlayers {
                        board: 0,
                        tags,
                        absent,
                        result,
                    });
                    numbers.push(boards);
                }
            }
        }
        let distinct = |which: usize| {
            let boards: Vec<usize> = numbers.iter().map(|n| n[which]).collect::<Option<_>>()?;
            (HashSet::<&usize>::from_iter(&boards).len() == boards.len()).then_some(boards)
        };
        let boards = distinct(0).or_else(|| distinct(1)).unwrap_or_else(|| {
            if numbers.iter().flatten().any(Option::is_some) {
                tracing::warn!(
                    "{}: board numbers repeat or are missing, so the pairings are numbered from 1 \
                     in their order; give each a number of its own if that is wrong",
                    path.display()
                );
            }
            (1..=numbers.len()).collect()
        });
        sheet
            .pairs
            .iter_mut()
            .zip(boards)
            .for_each(|(pair, board)| pair.board = board);
        sheet.pairs.sort_by_key(|pair| pair.board);
        sheet
    }
}
