//! Removes the unfinished files that a killed process left among the saved games.

use std::path::Path;

use crate::journal::{JOURNAL, PGN, PICTURES, SHEET, is_picture_name};
use crate::replacement::{remove_stale_drafts, target_of};
use crate::{ROUND_FILE, journals_in};

/// Removes the unfinished copies of Kibitz's own files from a folder of saved games. It keeps those
/// that are being written, and other programs' files whose names also end in `.draft`.
pub fn remove_drafts(games: &Path) {
    let sweep = |folder: &Path, is_ours: &dyn Fn(&str) -> bool| {
        remove_stale_drafts(folder, |name| target_of(name).is_some_and(is_ours));
    };
    sweep(games, &|name| {
        let is_text = name
            .rsplit_once('.')
            .is_some_and(|(_, ending)| [PGN, SHEET].contains(&ending));
        (is_text && games.join(name).with_extension(JOURNAL).exists())
            || name == ROUND_FILE
            || name.starts_with(".broadcast-")
    });
    sweep(&games.join("rounds"), &|name| {
        name.starts_with("hall-") || name.contains("-round-")
    });
    for journal in journals_in(games).unwrap_or_default() {
        sweep(&journal.with_extension(PICTURES), &is_picture_name);
    }
}
