//! Waking an app that draws only when something changes.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use super::lock;

type Hook = Arc<dyn Fn() + Send + Sync>;

/// Called from other threads whenever an update would find something new. Clones share the hook.
#[derive(Resource, Clone, Default)]
pub struct Waker(Arc<Mutex<Option<Hook>>>);

impl Waker {
    /// Sets what wakes the app, also for the sources that are already running. It must not block.
    pub fn set(&self, hook: impl Fn() + Send + Sync + 'static) {
        *lock(&self.0) = Some(Arc::new(hook));
    }

    /// Asks for an update.
    pub fn wake(&self) {
        let hook = lock(&self.0).clone();
        if let Some(hook) = hook {
            hook();
        }
    }
}
