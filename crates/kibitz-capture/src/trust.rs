//! Which certificates of `https` cameras are trusted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use directories::ProjectDirs;
use ffmpeg_next::Dictionary;
use x509_cert::Certificate;
use x509_cert::der::DecodePem;
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::ext::pkix::name::GeneralName;

use super::secrets::{split_host, split_scheme, without_secrets};

/// One way for FFmpeg to check a server's certificate.
#[derive(Default)]
pub(super) struct CertificateCheck {
    /// The certificates to trust in place of the system's authorities.
    file: Option<PathBuf>,
    /// The name that the certificate must have, in place of the address's host.
    name: Option<String>,
}

impl CertificateCheck {
    /// The checks for a stream, of which its server must pass one.
    pub fn all_for(url: &str) -> Vec<Self> {
        let Some(own) = certificate_file(url).filter(|file| file.is_file()) else {
            let file = env::var_os("SSL_CERT_FILE").map(PathBuf::from);
            let file = file.filter(|file| file.is_file());
            return vec![Self { file, name: None }];
        };
        // A camera's own certificate seldom names the address that the network has given it.
        let names = std::iter::once(None).chain(name_in(&own).map(Some));
        let file = || Some(own.clone());
        names.map(|name| Self { file: file(), name }).collect()
    }

    pub fn apply(&self, options: &mut Dictionary) {
        options.set("tls_verify", "1");
        if let Some(file) = &self.file {
            options.set("ca_file", &file.to_string_lossy());
        }
        if let Some(name) = &self.name {
            options.set("verifyhost", name);
        }
    }
}

/// Where the user keeps the certificate of a camera, or of the authority that signed it.
pub(super) fn certificate_file(url: &str) -> Option<PathBuf> {
    let (host, _) = split_host(split_scheme(url)?.1)?;
    let host = match host.strip_prefix('[') {
        Some(ipv6) => ipv6.split(']').next()?.replace(':', "-"),
        None => host.split(':').next()?.to_owned(),
    };
    let folders = ProjectDirs::from("", "", "kibitz")?;
    let name = format!("{}.pem", host.to_ascii_lowercase());
    Some(folders.config_dir().join("certificates").join(name))
}

/// The first name of the first certificate in a PEM file.
fn name_in(file: &Path) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    const END: &str = "-----END CERTIFICATE-----";
    let pem = text.get(text.find("-----BEGIN CERTIFICATE")?..text.find(END)? + END.len())?;
    let certificate = Certificate::from_pem(pem).ok()?;
    let certificate = certificate.tbs_certificate();
    let name = match certificate.get_extension::<SubjectAltName>().ok()? {
        Some((_, names)) => names.0.iter().find_map(|name| match name {
            GeneralName::DnsName(name) => Some(name.to_string()),
            GeneralName::IpAddress(bytes) => {
                let bytes = <[u8; 4]>::try_from(bytes.as_bytes()).ok()?;
                Some(std::net::Ipv4Addr::from(bytes).to_string())
            }
            _ => None,
        }),
        None => None,
    };
    let common_name = || {
        Some(
            certificate
                .subject()
                .common_name()
                .ok()??
                .value()
                .into_owned(),
        )
    };
    name.or_else(common_name)
        .filter(|name| !name.contains('\0'))
}

/// Says that a certificate goes unchecked, once for each stream however often it is opened.
pub(super) fn warn_unchecked(url: &str, which: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let warning = format!(
        "{}: the certificate of {which} is not checked, so another machine could pose as the \
         camera and learn its password; use it only on a network that you trust",
        without_secrets(url)
    );
    let mut said = SAID.lock().unwrap_or_else(PoisonError::into_inner);
    if said.insert(warning.clone()) {
        tracing::warn!("{warning}");
    }
}
