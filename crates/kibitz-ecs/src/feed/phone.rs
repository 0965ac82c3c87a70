//! The frames of a phone, from the server that receives them to its source's thread.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use crossbeam_channel::{Receiver, Sender};

use super::FeedState;
use super::playback::Playback;
use kibitz_capture::{Frame, FrameKind, JpegDecoder, PhoneAddress, next_stamp};

/// Twice 1080p. The page sends 720p.
pub const MAX_PHONE_MEGAPIXELS: u64 = 4;

/// About two seconds of play, which covers a search for the board. The phone keeps any others.
const MAX_WAITING_FRAMES: usize = 12;

/// The page sends a frame every two seconds even if nothing moves.
const MAX_SILENCE: Duration = Duration::from_secs(7);

/// A frame as a phone has sent it.
pub struct PhoneFrame {
    pub jpeg: Vec<u8>,
    /// When the phone took it, which after a drop may be long ago.
    pub taken: Instant,
}

/// On a source that plays a phone: where a server puts that phone's frames.
#[derive(Component, Clone)]
pub struct PhoneInbox {
    pub address: PhoneAddress,
    /// Whether a network that is not there yet is waited for.
    pub waits: bool,
    frames: Sender<PhoneFrame>,
    playback: Weak<Playback>,
}

impl PhoneInbox {
    pub(super) fn new(
        address: PhoneAddress,
        waits: bool,
        playback: &Arc<Playback>,
    ) -> (Self, Receiver<PhoneFrame>) {
        let (frames, receiver) = crossbeam_channel::bounded(MAX_WAITING_FRAMES);
        let inbox = Self {
            address,
            waits,
            frames,
            playback: Arc::downgrade(playback),
        };
        (inbox, receiver)
    }

    /// Adds a frame, and says whether there was room for it.
    pub fn offer(&self, frame: PhoneFrame) -> bool {
        self.frames.try_send(frame).is_ok()
    }

    /// Whether the source has ended, or plays something else.
    pub fn is_closed(&self) -> bool {
        self.playback.upgrade().is_none_or(|it| it.is_over())
    }

    /// Ends the source, with one line that gives the cause and the way out.
    pub fn fail(&self, message: String) {
        if let Some(playback) = self.playback.upgrade() {
            playback.set_state(FeedState::Failed(message));
        }
    }
}

/// Decodes and stamps a phone's frames until the playback is over. `deliver` also gets the moment
/// at which each was taken.
pub(super) fn play_phone(
    name: &str,
    frames: &Receiver<PhoneFrame>,
    playback: &Playback,
    mut deliver: impl FnMut(Frame, Instant),
) {
    let Some(mut decoder) = JpegDecoder::new(MAX_PHONE_MEGAPIXELS) else {
        let message = format!("{name}: FFmpeg cannot decode JPEG; install a complete FFmpeg");
        return playback.set_state(FeedState::Failed(message));
    };
    let (mut first, mut last_stamp, mut is_away) = (None, None, false);
    while !playback.is_over() {
        let PhoneFrame { jpeg, taken } = match frames.recv_timeout(MAX_SILENCE) {
            Ok(frame) => frame,
            Err(error) if error.is_disconnected() => return,
            Err(_) => {
                if first.is_some() && !playback.is_over() && !std::mem::replace(&mut is_away, true)
                {
                    tracing::info!("{name}: the pictures have stopped; waiting for them to return");
                    playback.set_state(FeedState::Reconnecting);
                }
                continue;
            }
        };
        let Some(picture) = decoder.decode(&jpeg) else {
            continue;
        };
        if std::mem::take(&mut is_away) {
            tracing::info!("{name}: the pictures are back");
        }
        let seconds = taken.saturating_duration_since(*first.get_or_insert(taken));
        let frame = Frame {
            picture: Arc::new(picture),
            at: *last_stamp.insert(next_stamp(last_stamp, seconds.as_secs_f64())),
            kind: FrameKind::Video,
        };
        deliver(frame, taken);
    }
}
