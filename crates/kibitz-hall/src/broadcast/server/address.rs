//! Where the server listens, and where a phone finds it.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use crate::broadcast::BroadcastError;
use kibitz_game::cause;

/// Name prefixes of the interfaces of containers, virtual machines and tunnels.
const VIRTUAL_INTERFACES: [&str; 9] = [
    "docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg",
];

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
        host if host.is_unspecified() => {
            let interfaces = if_addrs::get_if_addrs().ok()?;
            let working = interfaces.iter().filter(|interface| interface.is_oper_up());
            let all = working.chain(&interfaces);
            likeliest(all.map(|interface| (&*interface.name, interface.ip())))?.into()
        }
        host => host,
    };
    Some(format!("http://{}/", SocketAddr::new(host, bound.port())))
}

/// Picks the interface that is most likely on the hall's network. The first wins a tie.
fn likeliest<'a>(interfaces: impl Iterator<Item = (&'a str, IpAddr)>) -> Option<Ipv4Addr> {
    let usable = interfaces.filter_map(|(name, address)| match address {
        IpAddr::V4(address) if !address.is_loopback() => Some((name, address)),
        _ => None,
    });
    let best = usable.min_by_key(|(name, address)| {
        let is_virtual = VIRTUAL_INTERFACES.iter().any(|kind| name.starts_with(kind));
        (is_virtual, address.is_link_local(), !address.is_private())
    });
    best.map(|(_, address)| address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_halls_network_is_preferred_to_containers_and_tunnels() {
        let interfaces = [
            ("lo", "127.0.0.1"),
            ("docker0", "172.17.0.1"),
            ("wg0", "10.8.0.2"),
            ("eth1", "169.254.3.4"),
            ("wlan0", "fe80::1"),
            ("wlan0", "192.168.1.20"),
        ];
        let parsed = interfaces.map(|(name, address)| (name, address.parse().unwrap()));
        assert_eq!(
            likeliest(parsed.into_iter()),
            Some([192, 168, 1, 20].into())
        );
        assert_eq!(likeliest(parsed.into_iter().take(1)), None);
    }

    #[test]
    fn a_page_on_loopback_has_no_address_for_phones() {
        assert_eq!(reachable("127.0.0.1:80".parse().unwrap()), None);
        let page = reachable("192.0.2.7:8080".parse().unwrap());
        assert_eq!(page.as_deref(), Some("http://192.0.2.7:8080/"));
    }
}
