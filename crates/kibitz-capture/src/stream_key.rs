//! The name under which a stream's profile and games are saved. It holds no secret.
//!
//! It is the address as it is shown. If that hides more than the login, two short hashes follow, as
//! in `http://nvr/video?… #1f0c9a7e-52d3b880`. The first is of the address up to its parameters,
//! which is the name in files from Kibitz 0.1. The second is of all that chooses the stream.

use ring::digest::{SHA256, digest};

use super::secrets::{split_host, without_login_or_parameters, without_secrets};

const HASH_MARK: &str = " #";

/// Parameters whose names hold one of these are the login. It is never hashed, since a password may
/// be weak enough to be guessed from a hash, and a new password does not make a new camera.
const LOGIN_WORDS: [&str; 6] = ["user", "usr", "login", "account", "pass", "pw"];

/// Parameters whose names hold one of these grant access, and may change from day to day.
const TOKEN_WORDS: [&str; 7] = ["token", "key", "auth", "secret", "sig", "session", "expire"];

/// Parameters with these names choose among a server's cameras.
const CAMERA_PARAMETERS: [&str; 8] = [
    "channel", "chn", "ch", "camera", "cam", "src", "stream", "monitor",
];

/// `None` for an address that cannot be opened as it is typed.
pub(super) fn stream_key(scheme: &str, rest: &str) -> Option<String> {
    let url = format!("{scheme}://{rest}");
    let (shown, (host, tail)) = (without_secrets(&url), split_host(rest)?);
    if shown == format!("{scheme}://{host}{tail}") {
        return Some(shown);
    }
    let place = hash(&without_login_or_parameters(&url));
    let stream = hash(&format!(
        "{scheme}://{host} {}",
        choosing_parts(tail).join(" ")
    ));
    Some(format!("{shown}{HASH_MARK}{place}-{stream}"))
}

/// The parts of a path and its parameters that tell one stream of a server from another.
fn choosing_parts(tail: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in tail.split(['/', '?', '&', ';']) {
        if part.matches('=').count() > 1 && part.contains('_') {
            // Some recorders take `user=ann_password=sesame_channel=1`.
            parts.extend(part.split('_').filter(|pair| pair.contains('=')));
        } else {
            parts.push(part);
        }
    }
    let name = |part: &str| Some(part.split_once('=')?.0.to_ascii_lowercase());
    let has_word = |part: &str, words: &[&str]| {
        name(part).is_some_and(|name| words.iter().any(|word| name.contains(word)))
    };
    // Where nothing names a camera, the token may be what chooses it.
    let mut names = parts.iter().filter_map(|part| name(part));
    let names_camera = names.any(|name| CAMERA_PARAMETERS.contains(&&*name));
    parts.retain(|part| {
        !(has_word(part, &LOGIN_WORDS) || names_camera && has_word(part, &TOKEN_WORDS))
    });
    parts
}

/// 32 bits: enough to tell a hall's streams apart, and too few to give a key away.
fn hash(text: &str) -> String {
    let digest = digest(&SHA256, text.as_bytes());
    let bytes = digest.as_ref().iter().take(4);
    bytes.map(|byte| format!("{byte:02x}")).collect()
}

/// Whether a name in a saved file is that of the camera with this key. Both may go on with the
/// same words, such as `, part 2`.
pub fn is_same_camera(saved: &str, key: &str) -> bool {
    let is_its_place = || {
        let (place, rest) = key.rsplit_once(HASH_MARK)?.1.split_once('-')?;
        let suffix = rest.get(place.len()..)?;
        Some(hash(saved.strip_suffix(suffix)?) == place)
    };
    saved == key || is_its_place() == Some(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(rest: &str) -> String {
        stream_key("rtsp", rest).unwrap()
    }

    #[test]
    fn streams_that_differ_only_in_what_is_hidden_have_their_own_keys() {
        for (one, other) in [
            ("nvr/video?channel=1", "nvr/video?channel=2"),
            ("nvr/video?channel=1", "nvr/video"),
            (
                "nvr/video?id=1&pwd=open@sesame",
                "nvr/video?id=2&pwd=open@sesame",
            ),
            ("nvr/video?token=sesame", "nvr/video?token=sesame2"),
            ("nvr/live/sesame", "nvr/live/sesame2"),
            ("ann:ses=ame@one/live", "ann:ses=ame@two/live"),
            (
                "nvr/user=a_password=sesame_channel=1",
                "nvr/user=a_password=sesame_channel=2",
            ),
        ] {
            assert!(!is_same_camera(&key(one), &key(other)), "{one}");
            assert!(!is_same_camera(&key(other), &key(one)), "{one}");
            assert!(!key(one).contains("ses"), "{}", key(one));
        }
    }

    #[test]
    fn a_new_login_or_token_is_the_same_stream() {
        for (one, other) in [
            ("ann:old@nvr/video?channel=1", "bob:new@nvr/video?channel=1"),
            ("nvr/video?user=ann&pwd=old", "nvr/video?user=bob&pwd=new"),
            (
                "nvr/video?channel=1&token=old",
                "nvr/video?channel=1&token=new",
            ),
            (
                "nvr/user=a_password=o_ld_channel=1",
                "nvr/user=a_password=new_channel=1",
            ),
        ] {
            assert_eq!(key(one), key(other));
        }
        assert_eq!(stream_key("rtsp", "ann:ses/ame@nvr/video"), None);
    }

    #[test]
    fn keys_stay_the_same_in_every_release() {
        assert_eq!(
            key("nvr/video?channel=1"),
            "rtsp://nvr/video?… #5f9321fe-6657a99f"
        );
    }

    #[test]
    fn a_name_from_the_first_release_is_recognised() {
        assert!(is_same_camera(
            "rtsp://nvr/video?…",
            &key("nvr/video?channel=1")
        ));
        assert!(!is_same_camera(
            "rtsp://nvr/live?…",
            &key("nvr/video?channel=1")
        ));
        let part = key("nvr/sesame") + ", part 2";
        assert!(is_same_camera("rtsp://nvr/sesame, part 2", &part));
        assert!(!is_same_camera("rtsp://nvr/sesame, part 1", &part));
        assert!(!is_same_camera("rtsp://nvr/other, part 2", &part));
    }
}
