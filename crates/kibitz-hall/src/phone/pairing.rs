//! Which phone may be a source's camera: a code that pairs one, once, and the token that it gets.
//!
//! The pairing is kept in `phone-N.json`, so that the phone goes on after a restart. `kibitz pair`
//! asks the running program for a new code by making the file `phone-N.request`.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ring::digest::{SHA256, digest};
use ring::rand::{SystemRandom, generate};
use serde::{Deserialize, Serialize};

use super::PhoneError;
use kibitz_ecs::feed::{FileWatch, Waker};
use kibitz_ecs::settings::{phones_folder, read_file};
use kibitz_game::{cause, replace_file};

/// The newest form of the file that this release reads.
const VERSION: u32 = 1;

/// Too many to guess, so wrong codes need not be counted.
const SECRET_BYTES: usize = 16;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(20);
const ANSWER_INTERVAL: Duration = Duration::from_millis(50);

/// It has no `Debug`, so it cannot be logged by accident.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedPairing {
    version: u32,
    /// The page's address with the code after a `#`, until the code is used.
    link: Option<String>,
    /// The SHA-256 of the paired phone's token.
    token_hash: Option<String>,
}

impl SavedPairing {
    pub fn parse(text: &str) -> Option<Self> {
        let saved: Self = serde_json::from_str(text).ok()?;
        (1..=VERSION).contains(&saved.version).then_some(saved)
    }

    /// A file that is missing or damaged only means that the phone has to be paired again.
    fn load(file: &Path) -> Option<Self> {
        Self::parse(&read_file(file).ok()?)
    }
}

pub(super) struct Pairing {
    number: usize,
    page: String,
    saved: SavedPairing,
    files: Option<PairingFiles>,
}

struct PairingFiles {
    json: PathBuf,
    request_watch: FileWatch,
    _lock: File,
}

impl Pairing {
    /// Makes a code. The phone of an earlier run stays paired until that code is used.
    pub fn open(
        number: usize,
        page: &str,
        folder: Option<&Path>,
        waker: &Waker,
    ) -> Result<Self, PhoneError> {
        let json = folder.map(|folder| file_of(folder, number));
        let json = json.filter(|json| !is_from_a_later_release(json));
        let files = match json.as_deref().map(lock).zip(json) {
            Some((Ok(lock), json)) => Some(PairingFiles {
                request_watch: FileWatch::start(vec![request_of(&json)], waker.clone()),
                json,
                _lock: lock,
            }),
            Some((Err(TryLockError::WouldBlock), _)) => return Err(PhoneError::InUse(number)),
            Some((Err(TryLockError::Error(error)), json)) => {
                tracing::warn!(
                    "{}: it cannot be written ({}); pair the phone again after a restart",
                    json.display(),
                    cause(&error)
                );
                None
            }
            None => None,
        };
        let saved = files.as_ref().and_then(|it| SavedPairing::load(&it.json));
        let mut pairing = Self {
            number,
            page: page.to_owned(),
            saved: saved.unwrap_or_default(),
            files,
        };
        pairing.make_code()?;
        Ok(pairing)
    }

    /// The address that pairs a phone, while there is one.
    pub fn link(&self) -> Option<&str> {
        self.saved.link.as_deref()
    }

    /// Unpairs the phone, and makes a new code.
    pub fn renew(&mut self) -> Result<(), PhoneError> {
        self.saved.token_hash = None;
        self.make_code()
    }

    fn make_code(&mut self) -> Result<(), PhoneError> {
        self.saved.link = Some(format!("{}#{}", self.page, secret()?));
        self.save();
        Ok(())
    }

    /// Exchanges the right code for a token.
    pub fn pair(&mut self, code: &str) -> Option<String> {
        let (_, own) = self.link()?.rsplit_once('#')?;
        // Comparing hashes takes a time that says nothing about the code.
        (hash(code) == hash(own)).then_some(())?;
        let token = secret().ok()?;
        (self.saved.link, self.saved.token_hash) = (None, Some(hash(&token)));
        self.save();
        tracing::info!("phone {}: paired, and the code has expired", self.number);
        Some(token)
    }

    /// Whether this is the paired phone's token. Its return after a restart ends that run's code.
    pub fn admits(&mut self, token: &TokenHash) -> bool {
        let is_paired = self.saved.token_hash.as_ref() == Some(&token.0);
        if is_paired && self.saved.link.take().is_some() {
            self.save();
            tracing::info!(
                "phone {0}: the paired phone is back, so the code has expired; `kibitz pair {0}` \
                 pairs another",
                self.number
            );
        }
        is_paired
    }

    /// Whether `kibitz pair` has asked for a new code since the last call.
    pub fn take_request(&self) -> bool {
        self.files.as_ref().is_some_and(|files| {
            files.request_watch.was_saved() && fs::remove_file(request_of(&files.json)).is_ok()
        })
    }

