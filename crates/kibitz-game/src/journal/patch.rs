//! The part of JSON Patch (RFC 6902) that a journal may use.

use json_patch::{AddOperation, PatchOperation, ReplaceOperation};
use serde_json::Value;

/// The depth to which `serde_json` reads. Patches could nest deeper, until the stack overflows.
const MAX_DEPTH: usize = 127;

/// `None` if a change is not allowed or does not fit. The document may then be partly changed.
pub(super) fn apply(document: &mut Value, changes: &[PatchOperation]) -> Option<()> {
    if !changes.iter().all(is_allowed) {
        return None;
    }
    // "Unsafe" here only means that a failed patch is not rolled back.
    json_patch::patch_unsafe(document, changes).ok()
}

/// Kibitz never writes `copy` or `move`, with which a short file could build a huge document.
fn is_allowed(change: &PatchOperation) -> bool {
    match change {
        PatchOperation::Add(AddOperation { path, value })
        | PatchOperation::Replace(ReplaceOperation { path, value }) => {
            path.count() + depth(value) <= MAX_DEPTH
        }
        PatchOperation::Remove(_) => true,
        _ => false,
    }
}

fn depth(value: &Value) -> usize {
    let deepest = match value {
        Value::Array(list) => list.iter().map(depth).max(),
        Value::Object(map) => map.values().map(depth).max(),
        _ => return 0,
    };
    1 + deepest.unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_changes_lead_from_any_document_to_any_other() {
        let documents = [
            json!(null),
            json!({"plies": [], "ending": null}),
            json!({"plies": [{"uci": "e2e4"}, {"uci": "e7e5", "doubt": [[1], []]}], "lost": 1}),
            json!({"plies": [{"uci": "d2d4"}], "ending": {"result": "Draw"}}),
            json!({"a/b": {"~0": 1}, "a": {"b": 2}}),
            json!({"plies": (0..12).collect::<Vec<_>>()}),
        ];
        for old in &documents {
            for new in &documents {
                let (changes, mut patched) = (json_patch::diff(old, new), old.clone());
                assert_eq!(changes.is_empty(), old == new);
                apply(&mut patched, &changes).unwrap();
                assert_eq!(&patched, new);
            }
        }
    }

    #[test]
    fn a_change_that_copies_or_nests_too_deeply_is_refused() {
        let is_applied = |change: Value| {
            let change = serde_json::from_value(change).unwrap();
            apply(&mut json!({"a": 1}), &[change]).is_some()
        };
        let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!([inner]));
        let add = |depth| json!({"op": "add", "path": "/b", "value": nested(depth)});
        assert!(is_applied(add(MAX_DEPTH - 1)));
        assert!(!is_applied(add(MAX_DEPTH)));
        assert!(!is_applied(
            json!({"op": "copy", "from": "/a", "path": "/b"})
        ));
    }
}
