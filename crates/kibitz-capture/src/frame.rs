//! A picture with its timestamp.

use std::sync::Arc;

use super::Picture;

/// Whether a frame's neighbours show the moments just before and after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FrameKind {
    /// One of a moving sequence.
    Video,
    /// A photo: it counts as calm and gives no move times.
    Photo,
}

/// One picture of a source. Cloning shares the pixels.
#[derive(Debug, Clone)]
pub struct Frame {
    /// The pixels, upright.
    pub picture: Arc<Picture>,
    /// Seconds on the source's clock, always increasing. Photos are numbered 0, 1, 2 and so on.
    pub at: f64,
    /// Video or photo.
    pub kind: FrameKind,
}
