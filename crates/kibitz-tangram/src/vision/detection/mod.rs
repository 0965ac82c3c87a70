//! Detects the pieces in a picture. It knows no figures.

mod face;
mod fragments;
mod regions;
mod set;
mod sides;
mod working_image;

use glam::{Affine2, UVec2, Vec2, Vec3};

use self::face::PieceFace;
use self::set::{FaceSet, SHADE};
use self::working_image::{STRENGTH_PER_LEVEL, WorkingImage, is_same_paint};
use super::piece::{PIECES, Piece};
use super::polygon::{Polygon, area};
use super::{Area, Field};
use kibitz_capture::Picture;

/// The most pixels that are worked on: a little over a quarter of 720p.
const WORKING_PIXELS: f32 = 310_000.0;

/// If the square has fewer working pixels a side, the small triangles are mostly edge.
const MIN_UNIT: f32 = 14.0;

/// The pieces on one side of the table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Detection {
    /// In units, as if seen from straight above.
    pub pieces: Vec<Piece>,
    /// Maps those units to the picture's pixels.
    pub picture_from_table: Affine2,
    /// The table's blue, green and red round the pieces.
    pub(super) ground: Vec3,
}

impl Detection {
    /// A piece's corners in the picture.
    pub fn outline(&self, piece: &Piece) -> Polygon {
        piece
            .corners()
            .map(|corner| self.picture_from_table.transform_point2(corner))
    }

    /// The side of the square in the picture's pixels, if any piece is seen.
    pub(super) fn unit(&self) -> Option<f32> {
        (!self.pieces.is_empty()).then(|| self.picture_from_table.matrix2.determinant().sqrt())
    }

    /// Whether a picture shows mostly bare table where this piece was.
    pub(super) fn is_bare(&self, piece: &Piece, picture: &Picture) -> bool {
        let outline = self.outline(piece);
        let shows_table = |&point: &Vec2| {
            let corner = (point - 1.0).as_uvec2();
            let is_inside = (corner + 3).cmple(size_of(picture)).all();
            let patch = is_inside.then(|| WorkingImage::of(picture, corner, UVec2::splat(3), 1));
            patch
                .flatten()
                .is_none_or(|p| is_same_paint(p.colour(Vec2::splat(0.5)), self.ground, SHADE))
        };
        let points = outline
            .iter()
            .map(|corner| corner.midpoint(outline.centre()));
        points.filter(shows_table).count() * 2 > outline.len()
    }
}

/// The pieces on each of the field's sides.
pub fn see(picture: &Picture, field: &Field) -> Vec<Detection> {
    see_with_sizes(picture, field, &[])
}

/// The same, given the size that each side's pieces had before, which helps when only a few are
/// visible.
pub(super) fn see_with_sizes(
    picture: &Picture,
    field: &Field,
    units: &[Option<f32>],
) -> Vec<Detection> {
    let size = size_of(picture).as_vec2();
    let bounds = |area: Area| (area.min * size, area.max * size);
    let table = bounds(field.area);
    let segmentation = Segmentation::of(picture, table);
    let look = |(at, &side)| {
        let (side, usual) = (
            bounds(field.area_of(side)),
            units.get(at).copied().flatten(),
        );
        let segmentation = segmentation.as_ref()?;
        let sight = segmentation.sight(side, usual)?;
        let closer = || {
            let unit = sight.unit()?;
            let is_coarse = segmentation.image.factor > 1
                && unit / (segmentation.image.factor as f32) < MIN_UNIT;
            if !is_coarse || !(2..PIECES).contains(&sight.pieces.len()) {
                return None;
            }
            let centres = || {
                sight
                    .pieces
                    .iter()
                    .map(|piece| sight.outline(piece).centre())
            };
            let min = (centres().reduce(Vec2::min)? - 4.0 * unit).max(table.0);
            let max = (centres().reduce(Vec2::max)? + 4.0 * unit).min(table.1);
            let part = Segmentation::of(picture, (min, max))?;
            part.sight(side, usual)
                .filter(|s| s.pieces.len() > sight.pieces.len())
        };
        Some(closer().unwrap_or(sight))
    };
    let sides = field.sides.iter().enumerate();
    sides.map(|side| look(side).unwrap_or_default()).collect()
}

fn size_of(picture: &Picture) -> UVec2 {
    UVec2::new(picture.width() as u32, picture.height() as u32)
}

/// All regions that edges enclose in a part of a picture.
struct Segmentation {
    image: WorkingImage,
    faces: Vec<PieceFace>,
    regions: Vec<regions::Region>,
    /// The weakest edge that is not noise, in grey levels.
    faintest: f32,
}

impl Segmentation {
    fn of(picture: &Picture, (min, max): (Vec2, Vec2)) -> Option<Self> {
        let origin = min.as_uvec2();
        let size = max.as_uvec2().min(size_of(picture)).saturating_sub(origin);
        let factor = (size.as_vec2().element_product() / WORKING_PIXELS)
            .sqrt()
            .ceil();
        let image = WorkingImage::of(picture, origin, size, (factor as usize).max(1))?;
        let edges = image.edges();
        let levels = regions::levels(&edges);
        let (mut faces, mut all) = (Vec::<PieceFace>::new(), Vec::new());
        for &level in &levels {
            let earlier = faces.len();
            for region in regions::regions(&edges, image.width, level) {
                let is_known = |face: &PieceFace| {
                    face.corners.centre().distance_squared(region.centre) < region.area / 4.0
                        && region.area < area(&face.corners)
                };
                if !faces[..earlier].iter().any(is_known) {
                    faces.extend(PieceFace::of(&region, &image));
                    all.push(region);
                }
            }
        }
        Some(Self {
            faintest: f32::from(*levels.first()?) / STRENGTH_PER_LEVEL,
            image,
            faces,
            regions: all,
        })
    }

    /// The set whose centres lie within these bounds of the picture.
    fn sight(&self, (min, max): (Vec2, Vec2), usual_unit: Option<f32>) -> Option<Detection> {
        let image = &self.image;
        let is_here = |point: Vec2| {
            let point = image.in_picture(point);
            point.cmpge(min).all() && point.cmplt(max).all()
        };
        let faces = self
            .faces
            .iter()
            .filter(|face| is_here(face.corners.centre()));
        let factor = image.factor as f32;
        let mut set = FaceSet::among(faces.collect(), image, usual_unit.map(|unit| unit / factor))?;
        if (2..PIECES).contains(&set.faces.len()) {
            let regions: Vec<_> = self.regions.iter().filter(|r| is_here(r.centre)).collect();
            fragments::complete(&mut set, &regions, image, self.faintest);
        }
        let mut pieces: Vec<Piece> = set.faces.iter().map(|face| set.piece(face)).collect();
        pieces.sort_by_key(|piece| piece.shape);
        Some(Detection {
            pieces,
            picture_from_table: Affine2::from_mat2_translation(
                set.pixels_from_units * factor,
                image.in_picture(Vec2::ZERO),
            ),
            ground: set.ground,
        })
    }
}
