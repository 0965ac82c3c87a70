//! Where the server listens, and where a phone finds it.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use crate::broadcast::BroadcastError;
use crate::http::local_network_address;
use kibitz_game::cause;

/// Listens at a host and port. A bare port is on loopback.
pub(in crate::broadcast) fn bind(typed: &str) -> Result<TcpListener, BroadcastError> {
    let text = typed
        .trim()
        .trim_start_matches("http://")
        .trim_end_matches('/');
    let bound = match text.trim_start_matches(':').parse::<u16>() {
        Ok(port) => TcpListener::bind((Ipv4Addr::LOCALHOST, port)),
        Err(_) => TcpListener::bind(text),
    };
    bound.map_err(|error| {
        let way_out = match error.kind() {
            ErrorKind::AddrInUse => "choose another port, or end the program that has it",
            ErrorKind::PermissionDenied => "choose a port above 1023",
            _ => "write a port like 8080, or 0.0.0.0:8080 to let phones in",
        };
        let cause = cause(&error);
        BroadcastError(format!(
            "the page cannot be served at {text} ({cause}); {way_out}"
        ))
    })
}

/// The page's address for another device. On loopback it has none.
pub(in crate::broadcast) fn reachable(bound: SocketAddr) -> Option<String> {
    let host = match bound.ip() {
        host if host.is_loopback() => return None,
        host if host.is_unspecified() => local_network_address()?.into(),
        host => host,
    };
    Some(format!("http://{}/", SocketAddr::new(host, bound.port())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_on_loopback_has_no_address_for_phones() {
        assert_eq!(reachable("127.0.0.1:80".parse().unwrap()), None);
        let page = reachable("192.0.2.7:8080".parse().unwrap());
        assert_eq!(page.as_deref(), Some("http://192.0.2.7:8080/"));
    }
}
