//! The lines that an engine writes, as types.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use crate::{Line, Score};

/// Names are cut to this length, since an engine's is shown in panels and all its options' are
/// stored.
pub(super) const MAX_NAME: usize = 60;

pub(super) enum UciReply {
    Name(String),
    Option(String),
    UciOk,
    ReadyOk,
    Info(Info),
    /// The move, if it is legal.
    BestMove(Option<UciMove>),
    Other,
}

/// An `info` line that holds a score.
pub(super) struct Info {
    pub depth: u32,
    /// Which of the best lines it is, from 1.
    pub rank: usize,
    /// Whether the true score is only known to lie beyond this one.
    pub is_bound: bool,
    pub line: Line,
}

impl UciReply {
    /// Reads a line that was written while this position was searched.
    pub fn read(text: &str, position: &Chess) -> Self {
        let words: Vec<&str> = text
            .trim_start_matches('\u{feff}')
            .split_whitespace()
            .collect();
        match words.as_slice() {
            ["id", "name", words @ ..] => Self::Name(name(words)),
            ["option", "name", rest @ ..] => {
                let words = rest.split(|word| *word == "type").next();
                Self::Option(name(words.unwrap_or_default()))
            }
            ["uciok", ..] => Self::UciOk,
            ["readyok", ..] => Self::ReadyOk,
            ["info", rest @ ..] => info(rest, position).map_or(Self::Other, Self::Info),
            ["bestmove", rest @ ..] => Self::BestMove(legal_moves(rest, position).first().copied()),
            _ => Self::Other,
        }
    }
}

fn name(words: &[&str]) -> String {
    let name = words.join(" ").replace(char::is_control, "");
    name.chars().take(MAX_NAME).collect()
}

fn info(words: &[&str], position: &Chess) -> Option<Info> {
    let words = words.split(|word| *word == "string").next()?;
    let after = |name: &str| Some(&words[words.iter().position(|word| *word == name)? + 1..]);
    let number = |name| after(name)?.first()?.parse::<u32>().ok();
    let score = match after("score")? {
        ["cp", number, ..] => Score::for_mover(position.turn(), number.parse().ok()?),
        ["mate", number, ..] => Score::mate_for_mover(position.turn(), number.parse().ok()?),
        _ => return None,
    };
    let written = after("pv").unwrap_or_default();
    let moves = legal_moves(written, position);
    // Such a line is about some other position.
    if moves.is_empty() && !written.is_empty() {
        return None;
    }
    Some(Info {
        depth: number("depth").unwrap_or(0),
        rank: number("multipv").unwrap_or(1).max(1) as usize,
        is_bound: words.contains(&"lowerbound") || words.contains(&"upperbound"),
        line: Line { score, moves },
    })
}

/// The moves that words name, up to the first that is not legal.
fn legal_moves(words: &[&str], from: &Chess) -> Vec<UciMove> {
    let mut position = from.clone();
    let play = |word: &&str| {
        let uci: UciMove = word.to_ascii_lowercase().parse().ok()?;
        let legal = uci.to_move(&position).ok()?;
        position.play_unchecked(legal);
        Some(legal.to_uci(from.castles().mode()))
    };
    words.iter().map_while(play).collect()
}
