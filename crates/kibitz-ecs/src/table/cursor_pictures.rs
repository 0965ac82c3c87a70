//! The camera's pictures of the move that a table's cursor points at.

use std::sync::{Arc, Mutex};
use std::task::Poll;

use bevy::prelude::*;

use super::{GameState, ReplayCursor, TableCommand, VisionTask, Waker};
use crate::feed::lock;
use kibitz_tracker::tracking::{MovePictures, Tracker};

/// A game's number, a ply, and its pictures if they were kept.
type Answer = Option<(usize, usize, Option<MovePictures>)>;

pub(super) type PictureReply = Box<dyn FnOnce(Option<MovePictures>) + Send>;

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

/// The picture just before a move often shows the hand, so the one after the previous move is used.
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
        let place = cursor.place(state);
        let (game, ply, answer, waker) = (place.number, place.ply, answer.clone(), waker.clone());
        let reply = move |pictures: Option<MovePictures>| {
            *lock(&answer) = Some((game, ply, pictures));
            waker.wake();
        };
        task.send(TableCommand::GetPictures(game, ply, Box::new(reply)));
    }
}
