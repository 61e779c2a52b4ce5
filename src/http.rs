//! The start of every HTTP client.

/// A builder that names copydesk.
pub fn client_builder() -> reqwest::ClientBuilder {
    reqwest::Client::builder().user_agent(concat!("copydesk/", env!("CARGO_PKG_VERSION")))
}
