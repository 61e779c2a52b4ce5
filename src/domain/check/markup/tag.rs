//! One start tag, read as a browser reads it.

use lol_html::{HtmlRewriter, Settings, element};

/// A tag that has not ended by then counts as unfinished.
const MAX_BYTES: usize = 8 << 10;

pub struct Tag {
    /// In lower case, like the attributes' names.
    pub name: String,
    /// Values keep their entities.
    pub attributes: Vec<(String, String)>,
    pub length: usize,
    pub can_have_content: bool,
}

/// Where a browser could begin a tag: at each `<` before a letter.
pub fn starts(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'<', bytes).filter(|at| bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic))
}

impl Tag {
    /// The tag that opens `html`, if it ends there.
    pub fn read(html: &str) -> Option<Self> {
        let html = &html[..html.floor_char_boundary(MAX_BYTES)];
        let html = &html[..=html.rfind('>')?];
        let mut tag = None;
        let settings = Settings::new().with_strict(false).append_element_content_handler(element!("*", |element| {
            tag = Some(Self {
                name: element.tag_name(),
                attributes: element.attributes().iter().map(|it| (it.name(), it.value())).collect(),
                length: element.source_location().bytes().end,
                can_have_content: element.can_have_content() && !element.is_self_closing(),
            });
            Err("the first tag is enough".into())
        }));
        // The handler's error is how the parser is stopped.
        let _ = HtmlRewriter::new(settings, |_: &[u8]| {}).write(html.as_bytes());
        tag
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }
}

/// Every `name=value` in a Markdown attribute list, even one inside another's quotes.
pub fn listed_attributes(list: &str) -> impl Iterator<Item = (String, &str)> {
    list.match_indices('=').filter_map(|(sign, _)| {
        let name = list[..sign].trim_end().rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '-').next()?;
        let rest = list[sign + 1..].trim_start();
        let rest = &rest[..rest.floor_char_boundary(200)];
        let value = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest[1..].split(quote).next(),
            _ => rest.split_whitespace().next(),
        };
        (!name.is_empty()).then_some((name.to_ascii_lowercase(), value?))
    })
}
