//! Calibration: learns a board and its pieces from one picture of a known placement.

use std::sync::Arc;

use shakmaty::{Bitboard, Board, Color, File, Rank, Role, Square};

use super::align::Landmarks;
use super::appearance::{Appearance, Features, LogOdds};
use super::cell::Ground;
use super::comparison::Comparison;
use super::evidence::Evidence;
use super::light::in_first_light;
use super::median::{Medians, noise_of};
use super::observer::Observer;
use super::plane::{LogColour, Mean, ramp};
use super::pose::Pose;
use super::pose_fit::PoseTarget;
use super::sample::Sample;
use super::scorer::ImageScorer;
use super::silhouettes::{Cover, Silhouettes};
use super::view::View;
use crate::placement::PlacementScorer;
use crate::vision::Grid;
use kibitz_capture::Picture;

/// The least mean score of a piece, below which the board is taken to be empty.
const MIN_SUPPORT: f32 = 3.0;

/// The share of its outline in which a piece has to differ from the board to stand out.
const MIN_VISIBLE_SHARE: f32 = 0.35;

/// If more pieces are missing than a few early moves explain, the board is still being set up.
const MAX_ABSENT: usize = 3;

/// Which corner of a grid may be a1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turns {
    /// The one that the grid has.
    AsGiven,
    /// Whichever the pieces show.
    Any,
}

/// What was learnt from the first picture.
pub(crate) struct Calibration {
    pub observer: Observer,
    pub evidence: Evidence,
    /// The mean score of a piece.
    pub support: f32,
}

/// The first picture, in which only the squares are known so far.
struct FirstPicture {
    view: Arc<View>,
    grid: Grid,
    appearance: Appearance,
    sample: Sample,
    features: Features,
    /// The confidence that each cell is foreground, from 0 to 1.
    foreground: Vec<f32>,
    target: PoseTarget,
}

impl Calibration {
    /// Turns the grid so that a1 matches the pieces. The brighter ones are taken to be White's.
    pub fn orient(picture: &Picture, grid: &Grid, placement: &Board) -> Grid {
        FirstPicture::new(picture, grid).map_or(*grid, |look| {
            grid.turned(look.best_turn(picture, placement))
        })
    }

    /// Learns the board, assuming that it shows roughly `placement`. `None` if it clearly does not.
    pub fn new(picture: &Picture, grid: &Grid, placement: &Board, turns: Turns) -> Option<Self> {
        let mut look = FirstPicture::new(picture, grid)?;
        if turns == Turns::Any {
            let turn = look.best_turn(picture, placement);
            if turn != 0 {
                look = FirstPicture::new(picture, &look.grid.turned(turn))?;
            }
        }
        let camera = Pose::of_camera(&look.grid, picture);
        let rough = look.target.rough_pose(placement, &camera).0;
        let pose = look.target.refine(placement, rough, &camera, 0.15, 0);
        look.absent_pieces(placement, pose)
            .filter(|absent| *absent <= MAX_ABSENT)?;
        // Colours tell a piece from its shadow, so they give a better pose, which gives better
        // colours.
        let (_, evidence) = look.learn_appearance(picture, placement, pose)?;
        let pose = PoseTarget::of_evidence(&evidence).refine(placement, pose, &camera, 0.1, 1);
        let (observer, evidence) = look.learn_appearance(picture, placement, pose)?;
        let support = ImageScorer::new(Comparison::alone(&evidence), placement).unmoved()
            / placement.occupied().count() as f32;
        (support > MIN_SUPPORT).then_some(Self {
            observer,
            evidence,
            support,
        })
    }
}

impl FirstPicture {
    fn new(picture: &Picture, grid: &Grid) -> Option<Self> {
        let view = Arc::new(View::new(grid, &Pose::of_camera(grid, picture))?);
        let nothing = Cover {
            white: vec![0.0; view.len()],
            black: vec![0.0; view.len()],
        };
        let mut grid = *grid;
        let mut sample = view.sample(picture, &grid);
        let mut appearance = Appearance::of_ground(&view, &sample);
        let alignment = Landmarks::new(&view, &appearance, &nothing).align(&view, &sample);
        if alignment.is_reliable() {
            grid = grid.after(alignment.warp);
            sample = view.sample(picture, &grid);
            appearance = Appearance::of_ground(&view, &sample);
        }
        let colours = in_first_light(&view, &sample, &appearance, &nothing).colours;
        let features = Features::new(&view, colours, sample.inside.clone());
        let foreground = foreground_confidence(&view, &appearance, &features);
        let target = PoseTarget::of_foreground(&view, &foreground, &features.visible);
        Some(Self {
            target,
            view,
            grid,
            appearance,
            sample,
            features,
            foreground,
        })
    }

    fn best_turn(&self, picture: &Picture, placement: &Board) -> usize {
        let mut turned = placement.clone();
        let fits = [0, 1, 2, 3].map(|_| {
            let (pose, overlap) = self
                .target
                .rough_pose(&turned, &Pose::of_camera(&self.grid, picture));
            let cover = Silhouettes::new(self.view.clone(), pose).cover(&turned);
            let [white, black] = [0, 1].map(|side| {
                let mut brightness = Mean::default();
                for index in self.piece_cells(&cover, side) {
                    brightness.add(
                        self.features.colours.at(index).x,
                        self.view.cells[index].area,
                    );
                }
                brightness.with_prior(0.0, 1e-6)
            });
            turned = quarter_turn(&turned);
            // In most placements both sides cover the same area, and then brightness decides.
            overlap + 0.25 * overlap.abs().max(0.1) * (white - black).signum()
        });
        (0..4)
            .max_by(|a, b| fits[*a].total_cmp(&fits[*b]))
            .unwrap_or(0)
    }

