//! The certificate that a browser needs before it gives a page the camera.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::PhoneError;
use kibitz_ecs::settings::read_file;
use kibitz_game::{cause, replace_file};

const DAY: Duration = Duration::from_secs(86_400);
/// Apple refuses a certificate that is valid for more than 825 days.
const VALID_DAYS: u32 = 800;
const RENEWAL_DAYS: u32 = 730;

type Fault = Box<dyn std::error::Error>;

/// The certificate in a user's PEM file.
pub(super) fn from_file(file: &Path) -> Result<Arc<ServerConfig>, PhoneError> {
    let pem = read_file(file).map_err(|error| cause(&error));
    pem.and_then(|pem| from_pem(&pem).map_err(|error| error.to_string()))
        .map_err(|why| {
            let file = file.to_owned();
            PhoneError::OwnCertificate { file, why }
        })
}

/// A self-signed certificate. It is kept in the folder, so that a phone warns of it only once.
pub(super) fn self_signed(
    host: &str,
    folder: Option<&Path>,
) -> Result<Arc<ServerConfig>, PhoneError> {
    let name = host.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    let file = folder.map(|folder| folder.join(format!("{name}.pem")));
    let kept = file.as_deref().filter(|file| is_recent(file));
    if let Some(config) = kept.and_then(|file| from_file(file).ok()) {
        return Ok(config);
    }
    let made = make_pem(host).and_then(|pem| {
        if let Some(Err(error)) = file.map(|file| replace_file(&file, pem.as_bytes())) {
            tracing::warn!("phones will warn of the certificate again next time: {error}");
        }
        from_pem(&pem)
    });
    made.map_err(|error| PhoneError::NoCertificate {
        host: host.to_owned(),
        why: error.to_string(),
    })
}

fn is_recent(file: &Path) -> bool {
    let written = fs::metadata(file).and_then(|metadata| metadata.modified());
    // A computer with no battery for its clock may start in the past.
    written.is_ok_and(|written| written.elapsed().unwrap_or_default() < DAY * RENEWAL_DAYS)
}

fn make_pem(host: &str) -> Result<String, Fault> {
    let mut params = CertificateParams::new([host.to_owned()])?;
    params.distinguished_name.push(DnType::CommonName, "Kibitz");
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    // The phone's clock may be behind.
    params.not_before = (SystemTime::now() - DAY).into();
    params.not_after = params.not_before + DAY * VALID_DAYS;
    let key = KeyPair::generate()?;
    Ok(params.self_signed(&key)?.pem() + &key.serialize_pem())
}

fn from_pem(pem: &str) -> Result<Arc<ServerConfig>, Fault> {
    let chain = CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<_, _>>()?;
    let key = PrivateKeyDer::from_pem_slice(pem.as_bytes()).map_err(|_| "it has no private key")?;
    crate::tls::install_cryptography();
    let provider = CryptoProvider::get_default().ok_or("there is no cryptography")?;
    let builder = ServerConfig::builder_with_provider(provider.clone());
    let builder = builder
        .with_safe_default_protocol_versions()?
        .with_no_client_auth();
    Ok(Arc::new(builder.with_single_cert(chain, key)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_certificate_is_kept_until_it_is_old_or_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("192.0.2.7.pem");
        let current = || {
            self_signed("192.0.2.7", Some(folder.path())).unwrap();
            fs::read_to_string(&file).unwrap()
        };
        let first = current();
        assert_eq!(current(), first);
        let opened = fs::File::options().write(true).open(&file).unwrap();
        opened.set_modified(SystemTime::now() - DAY * 790).unwrap();
        let second = current();
        assert_ne!(second, first);
        fs::write(&file, &second[..300]).unwrap();
        assert!(from_file(&file).is_err());
        assert!(from_pem(&current()).is_ok());
    }
}
