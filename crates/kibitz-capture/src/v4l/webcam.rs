//! One camera's stream of frames.

use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::{Duration, Instant};

use linuxvideo::format::{PixFormat, PixelFormat};
use linuxvideo::stream::ReadStream;
use linuxvideo::{BufType, CapabilityFlags, Device, Fract};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::controls::DeviceControls;
use super::formats::{FrameDecoder, choose};
use super::hardware::CameraIdentity;
use super::locks::{Control, ControlLocks, Mode};
use super::release::{ReleaseNote, release_abandoned_cameras};
use crate::cameras::no_such_camera;
use crate::error::CaptureFault;
use crate::size_limits::{VIDEO_MEGAPIXELS, check_size};
use crate::{CameraSettings, Picture};

/// A camera that gives no whole frame for this long has gone. Some take seconds for their first.
const FRAME_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Webcam {
    stream: ReadStream,
    decoder: FrameDecoder,
    /// The newest frame, copied so that the driver has its buffer back while it is decoded.
    bytes: Vec<u8>,
    rate: f64,
    identity: CameraIdentity,
    controls: DeviceControls,
    /// The controls that may be locked.
    lockable: Vec<Control>,
    locks: ControlLocks,
    /// Present from the first lock on.
    note: Option<io::Result<ReleaseNote>>,
    opened: Instant,
}

/// Whether a device is a camera, and not a codec or a part of an image processor, as a Raspberry Pi
/// has several. One that cannot be asked may be, and opening it will say what is wrong.
pub(crate) fn is_camera_node(path: &Path) -> bool {
    let capabilities = Device::open(path).and_then(|device| device.capabilities());
    capabilities.map_or(true, |it| is_camera(it.device_capabilities()))
}

fn is_camera(can: CapabilityFlags) -> bool {
    can.contains(CapabilityFlags::VIDEO_CAPTURE | CapabilityFlags::STREAMING)
        && !can.intersects(CapabilityFlags::VIDEO_M2M | CapabilityFlags::IO_MC)
}

impl Webcam {
    pub fn open(
        identity: &CameraIdentity,
        settings: &CameraSettings,
    ) -> Result<Self, CaptureFault> {
        release_abandoned_cameras();
        let path = identity.find().ok_or_else(no_such_camera)?;
        let device = Device::open(&path).map_err(fault)?;
        if !is_camera(device.capabilities().map_err(fault)?.device_capabilities()) {
            return Err(CaptureFault::CameraBusy);
        }
        let offered = device.formats(BufType::VIDEO_CAPTURE).map_while(Result::ok);
        let offered = Vec::from_iter(offered.map(|format| format.pixel_format().as_fourcc()));
        let unknown = || {
            let names = offered.iter().map(|it| it.escape_ascii().to_string());
            CaptureFault::UnknownFormats(Vec::from_iter(names).join(", "))
        };
        let wanted =
            PixelFormat::from_fourcc(choose(&offered, settings.mjpeg).ok_or_else(unknown)?);
        let wanted = PixFormat::new(settings.size.0.into(), settings.size.1.into(), wanted);
        let capture = device.video_capture(wanted).map_err(fault)?;

        let format = capture.format();
        let (size, line) = ((format.width(), format.height()), format.bytes_per_line());
        check_size(size.0, size.1, VIDEO_MEGAPIXELS)?;
        let decoder = FrameDecoder::new(format.pixel_format().as_fourcc(), size, line as usize);
        let decoder = decoder.ok_or_else(unknown)?;
        // A camera that refuses a rate is used as it is.
        let interval = capture.set_frame_interval(Fract::new(1, settings.rate.max(1).into()));
        let rate = |it: Fract| f64::from(it.denominator()) / f64::from(it.numerator());

        let controls = DeviceControls::open(&path).map_err(fault)?;
        let lockable = Control::wanted(settings).filter(|it| controls.is_automatic(*it));
        let lockable = Vec::from_iter(lockable);
        Ok(Self {
            stream: capture.into_stream().map_err(fault)?,
            decoder,
            bytes: Vec::new(),
            rate: interval.map_or(0.0, rate),
            identity: identity.clone(),
            controls,
            locks: ControlLocks::new(lockable.iter().copied()),
            lockable,
            note: None,
            opened: Instant::now(),
        })
    }

