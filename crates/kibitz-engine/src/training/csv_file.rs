//! Reading positions and scores from a CSV file.

use csv::{ReaderBuilder, StringRecord, Trim};
use shakmaty::{Chess, Color, Position};

use super::samples::SampleCollector;
use crate::{Score, read_fen};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The names that a column may have, in lower case and without spaces or signs.
const FEN_NAMES: [&str; 2] = ["fen", "position"];
const SCORE_NAMES: [&str; 6] = ["score", "eval", "evaluation", "cp", "centipawns", "scorecp"];
const GAME_NAMES: [&str; 3] = ["game", "gameid", "gamenumber"];
/// The header is looked for in so many rows, below any title.
const MAX_HEADER_ROWS: usize = 20;

/// What is wrong with a row, or with the whole file.
#[derive(Debug, thiserror::Error)]
pub(super) enum CsvError {
    #[error("no columns of FEN and score were found; begin the file with the line `fen,score`")]
    NoColumns,
    #[error("{bad} of {total} rows are bad; correct them")]
    MostlyBad { bad: usize, total: usize },
    #[error("`{0}` is no score; write White's whole centipawns like -35, or a mate like #-4")]
    Score(String),
    #[error(transparent)]
    Fen(#[from] crate::FenError),
}

struct CsvColumns {
    separator: u8,
    /// The rows up to the header.
    skipped: usize,
    fen: usize,
    score: usize,
    game: Option<usize>,
}

/// Collects at most `most_games` games, and reports each bad row with its line number.
pub(super) fn read(
    text: &str,
    most_games: u64,
    collector: &mut SampleCollector,
    report: &mut dyn FnMut(usize, CsvError),
) -> Result<(), CsvError> {
    let columns = (SEPARATORS
        .into_iter()
        .find_map(|s| CsvColumns::find(text, s)))
    .ok_or(CsvError::NoColumns)?;
    let (mut games, mut good, mut bad) = (0, 0, 0);
    let mut previous = (String::new(), u64::MAX);
    for (line, row) in rows(text, columns.separator).skip(columns.skipped) {
        let cell = |column| row.get(column).unwrap_or_default();
        let labelled = read_fen(cell(columns.fen))
            .map_err(CsvError::from)
            .and_then(|position| Ok((position, read_score(cell(columns.score))?)));
        let Ok((position, score)) = labelled.map_err(|fault| report(line, fault)) else {
            bad += 1;
            continue;
        };
        let (name, ply) = (columns.game.map_or("", cell), ply(&position));
        // Without names, a game is a run of rows whose move numbers rise.
        if name != previous.0 || name.is_empty() && ply <= previous.1 {
            games += 1;
            collector.begin_game(name);
            previous.0 = name.to_owned();
        }
        if games > most_games {
            break;
        }
        (previous.1, good) = (ply, good + 1);
        collector.add(&position, score);
    }
    if bad > good {
        Err(CsvError::MostlyBad {
            bad,
            total: bad + good,
        })
    } else {
        Ok(())
    }
}

/// The rows that hold anything, with their lines. A row is one line, so that a stray quote spoils
/// no other.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false);
    reader.trim(Trim::All).buffer_capacity(256);
    let cells = move |line: &str| {
        if line.contains('"') {
            (reader.from_reader(line.as_bytes()).records().next()?).ok()
        } else {
            Some(line.split(char::from(separator)).map(str::trim).collect())
        }
    };
    let rows = (1..).zip(text.lines());
    rows.filter_map(move |(number, line)| Some((number, cells(line)?)))
        .filter(|(_, row)| row.iter().any(|cell| !cell.is_empty()))
}

impl CsvColumns {
    /// By the header. Without one, the only two columns are told apart by what they hold.
    fn find(text: &str, separator: u8) -> Option<Self> {
        let opening = || rows(text, separator).take(MAX_HEADER_ROWS).enumerate();
        let columns = |skipped, fen, score, game| Self {
            separator,
            skipped,
            fen,
            score,
            game,
        };
        let by_header = opening().find_map(|(index, (_, row))| {
            let plain = |cell: &str| {
                cell.to_lowercase()
                    .replace(|c: char| !c.is_alphabetic(), "")
            };
            let named = |names: &[&str]| row.iter().position(|c| names.contains(&&*plain(c)));
            let (fen, score) = (named(&FEN_NAMES)?, named(&SCORE_NAMES)?);
            Some(columns(index + 1, fen, score, named(&GAME_NAMES)))
        });
        by_header.or_else(|| {
            // If a header names no score column, a column of numbers could be anything.
            let is_header = |row: &StringRecord| row.iter().any(|c| c.eq_ignore_ascii_case("fen"));
            if opening().any(|(_, (_, row))| is_header(&row)) {
                return None;
            }
            opening().find_map(|(_, (_, row))| {
                let filled = || row.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
                let (fen, _) = filled().find(|(_, cell)| read_fen(cell).is_ok())?;
                let (score, _) = filled().find(|(_, cell)| read_score(cell).is_ok())?;
                (filled().count() == 2).then(|| columns(0, fen, score, None))
            })
        })
    }
}

fn ply(position: &Chess) -> u64 {
    2 * u64::from(position.fullmoves().get()) + position.turn().fold_wb(0, 1)
}

/// White's centipawns, or a mate. A fraction is refused, since it probably counts pawns.
fn read_score(cell: &str) -> Result<Score, CsvError> {
    let text = cell
        .replace(['−', '–'], "-")
        .replace(char::is_whitespace, "");
    let whole = [".0", ",0"].iter().find_map(|end| text.strip_suffix(end));
    let score = match text.strip_prefix('#') {
        Some(moves) => moves.parse::<i32>().map(|number| Score::Mate {
            winner: Color::from_white(!moves.starts_with('-')),
            moves: number.unsigned_abs(),
        }),
        None => whole
            .unwrap_or(&text)
            .parse()
            .map(|cp| Score::for_mover(Color::White, cp)),
    };
    score.map_err(|_| CsvError::Score(cell.to_owned()))
}
