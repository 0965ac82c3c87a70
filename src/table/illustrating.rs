//! The camera's pictures of the move that a table's cursor points at.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use super::desk::Order;
use super::{GameState, ReplayCursor, VisionTask, Waker};
use crate::feed::lock;
use crate::tracking::MovePictures;

/// A game's number, a ply, and its pictures.
type Answer = Option<(usize, usize, MovePictures)>;

pub(super) type Delivery = Box<dyn FnOnce(Option<MovePictures>) + Send>;

/// Asks for the pictures of each move that is looked at. The tracker has them all, and a component
/// that held them all would have to be rebuilt with each move.
#[derive(Component, Default)]
pub(crate) struct Illustrated(Arc<Mutex<Answer>>);

impl Illustrated {
    /// The pictures of a move, once they have come and if they were kept.
    pub fn of(&self, game: usize, ply: usize) -> Option<MovePictures> {
        let answer = lock(&self.0).clone();
        Some(answer.filter(|found| (found.0, found.1) == (game, ply))?.2)
    }
}

type Moved = Or<(
    Changed<GameState>,
    Changed<ReplayCursor>,
    Added<Illustrated>,
)>;

pub(super) fn ask_for_pictures(
    tables: Query<(&GameState, &ReplayCursor, &VisionTask, &Illustrated), Moved>,
    waker: Res<Waker>,
) {
    for (state, cursor, task, Illustrated(answer)) in &tables {
        let Some(inbox) = &task.inbox else { continue };
        let place = cursor.place(state);
        let (game, ply, answer, waker) = (place.number, place.ply, answer.clone(), waker.clone());
        let deliver = move |pictures: Option<MovePictures>| {
            *lock(&answer) = pictures.map(|pictures| (game, ply, pictures));
            waker.wake();
        };
        inbox.order(Order::Illustrate(game, ply, Box::new(deliver)));
    }
}
