//! The outline of each piece on each square, and what a whole placement covers.

use std::sync::{Arc, OnceLock};

use glam::{DMat2, DVec2};
use shakmaty::{Board, Color, Role, Square};

use super::plane::Rect;
use super::pose::Pose;
use super::view::{View, middle_of, stretch};

/// Half the width of an outline's soft rim, in squares: people do not centre their pieces.
const SOFTNESS: f64 = 0.11;
/// The height between the discs that make up a piece, in squares.
const DISC_STEP: f64 = 0.11;

/// Heights and radii, in squares, of a plain turned shape like a tournament set's piece.
fn profile(role: Role) -> &'static [(f64, f64)] {
    match role {
        Role::Pawn => &[
            (0.0, 0.27),
            (0.12, 0.26),
            (0.35, 0.12),
            (0.55, 0.15),
            (0.78, 0.14),
        ],
        Role::Rook => &[
            (0.0, 0.31),
            (0.14, 0.3),
            (0.35, 0.2),
            (0.65, 0.18),
            (0.9, 0.24),
        ],
        Role::Knight => &[
            (0.0, 0.31),
            (0.14, 0.3),
            (0.35, 0.22),
            (0.8, 0.23),
            (1.0, 0.15),
        ],
        Role::Bishop => &[
            (0.0, 0.31),
            (0.14, 0.3),
            (0.45, 0.12),
            (0.9, 0.17),
            (1.15, 0.07),
        ],
        Role::Queen => &[
            (0.0, 0.34),
            (0.16, 0.33),
            (0.55, 0.14),
            (1.0, 0.18),
            (1.35, 0.19),
        ],
        Role::King => &[
            (0.0, 0.35),
            (0.16, 0.34),
            (0.6, 0.15),
            (1.3, 0.2),
            (1.6, 0.07),
        ],
    }
}

/// How much of each cell in a box one piece covers.
pub(super) struct Outline {
    pub rect: Rect,
    pub shares: Vec<f32>,
}

/// How much of each cell in a box White's and Black's pieces cover.
#[derive(Default)]
pub(super) struct Cover {
    pub white: Vec<f32>,
    pub black: Vec<f32>,
}

impl Cover {
    pub fn any(&self, index: usize) -> f32 {
        self.white[index] + self.black[index]
    }

    /// White's share and Black's.
    pub fn sides(&self, index: usize) -> [f32; 2] {
        [self.white[index], self.black[index]]
    }

    /// Whether no piece is expected to reach into a cell.
    pub fn is_bare(&self, index: usize) -> bool {
        self.any(index) < 0.05
    }
}

pub(super) struct Silhouettes {
    pub view: Arc<View>,
    pub pose: Pose,
    far_to_near: Vec<Square>,
    /// Drawn when first needed: fitting a pose asks for few of them.
    outlines: Vec<OnceLock<Outline>>,
}

