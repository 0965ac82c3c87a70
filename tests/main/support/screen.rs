//! A virtual screen, and a person at its keyboard and mouse.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use image::RgbImage;

use kibitz_testing::{Running, ffmpeg};

pub struct Screen {
    _xvfb: Running,
    /// The value of `DISPLAY`.
    pub display: String,
    size: (u32, u32),
}

impl Screen {
    /// Of 1280×720 pixels.
    pub fn new() -> Self {
        Self::of_size((1280, 720))
    }

    pub fn of_size(size: (u32, u32)) -> Self {
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -nolisten tcp -noreset -screen 0".split(' '));
        command.arg(format!("{}x{}x24", size.0, size.1));
        let mut xvfb = Running::new(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut lines = BufReader::new(xvfb.0.stdout.take().unwrap()).lines();
        let number = lines.next().expect("Xvfb did not start").unwrap();
        Self {
            _xvfb: xvfb,
            display: format!(":{number}"),
            size,
        }
    }

    /// Runs xdotool with these words, and gives what it prints.
    pub fn xdotool(&self, words: &str) -> String {
        let mut command = Command::new("xdotool");
        command.args(words.split(' ')).env("DISPLAY", &self.display);
        let output = command.env("LC_ALL", "C.UTF-8").output();
        let output = output.expect("scripts/test installs xdotool");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// The title of Kibitz's window, or nothing before there is one.
    pub fn title(&self) -> String {
        self.xdotool("search --name ^Kibitz getwindowname")
    }

    /// Presses keys, which have xdotool's names, in Kibitz's window.
    pub fn press(&self, keys: &str) {
        self.xdotool(&format!(
            "search --name ^Kibitz windowfocus --sync key --window 0 {keys}"
        ));
    }

    pub fn picture(&self) -> RgbImage {
        let (width, height) = self.size;
        let grab = format!(
            "-f x11grab -draw_mouse 0 -video_size {width}x{height} -i {} -frames:v 1 -f rawvideo \
             -pix_fmt rgb24 -",
            self.display
        );
        let pixels = ffmpeg(".".as_ref(), &grab).output().unwrap().stdout;
        RgbImage::from_raw(width, height, pixels).expect("ffmpeg did not grab the screen")
    }
}