    /// How many pieces are not visible, though others of their side on squares of the same colour
    /// are. `None` if a side has no visible piece, since the board's texture would be learnt as its
    /// colour.
    fn absent_pieces(&self, placement: &Board, pose: Pose) -> Option<usize> {
        let silhouettes = Silhouettes::new(self.view.clone(), pose);
        let foreign_share = |square: Square| {
            let mut foreground = Mean::default();
            for (index, share) in silhouettes
                .outline(square, Role::Pawn)
                .cells(self.view.width)
            {
                if self.features.visible[index] && self.view.cells[index].ground != Ground::Off {
                    foreground.add(self.foreground[index], share * share);
                }
            }
            foreground.with_prior(MIN_VISIBLE_SHARE, 2.0)
        };
        let of_side = |side: Color| {
            let kinds = [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES].map(|kind| {
                let mut shares: Vec<f32> = (placement.by_color(side) & kind)
                    .into_iter()
                    .map(foreign_share)
                    .collect();
                shares.sort_by(|a, b| b.total_cmp(a));
                let usual = shares
                    .get(shares.len() / 4)
                    .copied()
                    .filter(|usual| *usual > MIN_VISIBLE_SHARE)?;
                Some(shares.iter().filter(|share| **share < 0.25 * usual).count())
            });
            kinds.into_iter().flatten().reduce(|a, b| a + b)
        };
        Some(of_side(Color::White)? + of_side(Color::Black)?)
    }

    /// The cells that surely show a piece of one side.
    fn piece_cells(&self, cover: &Cover, side: usize) -> impl Iterator<Item = usize> {
        (0..self.view.len())
            .filter(move |&index| cover.sides(index)[side] > 0.7 && self.foreground[index] > 0.7)
    }

    fn learn_appearance(
        &self,
        picture: &Picture,
        placement: &Board,
        pose: Pose,
    ) -> Option<(Observer, Evidence)> {
        /// Each round assigns the outlines' cells to pieces and squares more accurately.
        const ROUNDS: usize = 3;
        let view = &self.view;
        let silhouettes = Arc::new(Silhouettes::new(view.clone(), pose));
        let cover = silhouettes.cover(placement);
        let mut appearance = self.appearance.clone();
        let colours = in_first_light(view, &self.sample, &appearance, &cover).colours;
        let features = Features::new(view, colours, self.sample.inside.clone());
        let [white, black] = [0, 1].map(|side| {
            Medians::default().of(
                self.piece_cells(&cover, side)
                    .map(|i| features.colours.at(i)),
                1,
            )
        });
        appearance.set_piece_colours([white?, black?]);
        let blank = appearance.clone();
        let first_odds: Vec<f32> = view
            .grounds
            .iter()
            .zip(&self.foreground)
            .map(|(ground, foreground)| match ground {
                Ground::Off => -2.0,
                _ => 6.0 * foreground - 3.0,
            })
            .collect();
        let mut odds: LogOdds = [first_odds.clone(), first_odds];
        for _ in 0..ROUNDS {
            appearance = blank.with_fill_of(&appearance);
            appearance.learn(view, &features, &odds, &cover);
            odds = appearance.odds(view, &features);
        }
        // Once more, now that there are remembered colours to compare with.
        appearance.learn(view, &features, &odds, &cover);
        let odds = appearance.odds(view, &features);
        let evidence = Evidence::new(silhouettes.clone(), &features, &odds, &appearance, None);
        let observer = Observer::new(picture, self.grid, silhouettes, appearance, placement);
        Some((observer, evidence))
    }
}

fn foreground_confidence(view: &View, appearance: &Appearance, features: &Features) -> Vec<f32> {
    /// Squares differ from each other by about this much even on a printed board.
    const MIN_SPREAD: LogColour = LogColour::new(0.035, 0.015, 0.015);
    let offset = |index: usize| features.colours.at(index) - appearance.ideal.at(index);
    let spreads = [Ground::Even, Ground::Odd, Ground::Seam].map(|ground| {
        let cells =
            (0..view.len()).filter(|&i| features.visible[i] && view.cells[i].ground == ground);
        noise_of(cells.map(|i| offset(i).abs())).max(MIN_SPREAD)
    });
    (0..view.len())
        .map(
            |index| match spreads.get(view.cells[index].ground as usize) {
                Some(spread) if features.visible[index] => {
                    ramp((offset(index) / spread).length(), 2.0, 4.5)
                }
                _ => 0.0,
            },
        )
        .collect()
}

/// The placement, in a grid's squares, that [`Grid::turned`] by a quarter sees as `placement`.
fn quarter_turn(placement: &Board) -> Board {
    placement
        .iter()
        .map(|(square, piece)| {
            let file = File::new(7 - u32::from(square.rank()));
            (
                Square::from_coords(file, Rank::new(u32::from(square.file()))),
                piece,
            )
        })
        .collect()
}
