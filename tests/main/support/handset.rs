//! Chromium as a phone on a stand: a video is its camera, and its Wi-Fi can drop.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use kibitz_capture::Picture;
use kibitz_sim::{Footage, Look};
use opencv::core::Mat;
use opencv::imgproc::{COLOR_BGR2YUV_I420, cvt_color_def};
use opencv::prelude::*;

use super::browser::Phone;
use kibitz_testing::Home;
use kibitz_testing::footage::script;

const FRAME_INTERVAL: Duration = Duration::from_millis(100);
/// The frames at the end of a clip in which only the camera's noise changes.
const RESTING_FRAMES: usize = 4;

/// Frames at ten a second, as the camera's file holds them.
pub struct Clip(Vec<Vec<u8>>);

/// The board at rest, and then a clip of each move.
pub fn clips(moves: &[&str], look: &Look) -> Vec<Clip> {
    let (mut game, mut done, mut clips) = (script(&[]), 0, Vec::new());
    for played in [""].iter().chain(moves) {
        game = game.play(played).think(1.0);
        let frames = Footage::new(&game, look).skip(done);
        let frames = Vec::from_iter(frames.map(|frame| planes(&frame.picture)));
        done += frames.len();
        clips.push(Clip(frames));
    }
    clips
}

fn planes(picture: &Picture) -> Vec<u8> {
    let mut planes = Mat::default();
    cvt_color_def(&picture.as_mat().unwrap(), &mut planes, COLOR_BGR2YUV_I420).unwrap();
    planes.data_bytes().unwrap().to_vec()
}

pub struct Handset {
    pub browser: Phone,
    pub wifi: Arc<Wifi>,
    /// A video of one frame. Chromium reads it again for each frame, so writing to it plays a film
    /// that neither loops nor starts again with the page.
    video: File,
    header_bytes: u64,
}

impl Handset {
    /// It reaches the port of the link through its Wi-Fi.
    pub fn new(home: &Home, link: &str, look: &Look, first: &Clip) -> Self {
        let (width, height) = (look.width, look.height);
        let header = format!("YUV4MPEG2 W{width} H{height} F10:1 Ip A1:1 C420jpeg\nFRAME\n");
        let file = home.write("camera.y4m", [header.as_bytes(), &first.0[0]].concat());
        let server = link.split('/').nth(2).unwrap();
        let (wifi, port) = Wifi::to(server);
        let browser = Phone::with_flags(&[
            "--ignore-certificate-errors".to_owned(),
            "--use-fake-ui-for-media-stream".to_owned(),
            "--use-fake-device-for-media-stream".to_owned(),
            format!("--use-file-for-fake-video-capture={}", file.display()),
            format!("--host-resolver-rules=MAP {server} 127.0.0.1:{port}"),
        ]);
        Self {
            browser,
            wifi,
            video: File::options().write(true).open(file).unwrap(),
            header_bytes: header.len() as u64,
        }
    }

    /// Plays a clip in real time, and then its last position for this long.
    pub fn film(&self, clip: &Clip, rest: Duration) {
        let resting = clip.0[clip.0.len() - RESTING_FRAMES..].iter().cycle();
        let resting = resting.take(rest.div_duration_f32(FRAME_INTERVAL) as usize);
        for frame in clip.0.iter().chain(resting) {
            let began = Instant::now();
            self.video.write_all_at(frame, self.header_bytes).unwrap();
            thread::sleep(FRAME_INTERVAL.saturating_sub(began.elapsed()));
        }
    }
}

/// Passes connections on to a server, and counts what the phone sends.
#[derive(Default)]
pub struct Wifi {
    pub bytes_sent: AtomicUsize,
    is_down: AtomicBool,
    connections: Mutex<Vec<TcpStream>>,
}

impl Wifi {
    fn to(server: &str) -> (Arc<Self>, u16) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (wifi, port) = (
            Arc::<Self>::default(),
            listener.local_addr().unwrap().port(),
        );
        let (shared, server) = (wifi.clone(), server.to_owned());
        thread::spawn(move || {
            for phone in listener.incoming().flatten() {
                let is_up = !shared.is_down.load(Ordering::SeqCst);
                if let Some(Ok(server)) = is_up.then(|| TcpStream::connect(&server)) {
                    shared.connect(phone, server);
                }
            }
        });
        (wifi, port)
    }

    fn connect(self: &Arc<Self>, phone: TcpStream, server: TcpStream) {
        let copy = |stream: &TcpStream| stream.try_clone().unwrap();
        self.connections.lock().unwrap().push(copy(&phone));
        for (mut from, mut to, counts) in
            [(copy(&phone), copy(&server), true), (server, phone, false)]
        {
            let wifi = self.clone();
            thread::spawn(move || {
                let (mut bytes, _) = (vec![0; 1 << 16], to.set_nodelay(true));
                while let Ok(length @ 1..) = from.read(&mut bytes)
                    && to.write_all(&bytes[..length]).is_ok()
                {
                    let counted = if counts { length } else { 0 };
                    wifi.bytes_sent.fetch_add(counted, Ordering::SeqCst);
                }
                let _ = to.shutdown(Shutdown::Both);
            });
        }
    }

    pub fn set_down(&self, is_down: bool) {
        self.is_down.store(is_down, Ordering::SeqCst);
        for connection in self.connections.lock().unwrap().drain(..) {
            let _ = connection.shutdown(Shutdown::Both);
        }
    }
}
