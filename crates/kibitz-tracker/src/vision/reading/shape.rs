//! Classifies a piece by its outline, using this set's own pieces as examples.

use glam::DVec2;
use shakmaty::{Board, Color, Role, Square};

use super::cell::Ground;
use super::evidence::{Evidence, LOG_ODDS_SCALE, Visibility};
use super::outline::{PieceModel, PieceOutline, Proportions};
use super::plane::{Mean, ramp};
use super::view::middle_of;
use crate::placement::with_piece;
use crate::vision::lanes::*;

/// The score of a square's area of squared error.
const SCORE_PER_SQUARE: f32 = 150.0;
/// An outline that is put exactly on its piece needs hardly any soft rim.
const SOFTNESS: f64 = 0.06;
/// The most examples from which one kind of piece is learnt.
const MAX_EXAMPLES: usize = 5;
/// The penalty for a piece that is a whole square off centre, in squares of overlap.
const OFF_CENTRE_PENALTY: f32 = 0.3;
/// The penalty for proportions that are twice the usual, in the same unit.
const PROPORTION_PENALTY: f32 = 0.15;

/// How a piece stands on its square.
#[derive(Clone, Copy)]
struct Stance {
    offset: DVec2,
    heading: DVec2,
}

/// One piece in one picture.
pub(crate) struct PieceCrop<'a> {
    evidence: &'a Evidence,
    square: Square,
    /// 0 for White.
    side: usize,
    /// The weight of each cell.
    weights: Vec<f32>,
    /// The confidence that each cell shows a piece of this side.
    chances: Vec<f32>,
}

impl<'a> PieceCrop<'a> {
    /// The piece on one square of the placement that a picture shows.
    pub fn new(evidence: &'a Evidence, board: &Board, square: Square) -> Self {
        let (silhouettes, view) = (&evidence.silhouettes, evidence.view());
        let side = usize::from(board.color_at(square) == Some(Color::Black));
        // The other side's pieces behind it are only a background.
        let depth = |square| silhouettes.pose.depth(middle_of(square));
        let behind = board
            .by_color(Color::from_black(side == 0))
            .into_iter()
            .filter(|other| depth(*other) > depth(square));
        let others = behind.chain([square]).fold(board.clone(), |board, square| {
            with_piece(&board, square, None)
        });
        let others = silhouettes.cover(&others);
        let (mut weights, mut chances) = (vec![0.0; view.len()], vec![0.0; view.len()]);
        let room = PieceModel {
            softness: 0.4,
            proportions: Proportions {
                height: 1.2,
                ..Proportions::USUAL
            },
            ..PieceModel::new(Role::King, square)
        };
        for (index, _) in PieceOutline::new(view, &silhouettes.pose, room).cells(view.width) {
            let cell = &view.cells[index];
            // Where another piece may be, nothing is known of this one.
            let is_free = (1.0 - 4.0 * others.any(index)).max(0.0);
            let trust = if cell.ground == Ground::Off { 0.7 } else { 1.0 };
            if evidence.seen[index] == Visibility::Now {
                weights[index] = cell.area * is_free * trust;
                chances[index] = chance_of(side, evidence, index);
            }
        }
        Self {
            evidence,
            square,
            side,
            weights,
            chances,
        }
    }

    /// Leaves out what stood beside the board in an earlier picture. A captured piece behind a short
    /// one makes it look tall.
    pub fn ignore_clutter_of(&mut self, earlier: &Evidence) {
        let cells = self.weights.iter_mut().zip(&earlier.view().cells);
        for (index, (weight, cell)) in cells.enumerate() {
            if *weight > 0.0 && cell.ground == Ground::Off {
                *weight *= 1.0 - chance_of(self.side, earlier, index);
            }
        }
    }

    /// How much of it is clearly visible, in squares.
    fn exposure(&self, role: Role) -> f32 {
        let outline = self.evidence.silhouettes.outline(self.square, role);
        let mut exposed = Mean::default();
        for (index, share) in outline.cells(self.evidence.view().width) {
            exposed.add(
                self.weights[index] / self.evidence.view().cells[index].area,
                share,
            );
        }
        exposed.with_prior(0.0, 1.0)
    }

