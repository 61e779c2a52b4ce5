//! The start of every HTTP client.

/// A builder that names copydesk and has TLS ready.
#[expect(deprecated, reason = "ring lacks only post-quantum key exchange")]
pub fn client_builder() -> reqwest::ClientBuilder {
    // An error only means that the provider is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder().user_agent(concat!("copydesk/", env!("CARGO_PKG_VERSION")))
}
