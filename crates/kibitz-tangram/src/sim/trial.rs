//! One table with two teams, and the ground truth for each.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Affine2, Vec2, vec2};

use super::{Hand, Layout, TableLook, TableRenderer, between, random_step};
use kibitz_capture::Picture;

/// What makes a table hard to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    /// Nothing.
    Clean,
    /// Each figure lacks a piece.
    Missing,
    /// A piece of each lies in the wrong place.
    Misplaced,
    /// A hand reaches onto each.
    Hand,
    /// The light is dim, or harsh, or has a sharp shadow.
    BadLight,
    /// The pieces are strewn about.
    Scatter,
    /// They are laid neatly side to side, and make no figure.
    Heap,
    /// The outlines are right, and the pieces lie another way within them.
    AnotherWay,
    /// Four pieces are laid, and the rest are not on the table.
    HalfBuilt,
}

/// A picture of a table.
pub struct TableTrial {
    /// The picture, in 720p.
    pub picture: Picture,
    /// The figure on the left and the one on the right, by its place in the list given.
    pub figures: [Option<usize>; 2],
    /// Where the middle of each side's pieces is in the picture.
    pub middles: [Vec<Vec2>; 2],
}

impl TableTrial {
    /// The table of this seed. Odd seeds have coloured pieces with no rim.
    pub fn new(seed: u64, condition: Condition, figures: &[Layout]) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut look = TableLook::random(seed % 2 == 1, &mut rng);
        let reach = look.reach();
        let places = [-0.5, 0.5].map(|side| vec2(side * reach.x, 0.0) + random_step(&mut rng, 1.0));
        let [(left, one), (right, two)] = places.map(|place| {
            let (figure, layout) = lay(condition, figures, &mut rng);
            let mirror = vec2(if rng.bool() { 1.0 } else { -1.0 }, 1.0);
            let motion = Affine2::from_scale_angle_translation(mirror, rng.f32() * TAU, place);
            (figure, layout.moved(motion))
        });
        let layouts = [one, two];
        if condition == Condition::BadLight {
            look = look.in_bad_light(places[rng.usize(..2)], &mut rng);
        }
        let reach_for = |(layout, place): (&Layout, Vec2)| {
            let tip = rng.choice(layout.middles())? + random_step(&mut rng, 0.4);
            let back =
                ((tip - place).normalize_or(Vec2::Y) + random_step(&mut rng, 0.8)).normalize();
            let tone = rng.f32();
            (condition == Condition::Hand).then_some(Hand { tip, back, tone })
        };
        let hands: Vec<Hand> = layouts.iter().zip(places).filter_map(reach_for).collect();
        let taken: Vec<Vec2> = layouts.iter().flat_map(Layout::middles).collect();
        let mut studio = TableRenderer::new(look, &taken, rng);
        Self {
            picture: studio.photograph(&layouts, &hands),
            figures: [left, right],
            middles: layouts.map(|l| l.middles().into_iter().map(|m| studio.pixel(m)).collect()),
        }
    }
}

fn lay(condition: Condition, figures: &[Layout], rng: &mut Rng) -> (Option<usize>, Layout) {
    let figure = rng.usize(..figures.len());
    // One layout in four is exact, so that its pieces touch all along their sides.
    let slop = between(rng, -0.04, 0.12).max(0.0);
    let whole = figures[figure].clone();
    let layout = match condition {
        Condition::Scatter => {
            let reach = Vec2::splat(between(rng, 1.8, 3.0));
            return (None, Layout::scatter(rng, reach));
        }
        Condition::Heap => return (None, Layout::heap(rng).by_hand(slop, rng)),
        Condition::AnotherWay => match whole.another_way(rng) {
            Some(layout) => layout,
            None => return lay(condition, figures, rng),
        },
        Condition::Missing => whole.keeping(6, rng),
        Condition::HalfBuilt => whole.keeping(4, rng),
        Condition::Misplaced => whole.with_one_misplaced(rng),
        Condition::Clean | Condition::Hand | Condition::BadLight => whole,
    };
    (Some(figure), layout.by_hand(slop, rng))
}