    fn overlap(
        &self,
        role: Role,
        proportions: Proportions,
        Stance { offset, heading }: Stance,
    ) -> f32 {
        let view = self.evidence.view();
        let model = PieceModel {
            role,
            proportions,
            place: middle_of(self.square) + offset,
            heading: Some(heading),
            softness: SOFTNESS,
        };
        let outline = PieceOutline::new(view, &self.evidence.silhouettes.pose, model);
        let overlap = vectorised!(|simd| {
            let mut sum = splat(simd, 0.0);
            for (at, shares) in outline.blocks(view.width) {
                let shares = load(simd, shares, 0);
                sum += load(simd, &self.weights, at)
                    * shares
                    * (load(simd, &self.chances, at) * 2.0 - shares);
            }
            sum.reduce_sum()
        });
        overlap - OFF_CENTRE_PENALTY * offset.length_squared() as f32
    }

    /// The best position of such a piece on its square, and its score there.
    fn placed(&self, role: Role, proportions: Proportions) -> (Stance, f32) {
        let tried = |stance: Stance| (stance, self.overlap(role, proportions, stance));
        let better = |a: (Stance, f32), b: (Stance, f32)| if b.1 > a.1 { b } else { a };
        let headings = if role == Role::Knight { 8 } else { 1 };
        let turned = |best: (Stance, f32)| {
            let heading =
                |eighth| DVec2::from_angle(f64::from(eighth) * std::f64::consts::FRAC_PI_4);
            (0..headings)
                .map(|eighth| {
                    tried(Stance {
                        heading: heading(eighth),
                        ..best.0
                    })
                })
                .fold(best, better)
        };
        let mut best = tried(Stance {
            offset: DVec2::ZERO,
            heading: DVec2::X,
        });
        for steps in [[0.12, 0.06], [0.06, 0.03]] {
            best = turned(best);
            for step in steps {
                for way in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
                    best = better(
                        best,
                        tried(Stance {
                            offset: best.0.offset + way * step,
                            ..best.0
                        }),
                    );
                }
            }
        }
        best
    }

    /// How well it fits a kind of piece. Only differences between kinds mean anything.
    pub fn fit(&self, shape: PieceShape) -> f32 {
        // A knight can also turn, so it fits anything a little better and gets a penalty.
        let freedom = if shape.role == Role::Knight { 1.0 } else { 0.0 };
        // From above, heights do not show, and all round pieces look alike.
        let lean = self
            .evidence
            .silhouettes
            .pose
            .depth(middle_of(self.square))
            .sqrt();
        ramp(lean as f32, 0.3, 0.65)
            * (SCORE_PER_SQUARE * self.placed(shape.role, shape.proportions).1 - freedom)
    }
}

/// The confidence that a cell shows a piece of one side.
fn chance_of(side: usize, evidence: &Evidence, index: usize) -> f32 {
    let steps = evidence.odds_at(index);
    let odds = steps.map(|steps| (f32::from(steps) / LOG_ODDS_SCALE).exp());
    odds[side] / (1.0 + odds[0] + odds[1])
}

/// One kind of piece in one set.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PieceShape {
    role: Role,
    proportions: Proportions,
}

impl PieceShape {
    /// Learns from the most clearly visible examples. With none, the shape is the usual one.
    pub fn learn(role: Role, examples: Vec<PieceCrop>) -> Self {
        let mut examples: Vec<(f32, PieceCrop)> = examples
            .into_iter()
            .map(|example| (example.exposure(role), example))
            .collect();
        examples.sort_by(|a, b| b.0.total_cmp(&a.0));
        examples.truncate(MAX_EXAMPLES);
        let mut proportions = Proportions::USUAL;
        for step in [0.12, 0.08, 0.04] {
            let stances: Vec<Stance> = examples
                .iter()
                .map(|(_, example)| example.placed(role, proportions).0)
                .collect();
            let merit = |proportions: Proportions| {
                let overlaps = examples
                    .iter()
                    .zip(&stances)
                    .map(|((_, example), stance)| example.overlap(role, proportions, *stance));
                overlaps.sum::<f32>() - PROPORTION_PENALTY * proportions.deviation()
            };
            let mut best = (proportions, merit(proportions));
            for (part, step) in (0..3).flat_map(|part| [(part, step), (part, -step)]) {
                let tried = best.0.nudged(part, step);
                best = std::cmp::max_by(best, (tried, merit(tried)), |a, b| a.1.total_cmp(&b.1));
            }
            proportions = best.0;
        }
        Self { role, proportions }
    }
}
