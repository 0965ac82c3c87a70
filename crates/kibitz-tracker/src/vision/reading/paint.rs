//! Colour mode for one picture: colour ranges give masks, the masks' contours give boxes, and the
//! boxes give squares.

use std::sync::OnceLock;

use glam::{DVec2, Vec3A};
use opencv::core::{Mat, Point, Vector};
use opencv::imgproc;
use shakmaty::{Bitboard, Board, ByColor, Color, Role, Square};

use super::appearance::MAX_LOG_ODDS;
use super::evidence::{Evidence, LOG_ODDS_SCALE, Visibility};
use super::plane::{LogColour, Mean, Rect};
use super::sample::BLACK_LEVEL;
use crate::orientation::Orientation;
use crate::vision::colour::{Hsv, Palette, separate};
use crate::vision::geometry::project;
use crate::vision::{BoardPoint, ColourRange, NotColoured};

/// The quantised log odds of a cell in a mask. A cell outside it gets the negative of this.
const IN_MASK: i8 = (MAX_LOG_ODDS * LOG_ODDS_SCALE) as i8;
/// The area, in squares, by which a piece must explain a blob better than none: a third of a pawn.
const MIN_GAIN: f32 = 0.06;
/// The cost of an outline's cell outside the mask, where a cell inside gains 1. It is lower because
/// outlines are rough, and pieces stand off centre.
const EMPTY_COST: f32 = 0.6;

/// The contours of one side's mask, and the squares that they stand for.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Blobs {
    /// The box round each contour, as its four corners on the board's plane.
    pub boxes: Vec<[BoardPoint; 4]>,
    /// The squares on which the pieces in those boxes stand.
    pub squares: Bitboard,
}

/// Marks evidence whose masks come from colour ranges, and holds its blobs once they are needed.
#[derive(Clone, Default)]
pub(super) struct Painted(OnceLock<ByColor<Blobs>>);

impl Blobs {
    pub(crate) fn oriented(self, orientation: Orientation) -> Self {
        let turn = |point: BoardPoint| {
            let mut place = point.vector();
            if orientation.is_mirrored {
                place.x = 8.0 - place.x;
            }
            BoardPoint::from_vector(if orientation.is_turned() {
                8.0 - place
            } else {
                place
            })
        };
        Self {
            boxes: self
                .boxes
                .into_iter()
                .map(|corners| corners.map(turn))
                .collect(),
            squares: orientation.squares(self.squares),
        }
    }
}

impl Evidence {
    /// The ranges of the two sides' paint, if this picture shows `placement`. Call it before
    /// `paint`.
    pub fn find_ranges(&self, placement: &Board) -> Result<[ColourRange; 2], NotColoured> {
        let (mut sides, mut ground) = ([Vec::new(), Vec::new()], Vec::new());
        for (colour, side) in self.labelled_cells(placement) {
            side.map_or(&mut ground, |side| &mut sides[side])
                .push(hsv(colour));
        }
        separate(&sides, &ground)
    }

    /// How much brighter White's pieces are than Black's, as a logarithm.
    pub fn white_lead(&self, placement: &Board) -> f32 {
        let mut sides = [Mean::default(); 2];
        for (colour, side) in self.labelled_cells(placement) {
            side.inspect(|&side| sides[side].add(colour.x, 1.0));
        }
        sides[0].with_prior(0.0, 1e-6) - sides[1].with_prior(0.0, 1e-6)
    }

    /// The cells on which outlines and masks agree, each with the side that it shows, if any.
    fn labelled_cells(
        &self,
        placement: &Board,
    ) -> impl Iterator<Item = (LogColour, Option<usize>)> {
        let cover = self.silhouettes.cover(placement);
        let colours = self.colours();
        (0..colours.len()).filter_map(move |index| {
            let (colour, odds) = (colours.at(index), self.odds_at(index));
            let side = (0..2).find(|&side| cover.sides(index)[side] > 0.7 && odds[side] > 0);
            let is_bare = cover.is_bare(index) && odds[0].max(odds[1]) <= 0;
            (self.seen[index] == Visibility::Now && (side.is_some() || is_bare))
                .then_some((colour, side))
        })
    }

    /// Replaces the masks by those that the ranges give, without the blobs that are too small.
    pub fn paint(&mut self, palette: &Palette) {
        let tones = self.colours();
        let colours: Vec<Hsv> = (0..tones.len()).map(|index| hsv(tones.at(index))).collect();
        let view = self.silhouettes.view.clone();
        for (side, range) in palette.ranges.iter().enumerate() {
            let mut mask: Vec<u8> = colours
                .iter()
                .zip(&self.seen)
                .map(|(colour, seen)| u8::from(*seen == Visibility::Now && range.holds(*colour)))
                .collect();
            for rect in boxes(&mask, view.width) {
                let cells = rect.indices(view.width).filter(|&index| mask[index] > 0);
                if cells.map(|index| view.cells[index].area).sum::<f32>() < palette.least_blob {
                    rect.indices(view.width).for_each(|index| mask[index] = 0);
                }
            }
            for ((odds, seen), is_in) in self.odds[side].iter_mut().zip(&self.seen).zip(mask) {
                *odds = match seen {
                    Visibility::Now if is_in > 0 => IN_MASK,
                    Visibility::Now => -IN_MASK,
                    _ => 0,
                };
            }
        }
        self.painted = Some(Painted::default());
    }

