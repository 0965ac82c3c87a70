//! A depth buffer that keeps which triangle is nearest at each pixel.

use glam::{Vec2, Vec3};

use crate::mesh::Mesh;

/// A triangle of one of the meshes that were drawn.
#[derive(Clone, Copy)]
pub struct Hit {
    pub object: u32,
    pub triangle: u32,
    /// The weights of its second and third corner.
    pub weights: Vec2,
}

pub struct Raster {
    pub width: usize,
    pub height: usize,
    /// Larger is nearer.
    pub nearness: Vec<f32>,
    pub hits: Vec<Option<Hit>>,
}

impl Raster {
    /// `project` gives a point's pixel, and its nearness as z.
    pub fn draw<'a>(
        (width, height): (usize, usize),
        meshes: impl Iterator<Item = &'a Mesh>,
        project: impl Fn(Vec3) -> Vec3,
    ) -> Self {
        let mut raster = Self {
            width,
            height,
            nearness: vec![f32::MIN; width * height],
            hits: vec![None; width * height],
        };
        for (object, mesh) in (0..).zip(meshes) {
            let points: Vec<Vec3> = mesh.points.iter().map(|point| project(*point)).collect();
            for (triangle, corners) in (0..).zip(&mesh.triangles) {
                raster.fill(object, triangle, corners.map(|i| points[i as usize]));
            }
        }
        raster
    }

    fn fill(&mut self, object: u32, triangle: u32, [a, b, c]: [Vec3; 3]) {
        let (first, second) = ((b - a).truncate(), (c - a).truncate());
        let area = first.perp_dot(second);
        if area == 0.0 {
            return;
        }
        let (low, high) = (a.min(b).min(c) + 0.5, a.max(b).max(c) + 0.5);
        for y in low.y as usize..(high.y as usize).min(self.height) {
            for x in low.x as usize..(high.x as usize).min(self.width) {
                let offset = Vec2::new(x as f32, y as f32) + 0.5 - a.truncate();
                let weights = Vec2::new(offset.perp_dot(second), first.perp_dot(offset)) / area;
                if weights.min_element() < 0.0 || weights.element_sum() > 1.0 {
                    continue;
                }
                let nearness = a.z + weights.dot(Vec2::new(b.z - a.z, c.z - a.z));
                let index = y * self.width + x;
                if nearness > self.nearness[index] {
                    self.nearness[index] = nearness;
                    self.hits[index] = Some(Hit {
                        object,
                        triangle,
                        weights,
                    });
                }
            }
        }
    }

    pub fn index(&self, pixel: Vec2) -> Option<usize> {
        let (x, y) = (pixel.x as u32 as usize, pixel.y as u32 as usize);
        (pixel.min_element() >= 0.0 && x < self.width && y < self.height)
            .then_some(y * self.width + x)
    }
}
