//! Whether a source shows the present, and whether a stream's server answers at all.

use std::io::{Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use super::Address;
use super::address::Place;

/// A camera on the hall's own network answers well within this.
const PATIENCE: Duration = Duration::from_secs(2);

/// The schemes whose servers can be asked, with their usual ports and the question.
const QUESTIONS: [(&str, u16, Option<&str>); 5] = [
    ("http", 80, Some("OPTIONS * HTTP/1.0\r\n\r\n")),
    ("rtsp", 554, Some("OPTIONS * RTSP/1.0\r\nCSeq: 1\r\n\r\n")),
    ("https", 443, None),
    ("rtsps", 322, None),
    ("rtmp", 1935, None),
];

impl Address {
    /// Whether it names a camera, a stream or a pipe, as far as can be told without opening it.
    pub(crate) fn seems_live(&self) -> bool {
        match &self.0 {
            Place::Path(path) if path.exists() => !path.is_file() && !path.is_dir(),
            Place::Path(path) => path.starts_with("/dev"),
            Place::Camera(_) | Place::Url { .. } => true,
        }
    }

    /// Whether it comes over a network.
    pub(crate) fn is_stream(&self) -> bool {
        matches!(self.0, Place::Url { .. })
    }

    /// Whether a stream's server gives no answer.
    ///
    /// OpenCV opens one stream at a time, so waiting for such a server there would hold up every
    /// other camera that has to reconnect.
    pub(crate) fn is_silent(&self) -> bool {
        let Place::Url { scheme, rest } = &self.0 else {
            return false;
        };
        let Some((_, port, question)) = QUESTIONS.iter().find(|known| known.0 == scheme) else {
            return false;
        };
        let place = rest.rsplit('@').next().unwrap_or(rest);
        let host = place.split(['/', '?']).next().unwrap_or(place);
        let named =
            (host.to_socket_addrs()).or_else(|_| format!("{host}:{port}").to_socket_addrs());
        let ask = |address| {
            let mut server = TcpStream::connect_timeout(&address, PATIENCE)?;
            server.set_read_timeout(Some(PATIENCE))?;
            question.map_or(Ok(()), |question| {
                server.write_all(question.as_bytes())?;
                server.read(&mut [0]).map(drop)
            })
        };
        named.map_or(true, |mut addresses| !addresses.any(|a| ask(a).is_ok()))
    }
}
