//! The photos of a folder, in the order that a person would put them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::Fault;
use super::photo::is_photo;
use super::{CaptureError, Frame, FrameKind, read_photo};

pub(super) struct Photos {
    paths: Vec<PathBuf>,
    /// How many paths have been tried.
    tried: usize,
}

impl Photos {
    /// The photos of a folder, and the first that can be read.
    pub fn in_folder(folder: &Path) -> Result<(Self, Frame), Fault> {
        let mut paths = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            // macOS leaves a hidden `._NAME.jpg`, which is no photo, beside each file that it copies.
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let path = entry.path();
            if !is_hidden && is_photo(&path) && path.is_file() {
                paths.push(path);
            }
        }
        if paths.is_empty() {
            return Err(Fault::NoPhotos);
        }
        paths.sort();
        paths.sort_by(|a, b| natord::compare_ignore_case(&sort_key(a), &sort_key(b)));
        Self { paths, tried: 0 }
            .begun()
            .map_err(|fault| match fault {
                Fault::Oversize(_) => fault,
                _ => Fault::OnlyDamagedPhotos,
            })
    }

    /// One photo.
    pub fn single(path: &Path) -> Result<(Self, Frame), Fault> {
        let paths = vec![path.to_owned()];
        Self { paths, tried: 0 }.begun()
    }

    /// Warns of damaged photos only once there is a good one, so that a failure stays one line.
    fn begun(mut self) -> Result<(Self, Frame), Fault> {
        let mut damaged = Vec::new();
        let Some(first) = self.next_good(|error| damaged.push(error)) else {
            return Err(damaged.pop().map_or(Fault::NoPhotos, |error| error.fault));
        };
        damaged.into_iter().for_each(pass_over);
        Ok((self, first))
    }

    pub fn next(&mut self) -> Option<Frame> {
        self.next_good(pass_over)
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

fn pass_over(error: CaptureError) {
    tracing::warn!("passed over {error}");
}

/// The name without its extension, and without leading zeros, which `natord` reads as a fraction.
fn sort_key(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut key = String::new();
    let mut letters = stem.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_padding = letter == '0'
            && !key.ends_with(|c: char| c.is_ascii_digit())
            && letters.peek().is_some_and(char::is_ascii_digit);
        if !is_padding {
            key.push(letter);
        }
    }
    key
}
