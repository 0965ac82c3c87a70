//! One piece, drawn once for as long as it stands still.

use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::camera::PinholeCamera;
use super::canvas::{DepthCanvas, KeyLight, Pixel, blend, pixel};
use super::shapes::Mesh;

/// Samples along a pixel's side, for smooth outlines.
const SUPERSAMPLING: usize = 3;
/// A piece nearer to the lens than this many squares is out of the picture.
const NEAR_PLANE: f32 = 3.0;

/// The colour of a varnished surface that faces `normal`.
fn varnished(colour: Vec3, normal: Vec3, to_lamp: Vec3, to_eye: Vec3) -> Vec3 {
    let facing = normal.dot(to_eye).max(0.0);
    let diffuse = 0.44 + 0.08 * normal.z + 0.2 * facing + 0.36 * normal.dot(to_lamp).max(0.0);
    let shine = normal
        .dot((to_lamp + to_eye).normalize_or_zero())
        .max(0.0)
        .powi(24);
    colour * diffuse + 62.0 * shine + 12.0 * (1.0 - facing).powi(2)
}

#[derive(Debug, Clone, Copy)]
struct Dot {
    index: usize,
    colour: Pixel,
    cover: u16,
    depth: f32,
}

/// The pixels that a piece covers.
#[derive(Debug, Default)]
pub(super) struct PieceSprite(Vec<Dot>);

impl PieceSprite {
    pub fn new(
        mesh: &Mesh,
        pose: Affine3A,
        colour: Vec3,
        lamp: KeyLight,
        camera: &PinholeCamera,
        canvas: &DepthCanvas,
    ) -> Self {
        let points: Vec<Vec3> = mesh
            .points
            .iter()
            .map(|&point| camera.project(pose.transform_point3(point)))
            .collect();
        let (low, high) = points
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), &point| {
                (low.min(point), high.max(point))
            });
        let (columns, rows) = canvas.clip(low.xy(), high.xy());
        if columns.is_empty() || rows.is_empty() || low.z < NEAR_PLANE {
            return Self::default();
        }
        let origin = Vec2::new(columns.start as f32, rows.start as f32);
        let to_eye = (camera.eye - Vec3::from(pose.translation)).normalize();
        let to_lamp = lamp.direction();
        let vertex = |(point, &normal): (&Vec3, &Vec3)| {
            let lit = varnished(
                colour,
                pose.transform_vector3(normal).normalize(),
                to_lamp,
                to_eye,
            );
            (
                (point.xy() - origin) * SUPERSAMPLING as f32 - 0.5,
                lit.extend(point.z),
            )
        };
        let vertices: Vec<(Vec2, Vec4)> = points.iter().zip(&mesh.normals).map(vertex).collect();
        let stride = columns.len() * SUPERSAMPLING;
        let mut samples = vec![Vec4::MAX; stride * rows.len() * SUPERSAMPLING];
        let outward = camera.handedness();
        for triangle in &mesh.triangles {
            fill(
                &mut samples,
                stride,
                outward,
                triangle.map(|index| vertices[index]),
            );
        }

        let mut dots = Vec::new();
        for (y, row) in rows.enumerate() {
            for (x, column) in columns.clone().enumerate() {
                let (sum, count) = (0..SUPERSAMPLING * SUPERSAMPLING)
                    .map(|part| {
                        samples[(y * SUPERSAMPLING + part / SUPERSAMPLING) * stride
                            + x * SUPERSAMPLING
                            + part % SUPERSAMPLING]
                    })
                    .filter(|sample| sample.w < f32::MAX)
                    .fold((Vec4::ZERO, 0), |(sum, count), sample| {
                        (sum + sample, count + 1)
                    });
                if count > 0 {
                    let mean = sum / count as f32;
                    dots.push(Dot {
                        index: row * canvas.width + column,
                        colour: pixel(mean.truncate()),
                        cover: (count * 256 / (SUPERSAMPLING * SUPERSAMPLING)) as u16,
                        depth: mean.w,
                    });
                }
            }
        }
        Self(dots)
    }

    pub fn draw(&self, canvas: &mut DepthCanvas) {
        for dot in &self.0 {
            if dot.depth < canvas.depths[dot.index] {
                blend(&mut canvas.pixels[dot.index], dot.colour, dot.cover);
                if dot.cover > 128 {
                    canvas.depths[dot.index] = dot.depth;
                }
            }
        }
    }
}

/// Fills a triangle with colour and depth, unless it faces away.
fn fill(samples: &mut [Vec4], stride: usize, outward: f32, [a, b, c]: [(Vec2, Vec4); 3]) {
    let (ab, ac) = (b.0 - a.0, c.0 - a.0);
    let area = ab.perp_dot(ac);
    if area * outward > -1e-6 {
        return;
    }
    let last = IVec2::new(stride as i32, (samples.len() / stride) as i32) - 1;
    let low = (a.0.min(b.0).min(c.0) + 0.999).as_ivec2().max(IVec2::ZERO);
    let high = a.0.max(b.0).max(c.0).as_ivec2().min(last);
    let (per_b, per_c) = (-ac.perp() / area, ab.perp() / area);
    for y in low.y..high.y + 1 {
        for x in low.x..high.x + 1 {
            let from_a = Vec2::new(x as f32, y as f32) - a.0;
            let (of_b, of_c) = (from_a.dot(per_b), from_a.dot(per_c));
            if of_b >= -1e-4 && of_c >= -1e-4 && of_b + of_c <= 1.0001 {
                let value = a.1 + (b.1 - a.1) * of_b + (c.1 - a.1) * of_c;
                let sample = &mut samples[y as usize * stride + x as usize];
                if value.w < sample.w {
                    *sample = value;
                }
            }
        }
    }
}
