//! What an article cites.

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;
use url::Url;

use crate::domain::article::Article;
use crate::domain::span::Span;

const FACTS: &str = "facts/";

/// A target that can be read as evidence. Spellings of the same one are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Citation {
    /// Without its fragment, which no server sees.
    Web(Url),
    /// A path that begins with `facts/`, as written from there on.
    Fact(String),
}

impl Citation {
    pub fn parse(target: &str) -> Option<Self> {
        let target = target.trim();
        let url = if target.starts_with("//") { Url::parse(&format!("https:{target}")) } else { Url::parse(target) };
        if let Ok(mut url) = url {
            url.set_fragment(None);
            return matches!(url.scheme(), "http" | "https").then_some(Self::Web(url));
        }
        // A draft may climb out of its inbox to reach the folder, as an editor's preview needs it to.
        let path = percent_decode_str(target.split('#').next()?).decode_utf8().ok()?.replace('\\', "/");
        let path = path.trim_start_matches(['.', '/']);
        (path.starts_with(FACTS) && !path.contains('\0')).then(|| Self::Fact(path.to_owned()))
    }

    /// The address, or the path with `facts/` in front.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Web(url) => url.as_str(),
            Self::Fact(path) => path,
        }
    }

    /// Where a [`Citation::Fact`] lies inside the folder of facts.
    pub fn inside_facts(path: &str) -> &str {
        path.strip_prefix(FACTS).unwrap_or(path)
    }
}

/// Each link and each value of `sources:`, where it is first written.
pub fn targets(article: &Article) -> impl Iterator<Item = (&str, Span)> {
    let links = article.prose.links.iter().filter(|link| !link.is_image).map(|link| (link.target.as_str(), link.span));
    let sources = article.sources.iter().map(|source| (source.value.as_str(), source.span));
    let mut seen = FxHashSet::default();
    links.chain(sources).filter(move |(target, _)| seen.insert(*target))
}

/// The targets that would be fetched, as written, each once.
pub fn citations(article: &Article) -> Vec<String> {
    targets(article)
        .filter(|(target, _)| Citation::parse(target).is_some())
        .map(|(target, _)| target.to_owned())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_source_come_to_the_same_citation() {
        let cases = [
            ("https://News.example/port#ships", "https://news.example/port"),
            ("//news.example/port", "https://news.example/port"),
            ("../facts/our%20port.txt#ships", "facts/our port.txt"),
            (r"facts\port.txt", "facts/port.txt"),
        ];
        for (written, cited) in cases {
            assert_eq!(Citation::parse(written).unwrap().as_str(), cited);
        }
    }

    #[test]
    fn nothing_but_a_web_address_or_a_file_of_facts_is_a_citation() {
        for target in ["/about/", "#top", "notes.txt", "artifacts/a.txt", "facts/a%00.txt", "mailto:a@news.example"] {
            assert_eq!(Citation::parse(target), None, "{target}");
        }
    }
}
