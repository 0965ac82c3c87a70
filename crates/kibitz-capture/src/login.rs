//! A stream's login, as people type it and as FFmpeg needs it.

use super::secrets::split_host;

/// What follows an address's scheme, with the `#`, `/` and `?` of its login escaped. FFmpeg would
/// take any of them for the end of the host.
pub(super) fn escape_login(rest: &str) -> String {
    let Some((login, place)) = rest.rsplit_once('@').filter(|it| it.0.contains(':')) else {
        return rest.to_owned();
    };
    // An `@` may also lie in a path or a parameter, and then a host comes before it.
    let is_login = match split_host(rest) {
        None => true,
        // It is in a parameter, such as a user's name that is an e-mail address.
        Some(_) if login.contains('=') => false,
        Some((host, _)) => {
            !is_full_host(host) && split_host(place).is_some_and(|it| is_full_host(it.0))
        }
    };
    if !is_login {
        return rest.to_owned();
    }
    let escaped = login
        .replace('#', "%23")
        .replace('/', "%2F")
        .replace('?', "%3F");
    format!("{escaped}@{place}")
}

/// Whether it is an IP address or a name with a domain, which a user's name seldom looks like.
fn is_full_host(host_and_port: &str) -> bool {
    let host = host_and_port.split(':').next().unwrap_or_default();
    host.contains(['.', '[']) || host == "localhost"
}

/// Whether text that names no file is likely a stream's address without its scheme.
pub(super) fn lacks_scheme(text: &str) -> bool {
    let Some((host_and_port, _)) = split_host(text).filter(|_| !text.contains("://")) else {
        return false;
    };
    let (host, port) = host_and_port
        .rsplit_once(':')
        .unwrap_or((host_and_port, ""));
    let is_name = host.starts_with("www.") || host.ends_with(".local") && host != ".local";
    !port.is_empty() || is_name || host.parse::<std::net::Ipv4Addr>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_login_is_escaped() {
        for (typed, expected) in [
            ("ann:a#b/c?d@nvr/live?x=1", "ann:a%23b%2Fc%3Fd@nvr/live?x=1"),
            (
                "ann:12/34@10.0.0.2:554/live",
                "ann:12%2F34@10.0.0.2:554/live",
            ),
            ("ann:a@b#c@10.0.0.2/live", "ann:a@b%23c@10.0.0.2/live"),
        ] {
            assert_eq!(escape_login(typed), expected);
        }
        for right in [
            "ann:a%23b@nvr/live",
            "10.0.0.2:554/live?user=ann@example.org",
            "nvr:554/live?pwd=open@sesame",
            "nvr:554/live?pwd=sesame&user=ann@example.org",
            "ann:sesame@nvr.local/a@b.jpg",
        ] {
            assert_eq!(escape_login(right), right);
        }
    }

    #[test]
    fn an_address_without_its_scheme_is_told_from_a_file() {
        for address in ["192.168.1.20", "cam:8080/video", "ann:pw@cam.local/live"] {
            assert!(lacks_scheme(address), "{address}");
        }
        for file in [
            "game.mp4",
            "games/12:30",
            "C:\\game.mp4",
            "12:30.mp4",
            ".local/x",
        ] {
            assert!(!lacks_scheme(file), "{file}");
        }
    }
}
