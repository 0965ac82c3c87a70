//! Ports on loopback, a stream that ffmpeg serves on one, and requests to a stand-in.

use std::io::{BufRead, BufReader, Read};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};

use socket2::{Domain, Socket, Type};

use crate::{Home, Running, ffmpeg, wait_until};

/// A port for a server that starts late, restarts or never comes. It refuses connections until then.
///
/// Its socket stays bound until the tests end, so the system gives the port to nobody else. The
/// socket never listens, so Linux lets a server with `SO_REUSEADDR` bind the same port.
pub fn reserve_port() -> u16 {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_reuse_address(true).unwrap();
    let any_port = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
    socket.bind(&any_port.into()).unwrap();
    let port = socket.local_addr().unwrap().as_socket().unwrap().port();
    std::mem::forget(socket);
    port
}

/// Serves a file to one client, as fast as that reads.
pub fn serve(home: &Home, file: &str, port: u16) -> Running {
    serve_from(home, file, port, 0.0)
}

/// The same, from the key frame before so many seconds.
pub fn serve_from(home: &Home, file: &str, port: u16, seconds: f64) -> Running {
    let address = format!("http://127.0.0.1:{port}/live");
    let arguments = format!("-ss {seconds} -i {file} -c copy -f mpegts -listen 1 {address}");
    // It complains when its client is killed.
    Running::new(ffmpeg(home.folder(), &arguments).stderr(std::process::Stdio::null()))
}

/// Connecting to find out would use up the server's one client.
pub fn await_server(port: u16) {
    let listening = format!("0100007F:{port:04X} 00000000:0000 0A");
    wait_until("ffmpeg's listening", 10, || {
        std::fs::read_to_string("/proc/net/tcp")
            .unwrap()
            .contains(&listening)
    });
}

/// An HTTP request that a stand-in has been sent.
pub struct Request {
    /// The method and the path.
    pub line: String,
    headers: Vec<String>,
    pub body: String,
}

impl Request {
    pub fn read(connection: &TcpStream) -> Self {
        let mut reader = BufReader::new(connection);
        let mut lines = reader.by_ref().lines().map_while(Result::ok);
        let line = lines.next().unwrap_or_default();
        let mut request = Self {
            line: line.trim_end_matches(" HTTP/1.1").to_owned(),
            headers: lines.take_while(|line| !line.is_empty()).collect(),
            body: String::new(),
        };
        let length = request.header("content-length").parse().unwrap_or(0);
        reader
            .take(length)
            .read_to_string(&mut request.body)
            .unwrap();
        request
    }

    /// Empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        let mut headers = self.headers.iter().filter_map(|line| line.split_once(": "));
        let found = headers.find(|header| header.0.eq_ignore_ascii_case(name));
        found.map_or("", |header| header.1)
    }
}