impl Silhouettes {
    pub fn new(view: Arc<View>, pose: Pose) -> Self {
        let mut far_to_near = Square::ALL.to_vec();
        far_to_near.sort_by(|a, b| {
            pose.depth(middle_of(*b))
                .total_cmp(&pose.depth(middle_of(*a)))
        });
        Self {
            view,
            pose,
            far_to_near,
            outlines: (0..64 * 6).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn outline(&self, square: Square, role: Role) -> &Outline {
        self.outlines[usize::from(square) * 6 + usize::from(role) - 1]
            .get_or_init(|| self.draw(square, role))
    }

    /// What a placement covers of the whole view.
    pub fn cover(&self, board: &Board) -> Cover {
        let mut cover = Cover::default();
        self.paint(board, self.view.rect(), &mut cover);
        cover
    }

    /// Fills `cover` with what a placement covers of `rect`.
    pub fn paint(&self, board: &Board, rect: Rect, cover: &mut Cover) {
        for plane in [&mut cover.white, &mut cover.black] {
            plane.clear();
            plane.resize(rect.width() * rect.height(), 0.0);
        }
        for &square in &self.far_to_near {
            let Some(piece) = board.piece_at(square) else {
                continue;
            };
            let outline = self.outline(square, piece.role);
            let shared = outline.rect.intersection(rect);
            if shared.is_empty() {
                continue;
            }
            let (own, other) = match piece.color {
                Color::White => (&mut cover.white, &mut cover.black),
                Color::Black => (&mut cover.black, &mut cover.white),
            };
            for y in shared.top..shared.bottom {
                let row_in = |of: Rect| {
                    let start = (y - of.top) * of.width() + shared.left - of.left;
                    start..start + shared.width()
                };
                let cells = own[row_in(rect)].iter_mut().zip(&mut other[row_in(rect)]);
                for ((own, other), share) in cells.zip(&outline.shares[row_in(outline.rect)]) {
                    *own += share * (1.0 - *own);
                    *other *= 1.0 - share;
                }
            }
        }
    }

    fn draw(&self, square: Square, role: Role) -> Outline {
        let discs: Vec<Disc> = profile(role)
            .windows(2)
            .flat_map(|pair| {
                let ((low, low_radius), (high, high_radius)) = (pair[0], pair[1]);
                let count = ((high - low) / DISC_STEP).round().max(1.0);
                (0..count as u8).map(move |disc| {
                    let along = (f64::from(disc) + 0.5) / count;
                    let radius = low_radius + (high_radius - low_radius) * along;
                    (low + (high - low) * along, radius)
                })
            })
            .filter_map(|(height, radius)| self.disc(square, height, radius * self.pose.girth))
            .collect();
        let rect = discs
            .iter()
            .map(|disc| disc.rect)
            .fold(Rect::default(), Rect::union);
        let mut shares = vec![0.0f32; rect.width() * rect.height()];
        for disc in &discs {
            let [xx, xy, _, yy] = disc.metric.as_mat2().to_cols_array();
            let (centre, radius) = (disc.centre.as_vec2() - 0.5, disc.radius as f32);
            for y in disc.rect.top..disc.rect.bottom {
                let start = (y - rect.top) * rect.width() + disc.rect.left - rect.left;
                let (left, dy) = (disc.rect.left as f32 - centre.x, y as f32 - centre.y);
                for (x, share) in shares[start..start + disc.rect.width()]
                    .iter_mut()
                    .enumerate()
                {
                    let dx = left + x as i32 as f32;
                    let distance = (xx * dx * dx + 2.0 * xy * dx * dy + yy * dy * dy).sqrt();
                    let inside = 0.5 + (radius - distance) * (0.5 / SOFTNESS as f32);
                    *share = share.max(inside.min(1.0));
                }
            }
        }
        Outline { rect, shares }
    }

    fn disc(&self, square: Square, height: f64, radius: f64) -> Option<Disc> {
        let seen_at =
            |height| self.view.view_from_board * self.pose.raise(middle_of(square), height);
        let (seen, above) = (seen_at(height), seen_at(height + DISC_STEP));
        if seen.z.min(above.z) < 0.05 {
            return None;
        }
        let centre = seen.truncate() / seen.z;
        // Seen from the side a disc is a line, so it is given the thickness of its slice.
        let rise = (above.truncate() / above.z - centre) * 0.6 / radius;
        let steps = stretch(&self.view.view_from_board, seen);
        let shape = steps * steps.transpose() + DMat2::from_cols(rise * rise.x, rise * rise.y);
        let reach = DVec2::new(shape.x_axis.x.sqrt(), shape.y_axis.y.sqrt()) * (radius + SOFTNESS);
        let (low, high) = ((centre - reach).round(), (centre + reach).round());
        let rect = self.view.rect().intersection(Rect {
            left: low.x as usize,
            top: low.y as usize,
            right: high.x as usize,
            bottom: high.y as usize,
        });
        (!rect.is_empty() && shape.determinant() > 1e-9).then(|| Disc {
            centre,
            radius,
            metric: shape.inverse(),
            rect,
        })
    }
}

/// One level slice of a piece, which is an ellipse in the view.
struct Disc {
    centre: DVec2,
    radius: f64,
    /// Turns an offset in cells into a squared distance in squares.
    metric: DMat2,
    rect: Rect,
}
