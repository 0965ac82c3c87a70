//! The file beside a camera's profile that keeps pictures of its set.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Profiles;
use super::checks::version_up_to;
use kibitz_game::{cause, replace_file};
use kibitz_tracker::tracking::KnownSet;

const VERSION: u32 = 1;
/// Ten times what a file takes at most.
const MAX_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
struct Contents {
    #[serde(deserialize_with = "version_up_to::<_, VERSION>")]
    version: u32,
    pictures: KnownSet,
}

/// Where one camera's pictures are kept.
#[derive(Debug, Clone)]
pub struct KnownSetFile(PathBuf);

impl Profiles {
    /// What a camera has learnt of its set, and the file to keep more in. A file that cannot be read
    /// is a `tracing` warning, and is left as it is.
    #[doc(hidden)]
    pub fn known_set(&self, camera: &str) -> Option<(KnownSet, KnownSetFile)> {
        let path = self.file(camera)?.with_extension("set.json");
        let set = read(&path).inspect_err(|error| {
            let (path, cause) = (path.display(), cause(error));
            tracing::warn!(
                "{path}: cannot be read ({cause}); remove it, and the set is learnt again"
            );
        });
        Some((set.ok()?, KnownSetFile(path)))
    }
}

fn read(path: &Path) -> io::Result<KnownSet> {
    if !path.exists() {
        return Ok(KnownSet::default());
    }
    let file = BufReader::new(File::open(path)?.take(MAX_BYTES));
    Ok(serde_json::from_reader::<_, Contents>(file)?.pictures)
}

impl KnownSetFile {
    pub(crate) fn write(&self, pictures: KnownSet) {
        let write = || -> Result<(), Box<dyn std::error::Error>> {
            let version = VERSION;
            let bytes = serde_json::to_vec(&Contents { version, pictures })?;
            self.0.parent().map(fs::create_dir_all).transpose()?;
            Ok(replace_file(&self.0, &bytes)?)
        };
        if let Err(error) = write() {
            tracing::warn!("what was learnt of the set is not kept: {error}");
        }
    }
}
