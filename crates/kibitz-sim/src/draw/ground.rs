//! The board, the table and the room behind them.

use glam::{Affine3A, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use super::camera::PinholeCamera;
use super::canvas::{DepthCanvas, pixel};
use crate::Look;
use crate::curve::ease;

/// The middle of the board in the background.
pub(super) const SECOND_BOARD: Vec2 = Vec2::new(-11.0, 0.6);
/// Half the table's length and width: the players sit at its long sides.
const TABLE: Vec2 = Vec2::new(19.0, 8.2);
/// Over how many pixels the lens spreads an edge.
const EDGE_PIXELS: f32 = 1.4;

/// The integer and fractional parts of a number, offset so that the integer is positive.
fn split(value: f32) -> (u32, f32) {
    let shifted = value + 1024.0;
    let whole = shifted as i32;
    (whole as u32, shifted - whole as f32)
}

/// A fixed value from -0.5 to 0.5 for each cell of a grid.
fn cell_noise(column: u32, row: u32) -> f32 {
    let mixed = column.wrapping_mul(0x9e37_79b1) ^ row.wrapping_mul(0x85eb_ca6b);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16) as f32 / 65536.0 - 0.5
}

/// Specks blended into blotches one unit wide.
fn value_noise(at: Vec2) -> f32 {
    let ((column, across), (row, down)) = (split(at.x), split(at.y));
    let [top, bottom] = [row, row.wrapping_add(1)].map(|row| {
        let left = cell_noise(column, row);
        left + (cell_noise(column.wrapping_add(1), row) - left) * across
    });
    top + (bottom - top) * down
}

/// Streaks that run along x.
fn grain(at: Vec2) -> f32 {
    value_noise(at * Vec2::new(0.7, 7.0)) + 0.6 * value_noise(at * Vec2::new(1.9, 17.0))
}

/// How much of a pixel of this `size` lies in a box about the origin.
fn inside(at: Vec2, half: Vec2, size: Vec2) -> f32 {
    ((half - at.abs()) / size + 0.5)
        .clamp(Vec2::ZERO, Vec2::ONE)
        .element_product()
}

/// Lays a board over the colour of the table.
fn board(look: &Look, at: Vec2, size: Vec2, table: Vec3) -> Vec3 {
    let (set, edge) = (&look.set, Vec2::splat(4.0 + look.border));
    if at.abs().max_element() > edge.x + 0.5 {
        return table;
    }
    let squares = inside(at, Vec2::splat(4.0), size);
    let mut colour = table;
    if squares < 1.0 {
        let shadow = inside(at - look.shadow_fall * 0.15, edge, size + 0.2) * 0.4;
        let along = if at.x.abs() > at.y.abs() { at.yx() } else { at };
        let border = set.border * (1.0 + set.grain * grain(along));
        colour = (table * (1.0 - shadow)).lerp(border, inside(at, edge, size));
    }
    if squares > 0.0 {
        let ((file, x), (rank, y)) = (split(at.x), split(at.y));
        let within = Vec2::new(x, y);
        let sure = (within.min(1.0 - within) * 2.0 / size)
            .min(Vec2::ONE)
            .element_product();
        let is_light = ((file + rank) % 2 == 1) != look.a1_light;
        let (lightness, along) = if is_light {
            (sure, at)
        } else {
            (-sure, at.yx())
        };
        // Each square is a separate piece of veneer.
        let slip = cell_noise(file, rank);
        let figure = 1.0 + set.grain * (grain(along + slip * 40.0) + 0.5 * slip);
        colour = colour.lerp(
            set.dark.lerp(set.light, 0.5 + lightness / 2.0) * figure,
            squares,
        );
    }
    colour
}

/// Paints all that is flat, and returns it with the point of the table under each pixel.
pub(super) fn paint(
    look: &Look,
    camera: &PinholeCamera,
    table_from_board: Affine3A,
    (width, height): (usize, usize),
) -> (DepthCanvas, Vec<Vec2>) {
    let spot = |index: usize| {
        let ray = camera.ray(Vec2::new((index % width) as f32, (index / width) as f32) + 0.5);
        let far = camera.eye.xy() + ray.xy() * camera.eye.z / (-ray.z).max(1e-3);
        far.clamp(Vec2::splat(-50.0), Vec2::splat(50.0))
    };
    let spots: Vec<Vec2> = (0..width * height).map(spot).collect();
    let offset = look.rng().f32() * 9.0;
    let colour = |index: usize| {
        let at = spots[index];
        let beside = if index.is_multiple_of(width) {
            index + 1
        } else {
            index - 1
        };
        let above = index.checked_sub(width).unwrap_or(index + width);
        let [across, down] =
            [beside, above].map(|other| spots.get(other).map_or(Vec2::ONE, |&other| other - at));
        let size = (across * across + down * down).map(f32::sqrt) * EDGE_PIXELS + 1e-4;
        let on_table = table_from_board.transform_point3(at.extend(0.0)).xy();
        let mut colour = look.table;
        if at.abs().max_element() > 4.0 {
            colour *=
                1.0 + 0.11 * grain(on_table * 0.5 + offset) + 0.08 * value_noise(on_table * 0.3);
            let table = inside(on_table, TABLE, size);
            if table < 1.0 {
                let things = ease(value_noise(on_table * 0.25 + offset) * 4.0 + 0.5);
                let room = Vec3::new(58.0, 54.0, 54.0).lerp(Vec3::new(104.0, 96.0, 86.0), things);
                colour = room.lerp(colour, table);
            }
            if look.second_board {
                colour = board(look, on_table - SECOND_BOARD, size, colour);
            }
        }
        pixel(board(look, at, size, colour))
    };
    let pixels = (0..width * height).map(colour).collect();
    let depths = vec![f32::MAX; width * height];
    (
        DepthCanvas {
            width,
            height,
            pixels,
            depths,
        },
        spots,
    )
}
