//! The difference of two JSON documents, in a subset of JSON Patch (RFC 6902).

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// As deep as JSON is read in one piece. Changes could build deeper, until the stack overflows.
const DEEPEST: usize = 127;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub(super) enum Change {
    Add { path: String, value: Value },
    Replace { path: String, value: Value },
    Remove { path: String },
}

/// Adds the changes that turn `old` into `new`, both of which lie at `path`.
pub(super) fn compare(path: &str, old: &Value, new: &Value, changes: &mut Vec<Change>) {
    let mut part = |key: &dyn std::fmt::Display, old: Option<&Value>, new: Option<&Value>| {
        if old != new {
            let path = format!("{path}/{key}");
            match (old, new.cloned()) {
                (Some(old), Some(new)) => compare(&path, old, &new, changes),
                (None, Some(value)) => changes.push(Change::Add { path, value }),
                (_, None) => changes.push(Change::Remove { path }),
            }
        }
    };
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let added = new.keys().filter(|key| !old.contains_key(*key));
            for key in old.keys().chain(added) {
                let step = key.replace('~', "~0").replace('/', "~1");
                part(&step, old.get(key), new.get(key));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            for index in (new.len()..old.len()).rev().chain(0..new.len()) {
                part(&index, old.get(index), new.get(index));
            }
        }
        _ if old == new => {}
        _ => changes.push(Change::Replace {
            path: path.to_owned(),
            value: new.clone(),
        }),
    }
}

impl Change {
    /// `None` if it does not fit the document.
    pub fn apply(self, document: &mut Value) -> Option<()> {
        if let Self::Add { path, value } | Self::Replace { path, value } = &self
            && path.matches('/').count() + depth(value) > DEEPEST
        {
            return None;
        }
        let (path, value) = match self {
            Self::Replace { path, value } => {
                return document.pointer_mut(&path).map(|place| *place = value);
            }
            Self::Add { path, value } => (path, Some(value)),
            Self::Remove { path } => (path, None),
        };
        let (parent, key) = path.rsplit_once('/')?;
        let key = key.replace("~1", "/").replace("~0", "~");
        match (document.pointer_mut(parent)?, value, key.parse::<usize>()) {
            (Value::Object(map), Some(value), _) => drop(map.insert(key, value)),
            (Value::Object(map), None, _) => drop(map.remove(&key)?),
            (Value::Array(list), Some(value), Ok(at)) if at <= list.len() => list.insert(at, value),
            (Value::Array(list), None, Ok(at)) if at < list.len() => drop(list.remove(at)),
            _ => return None,
        }
        Some(())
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
                let (mut changes, mut patched) = (Vec::new(), old.clone());
                compare("", old, new, &mut changes);
                assert_eq!(changes.is_empty(), old == new);
                for change in changes {
                    change.apply(&mut patched).unwrap();
                }
                assert_eq!(&patched, new);
            }
        }
    }
}
