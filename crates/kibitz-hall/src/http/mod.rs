//! What the public page's server and the phones' server share. Neither can reach the other's routes.

mod connections;
mod files;
mod network;
mod page_text;
mod write_timeout;

use std::io::{self, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;

use self::connections::Slots;
pub(crate) use self::connections::{PING_INTERVAL, Slot};
pub(crate) use self::files::{JSON, PGN, STYLE, add_security_headers, served_file};
pub(crate) use self::network::local_network_address;
pub(crate) use self::page_text::PageText;
use self::write_timeout::WriteTimeoutStream;

/// How long a connection may take to shake hands or send a request's head, or be idle between
/// requests.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

/// The largest head of a request.
const MAX_HEAD_BYTES: usize = 16 * 1024;

/// The pause after the system has refused a connection, as it does when it is out of files.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

const FULL: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nRetry-After: 5\r\n\
    Connection: close\r\nContent-Length: 0\r\n\r\n";

/// Routes, and how they are served. Each request has its connection's [`Slot`] as an extension.
pub(crate) struct HttpServer {
    pub router: Router,
    pub tls: Option<TlsAcceptor>,
    pub max_connections: u16,
    /// Logged when a client is first turned away.
    pub warning_when_full: String,
}

impl HttpServer {
    /// Serves on a thread of its own, until `end` is ready.
    pub fn start(self, listener: TcpListener, end: impl Future + Send + 'static) -> io::Result<()> {
        let runtime = crate::runtime()?;
        listener.set_nonblocking(true)?;
        let listener = {
            let _within = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        let serve = move || {
            runtime.spawn(self.accept(listener));
            runtime.block_on(end);
        };
        let thread = thread::Builder::new().name("server".to_owned());
        thread.spawn(serve).map(drop)
    }

    async fn accept(self, listener: tokio::net::TcpListener) {
        let mut slots = Slots::new(self.max_connections);
        let mut warning = Some(self.warning_when_full);
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            };
            let Some(slot) = slots.take() else {
                if let Some(warning) = warning.take() {
                    tracing::warn!("{warning}");
                }
                if self.tls.is_none() {
                    let _ = stream.into_std().and_then(|mut stream| stream.write(FULL));
                }
                continue;
            };
            let (router, tls) = (self.router.clone(), self.tls.clone());
            tokio::spawn(async move {
                slot.run(serve_connection(stream, tls, router, &slot)).await;
            });
            // Lets a connection that has lost its slot close, before the next takes a file.
            tokio::task::yield_now().await;
        }
    }
}

/// A client's connection errors are not worth reporting.
async fn serve_connection(
    stream: TcpStream,
    tls: Option<TlsAcceptor>,
    router: Router,
    slot: &Arc<Slot>,
) {
    let _ = stream.set_nodelay(true);
    let stream = WriteTimeoutStream::new(stream);
    let Some(tls) = tls else {
        return serve_requests(stream, router, slot).await;
    };
    if let Ok(Ok(stream)) = tokio::time::timeout(REQUEST_TIMEOUT, tls.accept(stream)).await {
        serve_requests(stream, router, slot).await;
    }
}

async fn serve_requests(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    router: Router,
    slot: &Arc<Slot>,
) {
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request| {
        request.extensions_mut().insert(slot.clone());
        router.call(request)
    });
    let _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades()
        .await;
}
