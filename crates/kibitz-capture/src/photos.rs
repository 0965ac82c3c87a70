//! Photos as the frames of one recording.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::CaptureFault;
use super::order::in_order;
use super::photo::time_taken;
use super::{CaptureError, Frame, FrameKind, read_photo};

pub(super) struct Photos {
    paths: Vec<PathBuf>,
    /// How many paths have been tried.
    tried: usize,
}

impl Photos {
    /// The photos of a folder, and the first that can be read.
    pub fn new(paths: Vec<PathBuf>) -> Result<(Self, Frame), CaptureFault> {
        let paths = in_order(paths, time_taken);
        Self { paths, tried: 0 }
            .read_first()
            .map_err(|fault| match fault {
                CaptureFault::Oversize(_) => fault,
                _ => CaptureFault::OnlyDamagedPhotos,
            })
    }

    /// One photo.
    pub fn single(path: &Path) -> Result<(Self, Frame), CaptureFault> {
        let paths = vec![path.to_owned()];
        Self { paths, tried: 0 }.read_first()
    }

    /// Warns of damaged photos only once there is a good one, so that a failure stays one line.
    fn read_first(mut self) -> Result<(Self, Frame), CaptureFault> {
        let mut damaged = Vec::new();
        let Some(first) = self.next_good(|error| damaged.push(error)) else {
            return Err(damaged
                .pop()
                .map_or(CaptureFault::EmptyFolder, |error| error.fault));
        };
        damaged.into_iter().for_each(CaptureError::warn_skipped);
        Ok((self, first))
    }

    pub fn next(&mut self) -> Option<Frame> {
        self.next_good(CaptureError::warn_skipped)
    }

    fn next_good(&mut self, mut on_damage: impl FnMut(CaptureError)) -> Option<Frame> {
        loop {
            let (path, at) = (self.paths.get(self.tried)?, self.tried as f64);
            self.tried += 1;
            match read_photo(path) {
                Ok(picture) => {
                    let (picture, kind) = (Arc::new(picture), FrameKind::Photo);
                    return Some(Frame { picture, at, kind });
                }
                Err(error) => on_damage(error),
            }
        }
    }

    pub fn progress(&self) -> f32 {
        self.tried as f32 / self.paths.len() as f32
    }
}
