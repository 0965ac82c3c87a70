//! What the public reads and hears, in its own language, through Fluent.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

mod built_in;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::{Arc, LazyLock};

use fluent_bundle::FluentResource;
use fluent_bundle::concurrent::FluentBundle;
use fluent_syntax::ast::Entry;
use unic_langid::LanguageIdentifier;

use built_in::BUILT_IN;
pub use fluent_bundle::FluentValue as Value;

/// A message in a [`Language`], with its arguments: `say!(language, "board", number = 3)`.
#[macro_export]
macro_rules! say {
    ($language:expr, $id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $language.format($id, &[$((stringify!($name), $crate::Value::from($value))),*])
    };
}

/// The messages of one language. English stands in for any that it lacks. Clones are cheap.
#[derive(Clone)]
pub struct Language(Arc<FluentBundle<FluentResource>>);

/// Why a language cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LanguageError {
    /// The code is not like `de` or `pt-BR`.
    #[error("`{0}` is no language code; write one like \"de\" or \"pt-BR\"")]
    Code(String),
    /// It is not built in, and has no file.
    #[error("Kibitz has no language `{0}`; choose from en, de, fr and es")]
    Unknown(String),
    /// The user's file is not Fluent.
    #[error("{cause}; write each message like `name = Words`")]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// What the parser expected.
        cause: String,
    },
}

impl Language {
    /// The language of this code. The messages in `own`, a Fluent file's text, replace built-in ones.
    pub fn new(code: &str, own: Option<&str>) -> Result<Self, LanguageError> {
        let locale: LanguageIdentifier = code
            .trim()
            .parse()
            .map_err(|_| LanguageError::Code(code.to_owned()))?;
        let built_in = BUILT_IN.iter().find(|it| it.0 == locale.language.as_str());
        if built_in.is_none() && own.is_none() {
            return Err(LanguageError::Unknown(code.to_owned()));
        }
        let mut bundle = FluentBundle::new_concurrent(vec![locale]);
        // The marks that isolate an argument's direction show as boxes on screen and on paper.
        bundle.set_use_isolating(false);
        let translation = built_in.filter(|it| it.0 != "en").map(|it| it.1);
        for text in [Some(BUILT_IN[0].1), translation, own].iter().flatten() {
            bundle.add_resource_overriding(parse(text)?);
        }
        Ok(Self(Arc::new(bundle)))
    }

    /// Its code, such as `de` or `pt-BR`.
    pub fn code(&self) -> String {
        self.0.locales[0].to_string()
    }

    /// The names of all English messages.
    #[doc(hidden)]
    pub fn message_names() -> Vec<String> {
        let name = |entry: &Entry<&str>| match entry {
            Entry::Message(message) => Some(message.id.name.to_owned()),
            _ => None,
        };
        let english = parse(BUILT_IN[0].1);
        english.map_or(Vec::new(), |it| it.entries().filter_map(name).collect())
    }

    /// A message that only some languages have.
    pub fn find(&self, id: &str) -> Option<String> {
        let has_words = self.0.get_message(id)?.value().is_some();
        has_words.then(|| self.format(id, &[]))
    }

    /// A text that Kibitz has in English, such as the stored reason of a doubt. Any other stays.
    pub fn translate(&self, english: &str) -> String {
        let words = english.split(|letter: char| !letter.is_alphanumeric());
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        let id = format!("text-{}", words.join("-").to_lowercase());
        self.find(&id).unwrap_or_else(|| english.to_owned())
    }

    /// Moves in algebraic notation, with this language's letters for the pieces.
    pub fn notation(&self, moves: &str) -> String {
        let letters = say!(self, "piece-letters");
        let own = |letter| letters.chars().nth("KQRBN".find(letter)?);
        moves.chars().map(|it| own(it).unwrap_or(it)).collect()
    }

    /// A message with arguments. One that does not exist gives its name.
    pub fn format(&self, id: &str, arguments: &[(&str, Value)]) -> String {
        let Some(pattern) = self.0.get_message(id).and_then(|it| it.value()) else {
            debug_assert!(false, "there is no message `{id}`");
            return id.to_owned();
        };
        let (arguments, mut errors) = (arguments.iter().cloned().collect(), Vec::new());
        let text = self
            .0
            .format_pattern(pattern, Some(&arguments), &mut errors);
        for error in errors {
            tracing::debug!("the message `{id}` is incomplete: {error}");
        }
        text.into_owned()
    }
}

fn parse(text: &str) -> Result<FluentResource, LanguageError> {
    FluentResource::try_new(text.to_owned()).map_err(|(_, errors)| {
        let first = errors.first();
        let before = text.bytes().take(first.map_or(0, |it| it.pos.start));
        LanguageError::Syntax {
            line: 1 + before.filter(|byte| *byte == b'\n').count(),
            cause: first.map_or(String::new(), |it| it.to_string().to_lowercase()),
        }
    })
}

/// English.
impl Default for Language {
    fn default() -> Self {
        static ENGLISH: LazyLock<Language> =
            LazyLock::new(|| Language::new("en", None).expect("a test reads the built-in files"));
        ENGLISH.clone()
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code())
    }
}
