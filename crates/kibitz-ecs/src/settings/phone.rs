//! The `phone` part of the settings.

use std::path::PathBuf;

use serde::Deserialize;

/// How phones reach Kibitz, once a source is `phone`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PhoneSettings {
    /// The host and port to listen at, unless the source names its own.
    pub listen: String,
    /// A PEM file with a certificate, its chain and its key. Empty means one that Kibitz makes.
    pub certificate: PathBuf,
}

impl Default for PhoneSettings {
    fn default() -> Self {
        Self {
            listen: "0.0.0.0:8443".to_owned(),
            certificate: PathBuf::new(),
        }
    }
}
