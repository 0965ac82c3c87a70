//! What the listener's thread and the app share about one phone.

use std::sync::Mutex;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender};
use tokio::sync::watch;

use super::command::PhoneCommand;
use super::pairing::Pairing;
use super::timing::{FrameHeading, PhoneClock, RateLimit};
use super::view::PhoneView;
use kibitz_ecs::feed::{PhoneFrame, PhoneInbox, Waker, lock};

/// The page warns from the same percentage on.
const LOW_BATTERY_PERCENT: u8 = 20;

/// More than a person can give between two updates.
const MAX_WAITING_COMMANDS: usize = 16;

/// A view, and a number that differs from that of the view before.
pub(super) type NumberedView = (u32, PhoneView);

pub(super) struct PhoneLink {
    pub inbox: PhoneInbox,
    pub pairing: Mutex<Pairing>,
    pub rate: Mutex<RateLimit>,
    pub view: watch::Sender<NumberedView>,
    pub commands: (Sender<PhoneCommand>, Receiver<PhoneCommand>),
    /// The percentage left, while that is low and the phone is not charging.
    pub low_battery: Mutex<Option<u8>>,
    pub waker: Waker,
    clock: Mutex<PhoneClock>,
}

impl PhoneLink {
    pub fn new(inbox: PhoneInbox, pairing: Pairing, waker: Waker) -> Self {
        Self {
            inbox,
            pairing: Mutex::new(pairing),
            rate: Mutex::default(),
            // Random, so that a page does not take a view from before a restart for this one.
            view: watch::Sender::new((fastrand::u32(..), PhoneView::default())),
            commands: crossbeam_channel::bounded(MAX_WAITING_COMMANDS),
            low_battery: Mutex::default(),
            waker,
            clock: Mutex::default(),
        }
    }

    /// Passes a frame to the source. Returns false if the phone is to send it again later.
    pub fn take_frame(&self, heading: &FrameHeading, jpeg: Vec<u8>, arrived: Instant) -> bool {
        self.note_battery(heading.battery);
        let mut clock = lock(&self.clock);
        let Some(taken) = clock.moment_of(heading, arrived) else {
            return true;
        };
        let has_room = self.inbox.offer(PhoneFrame { jpeg, taken });
        if has_room {
            clock.accept(heading);
        }
        has_room
    }

    fn note_battery(&self, percent: Option<u8>) {
        let low = percent.filter(|percent| *percent <= LOW_BATTERY_PERCENT);
        let before = std::mem::replace(&mut *lock(&self.low_battery), low);
        if let (None, Some(percent)) = (before, low) {
            let name = &self.inbox.address;
            tracing::warn!("{name}: its battery is at {percent}%; plug it in");
        }
    }

    /// Tells the phone, if the view has changed.
    pub fn show(&self, view: PhoneView) {
        self.view.send_if_modified(|(number, shown)| {
            let is_news = *shown != view;
            (*number, *shown) = (number.wrapping_add(is_news.into()), view);
            is_news
        });
    }
}
