//! The flags that give the built-in engine other weights or another book.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::outcome::Failure;
use kibitz_ecs::settings::EngineSettings;
use kibitz_engine::{Book, Engine, Network};

#[derive(Args, Default)]
pub(super) struct WeightsFlag {
    /// Weights from `kibitz train`, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

#[derive(Args, Default)]
pub(super) struct BookFlags {
    /// A Polyglot opening book, in place of that of gnuchess-book
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Use no opening book
    #[arg(long, conflicts_with = "book")]
    no_book: bool,
}

/// The flag's file, or else the setting's unless that is empty.
fn chosen<'a>(flag: &'a Option<PathBuf>, setting: &'a PathBuf) -> Option<&'a PathBuf> {
    flag.as_ref()
        .or((!setting.as_os_str().is_empty()).then_some(setting))
}

impl WeightsFlag {
    pub fn engine(&self, settings: &EngineSettings) -> Result<Engine, Failure> {
        Ok(match chosen(&self.weights, &settings.weights) {
            Some(path) => Engine::with_network(Arc::new(Network::open(path)?)),
            None => Engine::new(),
        })
    }
}

impl BookFlags {
    pub fn is_given(&self) -> bool {
        self.book.is_some()
    }

    pub fn open(&self, settings: &EngineSettings) -> Result<Option<Book>, Failure> {
        Ok(match chosen(&self.book, &settings.book) {
            _ if self.no_book => None,
            Some(path) => Some(Book::open(path)?),
            None => Book::installed(),
        })
    }
}
