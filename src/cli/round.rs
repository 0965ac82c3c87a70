//! `kibitz round`: gives a command to a running hall, with or without a window.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};

use super::outcome::{Failure, Outcome};
use super::terminal;
use kibitz_game::GameResult;
use kibitz_hall::hall::{
    Absent, Pairings, Points, Round, RoundCommand, RoundStage, ask_running_halls, last_saved_round,
};

#[derive(Args)]
pub(super) struct RoundFlags {
    #[command(subcommand)]
    subcommand: Option<RoundSubcommand>,
    /// The folder in which the running Kibitz saves its games, if it was given one
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Subcommand)]
enum RoundSubcommand {
    /// Load the next round's pairings, or corrected ones for this round
    #[command(after_help = "Example:\n  kibitz round pair round-2.csv")]
    Pair {
        /// An .xlsx, .ods, CSV, TRF or PGN file
        file: PathBuf,
        /// The round to take from a file that has several, or the name of one that has none
        #[arg(long, value_name = "N")]
        round: Option<String>,
    },
    /// Start the round; whatever has been played is a warm-up
    #[command(after_help = "Example:\n  kibitz round start")]
    Start {
        /// Count the games that are in progress
        #[arg(long)]
        late: bool,
    },
    /// End the round; later moves are saved but not broadcast
    #[command(after_help = "Example:\n  kibitz round close")]
    Close,
    /// Undo `close`
    #[command(after_help = "Example:\n  kibitz round reopen")]
    Reopen,
    /// Go on to the next round, which waits to be started
    #[command(after_help = "Example:\n  kibitz round next")]
    Next,
    /// Undo `start`: the games so far become warm-ups
    #[command(after_help = "Example:\n  kibitz round warm-up")]
    WarmUp,
    /// End the event, and broadcast every game again
    #[command(after_help = "Example:\n  kibitz round free")]
    Free,
    /// Name the players of a board
    #[command(after_help = "Example:\n  kibitz round seat 4 \"Menchik, Vera\" \"Euwe, Max\"")]
    Seat {
        board: usize,
        white: String,
        black: String,
    },
    /// Give each player of a board the other's colour
    #[command(after_help = "Example:\n  kibitz round swap 2")]
    Swap { board: usize },
    /// Say that a pair sits at another board
    #[command(after_help = "Example:\n  kibitz round move 3 9")]
    Move {
        board: usize,
        to: usize,
        /// Their game goes on there; set its position up first
        #[arg(long)]
        with_game: bool,
    },
    /// Say who did not come
    #[command(after_help = "Example:\n  kibitz round forfeit 5 black")]
    Forfeit { board: usize, absent: AbsentFlag },
    /// Give a player a bye
    #[command(after_help = "Example:\n  kibitz round bye \"Lasker, Emanuel\" half")]
    Bye {
        player: String,
        #[arg(default_value = "1")]
        points: PointsFlag,
    },
    /// Enter a board's result
    #[command(after_help = "Example:\n  kibitz round result 1 1/2")]
    Result {
        board: usize,
        result: ResultFlag,
        /// Correct a result of this earlier round
        #[arg(long, value_name = "N")]
        round: Option<String>,
    },
    /// Print the standings and the crosstable as CSV
    #[command(after_help = "Example:\n  kibitz round standings > standings.csv")]
    Standings {
        /// Print the teams' scores instead
        #[arg(long)]
        teams: bool,
    },
    /// Print the results of all rounds, for a pairing program or for rating
    #[command(after_help = "Example:\n  kibitz round results --format trf > results.trf")]
    Results {
        #[arg(long, default_value = "csv")]
        format: ResultsFormat,
    },
    /// Say which of a board's games is the pairing's; with none, it is the next to begin
    #[command(after_help = "Example:\n  kibitz round hold 3 2")]
    Hold { board: usize, game: Option<usize> },
    /// Give a board another number; the board that had it takes this one's
    #[command(after_help = "Example:\n  kibitz round renumber 1 4")]
    Renumber { board: usize, to: usize },
}

#[derive(Clone, Copy, ValueEnum)]
enum ResultsFormat {
    Csv,
    Trf,
}

#[derive(Clone, Copy, ValueEnum)]
enum AbsentFlag {
    White,
    Black,
    Both,
    Nobody,
}

#[derive(Clone, Copy, ValueEnum)]
enum PointsFlag {
    #[value(name = "1", alias = "full")]
    One,
    #[value(aliases = ["0.5", "1/2", "½"])]
    Half,
    #[value(name = "0", alias = "zero")]
    Zero,
    None,
}

#[derive(Clone, Copy, ValueEnum)]
enum ResultFlag {
    #[value(name = "1-0")]
    White,
    #[value(name = "0-1")]
    Black,
    #[value(name = "1/2", aliases = ["1/2-1/2", "½-½", "½", "draw"])]
    Draw,
    #[value(name = "0-0")]
    BothLose,
    #[value(name = "1/2-0", alias = "½-0")]
    WhiteHalf,
    #[value(name = "0-1/2", alias = "0-½")]
    BlackHalf,
    #[value(alias = "*")]
    None,
}

