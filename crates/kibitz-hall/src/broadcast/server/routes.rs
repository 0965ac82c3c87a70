//! The HTTP routes. All are read-only.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Extension, Query, State, WebSocketUpgrade};
use axum::http::header::*;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use serde::Deserialize;

use super::{events, files};
use crate::broadcast::json::VERSION;
use crate::broadcast::relay::Snapshots;
use crate::broadcast::snapshot::{EncodedGame, Snapshot, pgn_of};
use crate::http::{JSON, PGN, Slot, add_security_headers};

/// A client sends nothing over its socket but answers to pings.
const MAX_MESSAGE_BYTES: usize = 256;

#[derive(Deserialize)]
struct GameQuery {
    id: Option<String>,
    round: Option<String>,
}

impl GameQuery {
    /// The games that it asks for, or `None` if it names neither a game nor a round.
    fn games<'a>(&self, snapshot: &'a Snapshot) -> Option<Vec<&'a Arc<EncodedGame>>> {
        if let Some(id) = &self.id {
            return Some(Vec::from_iter(snapshot.find(id)));
        }
        let round = self.round.as_deref()?;
        let games = snapshot
            .all_games()
            .filter(|it| it.listed.round() == Some(round));
        let mut games = Vec::from_iter(games);
        games.sort_by_key(|game| game.board);
        Some(games)
    }
}

pub(super) fn router(snapshots: Snapshots, language: &kibitz_language::Language) -> Router {
    let mut router = Router::new()
        .route("/games.pgn", get(pgn))
        .route("/games.json", get(json))
        .route("/standings.json", get(standings))
        .route("/events", get(events))
        .route("/socket", get(socket));
    for (path, kind, content) in files::all(language) {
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
    match choice.games(&snapshot) {
        None => respond_with_etag(&request, PGN, snapshot.pgn().clone()),
        Some(games) if games.is_empty() => not_found(),
        Some(games) => respond_with_etag(&request, PGN, pgn_of(games)),
    }
}

async fn json(
    State(snapshots): State<Snapshots>,
    choice: Query<GameQuery>,
    request: HeaderMap,
) -> Response {
    let snapshot = snapshots.borrow().clone();
    match choice.games(&snapshot) {
        None => respond_with_etag(&request, JSON, snapshot.json().clone()),
        Some(games) if games.is_empty() => not_found(),
        Some(games) => respond_with_etag(&request, JSON, snapshot.json_of(games)),
    }
}

async fn standings(State(snapshots): State<Snapshots>, request: HeaderMap) -> Response {
    let event = snapshots.borrow().event.clone();
    let mut standings = serde_json::json!(event.standings);
    standings["version"] = VERSION.into();
    respond_with_etag(&request, JSON, standings.to_string().into())
}

async fn socket(
    State(snapshots): State<Snapshots>,
    Extension(slot): Extension<Arc<Slot>>,
    request: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    // A browser lets any site open a socket, although it lets none read the other routes.
    let header = |name| request.get(name).and_then(|value| value.to_str().ok());
    let origin = header(ORIGIN).map(|it| it.split_once("://").map_or(it, |it| it.1));
    if origin.is_some_and(|origin| Some(origin) != header(HOST)) {
        return StatusCode::FORBIDDEN.into_response();
    }
    upgrade
        .read_buffer_size(MAX_MESSAGE_BYTES)
        .write_buffer_size(0)
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .on_upgrade(async move |socket| {
            slot.run(events::serve_socket(socket, snapshots, &slot))
                .await
        })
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
