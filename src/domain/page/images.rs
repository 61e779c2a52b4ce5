//! Where an article's images go, and the links that must follow them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::Value;

use super::body::Edit;
use super::{Generator, Layout, address, join};
use crate::domain::article::Draft;
use crate::domain::stop::Stop;

/// A destination in a Markdown link or link definition, or the value of an attribute or a shortcode's argument.
static DESTINATION: LazyLock<Regex> = LazyLock::new(|| {
    let markdown = r"\](?:\(|:)\s*(?:<([^<>\n]+)>|((?:[^\s()\[\]]|\([^\s()]*\))+))";
    let attribute = r#"\w\s*=\s*(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'<>]+))"#;
    Regex::new(&format!("{markdown}|{attribute}")).expect("a valid pattern")
});

pub(super) struct Placement {
    files: Vec<String>,
    /// The new address of each image, by the path that the draft uses.
    moved: BTreeMap<String, String>,
}

impl Placement {
    pub fn new(layout: &Layout, draft: &Draft, page_file: &str) -> Result<Self, Stop> {
        let mut placement = Self { files: Vec::new(), moved: BTreeMap::new() };
        for image in &draft.images {
            let path = image.path.trim_start_matches("./");
            if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
                return Err(Stop::Refused(format!("the image `{path}` would lie outside its article's folder")));
            }
            if layout.generator == Generator::None {
                // The page is at SLUG/, so its relative links hold.
                let folder = page_file.rsplit_once('.').map_or(page_file, |(stem, _)| stem);
                placement.files.push(join(folder.strip_suffix("/index").unwrap_or(folder), path));
                continue;
            }
            let mut place = format!("{}/{}", draft.article.slug, servable(path));
            while placement.files.contains(&join(&layout.images, &place)) {
                place = place.replacen('/', &format!("/{}-", placement.files.len()), 1);
            }
            placement.files.push(join(&layout.images, &place));
            placement.moved.insert(path.to_owned(), format!("{}/{}", layout.images_url, address::encoded(&place)));
        }
        Ok(placement)
    }

    pub fn files(self) -> Vec<(String, usize)> {
        self.files.into_iter().zip(0..).collect()
    }

    /// The edits that point the links in `body` at the images' new addresses.
    pub fn relink(&self, body: &str) -> Vec<Edit> {
        if self.moved.is_empty() {
            return Vec::new();
        }
        let destinations = DESTINATION.captures_iter(body).filter_map(|found| found.iter().skip(1).flatten().next());
        destinations.filter_map(|old| Some(Edit { range: old.range(), text: self.address(old.as_str())? })).collect()
    }

    /// A front-matter value, with each string that names an image changed to its new address.
    pub fn relink_value(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.address(text).map_or_else(|| value.clone(), Value::String),
            Value::Array(items) => items.iter().map(|item| self.relink_value(item)).collect(),
            Value::Object(entries) => entries.iter().map(|(key, item)| (key, self.relink_value(item))).collect(),
            _ => value.clone(),
        }
    }

    fn address(&self, written: &str) -> Option<String> {
        let (path, suffix) = written.split_at(written.find(['?', '#']).unwrap_or(written.len()));
        let path = htmlize::unescape(path).replace('\\', "");
        let address = self.moved.get(percent_decode_str(&path).decode_utf8_lossy().trim_start_matches("./"))?;
        Some(format!("{address}{}", suffix.replace(['{', '}'], "")))
    }
}

/// Jekyll, and many servers, pass over names that begin with these characters.
fn servable(path: &str) -> String {
    path.split('/').map(|part| part.trim_start_matches(['_', '.', '#', '~'])).collect::<Vec<_>>().join("/")
}
