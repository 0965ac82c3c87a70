//! The 2D piece set, drawn from its SVG files at the size that it is shown at.

use std::sync::LazyLock;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};
use shakmaty::{ByColor, ByRole, Piece};

use crate::lettering::sheet;
use kibitz_ecs::settings::Asset;

/// Larger pieces are scaled up from this size, which is a square of a board 8,000 pixels wide.
const MAX_SIDE: u32 = 1024;

static DRAWINGS: LazyLock<ByColor<ByRole<Tree>>> = LazyLock::new(|| {
    ByColor::new_with(|side| ByRole::new_with(|role| read(Asset::piece(role.of(side)))))
});

fn read(asset: Asset) -> Tree {
    let parse = |svg: &str| Tree::from_str(svg, &Options::default(), &Default::default());
    parse(&asset.text()).unwrap_or_else(|error| {
        let Asset { folder, name, .. } = asset;
        tracing::warn!("{folder}/{name} in the config folder: {error}; mend or remove it");
        parse(asset.built_in).expect("a test draws every piece")
    })
}

/// A piece on a transparent square, whose side is in pixels.
pub(super) fn picture(piece: Piece, side: u32) -> Pixmap {
    let drawing = DRAWINGS.get(piece.color).get(piece.role);
    let side = side.min(MAX_SIDE);
    let mut picture = sheet(side, side);
    let scale = side as f32 / drawing.size().width().max(drawing.size().height());
    resvg::render(
        drawing,
        Transform::from_scale(scale, scale),
        &mut picture.as_mut(),
    );
    picture
}