    /// Each side's boxes and squares, if the masks come from colour ranges.
    pub fn blobs(&self) -> Option<&ByColor<Blobs>> {
        let Painted(blobs) = self.painted.as_ref()?;
        Some(blobs.get_or_init(|| ByColor::new_with(|side| self.find_blobs(side))))
    }

    fn find_blobs(&self, side: Color) -> Blobs {
        let (view, own) = (self.view(), side.fold_wb(0, 1));
        let mask: Vec<u8> = self.odds[own]
            .iter()
            .map(|odds| u8::from(*odds > 0))
            .collect();
        // A piece may be hidden behind a hand or a piece of the other side.
        let mut worth: Vec<f32> = ((0..view.len())
            .map(|index| self.odds_at(index))
            .zip(&view.cells))
        .map(|(odds, cell)| match odds[own].signum() {
            1 => cell.area,
            -1 if odds[1 - own] <= 0 => -EMPTY_COST * cell.area,
            _ => 0.0,
        })
        .collect();
        let board_from_view = view.view_from_board.inverse();
        let mut blobs = Blobs::default();
        for rect in boxes(&mask, view.width) {
            let squares = self.squares_in(rect, &mut worth);
            let (xs, ys) = ([rect.left, rect.right], [rect.top, rect.bottom]);
            let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| {
                let corner = DVec2::new(xs[x] as f64, ys[y] as f64);
                BoardPoint::from_vector(project(&board_from_view, corner))
            });
            blobs.squares |= squares;
            blobs.boxes.push(corners);
        }
        blobs
    }

    /// The squares whose pieces fill a box: one from above, several where pieces overlap. The cells
    /// that each piece explains are removed from `worth`.
    fn squares_in(&self, rect: Rect, worth: &mut [f32]) -> Bitboard {
        let width = self.view().width;
        let outline = |square, role| self.silhouettes.outline(square, role);
        let mut near: Bitboard = (Square::ALL.into_iter())
            .filter(|&square| {
                let own = outline(square, Role::Pawn).rect;
                let shared = own.intersection(rect);
                3 * shared.width() * shared.height() > own.width() * own.height()
                    || (!shared.is_empty() && shared == rect)
            })
            .collect();
        let mut squares = Bitboard::EMPTY;
        loop {
            let gain = |square, role| {
                let cells = outline(square, role).cells(width);
                cells.map(|(index, share)| share * worth[index]).sum()
            };
            let best = near
                .into_iter()
                .flat_map(|square| Role::ALL.map(|role| (gain(square, role), square, role)))
                .max_by(|a: &(f32, _, _), b| a.0.total_cmp(&b.0));
            let Some((_, square, role)) = best.filter(|best| best.0 >= MIN_GAIN) else {
                return squares;
            };
            for (index, share) in outline(square, role).cells(width) {
                if share > 0.0 {
                    worth[index] = worth[index].min(0.0);
                }
            }
            near.discard(square);
            squares.add(square);
        }
    }
}

/// The box round each outer contour of a mask.
fn boxes(mask: &[u8], width: usize) -> Vec<Rect> {
    let found = || {
        let mask = Mat::new_rows_cols_with_data((mask.len() / width) as i32, width as i32, mask)?;
        let mut contours = Vector::<Vector<Point>>::new();
        let (outer, corners) = (imgproc::RETR_EXTERNAL, imgproc::CHAIN_APPROX_SIMPLE);
        imgproc::find_contours_def(&mask, &mut contours, outer, corners)?;
        contours
            .iter()
            .map(|contour| {
                imgproc::bounding_rect(&contour).map(|rect| Rect {
                    left: rect.x as usize,
                    top: rect.y as usize,
                    right: (rect.x + rect.width) as usize,
                    bottom: (rect.y + rect.height) as usize,
                })
            })
            .collect::<opencv::Result<_>>()
    };
    // OpenCV refuses only a plane of the wrong shape.
    found().unwrap_or_default()
}

/// Undoes the logarithms of sampling.
fn hsv(colour: LogColour) -> Hsv {
    let ratios = Vec3A::new(colour.z.exp(), 1.0, colour.y.exp());
    let green = colour.x.exp() * 16.0 / ratios.dot(Vec3A::new(3.0, 8.0, 5.0));
    Hsv::of(ratios * green - BLACK_LEVEL)
}
