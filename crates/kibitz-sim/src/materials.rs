//! The colours of sets, tables and players.

use glam::Vec3;

/// Red, green and blue from 0 to 255, from `0xRRGGBB`.
pub(super) const fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::new(red as f32, green as f32, blue as f32)
}

/// A board with its pieces.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct SetColours {
    pub light: Vec3,
    pub dark: Vec3,
    pub border: Vec3,
    pub white: Vec3,
    pub black: Vec3,
    /// How much the board's grain changes its brightness, as a share.
    pub grain: f32,
}

/// Takes light squares, dark squares, border, white pieces and black pieces.
const fn set(colours: [u32; 5], grain: f32) -> SetColours {
    SetColours {
        light: rgb(colours[0]),
        dark: rgb(colours[1]),
        border: rgb(colours[2]),
        white: rgb(colours[3]),
        black: rgb(colours[4]),
        grain,
    }
}

pub(super) const WALNUT: SetColours = set([0xd9bd8f, 0x8f5f3c, 0x4d2f1e, 0xfcf0d4, 0x2b2523], 0.13);
pub(super) const WOOD_ON_WOOD: SetColours =
    set([0xd8b47c, 0x6e4428, 0x5d3920, 0xe6be82, 0x5e3820], 0.2);
pub(super) const BLACK_ON_BLACK: SetColours =
    set([0xdddcd6, 0x242427, 0x7c2c30, 0xeeece4, 0x222225], 0.03);
pub(super) const CLUB_SETS: [SetColours; 5] = [
    WALNUT,
    set([0xdfdfd2, 0x3c7450, 0xd8d8cc, 0xf2e6c0, 0x222122], 0.02),
    set([0xd6dde2, 0x4a6fa2, 0x2b3850, 0xf4e8cc, 0x282426], 0.03),
    set([0xe2d3b4, 0x97704e, 0xddd0b4, 0xfaf6ec, 0x1e1d1f], 0.04),
    set([0xcfccc6, 0x77777b, 0x353538, 0xe8c48a, 0x40241a], 0.08),
];
/// White's paint and Black's.
pub(super) const PAINTS: [[u32; 2]; 4] = [
    [0xe0d23a, 0x14684a],
    [0xf2eee2, 0xa01e20],
    [0xf0a040, 0x203c8c],
    [0x9cd4ee, 0x58246c],
];
pub(super) const TABLES: [u32; 7] = [
    0xb08a5c, 0x5e4030, 0xc9c5bc, 0x2f4c3c, 0x6c2228, 0x38393e, 0xc8b08a,
];
pub(super) const SKINS: [u32; 6] = [0xf0c8ac, 0xe4b88c, 0xd09c78, 0xa87450, 0x7c5034, 0x54362a];
pub(super) const SLEEVES: [u32; 8] = [
    0x2c4470, 0x8c2c2c, 0x74787c, 0x3c6848, 0xc0a070, 0x232325, 0xeeeae0, 0x5c3c28,
];
