//! The camera's pictures of the move that a table's cursor points at.

use std::sync::{Arc, Mutex};
use std::task::Poll;

use bevy::prelude::*;

use super::worker::TableCommand;
use super::{GameState, ReplayCursor, VisionTask, Waker};
use crate::feed::lock;
use kibitz_tracker::tracking::{MovePictures, Tracker};

/// A game's number, a ply, and its pictures if they were kept.
type Answer = Option<(usize, usize, Option<MovePictures>)>;

pub(super) type Delivery = Box<dyn FnOnce(Option<MovePictures>) + Send>;

/// Asks for the pictures of each move that is looked at. The tracker has them all, and a component
/// that held them all would have to be rebuilt with each move.
#[derive(Component, Default)]
pub struct CursorPictures(Arc<Mutex<Answer>>);

impl CursorPictures {
    /// The pictures of a move, if they were kept.
    pub fn of(&self, game: usize, ply: usize) -> Poll<Option<MovePictures>> {
        let answer = lock(&self.0).clone();
        let answer = answer.filter(|found| (found.0, found.1) == (game, ply));
        answer.map_or(Poll::Pending, |found| Poll::Ready(found.2))
    }
}

/// The last picture before a move often has the hand that makes it, and the one on which the move
/// before was read seldom has.
pub(super) fn pictures(tracker: &Tracker, game: usize, ply: usize) -> Option<MovePictures> {
    let own = tracker.pictures(game, ply)?;
    let earlier = tracker
        .pictures(game, ply.saturating_sub(1))
        .map(|earlier| earlier.after);
    let before = earlier.filter(|earlier| !Arc::ptr_eq(earlier, &own.after));
    Some(MovePictures {
        before: before.unwrap_or(own.before),
        after: own.after,
    })
}

type Moved = Or<(
    Changed<GameState>,
    Changed<ReplayCursor>,
    Added<CursorPictures>,
)>;

pub(super) fn ask_for_pictures(
    tables: Query<(&GameState, &ReplayCursor, &VisionTask, &CursorPictures), Moved>,
    waker: Res<Waker>,
) {
    for (state, cursor, task, CursorPictures(answer)) in &tables {
        let Some(inbox) = &task.inbox else { continue };
        let place = cursor.place(state);
        let (game, ply, answer, waker) = (place.number, place.ply, answer.clone(), waker.clone());
        let deliver = move |pictures: Option<MovePictures>| {
            *lock(&answer) = Some((game, ply, pictures));
            waker.wake();
        };
        inbox.order(TableCommand::Illustrate(game, ply, Box::new(deliver)));
    }
}
