//! The subcommands, and the messages for usage errors.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{Parser, Subcommand};

use super::analyse::AnalyseFlags;
use super::export::ExportFlags;
use super::locate::LocateFlags;
use super::outcome::Failure;
use super::play::PlayFlags;
use super::recording::RecordingFlags;
use super::replay::ReplayFlags;
use super::round::RoundFlags;
use super::screen::ScreenFlags;
use super::tangram::TangramFlags;
use kibitz_capture::{Address, without_secrets};

/// Watches a chess game through a camera, writes it down and shows it on an animated board.
///
/// With no command it opens the window on a built-in demo. With no screen either, it tracks the
/// demo and prints its PGN.
#[derive(Parser)]
#[command(
    name = "kibitz",
    version,
    after_help = "Examples:\n  kibitz\n  kibitz --exhibition\n  kibitz watch phone\n  kibitz watch 0\n  kibitz track game.mp4 > game.pgn"
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Read these settings in place of ~/.config/kibitz/config.ron
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub screen: ScreenFlags,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Track a game in the window
    #[command(after_help = "Example:\n  kibitz watch 0 --events moves.jsonl")]
    Watch {
        #[command(flatten)]
        flags: RecordingFlags,
        #[command(flatten)]
        screen: ScreenFlags,
    },
    /// Track without a window, and print each game's PGN at the end
    #[command(
        after_help = "Examples:\n  kibitz track game.mp4 > game.pgn\n  kibitz track 0 2 --boards 2 --pairings round-1.csv"
    )]
    Track(RecordingFlags),
    /// Show, start, close or change the round of a running `watch` or `track`
    #[command(
        after_help = "Examples:\n  kibitz round\n  kibitz round pair round-2.csv\n  kibitz round start"
    )]
    Round(RoundFlags),
    /// Unpair the phone of a running `watch` or `track`, and print the code that pairs another
    #[command(after_help = "Example:\n  kibitz pair 3")]
    Pair(super::pair::PairFlags),
    /// Send the moves that a stopped `watch` or `track` still held back, each when it is due
    #[command(
        after_help = "Example:\n  kibitz send club/.broadcast-5f3a9c1e.jsonl --folder club/broadcast"
    )]
    Send(super::send::SendFlags),
    /// Review games from a file in the window: step through them, try variations and take notes
    #[command(after_help = "Example:\n  kibitz replay games.pgn --game 3")]
    Replay(ReplayFlags),
    /// Print the built-in engine's score of each FEN, in centipawns from White's view
    #[command(
        after_help = "Example:\n  echo '4k3/8/8/8/8/8/3PP3/4K3 w - - 0 1' | kibitz eval --verdict"
    )]
    Eval(super::eval::EvalFlags),
    /// Run the built-in engine for a chess program, over UCI
    #[command(after_help = "Example:\n  echo 'go depth 10' | kibitz uci --no-book")]
    Uci(super::uci::UciFlags),
    /// Print a game of the built-in engine against itself
    #[command(after_help = "Example:\n  kibitz selfplay --depth 6 > game.pgn")]
    Selfplay(super::selfplay::SelfplayFlags),
    /// Train weights for the built-in engine
    #[cfg(feature = "train")]
    #[command(after_help = "Example:\n  kibitz train --games 2000 --out small")]
    Train(super::train::TrainFlags),
    /// Run the tangram exhibit, in which two teams race to lay a figure
    #[command(
        after_help = "Examples:\n  kibitz tangram\n  kibitz tangram 0 --exhibition\n  kibitz tangram table.jpg --side left --print\n  kibitz tangram rocket.jpg --teach rocket"
    )]
    Tangram(TangramFlags),
    /// Print the outer corners of a1, h1, h8 and a8 in a photo
    #[command(after_help = "Example:\n  kibitz locate board.jpg --out grid.png")]
    Locate(LocateFlags),
    /// Print the position in a photo as a FEN
    #[command(after_help = "Example:\n  kibitz scan board.jpg --like start.jpg --out read.png")]
    Scan(super::scan::ScanFlags),
    /// Turn games into PGN, FEN, a text or PDF scoresheet, or a Lichess link
    #[command(after_help = "Example:\n  kibitz export game.pgn --format pdf --out sheet.pdf")]
    Export(ExportFlags),
    /// Draw a position or a replay, with no screen and no GPU
    #[cfg(feature = "display")]
    #[command(
        after_help = "Examples:\n  kibitz render game.pgn --ply 20 --view 2d --out diagram.png\n  kibitz render \"8/8/8/4k3/8/8/4P3/4K3 w - - 0 1\" --out ending.jpg\n  kibitz render examples/opera.pgn --script examples/opera.ron --out opera.mp4"
    )]
    Render(super::render::RenderFlags),
    /// Print games with a score for each move, their mistakes, better lines and accuracy
    #[command(
        alias = "analyze",
        after_help = "Example:\n  kibitz analyse game.pgn --seconds 1 > reviewed.pgn"
    )]
    Analyse(AnalyseFlags),
    /// Play the built-in engine or another in the window, or watch it play itself
    #[command(after_help = "Example:\n  kibitz play --colour black --seconds 0.5")]
    Play(PlayFlags),
    /// Check the cameras, GPU, engines, book and folders, and say how to get what is missing
    #[command(
        after_help = "Examples:\n  kibitz doctor\n  kibitz doctor 0 2 rtsp://camera.local/live --seconds 10"
    )]
    Doctor(super::doctor::DoctorFlags),
    /// Print the script with which a shell completes commands and flags
    #[command(
        after_help = "Example:\n  kibitz completions fish > ~/.config/fish/completions/kibitz.fish"
    )]
    Completions(super::completions::CompletionsFlags),
    /// Write a manual page for each command
    #[command(after_help = "Example:\n  kibitz manpages ~/.local/share/man/man1")]
    Manpages(super::manpages::ManpagesFlags),
    /// Unlock the focus and exposure that a killed Kibitz left locked; it runs this by itself
    #[cfg(target_os = "linux")]
    #[command(after_help = "Example:\n  kibitz release-cameras")]
    ReleaseCameras,
}

