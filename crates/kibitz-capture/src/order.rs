//! The order in which a folder's photos or videos were taken.

use std::path::{Path, PathBuf};

/// Numbers in neighbouring names that are further apart than this are not one run of a counter.
/// Deleted photos leave smaller gaps.
const MAX_COUNTER_STEP: u64 = 500;

/// Sorts files by name, as a person would. Where the numbers in the names jump, as they do when a
/// camera's counter starts again, the runs are put in the order of their times.
///
/// Names decide within a run, since a clock can be changed and a photo can be taken again.
pub(super) fn in_order<T: Ord>(
    mut paths: Vec<PathBuf>,
    time_of: impl Fn(&Path) -> Option<T>,
) -> Vec<PathBuf> {
    paths.sort();
    paths.sort_by(|a, b| natord::compare_ignore_case(&sort_key(a), &sort_key(b)));
    let mut runs = Vec::from_iter(paths.chunk_by(|a, b| !jumps(&sort_key(a), &sort_key(b))));
    if runs.len() < 2 {
        return paths;
    }
    let timed = |&run: &_| -> Option<(T, &[PathBuf])> {
        Some((<[PathBuf]>::iter(run).find_map(|path| time_of(path))?, run))
    };
    if let Some(mut timed) = runs.iter().map(timed).collect::<Option<Vec<_>>>() {
        timed.sort_by(|a, b| a.0.cmp(&b.0));
        runs = timed.into_iter().map(|(_, run)| run).collect();
    } else if let [[first, ..], [.., last]] = runs[..]
        && stem(first).contains("000")
        && stem(last).contains("999")
    {
        // Messaging apps remove the times, but IMG_9999 and IMG_0001 are clear without them.
        runs.reverse();
    }
    runs.concat()
}

fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

/// The numbers of the recording and of the chapter in a GoPro's name, such as `GH020042`.
pub(super) fn gopro_chapter(path: &Path) -> Option<(u16, u8)> {
    let stem = stem(path).to_ascii_uppercase();
    let (start, recording) = stem.split_at_checked(4).filter(|_| stem.len() == 8)?;
    let chapter = match start.split_at_checked(2)? {
        ("GO", "PR") => 0,
        ("GH" | "GX" | "GP", chapter) => chapter.parse().ok()?,
        _ => return None,
    };
    Some((recording.parse().ok()?, chapter))
}

/// The name without its extension, and without leading zeros, which `natord` reads as a fraction.
fn sort_key(path: &Path) -> String {
    if let Some((recording, chapter)) = gopro_chapter(path) {
        return format!("GOPR{recording} {chapter}");
    }
    let stem = stem(path);
    let mut key = String::new();
    let mut letters = stem.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_padding = letter == '0'
            && !key.ends_with(|c: char| c.is_ascii_digit())
            && letters.peek().is_some_and(char::is_ascii_digit);
        if !is_padding {
            key.push(letter);
        }
    }
    key
}

/// Whether the first numbers that differ in two names are far apart.
fn jumps(before: &str, after: &str) -> bool {
    let numbers = |name| {
        let parts = str::split(name, |c: char| !c.is_ascii_digit());
        parts.filter_map(|digits| digits.parse::<u64>().ok())
    };
    let mut pairs = numbers(before).zip(numbers(after));
    let differing = pairs.find(|(a, b)| a != b);
    differing.is_some_and(|(a, b)| a.abs_diff(b) > MAX_COUNTER_STEP)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks that files come back in this order, from whatever order they are listed in.
    fn assert_order(files: &[(&str, Option<u32>)]) {
        let paths = Vec::from_iter(files.iter().map(|file| PathBuf::from(file.0)));
        let time_of = |path: &Path| files.iter().find(|file| path == file.0)?.1;
        let reversed = paths.iter().rev().cloned().collect();
        assert_eq!(in_order(reversed, time_of), paths);
    }

    #[test]
    fn times_decide_where_a_counter_starts_again() {
        assert_order(&[
            ("IMG_9998.JPG", None),
            ("IMG_9999.JPG", Some(2)),
            ("IMG_0001.HEIC", Some(3)),
            ("IMG_0002.JPG", Some(4)),
        ]);
        assert_order(&[("R1 DSC04711", Some(1)), ("R1 DSC00001", Some(2))]);
        assert_order(&[("IMG_0001", Some(1)), ("IMG_9999", Some(2))]);
    }

    #[test]
    fn names_decide_within_a_run_whatever_the_times() {
        assert_order(&[("1", Some(9)), ("2", Some(1)), ("10", Some(2))]);
        assert_order(&[("a", Some(2)), ("b", Some(1))]);
    }

    #[test]
    fn without_times_only_a_plain_wrap_changes_the_order() {
        assert_order(&[("IMG_9998", None), ("IMG_9999", None), ("IMG_0001", None)]);
        assert_order(&[("frame 0000", None), ("frame 7000", None)]);
    }

    #[test]
    fn a_gopros_chapters_stay_with_their_recording() {
        let names = ["GOPR0041", "GP010041", "GH010042", "GH020042", "GX010043"];
        assert_order(&names.map(|name| (name, None)));
    }
}
