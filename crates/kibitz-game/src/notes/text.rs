//! A comment's words, and the commands such as `[%eval 0.3]` that stand among them.

use crate::parts::is_joining_comment;
use crate::pgn::is_remark;

/// A comment's words, and its commands with their brackets.
fn split(mut comment: &str) -> (String, Vec<&str>) {
    let (mut words, mut commands) = (Vec::new(), Vec::new());
    while let Some(start) = comment.find("[%")
        && let Some(length) = comment[start..].find(']')
    {
        words.extend(comment[..start].split_whitespace());
        commands.push(&comment[start..=start + length]);
        comment = &comment[start + length + 1..];
    }
    words.extend(comment.split_whitespace());
    (words.join(" "), commands)
}

/// The text of some comments, without their commands.
pub fn prose(comments: &[String]) -> String {
    let words = comments.iter().map(|comment| split(comment).0);
    let words: Vec<String> = words.filter(|words| !words.is_empty()).collect();
    words.join(" ")
}

/// Whether a comment before the first move is the tracker's, such as its note of a mirrored picture.
/// It is no part of what a person edits.
pub fn is_tracker_comment(comment: &str) -> bool {
    is_setup_note(comment) || is_remark(comment) || is_joining_comment(comment)
}

/// Whether a comment is the tracker's note on how the board or the camera was set up.
pub fn is_setup_note(comment: &str) -> bool {
    comment.starts_with("note:")
}

/// What follows the name in each command of that name.
pub(super) fn arguments<'a>(comments: &'a [String], name: &str) -> Vec<&'a str> {
    let commands = comments.iter().flat_map(|comment| split(comment).1);
    commands.filter_map(|all| argument(all, name)).collect()
}

fn argument<'a>(command: &'a str, name: &str) -> Option<&'a str> {
    let inside = command.strip_prefix("[%")?.strip_suffix(']')?;
    let (own, rest) = inside.split_once(char::is_whitespace)?;
    own.eq_ignore_ascii_case(name).then_some(rest)
}

/// Takes the commands of these names out, and leaves the other comments as they are.
pub(super) fn remove_commands(comments: &mut Vec<String>, names: &[&str]) {
    let is_named = |command: &&str| names.iter().any(|name| argument(command, name).is_some());
    for comment in comments.iter_mut() {
        let (words, mut commands) = split(comment);
        if commands.iter().any(is_named) {
            commands.retain(|command| !is_named(command));
            commands.push(&words);
            *comment = commands.join(" ").trim().to_owned();
        }
    }
    comments.retain(|comment| !comment.is_empty());
}

/// Like [`set_prose`] for the comments before the first move, and keeps the tracker's too.
pub(super) fn set_opening_prose(comments: &mut Vec<String>, text: &str) {
    let kept = Vec::from_iter(comments.extract_if(.., |comment| is_tracker_comment(comment)));
    set_prose(comments, text);
    if let Some(words) = comments.last_mut().filter(|words| is_setup_note(words)) {
        words[..1].make_ascii_uppercase();
    }
    comments.splice(..0, kept);
}

/// Replaces the words, and keeps the commands.
pub(super) fn set_prose(comments: &mut Vec<String>, text: &str) {
    let commands = comments.iter().map(|comment| split(comment).1.join(" "));
    let mut words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // Unchanged, it would be read back from PGN as an `unsure:` or `lost:` remark.
    if is_remark(&words) {
        words[..1].make_ascii_uppercase();
    }
    *comments = commands
        .chain([words])
        .filter(|comment| !comment.is_empty())
        .collect();
}