impl Arguments {
    /// The process's arguments, or `None` if they asked for help, which has then been printed.
    pub fn read() -> Result<Option<Self>, Failure> {
        let words: Vec<OsString> = std::env::args_os().collect();
        match Self::try_parse_from(&words) {
            Ok(arguments) if arguments.command.is_some() && arguments.screen.is_exhibition() => {
                Err(Failure::usage(
                    "--exhibition, --monitor and --controls go after the command; write it like \
                     `kibitz watch 0 --exhibition`"
                        .to_owned(),
                ))
            }
            Ok(arguments) => Ok(Some(arguments)),
            Err(error) if error.use_stderr() => Err(Failure::usage(usage_message(&error, &words))),
            Err(help) => {
                // A closed pipe only means that the reader has stopped.
                let _ = help.print();
                Ok(None)
            }
        }
    }
}

/// Clap's error on one line, with the password removed from any address that it quotes.
fn usage_message(error: &clap::Error, words: &[OsString]) -> String {
    let argument = error.get(ContextKind::InvalidArg).map(ToString::to_string);
    if let (ErrorKind::ValueValidation, Some(argument), Some(cause)) =
        (error.kind(), argument, std::error::Error::source(error))
    {
        return format!(
            "{}: {cause}",
            argument.split(' ').next().unwrap_or_default()
        );
    }
    let mut text = error.to_string();
    for word in words.iter().skip(1).map(|word| word.to_string_lossy()) {
        let value = match word.split_once('=') {
            Some((flag, value)) if flag.starts_with('-') => value,
            _ => &word,
        };
        text = text.replace(value, &without_secrets(value));
    }
    let paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let mut parts: Vec<String> = paragraphs
        .take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"))
        .map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let is_command = |word: &&str| Command::has_subcommand(word);
    let command = words.iter().filter_map(|w| w.to_str()).find(is_command);
    parts.push(match command {
        Some(command) => format!("see `kibitz {command} --help`"),
        None => "see `kibitz --help`".to_owned(),
    });
    parts.join("; ")
}

/// Refuses an output that would replace the input.
pub(super) fn protect(input: &Address, flag: &str, output: &Path) -> Result<(), Failure> {
    let real = |path: &Path| path.canonicalize().ok().filter(|path| path.is_file());
    match input.path().and_then(real) {
        Some(file) if real(output).as_ref() == Some(&file) => Err(Failure::usage(format!(
            "{flag}: that would overwrite {input}; choose another name"
        ))),
        _ => Ok(()),
    }
}
