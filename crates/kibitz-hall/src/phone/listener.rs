//! The HTTPS listener that phones call. It is open only while a source plays a phone.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use tokio::sync::oneshot;

use super::link::PhoneLink;
use super::routes::{Links, router};
use super::{PhoneError, certificate};
use crate::http::{HttpServer, local_network_address};
use kibitz_ecs::feed::lock;

/// A phone holds two, and a few more while it loads the page.
const MAX_CONNECTIONS: u16 = 256;

pub(super) struct PhoneListener {
    /// The page's address for a phone.
    pub page: String,
    links: Links,
    /// Dropping it closes the listener.
    _end: oneshot::Sender<()>,
}

impl PhoneListener {
    /// Listens at a host and port, with the user's certificate or else one kept in the folder.
    pub fn open(
        at: &str,
        own: &Path,
        folder: Option<&Path>,
        language: &kibitz_language::Language,
    ) -> Result<Self, PhoneError> {
        let cannot_listen = |error| {
            let at = at.to_owned();
            PhoneError::Listen { at, error }
        };
        let listener = TcpListener::bind(at).map_err(cannot_listen)?;
        let bound = listener.local_addr().map_err(cannot_listen)?;
        let host = host_for_phones(at, bound).ok_or(PhoneError::NoNetwork)?;
        let config = if own.as_os_str().is_empty() {
            certificate::self_signed(&host, folder)?
        } else {
            certificate::from_file(own)?
        };
        let (links, (end, ended)) = (Links::default(), oneshot::channel());
        let server = HttpServer {
            router: router(links.clone(), language),
            tls: Some(config.into()),
            max_connections: MAX_CONNECTIONS,
            warning_when_full: format!(
                "{at} has {MAX_CONNECTIONS} connections and turns more away; give some phones \
                 another port"
            ),
        };
        server.start(listener, ended).map_err(cannot_listen)?;
        let page = match host.parse::<IpAddr>() {
            Ok(address) => format!("https://{}/", SocketAddr::new(address, bound.port())),
            Err(_) => format!("https://{host}:{}/", bound.port()),
        };
        Ok(Self {
            page,
            links,
            _end: end,
        })
    }

    pub fn set_links(&self, links: Vec<Arc<PhoneLink>>) {
        *lock(&self.links) = Some(links);
    }
}

/// A name stays as it was typed, since a user's own certificate is for that name.
fn host_for_phones(typed: &str, bound: SocketAddr) -> Option<String> {
    if bound.ip().is_unspecified() {
        return Some(local_network_address()?.to_string());
    }
    let (host, _) = typed.rsplit_once(':')?;
    Some(host.trim_matches(['[', ']']).to_owned())
}
