//! Where exported games go, and in what form.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::{ExportFlags, Format, PaperFlag};
use crate::cli::arguments::protect;
use crate::cli::outcome::Failure;
use kibitz_capture::Address;
use kibitz_ecs::table::OutputError;
use kibitz_game::{Game, Paper, Replacement, new_file, scoresheets_pdf};

/// A PDF is made in memory. A large open tournament has fewer games.
const MAX_GAMES_IN_PDF: usize = 5000;

/// Where the games go.
enum Target {
    /// Standard output, a pipe or a device.
    Stream(BufWriter<Box<dyn Write>>),
    File(BufWriter<Replacement>),
    Folder(PathBuf),
}

pub(super) struct Export<'a> {
    out: Option<&'a Path>,
    format: Format,
    paper: Paper,
    target: Target,
    games: usize,
    /// The games that wait to become one PDF.
    sheets: Vec<Game>,
    /// Whether the reader of the output has left.
    pub is_unread: bool,
}

impl<'a> Export<'a> {
    pub fn new(flags: &'a ExportFlags, inputs: &[PathBuf]) -> Result<Self, Failure> {
        let out = flags.out.as_deref().filter(|out| *out != Path::new("-"));
        let named = || Format::from_str(out?.extension()?.to_str()?, true).ok();
        let format = flags.format.or_else(named).unwrap_or(Format::Pgn);
        let target = match out {
            None if format == Format::Pdf && io::stdout().is_terminal() => {
                let message = "a PDF cannot be shown in a terminal; add --out sheet.pdf";
                return Err(Failure::usage(message.to_owned()));
            }
            None => Target::Stream(BufWriter::new(Box::new(io::stdout()))),
            Some(out) => {
                for input in inputs {
                    protect(&Address::new(input), "--out", out)?;
                }
                Target::at(out).map_err(|error| OutputError::new(out, &error))?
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
            target,
            games: 0,
            sheets: Vec::new(),
            is_unread: false,
        })
    }

    pub fn add(&mut self, game: Game, number: usize) -> Result<(), Failure> {
        let is_alone = matches!(self.target, Target::Folder(_));
        let gap = if is_alone || self.games == 0 {
            ""
        } else {
            "\n"
        };
        self.games += 1;
        let (bytes, extension) = match self.format {
            Format::Pgn => (format!("{gap}{}", game.to_pgn()).into_bytes(), "pgn"),
            Format::Text => (format!("{gap}{}", game.to_text()).into_bytes(), "txt"),
            Format::Fen => (format!("{}\n", game.to_fen()).into_bytes(), "fen"),
            Format::Lichess => (format!("{}\n", link(&game, number)).into_bytes(), "txt"),
            Format::Pdf if is_alone => (game.to_pdf(self.paper), "pdf"),
            Format::Pdf if self.games > MAX_GAMES_IN_PDF => {
                return Err(Failure::new(format!(
                    "one PDF holds at most {MAX_GAMES_IN_PDF} games; choose one with --game, or \
                     give --out a folder"
                )));
            }
            Format::Pdf => {
                self.sheets.push(game);
                return Ok(());
            }
        };
        let written = self.target.write(&bytes, || (game.file_stem(), extension));
        self.is_unread = is_unread(written, self.out)?;
        Ok(())
    }

    /// With no game to show for it, an old file is left as it is.
    pub fn finish(mut self) -> Result<(), Failure> {
        if !self.sheets.is_empty() {
            let pdf = scoresheets_pdf(&self.sheets, self.paper);
            is_unread(self.target.write(&pdf, Default::default), self.out)?;
        }
        if self.games > 0 {
            is_unread(self.target.close(), self.out)?;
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

/// Tells a reader that has left, which is no failure, from a write that failed.
fn is_unread(written: io::Result<()>, out: Option<&Path>) -> Result<bool, Failure> {
    match written {
        Ok(()) => Ok(false),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(true),
        Err(error) => Err(OutputError::new(out.unwrap_or(Path::new("stdout")), &error).into()),
    }
}

impl Target {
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
