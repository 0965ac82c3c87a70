//! The fuzzer's target for weights.

use std::sync::Arc;

use fearless_simd::Level;
use shakmaty::{Board, Color};

use super::forward::MAX_CENTIPAWNS;
use super::{FORMAT, Header, Network, NetworkRunner};

/// A larger network only takes longer.
const MAX_BYTES: usize = 1 << 20;

/// The bytes as a file that lacks only its checksum. Or as a line with the header, and then a
/// pattern that is repeated to fill the layers, since even the smallest file is too long to fuzz.
pub fn weights(bytes: &[u8]) -> bool {
    let summed = [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    let Some(network) = Network::parse(&filled(bytes).unwrap_or(summed))
        .ok()
        .map(Arc::new)
    else {
        return false;
    };
    for level in [Level::new(), Level::baseline()] {
        let mut judge = NetworkRunner::on(network.clone(), level);
        assert!(judge.score(&Board::default(), Color::White).abs() as f32 <= MAX_CENTIPAWNS);
        judge.verdict(&Board::default(), Color::Black);
    }
    true
}

fn filled(bytes: &[u8]) -> Option<Vec<u8>> {
    let (text, pattern) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n')?);
    let text = str::from_utf8(text).ok()?;
    let shape = ron::from_str::<Header>(text).ok()?.shape;
    let (shorts, floats) = shape.check().map_or((0, 0), |()| shape.counts());
    let length = MAX_BYTES.min(2 * shorts + 4 * floats);
    Some(FORMAT.encode(
        text,
        &pattern.repeat(length.div_ceil(pattern.len()))[..length],
    ))
}
