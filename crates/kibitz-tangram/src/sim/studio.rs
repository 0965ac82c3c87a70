//! Renders the table.

use fastrand::Rng;
use glam::{Affine2, Mat3, Quat, Vec2, Vec3, vec2, vec3};

use super::canvas::{Brush, FloatCanvas};
use super::{Hand, Layout, TableLook, between, random_step};
use kibitz_capture::Picture;

/// How high the camera hangs, in units.
const HEIGHT: f32 = 28.0;

const RIM: Vec3 = vec3(226.0, 218.0, 208.0);

/// A table with its light and its camera, on which pieces and hands come and go.
pub struct TableRenderer {
    look: TableLook,
    picture_from_table: Mat3,
    table: FloatCanvas,
    light: FloatCanvas,
    rng: Rng,
}

impl TableRenderer {
    /// Sets up a table, with no clutter near the `keep_clear` places.
    pub fn new(look: TableLook, keep_clear: &[Vec2], mut rng: Rng) -> Self {
        let (width, height) = look.size;
        let turn = Mat3::from_quat(Quat::from_scaled_axis(look.lean.extend(0.0)));
        let focal = look.unit * HEIGHT;
        let middle = vec3(width as f32 / 2.0, height as f32 / 2.0, 1.0);
        let picture_from_table = Mat3::from_cols(Vec3::X * focal, Vec3::Y * focal, middle)
            * Mat3::from_cols(turn.x_axis, turn.y_axis, Vec3::Z * HEIGHT);
        let back = picture_from_table.inverse();
        let streaks: [f32; 256] = std::array::from_fn(|_| between(&mut rng, -1.0, 1.0));
        let (across, (colour, grain)) = (random_step(&mut rng, 5.0), look.table);
        let table = FloatCanvas::from_fn(width, height, |pixel| {
            let place = project(back, pixel);
            let streak = across.dot(place) + 0.02 * place.x * place.y + 512.0;
            let (at, part) = (streak as u16, streak - f32::from(streak as u16));
            colour
                * (1.0
                    + grain
                        * (streaks[usize::from(at) % 256] * (1.0 - part)
                            + streaks[(usize::from(at) + 1) % 256] * part))
        });
        let mut studio = Self {
            light: FloatCanvas::from_fn(width, height, |pixel| look.light.at(project(back, pixel))),
            look,
            picture_from_table,
            table,
            rng,
        };
        studio.add_clutter(keep_clear);
        studio
    }

    /// Where a place on the table is in the picture.
    pub fn pixel(&self, place: Vec2) -> Vec2 {
        project(self.picture_from_table, place)
    }

    fn pixels(&self, corners: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
        corners.into_iter().map(|c| self.pixel(c)).collect()
    }

    /// Leaves coins, pens, notes and cards with small tangrams on them lying about.
    fn add_clutter(&mut self, keep_clear: &[Vec2]) {
        let (unit, mut rng) = (self.look.unit, self.rng.fork());
        for _ in 0..self.look.clutter {
            let tries = std::iter::repeat_with(|| {
                (vec2(rng.f32(), rng.f32()) * 2.0 - 1.0) * self.look.reach()
            });
            let is_clear = |place: &Vec2| keep_clear.iter().all(|p| p.distance(*place) > 3.6);
            let Some(place) = tries.take(50).find(is_clear) else {
                continue;
            };
            let ink = Brush::solid(vec3(rng.f32(), rng.f32(), rng.f32()) * 255.0 * rng.f32());
            let along = random_step(&mut rng, 1.0);
            let sheet = |half: Vec2| {
                let corners = [half, vec2(-half.x, half.y), -half, vec2(half.x, -half.y)];
                self.pixels(corners.map(|corner| place + along.rotate(corner)))
            };
            let ends = [place - along * 1.4, place + along * 1.4].map(|end| self.pixel(end));
            match rng.u8(..4) {
                0 => self.table.rod(
                    [self.pixel(place); 2],
                    unit * between(&mut rng, 0.15, 0.7),
                    0.1,
                    ink,
                ),
                1 => self.table.rod(ends, unit * 0.11, 0.3, ink),
                2 => {
                    let note = sheet(vec2(
                        between(&mut rng, 0.5, 1.2),
                        between(&mut rng, 0.3, 0.9),
                    ));
                    self.table.polygon(&note, 0.0, ink);
                }
                _ => {
                    let card = sheet(vec2(1.5, 1.1));
                    self.table
                        .polygon(&card, 0.0, Brush::solid(Vec3::splat(244.0)));
                    let small = Affine2::from_scale_angle_translation(
                        Vec2::splat(0.33),
                        along.to_angle(),
                        place,
                    );
                    for tile in Layout::heap(&mut rng).moved(small).0 {
                        self.table.polygon(&self.pixels(tile.corners()), 1.0, ink);
                    }
                }
            }
        }
    }

    /// A picture of these pieces under these hands.
    pub fn photograph(&mut self, layouts: &[Layout], hands: &[Hand]) -> Picture {
        let (look, mut canvas) = (&self.look, self.table.clone());
        let tiles = || layouts.iter().flat_map(|layout| &layout.0);
        for tile in tiles() {
            let shadow = self.pixels(tile.corners().into_iter().map(|c| c + look.shadow));
            canvas.polygon(&shadow, 0.0, Brush::shadow(0.3, 0.1 * look.unit));
        }
        for tile in tiles() {
            let corners = self.pixels(tile.corners());
            if look.rim > 0.0 {
                canvas.polygon(&corners, 0.0, Brush::solid(RIM));
            }
            // Bare pieces are drawn a little large, so that no table shows between two that touch.
            let inset = if look.rim > 0.0 {
                look.rim * look.unit
            } else {
                -0.4
            };
            canvas.polygon(&corners, inset, Brush::solid(look.paints[tile.number]));
        }
        for hand in hands {
            let shadow = (look.shadow * 5.0, 0.0, Brush::shadow(0.16, 0.4 * look.unit));
            for (offset, roundness, ink) in [shadow, (Vec2::ZERO, 0.22, Brush::solid(hand.skin()))]
            {
                for (ends, radius) in hand.rods() {
                    let ends = ends.map(|end| self.pixel(end + offset));
                    canvas.rod(ends, radius * look.unit, roundness, ink);
                }
            }
        }
        canvas.develop(&self.light, look.blur, look.noise, &mut self.rng)
    }
}

fn project(map: Mat3, point: Vec2) -> Vec2 {
    let point = map * point.extend(1.0);
    point.truncate() / point.z
}
