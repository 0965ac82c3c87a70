//! Choosing among the places where a board may have gone.

use super::appearance::Appearance;
use super::cell::Ground;
use super::colour_planes::ColourPlanes;
use super::evidence::Evidence;
use super::plane::Fits;
use crate::vision::lanes::*;
use crate::vision::{Finder, Grid, find_board_near, find_boards};
use kibitz_capture::Picture;

/// The similarity of the pieces in a picture to those in an earlier one, up to 1.
///
/// The chequer pattern also matches after a diagonal step or a half turn, but the pieces do not.
pub(super) fn similarity(
    appearance: &Appearance,
    colours: &ColourPlanes,
    inside: &[bool],
    before: &Evidence,
) -> f32 {
    let view = before.view();
    vectorised!(|simd| {
        let mut fits = Fits::new(simd);
        for at in blocks(view.len()) {
            let counts = !view.grounds_at(simd, at).are(Ground::Off)
                & load_flags(simd, inside, at)
                & before.was_seen(simd, at);
            let bare = appearance.bare.load(simd, at);
            let (old, new) = (
                before.colours_at(simd, at) - bare,
                colours.load(simd, at) - bare,
            );
            for (old, new) in [(old.0, new.0), (old.1, new.1), (old.2, new.2)] {
                fits.add(counts, old, new);
            }
        }
        fits.total().correlation()
    })
}

/// Where a board that lay on `last` may lie now, least turned first. `neighbours` are other
/// boards, which it cannot have become.
pub(super) fn candidates(
    picture: &Picture,
    last: &Grid,
    neighbours: &[Grid],
    finder: Finder,
) -> impl Iterator<Item = Grid> {
    let nearest = || {
        let apart = |a: &Grid, b: &Grid| a.middle().distance(b.middle());
        let is_ours = |found: &Grid| {
            neighbours
                .iter()
                .all(|other| apart(found, other) > apart(found, last))
        };
        let found = find_boards(picture, finder).into_iter().filter(is_ours);
        found.min_by(|a, b| apart(a, last).total_cmp(&apart(b, last)))
    };
    let found = find_board_near(picture, last).or_else(nearest);
    found.into_iter().flat_map(move |found| {
        let found = found.wound_like(last);
        let mut turns = [0, 1, 2, 3].map(|quarters| found.turned(quarters));
        turns.sort_by(|a, b| a.distance_to(last).total_cmp(&b.distance_to(last)));
        turns
    })
}
