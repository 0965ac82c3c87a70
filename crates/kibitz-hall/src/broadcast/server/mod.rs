//! The web server, on its own thread. It gets only snapshots, so no route can change a game or read
//! a picture or a file.

mod address;
mod connections;
mod events;
mod files;
mod routes;
mod write_timeout;

use std::io::{self, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;

pub(super) use self::address::{bind, reachable};
use self::connections::{Slot, Slots};
use self::write_timeout::WriteTimeoutStream;
use super::error::FaultLog;
use super::relay::{Snapshots, spawn};

/// How long a connection may take to send a request's head, or be idle between requests.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

/// The largest head of a request. No route reads a body.
const MAX_REQUEST_BYTES: usize = 16 * 1024;

/// The pause after the system has refused a connection, as it does when it is out of files.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

const FULL: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nRetry-After: 5\r\n\
    Connection: close\r\nContent-Length: 0\r\n\r\n";

/// Serves until the relay stops.
pub(super) fn start(listener: TcpListener, mut snapshots: Snapshots, limit: u16) -> io::Result<()> {
    let runtime = crate::runtime()?;
    listener.set_nonblocking(true)?;
    let listener = {
        let _within = runtime.enter();
        tokio::net::TcpListener::from_std(listener)?
    };
    spawn("server", move || {
        runtime.spawn(accept(listener, routes::router(snapshots.clone()), limit));
        runtime.block_on(async { while snapshots.changed().await.is_ok() {} });
    })
}

async fn accept(listener: tokio::net::TcpListener, router: Router, limit: u16) {
    let mut slots = Slots::new(limit);
    let mut fault_log = FaultLog::default();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        let Some(slot) = slots.take() else {
            fault_log.report(format_args!(
                "the page has {limit} connections and turns more away; raise `connections` in the \
                 settings, and `ulimit -n` with it"
            ));
            let _ = stream.into_std().and_then(|mut stream| stream.write(FULL));
            continue;
        };
        let router = router.clone();
        tokio::spawn(async move {
            slot.run(serve_connection(stream, router, &slot)).await;
        });
        // Lets a connection that has lost its slot close, before the next takes a file.
        tokio::task::yield_now().await;
    }
}

async fn serve_connection(stream: TcpStream, router: Router, slot: &Arc<Slot>) {
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request| {
        request.extensions_mut().insert(slot.clone());
        router.call(request)
    });
    let stream = TokioIo::new(WriteTimeoutStream::new(stream));
    // A client's connection errors are not worth reporting.
    let _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT)
        .max_buf_size(MAX_REQUEST_BYTES)
        .serve_connection(stream, service)
        .with_upgrades()
        .await;
}
