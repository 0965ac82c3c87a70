//! Why a phone cannot be a camera.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use kibitz_game::cause;

/// Each message gives the cause and the way out.
#[derive(Debug, thiserror::Error)]
pub enum PhoneError {
    #[error("Kibitz cannot listen at {at} ({}); {}", cause(.error), way_to_listen(.error))]
    Listen { at: String, error: io::Error },
    #[error("this computer is on no network; connect it to the phone's Wi-Fi")]
    NoNetwork,
    #[error(
        "{}: it cannot be used as the certificate ({why}); give a PEM file with the certificate and \
         its key, or leave `certificate` empty",
        file.display()
    )]
    OwnCertificate { file: PathBuf, why: String },
    #[error("no certificate can be made for {host} ({why}); give this computer's IP address")]
    NoCertificate { host: String, why: String },
    #[error(
        "it is in use already; close the other Kibitz, or give this one another number, like \
         `phone {}`",
        .0 + 1
    )]
    InUse(usize),
    #[error("the system gives no random numbers for a code; start Kibitz again")]
    NoRandomness,
    #[error(
        "no Kibitz of this user has `phone {0}` as a source; start one, or run this as the user of \
         the service"
    )]
    NotRunning(usize),
}

impl PhoneError {
    /// Whether the network may only be late.
    pub(super) fn may_pass(&self) -> bool {
        match self {
            Self::Listen { error, .. } => error.kind() == ErrorKind::AddrNotAvailable,
            other => matches!(other, Self::NoNetwork),
        }
    }
}

fn way_to_listen(error: &io::Error) -> &'static str {
    match error.kind() {
        ErrorKind::AddrInUse => "choose another port, like phone://0.0.0.0:8444",
        ErrorKind::PermissionDenied => "choose a port above 1023",
        _ => "give an address of this computer and a port, like phone://0.0.0.0:8443",
    }
}
