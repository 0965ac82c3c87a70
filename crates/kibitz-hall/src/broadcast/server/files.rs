//! The page's files.

use axum::body::Bytes;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::http::{PageText, STYLE, served_file};
use kibitz_ecs::settings::Asset;
use kibitz_game::Ending;
use kibitz_language::Language;

/// Each file's path, type and content.
pub(super) fn all(language: &Language) -> Vec<(String, &'static str, Bytes)> {
    // `games.json` is for programs too, and stays in English.
    let endings = Ending::all().map(|it| (it.to_string(), it.in_words(language)));
    let text = PageText::new(language, endings);
    let mut files = Vec::from(Asset::PAGE.map(|file| served_file(file, &text)));
    files.push(("/pieces.css".to_owned(), STYLE, pieces().into()));
    files
}

/// All pieces in one style sheet, which spares each phone eleven requests.
fn pieces() -> String {
    let rule = |piece: Asset| {
        let (name, svg) = (piece.name.trim_end_matches(".svg"), piece.text());
        let svg = utf8_percent_encode(&svg, NON_ALPHANUMERIC);
        format!(".{name} {{ background-image: url(\"data:image/svg+xml,{svg}\"); }}\n")
    };
    Asset::PIECES.map(rule).concat()
}
