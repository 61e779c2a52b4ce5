//! The sitemap, as sitemaps.org defines it.

use std::fmt::Write;

use chrono::{DateTime, SecondsFormat, Utc};
use url::Url;

const MOST_URLS: usize = 50_000;
/// The protocol's 50 MB, less room for the frame.
const MOST_BYTES: usize = 50 * 1024 * 1024 - 4096;
const NAMESPACE: &str = "http://www.sitemaps.org/schemas/sitemap/0.9";
/// Marks a file as copydesk's own, and records the base URL that it was written under.
const SIGNATURE: &str = "<?copydesk base=\"";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub url: String,
    pub modified: Option<DateTime<Utc>>,
    /// An extra URL from the settings may leave the sitemap freely. An article may not.
    pub is_article: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// The name of one part of a sitemap that is too big for one file, counted from 1.
pub fn part_name(name: &str, number: usize) -> String {
    format!("{}-{number}.xml", name.strip_suffix(".xml").unwrap_or(name))
}

/// The files for `entries`, with `name` last. There are none for no entries, since an empty `urlset` is invalid.
pub fn write(base: &Url, name: &str, entries: &mut Vec<Entry>) -> Vec<File> {
    entries.sort_unstable_by(|a, b| a.url.cmp(&b.url).then(b.is_article.cmp(&a.is_article)));
    entries.dedup_by(|later, first| later.url == first.url);

    let mut parts: Vec<(String, usize, Option<DateTime<Utc>>)> = Vec::new();
    for entry in entries {
        let mut line = element("url", &entry.url, entry.modified);
        if !entry.is_article {
            line.insert_str(0, "<!-- extra -->");
        }
        match parts.last_mut() {
            Some((text, urls, modified)) if *urls < MOST_URLS && text.len() + line.len() <= MOST_BYTES => {
                text.push_str(&line);
                *urls += 1;
                *modified = entry.modified.max(*modified);
            }
            _ => parts.push((line, 1, entry.modified)),
        }
    }

    let file = |name: String, root: &str, lines: &str| {
        let head = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{SIGNATURE}{base}\"?>");
        File { name, text: format!("{head}\n<{root} xmlns=\"{NAMESPACE}\">\n{lines}</{root}>\n") }
    };
    if parts.len() <= 1 {
        return parts.iter().map(|(lines, ..)| file(name.to_owned(), "urlset", lines)).collect();
    }
    let mut index = String::new();
    let mut files = Vec::new();
    for (number, (lines, _, modified)) in (1..).zip(&parts) {
        let name = part_name(name, number);
        index += &element("sitemap", base.join(&name).as_ref().map_or(&name, |url| url.as_str()), *modified);
        files.push(file(name, "urlset", lines));
    }
    files.push(file(name.to_owned(), "sitemapindex", &index));
    files
}

fn element(tag: &str, url: &str, modified: Option<DateTime<Utc>>) -> String {
    let mut line = format!("<{tag}><loc>{}</loc>", htmlize::escape_all_quotes(url));
    if let Some(modified) = modified {
        let _ = write!(line, "<lastmod>{}</lastmod>", modified.to_rfc3339_opts(SecondsFormat::Secs, true));
    }
    let _ = writeln!(line, "</{tag}>");
    line
}

pub fn is_ours(text: &str) -> bool {
    text.contains(SIGNATURE)
}

/// The articles in a file that copydesk wrote, as their URLs would read under `base`. `None` for anyone else's file.
pub fn articles_in(text: &str, base: &Url) -> Option<Vec<String>> {
    let (written_under, rest) = text.split_once(SIGNATURE)?.1.split_once('"')?;
    let entries = rest.split("</url>").filter(|entry| entry.contains("<url>") && !entry.contains("<!-- extra -->"));
    let urls = entries.filter_map(|entry| Some(htmlize::unescape(entry.split_once("<loc>")?.1.split_once('<')?.0)));
    Some(
        urls.map(|url| url.strip_prefix(written_under).map_or(url.to_string(), |path| format!("{base}{path}")))
            .collect(),
    )
}
