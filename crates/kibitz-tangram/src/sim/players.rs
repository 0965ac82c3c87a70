//! Two simulated teams, who lay the figure that they are asked for and break it up again.

use std::collections::VecDeque;
use std::f32::consts::PI;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine2, Vec2, vec2};

use super::tile::SimulatedPiece;
use super::{Hand, Layout, TableLook, TableRenderer, between};
use kibitz_capture::{Frame, FrameKind};

/// Enough for hands to move smoothly, and cheap enough to run beside a software renderer.
const FRAME_RATE: f64 = 12.0;

/// The picture's width and height, and the side of the square in it.
const SIZE: (usize, usize) = (800, 450);
const UNIT: f32 = 31.0;

/// Where the right team builds, and where each of its pieces waits, from there.
const MIDDLE: Vec2 = vec2(6.4, -1.9);
const WAITING: [Vec2; 7] = [
    vec2(-4.0, 6.6),
    vec2(3.9, 6.6),
    vec2(0.0, 7.1),
    vec2(-1.7, 5.2),
    vec2(1.6, 5.2),
    vec2(-4.8, 3.5),
    vec2(4.7, 3.4),
];

/// An endless video of a table. Before each frame it asks which figure the teams should build.
pub struct Players<W> {
    goal_at: W,
    last_goal: Option<Layout>,
    studio: TableRenderer,
    teams: [SimulatedTeam; 2],
    frames: u32,
    rng: Rng,
}

struct SimulatedTeam {
    middle: Vec2,
    layout: Layout,
    hand: Hand,
    /// The pieces still to be moved, in their final places.
    plan: VecDeque<SimulatedPiece>,
    /// Progress with the first of those: the hand reaches for it from 0 to 1, and carries it from 1
    /// to 2.
    phase: f32,
    /// Where the hand and the piece were when that began.
    start: Option<(Vec2, SimulatedPiece)>,
    seconds_per_piece: f32,
}

impl<W: FnMut(f64) -> Option<Layout>> Players<W> {
    /// `goal_at` is given the time in seconds. While it returns no figure, the teams clear the
    /// table.
    pub fn new(seed: u64, goal_at: W) -> Self {
        let mut rng = Rng::with_seed(seed);
        let look = TableLook {
            size: SIZE,
            unit: UNIT,
            ..TableLook::default()
        };
        let teams = [(-1.0, 0.15), (1.0, 0.8)].map(|(side, tone)| {
            let middle = MIDDLE * vec2(side, 1.0);
            SimulatedTeam {
                middle,
                layout: waiting(middle, &mut rng),
                hand: Hand {
                    tip: resting(middle),
                    back: vec2(0.25 * side, 1.0).normalize(),
                    tone,
                },
                plan: VecDeque::new(),
                phase: 0.0,
                start: None,
                seconds_per_piece: 1.0,
            }
        });
        Self {
            goal_at,
            last_goal: None,
            studio: TableRenderer::new(look, &[], rng.fork()),
            teams,
            frames: 0,
            rng,
        }
    }
}

impl<W: FnMut(f64) -> Option<Layout>> Iterator for Players<W> {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        let at = f64::from(self.frames) / FRAME_RATE;
        self.frames = self.frames.checked_add(1)?;
        let goal_at = (self.goal_at)(at);
        for team in &mut self.teams {
            if goal_at != self.last_goal {
                team.plan_for(goal_at.as_ref(), &mut self.rng);
            }
            team.act(FRAME_RATE.recip() as f32);
        }
        self.last_goal = goal_at;
        let layouts = self.teams.each_ref().map(|team| team.layout.clone());
        let hands = self.teams.each_ref().map(|team| team.hand);
        Some(Frame {
            picture: Arc::new(self.studio.photograph(&layouts, &hands)),
            at,
            kind: FrameKind::Video,
        })
    }
}

fn resting(middle: Vec2) -> Vec2 {
    middle + vec2(0.0, 10.0)
}

fn waiting(middle: Vec2, rng: &mut Rng) -> Layout {
    let mut layout = Layout::scatter(rng, Vec2::splat(9.0));
    for tile in &mut layout.0 {
        *tile = tile.nudged(0.0, middle + WAITING[tile.number] - tile.middle());
    }
    layout
}

impl SimulatedTeam {
    fn plan_for(&mut self, figure: Option<&Layout>, rng: &mut Rng) {
        let turn = Affine2::from_angle_translation(between(rng, -0.12, 0.12), self.middle);
        let mut goal = match figure {
            Some(figure) => figure.moved(turn).by_hand(0.03, rng),
            None => waiting(self.middle, rng),
        };
        // Outwards from a large triangle, as a child builds.
        let first = goal.0[0].middle();
        goal.0.sort_by(|a, b| {
            a.middle()
                .distance(first)
                .total_cmp(&b.middle().distance(first))
        });
        self.seconds_per_piece = figure.map_or(0.6, |_| between(rng, 1.9, 2.9));
        (self.plan, self.phase, self.start) = (goal.0.into(), 0.0, None);
    }

    fn act(&mut self, seconds: f32) {
        let Some(&goal) = self.plan.front() else {
            self.hand.tip = self
                .hand
                .tip
                .move_towards(resting(self.middle), 9.0 * seconds);
            return;
        };
        let Some(tile) = self
            .layout
            .0
            .iter_mut()
            .find(|tile| tile.number == goal.number)
        else {
            return;
        };
        let (from, lifted) = *self.start.get_or_insert((self.hand.tip, *tile));
        self.phase += 2.0 * seconds / self.seconds_per_piece;
        let eased = |phase: f32| 0.5 - 0.5 * (phase.clamp(0.0, 1.0) * PI).cos();
        let carried = eased(self.phase - 1.0);
        if carried > 0.0 {
            let angle = goal
                .pose
                .matrix2
                .x_axis
                .angle_to(lifted.pose.matrix2.x_axis);
            // A piece that must be turned over is flipped as it is lifted.
            let way = lifted.middle() - goal.middle();
            *tile = goal.nudged(angle * (1.0 - carried), way * (1.0 - carried));
        }
        self.hand.tip = from.lerp(tile.middle() + self.hand.back * 0.15, eased(self.phase));
        if self.phase >= 2.0 {
            self.plan.pop_front();
            (self.phase, self.start) = (0.0, None);
        }
    }
}
