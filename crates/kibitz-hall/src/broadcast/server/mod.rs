//! The web server, on its own thread. It gets only snapshots, so no route can change a game or read
//! a picture or a file.

mod address;
mod events;
mod files;
mod routes;

use std::io;
use std::net::TcpListener;

pub(super) use self::address::{bind, reachable};
use super::relay::Snapshots;
use crate::http::HttpServer;
use kibitz_language::Language;

/// Serves until the relay stops.
pub(super) fn start(
    listener: TcpListener,
    mut snapshots: Snapshots,
    limit: u16,
    language: &Language,
) -> io::Result<()> {
    let server = HttpServer {
        router: routes::router(snapshots.clone(), language),
        tls: None,
        max_connections: limit,
        warning_when_full: format!(
            "the page has {limit} connections and turns more away; raise `connections` in the \
             settings, and `ulimit -n` with it"
        ),
    };
    let end = async move { while snapshots.changed().await.is_ok() {} };
    server.start(listener, end)
}