    /// The frames a second that it claims.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// The next whole picture, or `None` once the camera has gone.
    pub fn next(&mut self, has_board: bool) -> Option<Picture> {
        let deadline = Instant::now() + FRAME_TIMEOUT;
        let picture = loop {
            let left = deadline.checked_duration_since(Instant::now())?;
            match self.read(left) {
                Ok(Some(picture)) => break picture,
                Ok(None) => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(_) => return None,
            }
        };
        let seconds = self.opened.elapsed().as_secs_f64();
        for (control, mode) in self.locks.after(&picture, has_board, seconds) {
            let write = || {
                let note = ReleaseNote::write(self.identity.clone(), self.lockable.clone());
                note.inspect_err(warn_of_no_locks)
            };
            // Without a note, a kill would leave the lock for good.
            if self.note.get_or_insert_with(write).is_ok() {
                let _ = self.controls.set(control, mode);
            }
        }
        Some(picture)
    }

    /// `None` if no frame came in this time, or a damaged one.
    fn read(&mut self, timeout: Duration) -> io::Result<Option<Picture>> {
        let timeout = PollTimeout::try_from(timeout).unwrap_or(PollTimeout::MAX);
        if poll(
            &mut [PollFd::new(self.stream.as_fd(), PollFlags::POLLIN)],
            timeout,
        )? == 0
        {
            return Ok(None);
        }
        let is_whole = self.stream.dequeue(|buffer| {
            self.bytes.clear();
            self.bytes.extend_from_slice(&buffer);
            Ok(!buffer.is_error())
        })?;
        Ok(is_whole.then(|| self.decoder.decode(&self.bytes)).flatten())
    }
}

impl Drop for Webcam {
    fn drop(&mut self) {
        for control in self.lockable.iter().filter(|_| self.note.is_some()) {
            let _ = self.controls.set(*control, Mode::Automatic);
        }
    }
}

fn warn_of_no_locks(error: &io::Error) {
    tracing::warn!(
        "the camera's exposure is not locked, since the lock cannot be noted ({}); make \
         ~/.local/share/kibitz writable",
        kibitz_game::cause(error)
    );
}

fn fault(error: io::Error) -> CaptureFault {
    match error.raw_os_error().map(Errno::from_raw) {
        Some(Errno::ENOENT | Errno::ENODEV | Errno::ENXIO) => no_such_camera(),
        Some(Errno::EACCES | Errno::EPERM) => CaptureFault::CameraForbidden,
        Some(Errno::ENOSPC) => CaptureFault::BusFull,
        Some(Errno::EBUSY | Errno::ENOTTY) | None => CaptureFault::CameraBusy,
        Some(_) => CaptureFault::CameraFailed(kibitz_game::cause(&error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reason_for_not_starting_has_its_own_advice() {
        for (error, advice) in [
            (Errno::ENOSPC, "another USB controller"),
            (Errno::EBUSY, "close other programs"),
            (Errno::EACCES, "the group `video`"),
            (Errno::EPROTO, "plug it in again"),
        ] {
            assert!(fault(error.into()).to_string().contains(advice), "{error}");
        }
    }

    #[test]
    fn codecs_and_image_processors_are_no_cameras() {
        type Can = CapabilityFlags;
        let streams = |can| is_camera(can | Can::STREAMING);
        assert!(streams(Can::VIDEO_CAPTURE));
        for other in [
            Can::VIDEO_M2M_MPLANE,
            Can::VIDEO_OUTPUT,
            Can::VIDEO_CAPTURE | Can::VIDEO_M2M,
            Can::VIDEO_CAPTURE | Can::IO_MC,
        ] {
            assert!(!streams(other), "{other:?}");
        }
    }
}
