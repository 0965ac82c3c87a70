//! Where exported games go, and in what form.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::{ExportFlags, ExportFormat, PaperFlag};
use crate::cli::arguments::protect;
use crate::cli::outcome::Failure;
use kibitz_capture::Address;
use kibitz_ecs::table::OutputError;
use kibitz_game::{Game, Paper, Replacement, new_file, scoresheets_pdf};
use kibitz_language::Language;

/// A PDF is made in memory. A large open tournament has fewer games.
const MAX_GAMES_IN_PDF: usize = 5000;

/// Where the games go.
enum Destination {
    /// Standard output, a pipe or a device.
    Stream(BufWriter<Box<dyn Write>>),
    File(BufWriter<Replacement>),
    Folder(PathBuf),
}

pub(super) struct Export<'a> {
    out: Option<&'a Path>,
    format: ExportFormat,
    paper: Paper,
    language: Language,
    target: Destination,
    games: usize,
    /// The games that wait to become one PDF.
    sheets: Vec<Game>,
    /// Whether the output's reader has closed the pipe.
    pub is_pipe_closed: bool,
}

impl<'a> Export<'a> {
    pub fn new(
        flags: &'a ExportFlags,
        inputs: &[PathBuf],
        language: Language,
    ) -> Result<Self, Failure> {
        let out = flags.out.as_deref().filter(|out| *out != Path::new("-"));
        let named = || ExportFormat::from_str(out?.extension()?.to_str()?, true).ok();
        let format = flags.format.or_else(named).unwrap_or(ExportFormat::Pgn);
        let target = match out {
            None if format == ExportFormat::Pdf && io::stdout().is_terminal() => {
                let message = "a PDF cannot be shown in a terminal; add --out sheet.pdf";
                return Err(Failure::usage(message.to_owned()));
            }
            None => Destination::Stream(BufWriter::new(Box::new(io::stdout()))),
            Some(out) => {
                for input in inputs {
                    protect(&Address::new(input), "--out", out)?;
                }
                Destination::at(out).map_err(|error| OutputError::new(out, &error))?
            }
        };
        let paper = match flags.paper {
            PaperFlag::A4 => Paper::A4,
            PaperFlag::Letter => Paper::Letter,
        };
        Ok(Self {
            out,
            format,
            paper,
            language,
            target,
            games: 0,
            sheets: Vec::new(),
            is_pipe_closed: false,
        })
    }

    pub fn add(&mut self, game: Game, number: usize) -> Result<(), Failure> {
        let is_alone = matches!(self.target, Destination::Folder(_));
        let gap = if is_alone || self.games == 0 {
            ""
        } else {
            "\n"
        };
        self.games += 1;
        let (bytes, extension) = match self.format {
            ExportFormat::Pgn => (format!("{gap}{}", game.to_pgn()).into_bytes(), "pgn"),
            ExportFormat::Text => (
                format!("{gap}{}", game.to_text_in(&self.language)).into_bytes(),
                "txt",
            ),
            ExportFormat::Fen => (format!("{}\n", game.to_fen()).into_bytes(), "fen"),
            ExportFormat::Lichess => (format!("{}\n", link(&game, number)).into_bytes(), "txt"),
            ExportFormat::Pdf if is_alone => (game.to_pdf_in(self.paper, &self.language), "pdf"),
            ExportFormat::Pdf if self.games > MAX_GAMES_IN_PDF => {
                return Err(Failure::new(format!(
                    "one PDF holds at most {MAX_GAMES_IN_PDF} games; choose one with --game, or \
                     give --out a folder"
                )));
            }
            ExportFormat::Pdf => {
                self.sheets.push(game);
                return Ok(());
            }
        };
        let written = self.target.write(&bytes, || (game.file_stem(), extension));
        self.is_pipe_closed = is_pipe_closed(written, self.out)?;
        Ok(())
    }

    /// If no game was exported, an old file is left as it is.
    pub fn finish(mut self) -> Result<(), Failure> {
        if !self.sheets.is_empty() {
            let pdf = scoresheets_pdf(&self.sheets, self.paper, &self.language);
            is_pipe_closed(self.target.write(&pdf, Default::default), self.out)?;
        }
        if self.games > 0 {
            is_pipe_closed(self.target.close(), self.out)?;
        }
        Ok(())
    }
}

fn link(game: &Game, number: usize) -> String {
    let link = game.lichess_link();
    if link.skipped > 0 {
        let plies = link.skipped;
        tracing::warn!("game {number} is too long for a link, which starts after {plies} plies");
    }
    link.url
}

/// Returns whether the reader closed the pipe, which is not a failure. Other errors are.
fn is_pipe_closed(written: io::Result<()>, out: Option<&Path>) -> Result<bool, Failure> {
    match written {
        Ok(()) => Ok(false),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(true),
        Err(error) => Err(OutputError::new(out.unwrap_or(Path::new("stdout")), &error).into()),
    }
}

impl Destination {
    fn at(out: &Path) -> io::Result<Self> {
        if out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator) {
            return fs::create_dir_all(out).map(|()| Self::Folder(out.to_owned()));
        }
        if out.exists() && !out.is_file() {
            return Ok(Self::Stream(BufWriter::new(Box::new(File::create(out)?))));
        }
        Ok(Self::File(BufWriter::new(Replacement::of(out)?)))
    }

    /// `name` gives the stem and the extension of a file in a folder.
    fn write(
        &mut self,
        bytes: &[u8],
        name: impl FnOnce() -> (String, &'static str),
    ) -> io::Result<()> {
        let folder = match self {
            Self::Stream(stream) => return stream.write_all(bytes),
            Self::File(draft) => return draft.write_all(bytes),
            Self::Folder(folder) => folder,
        };
        let (stem, extension) = name();
        new_file(folder, &stem, extension)?.0.write_all(bytes)
    }

    fn close(self) -> io::Result<()> {
        match self {
            Self::Stream(mut stream) => stream.flush(),
            Self::File(draft) => draft.into_inner()?.finish(),
            Self::Folder(_) => Ok(()),
        }
    }
}