    /// Lets another source, or another Kibitz, take this number.
    pub fn release_files(&mut self) {
        self.files = None;
    }

    fn save(&mut self) {
        self.saved.version = VERSION;
        let json = serde_json::to_vec(&self.saved).unwrap_or_default();
        if let Some(Err(error)) = self.files.as_ref().map(|it| replace_file(&it.json, &json)) {
            tracing::warn!("the phone's pairing is not saved: {error}");
        }
    }
}

/// A token that a request has shown.
pub(super) struct TokenHash(String);

impl TokenHash {
    pub fn of(token: &str) -> Self {
        Self(hash(token))
    }
}

/// The folder of the pairings and the certificate, made so that only its owner can read it.
pub(super) fn private_folder() -> Option<PathBuf> {
    let folder = phones_folder()?;
    // Saving in a folder that could not be made fails, and says why.
    let _ = fs::create_dir_all(&folder);
    #[cfg(unix)]
    let _ = fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Some(folder)
}

/// Has the running Kibitz unpair a phone. Returns the address that pairs the next one.
pub fn ask_for_new_code(number: usize) -> Result<String, PhoneError> {
    let not_running = || PhoneError::NotRunning(number);
    let json = file_of(&phones_folder().ok_or_else(not_running)?, number);
    if !json.exists() || !matches!(lock(&json), Err(TryLockError::WouldBlock)) {
        return Err(not_running());
    }
    let link = || SavedPairing::load(&json)?.link;
    let (before, began) = (link(), Instant::now());
    fs::write(request_of(&json), "").map_err(|_| not_running())?;
    while began.elapsed() < ANSWER_TIMEOUT {
        std::thread::sleep(ANSWER_INTERVAL);
        if let Some(link) = link().filter(|link| Some(link) != before.as_ref()) {
            return Ok(link);
        }
    }
    let _ = fs::remove_file(request_of(&json));
    Err(not_running())
}

fn is_from_a_later_release(json: &Path) -> bool {
    let text = read_file(json).unwrap_or_default();
    let saved: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
    let is_later = saved["version"].as_u64() > Some(VERSION.into());
    if is_later {
        tracing::warn!(
            "{}: it is from a later Kibitz, so this pairing is not saved; upgrade, or delete it",
            json.display()
        );
    }
    is_later
}

fn file_of(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("phone-{number}.json"))
}

fn request_of(json: &Path) -> PathBuf {
    json.with_extension("request")
}

/// Held for as long as a source plays the phone.
fn lock(json: &Path) -> Result<File, TryLockError> {
    let file = File::create(json.with_extension("lock")).map_err(TryLockError::Error)?;
    file.try_lock().map(|()| file)
}

fn secret() -> Result<String, PhoneError> {
    let bytes = generate::<[u8; SECRET_BYTES]>(&SystemRandom::new());
    Ok(hex(&bytes.map_err(|_| PhoneError::NoRandomness)?.expose()))
}

fn hash(secret: &str) -> String {
    hex(digest(&SHA256, secret.as_bytes()).as_ref())
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(folder: &Path) -> Result<Pairing, PhoneError> {
        Pairing::open(1, "https://192.0.2.7/", Some(folder), &Waker::default())
    }

    fn code_of(pairing: &Pairing) -> String {
        let link = pairing.link().unwrap();
        link.split_once('#').unwrap().1.to_owned()
    }

    #[test]
    fn a_code_pairs_once_and_a_new_one_unpairs() {
        let folder = tempfile::tempdir().unwrap();
        let mut pairing = open(folder.path()).unwrap();
        assert!(matches!(open(folder.path()), Err(PhoneError::InUse(1))));
        let code = code_of(&pairing);
        assert!(pairing.pair("").is_none() && !pairing.admits(&TokenHash::of(&code)));
        let token = pairing.pair(&code).unwrap();
        assert!(pairing.pair(&code).is_none() && pairing.admits(&TokenHash::of(&token)));
        let saved = fs::read_to_string(folder.path().join("phone-1.json")).unwrap();
        assert!(!saved.contains(&code) && !saved.contains(&token));
        pairing.renew().unwrap();
        assert!(!pairing.admits(&TokenHash::of(&token)) && pairing.pair(&code).is_none());
    }

    #[test]
    fn after_a_restart_the_old_phone_or_a_new_one_is_admitted_but_not_both() {
        let sample = include_str!("../../../../tests/samples/phone-1.json");
        let old = TokenHash::of("0123456789abcdef0123456789abcdef");
        for old_is_first in [true, false] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("phone-1.json"), sample).unwrap();
            let mut pairing = open(folder.path()).unwrap();
            let code = code_of(&pairing);
            assert!(!old_is_first || pairing.admits(&old));
            assert_eq!(pairing.pair(&code).is_none(), old_is_first);
            assert_eq!(pairing.admits(&old), old_is_first);
        }
    }
}
