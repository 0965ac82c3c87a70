//! A stream on loopback, served by ffmpeg.

use std::net::TcpListener;

use crate::{Home, Running, ffmpeg, wait_until};

pub fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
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
