//! The cryptography behind every TLS connection.

#[allow(
    deprecated,
    reason = "ring lacks only post-quantum key exchange, and AWS-LC is a large C library to build"
)]
pub(crate) fn install_cryptography() {
    // It fails only if there is a provider already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}
