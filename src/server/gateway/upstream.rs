//! A provider, and the key that only the gateway holds.

use std::borrow::Cow;

use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, header};
use bytes::Bytes;
use memchr::memmem;
use url::Url;

use super::endpoint::{Endpoint, is_version};
use crate::config::agents::{Api, Provider};

/// The rest, such as a project or a router's controls, is not the agent's to choose.
const REQUEST_HEADERS: [&str; 9] = [
    "accept",
    "user-agent",
    "anthropic-version",
    "anthropic-beta",
    "openai-beta",
    "x-goog-api-client",
    "x-app",
    "x-title",
    "http-referer",
];

/// Prefixes of the headers that a client needs to read an answer and to pace itself.
const RESPONSE_HEADERS: [&str; 8] = [
    "content-type",
    "retry-after",
    "x-should-retry",
    "request-id",
    "x-request-id",
    "x-ratelimit-",
    "anthropic-ratelimit-",
    "openai-model",
];

/// A shorter key is a local server's placeholder, such as `ollama`, and may well be a word of the article.
const SHORTEST_REAL_KEY: usize = 16;

pub struct Upstream {
    pub name: String,
    pub api: Api,
    base_url: Url,
    /// The error says why a key that is needed is not there.
    key: Result<Option<String>, String>,
}

impl Upstream {
    pub fn new(name: &str, provider: &Provider, variable: impl Fn(&str) -> Option<String>) -> Self {
        let read = |key_env: &String| match variable(key_env).as_deref().map(str::trim) {
            None | Some("") => Err(format!("{key_env} is not set, and [providers.{name}] takes its key from it")),
            Some(key) if key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(key.to_owned()),
            Some(_) => Err(format!("{key_env} holds spaces or characters that no key has")),
        };
        let key = provider.key_env.as_ref().map(read).transpose();
        Self { name: name.to_owned(), api: provider.api(name), base_url: provider.base_url.clone(), key }
    }

    /// Why it cannot be called.
    pub fn fault(&self) -> Option<&str> {
        self.key.as_ref().err().map(String::as_str)
    }

    fn key(&self) -> Option<&str> {
        self.key.as_ref().ok()?.as_deref()
    }

    pub fn is_openai_itself(&self) -> bool {
        self.base_url.host_str().is_some_and(|host| host.ends_with("api.openai.com") || host.ends_with(".azure.com"))
    }

    /// The agent's request, addressed to the provider and bearing its key.
    pub fn request(&self, endpoint: &Endpoint<'_>, request: &Parts, body: Bytes) -> reqwest::Request {
        let mut forwarded = reqwest::Request::new(request.method.clone(), self.url(endpoint, request.uri.query()));
        let headers = forwarded.headers_mut();
        for (name, value) in request.headers.iter().filter(|(name, _)| REQUEST_HEADERS.contains(&name.as_str())) {
            headers.append(name, value.clone());
        }
        if let Some(key) = self.key() {
            let (name, value) = match self.api {
                Api::OpenAi => ("authorization", format!("Bearer {key}")),
                Api::Anthropic => ("x-api-key", key.to_owned()),
                Api::Gemini => ("x-goog-api-key", key.to_owned()),
            };
            let mut value = HeaderValue::try_from(value).expect("the key is printable");
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        if !body.is_empty() {
            headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
            *forwarded.body_mut() = Some(body.into());
        }
        forwarded
    }

    /// OpenAI's SDK takes a base URL with the version in it; the others add the version themselves.
    fn url(&self, endpoint: &Endpoint<'_>, query: Option<&str>) -> Url {
        let base = self.base_url.path().trim_end_matches('/');
        let mut url = self.base_url.clone();
        if endpoint.api.unwrap_or(self.api) == Api::OpenAi && !base.is_empty() {
            url.set_path(&format!("{base}/{}", endpoint.path));
        } else {
            let root = base.rsplit_once('/').filter(|(_, last)| is_version(last)).map_or(base, |(root, _)| root);
            url.set_path(&format!("{root}/{}/{}", endpoint.version, endpoint.path));
        }
        for (name, value) in form_urlencoded::parse(query.unwrap_or_default().as_bytes()) {
            if matches!(&*name, "alt" | "beta") {
                url.query_pairs_mut().append_pair(&name, &value);
            }
        }
        url
    }

    pub fn headers_for_the_agent(&self, headers: &HeaderMap) -> HeaderMap {
        let passes = |name: &str| RESPONSE_HEADERS.iter().any(|prefix| name.starts_with(prefix));
        let is_clean = |value: &HeaderValue| matches!(self.blank_key(value.as_bytes(), false), Cow::Borrowed(_));
        let kept = headers.iter().filter(|(name, value)| passes(name.as_str()) && is_clean(value));
        kept.map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    /// Some servers quote the key when they complain.
    pub fn blank_key<'a>(&self, bytes: &'a [u8], is_an_error: bool) -> Cow<'a, [u8]> {
        let Some(key) = self.key().filter(|key| is_an_error || key.len() >= SHORTEST_REAL_KEY) else {
            return Cow::Borrowed(bytes);
        };
        let mut blanked = Cow::Borrowed(bytes);
        for start in memmem::find_iter(bytes, key) {
            blanked.to_mut()[start..start + key.len()].fill(b'*');
        }
        blanked
    }
}

#[cfg(test)]
mod tests {
    use axum::http::Method;

    use super::*;

    #[test]
    fn a_base_url_is_read_as_the_providers_sdk_reads_it() {
        for (base, path, expected) in [
            ("https://o.test/v1", "/v1/chat/completions", "/v1/chat/completions"),
            ("https://o.test/api/v1/", "/v1/messages", "/api/v1/messages"),
            ("https://o.test/v1beta/openai", "/v1/chat/completions", "/v1beta/openai/chat/completions"),
            ("http://o.test:11434", "/v1/responses", "/v1/responses"),
            ("https://o.test", "/v1/messages", "/v1/messages"),
            ("https://o.test/v1beta", "/v1beta/models/g:countTokens", "/v1beta/models/g:countTokens"),
        ] {
            let provider = toml::from_str(&format!("base_url = '{base}'")).unwrap();
            let endpoint = Endpoint::of(&Method::POST, path).unwrap();
            let url = Upstream::new("p", &provider, |_| None).url(&endpoint, Some("key=token&alt=sse"));
            assert_eq!((url.path(), url.query()), (expected, Some("alt=sse")));
        }
    }
}
