//! The phones that sources play, and their listeners.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::PhoneError;
use super::link::PhoneLink;
use super::listener::PhoneListener;
use super::pairing::{Pairing, private_folder};
use kibitz_ecs::feed::{PhoneInbox, Waker, lock};
use kibitz_ecs::settings::{Language, PhoneSettings};

/// How often a listener that is waited for is tried again.
const RETRY_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Resource, Default)]
pub(super) struct PhoneSessions {
    /// By source.
    pub open: HashMap<Entity, PhoneSession>,
    /// When each source whose listener would not open was last tried.
    waiting: HashMap<Entity, Instant>,
    /// By the host and port that they were asked to listen at.
    listeners: HashMap<String, PhoneListener>,
}

pub(super) struct PhoneSession {
    pub link: Arc<PhoneLink>,
    listen: String,
    /// Why its last command was refused, if it was.
    pub refusal: Option<String>,
    /// When it last gave a command.
    pub commanded: Option<Instant>,
}

impl PhoneSessions {
    /// Ends the sessions of the sources that have ended, and begins one for each inbox without.
    pub fn follow<'a>(
        &mut self,
        inboxes: impl Iterator<Item = (Entity, &'a PhoneInbox)>,
        (settings, language): (&PhoneSettings, &Language),
        waker: &Waker,
    ) {
        let mut has_changed = false;
        for (_, ended) in self.open.extract_if(|_, it| it.link.inbox.is_closed()) {
            // A request that is still waiting holds the link for a while.
            lock(&ended.link.pairing).release_files();
            has_changed = true;
        }
        for (source, inbox) in inboxes.filter(|(_, inbox)| !inbox.is_closed()) {
            let tried = self.waiting.get(&source);
            let is_due = tried.is_none_or(|tried| tried.elapsed() >= RETRY_INTERVAL);
            if self.open.contains_key(&source) || !is_due {
                continue;
            }
            match self.begin(inbox, (settings, language), waker) {
                Ok(session) => {
                    self.waiting.remove(&source);
                    self.open.insert(source, session);
                    has_changed = true;
                }
                Err(error) if inbox.waits && error.may_pass() => {
                    if self.waiting.insert(source, Instant::now()).is_none() {
                        tracing::warn!("{}: {error} (it is tried again)", inbox.address);
                    }
                }
                Err(error) => inbox.fail(format!("{}: {error}", inbox.address)),
            }
        }
        let is_used = |listen: &String| self.open.values().any(|it| it.listen == *listen);
        self.listeners.retain(|listen, _| is_used(listen));
        // All at once, or a phone that calls in between would be told that it is not paired.
        if has_changed {
            self.pass_links();
        }
    }

    fn begin(
        &mut self,
        inbox: &PhoneInbox,
        (settings, language): (&PhoneSettings, &Language),
        waker: &Waker,
    ) -> Result<PhoneSession, PhoneError> {
        let listen = inbox.address.listen.as_ref().unwrap_or(&settings.listen);
        let folder = private_folder();
        let folder = folder.as_deref();
        let listener = match self.listeners.entry(listen.clone()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(place) => place.insert(PhoneListener::open(
                listen,
                &settings.certificate,
                folder,
                language,
            )?),
        };
        let pairing = Pairing::open(inbox.address.number(), &listener.page, folder, waker)?;
        Ok(PhoneSession {
            link: Arc::new(PhoneLink::new(inbox.clone(), pairing, waker.clone())),
            listen: listen.clone(),
            refusal: None,
            commanded: None,
        })
    }

    fn pass_links(&self) {
        for (listen, listener) in &self.listeners {
            let its = self.open.values().filter(|it| it.listen == *listen);
            listener.set_links(its.map(|it| it.link.clone()).collect());
        }
    }
}
