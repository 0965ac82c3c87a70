//! The fuzzer's target for journals.

use serde_json::Value;

use super::Saved;
use super::records::{Contents, line};
use crate::fuzz::check;

/// Gives each whole line the checksum that it should have, so that changes get past it.
fn repaired(bytes: &[u8]) -> Vec<u8> {
    let repair = |line: &[u8]| match line.split_at_checked(8) {
        Some((_, rest @ [b' ', text @ .., b'\n'])) => {
            let sum = crc32fast::hash(text.trim_ascii_end());
            [format!("{sum:08x}").as_bytes(), rest].concat()
        }
        _ => line.to_vec(),
    };
    let lines = bytes.split_inclusive(|byte| *byte == b'\n');
    lines.flat_map(repair).collect()
}

/// Reads a journal after repairing its checksums.
pub fn saved(bytes: &[u8]) -> Option<Saved> {
    Contents::parse(&repaired(bytes)).ok()?.saved().ok()
}

/// A journal that opens can be added to, and then opens as the same game.
pub fn journal(bytes: &[u8]) -> bool {
    let mut bytes = repaired(bytes);
    let Ok(contents) = Contents::parse(&bytes) else {
        return false;
    };
    let Ok(mut saved) = contents.saved() else {
        return false;
    };
    check(&saved.game);

    saved.game.set_tag("Round", "edited");
    let text = serde_json::to_vec(&saved).expect("it has been JSON");
    let document: Value = serde_json::from_slice(&text).expect("it can be saved again");
    bytes.truncate(contents.length as usize);
    bytes.push(b'\n');
    let record = line(&contents.document, &document).expect("it is JSON");
    bytes.extend(record.unwrap_or_default().bytes());
    let again = Contents::parse(&bytes).expect("our own record fits");
    let game = again.saved().expect("it opens again").game;
    assert!(
        again.fault.is_none() && (game.sans(), game.tags) == (saved.game.sans(), saved.game.tags)
    );
    true
}