impl RoundSubcommand {
    /// `None` if it only asks for a report.
    fn command(self) -> Result<Option<RoundCommand>, Failure> {
        Ok(Some(match self {
            Self::Standings { .. } | Self::Results { .. } => return Ok(None),
            Self::Pair { file, round } => RoundCommand::Pair(pairings(&file, round.as_deref())?),
            Self::Start { late: false } => RoundCommand::Start,
            Self::Start { late: true } => RoundCommand::StartLate,
            Self::Close => RoundCommand::Close,
            Self::Reopen => RoundCommand::Reopen,
            Self::Next => RoundCommand::Next,
            Self::WarmUp => RoundCommand::WarmUp,
            Self::Free => RoundCommand::Free,
            Self::Seat {
                board,
                white,
                black,
            } => RoundCommand::Seat {
                board,
                white,
                black,
            },
            Self::Swap { board } => RoundCommand::SwapColours { board },
            Self::Move {
                board,
                to,
                with_game: false,
            } => RoundCommand::Move { board, to },
            Self::Move {
                board,
                to,
                with_game: true,
            } => RoundCommand::Carry { board, to },
            Self::Forfeit { board, absent } => RoundCommand::Forfeit {
                board,
                absent: match absent {
                    AbsentFlag::White => Some(Absent::White),
                    AbsentFlag::Black => Some(Absent::Black),
                    AbsentFlag::Both => Some(Absent::Both),
                    AbsentFlag::Nobody => None,
                },
            },
            Self::Bye { player, points } => RoundCommand::Bye {
                player,
                points: match points {
                    PointsFlag::One => Some(Points::One),
                    PointsFlag::Half => Some(Points::Half),
                    PointsFlag::Zero => Some(Points::Zero),
                    PointsFlag::None => None,
                },
            },
            Self::Result {
                board,
                result,
                round,
            } => {
                let result = match result {
                    ResultFlag::White => Some(GameResult::WhiteWins),
                    ResultFlag::Black => Some(GameResult::BlackWins),
                    ResultFlag::Draw => Some(GameResult::Draw),
                    ResultFlag::BothLose => Some(GameResult::BothLose),
                    ResultFlag::WhiteHalf => Some(GameResult::WhiteHalf),
                    ResultFlag::BlackHalf => Some(GameResult::BlackHalf),
                    ResultFlag::None => None,
                };
                match round {
                    Some(round) => RoundCommand::CorrectResult {
                        round,
                        board,
                        result,
                    },
                    None => RoundCommand::SetResult { board, result },
                }
            }
            Self::Hold { board, game } => RoundCommand::Hold { board, game },
            Self::Renumber { board, to } => RoundCommand::Renumber { board, to },
        }))
    }

    /// What it prints of a round after the command.
    fn report(&self, round: &Round) -> String {
        match self {
            Self::Standings { teams: false } => round.standings().to_csv(),
            Self::Standings { teams: true } => round.standings().teams_to_csv(),
            Self::Results {
                format: ResultsFormat::Csv,
            } => round.results_to_csv(),
            Self::Results {
                format: ResultsFormat::Trf,
            } => round.standings().to_trf(&round.event),
            Self::Result {
                round: Some(name), ..
            } => {
                let corrected = round.all_rounds().find(|it| it.name == *name);
                corrected.unwrap_or(round).to_string()
            }
            _ => round.to_string(),
        }
    }
}

/// A file's pairings, of one round if that is given.
pub(super) fn pairings(file: &Path, round: Option<&str>) -> Result<Pairings, Failure> {
    let pairings = Pairings::load(file)?;
    match round {
        Some(round) => pairings
            .of_round(round)
            .map_err(|error| Failure::usage(format!("--round: {error}"))),
        None => {
            if pairings.has_several_rounds() {
                let name = file.display();
                tracing::info!(
                    "{name}: of its rounds, the first still to be played is taken; choose another with --round"
                );
            }
            Ok(pairings)
        }
    }
}

/// Prints the round as it stands afterwards.
pub(super) fn run(flags: RoundFlags) -> Result<Outcome, Failure> {
    let command = flags.subcommand.clone().map(RoundSubcommand::command);
    let command = command.transpose()?.flatten();
    let folder = flags
        .out
        .or_else(kibitz_ecs::settings::games_folder)
        .unwrap_or_default();
    let (mut rounds, mut refusal) = (Vec::new(), None);
    for reply in ask_running_halls(&folder, command.as_ref()) {
        match reply {
            Ok(round) => rounds.push(round),
            Err(reason) => refusal = Some(reason),
        }
    }
    if flags.subcommand.is_some() && command.is_none() {
        // A report is of one event, and is also wanted when the evening is over.
        let running = rounds.into_iter().find(|it| it.stage != RoundStage::Free);
        rounds = Vec::from_iter(running.or_else(|| last_saved_round(&folder)));
        refusal = rounds.is_empty().then(|| {
            let folder = folder.display();
            format!(
                "{folder}: no round has been played here; give the hall's --out, or load pairings"
            )
        });
    }
    if rounds.is_empty() {
        return Err(Failure::new(refusal.unwrap_or_else(|| {
            format!(
                "{}: no hall is saving its games here; start `watch` or `track` on several cameras \
                 or with --pairings, and give both commands the same --out",
                folder.display()
            )
        })));
    }
    refusal.iter().for_each(|reason| terminal::say(reason));
    let report = |round: &Round| match &flags.subcommand {
        Some(subcommand) => subcommand.report(round),
        None => round.to_string(),
    };
    terminal::print(&Vec::from_iter(rounds.iter().map(report)).join("\n"))?;
    Ok(Outcome::Done)
}
