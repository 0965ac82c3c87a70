//! Takes what others ask of the board.
//!
//! Panels send their requests after `Update`, so they are taken at the end of a frame as well: one
//! that changes something then gets the further frame that it needs.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::picking::Held;
use super::shown::Additions;
use super::stage::{ELEVATIONS, Stage};
use super::{BoardSet, ChangeView, DrawOnBoard, HoldPiece, Sketch, Viewing};

#[derive(SystemParam)]
pub(super) struct Requests<'w> {
    views: ResMut<'w, Messages<ChangeView>>,
    drawings: ResMut<'w, Messages<DrawOnBoard>>,
    sketches: ResMut<'w, Messages<Sketch>>,
    holds: ResMut<'w, Messages<HoldPiece>>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ChangeView>()
        .add_message::<DrawOnBoard>()
        .add_message::<Sketch>()
        .add_message::<HoldPiece>()
        .add_message::<RequestRedraw>()
        .init_resource::<Viewing>()
        .init_resource::<Additions>()
        .init_resource::<Held>()
        .add_systems(
            Update,
            take_requests.in_set(BoardSet::Choose).before(Following),
        )
        .add_systems(Last, take_requests);
}

/// The systems that act on what has been asked.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Following;

fn take_requests(
    mut requests: Requests,
    (mut viewing, mut additions, mut held): (ResMut<Viewing>, ResMut<Additions>, ResMut<Held>),
    stage: Option<Res<Stage>>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    let mut new = requests.views.drain().fold(*viewing, Viewing::changed);
    if let Some(stage) = stage {
        // Dragging on past the top or the bottom must not have to be undone.
        let room = [ELEVATIONS.start(), ELEVATIONS.end()].map(|e| e - stage.viewpoint.elevation);
        new.orbit.y = new.orbit.y.clamp(room[0], room[1]);
    }
    let mut changed = viewing.set_if_neq(new);
    if let Some(HoldPiece(hold)) = requests.holds.drain().last() {
        changed |= held.set_if_neq(Held(hold));
    }
    if let Some(sketch) = requests
        .sketches
        .drain()
        .last()
        .filter(|s| *s != additions.sketch)
    {
        (additions.sketch, changed) = (sketch, true);
    }
    for drawing in requests.drawings.drain() {
        if additions.layers.get(drawing.layer) != Some(&drawing) {
            additions.layers.insert(drawing.layer, drawing);
            changed = true;
        }
    }
    if changed {
        redraws.write(RequestRedraw);
    }
}
