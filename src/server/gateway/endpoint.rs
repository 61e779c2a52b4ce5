//! The paths that the gateway forwards. The same key also opens batches, files and images, whose output it cannot record.

use axum::http::Method;

use crate::config::agents::Api;
use crate::domain::authorship::response::Format;

#[derive(Debug, PartialEq, Eq)]
pub struct Endpoint<'a> {
    /// The provider that the path begins with, if it does.
    pub provider: Option<&'a str>,
    pub version: &'a str,
    /// What follows the version.
    pub path: &'a str,
    /// Whose API the path belongs to. All three list their models alike.
    pub api: Option<Api>,
    pub work: Work,
    /// Gemini names the model in the path.
    pub model: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Generate(Format),
    /// Counting tokens or listing models, which writes no text and costs nothing.
    Enquire,
}

impl<'a> Endpoint<'a> {
    pub fn of(method: &Method, path: &'a str) -> Option<Self> {
        let (first, rest) = path.strip_prefix('/')?.split_once('/')?;
        let (provider, (version, path)) =
            if is_version(first) { (None, (first, rest)) } else { (Some(first), rest.split_once('/')?) };
        let gemini = path.strip_prefix("models/").and_then(|call| call.split_once(':'));
        let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
        let (model, action) = gemini.filter(|(model, _)| is_name(model)).unzip();
        let (api, work) = match (method.as_str(), path, action) {
            _ if !is_version(version) => return None,
            ("POST", "chat/completions", _) => (Some(Api::OpenAi), Work::Generate(Format::Chat)),
            ("POST", "responses", _) => (Some(Api::OpenAi), Work::Generate(Format::Responses)),
            ("POST", "responses/input_tokens", _) => (Some(Api::OpenAi), Work::Enquire),
            ("POST", "messages", _) => (Some(Api::Anthropic), Work::Generate(Format::Messages)),
            ("POST", "messages/count_tokens", _) => (Some(Api::Anthropic), Work::Enquire),
            ("POST", _, Some("generateContent" | "streamGenerateContent")) => {
                (Some(Api::Gemini), Work::Generate(Format::Gemini))
            }
            ("POST", _, Some("countTokens")) => (Some(Api::Gemini), Work::Enquire),
            ("GET", "models", _) => (None, Work::Enquire),
            _ => return None,
        };
        Some(Self { provider, version, path, api, work, model })
    }
}

pub fn is_version(segment: &str) -> bool {
    matches!(segment, "v1" | "v1beta")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_may_begin_with_a_provider() {
        let named = Endpoint::of(&Method::POST, "/google/v1beta/models/gem-1.5:streamGenerateContent").unwrap();
        assert_eq!((named.provider, named.model), (Some("google"), Some("gem-1.5")));
        let bare = Endpoint::of(&Method::POST, "/v1/chat/completions").unwrap();
        assert_eq!((bare.provider, bare.work), (None, Work::Generate(Format::Chat)));
    }

    #[test]
    fn no_other_path_is_known() {
        for path in [
            "/v1/batches",
            "/v1/responses/compact",
            "/v1/messages/batches",
            "/openai/v1/chat/completions/../../files",
            "/v1beta/models/../files:generateContent",
            "/v1beta/models/a%2F..:generateContent",
            "/v1beta/models/a:batchGenerateContent",
            "/openai/key/generate",
        ] {
            assert_eq!(Endpoint::of(&Method::POST, path), None, "{path}");
        }
        assert_eq!(Endpoint::of(&Method::GET, "/v1/responses"), None);
    }
}
