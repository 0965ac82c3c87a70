//! This computer's address for the phones around it.

use std::net::{IpAddr, Ipv4Addr};

/// Name prefixes of the interfaces of containers, virtual machines and tunnels.
const VIRTUAL_INTERFACES: [&str; 9] = [
    "docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg",
];

pub(crate) fn local_network_address() -> Option<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().ok()?;
    let working = interfaces.iter().filter(|interface| interface.is_oper_up());
    let all = working.chain(&interfaces);
    likeliest(all.map(|interface| (&*interface.name, interface.ip())))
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
}
