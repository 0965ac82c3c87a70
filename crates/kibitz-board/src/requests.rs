//! Applies the messages that other plugins send to the board.
//!
//! Panels send theirs after `Update`, so they are also applied at the end of a frame. A request
//! that changes something then triggers another frame.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::picking::Held;
use super::shown::Overlays;
use super::stage::{ELEVATIONS, Stage};
use super::{BoardSet, ChangeView, DrawOnBoard, HoldPiece, ShowGhost, Sketch, Viewing};

#[derive(SystemParam)]
pub(super) struct BoardRequests<'w> {
    views: ResMut<'w, Messages<ChangeView>>,
    drawings: ResMut<'w, Messages<DrawOnBoard>>,
    sketches: ResMut<'w, Messages<Sketch>>,
    ghosts: ResMut<'w, Messages<ShowGhost>>,
    holds: ResMut<'w, Messages<HoldPiece>>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ChangeView>()
        .add_message::<DrawOnBoard>()
        .add_message::<Sketch>()
        .add_message::<HoldPiece>()
        .add_message::<ShowGhost>()
        .add_message::<RequestRedraw>()
        .init_resource::<Viewing>()
        .init_resource::<Overlays>()
        .init_resource::<Held>()
        .configure_sets(
            Update,
            (
                BeforeRequests::Clocks,
                BeforeRequests::Script,
                AfterRequests,
            )
                .chain()
                .in_set(BoardSet::Choose),
        )
        .add_systems(
            Update,
            apply_requests
                .in_set(BoardSet::Choose)
                .after(BeforeRequests::Script)
                .before(AfterRequests),
        )
        .add_systems(
            Last,
            (
                apply_requests,
                request_redraw.run_if(any_with_component::<KeepDrawing>),
            )
                .chain(),
        );
}

/// While any entity has this, the board is drawn in every frame, and a film goes on for up to ten
/// seconds after its script. Without it, the board is drawn only when a transform, a mesh or a
/// standard material has changed.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct KeepDrawing;

fn request_redraw(mut redraws: MessageWriter<RequestRedraw>) {
    redraws.write(RequestRedraw);
}

/// The systems that run before the requests are applied, in this order.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum BeforeRequests {
    Clocks,
    Script,
}

/// The systems that run after the requests have been applied.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct AfterRequests;

fn apply_requests(
    mut requests: BoardRequests,
    (mut viewing, mut overlays, mut held): (ResMut<Viewing>, ResMut<Overlays>, ResMut<Held>),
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
        .filter(|s| *s != overlays.sketch)
    {
        (overlays.sketch, changed) = (sketch, true);
    }
    if let Some(ShowGhost(ghost)) = requests.ghosts.drain().last()
        && ghost != overlays.ghost
    {
        (overlays.ghost, changed) = (ghost, true);
    }
    for drawing in requests.drawings.drain() {
        if overlays.layers.get(drawing.layer) != Some(&drawing) {
            overlays.layers.insert(drawing.layer, drawing);
            changed = true;
        }
    }
    if changed {
        redraws.write(RequestRedraw);
    }
}
