//! The fuzzer's target for a CSV file of positions and scores.

use super::csv_file;
use super::samples::SampleCollector;
use kibitz_game::whole_text;

/// Each complaint names another line, and one that the file has.
pub fn positions(bytes: &[u8]) -> bool {
    let (text, mut last) = (whole_text(bytes).unwrap_or_default(), 0);
    let read = csv_file::read(
        &text,
        u64::MAX,
        &mut SampleCollector::default(),
        &mut |line, _| {
            assert!(line > last);
            last = line;
        },
    );
    assert!(last <= text.lines().count());
    read.is_ok()
}
