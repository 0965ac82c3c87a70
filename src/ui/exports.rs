//! The buttons that export a game: copy, save, print, or open on Lichess.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Button, RichText, Ui};
use shakmaty::Chess;

use super::file_dialog::choose_new_file;
use super::job::Job;
use super::theme;
use kibitz_ecs::feed::Waker;
use kibitz_ecs::settings::{Language, Settings, exports_folder};
use kibitz_game::cause;
use kibitz_game::{
    Game, JournalError, Paper, PrintError, Start, new_file, print_pdf, replace_file,
};
use kibitz_hall::lichess::{LichessError, Study};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ExportKind {
    Pgn,
    Fen,
    Text,
    Pdf,
    Link,
}

/// How a scoresheet is printed.
#[derive(Clone, Default)]
struct SheetStyle {
    paper: Paper,
    language: Language,
}

impl ExportKind {
    const ALL: [Self; 5] = [Self::Pgn, Self::Fen, Self::Text, Self::Pdf, Self::Link];

    /// Its name and its file extension.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Pgn => ("PGN", "pgn"),
            Self::Fen => ("FEN", "fen"),
            Self::Text => ("Text", "txt"),
            Self::Pdf => ("PDF", "pdf"),
            Self::Link => ("Lichess", "txt"),
        }
    }

    fn bytes(self, game: &Game, style: &SheetStyle) -> Vec<u8> {
        let text = self
            .text(game, &style.language)
            .map(|text| format!("{}\n", text.trim_end()));
        text.map_or_else(
            || game.to_pdf_in(style.paper, &style.language),
            String::into_bytes,
        )
    }

    /// `None` for PDF, which is binary.
    fn text(self, game: &Game, language: &Language) -> Option<String> {
        match self {
            Self::Pgn => Some(game.to_pgn()),
            Self::Fen => Some(game.to_fen()),
            Self::Text => Some(game.to_text_in(language)),
            Self::Pdf => None,
            Self::Link => Some(game.lichess_link().url),
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum ExportError {
    #[error(transparent)]
    Print(#[from] PrintError),
    #[error("Nothing was saved in {} ({}); make room there, or copy the game", .0.display(), cause(.1))]
    Save(PathBuf, io::Error),
    #[error(transparent)]
    Replace(#[from] JournalError),
    #[error(transparent)]
    Study(#[from] LichessError),
}

/// On success, a message that says where the game went.
type ExportResult = Result<String, ExportError>;

#[derive(Default)]
pub(super) struct Exports {
    job: Job<ExportResult>,
    outcome: Option<ExportResult>,
    /// The address of a study, while the row for it is open.
    study: Option<String>,
}

impl Exports {
    /// The FEN is that of `position`. Returns whether Lichess is to be opened.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        (game, position): (&Game, &Chess),
        (settings, language): (&Settings, &Language),
        waker: &Waker,
    ) -> bool {
        let style = || SheetStyle {
            paper: settings.paper,
            language: language.clone(),
        };
        let mut opens_lichess = false;
        self.outcome = self.job.take().or(self.outcome.take());
        ui.horizontal_wrapped(|ui| {
            let print = ui.add_enabled(!self.job.is_running(), theme::main_button("Print"));
            if print.clicked() {
                let (game, style, command) =
                    (game.clone(), style(), settings.print_command.clone());
                self.start(waker, move || {
                    print_pdf(&ExportKind::Pdf.bytes(&game, &style), &command)?;
                    Ok("The scoresheet has gone to the printer".to_owned())
                });
            }
            for format in ExportKind::ALL {
                let (name, _) = format.names();
                let part = || match format {
                    ExportKind::Fen => {
                        let mut part = Game::new(Start::new(position.clone()));
                        part.tags.clone_from(&game.tags);
                        part
                    }
                    _ => game.clone(),
                };
                theme::menu(&ui.button(format!("{name}…"))).show(|ui| {
                    if format == ExportKind::Link && ui.button("Open in the browser").clicked() {
                        (opens_lichess, self.outcome) = (true, None);
                    }
                    if format == ExportKind::Link && ui.button("Send to a study…").clicked() {
                        self.study.get_or_insert_default();
                    }
                    if format != ExportKind::Pdf && ui.button("Copy").clicked() {
                        ui.ctx()
                            .copy_text(format.text(&part(), language).unwrap_or_default());
                        self.outcome = Some(Ok(format!("Copied to the clipboard: {name}")));
                    }
                    if ui
                        .add_enabled(!self.job.is_running(), Button::new("Save"))
                        .clicked()
                    {
                        let (game, style) = (part(), style());
                        self.start(waker, move || {
                            save_in(&exports_folder(), &game, format, &style)
                        });
                    }
                    if ui
                        .add_enabled(!self.job.is_running(), Button::new("Save as…"))
                        .clicked()
                    {
                        let (game, style) = (part(), style());
                        self.start(waker, move || save_as(&game, format, &style));
                    }
                });
            }
        });
        self.study_ui(ui, game, settings, waker);
        let words = match &self.outcome {
            _ if self.job.is_running() => RichText::new("Working…").weak(),
            Some(Ok(done)) => RichText::new(done).color(theme::colours(ui).sure),
            Some(Err(why)) => RichText::new(why.to_string()).color(theme::colours(ui).wrong),
            None => RichText::new("The FEN is that of the position shown in the notation").weak(),
        };
        ui.add(egui::Label::new(words.small()).wrap());
        opens_lichess
    }

    fn study_ui(&mut self, ui: &mut Ui, game: &Game, settings: &Settings, waker: &Waker) {
        let Some(address) = &mut self.study else {
            return;
        };
        let row = ui.horizontal(|ui| {
            theme::field_ui(ui, address, "The study's address on Lichess", 300.0);
            ui.add_enabled(!self.job.is_running(), theme::main_button("Send"))
                .clicked()
        });
        if row.inner {
            let (address, game, settings) =
                (address.clone(), game.clone(), settings.broadcast.clone());
            self.start(waker, move || {
                let study = Study::new(&address, &settings)?;
                study.add(&game)?;
                Ok(format!("Sent to {}", study.url()))
            });
        }
    }

    fn start(&mut self, waker: &Waker, work: impl FnOnce() -> ExportResult + Send + 'static) {
        (self.job, self.outcome) = (Job::start(waker, work), None);
    }
}

fn save_as(game: &Game, format: ExportKind, style: &SheetStyle) -> ExportResult {
    let Some(path) = choose_new_file(format!("{}.{}", game.file_stem(), format.names().1)) else {
        return Ok("Nothing was saved".to_owned());
    };
    replace_file(&path, &format.bytes(game, style))?;
    Ok(format!("Saved as {}", path.display()))
}

fn save_in(folder: &Path, game: &Game, format: ExportKind, style: &SheetStyle) -> ExportResult {
    let bytes = format.bytes(game, style);
    let write = || -> io::Result<PathBuf> {
        std::fs::create_dir_all(folder)?;
        let (mut file, path) = new_file(folder, &game.file_stem(), format.names().1)?;
        // Remove a partly written file, which would look like a shorter game.
        file.write_all(&bytes)
            .inspect_err(|_| drop(std::fs::remove_file(&path)))?;
        Ok(path)
    };
    let path = write().map_err(|error| ExportError::Save(folder.to_owned(), error))?;
    Ok(format!("Saved as {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_save_makes_a_file_of_its_own_and_says_where() {
        let folder = tempfile::tempdir().unwrap();
        let mut game = Game::default();
        game.play("e2e4".parse().unwrap()).unwrap();
        let signs = ["1. e4 *", "4P3", "e4", "%PDF", "lichess.org"];
        for (format, sign) in ExportKind::ALL.into_iter().zip(signs) {
            let said = save_in(folder.path(), &game, format, &SheetStyle::default()).unwrap();
            let bytes = std::fs::read(said.strip_prefix("Saved as ").unwrap()).unwrap();
            assert!(String::from_utf8_lossy(&bytes).contains(sign), "{format:?}");
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 5);
        let under_a_file = folder.path().join("game.pgn/more");
        let refusal = save_in(
            &under_a_file,
            &game,
            ExportKind::Pgn,
            &SheetStyle::default(),
        )
        .unwrap_err()
        .to_string();
        assert!(refusal.starts_with("Nothing was saved"), "{refusal}");
    }
}
