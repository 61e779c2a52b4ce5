//! Does a fetched page show this revision? It asks nothing of the site's theme but the article's own words.

use rustc_hash::FxHashSet;
use scraper::{Html, Node};
use xxhash_rust::xxh3::xxh3_64;

use super::article::Article;

/// Typographers, footnote marks and embeds may change this much of the text.
const ENOUGH: f64 = 0.8;
const WORDS_IN_A_PHRASE: usize = 3;
const INLINE: [&str; 17] = [
    "a", "abbr", "b", "code", "del", "em", "i", "ins", "kbd", "mark", "q", "s", "small", "span", "strong", "sub", "sup",
];

/// What an anonymous reader got.
pub enum Sighting {
    Shown(Served),
    /// 404 or 410.
    Gone,
    /// 403, which is what S3 and its kin answer for a page that is not there.
    Forbidden,
    /// Any other answer, or none.
    Unclear(String),
}

impl Sighting {
    /// Why this is not `article`, live and open to search engines. With no article, any text will do.
    pub fn fault_of_live(&self, url: &str, article: Option<&Article>, corrected: Option<&Article>) -> Option<String> {
        match self {
            Self::Shown(page) if page.noindex => Some(format!("{url} is marked noindex")),
            Self::Shown(page) => page.fault(article?, corrected).map(|fault| format!("{url} {fault}")),
            Self::Gone => Some(format!("{url} is not found")),
            Self::Forbidden => Some(format!("{url} answers 403 Forbidden")),
            Self::Unclear(why) => Some(why.clone()),
        }
    }

    /// Why `article` cannot be called gone. Some hosts answer 200, with their home page, for a page that is.
    pub fn fault_of_removed(&self, url: &str, article: &Article) -> Option<String> {
        match self {
            Self::Shown(page) => {
                let found = page.share_of(phrases(article).iter());
                found.is_some_and(|found| found >= 0.5).then(|| format!("{url} still shows the article"))
            }
            Self::Gone | Self::Forbidden => None,
            Self::Unclear(why) => Some(why.clone()),
        }
    }
}

pub struct Served {
    phrases: FxHashSet<u64>,
    noindex: bool,
}

impl Served {
    /// `robots` holds the values of the `X-Robots-Tag` header.
    pub fn read(html: &str, robots: &str) -> Self {
        let document = Html::parse_document(html);
        let mut noindex = forbids_indexing(robots);
        let mut text = String::new();
        for node in document.tree.root().descendants() {
            let sibling = node.prev_sibling().map(|sibling| sibling.value());
            if [Some(node.value()), sibling].into_iter().flatten().any(breaks_words) {
                text.push(' ');
            }
            match node.value() {
                Node::Text(run) => {
                    let parent = node.parent().and_then(|parent| parent.value().as_element());
                    if !parent.is_some_and(|parent| matches!(parent.name(), "script" | "style")) {
                        text.push_str(run);
                    }
                }
                Node::Element(element) => {
                    let name = element.attr("name").unwrap_or_default().to_lowercase();
                    if element.name() == "meta" && matches!(name.as_str(), "robots" | "googlebot") {
                        noindex |= forbids_indexing(element.attr("content").unwrap_or_default());
                    }
                    text.push_str(element.attr("alt").unwrap_or_default());
                }
                _ => {}
            }
        }
        let words = words(&text);
        let phrases = (1..=WORDS_IN_A_PHRASE).flat_map(|length| words.windows(length)).map(phrase).collect();
        Self { phrases, noindex }
    }

    /// The page must show `article`, and no longer the revision that it corrects.
    fn fault(&self, article: &Article, corrected: Option<&Article>) -> Option<&'static str> {
        let new = phrases(article);
        if self.share_of(new.iter()).is_some_and(|found| found < ENOUGH) {
            return Some("does not show the article's text");
        }
        let old = phrases(corrected?);
        let is_stale = match (self.share_of(old.difference(&new)), self.share_of(new.difference(&old))) {
            (Some(removed), Some(added)) => removed > added,
            (Some(removed), None) => removed > 0.5,
            (None, Some(added)) => added < 0.5,
            (None, None) => false,
        };
        is_stale.then_some("still shows the text from before the correction")
    }

    fn share_of<'a>(&self, phrases: impl Iterator<Item = &'a u64>) -> Option<f64> {
        let (found, all) =
            phrases.fold((0, 0), |(found, all), phrase| (found + u32::from(self.phrases.contains(phrase)), all + 1));
        (all > 0).then(|| f64::from(found) / f64::from(all))
    }
}

fn breaks_words(node: &Node) -> bool {
    node.as_element().is_some_and(|element| !INLINE.contains(&element.name()))
}

fn forbids_indexing(directives: &str) -> bool {
    let mut rules = directives.split(',').map(|rule| rule.trim().to_lowercase());
    rules.any(|rule| rule == "none" || rule.ends_with("noindex"))
}

/// Phrases never cross a line, since a theme may put line numbers or anchors between two.
fn phrases(article: &Article) -> FxHashSet<u64> {
    let body = article.prose.blocks.iter().flat_map(|block| block.text.lines());
    let as_written = body.filter(|line| !line.contains("{{") && !line.contains("{%"));
    let mut phrases = FxHashSet::default();
    for line in as_written.chain([article.title.value.as_str()]) {
        let words = words(line);
        phrases.extend(words.windows(words.len().clamp(1, WORDS_IN_A_PHRASE)).map(phrase));
    }
    phrases
}

fn words(text: &str) -> Vec<u64> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| xxh3_64(word.to_lowercase().as_bytes())).collect()
}

fn phrase(words: &[u64]) -> u64 {
    words.iter().fold(0, |hash: u64, word| hash.rotate_left(21) ^ word)
}
