//! The parts of a stream's address that may be shown or saved.
//!
//! This is no URL parser, because passwords are typed with `/`, `?` and `@` unescaped.

/// A key in a path can look like anything, so a part of a path is shown only if it is made of
/// these words and short numbers.
const PLAIN_PATH_WORDS: &str = "api av avi axis bin board cam camera cgi ch channel channels feed \
    flv game h hd high hls index isapi jpeg jpg live low m main media mjpeg mjpg mkv mp onvif \
    playlist preview profile realmonitor sd sdp stream streaming sub table track ts u unicast \
    video videofeed webcam";

/// A longer number in a path may be a key.
const MAX_PLAIN_DIGITS: usize = 3;

/// The scheme in lower case, and what follows `://`.
pub(super) fn split_scheme(text: &str) -> Option<(String, &str)> {
    let (scheme, rest) = text.split_once("://")?;
    let is_scheme = scheme.chars().all(|c| c.is_ascii_alphanumeric());
    is_scheme.then(|| (scheme.to_ascii_lowercase(), rest))
}

/// Text that may be a stream's address, even a mistyped one, without its user, its password, its
/// parameters, and any part of its path that may be a key.
pub fn without_secrets(text: &str) -> String {
    let shown = without_login_or_parameters(text);
    let start = match split_scheme(&shown) {
        // These paths are a file's name and a broker's prefix for topics.
        Some((scheme, _)) if matches!(&*scheme, "file" | "mqtt" | "mqtts") => return shown,
        Some((scheme, _)) => scheme.len() + "://".len(),
        None if begins_like_address(text) => 0,
        None => return shown,
    };
    let Some((host, path)) = shown[start..].split_once('/') else {
        return shown;
    };
    let parts = path.split_inclusive('/');
    let plain: String = parts.take_while(|part| is_plain(part)).collect();
    let mark = if plain == path { "" } else { "…" };
    format!("{}{host}/{plain}{mark}", &shown[..start])
}

/// Whether text with no scheme begins like `rtsp:/`, `camera:554/` or `user:password@`, and not
/// like a path or a drive.
fn begins_like_address(text: &str) -> bool {
    let start = text.split('/').next().unwrap_or_default();
    start.find(':').is_some_and(|at| at > 1) && !start.contains(char::is_whitespace)
}

fn is_plain(part: &str) -> bool {
    let mut words = part.split(|c: char| c.is_ascii_digit() || "/._-?#…".contains(c));
    let is_known = |word: &str| {
        let mut known = PLAIN_PATH_WORDS.split(' ');
        word.is_empty() || known.any(|known| known.eq_ignore_ascii_case(word))
    };
    // `h264Preview_01_main` has two numbers, and `1-2-3-4-5-6` may be a key.
    let numbers = Vec::from_iter(
        part.split(|c: char| !c.is_ascii_digit())
            .filter(|n| !n.is_empty()),
    );
    words.all(is_known) && numbers.len() <= 2 && numbers.iter().all(|n| n.len() <= MAX_PLAIN_DIGITS)
}

/// The text without user, password or parameters. Its path may still hold a key.
pub(super) fn without_login_or_parameters(text: &str) -> String {
    if !text.contains([':', '?']) {
        return text.to_owned();
    }
    let (scheme, rest) = match split_scheme(text) {
        Some((scheme, rest)) => (scheme + "://", rest),
        None => (String::new(), text),
    };
    let (user, place) = rest.rsplit_once('@').unwrap_or(("", rest));
    if user.contains(['?', '=']) {
        // The `@` may lie within a parameter, so no part is surely free of a secret.
        return format!("{scheme}…");
    }
    // Some cameras take `password=…` as a part of the path.
    let shown = match place.find(['?', '#', '=']) {
        None => return scheme + place,
        Some(at) if place[at..].starts_with('=') => place[..at].rfind('/').map_or(0, |at| at + 1),
        Some(at) => at + 1,
    };
    format!("{scheme}{}…", &place[..shown])
}

/// The host with its port, and all that follows, as FFmpeg cuts what follows the scheme.
/// `None` if the port is no number, since it is then the start of a password.
pub(super) fn split_host(rest: &str) -> Option<(&str, &str)> {
    let (authority, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let host = authority.rsplit('@').next()?;
    let port = host.rsplit_once(':').filter(|_| !host.ends_with(']'));
    let is_sound = port.is_none_or(|(_, port)| port.is_empty() || port.parse::<u16>().is_ok());
    is_sound.then_some((host, tail))
}
