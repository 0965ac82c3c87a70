//! The HTTP routes. All are read-only.

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::header::*;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use serde::Deserialize;

use super::{events, files};
use crate::broadcast::relay::Snapshots;

/// Lichess reads text that does not name its encoding as Latin-1.
const PGN: &str = "application/x-chess-pgn; charset=utf-8";
const JSON: &str = "application/json; charset=utf-8";

/// Makes the browser refuse content from other origins, and any script in a player's name.
const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'";

#[derive(Deserialize)]
struct GameQuery {
    id: Option<String>,
}

pub(super) fn router(snapshots: Snapshots) -> Router {
    let mut router = Router::new()
        .route("/games.pgn", get(pgn))
        .route("/games.json", get(json))
        .route("/events", get(events));
    for (path, kind, content) in files::all() {
        let file = async move |request: HeaderMap| respond_with_etag(&request, kind, content);
        router = router.route(&path, get(file));
    }
    router
        .fallback(async || not_found())
        .layer(map_response(add_security_headers))
        .with_state(snapshots)
}

async fn pgn(
    State(snapshots): State<Snapshots>,
    choice: Query<GameQuery>,
    request: HeaderMap,
) -> Response {
    let snapshot = snapshots.borrow().clone();
    let Some(id) = &choice.id else {
        return respond_with_etag(&request, PGN, snapshot.pgn().clone());
    };
    match snapshot.games.iter().find(|game| game.listed.key == *id) {
        Some(game) => respond_with_etag(&request, PGN, game.pgn.clone().into()),
        None => not_found(),
    }
}

async fn json(State(snapshots): State<Snapshots>, request: HeaderMap) -> Response {
    let snapshot = snapshots.borrow().clone();
    respond_with_etag(&request, JSON, snapshot.json().clone())
}

async fn events(State(snapshots): State<Snapshots>) -> Response {
    // The second keeps a proxy in front from holding events back.
    let headers = [
        ("content-type", "text/event-stream"),
        ("x-accel-buffering", "no"),
    ];
    (headers, events::stream(snapshots)).into_response()
}

fn not_found() -> Response {
    (
        StatusCode::NOT_FOUND,
        "There is no such page. The games are at /.\n",
    )
        .into_response()
}

/// The content, or 304 if the client's ETag matches.
fn respond_with_etag(request: &HeaderMap, kind: &'static str, content: Bytes) -> Response {
    let tag = format!("\"{:x}-{:08x}\"", content.len(), crc32fast::hash(&content));
    let known = request
        .get(IF_NONE_MATCH)
        .and_then(|tags| tags.to_str().ok());
    if known.is_some_and(|known| known.contains(&tag)) {
        (StatusCode::NOT_MODIFIED, [(ETAG, tag)]).into_response()
    } else {
        ([(ETAG, tag)], [(CONTENT_TYPE, kind)], content).into_response()
    }
}

async fn add_security_headers(mut response: Response) -> Response {
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
        (CACHE_CONTROL, "no-cache"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}
