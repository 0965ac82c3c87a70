//! The paths and types of a page's files, and the headers of every response.

use axum::body::Bytes;
use axum::http::HeaderValue;
use axum::http::header::*;
use axum::response::Response;

use super::PageText;
use kibitz_ecs::settings::Asset;

const HTML: &str = "text/html; charset=utf-8";
pub(crate) const STYLE: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
/// Lichess reads text that does not name its encoding as Latin-1.
pub(crate) const PGN: &str = "application/x-chess-pgn; charset=utf-8";
pub(crate) const JSON: &str = "application/json; charset=utf-8";

/// Makes the browser refuse content from other origins, and any script in a player's name.
const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'";

/// A file's path, type and content.
pub(crate) fn served_file(file: Asset, text: &PageText) -> (String, &'static str, Bytes) {
    let (path, kind) = match file.name.rsplit_once('.') {
        Some(("index", "html")) => ("", HTML),
        Some((page, "html")) => (page, HTML),
        Some((_, "css")) => (file.name, STYLE),
        _ => (file.name, SCRIPT),
    };
    (format!("/{path}"), kind, text.fill_in(file).into())
}

/// A route may set stricter ones of its own.
pub(crate) async fn add_security_headers(mut response: Response) -> Response {
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
        (CACHE_CONTROL, "no-cache"),
    ] {
        let header = response.headers_mut().entry(name);
        header.or_insert(HeaderValue::from_static(value));
    }
    response
}
