//! Writes a replay as MP4.

use opencv::core::{Mat, Size, Vec3b};
use opencv::prelude::*;
use opencv::videoio::{CAP_FFMPEG, VideoCapture, VideoWriter};

use super::{Film, FilmError, Kind};

impl Film {
    pub(super) fn write_video(self, draft: &str) -> Result<(), FilmError> {
        let failed = || {
            FilmError::new(
                "the video cannot be written; check the free space and that OpenCV has FFmpeg, or \
                 make a .gif",
            )
        };
        let (rate, size) = (
            f64::from(self.rate_for(Kind::Mp4)),
            self.size_for(Kind::Mp4)?,
        );
        let size = Size::new(size.x as i32, size.y as i32);
        // H.264 plays everywhere, and every build of FFmpeg can write the older MPEG-4.
        let open = |code: &[u8; 4]| {
            let code = i32::from_le_bytes(*code);
            let video = VideoWriter::new_with_backend(draft, CAP_FFMPEG, code, rate, size, true);
            video
                .ok()
                .filter(|video| video.is_opened().unwrap_or(false))
        };
        let mut video = open(b"avc1").or_else(|| open(b"mp4v")).ok_or_else(failed)?;
        self.draw_replay(Kind::Mp4, &mut |frame| {
            let pixels = Vec::from_iter(frame.pixels().map(|p| Vec3b::from([p[2], p[1], p[0]])));
            let frame = Mat::new_rows_cols_with_data(size.height, size.width, &pixels);
            frame
                .and_then(|frame| video.write(&frame))
                .map(drop)
                .map_err(|_| failed())
        })?;
        video.release().map_err(|_| failed())?;
        // OpenCV does not report a full disk, but a video that was cut short has no index to open it by.
        let opens = VideoCapture::from_file(draft, CAP_FFMPEG).and_then(|video| video.is_opened());
        opens.unwrap_or(false).then_some(()).ok_or_else(failed)
    }
}
