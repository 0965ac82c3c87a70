//! The page's files.

use axum::body::Bytes;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use kibitz_ecs::settings::Asset;

const HTML: &str = "text/html; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Each file's path, type and content.
pub(super) fn all() -> Vec<(String, &'static str, Bytes)> {
    let served = |file: Asset| {
        let (path, kind) = match file.name.rsplit_once('.') {
            Some(("index", "html")) => ("", HTML),
            Some((page, "html")) => (page, HTML),
            Some((_, "css")) => (file.name, STYLE),
            _ => (file.name, SCRIPT),
        };
        (format!("/{path}"), kind, file.text().into_owned().into())
    };
    let mut files = Vec::from(Asset::PAGE.map(served));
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
