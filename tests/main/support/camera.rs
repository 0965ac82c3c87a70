//! A network camera on loopback, which shows one still picture at a time as Motion JPEG.

use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use image::codecs::jpeg::JpegEncoder;
use kibitz_capture::Picture;

use kibitz_testing::footage::to_rgb;

const FRAME_INTERVAL: Duration = Duration::from_millis(200);

/// It dies when it is dropped.
pub struct Camera {
    pub url: String,
    jpeg: Arc<Mutex<Vec<u8>>>,
}

impl Camera {
    pub fn showing(picture: &Picture) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/video", listener.local_addr().unwrap());
        let camera = Self {
            url,
            jpeg: Arc::default(),
        };
        camera.show(picture);
        let jpeg = Arc::downgrade(&camera.jpeg);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let jpeg = jpeg.clone();
                thread::spawn(move || send(client, &jpeg));
            }
        });
        camera
    }

    pub fn show(&self, picture: &Picture) {
        let mut jpeg = Vec::new();
        let encoder = JpegEncoder::new_with_quality(&mut jpeg, 90);
        to_rgb(picture).write_with_encoder(encoder).unwrap();
        *self.jpeg.lock().unwrap() = jpeg;
    }
}

fn send(mut client: TcpStream, jpeg: &Weak<Mutex<Vec<u8>>>) -> io::Result<()> {
    let kind = "multipart/x-mixed-replace; boundary=frame";
    write!(client, "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\n\r\n")?;
    while let Some(jpeg) = jpeg.upgrade().map(|it| it.lock().unwrap().clone()) {
        let length = jpeg.len();
        let head =
            format!("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {length}\r\n\r\n");
        client.write_all(&[head.as_bytes(), &jpeg, b"\r\n"].concat())?;
        thread::sleep(FRAME_INTERVAL);
    }
    Ok(())
}
